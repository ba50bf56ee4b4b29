"""Where a job writes, and which of its layers QGIS then loads."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsExpressionContextUtils,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingUtils,
    QgsProject,
)  # fmt: skip

from ..plugin.declarations import LAYER_MARK, VECTOR_ENDINGS, Job, Parameter
from ..plugin.resources import tr
from .sources import file_of
from .values import is_given


class _Styler(QgsProcessingLayerPostProcessorInterface):
    """Processing loads a layer without the style that is stored with it."""

    def __init__(self, source_on_show: str | None) -> None:
        super().__init__()
        self._source = source_on_show

    def postProcessLayer(self, layer: Any, context: QgsProcessingContext, feedback: Any) -> None:
        layer.loadDefaultStyle()
        if layer.crs().description().startswith("Undefined"):  # GDAL before 3.9 takes that for a CRS
            layer.setCrs(QgsCoordinateReferenceSystem())
        if self._source:
            QgsExpressionContextUtils.setLayerVariable(layer, "bathyscope_source", self._source)


_stylers: list[_Styler] = []  # QGIS owns them, but only this keeps their Python side alive


def destinations(
    algorithm: QgsProcessingAlgorithm, job: Job, parameters: dict[str, Any], context: QgsProcessingContext
) -> dict[str, str]:
    paths = {}
    for parameter in (parameter for parameter in job.parameters if parameter.kind.startswith("output")):
        name = parameter.name.upper()
        if not is_given(parameters.get(name)) and not parameter.required:
            continue
        is_layer = algorithm.parameterDefinition(name).type() in ("vectorDestination", "rasterDestination")
        path = (algorithm.parameterAsOutputLayer if is_layer else algorithm.parameterAsFileOutput)(
            parameters, name, context
        )
        loading = context.layersToLoadOnCompletion()
        details = loading.pop(path, None)
        if path.startswith(("ogr:", "postgres")):
            raise QgsProcessingException(
                tr("Choose a file for {output}, not a table in a database.").format(output=tr(parameter.label))
            )
        if not path or path.startswith("memory:"):
            path = QgsProcessingUtils.generateTempFilename(name + "".join(parameter.choices[:1]))
        context.setLayersToLoadOnCompletion({**loading, path: details} if details else loading)
        paths[parameter.name] = str(Path(path).absolute())
    return paths


def published(parameter: Parameter, path: str, source_on_show: str | None, context: QgsProcessingContext) -> str:
    """The output's value. A GeoPackage holds several layers, so each is named."""
    is_package, is_plan = path.lower().endswith(".gpkg"), len(parameter.layers) and parameter.choices != VECTOR_ENDINGS
    uris = [f"{path}{LAYER_MARK}{layer}" for layer in parameter.layers if is_package] or [path]
    loading = context.layersToLoadOnCompletion()
    if path in loading:
        loading[uris[0]] = loading.pop(path)
    elif is_plan and is_package and context.project() is not None:  # to Processing a plan is only a file
        names = {"lines": tr("Survey lines"), "waypoints": tr("Waypoints")}
        loading.update(
            {
                uri: QgsProcessingContext.LayerDetails(names[layer], context.project())
                for uri, layer in zip(uris, parameter.layers)
            }
        )
    context.setLayersToLoadOnCompletion(loading)
    for details in map(context.layerToLoadOnCompletionDetails, set(uris) & set(loading)):
        _stylers.append(_Styler(source_on_show))
        details.setPostProcessor(_stylers[-1])
        details.forceName, details.layerSortKey = bool(is_plan), int(parameter.layers != ("coverage",))
    return path if is_plan else uris[0]


def load_below(rasters: list[str], context: QgsProcessingContext) -> None:
    """Under the layers that are loaded, if any are."""
    for path in rasters if context.layersToLoadOnCompletion() else ():
        details = QgsProcessingContext.LayerDetails(Path(path).stem, context.project())
        details.layerSortKey, details.forceName = -1, True
        context.addLayerToLoadOnCompletion(path, details)


def reload_layers_of(paths: list[str]) -> None:
    """A layer that is open on a file that has just been written again must not go on with the old rows."""
    files = {Path(path).resolve() for path in paths}
    for layer in QgsProject.instance().mapLayers().values():
        if file_of(layer) in files:
            layer.dataProvider().reloadData()
            layer.triggerRepaint()
