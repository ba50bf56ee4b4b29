"""What all of our algorithms have in common."""

from __future__ import annotations

from html import escape
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
)
from qgis.PyQt.QtGui import QIcon

from ..plugin.child import Cancelled
from ..plugin.declarations import GROUPS
from ..plugin.resources import icon, tr


def _help_paragraph(definition: QgsProcessingParameterDefinition) -> str:
    return f"<b>{escape(definition.description())}</b>: {escape(definition.help())}"


class Algorithm(QgsProcessingAlgorithm):
    """Takes its texts in English, and shows them translated. A subclass does its work in `run_job`."""

    def __init__(self, name: str, title: str, text: str, group: str) -> None:
        super().__init__()
        self._name = name
        self._title = title
        self._text = text
        self._group = group

    def name(self) -> str:
        return self._name

    def displayName(self) -> str:
        return tr(self._title)

    def group(self) -> str:
        """Numbered, because the toolbox sorts by name and the everyday groups belong at the top."""
        return f"{list(GROUPS).index(self._group) + 1}. {tr(self._group)}"

    def groupId(self) -> str:
        return self._group.lower().replace(" ", "_")

    def icon(self) -> QIcon:
        return icon()

    def shortDescription(self) -> str:
        return tr(self._text)

    def shortHelpString(self) -> str:
        advanced = QgsProcessingParameterDefinition.Flag.FlagAdvanced
        everyday = [one for one in self.parameterDefinitions() if one.help() and not one.flags() & advanced]
        return "\n".join([escape(tr(self._text)), *map(_help_paragraph, everyday)])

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
