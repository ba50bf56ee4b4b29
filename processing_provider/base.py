"""What all of our algorithms have in common."""

from __future__ import annotations

from html import escape
from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtGui import QIcon

from ..plugin.child import Cancelled
from ..plugin.resources import icon, tr


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, name: str, title: str, text: str, group: str) -> None:
        super().__init__()
        self._name, self._title, self._text, self._group = name, title, text, group

    def name(self) -> str:
        return self._name

    def displayName(self) -> str:
        return tr(self._title)

    def group(self) -> str:
        return tr(self._group)

    def groupId(self) -> str:
        return self._group.lower().replace(" ", "_")

    def icon(self) -> QIcon:
        return icon()

    def shortDescription(self) -> str:
        return tr(self._text)

    def shortHelpString(self) -> str:
        plain = [p for p in self.parameterDefinitions() if p.help() and not p.flags() & p.Flag.FlagAdvanced]
        return "\n".join(
            [escape(tr(self._text)), *(f"<b>{escape(p.description())}</b>: {escape(p.help())}" for p in plain)]
        )

    def run_job(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        raise NotImplementedError

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        try:
            return self.run_job(parameters, context, feedback or QgsProcessingFeedback())
        except Cancelled:
            context.setLayersToLoadOnCompletion({})
            raise QgsProcessingException(tr("Cancelled. Run it again to go on where it stopped.")) from None
