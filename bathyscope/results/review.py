"""An analyst's decisions outlive the run that they were made on."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, one_to_one, sizes, touching
from bathyscope.core.geodesy import lengths, offsets_m, on_earth, pairs_within
from bathyscope.core.messages import get_logger
from bathyscope.errors import OutputError
from bathyscope.results.fields import FIELDS, lonlat, pixel_boxes
from bathyscope.vector.layer import Layer, only_where, unknown

log = get_logger(__name__)

DECIDED = ("name", "label", "status", "note")


def reviewed(candidates: Layer) -> Layer:
    touched = [
        status not in (None, "", "new") or bool(note)
        for status, note in zip(candidates["status"], candidates["note"], strict=True)
    ]
    for name in set(candidates.columns) - set(FIELDS):  # so is a row with a value in a field of the user's own
        touched = [
            done or (value is not None and value == value)
            for done, value in zip(touched, candidates[name], strict=True)
        ]
    return candidates.rows(np.array(touched, bool))


def _same_objects(old: Layer, new: Layer) -> tuple[Array, Array]:
    """One to one, where each centre lies within half the smaller one's length of the other."""
    i, j = pairs_within(lonlat(old), lonlat(new), np.nan_to_num(old["length_m"]) / 2)
    on_map = lengths(offsets_m(lonlat(old)[i], lonlat(new)[j])) / np.fmin(old["length_m"][i], new["length_m"][j])
    plain_old, plain_new = (
        np.flatnonzero(np.isnan(layer["lon"]) & ~np.isnan(layer["px_xmin"])) for layer in (old, new)
    )
    boxes_old, boxes_new = pixel_boxes(old), pixel_boxes(new)
    k, m = touching(boxes_old[plain_old], boxes_new[plain_new])
    k, m = plain_old[k], plain_new[m]
    smaller = np.minimum(sizes(boxes_old[k]).max(axis=1), sizes(boxes_new[m]).max(axis=1))
    in_image = np.where(
        old["source"][k] == new["source"][m], lengths(centres(boxes_old[k]) - centres(boxes_new[m])) / smaller, np.inf
    )
    i, j, apart = np.r_[i, k], np.r_[j, m], np.r_[on_map, in_image]
    near = np.flatnonzero(apart <= 0.5)
    taken = near[one_to_one(i[near], j[near], apart[near] + (old["label"][i[near]] != new["label"][j[near]]))]
    return i[taken], j[taken]


def keep_decisions(new: Layer, old: Layer, as_points: bool) -> Layer:
    old = reviewed(old)
    if not len(old):
        return new
    if on_earth(old.crs) and not on_earth(new.crs) and np.isfinite(old["lon"]).any():
        raise OutputError(
            t"{old.origin} holds reviewed candidates on the map, and this imagery has no CRS. Choose another output."
        )
    i, j = _same_objects(old, new)
    columns = dict(new.columns)
    for name in (*DECIDED, *(name for name in old.columns if name not in FIELDS)):
        columns[name] = columns[name].copy() if name in columns else unknown(len(new), old[name].dtype)
        columns[name][j] = old[name][i]
    lost = old.rows(np.setdiff1d(np.arange(len(old)), i))
    geometry = lost.geometry
    if on_earth(new.crs):
        geometry = only_where(np.isfinite(lost["lon"]) | np.isnan(lost["px_xmin"]), geometry)
    # A layer holds one type of geometry.
    points = shapely.get_type_id(geometry) == 0
    specks = shapely.buffer(
        geometry, 1e-7 if lost.crs is not None and lost.crs.is_geographic else 0.01, cap_style="square"
    )
    geometry = shapely.centroid(geometry) if as_points else np.where(points, specks, geometry)
    log.info(t"Kept the review of {len(old)} candidates; this run did not find {len(lost)} of them.")
    return Layer.joined([replace(new, columns=columns), replace(lost, geometry=geometry)])
