"""The Review tab: a result, filters, the large preview beside a grid of chips, and one key for each decision."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, Callable

from qgis.core import Qgis, QgsGeometry, QgsMapLayer, QgsRectangle, QgsVectorLayer
from qgis.gui import QgsMapToolExtent
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import (
    QAction,
    QFileDialog,
    QGridLayout,
    QInputDialog,
    QLineEdit,
    QSplitter,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from .. import keeping, models, runs, tasks
from ..layers import file_of, holds_candidates, value
from ..record import Record
from ..resources import tr, tr_plural
from ..widgets import LayerChooser, button, keys, menu_button, paragraph
from ..workspace import Page, Workspace
from . import facts, mapping
from .chips import Chips
from .decisions import Candidate, Decisions
from .filters import Filters
from .grid import Grid
from .likeness import Likeness
from .preview import Preview
from .views import passes_of

BUTTON_KEYS = "CRUZM"  # the other commands are in a menu


def _can_be_reviewed(layer: QgsMapLayer) -> bool:
    """Any layer of points or polygons, but not the coverage or the plan of a run."""
    if not isinstance(layer, QgsVectorLayer):
        return False
    has_shape = layer.geometryType() in (Qgis.GeometryType.Point, Qgis.GeometryType.Polygon)
    return holds_candidates(layer) or (has_shape and not layer.customProperty(runs.IS_OURS))


def _change_signals(layer: QgsVectorLayer) -> tuple[Any, ...]:
    ends_of_edits = (layer.afterCommitChanges, layer.afterRollBack)
    return layer.dataChanged, layer.dataSourceChanged, layer.subsetStringChanged, *ends_of_edits


class ReviewPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Review"))
        self.chooser = LayerChooser(_can_be_reviewed, tr("Choose a result"))
        self.filters = Filters()
        self.likeness = Likeness()
        self.grid = Grid()
        self.preview = Preview()
        self.passes = QTabBar()
        self.facts = paragraph()
        self.note = QLineEdit()
        self.note.setPlaceholderText(tr("Note (N)"))
        self.drawing = QgsMapToolExtent(self.iface.mapCanvas())
        self.commands = self._make_commands()
        self._reload_soon = QTimer(self)  # QGIS is still at work on the layer when it announces a change
        self._reload_soon.setSingleShot(True)
        self._lay_out()
        self._connect()
        self._refill()

    @property
    def decisions(self) -> Decisions | None:
        return self.workspace.decisions

    def _make_commands(self) -> dict[str, QAction]:
        commands: dict[str, tuple[str, Callable[[], Any]]] = {
            "C": (tr("Confirm"), partial(self._decide, "status", "confirmed")),
            "R": (tr("Reject"), partial(self._decide, "status", "rejected")),
            "U": (tr("Unsure"), partial(self._decide, "status", "unsure")),
            "Z": (tr("Undo"), self._undo),
            "M": (tr("Show on map"), self._show_on_map),
            "K": (tr("Sort by likeness"), self._sort_by_likeness),
            "L": (tr("Change the class…"), self._relabel),
            "N": (tr("Write a note"), self.note.setFocus),
            "A": (tr("Add a box on the map"), lambda: self.iface.mapCanvas().setMapTool(self.drawing)),
            "W": (tr("Show in the waterfall"), self._show_in_waterfall),
            "E": (tr("Explain"), self._explain),
            "T": (tr("Train on my review…"), self._train),
            "I": (tr("Find moved imagery…"), self._ask_where_imagery_is),
        }
        return keys(self, commands)

    def _buttons(self) -> QGridLayout:
        self.buttons = {
            key: button(f"{self.commands[key].text()} ({key})", self.commands[key].trigger) for key in BUTTON_KEYS
        }
        more = menu_button(tr("More"), [action for key, action in self.commands.items() if key not in BUTTON_KEYS])
        layout = QGridLayout()
        for place, widget in enumerate([*self.buttons.values(), more]):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            layout.addWidget(widget, *divmod(place, 3))
        return layout

    def _lay_out(self) -> None:
        self.passes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.passes.setElideMode(Qt.TextElideMode.ElideLeft)
        self.passes.setDrawBase(False)
        self.preview.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.preview.setFocusProxy(self.grid)
        detail = QWidget()
        column = QVBoxLayout(detail)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.passes)
        column.addWidget(self.preview, 1)
        column.addWidget(self.facts)
        splitter = QSplitter()
        splitter.addWidget(detail)
        splitter.addWidget(self.grid)
        splitter.setStretchFactor(0, 1)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([300, 215])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.setSpacing(4)
        layout.addWidget(self.chooser)
        layout.addWidget(self.filters)
        layout.addWidget(splitter, 1)
        layout.addWidget(self.likeness)
        layout.addWidget(self.note)
        layout.addLayout(self._buttons())

    def _connect(self) -> None:
        self.chooser.changed.connect(lambda: self._open(self.chooser.layer()))
        self.filters.changed.connect(self._refill)
        self.grid.selectionModel().currentChanged.connect(lambda: self._show_current())
        self.grid.doubleClicked.connect(lambda: self._show_on_map())
        self.passes.currentChanged.connect(self._show_pass)
        self.preview.reshaped.connect(self._reshape)
        self.note.textEdited.connect(self._save_note)
        self.note.returnPressed.connect(self.grid.setFocus)
        self.drawing.extentChanged.connect(self._add)
        self._reload_soon.timeout.connect(self._reload)
        self.likeness.ranked.connect(self.filters.order_by_likeness)
        self.likeness.failed.connect(lambda error: tasks.tell(self.iface, error, Qgis.MessageLevel.Critical))
        self.workspace.candidate_wanted.connect(self._go_to)
        self.workspace.result_wanted.connect(self.chooser.choose)
        self.workspace.undecided_wanted.connect(self._go_to_undecided)
        self.workspace.edited.connect(self._take_edits)

    def close_down(self) -> None:
        self._open(None)
        self.chooser.blockSignals(True)
        self.drawing.deleteLater()

    def _open(self, layer: QgsVectorLayer | None) -> None:
        if self.decisions is not None and not sip.isdeleted(self.decisions.layer):
            for signal in _change_signals(self.decisions.layer):
                signal.disconnect(self._note_change)
        self.workspace.decisions = self.workspace.current_id = None
        self.rest()
        self.iface.mapCanvas().unsetMapTool(self.drawing)
        self.likeness.cancel()
        self.filters.reset()
        if layer is not None:
            if keeping.is_temporary(layer) and holds_candidates(layer):
                self._keep(layer)
            self.workspace.decisions = Decisions(layer)
            for signal in _change_signals(layer):
                signal.connect(self._note_change)
        self._start_afresh(None)
        self._go_to_first_undecided()

    def _keep(self, layer: QgsVectorLayer) -> None:
        with self.workspace.saving():
            text = tr("The result is now kept in {path}").format(path=keeping.keep(layer))
            tasks.tell(self.iface, text)

    def _note_change(self) -> None:
        if self.decisions is not None and not self.decisions.is_writing:
            self._reload_soon.start()

    def _reload(self) -> None:
        if self.decisions is None:
            return
        current = self.grid.current
        self.decisions.read()
        self._start_afresh(current and self.decisions.by_id.get(current.id))

    def _start_afresh(self, current: Candidate | None) -> None:
        if self.grid.chips is not None:
            self.grid.chips.stop()
        self.grid.chips = None if self.decisions is None else Chips(self.decisions)
        if self.grid.chips is not None:
            self.grid.chips.ready.connect(self.grid.viewport().update)
        self.workspace.result_changed.emit()
        self._refill(current)

    def _all(self) -> list[Candidate]:
        return self.decisions.candidates if self.decisions else []

    def _refill(self, current: Candidate | None = None) -> None:
        self.filters.describe(self._all())
        self.grid.fill(self.filters.apply(self._all()), current or self.grid.current)
        self._show_current()
        self._show_counts()

    def _show_counts(self) -> None:
        self.filters.describe(self._all())
        self.grid.viewport().update()
        for key, action in self.commands.items():
            action.setEnabled(self.decisions is not None and (key in "ZATI" or self.grid.current is not None))
        self.commands["Z"].setEnabled(self.decisions is not None and self.decisions.can_undo())
        for key, widget in self.buttons.items():
            widget.setEnabled(self.commands[key].isEnabled())
        self.workspace.decided.emit()

    def _why_empty(self) -> str:
        if self.decisions is None:
            return tr("Search first, or choose a result above.")
        if not self._all():
            return tr("This result has no candidates. Press A to mark one on the map.")
        return tr("The filters hide every candidate.") if self.grid.current is None else tr("It has no outline.")

    def _feature(self) -> Any:
        """The row of the current candidate, or None."""
        return self.decisions and self.grid.current and self.decisions.layer.getFeature(self.grid.current.id)

    def _show_current(self, stay: bool = False) -> None:
        current, feature = self.grid.current, self._feature()
        self.note.setText(current.note if current else "")
        self.note.setEnabled(current is not None)
        self.preview.empty_text = self._why_empty()
        sources = [] if feature is None else [value(feature, "source"), *(p.get("source") for p in passes_of(feature))]
        self.passes.blockSignals(True)
        while self.passes.count():
            self.passes.removeTab(0)
        for source in sources:
            self.passes.setTabData(self.passes.addTab(Path(str(source)).stem), source)
        self.passes.blockSignals(False)
        self.passes.setVisible(len(sources) > 1)
        view = None if self.decisions is None or feature is None else self.decisions.imagery.view(feature)
        self.preview.show_view(view, stay)
        self.facts.setText("" if view is None else facts.describe(view))
        self.workspace.current_id = None if current is None else current.id
        if current is not None:
            self.workspace.candidate_shown.emit(current.id)

    def _show_pass(self, place: int) -> None:
        if self.decisions is None or (feature := self._feature()) is None:
            return
        if self.decisions.imagery.record.recording(self.passes.tabData(place)) is not None:
            self._show_in_waterfall()  # the mosaic holds only the best pass of each place
        else:
            other_pass = [None, *passes_of(feature)][place]
            self.preview.show_view(self.decisions.imagery.view(feature, other_pass))

    def _show_in_waterfall(self) -> None:
        self.workspace.waterfall_wanted.emit(str(self.passes.tabData(self.passes.currentIndex()) or ""))

    def _go_to(self, feature_id: int) -> None:
        if self.decisions is None or (candidate := self.decisions.by_id.get(feature_id)) is None:
            return
        if not self.filters.apply([candidate]):
            self.filters.reset()
        if self.grid.chips is not None:
            self.grid.chips.forget(feature_id)
        self._refill(candidate)

    def _take_edits(self, candidates: list[Candidate]) -> None:
        if self.grid.chips is not None:
            for candidate in candidates:
                self.grid.chips.forget(candidate.id)
        self._refill(next(iter(candidates), None))

    def _go_to_undecided(self, layer: QgsMapLayer) -> None:
        if self.decisions is not None and self.decisions.layer is layer and not self.is_in_use():
            self.filters.reset()
            self._reload()
            self._go_to_first_undecided()

    def _go_to_first_undecided(self) -> None:
        self.grid.go_to(next((at for at, one in enumerate(self.grid.cells.candidates) if one.status == "new"), 0))

    def _sort_by_likeness(self) -> None:
        if self.decisions and self.likeness.run is None and (chosen := self.grid.selected()):
            self.likeness.compare(self.decisions, chosen)

    def _decide(self, field: str, decision: str) -> None:
        with self.workspace.saving():
            if self.decisions and (selected := self.grid.selected()):
                self.note_decision()
                self.decisions.change(selected, {field: decision})
                self.grid.advance()
                self._show_counts()

    def _save_note(self, text: str) -> None:
        with self.workspace.saving():
            if self.decisions and self.grid.current:
                self.note_decision()
                self.decisions.change([self.grid.current], {"note": text or None})
                self._show_counts()

    def _reshape(self, outline: QgsGeometry) -> None:
        view, current = self.preview.view, self.grid.current
        if self.decisions is None or view is None or current is None or self.grid.chips is None:
            return
        with self.workspace.saving():
            self.decisions.change([current], view.fields_for(outline), view.to_layer(outline))
        self.grid.chips.forget(current.id)
        self._show_current(stay=True)
        self._show_counts()

    def _ask_label(self) -> str:
        labels = self.decisions.labels() if self.decisions else []
        chosen = labels.index(self.grid.current.label) if self.grid.current else 0
        label, accepted = QInputDialog.getItem(self, "Bathyscope", tr("Class"), labels, chosen, True)
        return label.strip() if accepted else ""

    def _relabel(self) -> None:
        asked_for = self.decisions
        if (label := self._ask_label()) and self.decisions is asked_for:  # a search may end during the question
            self._decide("label", label)

    def _undo(self) -> None:
        with self.workspace.saving():
            if self.decisions and self.decisions.can_undo() and self.grid.chips:
                self._take_edits(self.decisions.undo())

    def _show_on_map(self) -> None:
        if self.decisions and self.grid.current:
            mapping.show_on_map(self.iface, self.decisions, self.grid.current)

    def _explain(self) -> None:
        if self.decisions and self.grid.current:
            self._show_on_map()
            mapping.explain(self.iface, self.decisions.layer, self.grid.current.name)

    def _add(self, box: QgsRectangle) -> None:
        self.drawing.clearRubberBand()
        if (decisions := self.decisions) is None or box.isEmpty():
            return
        labels = decisions.labels()
        label = labels[0] if len(labels) == 1 else self._ask_label()
        if label and self.decisions is decisions:
            geometry, fields = mapping.drawn_row(self.iface, decisions, box)
            with self.workspace.saving():
                self._go_to(decisions.add(geometry, {**fields, "label": label}).id)
        self.grid.setFocus()

    def _ask_where_imagery_is(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the folder that holds the imagery now")):
            self.find_imagery(Path(folder))

    def find_imagery(self, folder: Path) -> None:
        with self.workspace.saving():
            if self.decisions is None or not (record := Record(file_of(self.decisions.layer))).inputs:
                return
            record.look_in(folder)
            self._reload()
            if lost := record.lost():
                text = tr_plural(
                    "{name} is still missing.", "{count} files are still missing, such as {name}.", len(lost)
                )
                tasks.tell(self.iface, text.format(count=len(lost), name=lost[0]), Qgis.MessageLevel.Warning)
            else:
                tasks.tell(self.iface, tr("All the imagery is found."))

    def _train(self) -> None:
        dialog = tasks.ask("retrain", {"CANDIDATES": self.chooser.layer(), **models.teacher_weights()})
        dialog.algorithmFinished.connect(self.workspace.library_changed)
