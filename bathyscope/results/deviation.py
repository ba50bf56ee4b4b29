"""How far candidates lie from surveyed points or charted objects."""

import numpy as np

from bathyscope.core.boxes import Array, one_to_one, touching
from bathyscope.core.geodesy import WGS84, lengths, offsets_m
from bathyscope.results.fields import lonlat
from bathyscope.results.pairing import misfits_m, near_pairs
from bathyscope.vector.layer import Layer, texts, unknown

MIN_RADIUS_M = 2.0
ID_COLUMNS = ("ref_id", "id", "name", "point", "point_id", "record", "recrd")


def _can_identify(name: str, values: Array) -> bool:
    is_coordinate = name.casefold()[:3] in ("lon", "lat", "x", "y")
    return values.dtype.kind in "Oi" and not is_coordinate and len(set(map(str, values))) == len(values)


def identifiers(reference: Layer) -> Array:
    """The column that is named like an identifier, or else the first with no value twice, or else the row numbers."""
    numbers = texts(np.arange(1, len(reference) + 1))
    column = reference.find(*ID_COLUMNS)
    if column is None:
        column = next((values for name, values in reference.columns.items() if _can_identify(name, values)), numbers)
    names = texts(column)
    return np.where(names == None, numbers, names)  # noqa: E711


def with_deviation(
    candidates: Layer, reference: Layer, radius_m: float | None, metres_a_unit: float | None = None
) -> Layer:
    """Match known objects to candidates, one to one, and fill `ref_id` and the `dev_` fields.

    Without `radius_m`, a candidate reaches as far as its own length and its position error together. Off the map, the
    two layers share plain coordinates, and `metres_a_unit` is their scale.
    """
    count = len(candidates)
    reach_m = np.fmax(candidates["length_m"], MIN_RADIUS_M) + np.nan_to_num(candidates["pos_err_m"])
    radius = reach_m if radius_m is None else np.full(count, radius_m)
    if metres_a_unit is None:
        here, there = lonlat(candidates), reference.in_crs(WGS84).centres()
        i, j = near_pairs(here, there, radius)
        offsets = offsets_m(there[j], here[i])
    else:
        here, there = candidates.centres() * metres_a_unit, reference.centres() * metres_a_unit
        i, j = touching(np.c_[here - radius[:, None], here + radius[:, None]], np.c_[there, there])
        offsets = here[i] - there[j]
    near = np.flatnonzero(lengths(offsets) <= radius[i])
    misfit_m = misfits_m(i[near], j[near], offsets[near], candidates["length_m"][i[near]])
    taken = near[one_to_one(i[near], j[near], misfit_m)]
    ref_id, deviation = unknown(count, object), np.full((count, 2), np.nan)
    ref_id[i[taken]], deviation[i[taken]] = identifiers(reference)[j[taken]], offsets[taken]
    return candidates.with_columns(
        ref_id=ref_id, dev_m=lengths(deviation), dev_e_m=deviation[:, 0], dev_n_m=deviation[:, 1]
    )
