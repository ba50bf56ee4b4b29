"""Our own networks: a heat map of centres, and a description of the object for each of its cells.

`geometry` holds the centre's offset from the cell, and the logs of the upright width and height. An oriented network
also gives `shape`: the logs of the object's length and width, and the cosine and sine of twice its angle.
"""

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, from_centres, iou, suppress
from bathyscope.inference.decoders.request import Request

CELL_PX = 8
UNIT_PX = 32.0  # the size whose log is 0
LARGEST_LOG = 5
AROUND = np.array([(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
ITSELF = slice(4, 5)  # the row of AROUND that is no step
SAME_OBJECT_IOU, VOTING_IOU = 0.25, 0.5
# The columns of a description, in pixels. Only an oriented network has the last two pairs.
CENTRE, UPRIGHT_SIZE, OWN_SIZE, DOUBLED_ANGLE = (np.s_[..., first : first + 2] for first in (0, 2, 4, 6))


def _described(request: Request, rows: Array, columns: Array, oriented: bool) -> Array:
    """What the given cells say of their objects."""
    maps = [request.outputs[name] for name in (("geometry", "shape") if oriented else ("geometry",))]
    values = np.stack([plane[rows, columns] for planes in maps for plane in planes], axis=-1, dtype=np.float64)
    values[CENTRE] = (np.stack([columns, rows], axis=-1) + 0.5 + values[CENTRE]) * CELL_PX
    values[..., 2:6] = np.exp(values[..., 2:6].clip(-LARGEST_LOG, LARGEST_LOG)) * UNIT_PX
    return values


def _axes(objects: Array) -> tuple[Array, Array]:
    """Unit vectors along and across each oriented object."""
    angle = np.arctan2(objects[DOUBLED_ANGLE][..., 1], objects[DOUBLED_ANGLE][..., 0]) / 2
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([cos, sin], axis=-1), np.stack([-sin, cos], axis=-1)


def _agreement(these: Array, those: Array, oriented: bool) -> Array:
    """The IoU of two descriptions. Oriented ones are compared as if both lay along the axis of `these`."""
    offset, size = those[CENTRE] - these[CENTRE], UPRIGHT_SIZE
    if oriented:
        offset, size = np.stack([(offset * axis).sum(axis=-1) for axis in _axes(these)], axis=-1), OWN_SIZE
    ours = np.concatenate([-these[size] / 2, these[size] / 2], axis=-1)
    return iou(ours, np.concatenate([offset - those[size] / 2, offset + those[size] / 2], axis=-1))


def _rectangles(objects: Array) -> Array:
    along, across = (axis * objects[OWN_SIZE][:, side, None] / 2 for side, axis in enumerate(_axes(objects)))
    corners = np.stack([-along - across, along - across, along + across, across - along], axis=1)
    return np.asarray(shapely.polygons(objects[CENTRE][:, None] + corners))


def decode(request: Request, oriented: bool = False) -> Boxes:
    """One box for each peak of the heat map, averaged with those of the cells around it that agree.

    A stronger neighbour hides a cell only if it describes the same object, so that close objects stay apart.
    """
    heat = request.outputs["heat"]
    labels, rows, columns = np.unravel_index(np.flatnonzero(heat >= request.threshold), heat.shape)
    scores, own = heat[labels, rows, columns], _described(request, rows, columns, oriented)
    if request.raw:
        return Boxes(from_centres(own), scores, labels)
    near_rows = (rows[:, None] + AROUND[:, 0]).clip(0, heat.shape[1] - 1)
    near_columns = (columns[:, None] + AROUND[:, 1]).clip(0, heat.shape[2] - 1)
    near_scores = heat[labels[:, None], near_rows, near_columns]

    # At a low threshold most cells pass, and the strongest neighbour alone hides nearly all of those.
    best = np.arange(len(scores)), near_scores.argmax(axis=1)
    strongest = _described(request, near_rows[best], near_columns[best], oriented)
    left = (near_scores[best] <= scores) | (_agreement(own, strongest, oriented) <= SAME_OBJECT_IOU)
    scores, labels, near_scores = scores[left], labels[left], near_scores[left]

    near = _described(request, near_rows[left], near_columns[left], oriented)
    agreement = _agreement(near[:, ITSELF], near, oriented)
    peak = ~((near_scores > scores[:, None]) & (agreement > SAME_OBJECT_IOU)).any(axis=1)
    votes = ((near_scores.astype(np.float64) ** 2 + 1e-30) * (agreement > VOTING_IOU))[peak, :, None]
    objects = (near[peak] * votes).sum(axis=1) / votes.sum(axis=1)
    finite = np.isfinite(objects).all(axis=1)
    shapes = _rectangles(objects[finite]) if oriented else None
    boxes = Boxes(from_centres(objects[finite]), scores[peak][finite], labels[peak][finite], shapes)
    return boxes[suppress(boxes, request.card.nms_iou, by_shape=True)]
