"""One object that several passes show becomes one candidate, whose field `also_seen` keeps the other passes."""

import json
from collections import defaultdict

import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, components
from bathyscope.core.geodesy import WGS84, lengths, offsets_m, on_earth, pairs_within
from bathyscope.results.fields import FIELDS, PIXEL_FIELDS, blank, lonlat, pixel_boxes
from bathyscope.results.pairing import FEWEST_TO_AGREE, misfits_m, within_errors
from bathyscope.vector.layer import Layer, cells, objects, only_where

# What `also_seen` keeps of a pass, with the decimals of each number.
PASS_FIELDS = {
    "source": 0, "confidence": 3, "lon": 8, "lat": 8, "length_m": 3, "width_m": 3, **dict.fromkeys(PIXEL_FIELDS, 1),
    "time": 0, "ping": 0, "side": 0, "range_m": 1, "height_m": 2, "shoalest_m": 2,
}  # fmt: skip

type PassFacts = dict[str, str | float | None]


def _facts_of(candidates: Layer) -> list[PassFacts]:
    """What each row says of the pass that shows it, with None for each unknown."""
    columns = [
        cells(candidates[name] if FIELDS[name] is str else candidates[name].round(decimals))
        for name, decimals in PASS_FIELDS.items()
    ]
    return [dict(zip(PASS_FIELDS, values, strict=True)) for values in zip(*columns, strict=True)]


def _listed(text: object) -> list[PassFacts]:
    try:
        return [dict(one) for one in json.loads(str(text))] if text else []
    except ValueError, TypeError:  # a Shapefile holds only the first 254 characters
        return []


def other_passes(candidates: Layer) -> tuple[Array, Layer]:
    """The passes in `also_seen` as rows of their own, with a point each, and the candidate's row for each."""
    listed = [(row, one) for row, text in enumerate(candidates["also_seen"].tolist()) for one in _listed(text)]
    columns = blank(len(listed))
    for name in PASS_FIELDS:
        columns[name] = np.array([one.get(name) for _, one in listed], columns[name].dtype)
    points = only_where(np.isfinite(columns["lon"]), np.asarray(shapely.points(columns["lon"], columns["lat"])))
    passes = Layer(points, columns, WGS84, candidates.origin)
    return np.array([row for row, _ in listed], int), passes.in_crs(candidates.crs) if len(listed) else passes


def with_other_passes(candidates: Layer, owner: Array, passes: Layer) -> Layer:
    """The reverse of `other_passes`."""
    by_row = defaultdict(list)
    for row, facts in zip(owner.tolist(), _facts_of(passes), strict=True):
        by_row[row].append({name: value for name, value in facts.items() if value is not None})
    listed = [
        json.dumps(by_row[row], ensure_ascii=False, separators=(",", ":")) if row in by_row else None
        for row in range(len(candidates))
    ]
    return candidates.with_columns(also_seen=objects(listed))


def _legs(candidates: Layer, source: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """Which of these pairs lie in different passes, and each candidate's pass, as far as the pairs tell.

    One recording may pass a place many times. Two contacts in it are of different passes if the boat went much farther
    between them than they lie apart.
    """
    boxes = pixel_boxes(candidates)
    pixel_m = candidates["length_m"] / np.maximum(lengths(boxes[:, 2:] - boxes[:, :2]), 1)
    sailed_m = np.abs(centres(boxes[a])[:, 1] - centres(boxes[b])[:, 1]) * np.fmin(pixel_m[a], pixel_m[b])
    apart_m = lengths(offsets_m(lonlat(candidates)[a], lonlat(candidates)[b]))
    came_back = sailed_m > 3 * apart_m + 2 * (candidates["length_m"][a] + candidates["pos_err_m"][a])
    is_recording = np.isfinite(candidates["ping"])
    differ = (source[a] != source[b]) | (is_recording[a] & came_back)
    alongside = ~differ & is_recording[a]
    leg = components(len(source), a[alongside], b[alongside], kinds=np.arange(len(source)))
    return differ, np.where(is_recording, source.max() + 1 + leg, source)


def _share_ground(candidates: Layer, coverage: Layer, a: Array, b: Array) -> Array:
    """Neighbours on two sheets of one map are two objects, however close, unless the edge cuts both."""
    areas = defaultdict(list)
    for name, area in zip(coverage["source"], shapely.make_valid(coverage.geometry), strict=True):
        areas[name].append(area)
    searched = {name: shapely.union_all(areas[name]) for name in set(candidates["source"][np.r_[a, b]])}
    footprint = objects([searched.get(name) for name in candidates["source"]])
    shapely.prepare(footprint)
    both_cut = (candidates["truncated"][a] > 0) & (candidates["truncated"][b] > 0)
    geometry = candidates.geometry
    return np.asarray(
        both_cut | shapely.intersects(footprint[b], geometry[a]) | shapely.intersects(footprint[a], geometry[b])
    )


def _groups(candidates: Layer, source: Array, coverage: Layer, distance_m: float | None) -> Array:
    """For each candidate, the lowest row of those that are the same object. `source` numbers their inputs."""
    position = lonlat(candidates)
    if distance_m is None:
        a, b, _ = within_errors(candidates, candidates)
    else:
        a, b = pairs_within(position, position, np.full(len(source), distance_m))
    alike = (a < b) & (candidates["label"][a] == candidates["label"][b])
    a, b = a[alike], b[alike]
    possible, leg = _legs(candidates, source, a, b)
    a, b = a[possible], b[possible]
    offsets = offsets_m(position[a], position[b])
    possible = _share_ground(candidates, coverage, a, b) if distance_m is None else lengths(offsets) <= distance_m
    a, b, offsets = a[possible], b[possible], offsets[possible]
    misfit_m, inputs = lengths(offsets), source[a] * len(source) + source[b]
    order = np.argsort(inputs, kind="stable")
    for pairs in np.split(order, np.flatnonzero(np.diff(inputs[order])) + 1):
        if len(pairs) > FEWEST_TO_AGREE:
            misfit_m[pairs] = misfits_m(a[pairs], b[pairs], offsets[pairs], candidates["length_m"][a[pairs]])
    order = np.lexsort((b, a, misfit_m))
    return components(len(source), a[order], b[order], kinds=leg)


def _joined(candidates: Layer, group: Array) -> Layer:
    """The best whole view speaks for each group: a mean of views would be a place where no image shows it."""
    ranked = np.lexsort((-candidates["confidence"], candidates["truncated"], group))
    is_best = np.diff(group[ranked], prepend=-1) != 0
    starts, owner, best = np.flatnonzero(is_best), np.cumsum(is_best) - 1, ranked[is_best]
    position = lonlat(candidates)
    spread_m = lengths(offsets_m(position[best[owner]], position[ranked]))
    joined = candidates.rows(best).with_columns(
        passes=np.add.reduceat(candidates["passes"][ranked], starts),
        views=np.add.reduceat(candidates["views"][ranked], starts),
        confidence=np.maximum.reduceat(candidates["confidence"][ranked], starts),
        shoalest_m=np.fmin.reduceat(candidates["shoalest_m"][ranked], starts),  # a chart needs the shoalest
        pos_err_m=np.fmax(candidates["pos_err_m"][best], np.maximum.reduceat(spread_m, starts)),
    )
    return with_other_passes(joined, owner[~is_best], candidates.rows(ranked[~is_best]))


def one_list(parts: list[Layer], coverage: Layer, distance_m: float | None) -> Layer:
    """The candidates of all inputs, the most confident first.

    Those within `distance_m` are one object. Without it, their position errors and sizes decide.
    """
    candidates = Layer.joined(parts)
    source = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    may_repeat = len(set(source.tolist())) > 1 or np.isfinite(candidates["ping"]).any()
    if may_repeat and distance_m != 0 and on_earth(candidates.crs):
        candidates = _joined(candidates, _groups(candidates, source, coverage, distance_m))
    return candidates.rows(np.argsort(-candidates["confidence"], kind="stable"))
