"""A Processing model that ships with the plugin, shown in the user's language."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingContext, QgsProcessingFeedback, QgsProcessingModelAlgorithm

from ..plugin.models import model_names
from ..plugin.resources import tr
from .parameters import offer
from .values import is_given


class Chain(QgsProcessingModelAlgorithm):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.fromFile(str(path))
        self.setHelpContent({key: tr(text) for key, text in self.helpContent().items()})
        for definition in self.parameterDefinitions():
            definition.setDescription(tr(definition.description()))
            definition.setHelp(tr(definition.help()))
            if (definition.name(), definition.type()) == ("model", "string"):
                offer(definition, model_names())

    def createInstance(self) -> Chain:
        return Chain(self._path)

    def displayName(self) -> str:
        return tr(self.name())

    def group(self) -> str:
        return tr(super().group())

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        """QGIS 3.34 would try to load a GPX or an ONNX file as a layer, and report that it is faulty."""
        # QGIS hands no default on to the steps when a script leaves a parameter out.
        inputs = [one for one in self.parameterDefinitions() if not one.isDestination()]
        defaults = {one.name(): one.defaultValue() for one in inputs if is_given(one.defaultValue())}
        results = super().processAlgorithm({**defaults, **parameters}, context, feedback)
        files = [results.get(one.name()) for one in self.parameterDefinitions() if one.type() == "fileDestination"]
        loading = context.layersToLoadOnCompletion()
        context.setLayersToLoadOnCompletion({uri: details for uri, details in loading.items() if uri not in files})
        return dict(results)
