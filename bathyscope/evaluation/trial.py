"""Candidates beside their truth, ready to be scored."""

from dataclasses import dataclass

import numpy as np

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.geodesy import WGS84, offsets_m, on_earth
from bathyscope.core.messages import get_logger
from bathyscope.errors import SettingsError
from bathyscope.evaluation.matching import Comparison, Rule
from bathyscope.jobs.evaluation import Matching
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


@dataclass(frozen=True)
class Trial:
    """The layers have the rows of the comparison's two sides."""

    comparison: Comparison
    found: Layer
    truth: Layer
    metres_a_unit: Array  # of the comparison's plane, for each candidate; NaN where unknown

    def offsets(self, rows: Array) -> tuple[Array, str]:
        """Candidate minus truth, east and north (right and up in a plain image), and the unit."""
        comparison, matched = self.comparison, self.comparison.matched[rows]
        if on_earth(self.truth.crs):
            return offsets_m(
                self.truth.rows(matched).in_crs(WGS84).centres(), self.found.rows(rows).in_crs(WGS84).centres()
            ), "m"
        offsets = (centres(comparison.found.xyxy[rows]) - centres(comparison.truth.xyxy[matched])) * (1, -1)
        scale = self.metres_a_unit[rows, None]
        return (offsets * scale, "m") if np.isfinite(scale).all() and len(rows) else (offsets, "px")


def chosen_rule(settings: Matching) -> Rule | None:
    if sum((settings.iou is not None, settings.distance is not None, settings.loose)) > 1:
        raise SettingsError(t"Give only one of --iou, --distance and --loose.")
    if settings.distance is not None:
        return Rule("distance", settings.distance)
    return Rule("inside") if settings.loose else Rule("iou", settings.iou) if settings.iou else None


def scored(candidates: Layer) -> Layer:
    """The most confident first. A row with no score is an analyst's, not the model's."""
    score = candidates.columns.get("confidence", np.ones(len(candidates)))
    if len(score) and np.isnan(score).all():
        other = candidates.find("score", "conf")
        score = np.ones(len(score)) if other is None else other.astype(float)
    if np.isnan(score).any():
        log.info(t"{np.isnan(score).sum()} rows have no confidence and are left out.")
    order = np.argsort(-score, kind="stable")
    return candidates.with_columns(confidence=score).rows(order[np.isfinite(score[order])])


def numbered(names: Array) -> tuple[list[str], Array]:
    unique, numbers = np.unique(names.astype(str), return_inverse=True)
    return unique.tolist(), numbers


def metres_a_unit_of(candidates: Layer, xyxy: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(candidates["length_m"] / sizes(xyxy).max(axis=1, initial=0))
