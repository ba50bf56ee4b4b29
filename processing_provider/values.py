"""From what Processing was given to the settings of a job."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, Union

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsGeometry,
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsProperty,
    QgsRasterLayer,
)
from qgis.PyQt.QtCore import QVariant

from ..plugin import engine
from ..plugin.declarations import JOBS, LAYER_MARK, Job, Parameter
from ..plugin.layers import WGS84, file_of, is_plain_image, is_web
from ..plugin.resources import tr
from . import sources, web
from .parameters import FILE, FOLDER, MORE, has_tick_boxes

CHIP_PX = 640
Imagery = Union[str, sources.DetachedRaster, web.WebRequest]


def is_given(value: Any) -> bool:
    if isinstance(value, QVariant):
        return not value.isNull()
    if isinstance(value, (str, list)):
        return bool(value)
    return value is not None


def _choice(parameter: Parameter, item: Any) -> str:
    """A widget gives a choice by its place in the list, and a script by its name."""
    is_place = str(item).isdigit() and str(item) not in parameter.choices and int(item) < len(parameter.choices)
    return parameter.choices[int(item)] if is_place else str(item)


def _given_twice(parameter: Parameter) -> QgsProcessingException:
    text = tr("“{setting}” is given twice. Clear one of its two fields.")
    return QgsProcessingException(text.format(setting=tr(parameter.label)))


class Values:
    """Reads all that it needs from the layers when it is made, so the user is free to remove them during the run."""

    def __init__(
        self, algorithm: QgsProcessingAlgorithm, job: Job, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> None:
        self._algorithm = algorithm
        self._parameters = parameters
        self._context = context
        self._has_plain_image = False
        inputs = [parameter for parameter in job.parameters if not parameter.kind.startswith("output")]
        self._settings = {one.name: self._value(one) for one in inputs if one.kind not in ("raster", "extent")}
        self._imagery = {one: self._rasters(one) for one in inputs if one.kind == "raster"}
        for parameter in inputs:
            if parameter.kind == "extent" and self._items(parameter.name.upper()):
                self._settings[parameter.name] = self._extent(parameter.name.upper())
        self.input_name = next((self._name_of(one) for one in inputs if one.positional), "")

    def settings(self, outputs: dict[str, str], feedback: QgsProcessingFeedback) -> dict[str, Any]:
        """The slow part, for the background: it fetches web layers, and copies rasters that are not files."""
        settings = {**self._settings, **outputs}
        for parameter, imagery in self._imagery.items():
            paths = [self._as_file(one, settings, feedback) for one in imagery]
            settings[parameter.name] = paths if parameter.many else next(iter(paths), None)
        return settings

    def _as(self, kind: str, name: str, *more: Any) -> Any:
        return getattr(self._algorithm, f"parameterAs{kind}")(self._parameters, name, self._context, *more)

    def _items(self, name: str) -> list[Any]:
        """All that was given for a parameter and its companions."""
        items = []
        for ending in ("", FOLDER, FILE, MORE):
            given = self._parameters.get(name + ending)
            for item in given if isinstance(given, (list, tuple)) else [given]:
                if isinstance(item, QgsProperty):
                    item = item.value(self._context.expressionContext())[0]
                if is_given(item):
                    items.append(os.fspath(item) if isinstance(item, os.PathLike) else item)
        return items

    def _in_project(self, item: Any) -> QgsMapLayer | None:
        if isinstance(item, QgsProcessingFeatureSourceDefinition):
            item = item.source.staticValue()
        if isinstance(item, QgsMapLayer):
            return item
        return QgsProcessingUtils.mapLayerFromString(str(item), self._context, False)

    def _name_of(self, parameter: Parameter) -> str:
        """Of the first input's file or folder, or else of its layer."""
        for item in self._items(parameter.name.upper()):
            if (layer := self._in_project(item)) is None:
                return Path(str(item).partition(LAYER_MARK)[0]).stem
            file = file_of(layer)
            return file.stem if file else str(layer.name())
        return ""

    def _value(self, parameter: Parameter) -> Any:
        name, kind = parameter.name.upper(), parameter.kind
        if not (items := self._items(name)):
            return None
        if has_tick_boxes(parameter):
            return ",".join(_choice(parameter, part) for item in items for part in str(item).split(","))
        if parameter.many:
            return [str(item) for item in items]
        if len(items) > 1:
            raise _given_twice(parameter)
        if kind in ("vector", "result", "truth"):
            return self._vector(name, items[0], is_result=kind == "result")
        if kind == "crs":
            return self._as("Crs", name).toWkt() or str(items[0])
        if kind == "point":
            point = self._as("Point", name, QgsCoordinateReferenceSystem(WGS84))
            return [point.x(), point.y()]
        if kind == "bool":
            return self._as("Boolean", name)
        if kind == "choice":
            return _choice(parameter, items[0])
        if kind in ("float", "int"):
            return self._as("Double", name)
        return str(items[0])

    def _vector(self, name: str, item: Any, is_result: bool) -> str:
        if isinstance(item, str) and os.path.exists(item) and self._in_project(item) is None:  # noqa: PTH110
            return item  # the engine knows more ways of writing a table than QGIS does
        if (source := self._as("Source", name)) is None:
            raise QgsProcessingException(self._algorithm.invalidSourceError(self._parameters, name))
        source.setInvalidGeometryCheck(QgsFeatureRequest.InvalidGeometryCheck.GeometryNoCheck)  # the engine mends them
        if isinstance(item, QgsProcessingFeatureSourceDefinition):
            layer = QgsProcessingUtils.mapLayerFromString(item.source.staticValue(), self._context)
            is_part = item.selectedFeaturesOnly or item.featureLimit >= 0 or item.filterExpression
        else:
            layer = self._as("VectorLayer", name)
            is_part = False
        own = sources.own_file(layer)
        if own and not is_part and not sources.differs_from_its_file(layer):
            return own
        return sources.vector_copy(source, self._context.transformContext(), own if is_result else None)

    def _rasters(self, parameter: Parameter) -> list[Imagery]:
        name = parameter.name.upper()
        if is_given(self._parameters.get(name)) and is_given(self._parameters.get(name + FOLDER)):
            raise _given_twice(parameter)
        imagery: list[Imagery] = []
        crss: set[str | None] = set()
        for item in self._items(name):
            layer = self._in_project(item)
            if layer is None and not os.path.exists(item):  # noqa: PTH110
                layer = QgsProcessingUtils.mapLayerFromString(item, self._context)
            if isinstance(layer, QgsRasterLayer):
                imagery.append(self._raster(layer))
                crss.add(sources.crs_set_by_user(layer))
                self._has_plain_image = is_plain_image(layer)
            else:
                imagery.append(str(item))
                crss.add(None)
        if len(crss) > 1 and not self._settings.get("crs"):
            raise QgsProcessingException(
                tr("The CRS of some of these layers was changed in QGIS. Search those in a run of their own.")
            )
        if crss - {None} and "crs" in self._settings:
            self._settings["crs"] = self._settings["crs"] or crss.pop()
        return imagery

    def _raster(self, layer: QgsRasterLayer) -> Imagery:
        if not layer.isValid() or os.path.isfile(layer.source()):  # noqa: PTH113
            return str(layer.source())
        raster = sources.DetachedRaster.of(layer, self._context.transformContext())
        return self._web_request(raster) if is_web(layer) else raster

    def _web_request(self, raster: sources.DetachedRaster) -> web.WebRequest:
        """For the extent, or else the mask, or else the surroundings of each label."""
        name = next((name for name in ("EXTENT", "MASK", "INVENTORY", "LABELS") if self._items(name)), None)
        places = []
        if name == "EXTENT":
            places = [QgsGeometry.fromRect(self._as("Extent", name, raster.crs))]
        elif name and (source := self._as("Source", name)) is not None:
            request = QgsFeatureRequest().setDestinationCrs(raster.crs, raster.transforms)
            places = [feature.geometry() for feature in source.getFeatures(request) if feature.hasGeometry()]
        if not places:
            raise QgsProcessingException(
                tr("A web layer has no end. Give an extent, or a layer of polygons or points.")
            )
        return web.WebRequest(raster, places, are_labels=name in ("INVENTORY", "LABELS"))

    def _extent(self, name: str) -> list[float]:
        box, crs = self._as("Extent", name), self._as("ExtentCrs", name)
        if crs.isValid() and not self._has_plain_image:
            self._settings["extent_crs"] = crs.toWkt()
        return [box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()]

    @staticmethod
    def _as_file(imagery: Imagery, settings: dict[str, Any], feedback: QgsProcessingFeedback) -> str:
        if isinstance(imagery, str):
            return imagery
        if isinstance(imagery, sources.DetachedRaster):
            return sources.raster_copy(imagery)
        gsd_m = settings.get("gsd")
        if gsd_m is None and settings.get("model"):
            facts = {name: settings.get(name) for name in ("model", "layout", "classes", "normalize")}
            gsd_m = engine.run(JOBS["inspect"], facts, feedback)[0]["model"]["gsd_m"]
        output = Path(settings.get("output") or "")
        if output.suffix:  # beside the result, so that the review and the report show what was searched
            folder = output.with_name(f"{output.stem}_imagery")
        else:
            folder = Path(QgsProcessingUtils.generateTempFilename("imagery"))
        return web.fetch(imagery, gsd_m, int(settings.get("size") or CHIP_PX), folder, feedback)
