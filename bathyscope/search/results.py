"""From the results of one input's tiles to its objects and the area that was searched."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, centres, polygon_parts
from bathyscope.search.merge import OUTWARD, Merged, merge
from bathyscope.search.plan import Plan
from bathyscope.search.scales import across_scales, confirmed
from bathyscope.search.tiles import TileResult, one_class_each
from bathyscope.search.zones import Zones, zones_of
from bathyscope.sources.source import SourceRecord

NEAR_EDGE_PX = 1.5


@dataclass(frozen=True)
class Merging:
    method: str
    threshold: float
    oriented: bool
    confidence: float  # a second look may lower a score below it
    confirm_from: float | None = None  # where scales confirm each other: the lowest score that counts at one


@dataclass(frozen=True)
class SourceResult:
    """The result for one input, in its own pixels."""

    plan: Plan
    record: SourceRecord
    boxes: Boxes
    views: Array
    truncated: Array
    zones: Zones


def _at_the_edge(boxes: Boxes, searched: shapely.Geometry, margin_px: float) -> Array:
    if not len(boxes):
        return np.empty(0, bool)
    shapely.prepare(searched)
    grown, middle = boxes.xyxy + OUTWARD * margin_px, centres(boxes.xyxy)
    x, y = np.c_[grown[:, [0, 2]], middle[:, [0, 0]]], np.c_[middle[:, [1, 1]], grown[:, [1, 3]]]
    return np.asarray(~shapely.contains_xy(searched, x, y).all(axis=1))


def _cut_to_image(boxes: Boxes, size: tuple[int, int]) -> Boxes:
    if boxes.shape is None:
        return boxes
    shapes, frame = boxes.shape.copy(), shapely.box(0, 0, *size)
    for row in np.flatnonzero(~shapely.covers(frame, shapes)):
        shapes[row] = max(polygon_parts(shapes[row] & frame), key=shapely.area, default=shapes[row])
    return replace(boxes, shape=shapes)


def source_result(plan: Plan, record: SourceRecord, results: list[list[TileResult]], merging: Merging) -> SourceResult:
    """`results` has a list for each of the plan's sets of tiles."""
    by_scale = []
    for tile_set, tiles in zip(plan.tile_sets, results, strict=True):
        boxes = Boxes.joined([one.boxes for one in tiles])
        tile = np.repeat(np.arange(len(tiles)), [len(one.boxes) for one in tiles])
        sure = boxes.score >= (merging.confidence if merging.confirm_from is None else merging.confirm_from)
        merged = merge(merging.method, boxes[sure], tile[sure], tile_set.tiles, merging.threshold, merging.oriented)
        by_scale.append(Merged(merged.boxes.moved(tile_set.step), merged.views))
    merged, zones = across_scales(by_scale), zones_of(plan, results[0])
    if merging.confirm_from is not None:
        merged = confirmed(merged, by_scale, merging.oriented)
        merged = merged[merged.boxes.score >= merging.confidence]
    if merging.method != "none":
        merged = merged[one_class_each(merged.boxes)]
    if plan.region is not None:
        merged = merged[shapely.intersects_xy(plan.region, *centres(merged.boxes.xyxy).T)]
    truncated = _at_the_edge(merged.boxes, zones.searched, NEAR_EDGE_PX * max(plan.tile_sets[0].step))
    if plan.region is not None:
        zones = replace(zones, searched=zones.searched & plan.region)
    return SourceResult(plan, record, _cut_to_image(merged.boxes, plan.georef.size), merged.views, truncated, zones)
