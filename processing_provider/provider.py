"""The provider `bathyscope`."""

from __future__ import annotations

from qgis.core import QgsProcessingAlgorithm, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..plugin.declarations import GROUPS, VECTOR_ENDINGS
from ..plugin.resources import ROOT, icon
from ..plugin.tasks import outlive_python
from .algorithm import JobAlgorithm
from .chain import Chain
from .setup import MakeBundle, SetUp


class _Identity(QgsProcessingProvider):
    """What an algorithm asks of its provider: its name, and the formats that it writes."""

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
        pass


class Provider(_Identity):
    """QGIS deletes it when the plugin is unloaded, while dialogs, models and running tasks still hold algorithms.

    Those keep a bare pointer to their provider, so they are given a stand-in that is never deleted.
    """

    def __init__(self) -> None:
        super().__init__()
        self._stand_in = _Identity()
        outlive_python(self._stand_in)

    def loadAlgorithms(self) -> None:
        for group, jobs in GROUPS.items():
            for job in jobs:
                self._add(JobAlgorithm(job, group))
        self._add(SetUp())
        self._add(MakeBundle())
        for path in sorted((ROOT / "resources").glob("*.model3")):
            self._add(Chain(path))

    def _add(self, algorithm: QgsProcessingAlgorithm) -> None:
        self.addAlgorithm(algorithm)
        algorithm.setProvider(self._stand_in)
