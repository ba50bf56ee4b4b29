"""One job of the engine as an algorithm."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputFile,
    QgsProcessingOutputHtml,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
)  # fmt: skip

from ..plugin import engine
from ..plugin.declarations import Job
from ..plugin.resources import tr
from . import outputs
from .base import Algorithm
from .parameters import define
from .values import Values

IMPLIED = ("extent_crs",)  # an extent of QGIS carries its own
CHECKED_BY_ENGINE = ("raster", "dataset", "truth", "vector", "choice")


class JobAlgorithm(Algorithm):
    def __init__(self, job: Job, group: str) -> None:
        super().__init__(job.name, job.title, job.help, group)
        self._job = job
        self._written: list[str] = []
        # Processing replaces files, as its dialog has asked already. It does not ask about a folder.
        self._replaces = any(p.name == "overwrite" for p in job.parameters) and all(
            p.kind != "output_folder" for p in job.parameters
        )

    def createInstance(self) -> JobAlgorithm:
        return JobAlgorithm(self._job, self._group)

    def initAlgorithm(self, configuration: Any = None) -> None:
        for parameter in self._job.parameters:
            if parameter.name not in IMPLIED and not (parameter.name == "overwrite" and self._replaces):
                for definition in define(parameter):
                    self.addParameter(definition)
        for name in self._job.figures:
            self.addOutput(QgsProcessingOutputNumber(name.upper(), name))
        if self._job.extra and self._job.name != "gradcam":
            self.addOutput(QgsProcessingOutputHtml("REPORT", tr("Report")))
        if self._job.name == "demo":
            self.addOutput(QgsProcessingOutputFile("PROJECT", tr("Project")))
        self.addOutput(QgsProcessingOutputString("MESSAGE", tr("Summary")))

    def checkParameterValues(self, parameters: dict[str, Any], context: QgsProcessingContext) -> tuple[bool, str]:
        """The engine takes more than QGIS can open, such as a folder, a list or a recording, and says why if not."""
        skipped = {p.name.upper() for p in self._job.parameters if p.kind in CHECKED_BY_ENGINE or p.many}
        for definition in self.parameterDefinitions():
            if definition.name() not in skipped and not definition.checkValueIsAcceptable(
                parameters.get(definition.name(), definition.defaultValue()), context
            ):
                return False, tr("{parameter} is missing or is not valid.").format(parameter=definition.description())
        return True, ""

    def run_job(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        job = self._job
        paths = outputs.destinations(self, job, parameters, context)
        settings = Values(self, parameters, context, feedback).read(job, paths)
        result, incomplete = engine.run(job, {**settings, "overwrite": True} if self._replaces else settings, feedback)
        feedback.pushInfo(summary := result["message"])
        if incomplete:
            raise QgsProcessingException(f"{incomplete}\n{summary}")
        self._written = list(paths.values())
        values = {output.name(): result.get(output.name().lower()) for output in self.outputDefinitions()}
        values.update(
            {
                p.name.upper(): outputs.published(p, paths[p.name], result.get("source_on_show"), context)
                for p in job.parameters
                if p.name in paths
            }
        )
        outputs.load_below(result.get("pictures", []), context)
        return {name: value for name, value in values.items() if value is not None}

    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: QgsProcessingFeedback) -> dict[str, Any]:
        outputs.reload_layers_of(self._written)
        return {}
