"""Where a job writes, and which of its layers QGIS then loads."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFileUtils,
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsVectorLayer,
)

from ..plugin import runs
from ..plugin.declarations import LAYER_MARK, Job, Parameter
from ..plugin.layers import file_of, is_in_temporary_folder
from ..plugin.resources import tr
from ..plugin.tasks import outlive_python
from .parameters import writes_a_layer
from .values import is_given


class _Arranger(QgsProcessingLayerPostProcessorInterface):
    """Processing calls it once it has loaded a layer of the run."""

    def __init__(self, run: runs.Run) -> None:
        super().__init__()
        self._run = run

    def postProcessLayer(
        self, layer: QgsMapLayer | None, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        runs.show(self._run)


def _is_geopackage(path: str | Path) -> bool:
    return str(path).lower().endswith(".gpkg")


def _is_plan(parameter: Parameter) -> bool:
    """A plan is only a file to Processing, though as a GeoPackage it holds layers."""
    return bool(parameter.layers) and not writes_a_layer(parameter)


def _outputs_of(job: Job) -> list[Parameter]:
    return [parameter for parameter in job.parameters if parameter.kind.startswith("output")]


def check_for_unsaved_edits(job: Job, parameters: dict[str, Any], context: QgsProcessingContext) -> None:
    """QGIS holds an unsaved edit by row and column. Only a GeoPackage keeps its rows, and no format its columns."""
    given = [parameters.get(parameter.name.upper()) for parameter in _outputs_of(job)]
    texts = [one.sink.staticValue() if isinstance(one, QgsProcessingOutputLayerDefinition) else one for one in given]
    files = {Path(text).resolve() for text in texts if isinstance(text, (str, Path))}
    for layer in context.project().mapLayers().values() if context.project() is not None else ():
        if not isinstance(layer, QgsVectorLayer) or not layer.isModified() or (file := file_of(layer)) not in files:
            continue
        edits = layer.editBuffer()
        if not _is_geopackage(file) or edits.addedAttributes() or edits.deletedAttributeIds():
            raise QgsProcessingException(
                tr("{layer} has unsaved edits. Save or discard them, and run again.").format(layer=layer.name())
            )


class Outputs:
    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        job: Job,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        input_name: str,
    ) -> None:
        self._job = job
        self._context = context
        self._input_name = input_name
        self._titles: dict[str, str] = {}  # of the outputs that the user wants loaded
        self._written = [
            one
            for one in _outputs_of(job)
            if one.required or ".onnx" in one.choices or is_given(parameters.get(one.name.upper()))
        ]
        self.paths = {parameter.name: self._path(algorithm, parameter, parameters) for parameter in self._written}

    def _path(self, algorithm: QgsProcessingAlgorithm, parameter: Parameter, parameters: dict[str, Any]) -> str:
        name = parameter.name.upper()
        is_layer = algorithm.parameterDefinition(name).type() in ("vectorDestination", "rasterDestination")
        read = algorithm.parameterAsOutputLayer if is_layer else algorithm.parameterAsFileOutput
        text = read(parameters, name, self._context)
        loading = self._context.layersToLoadOnCompletion()
        if (details := loading.pop(text, None)) is not None and is_layer:
            self._titles[parameter.name] = tr(details.name or parameter.label)
        self._context.setLayersToLoadOnCompletion(loading)
        if text.startswith(("ogr:", "postgres")):
            raise QgsProcessingException(
                tr("Choose a file for {output}, not a table in a database.").format(output=tr(parameter.label))
            )
        if not text or text.startswith("memory:"):
            text = QgsProcessingUtils.generateTempFilename(name + "".join(parameter.choices[:1]))
        path = Path(text).absolute()
        if path.stem == name and self._input_name and is_in_temporary_folder(path):
            path = path.with_name(QgsFileUtils.stringToSafeFilename(self._input_name) + path.suffix)
        return str(path)

    def _uris(self, parameter: Parameter) -> list[str]:
        """A GeoPackage holds several layers, so each is named."""
        path = self.paths[parameter.name]
        if _is_geopackage(path) and parameter.layers:
            return [f"{path}{LAYER_MARK}{layer}" for layer in parameter.layers]
        return [path]

    def values(self) -> dict[str, str]:
        """As Processing hands them to the user, or to the next step of a model."""
        return {
            one.name.upper(): self.paths[one.name] if _is_plan(one) else self._uris(one)[0] for one in self._written
        }

    def _asked_for(self) -> list[runs.Member]:
        members = []
        for parameter in self._written:
            uris = self._uris(parameter)
            if parameter.name in self._titles:
                members.append(runs.Member(uris[0], self._titles[parameter.name], is_raster=not parameter.layers))
            elif _is_plan(parameter) and _is_geopackage(self.paths[parameter.name]):
                titles = {"lines": tr("Survey lines"), "waypoints": tr("Waypoints")}
                members += [runs.Member(uri, titles[layer]) for uri, layer in zip(uris, parameter.layers)]
        return members

    def _companions(self, result: dict[str, Any]) -> list[runs.Member]:
        """What belongs with the main layer: the boat's track, the area searched, and the pictures under both."""
        members = []
        coverage = result.get("coverage")
        if result.get("gone"):
            members.append(runs.Member(result["gone"], tr("Gone since the earlier search")))
        if track_file := (result.get("track") or "").partition(LAYER_MARK)[0]:
            members.append(runs.Member(f"{track_file}{LAYER_MARK}track", tr("Track")))
            coverage = coverage or f"{track_file}{LAYER_MARK}coverage"
        if coverage and "coverage" not in self._titles:
            members.append(runs.Member(coverage, tr("Area searched")))
        for path in [*result.get("pictures", []), *result.get("mosaics", [])[1:]]:
            role = runs.IMAGERY if result.get("source_on_show") else ""
            members.append(runs.Member(path, Path(path).stem, is_raster=True, role=role))
        return members

    def publish(self, result: dict[str, Any], at_once: bool) -> None:
        """Bring open layers up to date, and have new ones loaded: by Processing, or `at_once` if the run fails."""
        asked = self._asked_for() if result.get("lines") != 0 else []  # an empty plan is not worth a layer
        is_search = any(parameter.positional and parameter.kind == "raster" for parameter in self._job.parameters)
        name = self._input_name or Path(next(iter(self.paths.values()), "")).stem
        run = runs.Run(
            name=name,
            title=name if is_search else f"{tr(self._job.title)} ({name})",
            files=tuple(Path(path).resolve() for path in self.paths.values()),
            members=(*asked, *self._companions(result)),
            source_on_show=result.get("source_on_show"),
        )
        runs.events.written.emit(run, bool(asked) and at_once)
        if not asked or self._context.project() is None:
            return
        main = asked[0]
        details = QgsProcessingContext.LayerDetails(main.title, self._context.project())
        self._context.addLayerToLoadOnCompletion(main.uri, details)
        arranger = _Arranger(run)
        self._context.layerToLoadOnCompletionDetails(main.uri).setPostProcessor(arranger)
        outlive_python(arranger)
