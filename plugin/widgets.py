"""Small widgets that several tabs use."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Callable

from qgis.core import QgsFileUtils, QgsMapLayer, QgsProject
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QAction,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from . import tasks
from .resources import tr
from .words import status_names


def paragraph(text: str = "") -> QLabel:
    """Wraps, can be copied, and never takes a file's name or a note for HTML."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    label.setMinimumWidth(1)  # or else a long path would widen the dock
    return label


def button(title: str, on_click: Callable[[], Any], is_main: bool = False) -> QPushButton:
    made = QPushButton(title)
    made.clicked.connect(lambda: on_click())
    if is_main:
        font = made.font()
        font.setBold(True)
        made.setFont(font)
    return made


def menu_button(title: str, actions: Sequence[QAction]) -> QPushButton:
    made = QPushButton(title)
    made.setMenu(QMenu(made))
    made.menu().addActions(actions)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def keys(widget: QWidget, commands: dict[str, tuple[str, Callable[[], Any]]]) -> dict[str, QAction]:
    """An action for each key, from its title and command. The keys work while the focus is in that widget."""
    actions = {}
    for key, (title, command) in commands.items():
        actions[key] = action = QAction(title, widget)
        action.setShortcut(key)
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.triggered.connect(lambda _=False, command=command: command())
        widget.addAction(action)
    return actions


def ask_where_to_save(parent: QWidget, suggested: Path, formats: list[str]) -> str:
    """Empty if the user cancels."""
    path, chosen = QFileDialog.getSaveFileName(parent, "", str(suggested), ";;".join(formats))
    return str(QgsFileUtils.addExtensionFromFilter(path, chosen)) if path and not Path(path).suffix else str(path)


def row(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(widget)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    return area


class DropDown(QComboBox):
    """A long entry does not widen it."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def offer(self, entries: Sequence[tuple[str, Any]]) -> None:
        """Titles with their values. The choice stays if it is still among them, and no signal is sent."""
        chosen = self.currentData()
        self.blockSignals(True)
        self.clear()
        for title, held in entries:
            self.addItem(title, held)
        self.setCurrentIndex(max(0, self.findData(chosen)))
        self.blockSignals(False)


class LayerChooser(DropDown):
    """Unlike QGIS's own list, it never moves on to another layer when the chosen one is removed."""

    changed = pyqtSignal()

    def __init__(self, accepts: Callable[[QgsMapLayer], bool], no_layer_text: str) -> None:
        super().__init__()
        self._accepts = accepts
        self._no_layer_text = no_layer_text
        self._list()
        project = QgsProject.instance()
        project.layersAdded.connect(self._list)
        project.layerTreeRoot().nameChanged.connect(self._list)
        project.layersWillBeRemoved["QStringList"].connect(self._list_without)
        self.currentIndexChanged.connect(self.changed)

    def _list(self, *_: Any) -> None:
        self._list_without([])

    def _list_without(self, removed_ids: list[str]) -> None:
        chosen = self.currentData()
        layers = QgsProject.instance().mapLayers(True)
        listed = [(one.name(), key) for key, one in layers.items() if key not in removed_ids and self._accepts(one)]
        self.offer([(self._no_layer_text, None), *sorted(listed)])
        if self.currentData() != chosen:
            self.changed.emit()

    def layer(self) -> Any:
        return QgsProject.instance().mapLayer(self.currentData() or "")

    def choose(self, layer: QgsMapLayer | None) -> None:
        self.setCurrentIndex(0 if layer is None else max(0, self.findData(layer.id())))


class StatusBoxes(QWidget):
    """A tick box for each status, with its count."""

    changed = pyqtSignal()

    def __init__(self, unticked: Sequence[str] = ()) -> None:
        super().__init__()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        self.boxes = {status: QCheckBox(name) for status, name in status_names().items()}
        for status, box in self.boxes.items():
            box.setChecked(status not in unticked)
            box.toggled.connect(self.changed)
            layout.addWidget(box)

    def ticked(self) -> list[str]:
        return [status for status, box in self.boxes.items() if box.isChecked()]

    def show_counts(self, statuses: Sequence[str]) -> None:
        for status, name in status_names().items():
            self.boxes[status].setText(f"{name} {statuses.count(status)}")


class RunStatus(QWidget):
    """The progress of one run with a button to cancel it, and then what came of it."""

    busy_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.run: tasks.BackgroundRun | None = None
        self.text = paragraph()
        self._doing = ""
        self._bar = QProgressBar()
        self.cancel_button = button(tr("Cancel"), self.cancel)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row(self._bar, self.cancel_button))
        layout.addWidget(self.text)
        self._show_bar()

    def start(self, name: str, parameters: dict[str, Any], doing: str = "") -> tasks.BackgroundRun:
        """`doing` stands under the bar, above the engine's latest words."""
        self._doing = doing
        self.run = run = tasks.BackgroundRun(name, parameters)
        run.feedback.progressChanged.connect(self._show_progress)
        run.feedback.informed.connect(self._show_step)
        run.succeeded.connect(self._show_results)
        run.failed.connect(self._show_error)
        run.ended.connect(self._end)
        self.text.setText(doing)
        self._bar.setRange(0, 0)
        self._show_bar()
        return run

    def cancel(self) -> None:
        if self.run is not None:
            self.run.cancel()
            self.text.setText(tr("Cancelled. Run it again to go on where it stopped."))

    def forget(self) -> None:
        """Take away what came of the last run."""
        if self.run is None:
            self.text.clear()

    def _show_bar(self) -> None:
        self._bar.setVisible(self.run is not None)
        self.cancel_button.setVisible(self.run is not None)
        self.busy_changed.emit()

    def _show_progress(self, percent: float) -> None:
        self._bar.setRange(0, 100)
        self._bar.setValue(int(percent))

    def _show_step(self, step: str) -> None:
        if self.run is not None and not self.run.feedback.isCanceled():
            self.text.setText(f"{self._doing}\n{step}".strip())

    def _show_results(self, results: dict[str, Any]) -> None:
        warnings = self.run.feedback.warnings if self.run is not None else []
        self.text.setText("\n\n".join([results["MESSAGE"], *(f"⚠ {warning}" for warning in warnings)]))

    def _show_error(self, error: str) -> None:
        self.text.setText(f"⚠ {error}")

    def _end(self) -> None:
        self.run = None
        self._show_bar()
