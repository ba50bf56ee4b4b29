"""Which candidates are worth a visit, where they are, and how sure that place is."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, near_meridian, on_earth
from bathyscope.core.messages import Message, get_logger, joined, plural
from bathyscope.errors import LimitError, SettingsError, TableError
from bathyscope.results.deviation import ID_COLUMNS
from bathyscope.results.fields import FIELDS, STATUSES, lonlat, named, statuses
from bathyscope.results.store import Stored
from bathyscope.sources.placing import comparable
from bathyscope.vector.layer import Layer, texts

log = get_logger(__name__)

MAX_CANDIDATES = 10_000
ASSUMED_ACCURACY_M = 10.0
LEAST_ERROR_M = 1.0


@dataclass(frozen=True)
class Criteria:
    status: str | None = None  # with commas between; None stands for all but rejected
    least_confidence: float | None = None
    most: int | None = None
    only_uncharted: bool = False


@dataclass(frozen=True)
class Choice:
    everything: Layer
    rows: Array  # of the chosen: the confirmed first, and then the most confident
    accuracy_assumed: Array  # for each of `everything`, whether ASSUMED_ACCURACY_M went into its `pos_err_m`
    criteria: Criteria
    unplaced: tuple[str, ...] = ()  # the names of those that would be chosen, if they had a position

    @property
    def chosen(self) -> Layer:
        return self.everything.rows(self.rows)

    @property
    def others(self) -> Layer:
        """What is not chosen, but is on the map and not rejected: a boat keeps clear of these too."""
        there = (self.everything["status"] != "rejected") & is_placed(self.everything)
        there[self.rows] = False
        return self.everything.rows(there)

    def left_out_remark(self) -> Message:
        is_rejected = np.delete(self.everything["status"], self.rows) == "rejected"
        is_known = np.delete(_is_charted(self.everything), self.rows) & self.criteria.only_uncharted
        rejected, known = int(is_rejected.sum()), int((is_known & ~is_rejected).sum())
        rest = len(is_rejected) - rejected - known - len(self.unplaced)
        by_chart = plural(
            known, t"{known:,} candidate is already charted.", t"{known:,} candidates are already charted."
        )
        by_review = plural(
            rejected, t"{rejected:,} rejected candidate is left out.", t"{rejected:,} rejected candidates are left out."
        )
        by_filters = plural(
            rest, t"The filters leave out {rest:,} candidate.", t"The filters leave out {rest:,} candidates."
        )
        return joined([by_chart if known else None, by_review if rejected else None, by_filters if rest else None])

    def unplaced_remark(self) -> Message | None:
        if not (count := len(self.unplaced)):
            return None
        return plural(
            count,
            t"Take care: {count:,} candidate, {self.unplaced[0]}, has no position and is left out.",
            t"Take care: {count:,} candidates, such as {self.unplaced[0]}, have no position and are left out.",
        )

    def accuracy_remark(self) -> Message | None:
        if not (count := int(self.accuracy_assumed[self.rows].sum())):
            return None
        return plural(
            count,
            t"The imagery's accuracy is unknown for {count:,} candidate, so {ASSUMED_ACCURACY_M:g} m is allowed.",
            t"The imagery's accuracy is unknown for {count:,} candidates, so {ASSUMED_ACCURACY_M:g} m is allowed.",
        )


def is_placed(candidates: Layer) -> Array:
    return np.asarray(np.isfinite(lonlat(candidates)).all(axis=1) & on_earth(candidates.crs))


def _is_charted(candidates: Layer) -> Array:
    return candidates["ref_id"].astype(bool)


def _in_degrees(stored: Stored) -> Layer:
    """In WGS 84 if they are on the map. Only a result keeps `lon` and `lat` in step with edits to its shapes."""
    candidates = stored.candidates
    is_plain_table = not stored.record and candidates.origin.lower().endswith((".csv", ".tsv", ".txt"))
    if is_plain_table and np.isnan(candidates["px_xmin"]).all():
        candidates = comparable(candidates, True, "The map")
    if not on_earth(candidates.crs):
        return candidates
    candidates = candidates.in_crs(WGS84)
    centres = near_meridian(candidates.centres())
    shapeless = np.isnan(centres).any(axis=1)
    from_fields = shapeless | (np.isfinite(lonlat(candidates)).all(axis=1) & bool(stored.record))
    centres[from_fields] = lonlat(candidates)[from_fields]
    points = np.where(np.isfinite(centres).all(axis=1), shapely.points(centres), np.array(None))
    candidates = replace(candidates, geometry=np.where(shapeless, points, candidates.geometry))
    return candidates.with_columns(lon=centres[:, 0], lat=centres[:, 1])


def _with_own_names(candidates: Layer) -> Layer:
    """A list with no names goes by its column of identifiers, if it has one."""
    identifiers = candidates.find(*(name for name in ID_COLUMNS if name not in FIELDS))
    if identifiers is None or any(candidates["name"]):
        return candidates
    return candidates.with_columns(name=texts(identifiers))


def _missing_error_m(candidates: Layer, includes_accuracy: Array) -> Array:
    """The imagery's share of the position error, where `pos_err_m` lacks it. It is NaN where nothing tells it.

    A box that the analyst drew takes the largest share among the candidates of its source, or else among all.
    """
    shares_m = np.sqrt((candidates["pos_err_m"] ** 2 - np.nan_to_num(candidates["fit_err_m"]) ** 2).clip(0))
    largest_m: dict[str | None, float] = {}
    for source, share_m in zip(candidates["source"][includes_accuracy], shares_m[includes_accuracy], strict=True):
        largest_m[source] = max(share_m, largest_m.get(source, 0))
    anywhere_m = max(largest_m.values(), default=np.nan)
    return np.where(includes_accuracy, 0, [largest_m.get(source, anywhere_m) for source in candidates["source"]])


def _chosen_rows(candidates: Layer, criteria: Criteria) -> Array:
    wanted = (criteria.status or "").lower().replace(",", " ").split()
    if unknown := set(wanted) - set(STATUSES):
        raise SettingsError(t"--status takes {', '.join(STATUSES)}, not {min(unknown)}.")
    status, confidence = candidates["status"], np.nan_to_num(candidates["confidence"], nan=1)
    confirmed = status == "confirmed"
    kept = np.isin(status, wanted) if wanted else status != "rejected"
    if criteria.least_confidence:
        kept &= confirmed | (confidence >= criteria.least_confidence)
    if criteria.only_uncharted:
        kept &= ~_is_charted(candidates)
    best_first = np.lexsort((-confidence, ~confirmed))
    rows: Array = best_first[kept[best_first]][: criteria.most]
    if len(rows) > MAX_CANDIDATES:
        raise LimitError(
            t"{len(rows):,} candidates are chosen, and the limit is {MAX_CANDIDATES:,}. Pass --count or --confidence."
        )
    return rows


def choose(stored: Stored, criteria: Criteria, accuracy_m: float | None = None) -> Choice:
    """Every `pos_err_m` on the map then holds the imagery's accuracy: its own, `accuracy_m`, or an assumed one."""
    if criteria.only_uncharted and stored.record and not stored.record["settings"].get("reference"):
        log.warning(
            t"These candidates were not compared with known objects (detect --reference), so all count as uncharted."
        )
    candidates = named(_with_own_names(_in_degrees(stored)))
    candidates = candidates.with_columns(status=statuses(candidates))
    rows = _chosen_rows(candidates, criteria)
    # Results of 0.1.0 and 0.2.0 have no fit_err_m. Their record says whether the accuracy is in pos_err_m.
    recorded = stored.record.get("format") == 1 and bool(stored.record.get("accuracy_known"))
    includes_accuracy = np.isfinite(candidates["pos_err_m"]) & (np.isfinite(candidates["fit_err_m"]) | recorded)
    missing_m, placed = _missing_error_m(candidates, includes_accuracy), is_placed(candidates)
    assumed = np.isnan(missing_m) & placed & (accuracy_m is None)
    added_m = np.where(assumed, ASSUMED_ACCURACY_M, np.hypot(np.nan_to_num(missing_m), accuracy_m or 0))
    error_m = np.hypot(np.nan_to_num(candidates["pos_err_m"]), added_m).clip(LEAST_ERROR_M)
    candidates = candidates.with_columns(pos_err_m=np.where(placed, error_m, candidates["pos_err_m"]))
    return Choice(candidates, rows, assumed, criteria)


def standing_contacts(stored: Stored) -> Layer:
    """Every candidate on the map that is not rejected."""
    return choose(stored, Criteria(most=0)).others


def only_placed(choice: Choice) -> Choice:
    """Without the candidates that have no position. It is an error if that leaves none."""
    candidates = choice.chosen
    placed = is_placed(candidates)
    lost = candidates["name"][~placed]
    if (count := len(lost)) and not placed.any():
        which = plural(
            count,
            t"{count:,} candidate in {candidates.origin}, {lost[0]}, has no georeference.",
            t"{count:,} candidates in {candidates.origin}, such as {lost[0]}, have no georeference.",
        )
        raise TableError(t"{which} No boat can be sent there. Search imagery that has a CRS, or pass --table-crs.")
    return replace(choice, rows=choice.rows[placed], unplaced=tuple(lost.tolist()))
