"""The Teach tab: step through the images of a result, box examples, and find more like them."""

from __future__ import annotations

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsGeometry,
    QgsPointXY,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
)
from qgis.gui import QgsMapToolExtent
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QInputDialog,
    QLabel,
    QMenu,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from .. import keeping, models, runs
from ..browsing import ask_for_files, ask_for_folder, dropped_files, input_parameters
from ..layers import file_of, holds_candidates
from ..resources import tr
from ..review import mapping
from ..review.decisions import Candidate, Decisions
from ..widgets import DropDown, LayerChooser, RunStatus, button, keys, menu_button, paragraph, row, scrolling
from ..workspace import Page, Workspace
from .done import can_hold_done, done_sources, set_done
from .image import Image
from .rounds import Round, model_beside
from .sheet import Sheet

USUAL_MINUTES = 10
SETTLING_MS = 200
MENU_KEYS = ("C", "R", "L", "Del", "Z", "F", "A")


def _first_round() -> str:
    return tr("The first round installs PyTorch and downloads weights (103 MB).")


class TeachPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Teach"))
        self._shown: Decisions | None = None  # whose images are listed
        self._is_stale = True  # the result changed while this tab was hidden
        self._done: set[str] = set()
        self.sheet = Sheet()
        self.drawing = QgsMapToolExtent(self.iface.mapCanvas())
        self.commands = keys(
            self.sheet,
            {
                "Left": (tr("Previous image"), partial(self._step, -1)),
                "Right": (tr("Next image"), partial(self._step, 1)),
                "D": (tr("Done"), self._finish_image),
                "C": (tr("Confirm"), partial(self._change, status="confirmed")),
                "R": (tr("Reject"), partial(self._change, status="rejected")),
                "L": (tr("Give it the chosen class"), lambda: self._change(label=self._label())),
                "Del": (tr("Delete the box"), self._delete),
                "Z": (tr("Undo"), self._undo),
                "F": (tr("Show the whole image"), self.sheet.fit),
                "A": (tr("Add a box on the map"), self._draw_on_map),
            },
        )
        self._make_widgets()
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)

    @property
    def decisions(self) -> Decisions | None:
        return self.workspace.decisions

    def _result(self) -> Path | None:
        return file_of(self.decisions.layer) if self.decisions else None

    def _arrow(self, key: str, arrow: Qt.ArrowType) -> QToolButton:
        made = QToolButton()
        made.setDefaultAction(self.commands[key])
        made.setArrowType(arrow)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _make_widgets(self) -> None:
        self.chooser = LayerChooser(holds_candidates, tr("Choose a result"))
        self.start_button = menu_button(tr("Start on…"), [])
        self.images = DropDown()
        self.done = QCheckBox(f"{tr('Done')} (D)")
        self.done.setToolTip(tr("Every object in this image has a box, so all the rest is learnt as background."))
        self.label = DropDown()
        self.label.setEditable(True)
        self.label.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.label.setCompleter(None)  # it would turn "sea" into "sea urchin"
        self.label.lineEdit().setPlaceholderText(tr("Name what you box"))
        self.hint = paragraph()
        self.tally = paragraph()
        self.minutes = QSpinBox()
        self.minutes.setRange(1, 600)
        self.minutes.setValue(USUAL_MINUTES)
        self.minutes.setSuffix(" min")
        self.minutes.setToolTip(tr("How long to train"))
        self.find_button = button(tr("Find more like these"), self.find_more, is_main=True)
        self.find_button.setToolTip(_first_round())
        self.more_button = menu_button(tr("More"), [self.commands[key] for key in MENU_KEYS])
        menu = self.more_button.menu()
        menu.addSeparator()
        self.keep_action = menu.addAction(tr("Add the model to the library…"), self._ask_model_name)
        self.weights_action = menu.addAction(tr("Take the weights from a folder…"), self._choose_weights)
        self.weights_action.setCheckable(True)
        self.weights_action.setChecked(bool(models.teacher_weights()))
        self.status = RunStatus()

    def _lay_out(self) -> None:
        arrows = self._arrow("Left", Qt.ArrowType.LeftArrow), self._arrow("Right", Qt.ArrowType.RightArrow)
        finding = row(self.find_button, self.minutes)
        finding.setStretch(0, 1)
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(6, 6, 6, 6)
        layout.setSpacing(4)
        layout.addLayout(row(self.chooser, self.start_button))
        layout.addLayout(row(arrows[0], self.images, arrows[1], self.done))
        layout.addLayout(row(QLabel(tr("Class")), self.label, self.more_button))
        layout.addWidget(self.sheet, 1)
        layout.addWidget(self.hint)
        layout.addWidget(self.tally)
        layout.addLayout(finding)
        layout.addWidget(self.status)
        self.sheet.setMinimumHeight(220)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(scrolling(content))

    def _connect(self) -> None:
        self.chooser.activated.connect(lambda: self.workspace.result_wanted.emit(self.chooser.layer()))
        self.start_button.menu().aboutToShow.connect(lambda: self._offer_imagery(self.start_button.menu()))
        self.images.currentIndexChanged.connect(self._turn_to_image)
        self.done.clicked.connect(self._mark_done)
        self.label.activated.connect(lambda: self.sheet.setFocus())
        self.label.lineEdit().returnPressed.connect(self.sheet.setFocus)
        self.sheet.drawn.connect(self._add)
        self.drawing.extentChanged.connect(self._add_from_map)
        self.sheet.clicked.connect(self._add_square)
        self.sheet.reshaped.connect(self._reshape)
        self.sheet.chosen_changed.connect(self._show_state)
        self.status.busy_changed.connect(self._show_state)
        self.workspace.result_changed.connect(self._take_result)
        self.workspace.decided.connect(self._take_decisions)
        QgsProject.instance().cleared.connect(self.status.forget)

    def showEvent(self, event: Any) -> None:
        if self._is_stale:
            self._take_result()
        self._take_decisions()

    def hideEvent(self, event: Any) -> None:
        self.iface.mapCanvas().unsetMapTool(self.drawing)

    def close_down(self) -> None:
        self.hide()
        self.sheet.show_image(None)
        self.drawing.deleteLater()

    def dragEnterEvent(self, event: Any) -> None:
        event.setAccepted(self.status.run is None and bool(dropped_files(event)))

    def dropEvent(self, event: Any) -> None:
        self.start_on_files(dropped_files(event))

    def _offer_imagery(self, menu: QMenu) -> None:
        menu.clear()
        menu.addAction(tr("A folder of photos…"), lambda: self.start_on_files(ask_for_folder(self)))
        menu.addAction(tr("Files…"), lambda: self.start_on_files(ask_for_files(self)))
        menu.addSeparator()
        for layer in QgsProject.instance().layerTreeRoot().layerOrder():
            if isinstance(layer, QgsRasterLayer) and (file := file_of(layer)) is not None:
                menu.addAction(layer.name().replace("&", "&&"), partial(self.start, {"INPUT": layer.id()}, file.stem))

    def start_on_files(self, paths: list[str]) -> None:
        if paths:
            self.start(input_parameters(paths), Path(paths[0]).stem)

    def start(self, imagery: dict[str, Any], name: str) -> None:
        """Make an empty result for the imagery, which is given as parameters."""
        if self.status.run is not None:
            return
        with self.workspace.saving():
            output = keeping.new_result(name or "photos")
            destination = QgsProcessingOutputLayerDefinition(str(output), QgsProject.instance())
            run = self.status.start("examples", {**imagery, "OUTPUT": destination})
            run.succeeded.connect(lambda _: run.load_layers())
            run.succeeded.connect(lambda _: self._open(output))
            run.ended.connect(lambda: keeping.remove_if_empty(output.parent))

    def _open(self, result: Path) -> None:
        if (layer := runs.candidates_in(result)) is not None:
            runs.add_imagery(layer)
            self.workspace.result_wanted.emit(layer)
            self.label.setFocus()
            QTimer.singleShot(SETTLING_MS, self._show_on_map)  # once the project has its CRS

    def _take_result(self) -> None:
        """The same result, read again, stays at its image and zoom."""
        self._is_stale = not self.isVisible()
        is_same = self.decisions is self._shown
        if not is_same or self._is_stale:
            self.sheet.show_image(None, stay=is_same)
        if self._is_stale:
            self._shown = self._shown if is_same else None  # or else it would hold the old result's imagery open
            return
        self._shown = self.decisions
        self.chooser.choose(self.decisions.layer if self.decisions else None)
        self._done = done_sources(self._result())
        if not is_same:
            self.images.offer([])
            self.label.clear()
        sources = list(self.decisions.imagery.record.inputs) if self.decisions else []
        was_at = self.images.currentData()
        self.images.offer([(self._title(place, source, len(sources)), source) for place, source in enumerate(sources)])
        if not is_same:
            self.images.blockSignals(True)
            self.images.setCurrentIndex(next((at for at, one in enumerate(sources) if one not in self._done), 0))
            self.images.blockSignals(False)
        self._show_image(stay=is_same and was_at == self.images.currentData())

    def _title(self, place: int, source: str, count: int) -> str:
        return f"{place + 1}/{count}  {source}{'  ✓' if source in self._done else ''}"

    def _take_decisions(self) -> None:
        if self.isVisible() and self.decisions is self._shown:
            chosen = self.sheet.chosen
            self.sheet.choose(self.decisions.by_id.get(chosen.id) if self.decisions and chosen else None)

    def _why_empty(self) -> str:
        if self.decisions is None:
            return tr(
                "Teach Bathyscope a new object with about ten boxes.\n\nPress “Start on…” and choose a folder of "
                "photos or a raster, or drop them here."
            )
        if not self.images.count():
            return tr("This layer does not say which imagery it belongs to. Press “Start on…”.")
        if self.decisions.imagery.record.is_recording(self.images.currentData()):
            return tr("This recording has no mosaic. Search it first, or make its mosaic and start on that.")
        return tr("{name} is not where it was. Press I in the Review tab to find it.").format(
            name=self.images.currentData()
        )

    def _show_image(self, stay: bool = False) -> None:
        source, image = self.images.currentData(), None
        if self.decisions is not None and (raster := self.decisions.imagery.raster(source)) is not None:
            image = Image(self.decisions, source, raster)
        self.sheet.empty_text = self._why_empty()
        self.sheet.show_image(image, stay)

    def _show_on_map(self) -> None:
        if self.decisions is not None and self.sheet.image is not None:
            mapping.show_whole_image(self.iface, self.decisions, self.sheet.image.source)

    def _turn_to_image(self) -> None:
        self.status.forget()
        self._show_image()
        self._show_on_map()
        self.sheet.setFocus()

    def _step(self, by: int) -> None:
        self.images.setCurrentIndex(min(max(self.images.currentIndex() + by, 0), self.images.count() - 1))

    def _mark_done(self, is_done: bool) -> bool:
        """Returns whether that was saved."""
        source, place = self.images.currentData(), self.images.currentIndex()
        with self.workspace.saving():
            if (result := self._result()) is not None:
                set_done(result, source, is_done)
                self._done = done_sources(result)
        self.images.setItemText(place, self._title(place, source, self.images.count()))
        self._show_state()
        self.sheet.setFocus()
        return (source in self._done) == is_done

    def _finish_image(self) -> None:
        if self._mark_done(True):
            self._step(1)

    def _examples(self) -> Counter[str]:
        candidates = self.decisions.candidates if self.decisions else []
        return Counter(candidate.label for candidate in candidates if candidate.status == "confirmed")

    def _tally_text(self) -> str:
        examples = ", ".join(f"{label} {count}" for label, count in sorted(self._examples().items()))
        if not examples:
            return tr("No examples yet. Draw about ten of each class.")
        text = tr("Examples: {examples}. Images done: {done} of {count}.")
        return text.format(examples=examples, done=len(self._done), count=self.images.count())

    def _has_model(self) -> bool:
        return (result := self._result()) is not None and model_beside(result).is_file()

    def _show_state(self) -> None:
        if self._is_stale:
            return
        has_image, is_idle, place = self.sheet.image is not None, self.status.run is None, self.images.currentIndex()
        enabled = {
            **dict.fromkeys(("C", "R", "L", "Del"), self.sheet.chosen is not None),
            "Left": place > 0,
            "Right": place < self.images.count() - 1,
            "D": has_image and can_hold_done(self._result()),
            "Z": self.decisions is not None and self.decisions.can_undo(),
            "F": has_image,
            "A": has_image,
        }
        for key, is_enabled in enabled.items():
            self.commands[key].setEnabled(is_enabled)
        self.done.setEnabled(enabled["D"])
        self.done.setChecked(self.images.currentData() in self._done)
        self.start_button.setEnabled(is_idle)
        self.find_button.setEnabled(is_idle and self.images.count() > 0 and bool(self._examples()))
        self.keep_action.setEnabled(is_idle and self._has_model())
        self._offer_labels()
        self.hint.setText(tr("Drag or click to add a box. The wheel zooms; the right button pans."))
        self.tally.setText(self._tally_text())
        if self.decisions is None:
            self.hint.setText(_first_round())
        self.tally.setVisible(self.decisions is not None)

    def _offer_labels(self) -> None:
        labels = list(filter(None, self.decisions.labels())) if self.decisions else []
        if labels != [self.label.itemText(place) for place in range(self.label.count())]:
            typed = self.label.currentText()
            self.label.offer(list(zip(labels, labels)))
            self.label.setEditText(typed or self.label.currentText())

    def _label(self) -> str:
        """Asks for one if none is chosen. Empty if the user gives none, or if the image went away meanwhile."""
        image = self.sheet.image
        if not self.label.currentText().strip():
            self.label.setEditText(QInputDialog.getText(self, "Bathyscope", tr("What is it?"))[0])
        return str(self.label.currentText()).strip() if self.sheet.image is image else ""

    def _show_edit(self, candidates: list[Candidate], chosen: Candidate | None) -> None:
        self.note_decision()
        self.sheet.chosen = chosen
        self.workspace.edited.emit(candidates)

    def _add_row(self, geometry: QgsGeometry, fields: dict[str, Any]) -> None:
        with self.workspace.saving():
            if (label := self._label()) and self.decisions is not None:
                added = self.decisions.add(geometry, {**fields, "label": label})
                is_on_sheet = fields["source"] == self.images.currentData()
                self._show_edit([added], added if is_on_sheet else None)

    def _add(self, box: QgsRectangle) -> None:
        if (image := self.sheet.image) is not None and not (box := box.intersect(image.extent)).isEmpty():
            self._add_row(*image.row_for(box))

    def _draw_on_map(self) -> None:
        self.iface.mapCanvas().setMapTool(self.drawing)

    def _add_from_map(self, box: QgsRectangle) -> None:
        self.drawing.clearRubberBand()
        if self.decisions is not None and not box.isEmpty():
            self._add_row(*mapping.drawn_row(self.iface, self.decisions, box))

    def _add_square(self, place: QgsPointXY) -> None:
        if (image := self.sheet.image) is None or not image.extent.contains(place):
            self.sheet.choose(None)
        elif side := image.usual_side(self.label.currentText().strip()):
            self._add(QgsRectangle.fromCenterAndSize(place, side, side))
        else:
            self.hint.setText(tr("⚠ Drag the first box of a class. A click then adds one of that size."))

    def _change(self, outline: QgsGeometry | None = None, **values: Any) -> None:
        with self.workspace.saving():
            if self.decisions is not None and (chosen := self.sheet.chosen) and values.get("label") != "":
                self.decisions.change([chosen], values, outline)
                self._show_edit([chosen], chosen)

    def _reshape(self, outline: QgsGeometry) -> None:
        if (view := self.sheet.view) is not None:
            self._change(view.to_layer(outline), **view.fields_for(outline))

    def _delete(self) -> None:
        """What a model found is rejected instead, or else the next search would bring it back."""
        if self.decisions is None or (chosen := self.sheet.chosen) is None:
            return
        if chosen.confidence is not None:
            self._change(status="rejected")
            return
        with self.workspace.saving():
            self.decisions.remove(chosen)
            self._show_edit([chosen], None)

    def _undo(self) -> None:
        with self.workspace.saving():
            if self.decisions is not None:
                self._show_edit(self.decisions.undo(), None)

    def find_more(self, **settings: Any) -> None:
        """`settings` are further parameters of `retrain`."""
        if self.decisions is not None:
            self.rest()
            self.sheet.setFocus()  # or else the arrow keys would go to the minutes
            Round(self.workspace, self.status, self.decisions.layer, {"MINUTES": self.minutes.value(), **settings})

    def _ask_model_name(self) -> None:
        result, suggested = self._result(), " ".join(sorted(self._examples()))
        name, accepted = QInputDialog.getText(self, "Bathyscope", tr("Name in the model library"), text=suggested)
        if accepted and result is not None and self.status.run is None:
            self.keep_model(result, name.strip())

    def keep_model(self, result: Path, name: str) -> None:
        run = self.status.start("models", {"ADD": str(model_beside(result)), "NAME": name})
        run.succeeded.connect(self.workspace.library_changed)
        run.succeeded.connect(lambda _: self.status.text.setText(tr("The model is in the library.")))

    def _choose_weights(self) -> None:
        folder = ""
        if not models.teacher_weights():
            folder = QFileDialog.getExistingDirectory(self, tr("Choose the folder that holds the pretrained weights"))
        models.remember_teacher_weights(folder)
        self.weights_action.setChecked(bool(folder))
