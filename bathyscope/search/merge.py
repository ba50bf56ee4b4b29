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
    share_inside,
    sizes,
    suppress,
    touching,
)

EDGE_PX = 2.0  # a box that ends this near its tile's edge was cut by it
CONTAINED = 0.7
FAVOUR_THE_WHOLE = 0.15  # a box of twice the length counts a quarter more
WHOLE_ENOUGH = 0.75  # of the length of another box: it is no part, but another view of the whole
OUTWARD = np.array([-1, -1, 1, 1])


@dataclass(frozen=True)
class Merged:
    boxes: Boxes
    views: Array


def _agreeing_pairs(boxes: Boxes, tile: Array, frames: Array, cut: Array, threshold: float) -> tuple[Array, Array]:
    """Pairs of views that may be one object, the best evidence first."""
    # Reaching a pixel past the cut lets pieces meet even where tiles do not overlap.
    frames = frames + OUTWARD
    reach = np.where(cut, frames, boxes.xyxy)
    a, b = touching(reach, reach)
    wanted = (a < b) & (tile[a] != tile[b]) & (boxes.label[a] == boxes.label[b])
    a, b = a[wanted], b[wanted]
    both_saw = intersection(frames[a], frames[b])
    part_a, part_b = intersection(reach[a], both_saw), intersection(reach[b], both_saw)
    agreement, shared = iou(part_a, part_b), areas(intersection(part_a, part_b))
    # The box of a slanted or round object, clipped, is larger than the box of its clipped part. So a piece
    # also matches a view that contains it, or a piece that is cut from the other side of the same seam.
    a_goes_on = cut[a] & ((frames[b] - frames[a]) * OUTWARD > 0)
    b_goes_on = cut[b] & ((frames[a] - frames[b]) * OUTWARD > 0)
    matches = (
        (agreement >= threshold)
        | (a_goes_on.any(axis=1) & (share_inside(part_a, part_b) >= CONTAINED))
        | (b_goes_on.any(axis=1) & (share_inside(part_b, part_a) >= CONTAINED))
        | ((a_goes_on & np.roll(b_goes_on, 2, axis=1)).any(axis=1) & (agreement > 0.02))
    )
    order = np.lexsort((b, a, -shared, -agreement.round(2)))
    order = order[matches[order]]
    return a[order], b[order]


def _stopped_short(boxes: Boxes, frames: Array, cut: Array, a: Array, b: Array) -> Array:
    """Views that end inside their tile, though another view shows the object going on well past that tile."""
    short = np.zeros(len(boxes), bool)
    for mine, other in ((a, b), (b, a)):
        beyond = (boxes.xyxy[other] - frames[mine]) * OUTWARD
        short[mine[(beyond > EDGE_PX + 0.1 * np.tile(sizes(boxes.xyxy[mine]), 2)).any(axis=1)]] = True
    return short | cut.any(axis=1)


def _absorb_slivers(boxes: Boxes, tile: Array, group: Array, partial: Array) -> Array:
    """A piece that matched nothing belongs to another tile's whole view that contains it."""
    lone, whole = np.flatnonzero(partial & (np.bincount(group)[group] == 1)), np.flatnonzero(~partial)
    i, j = touching(boxes.xyxy[lone], boxes.xyxy[whole])
    sliver, view = lone[i], whole[j]
    share = share_inside(boxes.xyxy[sliver], boxes.xyxy[view])
    fits = np.flatnonzero((share >= 0.9) & (boxes.label[sliver] == boxes.label[view]) & (tile[sliver] != tile[view]))
    fits = fits[np.lexsort((view[fits], share[fits]))]
    group = group.copy()
    group[sliver[fits]] = group[view[fits]]
    return group


def _shapes(boxes: Boxes, starts: Array, partial: Array, oriented: bool) -> Array | None:
    """The strongest whole view's shape, or else the union of the pieces. Rows come sorted by group."""
    if boxes.shape is None:
        return None
    shapes = boxes.shape[starts]
    ends = np.r_[starts[1:], len(boxes)]
    for index in np.flatnonzero(partial[starts] & (ends - starts > 1)):
        pieces = slice(starts[index], ends[index])
        union = shapely.union_all(boxes.shape[pieces])
        shapes[index] = shapely.oriented_envelope(union) if oriented else union
    return shapes


def seam_merge(boxes: Boxes, tile: Array, tiles: Array, threshold: float, oriented: bool = False) -> Merged:
    """`tile` is each box's row in `tiles`."""
    frames = tiles[tile].astype(float)
    cut = (frames - boxes.xyxy) * OUTWARD <= EDGE_PX
    cut &= frames != np.r_[tiles[:, :2].min(axis=0), tiles[:, 2:].max(axis=0)]
    a, b = _agreeing_pairs(boxes, tile, frames, cut, threshold)
    group = components(len(boxes), a, b, kinds=tile)
    joined = group[a] == group[b]
    partial = _stopped_short(boxes, frames, cut, a[joined], b[joined])
    group = _absorb_slivers(boxes, tile, group, partial)

    order = np.lexsort((-boxes.score, partial, group))
    boxes, group, partial, tile = boxes[order], group[order], partial[order], tile[order]
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    weight = np.where(partial, 0, boxes.score + 1e-12)[:, None]
    mean = np.add.reduceat(boxes.xyxy * weight, starts) / np.maximum(np.add.reduceat(weight, starts), 1e-30)
    union = np.maximum.reduceat(boxes.xyxy * OUTWARD, starts) * OUTWARD
    xyxy = np.where(partial[starts, None], union, mean)
    shapes = _shapes(boxes, starts, partial, oriented)
    views = np.unique(np.unique(group * len(tiles) + tile) // len(tiles), return_counts=True)[1]
    return Merged(Boxes(xyxy, np.maximum.reduceat(boxes.score, starts), boxes.label[starts], shapes), views)


def _by_suppression(boxes: Boxes, threshold: float) -> Merged:
    kept = boxes[suppress(boxes, threshold, by_shape=True)]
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
    return _by_suppression(boxes, threshold) if method == "nms" else _by_sahi(boxes, threshold)


def across_scales(parts: list[Merged]) -> Merged:
    """Of the boxes that several scales give for one object, one stands: a whole beats a slightly stronger part."""
    if len(parts) == 1:
        return parts[0]
    boxes, views = Boxes.joined([part.boxes for part in parts]), np.concatenate([part.views for part in parts])
    scale = np.repeat(np.arange(len(parts)), [len(part.boxes) for part in parts])
    order = np.argsort(-boxes.score * areas(boxes.xyxy) ** FAVOUR_THE_WHOLE, kind="stable")
    boxes, views, scale = boxes[order], views[order], scale[order]
    strong, weak = touching(boxes.xyxy, boxes.xyxy)
    nested = np.maximum(
        share_inside(boxes.xyxy[weak], boxes.xyxy[strong]), share_inside(boxes.xyxy[strong], boxes.xyxy[weak])
    )
    same = (
        (strong < weak) & (scale[strong] != scale[weak]) & (boxes.label[strong] == boxes.label[weak]) & (nested > 0.6)
    )
    alive, best, score = np.ones(len(boxes), bool), np.arange(len(boxes)), boxes.score.copy()
    length = sizes(boxes.xyxy).max(axis=1)
    for winner, loser in zip(strong[same], weak[same], strict=True):
        # A faint large box must not swallow a clear small one and take its score.
        if alive[winner] and boxes.score[winner] >= 0.6 * boxes.score[loser]:
            if score[loser] > score[winner] and length[loser] > WHOLE_ENOUGH * length[winner]:
                best[winner] = loser
            alive[loser], score[winner] = False, max(score[winner], score[loser])
    return Merged(replace(boxes[best], score=score)[alive], views[alive])
