"""Our own network: a heat map of centres, and for each cell the centre's offset and the log of the size."""

import numpy as np

from bathyscope.core.boxes import Array, Boxes, from_centres, iou, suppress
from bathyscope.inference.decoders.request import Request

CELL_PX = 8
UNIT_PX = 32.0  # the size of a box whose logs are 0
AROUND = np.array([(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])


def _boxes_at(geometry: Array, rows: Array, columns: Array) -> Array:
    values = geometry[:, rows.ravel(), columns.ravel()].T.astype(np.float64)
    centre = (np.c_[columns.ravel(), rows.ravel()] + 0.5 + values[:, :2]) * CELL_PX
    return from_centres(np.c_[centre, np.exp(values[:, 2:].clip(-5, 5)) * UNIT_PX]).reshape(*rows.shape, 4)


def _hidden(score: Array, neighbour: Array, agreement: Array) -> Array:
    """A stronger cell next door hides one only if it describes the same object, so close neighbours stay apart."""
    return np.asarray((neighbour > score) & (agreement > 0.25))


def decode(request: Request) -> Boxes:
    heat, geometry = request.outputs["heat"], request.outputs["geometry"]
    labels, rows, columns = np.unravel_index(np.flatnonzero(heat >= request.threshold), heat.shape)
    scores = heat[labels, rows, columns]
    if request.raw or not len(scores):
        return Boxes(_boxes_at(geometry, rows, columns), scores, labels)
    near_rows = (rows[:, None] + AROUND[:, 0]).clip(0, heat.shape[1] - 1)
    near_columns = (columns[:, None] + AROUND[:, 1]).clip(0, heat.shape[2] - 1)
    near_scores, every = heat[labels[:, None], near_rows, near_columns], np.arange(len(scores))
    # At a low threshold most cells pass, and the strongest neighbour alone hides nearly all of those.
    best = every, near_scores.argmax(axis=1)
    agreement = iou(_boxes_at(geometry, rows, columns), _boxes_at(geometry, near_rows[best], near_columns[best]))
    left = ~_hidden(scores, near_scores[best], agreement)
    scores, labels, near_scores = scores[left], labels[left], near_scores[left]
    near = _boxes_at(geometry, near_rows[left], near_columns[left])
    agreement = iou(near[:, 4:5], near)
    peak = ~_hidden(scores[:, None], near_scores, agreement).any(axis=1)
    votes = ((near_scores.astype(np.float64) ** 2 + 1e-30) * (agreement > 0.5))[peak, :, None]
    boxes = Boxes((near[peak] * votes).sum(axis=1) / votes.sum(axis=1), scores[peak], labels[peak])
    return boxes[suppress(boxes, request.card.nms_iou)]
