"""The panel: a layer, filters, the grid, a note, and one key for each decision."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from html import escape
from typing import Any

from qgis.core import Qgis, QgsMapLayerProxyModel, QgsRectangle, QgsVectorLayer
from qgis.gui import QgisInterface, QgsDockWidget, QgsMapLayerComboBox, QgsMapToolExtent
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QAction, QGridLayout, QInputDialog, QLineEdit, QPushButton, QVBoxLayout, QWidget

from .. import keeping, tasks
from ..layers import likeliest_candidates
from ..resources import tr
from . import mapping
from .chips import Chips
from .decisions import Candidate, Decisions, NotSaved
from .filters import Filters
from .grid import Grid
from .imagery import value


class Panel(QgsDockWidget):
    def __init__(self, iface: QgisInterface) -> None:
        super().__init__(tr("Review candidates"))
        self.setObjectName("BathyscopeReview")
        self.iface = iface
        self.decisions: Decisions | None = None
        self.layers, self.filters, self.grid, self.note = QgsMapLayerComboBox(), Filters(), Grid(), QLineEdit()
        self.layers.setFilters(QgsMapLayerProxyModel.Filter.HasGeometry)
        self.layers.setAllowEmptyLayer(True)
        self.layers.setLayer(None)
        self.note.setPlaceholderText(tr("Note (N)"))
        self.drawing = QgsMapToolExtent(iface.mapCanvas())
        self.setWidget(QWidget())
        layout = QVBoxLayout(self.widget())
        for widget in (self.layers, self.filters, self.grid, self.note):
            layout.addWidget(widget)
        layout.addLayout(self._buttons())
        self.layers.layerChanged.connect(self.show_layer)
        self.filters.changed.connect(lambda: self._refill(self.grid.current))
        self.grid.selectionModel().currentChanged.connect(self._show_note)
        self.grid.doubleClicked.connect(self._show_on_map)
        self.note.textEdited.connect(self._save_note)
        self.note.returnPressed.connect(self.grid.setFocus)
        self.drawing.extentChanged.connect(self._add)

    def _buttons(self) -> QGridLayout:
        layout = QGridLayout()
        commands = (
            ("C", tr("Confirm"), partial(self._decide, "status", "confirmed")),
            ("R", tr("Reject"), partial(self._decide, "status", "rejected")),
            ("U", tr("Unsure"), partial(self._decide, "status", "unsure")),
            ("L", tr("Relabel"), self._relabel),
            ("Z", tr("Undo"), self._undo),
            ("M", tr("Show on map"), self._show_on_map),
            ("E", tr("Explain"), self._explain),
            ("A", tr("Add a box"), lambda: self.iface.mapCanvas().setMapTool(self.drawing)),
            ("T", tr("Train on my review"), self._train),
            ("N", None, self.note.setFocus),
        )
        for place, (key, title, command) in enumerate(commands):
            action = QAction(self.grid)
            action.setShortcut(key)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, command=command: command() if self.decisions else None)
            self.grid.addAction(action)
            if title:
                button = QPushButton(f"{title} ({key})")
                button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                button.clicked.connect(action.trigger)
                layout.addWidget(button, *divmod(place, 3))
        return layout

    def take_active_layer(self) -> None:
        self.layers.setLayer(likeliest_candidates(self.iface.activeLayer(), self.layers.currentLayer()))
        self.grid.setFocus()

    def show_layer(self, layer: QgsVectorLayer | None) -> None:
        if self.decisions and self.grid.chips:
            self.grid.chips.stop()
            with suppress(RuntimeError):  # the layer may be gone
                for signal in self._signals(self.decisions.layer):
                    signal.disconnect(self._reload)
        self.decisions, self.grid.chips = None, None
        if layer is not None:
            if keeping.is_temporary(layer) and layer.fields().lookupField("confidence") >= 0:
                self._keep(layer)
            self.decisions, self.grid.chips = Decisions(layer), Chips(layer)
            self.grid.chips.ready.connect(self.grid.viewport().update)
            for signal in self._signals(layer):
                signal.connect(self._reload)
        self._refill(None)

    @staticmethod
    def _signals(layer: QgsVectorLayer) -> tuple[Any, ...]:
        """After any of these, such as a new run onto the same file, a row number may mean another candidate."""
        return layer.dataProvider().dataChanged, layer.afterCommitChanges, layer.subsetStringChanged

    def _reload(self) -> None:
        if self.decisions and not self.decisions.writing:
            self.show_layer(self.decisions.layer)

    def _keep(self, layer: QgsVectorLayer) -> None:
        with self._saving():
            path = keeping.keep(layer)
            message = tr("The layer was temporary. So that no decision is lost, it is now kept in {path}").format(
                path=path
            )
            self.iface.messageBar().pushMessage("Bathyscope", escape(message), Qgis.MessageLevel.Info, 0)

    @property
    def _all(self) -> list[Candidate]:
        return self.decisions.candidates if self.decisions else []

    def _labels(self) -> list[str]:
        return sorted({candidate.label for candidate in self._all})

    def _refill(self, current: Candidate | None) -> None:
        self.filters.offer_labels(self._labels())
        self.grid.fill(self.filters.apply(self._all), current)
        self._refresh()

    def _refresh(self) -> None:
        self.filters.count(self.grid.cells.candidates, len(self._all))
        self.grid.viewport().update()
        self._show_note()

    def _show_note(self) -> None:
        self.note.setText(self.grid.current.note if self.grid.current else "")

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except (NotSaved, OSError) as error:
            self.iface.messageBar().pushCritical("Bathyscope", escape(str(error)))

    def _decide(self, field: str, decision: str) -> None:
        with self._saving():
            if self.decisions and self.grid.selected():
                self.decisions.decide(self.grid.selected(), field, decision)
                self.grid.advance()
                self._refresh()

    def _save_note(self, text: str) -> None:
        with self._saving():
            if self.decisions and self.grid.current:
                self.decisions.decide([self.grid.current], "note", text)

    def _ask_label(self) -> str:
        labels = self._labels()
        chosen = labels.index(self.grid.current.label) if self.grid.current else 0
        label, accepted = QInputDialog.getItem(self, "Bathyscope", tr("Class"), labels, chosen, True)
        return label.strip() if accepted else ""

    def _relabel(self) -> None:
        if self.grid.current and (label := self._ask_label()):
            self._decide("label", label)
            self.filters.offer_labels(self._labels())

    def _undo(self) -> None:
        with self._saving():
            if self.decisions and (changed := self.decisions.undo()):
                self._refill(changed)

    def _show_on_map(self) -> None:
        if self.decisions and self.grid.chips and self.grid.current:
            layer = self.decisions.layer
            mapping.show_on_map(self.iface, layer, layer.getFeature(self.grid.current.id), self.grid.chips.imagery)

    def _explain(self) -> None:
        if self.decisions and self.grid.current:
            self._show_on_map()
            mapping.explain(self.iface, self.decisions.layer, self.grid.current.name)

    def _add(self, box: QgsRectangle) -> None:
        self.drawing.clearRubberBand()
        labels = self._labels()
        if (
            self.decisions is None
            or box.isEmpty()
            or not (label := labels[0] if len(labels) == 1 else self._ask_label())
        ):
            return
        layer = self.decisions.layer
        geometry, values = mapping.drawn(self.iface, layer, box)
        if "lon" not in values and self.grid.current:  # a plain image: the one of the candidate in hand
            values["source"] = value(layer.getFeature(self.grid.current.id), "source")
        with self._saving():
            self._refill(self.decisions.add(geometry, {**values, "label": label}))
        self.grid.setFocus()

    def _train(self) -> None:
        tasks.ask("retrain", {"CANDIDATES": self.layers.currentLayer()})
