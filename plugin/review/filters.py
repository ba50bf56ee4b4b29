"""Which candidates are shown, and in what order."""

from __future__ import annotations

from collections import Counter

from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QGridLayout, QLabel, QSlider, QWidget

from ..resources import tr
from .decisions import Candidate
from .grid import status_names


class Filters(QWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.label, self.status, self.order = QComboBox(), QComboBox(), QComboBox()
        self.slider, self.counts, self._lowest = QSlider(Qt.Orientation.Horizontal), QLabel(), QLabel()
        self.slider.setRange(0, 100)
        self.counts.setWordWrap(True)
        for status, name in [(None, tr("Any status")), *status_names().items()]:
            self.status.addItem(name, status)
        orders = {
            "": tr("Most confident"),
            "weakest": tr("Least confident"),
            "label": tr("By class"),
            "status": tr("By status"),
        }
        for key, name in orders.items():
            self.order.addItem(name, key)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for column, box in enumerate((self.label, self.status, self.order)):
            layout.addWidget(box, 0, column)
            box.currentIndexChanged.connect(self.changed)
        layout.addWidget(self._lowest, 1, 0)
        layout.addWidget(self.slider, 1, 1, 1, 2)
        layout.addWidget(self.counts, 2, 0, 1, 3)
        self.slider.valueChanged.connect(self.changed)

    def offer_labels(self, labels: list[str]) -> None:
        chosen = self.label.currentData()
        self.label.blockSignals(True)
        self.label.clear()
        for label in (None, *labels):
            self.label.addItem(tr("Any class") if label is None else label, label)
        self.label.setCurrentIndex(max(0, self.label.findData(chosen)))
        self.label.blockSignals(False)

    def apply(self, candidates: list[Candidate]) -> list[Candidate]:
        label, status, order, lowest = (
            self.label.currentData(),
            self.status.currentData(),
            self.order.currentData(),
            self.slider.value() / 100,
        )
        self._lowest.setText(tr("Confidence ≥ {value:.2f}").format(value=lowest))
        shown = [
            c
            for c in candidates
            if (c.confidence is None or c.confidence >= lowest)
            and label in (None, c.label)
            and status in (None, c.status)
        ]
        shown.sort(key=lambda c: 2.0 if c.confidence is None else c.confidence, reverse=order != "weakest")
        if order in ("label", "status"):
            shown.sort(key=lambda c: getattr(c, order))
        return shown

    def count(self, shown: list[Candidate], total: int) -> None:
        counts = Counter(candidate.status for candidate in shown)
        listed = ", ".join(f"{name} {counts[status]}" for status, name in status_names().items())
        self.counts.setText(
            tr("{shown} of {total} shown: {counts}").format(shown=len(shown), total=total, counts=listed)
        )
