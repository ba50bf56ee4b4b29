"""An order of the candidates by how like some chosen ones they look. The engine compares them in the background."""

from __future__ import annotations

import json
import math
from typing import Any

from qgis.PyQt.QtCore import pyqtSignal

from .. import models
from ..resources import tr
from ..widgets import RunStatus
from .decisions import Candidate, Decisions


def ranks(candidates: list[Candidate], chosen: list[str], likeness: dict[str, float]) -> dict[int, int]:
    """By feature id. What is decided comes last, so that a stroke over the first ones overturns no decision."""

    def key(one: Candidate) -> tuple[bool, bool, float]:
        return one.name not in chosen, one.status != "new", -likeness.get(one.name, -math.inf)

    return {candidate.id: rank for rank, candidate in enumerate(sorted(candidates, key=key))}


class Likeness(RunStatus):
    """Shows only while it works."""

    ranked = pyqtSignal(str, object)  # the order's title, and the ranks
    failed = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.busy_changed.connect(lambda: self.setVisible(self.run is not None))
        self.hide()

    def compare(self, decisions: Decisions, chosen: list[Candidate]) -> None:
        names = [candidate.name for candidate in chosen]
        given = {"CANDIDATES": decisions.layer, "LIKE": ",".join(names), **models.teacher_weights()}

        def take(results: dict[str, Any]) -> None:
            order = ranks(decisions.candidates, names, json.loads(results["DETAILS"])["likeness"])
            self.ranked.emit(tr("Like {name}").format(name=", ".join(names)), order)

        run = self.start("likeness", given, tr("Comparing the pictures…"))
        run.succeeded.connect(take)
        run.failed.connect(self.failed)
