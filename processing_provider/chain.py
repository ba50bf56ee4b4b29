"""A Processing model that ships with the plugin, shown in the user's language."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProcessingModelAlgorithm

from ..plugin.resources import tr


class Chain(QgsProcessingModelAlgorithm):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.fromFile(str(path))
        self.setHelpContent({key: tr(text) for key, text in self.helpContent().items()})
        for definition in self.parameterDefinitions():
            definition.setDescription(tr(definition.description()))
            definition.setHelp(tr(definition.help()))

    def createInstance(self) -> Chain:
        return Chain(self._path)

    def displayName(self) -> str:
        return tr(self.name())

    def group(self) -> str:
        return tr(super().group())
