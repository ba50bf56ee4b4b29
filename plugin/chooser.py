"""The widget of a text parameter that is a name from a list, or else a file.

It is one of Processing's Python wrappers: a Python subclass of the C++ ones loses its methods on the way through QGIS.
"""

from __future__ import annotations

from typing import Any

from processing.gui.wrappers import DIALOG_MODELER, WidgetWrapper
from qgis.core import (
    QgsProcessingOutputFile,
    QgsProcessingOutputString,
    QgsProcessingParameterFile,
    QgsProcessingParameterString,
)
from qgis.PyQt.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QToolButton, QWidget

from .resources import tr


class Chooser(WidgetWrapper):
    def createWidget(self) -> QWidget:
        widget, button, self._box = QWidget(), QToolButton(), QComboBox()
        self._box.setEditable(True)
        self._box.addItems(self.parameterDefinition().metadata()["names"])
        if self.dialogType == DIALOG_MODELER:
            inputs, outputs = (
                (QgsProcessingParameterString, QgsProcessingParameterFile),
                (QgsProcessingOutputString, QgsProcessingOutputFile),
            )
            for source in self.dialog.getAvailableValuesOfType(inputs, outputs):
                self._box.addItem(self.dialog.resolveValueDescription(source), source)
        self._box.setCurrentText("")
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

    def setValue(self, value: Any) -> None:
        value = value[0] if isinstance(value, list) and value else value
        is_source = hasattr(value, "staticValue")  # in the model designer
        self._box.setCurrentText(self.dialog.resolveValueDescription(value) if is_source else str(value or ""))

    def value(self) -> Any:
        text = self._box.currentText()
        return self._box.itemData(self._box.findText(text)) or text.strip() or None
