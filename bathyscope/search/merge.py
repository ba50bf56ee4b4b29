"""Join the views that overlapping tiles have of one object."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from bathyscope.core.boxes import (
    Array,
    Boxes,
    areas,
    components,
    intersection,
    iou,
    polygons,
    share_inside,
    sizes,
    suppress,
    touching,
)

EDGE_PX = 2.0  # a box that ends this near its tile's edge was cut by it
CONTAINED = 0.7
SLIVER_CONTAINED = 0.9
SAME_DESPITE_CLASS = 0.7  # views of two classes that agree this well are one object
# The least agreement of two pieces that are cut from opposite sides of a seam. Shapes fit closer than boxes.
BOXES_MEET, SHAPES_MEET = 0.02, 0.15
OUTWARD = np.array([-1, -1, 1, 1])


@dataclass(frozen=True)
class Merged:
    boxes: Boxes
    views: Array  # how many tiles showed each

    def __getitem__(self, rows: Array) -> Merged:
        return Merged(self.boxes[rows], self.views[rows])


def _cut_sides(boxes: Boxes, tile: Array, tiles: Array) -> Array:
    """Which of each box's four sides lie on an edge of its tile that has another tile beyond it."""
    frames = tiles[tile]
    outermost = np.r_[tiles[:, :2].min(axis=0), tiles[:, 2:].max(axis=0)]
    return np.asarray(((frames - boxes.xyxy) * OUTWARD <= EDGE_PX) & (frames != outermost))


def _areas_in(window: Array, boxes: Boxes, reach: Array, a: Array, b: Array, cut: Array) -> tuple[Array, Array, Array]:
    """Within each pair's window: the area of the first view, of the second, and of what they share."""
    if boxes.shape is None:
        part_a, part_b = intersection(reach[a], window), intersection(reach[b], window)
        return areas(part_a), areas(part_b), areas(intersection(part_a, part_b))
    # The upright boxes of slanted neighbours overlap, where the objects themselves do not.
    shapes, pieces, windows = boxes.shape.copy(), cut.any(axis=1), polygons(window)
    shapes[pieces] = shapely.buffer(shapes[pieces], EDGE_PX, join_style="mitre")
    part_a, part_b = shapely.intersection(shapes[a], windows), shapely.intersection(shapes[b], windows)
    return shapely.area(part_a), shapely.area(part_b), shapely.area(shapely.intersection(part_a, part_b))


def _agreeing_pairs(boxes: Boxes, tile: Array, frames: Array, cut: Array, threshold: float) -> tuple[Array, Array]:
    """Pairs of views that may be one object, judged where both tiles saw, the best evidence first."""
    frames = frames + OUTWARD  # reaching a pixel past the cut lets pieces meet even where tiles do not overlap
    reach = np.where(cut, frames, boxes.xyxy)
    a, b = touching(reach, reach)
    wanted = (a < b) & (tile[a] != tile[b])
    a, b = a[wanted], b[wanted]
    area_a, area_b, shared = _areas_in(intersection(frames[a], frames[b]), boxes, reach, a, b, cut)
    agreement = shared / np.maximum(area_a + area_b - shared, 1e-30)
    # The box of a slanted or round object, clipped, is larger than the box of its clipped part. So a piece
    # also matches a view that contains it, or a piece that is cut from the other side of the same seam.
    a_goes_on = cut[a] & ((frames[b] - frames[a]) * OUTWARD > 0)
    b_goes_on = cut[b] & ((frames[a] - frames[b]) * OUTWARD > 0)
    a_is_part = a_goes_on.any(axis=1) & (shared >= CONTAINED * area_a) & (shared > 0)
    b_is_part = b_goes_on.any(axis=1) & (shared >= CONTAINED * area_b) & (shared > 0)
    opposite = (a_goes_on & np.roll(b_goes_on, 2, axis=1)).any(axis=1)
    pieces_meet = opposite & (agreement > (BOXES_MEET if boxes.shape is None else SHAPES_MEET))
    other_class = boxes.label[a] != boxes.label[b]
    matches = np.where(
        other_class,
        agreement >= max(threshold, SAME_DESPITE_CLASS),
        (agreement >= threshold) | a_is_part | b_is_part | pieces_meet,
    )
    order = np.lexsort((b, a, -shared, other_class, -agreement.round(2)))
    order = order[matches[order]]
    return a[order], b[order]


def _stopped_short(boxes: Boxes, frames: Array, a: Array, b: Array) -> Array:
    """Views that end inside their tile, though another view shows the object going on well past that tile."""
    short = np.zeros(len(boxes), bool)
    for mine, other in ((a, b), (b, a)):
        beyond = (boxes.xyxy[other] - frames[mine]) * OUTWARD
        short[mine[(beyond > EDGE_PX + 0.1 * np.tile(sizes(boxes.xyxy[mine]), 2)).any(axis=1)]] = True
    return short


def _slivers(boxes: Boxes, tile: Array, pieces: Array, wholes: Array) -> tuple[Array, Array]:
    """Pairs of a piece and another tile's whole view that contains it, the best fit last."""
    i, j = touching(boxes.xyxy[pieces], boxes.xyxy[wholes])
    piece, whole = pieces[i], wholes[j]
    share = share_inside(boxes.xyxy[piece], boxes.xyxy[whole])
    if boxes.shape is not None:
        grown = shapely.buffer(boxes.shape[whole], EDGE_PX, join_style="mitre")
        shown = shapely.intersection(boxes.shape[piece], polygons(boxes.xyxy[piece]))
        share = shapely.area(shapely.intersection(shown, grown)) / np.maximum(shapely.area(shown), 1e-30)
    alike = (boxes.label[piece] == boxes.label[whole]) & (tile[piece] != tile[whole])
    fits = np.flatnonzero(alike & (share >= SLIVER_CONTAINED))
    fits = fits[np.lexsort((whole[fits], share[fits]))]
    return piece[fits], whole[fits]


def _joined_shapes(boxes: Boxes, starts: Array, partial: Array, oriented: bool) -> Array | None:
    """The strongest whole view's shape, or else the union of the pieces. Rows come sorted by group."""
    if boxes.shape is None:
        return None
    shapes: Array = boxes.shape[starts]
    ends = np.r_[starts[1:], len(boxes)]
    for index in np.flatnonzero(partial[starts] & (ends - starts > 1)):
        union = shapely.union_all(boxes.shape[starts[index] : ends[index]])
        shapes[index] = shapely.oriented_envelope(union) if oriented else union
    return shapes


def _one_of_each_group(boxes: Boxes, tile: Array, group: Array, partial: Array, oriented: bool) -> Merged:
    """The mean of a group's whole views, or else the union of its pieces."""
    order = np.lexsort((-boxes.score, partial, group))
    boxes, group, partial, tile = boxes[order], group[order], partial[order], tile[order]
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    weight = np.where(partial, 0, boxes.score + 1e-12)[:, None]
    mean = np.add.reduceat(boxes.xyxy * weight, starts) / np.maximum(np.add.reduceat(weight, starts), 1e-30)
    union = np.maximum.reduceat(boxes.xyxy * OUTWARD, starts) * OUTWARD
    tile_count = tile.max() + 1
    views = np.unique(np.unique(group * tile_count + tile) // tile_count, return_counts=True)[1]
    joined = replace(
        boxes[starts],
        xyxy=np.where(partial[starts, None], union, mean),
        score=np.maximum.reduceat(boxes.score, starts),
        shape=_joined_shapes(boxes, starts, partial, oriented),
    )
    return Merged(joined, views)


def seam_merge(boxes: Boxes, tile: Array, tiles: Array, threshold: float, oriented: bool = False) -> Merged:
    """`tile` is each box's row in `tiles`."""
    frames, cut = tiles[tile].astype(float), _cut_sides(boxes, tile, tiles)
    a, b = _agreeing_pairs(boxes, tile, frames, cut, threshold)
    group = components(len(boxes), a, b, kinds=tile)
    joined = group[a] == group[b]
    partial = cut.any(axis=1) | _stopped_short(boxes, frames, a[joined], b[joined])
    unmatched = partial & (np.bincount(group)[group] == 1)
    piece, whole = _slivers(boxes, tile, np.flatnonzero(unmatched), np.flatnonzero(~partial))
    group[piece] = group[whole]
    return _one_of_each_group(boxes, tile, group, partial, oriented)


def _by_suppression(boxes: Boxes, tile: Array, tiles: Array, threshold: float) -> Merged:
    """A piece of an object that another tile shows whole goes first: it overlaps too little to be suppressed."""
    cut = _cut_sides(boxes, tile, tiles).any(axis=1)
    pieces, _ = _slivers(boxes, tile, np.flatnonzero(cut), np.flatnonzero(~cut))
    rivals = boxes[np.setdiff1d(np.arange(len(boxes)), pieces)]
    kept = rivals[suppress(rivals, threshold, by_shape=True)]
    i, j = touching(kept.xyxy, boxes.xyxy)
    same = (kept.label[i] == boxes.label[j]) & (iou(kept.xyxy[i], boxes.xyxy[j]) >= threshold)
    return Merged(kept, np.bincount(i[same], minlength=len(kept)).clip(1))


def _by_sahi(boxes: Boxes, threshold: float) -> Merged:
    from sahi.postprocess.combine import NMMPostprocess
    from sahi.prediction import ObjectPrediction

    views = [
        ObjectPrediction(bbox=box, category_id=label, category_name=str(label), score=score)
        for box, score, label in zip(boxes.xyxy.tolist(), boxes.score.tolist(), boxes.label.tolist(), strict=True)
    ]
    found = NMMPostprocess(match_threshold=threshold, match_metric="IOU", class_agnostic=False)(views)
    merged = Boxes(
        np.array([item.bbox.to_xyxy() for item in found]),
        np.array([item.score.value for item in found]),
        np.array([item.category.id for item in found]),
    )
    i, j = touching(merged.xyxy, boxes.xyxy)
    inside = (merged.label[i] == boxes.label[j]) & (share_inside(boxes.xyxy[j], merged.xyxy[i]) > 0.999)
    return Merged(merged, np.bincount(i[inside], minlength=len(merged)).clip(1))


def merge(method: str, boxes: Boxes, tile: Array, tiles: Array, threshold: float, oriented: bool = False) -> Merged:
    if method == "none" or not len(boxes) or (method == "nmm" and len(tiles) == 1):
        return Merged(boxes, np.ones(len(boxes), int))
    if method == "nmm":
        return seam_merge(boxes, tile, tiles, threshold, oriented)
    return _by_suppression(boxes, tile, tiles, threshold) if method == "nms" else _by_sahi(boxes, threshold)
