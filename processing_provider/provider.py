"""The provider `bathyscope`."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..plugin.declarations import GROUPS, VECTOR_ENDINGS
from ..plugin.resources import ROOT, icon
from .algorithm import JobAlgorithm
from .chain import Chain
from .setup import MakeBundle, SetUp


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "bathyscope"

    def name(self) -> str:
        return "Bathyscope"

    def icon(self) -> QIcon:
        return icon()

    def supportsNonFileBasedOutput(self) -> bool:
        return False

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return [ending[1:] for ending in VECTOR_ENDINGS]

    def defaultVectorFileExtension(self, hasGeometry: bool = True) -> str:
        return "gpkg"

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def loadAlgorithms(self) -> None:
        for group, jobs in GROUPS.items():
            for job in jobs:
                self.addAlgorithm(JobAlgorithm(job, group))
        self.addAlgorithm(SetUp())
        self.addAlgorithm(MakeBundle())
        for path in sorted((ROOT / "resources").glob("*.model3")):
            self.addAlgorithm(Chain(path))
