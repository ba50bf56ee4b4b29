"""`bathyscope:setup`."""

from __future__ import annotations

import os
from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingFeedback, QgsProcessingOutputString

from ..plugin import engine, environment
from ..plugin.declarations import JOBS, SETUP
from ..plugin.installer import Installer
from ..plugin.resources import tr
from .base import Algorithm
from .parameters import define


class SetUp(Algorithm):
    def __init__(self) -> None:
        super().__init__(SETUP.name, SETUP.title, SETUP.help, "Set up")

    def createInstance(self) -> SetUp:
        return SetUp()

    def initAlgorithm(self, configuration: Any = None) -> None:
        for parameter in SETUP.parameters:
            self.addParameter(define(parameter)[0])
        self.addOutput(QgsProcessingOutputString("MESSAGE", tr("Summary")))

    def run_job(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        if os.environ.get(environment.OVERRIDE):
            feedback.pushInfo(tr("BATHYSCOPE_PYTHON names the engine, so nothing is installed."))
        else:
            installer = Installer(
                feedback, *(self.parameterAsString(parameters, name, context) for name in ("WHEELS", "INDEX"))
            )
            parts = [part for part in ("train", "gpu") if self.parameterAsBoolean(parameters, part.upper(), context)]
            installer.install(parts, self.parameterAsBoolean(parameters, "AFRESH", context))
        message = engine.run(JOBS["doctor"], {}, feedback)[0]["message"]
        feedback.pushInfo(f"{message}\n{tr('The engine is ready.')}")
        return {"MESSAGE": message}
