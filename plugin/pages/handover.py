"""The Hand over tab: a plan for the boat, a report, counts and labels, from the result under review."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProcessingOutputLayerDefinition, QgsProject, QgsSettings
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGroupBox,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from .. import runs, tasks
from ..declarations import JOBS
from ..layers import is_on_earth
from ..resources import tr
from ..widgets import RunStatus, StatusBoxes, ask_where_to_save, button, paragraph, row, scrolling
from ..workspace import Page, Workspace
from .counts import CountsGroup

REMEMBERED = "bathyscope/handover/"


def _plan_formats() -> list[str]:
    formats = {
        "gpx": tr("GPX for a plotter"),
        "kmz": "Google Earth",
        "csv": tr("A table"),
        "gpkg": "GeoPackage",
        "plan": "QGroundControl",
    }
    return [f"{title} (*.{ending})" for ending, title in formats.items()]


class HandOverPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Hand over"))
        self.result_name = paragraph()
        self.statuses = StatusBoxes(unticked=["rejected"])
        self.uncharted = QCheckBox(tr("Only those that are not on the chart"))
        self.status = RunStatus()
        self._groups = [self._plan_group(), self._report_group()]
        self.counts = CountsGroup(workspace, self.status)
        self._shown: Any = None  # the decisions that the tab was last filled for
        content = QWidget()
        layout = QVBoxLayout(content)
        for widget in (self.result_name, self.statuses, self.uncharted, *self._groups, self.counts):
            layout.addWidget(widget)
        layout.addStretch()
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(scrolling(content), 1)
        outer.addWidget(self.status)  # always in sight, however far the rest has to scroll
        self.status.setContentsMargins(9, 0, 9, 6)
        for signal in (workspace.result_changed, workspace.decided, self.statuses.changed, self.status.busy_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _plan_group(self) -> QGroupBox:
        declared = next(parameter for parameter in JOBS["followup"].parameters if parameter.name == "range")
        self.range = QSpinBox()
        self.range.setRange(int(declared.minimum or 1), int(declared.maximum or 1))
        self.range.setSuffix(" m")
        self.range.setValue(QgsSettings().value(REMEMBERED + "range", int(declared.default), int))
        self.lines_button = button(tr("Show the lines"), self._show_lines)
        group = QGroupBox(tr("Plan for the boat"))
        form = QFormLayout(group)
        form.addRow(tr("Range of the sonar"), self.range)
        form.addRow(row(self.lines_button, button(tr("Save the plan…"), self._save_plan, is_main=True)))
        form.addRow(row(button(tr("Cover what is unseen…"), self._ask_lines), button(tr("More settings…"), self._ask)))
        return group

    def _report_group(self) -> QGroupBox:
        self.vessel = QLineEdit(QgsSettings().value(REMEMBERED + "vessel", ""))
        self.operator = QLineEdit(QgsSettings().value(REMEMBERED + "operator", ""))
        group = QGroupBox(tr("Contact report"))
        form = QFormLayout(group)
        form.addRow(tr("Vessel"), self.vessel)
        form.addRow(tr("Operator"), self.operator)
        form.addRow(button(tr("Save the report…"), self._save_report, is_main=True))
        return group

    def _refresh(self) -> None:
        decisions = self.workspace.decisions
        if decisions is None:
            self.result_name.setText(tr("Search first, or choose a result in the Review tab."))
        else:
            self.result_name.setText(tr("From {layer}, hand over:").format(layer=decisions.layer.name()))
        self.statuses.show_counts([candidate.status for candidate in decisions.candidates] if decisions else [])
        for group in self._groups:
            group.setEnabled(decisions is not None and bool(self.statuses.ticked()) and self.status.run is None)
        self.counts.setEnabled(decisions is not None and self.status.run is None)
        for for_the_boat in (self._groups[0], self.uncharted):
            for_the_boat.setVisible(decisions is None or is_on_earth(decisions.layer))
        if decisions is not self._shown:
            self._shown = decisions
            self.counts.forget_scales()
            self.status.forget()

    def _chosen(self) -> dict[str, Any]:
        return {
            "CANDIDATES": self.workspace.decisions and self.workspace.decisions.layer,
            "STATUS": ",".join(self.statuses.ticked()),
            "UNCHARTED": self.uncharted.isChecked(),
        }

    def _ask_path(self, ending: str, formats: list[str]) -> str:
        return ask_where_to_save(self, self.workspace.beside_result(ending), formats)

    def plan(self, path: str) -> tasks.BackgroundRun:
        QgsSettings().setValue(REMEMBERED + "range", self.range.value())
        output = QgsProcessingOutputLayerDefinition(path, QgsProject.instance())
        run = self.status.start("followup", {**self._chosen(), "RANGE": self.range.value(), "OUTPUT": output})
        run.succeeded.connect(lambda _: run.load_layers())
        return run

    def _show_lines(self) -> None:
        path = self.workspace.beside_result(".lines.gpkg")
        self.plan(str(path)).succeeded.connect(lambda _: self._present(path))

    def _present(self, plan: Path) -> None:
        if (lines := runs.layer_in(plan, "lines")) is not None:
            runs.zoom_to_run(self.iface.mapCanvas(), lines.id())
        if (waypoints := runs.layer_in(plan, "waypoints")) is not None:
            waypoints.setLabelsEnabled(False)  # the candidates under them show the same names

    def _save_plan(self) -> None:
        if path := self._ask_path("_plan.gpx", _plan_formats()):
            self.plan(path)

    def _ask(self) -> None:
        places = [place for place, box in enumerate(self.statuses.boxes.values()) if box.isChecked()]
        tasks.ask("followup", {**self._chosen(), "STATUS": places, "RANGE": self.range.value()})

    def _ask_lines(self) -> None:
        tasks.ask("lines", {"SEARCHED": self._chosen()["CANDIDATES"], "RANGE": self.range.value()})

    def report(self, path: str) -> tasks.BackgroundRun:
        crew = {"vessel": self.vessel.text(), "operator": self.operator.text()}
        for name, text in crew.items():
            QgsSettings().setValue(REMEMBERED + name, text)
        given = {name.upper(): text for name, text in crew.items()}
        return self.status.start("report", {**self._chosen(), **given, "OUTPUT": path})

    def _save_report(self) -> None:
        if path := self._ask_path("_report.html", ["HTML (*.html)"]):
            self.report(path).succeeded.connect(lambda _: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
