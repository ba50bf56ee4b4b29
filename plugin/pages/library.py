"""The Models tab: every model by what it finds, with its card."""

from __future__ import annotations

import json
from html import escape
from typing import Any

from qgis.PyQt.QtWidgets import QFileDialog, QListWidget, QMessageBox, QTextBrowser, QVBoxLayout

from .. import environment, tasks
from ..models import ModelEntry, teacher_weights, title_of
from ..resources import tr
from ..widgets import button, paragraph, row
from ..words import metres
from ..workspace import Page, Workspace


def _card(entry: ModelEntry) -> str:
    facts = {
        tr("Name"): entry["name"],
        tr("Classes"): ", ".join(entry["classes"]),
        tr("Imagery"): entry["imagery"],
        tr("Pixel size"): metres(entry["gsd_m"]) if entry["gsd_m"] else tr("That of the imagery"),
        tr("Scores"): entry["scores"],
        tr("Limits"): entry["limits"],
        tr("Credits"): " ".join(entry["credits"]),
        tr("Licence"): entry["licence"],
    }
    return "".join(f"<p><b>{escape(title)}:</b> {escape(text)}</p>" for title, text in facts.items() if text)


class LibraryPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Models"))
        self.entries: list[ModelEntry] = []
        self.list = QListWidget()
        self.card = QTextBrowser()
        self.problem = paragraph()
        self.problem.hide()
        self.delete_button = button(tr("Delete"), self._delete)
        self.delete_button.setEnabled(False)
        layout = QVBoxLayout(self)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.card, 2)
        layout.addWidget(self.problem)
        layout.addLayout(row(button(tr("Train…"), self._train), button(tr("Add…"), self._browse), self.delete_button))
        self.list.currentRowChanged.connect(self._show_card)
        workspace.library_changed.connect(self._list_if_shown)

    def showEvent(self, event: Any) -> None:
        self._list_if_shown()

    def _list_if_shown(self) -> None:
        if self.isVisible() and environment.is_set_up():
            self._ask_engine({})

    def _ask_engine(self, parameters: dict[str, Any]) -> tasks.BackgroundRun:
        run = tasks.BackgroundRun("models", parameters, is_quiet=True)
        run.succeeded.connect(self._fill)
        run.failed.connect(self._show_problem)
        return run

    def change(self, parameters: dict[str, Any]) -> None:
        """Add or delete a model."""
        self._show_problem("")
        self._ask_engine(parameters).succeeded.connect(self.workspace.library_changed)

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def _fill(self, results: dict[str, Any]) -> None:
        entries = json.loads(results["DETAILS"])["models"]
        if entries == self.entries:
            return
        newcomers = [place for place, entry in enumerate(entries) if self.entries and entry not in self.entries]
        self.list.clear()
        self.entries = entries
        self.list.addItems(list(map(title_of, entries)))
        self.list.setCurrentRow(newcomers[0] if newcomers else 0)

    def _show_card(self, place: int) -> None:
        self.card.setHtml(_card(self.entries[place]) if place >= 0 else "")
        self.delete_button.setEnabled(place >= 0 and self.entries[place]["own"])

    def _train(self) -> None:
        tasks.ask("train", teacher_weights()).algorithmFinished.connect(self.workspace.library_changed)

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, tr("Choose a model"), "", "ONNX (*.onnx)")[0]:
            self.change({"ADD": path})

    def _delete(self) -> None:
        name = self.entries[self.list.currentRow()]["name"]
        question = tr("Delete {name} from this computer? This cannot be undone.").format(name=name)
        if QMessageBox.question(self, "Bathyscope", question) == QMessageBox.StandardButton.Yes:
            self.change({"REMOVE": name})
