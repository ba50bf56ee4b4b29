"""One job of the engine as an algorithm."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputFile,
    QgsProcessingOutputHtml,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
)

from ..plugin import engine, models
from ..plugin.declarations import Job
from ..plugin.layers import is_in_temporary_folder
from ..plugin.resources import tr
from .base import Algorithm
from .library import add_to_library, writes_a_model
from .outputs import Outputs, check_for_unsaved_edits
from .parameters import define, has_tick_boxes
from .values import Values

IMPLIED = ("extent_crs",)  # an extent of QGIS carries its own
CHECKED_BY_ENGINE = ("raster", "dataset", "truth", "vector", "choice")


class JobAlgorithm(Algorithm):
    def __init__(self, job: Job, group: str) -> None:
        super().__init__(job.name, job.title, job.help, group)
        self._job = job
        self._values: Values | QgsProcessingException | None = None
        # Processing replaces files, as its dialog has asked already. It does not ask about a folder.
        can_overwrite = any(parameter.name == "overwrite" for parameter in job.parameters)
        writes_a_folder = any(parameter.kind == "output_folder" for parameter in job.parameters)
        self._is_a_question = not any(parameter.kind.startswith("output") for parameter in job.parameters)
        self._overwrites = can_overwrite and not writes_a_folder and not self._is_a_question

    def createInstance(self) -> JobAlgorithm:
        return JobAlgorithm(self._job, self._group)

    def initAlgorithm(self, configuration: Any = None) -> None:
        for parameter in self._job.parameters:
            if parameter.name not in IMPLIED and not (parameter.name == "overwrite" and self._overwrites):
                for definition in define(parameter):
                    self.addParameter(definition)
        if writes_a_model(self._job):
            text = tr("A model that is not saved to a file goes to the library. Default: its input's name.")
            self.parameterDefinition("NAME").setHelp(text)
        if self._is_a_question:
            self.addOutput(QgsProcessingOutputString("DETAILS", tr("The answer as JSON")))
        for name in self._job.figures:
            self.addOutput(QgsProcessingOutputNumber(name.upper(), name))
        if self._job.extra and self._job.name != "gradcam":
            self.addOutput(QgsProcessingOutputHtml("REPORT", tr("Report")))
        if self._job.name == "demo":
            self.addOutput(QgsProcessingOutputFile("PROJECT", tr("Project")))
        self.addOutput(QgsProcessingOutputString("MESSAGE", tr("Summary")))

    def checkParameterValues(self, parameters: dict[str, Any], context: QgsProcessingContext) -> tuple[bool, str]:
        """The engine takes more than QGIS can open, such as a folder, a list or a recording, and says why if not."""
        left_to_engine = {
            parameter.name.upper()
            for parameter in self._job.parameters
            if parameter.kind in CHECKED_BY_ENGINE or parameter.many or has_tick_boxes(parameter)
        }
        for definition in self.parameterDefinitions():
            value = parameters.get(definition.name(), definition.defaultValue())
            if definition.name() not in left_to_engine and not definition.checkValueIsAcceptable(value, context):
                return False, tr("{parameter} is missing or is not valid.").format(parameter=definition.description())
        return True, ""

    def prepareAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        """Runs before the job goes to the background. An error is kept for later, as here a script loses its text."""
        try:
            check_for_unsaved_edits(self._job, parameters, context)
            self._values = Values(self, self._job, parameters, context)
        except QgsProcessingException as error:
            self._values = error
        return True

    def run_job(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        values, self._values = self._values, None
        if not isinstance(values, Values):
            raise QgsProcessingException(str(values))
        outputs = Outputs(self, self._job, parameters, context, values.input_name)
        settings = values.settings(outputs.paths, feedback)
        if self._overwrites:
            settings["overwrite"] = True
        # The engine would replace a model of that name, and nothing has asked the user about that.
        name = settings.pop("name") if writes_a_model(self._job) else None
        result, incomplete = engine.run(self._job, settings, feedback)
        feedback.pushInfo(result["message"])
        outputs.publish(result, at_once=bool(incomplete))
        if incomplete:
            raise QgsProcessingException(f"{incomplete}\n{result['message']}")
        if self._is_a_question:
            result["details"] = json.dumps(result)
        if self._job.name == "models":
            models.remember(result["models"])
        if writes_a_model(self._job) and (name or is_in_temporary_folder(Path(result["output"]))):
            add_to_library(result["output"], name or values.input_name, feedback)
        reported = {output.name(): result.get(output.name().lower()) for output in self.outputDefinitions()}
        return {name: value for name, value in {**reported, **outputs.values()}.items() if value is not None}
