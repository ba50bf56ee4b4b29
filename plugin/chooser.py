"""The widget of a text parameter that is a name from a list, or else a file."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingContext
from qgis.gui import QgsAbstractProcessingParameterWidgetWrapper, QgsProcessingParameterWidgetFactoryInterface
from qgis.PyQt.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QToolButton, QWidget

from ..processing_provider.parameters import CHOOSER
from .resources import tr


class Chooser(QgsAbstractProcessingParameterWidgetWrapper):
    def createWidget(self) -> QWidget:
        widget, button, self._box = QWidget(), QToolButton(), QComboBox()
        self._box.setEditable(True)
        self._box.addItems(self.parameterDefinition().metadata()["names"])
        self._box.setCurrentText("")
        self._box.setToolTip(self.parameterDefinition().toolTip())
        self._box.currentTextChanged.connect(lambda: self.widgetValueHasChanged.emit(self))
        button.setText("…")
        button.clicked.connect(self._browse)
        layout = QHBoxLayout(widget)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._box, 1)
        layout.addWidget(button)
        return widget

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(
            self._box, tr("Choose a file"), "", self.parameterDefinition().metadata()["files"]
        )[0]:
            self._box.setCurrentText(path)

    def setWidgetValue(self, value: Any, context: QgsProcessingContext) -> None:
        self._box.setCurrentText(str(value or ""))

    def widgetValue(self) -> str | None:
        return self._box.currentText().strip() or None


class ChooserFactory(QgsProcessingParameterWidgetFactoryInterface):
    def parameterType(self) -> str:
        return CHOOSER

    def createWidgetWrapper(self, parameter: Any, dialog_type: Any) -> Chooser:
        return Chooser(parameter, dialog_type)

    def compatibleParameterTypes(self) -> list[str]:
        return ["string", "file"]

    def compatibleOutputTypes(self) -> list[str]:
        return ["outputString", "outputFile"]
