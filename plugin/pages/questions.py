"""Settings of a search that show only once the engine has asked for them, because the imagery left them open."""

from __future__ import annotations

import re
from typing import Any

from qgis.core import QgsCoordinateReferenceSystem
from qgis.gui import QgsProjectionSelectionWidget
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QLabel, QVBoxLayout, QWidget

from ..declarations import JOBS
from ..resources import tr
from ..widgets import DropDown


def _labels() -> dict[str, str]:
    return {parameter.name: tr(parameter.label) for parameter in JOBS["detect"].parameters if parameter.advanced}


def settings_named_in(text: str) -> set[str]:
    """The engine names a setting by its label, in quotation marks."""
    return {name for name, label in _labels().items() if f"“{label}”" in text}


def with_labels(forecast: str) -> str:
    """The job that forecasts has no such settings itself, and so names them as the command line does."""
    for name, label in _labels().items():
        forecast = re.sub(rf"(?<= )--{name.replace('_', '-')}(?![\w-])", f"“{label}”", forecast)
    return forecast


class Questions(QWidget):
    answered = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.vertical = DropDown()
        meanings = {
            None: tr("As the file says"),
            "depth-m": tr("Depths in metres"),
            "depth-cm": tr("Depths in centimetres"),
            "depth-ft": tr("Depths in feet"),
            "height-m": tr("Heights in metres"),
            "height-cm": tr("Heights in centimetres"),
            "height-ft": tr("Heights in feet"),
        }
        self.vertical.offer([(title, key) for key, title in meanings.items()])
        self.vertical.currentIndexChanged.connect(self.answered)
        self.crs = QgsProjectionSelectionWidget()
        self.crs.setOptionVisible(QgsProjectionSelectionWidget.CrsOption.CrsNotSet, True)
        self.crs.setNotSetText(tr("As the file says"))
        self.crs.crsChanged.connect(self.answered)
        fields = {"vertical": self.vertical, "crs": self.crs}
        self._rows = {name: (QLabel(_labels()[name]), field) for name, field in fields.items()}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for title, field in self._rows.values():
            layout.addWidget(title)
            layout.addWidget(field)
        self.forget()

    def forget(self) -> None:
        """An answer for some imagery would put other imagery in the wrong place."""
        self.vertical.setCurrentIndex(0)
        self.crs.setCrs(QgsCoordinateReferenceSystem())
        for widgets in self._rows.values():
            for widget in widgets:
                widget.hide()

    def asked_in(self, text: str) -> set[str]:
        return settings_named_in(text) & self._rows.keys()

    def show_those_in(self, text: str) -> None:
        for name in self.asked_in(text):
            for widget in self._rows[name]:
                widget.show()

    def parameters(self) -> dict[str, Any]:
        crs = self.crs.crs()
        return {"VERTICAL": self.vertical.currentData(), "CRS": crs if crs.isValid() else None}

    def is_open(self, text: str) -> bool:
        """Whether the text asks for something that the user has not given."""
        return any(self.parameters()[name.upper()] is None for name in self.asked_in(text))
