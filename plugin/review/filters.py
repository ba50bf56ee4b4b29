"""Which candidates are shown, and in what order."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QLabel, QSlider, QVBoxLayout, QWidget

from ..resources import tr
from ..widgets import DropDown, StatusBoxes, row
from ..words import percent
from .decisions import Candidate


def _confidence(candidate: Candidate) -> float:
    """One that the user added has none, and counts as the surest."""
    return 2.0 if candidate.confidence is None else candidate.confidence


class Filters(QWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.statuses = StatusBoxes()
        self.label = DropDown()
        self.order = DropDown()
        orders = {
            "strongest": tr("Most confident"),
            "weakest": tr("Least confident"),
            "label": tr("By class"),
            "status": tr("By status"),
        }
        self.order.offer([(title, key) for key, title in orders.items()])
        self._ranks: dict[int, int] = {}  # by feature id, of the order by likeness
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 100)
        self.slider.setToolTip(tr("Lowest confidence"))
        self.slider.setMaximumWidth(80)
        self._lowest = QLabel()
        self._lowest.setMinimumWidth(self.fontMetrics().horizontalAdvance("≥ 100%"))
        self.only_new = QCheckBox(tr("Only what is new since the earlier search"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addLayout(row(self.label, self.order, self.slider, self._lowest))
        layout.addWidget(self.statuses)
        layout.addWidget(self.only_new)
        for box in (self.label, self.order):
            box.currentIndexChanged.connect(self.changed)
        for signal in (self.slider.valueChanged, self.statuses.changed, self.only_new.toggled):
            signal.connect(self.changed)

    def reset(self) -> None:
        """A filter that was meant for one result must not hide the candidates of the next."""
        self.blockSignals(True)
        self.label.setCurrentIndex(0)
        self._forget_likeness()
        self.slider.setValue(0)
        self.only_new.setChecked(False)
        for box in self.statuses.boxes.values():
            box.setChecked(True)
        self.blockSignals(False)

    def _forget_likeness(self) -> None:
        if self.order.currentData() == "likeness":
            self.order.setCurrentIndex(0)
        self.order.removeItem(self.order.findData("likeness"))

    def order_by_likeness(self, title: str, ranks: dict[int, int]) -> None:
        self.blockSignals(True)
        self._forget_likeness()
        self._ranks = ranks
        self.order.addItem(title, "likeness")
        self.order.setCurrentIndex(self.order.count() - 1)
        self.blockSignals(False)
        self.changed.emit()

    def describe(self, candidates: list[Candidate]) -> None:
        """Offer their classes, and count their statuses."""
        labels = sorted({candidate.label for candidate in candidates})
        self.label.offer([(tr("Any class"), None), *zip(labels, labels)])
        self.statuses.show_counts([candidate.status for candidate in candidates])
        self.only_new.setVisible(self.only_new.isChecked() or any(candidate.change for candidate in candidates))
        self._lowest.setText(f"≥ {percent(self.slider.value() / 100)}")

    def apply(self, candidates: list[Candidate]) -> list[Candidate]:
        label, order, lowest = self.label.currentData(), self.order.currentData(), self.slider.value() / 100
        hidden = set(self.statuses.boxes) - set(self.statuses.ticked())
        shown = [one for one in candidates if _confidence(one) >= lowest and one.status not in hidden]
        if label is not None:
            shown = [one for one in shown if one.label == label]
        if self.only_new.isChecked():
            shown = [one for one in shown if one.change == "new"]
        shown.sort(key=_confidence, reverse=order != "weakest")
        if order in ("label", "status"):
            shown.sort(key=lambda candidate: getattr(candidate, order))
        elif order == "likeness":
            shown.sort(key=lambda candidate: self._ranks.get(candidate.id, len(self._ranks)))
        return shown
