"""The two algorithms that the plugin runs by itself, since they are what makes the engine."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingFeedback, QgsProcessingOutputString

from ..plugin import engine, environment
from ..plugin.declarations import JOBS, Parameter
from ..plugin.installer.bundle import install_from_bundle, write_bundle
from ..plugin.installer.engine import SIZES_MB, Engine
from ..plugin.installer.host import Downloads
from ..plugin.installer.python import find_or_fetch
from ..plugin.installer.systems import SYSTEMS
from ..plugin.resources import tr
from .base import Algorithm
from .parameters import define


class _Installing(Algorithm):
    """Both take the optional parts, and the places to download from."""

    def add_settings(self, *own: Parameter) -> None:
        index_help = tr("Its address. Default: the one in pip's own settings.")
        channel_help = tr("The address of a mirror of conda-forge, from which Python is fetched.")
        shared = (
            Parameter("train", "bool", tr("Training too"), tr("Otherwise it is installed when it is first used.")),
            Parameter("gpu", "bool", tr("GPU support too"), tr("CUDA on Linux, and DirectML on Windows.")),
            Parameter("index", "text", tr("Package index"), index_help, advanced=True),
            Parameter("channel", "text", tr("Conda channel"), channel_help, advanced=True),
        )
        for parameter in sorted((*own, *shared), key=lambda parameter: parameter.kind == "output"):
            self.addParameter(define(parameter)[0])

    def optional_parts(self, parameters: dict[str, Any], context: QgsProcessingContext) -> list[str]:
        return [part for part in ("train", "gpu") if self.parameterAsBoolean(parameters, part.upper(), context)]

    def downloads(self, parameters: dict[str, Any], context: QgsProcessingContext, wheels: str = "") -> Downloads:
        return Downloads(
            wheels=wheels and os.path.abspath(wheels),
            index=self.parameterAsString(parameters, "INDEX", context),
            channel=self.parameterAsString(parameters, "CHANNEL", context),
        )


class SetUp(_Installing):
    def __init__(self) -> None:
        text = tr(
            "Installs Python and the engine's libraries in a folder of their own (about {size} MB to download), and "
            "tests them on a real inference. QGIS's own libraries are not touched. It is safe to run again."
        )
        super().__init__("setup", tr("Set up the engine"), text.format(size=SIZES_MB["engine"] + 60), "Set up")

    def createInstance(self) -> SetUp:
        return SetUp()

    def initAlgorithm(self, configuration: Any = None) -> None:
        bundle_help = tr("A file from “Make an offline bundle”. With it, no network is needed.")
        wheels_help = tr("Install the libraries from here. The engine's Python must then be on PATH.")
        afresh_help = tr("Remove the environment first, to mend a broken one.")
        self.add_settings(
            Parameter("bundle", "file", tr("Offline bundle"), bundle_help),
            Parameter("wheels", "folder", tr("Folder of wheels"), wheels_help, advanced=True),
            Parameter("afresh", "bool", tr("Start afresh"), afresh_help, advanced=True),
        )
        self.addOutput(QgsProcessingOutputString("MESSAGE", tr("Summary")))

    def run_job(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        if os.environ.get(environment.OVERRIDE):
            feedback.pushInfo(tr("BATHYSCOPE_PYTHON names the engine, so nothing is installed."))
        else:
            self._install(parameters, context, feedback)
        checked, _ = engine.run(JOBS["doctor"], {}, feedback)
        feedback.pushInfo(checked["message"])
        feedback.pushInfo(tr("The engine is ready."))
        return {"MESSAGE": checked["message"]}

    def _install(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        parts = self.optional_parts(parameters, context)
        afresh = self.parameterAsBoolean(parameters, "AFRESH", context)
        wheels = self.parameterAsString(parameters, "WHEELS", context)
        with environment.installing(feedback, self.downloads(parameters, context, wheels)) as host:
            if bundle := self.parameterAsFile(parameters, "BUNDLE", context):
                install_from_bundle(Path(bundle), environment.home(), parts, host, afresh)
            else:
                Engine(environment.home()).install(parts, host, afresh)


class MakeBundle(_Installing):
    def __init__(self) -> None:
        text = tr(
            "Downloads Python and the engine's libraries into one file. Take it to a computer with no network, "
            "install the same version of the plugin there, and give the file to “Set up the engine”."
        )
        super().__init__("bundle", tr("Make an offline bundle"), text, "Set up")

    def createInstance(self) -> MakeBundle:
        return MakeBundle()

    def initAlgorithm(self, configuration: Any = None) -> None:
        system_help = tr("That of the computer with no network. A Mac needs Apple silicon.")
        self.add_settings(
            Parameter("system", "choice", tr("System"), system_help, "windows", choices=tuple(SYSTEMS)),
            Parameter("output", "output", tr("Offline bundle"), "", required=True, choices=(".zip",)),
        )

    def run_job(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        output = self.parameterAsFileOutput(parameters, "OUTPUT", context)
        system = SYSTEMS[self.parameterAsEnumString(parameters, "SYSTEM", context)]
        with environment.installing(feedback, self.downloads(parameters, context)) as host:
            python = find_or_fetch(environment.home() / "python", host)
            write_bundle(Path(output), system, self.optional_parts(parameters, context), python, host)
        return {"OUTPUT": output}
