"""Join the boxes that a search at several scales gives for one object."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Boxes, areas, sizes, touching
from bathyscope.search.averaging import averaged, counterparts
from bathyscope.search.merge import Merged

FAVOUR_THE_WHOLE = 0.15  # a box of twice the length counts a quarter more
WHOLE_ENOUGH = 0.75  # of the length of another box: it is no part, but another view of the whole
AGREEING_IOU = 0.5
SECOND_SCALES_SHARE = 0.4  # of a confirmed score


def across_scales(parts: list[Merged]) -> Merged:
    """Of the boxes that several scales give for one object, one stands: a whole beats a slightly stronger part."""
    if len(parts) == 1:
        return parts[0]
    merged = Merged(Boxes.joined([part.boxes for part in parts]), np.concatenate([part.views for part in parts]))
    scale = np.repeat(np.arange(len(parts)), [len(part.boxes) for part in parts])
    order = np.argsort(-merged.boxes.score * areas(merged.boxes.xyxy) ** FAVOUR_THE_WHOLE, kind="stable")
    boxes, views, scale = merged.boxes[order], merged.views[order], scale[order]
    strong, weak = touching(boxes.xyxy, boxes.xyxy)
    rivals = (strong < weak) & (scale[strong] != scale[weak])
    strong, weak = strong[rivals], weak[rivals]
    outlines = boxes.outlines()
    smaller = np.minimum(shapely.area(outlines[strong]), shapely.area(outlines[weak]))
    nested = shapely.area(shapely.intersection(outlines[strong], outlines[weak])) > 0.6 * smaller
    alive, best, score = np.ones(len(boxes), bool), np.arange(len(boxes)), boxes.score.copy()
    length = sizes(boxes.xyxy).max(axis=1)
    for winner, loser in zip(strong[nested], weak[nested], strict=True):
        # A faint large box must not swallow a clear small one and take its score.
        if alive[winner] and boxes.score[winner] >= 0.6 * boxes.score[loser]:
            if score[loser] > score[winner] and length[loser] > WHOLE_ENOUGH * length[winner]:
                best[winner] = loser
            alive[loser] = False
            score[winner] = max(score[winner], score[loser])
    return Merged(replace(boxes[best], score=score), views)[alive]


def confirmed(merged: Merged, parts: list[Merged], oriented: bool) -> Merged:
    """Each box averaged over the scales that agree on it. An object shows at two scales, and a false alarm seldom."""
    boxes = merged.boxes
    if len(parts) == 1 or not len(boxes):
        return merged
    views = [counterparts(boxes, part.boxes, AGREEING_IOU) for part in parts]
    second_best = np.sort([view.score for view in views], axis=0)[-2]
    # The better views count for more. The box itself is there for one that no scale agrees with.
    mean = averaged([replace(view, score=view.score**2 + 1e-9) for view in views], oriented)
    spread = mean.spread if boxes.spread is None or mean.spread is None else np.hypot(boxes.spread, mean.spread)
    score = (1 - SECOND_SCALES_SHARE) * boxes.score + SECOND_SCALES_SHARE * second_best
    return Merged(replace(mean, score=score, spread=spread), merged.views)
