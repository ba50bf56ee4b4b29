"""A round of teaching: train on the decisions in a result, and search its imagery again with that model."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRectangle,
    QgsReferencedRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QObject

from .. import models, runs, tasks
from ..declarations import JOBS, LAYER_MARK
from ..layers import file_of
from ..record import Record
from ..resources import tr, tr_plural
from ..widgets import RunStatus
from ..workspace import Workspace

OF_THE_OLD_MODEL = ("confidence", "tile", "overlap", "layout", "classes", "normalize")
REPEATED_KINDS = ("float", "int", "bool", "choice", "text", "crs")
LAYER_KINDS = ("vector", "result")


def model_beside(result: Path) -> Path:
    return result.with_suffix(".taught.onnx")


def _earlier_settings(record: Record, result: Path) -> tuple[dict[str, Any], list[str]]:
    """The area, chart and other settings of the search that made the result, and a warning for each that is gone."""
    parameters, warnings = {}, []
    for parameter in JOBS["detect"].parameters:
        given = record.settings.get(parameter.name)
        if given is None or parameter.name in OF_THE_OLD_MODEL:
            continue
        if parameter.kind in REPEATED_KINDS:
            parameters[parameter.name.upper()] = given
        elif parameter.kind == "extent":
            crs = QgsCoordinateReferenceSystem(record.settings.get("extent_crs") or "")
            parameters["EXTENT"] = QgsReferencedRectangle(QgsRectangle(*given), crs)
        elif parameter.kind in LAYER_KINDS:
            name, mark, layer = given.partition(LAYER_MARK)
            if (file := result.parent / os.path.expanduser(name)).exists():
                parameters[parameter.name.upper()] = f"{file}{mark}{layer}"
            else:
                text = tr("{path} is not where it was, so this search did without “{setting}”.")
                warnings.append(text.format(path=name, setting=tr(parameter.label)))
    return parameters, warnings


def search_again(result: Path) -> tuple[dict[str, Any], list[str]]:
    """The parameters of a search of the result's imagery with its taught model, and what will be missing from it."""
    record = Record(result)
    parameters, warnings = _earlier_settings(record, result)
    if lost := record.lost():
        text = tr_plural(
            "{count} image is not where it was, and was NOT searched: {name}",
            "{count} images are not where they were, and were NOT searched, such as {name}",
            len(lost),
        )
        warnings.append(text.format(count=len(lost), name=lost[0]))
    parameters["INPUT_MORE"] = [str(file) for file in map(record.file, record.inputs) if file is not None]
    parameters["MODEL"] = str(model_beside(result))
    parameters["OUTPUT"] = QgsProcessingOutputLayerDefinition(str(result), QgsProject.instance())
    return parameters, warnings


class Round(QObject):
    """Starts at once, and ends with the search. Training only reads the result, so a failure costs no example."""

    def __init__(self, workspace: Workspace, status: RunStatus, layer: QgsVectorLayer, settings: dict[str, Any]):
        super().__init__(status)
        self._workspace, self._status = workspace, status
        self._result = file_of(layer) or Path()
        self._verdict = ""
        self._warnings: list[str] = []
        given = {"CANDIDATES": layer, "OUTPUT": str(model_beside(self._result)), **models.teacher_weights()}
        run = status.start("retrain", {**given, **settings}, tr("Learning from your examples…"))
        run.succeeded.connect(self._take_verdict)
        run.failed.connect(self._tell_of_failure)
        run.ended.connect(self._search)

    def _take_verdict(self, results: dict[str, Any]) -> None:
        self._verdict = results["MESSAGE"]

    def _tell_of_failure(self) -> None:
        text = tr("Training failed: see the Teach tab.")
        tasks.tell(self._workspace.iface, text, Qgis.MessageLevel.Critical)

    def _search(self) -> None:
        if not self._verdict:
            self.deleteLater()
            return
        parameters, self._warnings = search_again(self._result)
        run = self._status.start("detect", parameters, tr("Searching with the new model…"))
        run.succeeded.connect(lambda _: run.load_layers())
        run.succeeded.connect(self._open)
        run.failed.connect(self._tell_of_incomplete_search)
        run.ended.connect(self.deleteLater)

    def _add_to_summary(self) -> None:
        paragraphs = [*(f"⚠ {warning}" for warning in self._warnings), self._verdict, self._status.text.text()]
        self._status.text.setText("\n\n".join(paragraphs))
        for warning in self._warnings:
            tasks.tell(self._workspace.iface, warning, Qgis.MessageLevel.Warning)

    def _tell_of_incomplete_search(self, error: str) -> None:
        self._add_to_summary()
        tasks.tell(self._workspace.iface, error.partition("\n")[0], Qgis.MessageLevel.Critical)

    def _open(self, results: dict[str, Any]) -> None:
        tasks.tell(self._workspace.iface, results["MESSAGE"])
        self._add_to_summary()
        if (layer := runs.candidates_in(self._result)) is None:
            return
        if any(row["status"] == "new" for row in layer.getFeatures()):
            self._workspace.review_wanted.emit(layer)
            self._workspace.undecided_wanted.emit(layer)
