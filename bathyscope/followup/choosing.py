"""The candidates that are worth a visit."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.geodesy import WGS84, near_meridian, on_earth
from bathyscope.core.messages import get_logger
from bathyscope.errors import LimitError, SettingsError, TableError
from bathyscope.jobs.followup import Choosing
from bathyscope.results.fields import STATUSES, named, statuses
from bathyscope.results.store import Stored, read_result
from bathyscope.sources.placing import comparable
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

MAX_CANDIDATES = 10_000


def _positioned(candidates: Layer) -> Layer:
    """An analyst may have moved or drawn a shape, so where there is one it counts, not the fields."""
    drawn = near_meridian(candidates.in_crs(WGS84).centres())
    lonlat = np.where(np.isnan(drawn), np.c_[candidates["lon"], candidates["lat"]], drawn)
    return candidates.with_columns(lon=lonlat[:, 0], lat=lonlat[:, 1])


def choose(settings: Choosing) -> Stored:
    """The confirmed come first, and then the most confident."""
    stored = read_result(settings.candidates, settings.table_crs)
    candidates, status = named(stored.candidates), statuses(stored.candidates)
    wanted = settings.status.lower().replace(",", " ").split() if settings.status else []
    if unknown := set(wanted) - set(STATUSES):
        raise SettingsError(t"--status takes {', '.join(STATUSES)}, not {min(unknown)}.")
    confirmed = status == "confirmed"
    kept = np.isin(status, wanted) if wanted else status != "rejected"
    kept &= confirmed | ~(candidates["confidence"] < (settings.confidence or 0))
    if settings.uncharted:
        if stored.record and not stored.record["settings"].get("reference"):
            log.warning(
                t"These candidates were not compared with known objects (detect --reference), so all count as "
                t"uncharted."
            )
        kept &= np.array([not name for name in candidates["ref_id"]], bool)
    order = np.lexsort((-np.nan_to_num(candidates["confidence"], nan=1), ~confirmed))
    chosen = candidates.with_columns(status=status).rows(order[kept[order]][: settings.count])
    if len(chosen) > MAX_CANDIDATES:
        raise LimitError(
            t"{len(chosen):,} candidates are chosen, and the limit is {MAX_CANDIDATES:,}. Pass --count or --confidence."
        )
    return replace(stored, candidates=_positioned(chosen) if on_earth(chosen.crs) else chosen)


def on_the_map(stored: Stored, settings: Choosing) -> Layer:
    candidates = stored.candidates
    if (
        settings.table_crs is None
        and not stored.record
        and candidates.origin.lower().endswith(".csv")
        and np.isnan(candidates["px_xmin"]).all()
    ):
        candidates = _positioned(comparable(candidates, True, "The map"))
    lost = np.isnan(candidates["lon"] + candidates["lat"]) | (not on_earth(candidates.crs))
    if lost.any():
        raise TableError(
            t"{lost.sum()} candidates in {candidates.origin}, such as {candidates['name'][lost][0]}, have no "
            t"georeference, so no boat can be sent to them. Search imagery that has a CRS, or pass --table-crs."
        )
    if not len(candidates):
        raise SettingsError(t"No candidate in {candidates.origin} is left to visit. Check --status and --confidence.")
    points = shapely.points(candidates["lon"], candidates["lat"])
    placed = candidates.in_crs(WGS84)
    return replace(placed, geometry=np.where(shapely.is_missing(placed.geometry), points, placed.geometry))
