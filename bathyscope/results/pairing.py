"""Pair the objects of two lists whose positions are uncertain."""

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths, offsets_m, pairs_within
from bathyscope.results.fields import lonlat
from bathyscope.vector.layer import Layer

FEWEST_TO_AGREE, LEAST_TOLERANCE_M = 3, 0.25
MOST_TRIED_SHIFTS, MOST_VOTES = 400, 20_000
MOST_PAIRS, FEWEST_NEIGHBOURS = 2_000_000, 24
MOST_SIZE_RATIO = 3.0  # another heading or another tide may show that much more of an object


def shared_shift(rows: Array, columns: Array, offsets: Array, length_m: Array) -> Array | None:
    """The offset by which most of the objects differ between the two lists, if there is one."""
    objects = min(len(np.unique(rows)), len(np.unique(columns)))
    if objects < FEWEST_TO_AGREE:
        return None
    tolerance_m = max(LEAST_TOLERANCE_M, float(np.median(np.nan_to_num(length_m))) / 2)
    draw = np.random.default_rng(0).permutation(len(offsets))
    votes = offsets[draw[:MOST_VOTES]]
    shifts = np.r_[[[0.0, 0.0]], offsets[draw[:MOST_TRIED_SHIFTS]]]
    shifts = shifts[np.argsort(lengths(shifts), kind="stable")]  # of equally good ones, the least
    support = [int((lengths(votes - shift) <= tolerance_m).sum()) for shift in shifts]
    if max(support) * len(offsets) / len(votes) < max(FEWEST_TO_AGREE, objects / 2):
        return None
    return np.asarray(shifts[np.argmax(support)])


def misfits_m(rows: Array, columns: Array, offsets: Array, length_m: Array) -> Array:
    """How far each possible pair lies apart, once the shift that most of the objects share is taken away.

    A georeference is off by much the same everywhere. Where that is more than half the spacing of the objects, the
    nearest neighbour is the wrong one.
    """
    has_rivals = len(rows) > min(len(np.unique(rows)), len(np.unique(columns)))
    shift = shared_shift(rows, columns, offsets, length_m) if has_rivals else None
    return lengths(offsets if shift is None else offsets - shift)


def near_pairs(here: Array, there: Array, radius_m: Array) -> tuple[Array, Array]:
    """As `geodesy.pairs_within`, but the radius shrinks where it would hold a crowd, so that memory stays linear."""
    placed = np.isfinite(here).all(axis=1) & (radius_m > 0)
    others = there[np.isfinite(there).all(axis=1)]
    if len(here) * len(there) <= MOST_PAIRS or not placed.any():
        return pairs_within(here, there, radius_m)
    cell_m = float(np.median(radius_m[placed]))
    cells = np.floor(offsets_m(here[placed][0], np.r_[here[placed], others]) / cell_m) @ (1, 1j)
    cell = np.unique(cells, return_inverse=True)[1]
    crowd = np.bincount(cell[placed.sum() :], minlength=cell.max() + 1)[cell[: placed.sum()]]
    allowed = max(FEWEST_NEIGHBOURS, MOST_PAIRS / len(here))
    radius_m = radius_m.copy()
    radius_m[placed] = np.minimum(radius_m[placed], cell_m / 2 * np.sqrt(allowed / np.maximum(crowd, 1e-9)))
    return pairs_within(here, there, radius_m)


def within_errors(one: Layer, other: Layer) -> tuple[Array, Array, Array]:
    """The rows of every pair that may be one object, by their position errors and sizes, and its offset in metres."""
    errors = [np.nan_to_num(layer["pos_err_m"]) for layer in (one, other)]
    length = [np.nan_to_num(layer["length_m"]) for layer in (one, other)]
    i, j = near_pairs(lonlat(one), lonlat(other), np.hypot(errors[0], errors[1].max(initial=0)) + length[0])
    offsets = offsets_m(lonlat(other)[j], lonlat(one)[i])
    shorter, longer = np.minimum(length[0][i], length[1][j]), np.maximum(length[0][i], length[1][j])
    is_cut = (one["truncated"][i] > 0) | (other["truncated"][j] > 0)
    near = lengths(offsets) <= np.hypot(errors[0][i], errors[1][j]) + np.where(is_cut, shorter, shorter / 2)
    possible = near & (is_cut | (shorter == 0) | (longer <= MOST_SIZE_RATIO * shorter))
    return i[possible], j[possible], offsets[possible]
