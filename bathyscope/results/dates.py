"""Compare a search with an earlier one: what is new, what is still there, and what is gone."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array, one_to_one
from bathyscope.core.geodesy import lengths, on_earth
from bathyscope.errors import SettingsError, TableError
from bathyscope.results.coverage import UNRELIABLE
from bathyscope.results.fields import FIELDS, statuses
from bathyscope.results.pairing import misfits_m, shared_shift, within_errors
from bathyscope.results.store import Stored, read_result
from bathyscope.vector.layer import only_where

NEW, STILL_THERE, GONE = "new", "still_there", "gone"
MOST_WARP_M = 2.0  # how far the shift between two maps may differ from place to place


def read_earlier(source: str | Path) -> Stored:
    earlier = read_result(source)
    if earlier.coverage is None:
        raise TableError(t"{source} does not say what area was searched. Give --earlier a whole result of detect.")
    if not on_earth(earlier.candidates.crs):
        raise TableError(t"{source} is not on the map, so no other search can be compared with it.")
    return earlier


def _would_have_found(search: Stored, other: Stored) -> Array:
    """For each of the other's candidates: whether this search saw its place well, with a model that knows its class."""
    candidates, seen = other.candidates, np.zeros(len(other.candidates), bool)
    if search.coverage is not None:
        well_seen = search.coverage.rows(~np.isin(search.coverage["quality"], UNRELIABLE))
        places = shapely.centroid(candidates.in_crs(well_seen.crs).geometry)
        seen[shapely.STRtree(places).query(shapely.make_valid(well_seen.geometry), "intersects")[1]] = True
    classes = search.record.get("model", {}).get("classes", ())
    knows = np.array([not classes or label in classes for label in candidates["label"]], bool)
    # A search with a higher threshold may have seen it just as weakly, and left it out.
    lowest = search.record.get("settings", {}).get("confidence") or 0
    return np.asarray(seen & knows & ~(candidates["confidence"] < lowest))


def _is_one_map(search: Stored) -> bool:
    """The error of a map is much the same everywhere. That of a sonar line, or of many photos, is not."""
    return [entry.get("georeference") for entry in search.record.get("inputs", {}).values()] == ["affine"]


def compared(now: Stored, earlier: Stored) -> Stored:
    """With the field `change` filled where both searches saw the place, and with the layer `gone`."""
    new, old = now.candidates, earlier.candidates
    if not on_earth(new.crs):
        raise SettingsError(t"--earlier needs imagery on the map. Pass --crs, or leave it out.")
    # Format 1 left out the imagery's accuracy, and a box drawn by hand has no error. Today's is the best guess.
    usual_m = float(np.median(np.nan_to_num(new["pos_err_m"]))) if len(new) else 0.0
    errors_m = np.where(np.isnan(old["fit_err_m"]), np.fmax(old["pos_err_m"], usual_m), old["pos_err_m"])
    i, j, offsets = within_errors(new, old.with_columns(pos_err_m=errors_m))
    length_m = new["length_m"][i]
    if _is_one_map(now) and _is_one_map(earlier) and (shift := shared_shift(i, j, offsets, length_m)) is not None:
        # The other objects show how the two maps lie, so their position errors no longer excuse a pair far apart.
        is_cut = (new["truncated"][i] > 0) | (old["truncated"][j] > 0)
        reach_m = np.where(is_cut, np.fmax(length_m, old["length_m"][j]), np.fmin(length_m, old["length_m"][j]) / 2)
        fits = lengths(offsets - shift) <= reach_m + MOST_WARP_M
        i, j, offsets, length_m = i[fits], j[fits], offsets[fits], length_m[fits]
    taken = one_to_one(i, j, misfits_m(i, j, offsets, length_m))
    change = only_where(_would_have_found(earlier, now), np.full(len(new), NEW, object))
    change[i[taken]] = STILL_THERE
    is_gone = _would_have_found(now, earlier) & (statuses(old) != "rejected")
    is_gone[j[taken]] = False
    gone = old.rows(is_gone).in_crs(new.crs)
    columns = {name: gone[name] for name in FIELDS if name not in ("as_found", "also_seen")}
    gone = replace(gone, columns=columns | {"change": np.full(len(gone), GONE, object)})
    return replace(now, candidates=new.with_columns(change=change), gone=gone)
