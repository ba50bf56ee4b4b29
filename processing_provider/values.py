"""From what Processing was given to the settings of a job."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingUtils,
    QgsProperty,
    QgsRasterLayer,
)  # fmt: skip
from qgis.PyQt.QtCore import QVariant

from ..plugin import engine
from ..plugin.declarations import JOBS, Job, Parameter
from ..plugin.resources import tr
from . import sources, web
from .parameters import FOLDER, MORE

WGS84 = "EPSG:4326"
CHIP_PX, MARGIN_PX = 640, 64


def is_given(value: Any) -> bool:
    return not (
        value is None or isinstance(value, QVariant) and value.isNull() or isinstance(value, (str, list)) and not value
    )


class Values:
    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> None:
        self._algorithm, self._parameters, self._context, self._feedback = algorithm, parameters, context, feedback
        self._plain_image = False
        self.settings: dict[str, Any] = {}

    def _as(self, kind: str, name: str, *more: Any) -> Any:
        return getattr(self._algorithm, f"parameterAs{kind}")(self._parameters, name, self._context, *more)

    def _items(self, *names: str) -> list[Any]:
        values = [self._parameters.get(name) for name in names]
        items = [item for value in values for item in (value if isinstance(value, (list, tuple)) else [value])]
        items = [
            item.value(self._context.expressionContext())[0] if isinstance(item, QgsProperty) else item
            for item in items
        ]
        return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items if is_given(item)]

    def _vector(self, name: str, result: bool) -> str | None:
        items = self._items(name, name + FOLDER)
        if len(items) > 1:
            raise QgsProcessingException(tr("Give a layer or a folder, not both."))
        if not items:
            return None
        if isinstance(items[0], str) and Path(items[0]).exists() and self._in_project(items[0]) is None:
            return items[0]  # the engine knows more ways of writing a table than QGIS does
        chosen = items[0] if isinstance(items[0], QgsProcessingFeatureSourceDefinition) else None
        whole = chosen is None or not (
            chosen.selectedFeaturesOnly or chosen.featureLimit >= 0 or chosen.filterExpression
        )
        if (source := self._as("Source", name)) is None:
            raise QgsProcessingException(self._algorithm.invalidSourceError(self._parameters, name))
        source.setInvalidGeometryCheck(QgsFeatureRequest.InvalidGeometryCheck.GeometryNoCheck)  # the engine mends them
        layer = (
            self._as("VectorLayer", name)
            if chosen is None
            else QgsProcessingUtils.mapLayerFromString(chosen.source.staticValue(), self._context)
        )
        return sources.vector_file(layer, source, whole, result, self._context)

    def _in_project(self, text: str) -> Any:
        return QgsProcessingUtils.mapLayerFromString(text, self._context, False)

    def _web_areas(self, layer: QgsRasterLayer) -> tuple[list[QgsGeometry], float]:
        """The extent, or else the mask, or else the surroundings of each label; and the pixel size to fetch at."""
        gsd_m = self.settings.get("gsd")
        if gsd_m is None and self.settings.get("model"):
            facts = {name: self.settings.get(name) for name in ("model", "layout", "classes", "normalize")}
            gsd_m = engine.run(JOBS["inspect"], facts, self._feedback)[0]["model"]["gsd_m"]
        name = next((name for name in ("EXTENT", "MASK", "INVENTORY", "LABELS") if self._items(name)), None)
        if name == "EXTENT":
            areas = [QgsGeometry.fromRect(self._as("Extent", name, layer.crs()))]
        elif name and (source := self._as("Source", name)) is not None:
            request = QgsFeatureRequest().setDestinationCrs(layer.crs(), self._context.transformContext())
            areas = [feature.geometry() for feature in source.getFeatures(request) if feature.hasGeometry()]
        else:
            areas = []
        if not areas:
            raise QgsProcessingException(
                tr("A web layer has no end. Give an extent, or a layer of polygons or points.")
            )
        step = web.resolution(layer, areas[0].boundingBox().center(), gsd_m)
        if name in ("EXTENT", "MASK"):  # with a margin, so that an object on its edge is seen whole
            return [area.buffer(step * MARGIN_PX, 2) for area in areas], step
        half_chip = step * ((self.settings.get("size") or CHIP_PX) / 2 + 2)
        return [QgsGeometry.fromRect(area.boundingBox().buffered(half_chip)) for area in areas], step

    def _fetched(self, layer: QgsRasterLayer, index: int) -> str:
        """Kept beside a layer of candidates, so that the review and the report show what was searched."""
        areas, step = self._web_areas(layer)
        output = Path(self.settings.get("output") or "")
        name = hashlib.sha256(repr((index, step, [area.asWkt() for area in areas])).encode()).hexdigest()[:8]
        beside = output.with_name(f"{output.stem}_imagery") / name if output.suffix else None
        return web.fetch(
            layer, areas, step, beside or Path(QgsProcessingUtils.generateTempFilename(name)), self._feedback
        )

    def _rasters(self, name: str) -> list[str]:
        paths = []
        crss: set[str | None] = set()
        for index, item in enumerate(self._items(name, name + FOLDER, name + MORE)):
            layer = self._in_project(item) if isinstance(item, str) else item
            if layer is None and not Path(item).exists():
                layer = QgsProcessingUtils.mapLayerFromString(item, self._context)
            if not isinstance(layer, QgsRasterLayer):
                paths.append(str(item))
                crss.add(None)
                continue
            paths.append(
                self._fetched(layer, index) if web.is_web(layer) else sources.raster_file(layer, self._context)
            )
            crss.add(sources.crs_set_by_user(layer))
            self._plain_image = sources.is_plain_image(layer)
        if len(crss) > 1 and not self.settings.get("crs"):
            raise QgsProcessingException(
                tr("The CRS of some of these layers was changed in QGIS. Search those in a run of their own.")
            )
        if crss - {None} and "crs" in self.settings:
            self.settings["crs"] = self.settings["crs"] or crss.pop()
        return paths

    def _extent(self, name: str) -> list[float]:
        box, crs = self._as("Extent", name), self._as("ExtentCrs", name)
        if crs.isValid() and not self._plain_image:
            self.settings["extent_crs"] = crs.toWkt()
        return [box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()]

    def _plain(self, parameter: Parameter) -> Any:
        name, kind = parameter.name.upper(), parameter.kind
        if kind in ("vector", "result", "truth"):
            return self._vector(name, kind == "result")
        if not (items := self._items(name, name + MORE)):
            return None
        if kind == "crs":
            return self._as("Crs", name).toWkt() or str(items[0])
        if kind == "point":
            point = self._as("Point", name, QgsCoordinateReferenceSystem(WGS84))
            return [point.x(), point.y()]
        if kind == "bool":
            return self._as("Boolean", name)
        if (
            kind == "choice"
            and isinstance(items[0], int)
            and str(items[0]) not in parameter.choices
            and items[0] < len(parameter.choices)
        ):
            return parameter.choices[items[0]]
        if kind in ("float", "int") and not parameter.many:
            return self._as("Double", name)
        return [str(item) for item in items] if parameter.many else str(items[0])

    def read(self, job: Job, outputs: dict[str, str]) -> dict[str, Any]:
        later = [parameter for parameter in job.parameters if parameter.kind in ("raster", "extent")]
        plain = [
            parameter
            for parameter in job.parameters
            if parameter not in later and not parameter.kind.startswith("output")
        ]
        self.settings = {parameter.name: self._plain(parameter) for parameter in plain}
        self.settings.update(outputs)
        for parameter in later:
            name = parameter.name.upper()
            if parameter.kind == "raster":
                paths = self._rasters(name)
                self.settings[parameter.name] = paths if parameter.many else next(iter(paths), None)
            elif self._items(name) and self.settings["input"]:
                self.settings[parameter.name] = self._extent(name)
        return self.settings
