"""Candidates beside their truth, ready to be scored."""

from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, centres, sizes
from bathyscope.core.geodesy import WGS84, offsets_m, on_earth
from bathyscope.core.messages import get_logger, plural
from bathyscope.evaluation.matching import Comparison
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
            true_lonlat = self.truth.rows(matched).in_crs(WGS84).centres()
            return offsets_m(true_lonlat, self.found.rows(rows).in_crs(WGS84).centres()), "m"
        offsets = (centres(comparison.found.xyxy[rows]) - centres(comparison.truth.xyxy[matched])) * (1, -1)
        scale = self.metres_a_unit[rows, None]
        return (offsets * scale, "m") if np.isfinite(scale).all() and len(rows) else (offsets, "px")


def scored(candidates: Layer) -> Layer:
    """The most confident first. A row with no score is an analyst's, not the model's."""
    score = candidates.columns.get("confidence", np.ones(len(candidates)))
    if len(score) and np.isnan(score).all():
        other = candidates.find("score", "conf")
        score = np.ones(len(score)) if other is None else other.astype(float)
    if count := int(np.isnan(score).sum()):
        log.info(
            plural(
                count,
                t"{count:,} row has no confidence and is left out.",
                t"{count:,} rows have no confidence and are left out.",
            )
        )
    order = np.argsort(-score, kind="stable")
    return candidates.with_columns(confidence=score).rows(order[np.isfinite(score[order])])


def numbered(names: Array) -> tuple[list[str], Array]:
    """The distinct names, and the number among them of each."""
    unique, numbers = np.unique(names.astype(str), return_inverse=True)
    return unique.tolist(), numbers


def metres_a_unit_of(candidates: Layer, xyxy: Array) -> Array:
    """The scale of the plane that `xyxy` is in, from each candidate's size on the ground. NaN where it is unknown."""
    rectangles = shapely.oriented_envelope(candidates.geometry)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = candidates["length_m"] / sizes(xyxy).max(axis=1, initial=0)
        if candidates.crs is None or not candidates.crs.is_geographic:  # an oriented box fills a part of its bounds
            filled = shapely.area(rectangles) / areas(shapely.bounds(candidates.geometry))
            by_area = np.sqrt(candidates["length_m"] * candidates["width_m"] / (filled * areas(xyxy)))
            scale = np.where((filled < 0.999) & np.isfinite(by_area), by_area, scale)
    return np.asarray(scale)
