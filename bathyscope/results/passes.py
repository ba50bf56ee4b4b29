"""One object that several inputs show becomes one candidate."""

from collections import defaultdict

import numpy as np
import shapely

from bathyscope.core.boxes import Array, components
from bathyscope.core.geodesy import lengths, offsets_m, on_earth, pairs_within
from bathyscope.results.fields import lonlat
from bathyscope.vector.layer import Layer


def _join_passes(candidates: Layer, source: Array, footprints: Array, distance_m: float | None) -> Layer:
    """`source` numbers each candidate's input, and `footprints` holds what was searched in each input."""
    position = lonlat(candidates)
    reach = candidates["length_m"] + candidates["pos_err_m"] if distance_m is None else np.full(len(source), distance_m)
    a, b = pairs_within(position, position, np.nan_to_num(reach))
    rival = (source[a] != source[b]) & (candidates["label"][a] == candidates["label"][b])
    a, b = a[rival], b[rival]
    distance = lengths(offsets_m(position[a], position[b]))
    same = distance <= np.minimum(reach[a], reach[b])
    if distance_m is None:  # neighbours on two sheets of one map are two objects, however close
        shapely.prepare(footprints)
        cut = (candidates["truncated"][a] > 0) & (candidates["truncated"][b] > 0)
        geometry = candidates.geometry
        same &= (
            cut
            | shapely.intersects(footprints[source[b]], geometry[a])
            | shapely.intersects(footprints[source[a]], geometry[b])
        )
    order = np.flatnonzero(same)[np.lexsort((b[same], a[same], distance[same]))]
    group = components(len(source), a[order], b[order], kinds=source)
    # The best whole view speaks for the group: a mean of views would be a place where no image shows it.
    best_first = np.lexsort((-candidates["confidence"], candidates["truncated"], group))
    starts = np.flatnonzero(np.diff(group[best_first], prepend=-1))
    speaker = best_first[starts]
    spread = lengths(offsets_m(position[np.repeat(speaker, np.diff(np.r_[starts, len(group)]))], position[best_first]))
    return candidates.rows(speaker).with_columns(
        passes=np.add.reduceat(candidates["passes"][best_first], starts),
        views=np.add.reduceat(candidates["views"][best_first], starts),
        confidence=np.maximum.reduceat(candidates["confidence"][best_first], starts),
        pos_err_m=np.fmax(candidates["pos_err_m"][speaker], np.maximum.reduceat(spread, starts)),
    )


def one_list(parts: list[Layer], coverage: Layer, distance_m: float | None) -> Layer:
    """The candidates of all inputs, the most confident first."""
    candidates, parts = Layer.joined(parts), [part for part in parts if len(part)]
    if len(parts) > 1 and distance_m != 0 and on_earth(candidates.crs):
        areas = defaultdict(list)
        for name, area in zip(coverage["source"], shapely.make_valid(coverage.geometry), strict=True):
            areas[name].append(area)
        footprints = np.array([shapely.union_all(areas[part["source"][0]]) for part in parts], object)
        candidates = _join_passes(
            candidates, np.repeat(np.arange(len(parts)), [len(part) for part in parts]), footprints, distance_m
        )
    return candidates.rows(np.argsort(-candidates["confidence"], kind="stable"))
