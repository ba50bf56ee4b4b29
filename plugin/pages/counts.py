"""The part of the Hand over tab that saves counts by image, and the reviewed labels."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from qgis.gui import QgsFileWidget
from qgis.PyQt.QtWidgets import QCheckBox, QDoubleSpinBox, QFileDialog, QFormLayout, QGroupBox

from .. import keeping, tasks
from ..resources import tr
from ..widgets import RunStatus, ask_where_to_save, button, menu_button, row
from ..workspace import Workspace

LABEL_FORMATS = {"coco": "COCO…", "yolo": "YOLO…"}


class CountsGroup(QGroupBox):
    def __init__(self, workspace: Workspace, status: RunStatus) -> None:
        super().__init__(tr("Counts and labels"))
        self._workspace, self._status = workspace, status
        self.pixel_mm = QDoubleSpinBox()
        self.pixel_mm.setRange(0, 10_000)
        self.pixel_mm.setDecimals(3)
        self.pixel_mm.setSuffix(" mm")
        self.pixel_mm.setSpecialValueText(tr("As recorded"))
        self.pixel_mm.setToolTip(tr("One size for all that have no scale of their own."))
        self.table = QgsFileWidget()
        self.table.setFilter("CSV (*.csv *.tsv *.txt)")
        self.table.setToolTip(tr("A row for each photo, with its scale or altitude. Its other columns come along."))
        self.only_confirmed = QCheckBox(tr("Only confirmed"))
        self.only_confirmed.setToolTip(tr("Otherwise all that is not rejected counts."))
        export = menu_button(tr("Export the labels"), [])
        for key, title in LABEL_FORMATS.items():
            export.menu().addAction(title, partial(self._ask_folder, key))
        more = button(tr("More settings…"), lambda: tasks.ask("counts", self._parameters()))
        form = QFormLayout(self)
        form.addRow(tr("Pixel size"), self.pixel_mm)
        form.addRow(tr("Table of photos"), self.table)
        form.addRow(self.only_confirmed)
        form.addRow(row(more, button(tr("Save the counts…"), self._ask_file, is_main=True)))
        form.addRow(export)

    def _layer(self) -> Any:
        return self._workspace.decisions and self._workspace.decisions.layer

    def _parameters(self) -> dict[str, Any]:
        return {
            "CANDIDATES": self._layer(),
            "IMAGE_GSD": self.pixel_mm.value() / 1000 or None,
            "SCALES": self.table.filePath() or None,
            "ONLY_CONFIRMED": self.only_confirmed.isChecked(),
        }

    def forget_scales(self) -> None:
        """Those of one survey would give another wrong densities."""
        self.pixel_mm.setValue(0)
        self.table.setFilePath("")

    def save_counts(self, path: str) -> None:
        self._status.start("counts", {**self._parameters(), "OUTPUT": path})

    def _ask_file(self) -> None:
        if path := ask_where_to_save(self, self._workspace.beside_result("_counts.csv"), ["CSV (*.csv)"]):
            self.save_counts(path)

    def export_labels(self, parent: Path, label_format: str) -> None:
        """Into a new folder."""
        folder = keeping.unused_path(parent, self._workspace.beside_result(f"_{label_format}").name)
        self._status.start("labels", {"CANDIDATES": self._layer(), "FORMAT": label_format, "OUTPUT": str(folder)})

    def _ask_folder(self, label_format: str) -> None:
        start = str(self._workspace.beside_result("_").parent)
        if parent := QFileDialog.getExistingDirectory(self, tr("Choose where to make the dataset's folder"), start):
            self.export_labels(Path(parent), label_format)
