"""One box from several views of an object."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, centres, overlap, touching

SAME_OBJECT_IOU = 0.3
RMS_TO_95 = 1.73  # from the root mean square of a distance in the plane


def counterparts(first: Boxes, view: Boxes, least_iou: float = SAME_OBJECT_IOU) -> Boxes:
    """For each first box, the view's best box of that object. Where it has none, the first box with a score of 0."""
    rows, columns = touching(first.xyxy, view.xyxy)
    agreement = overlap(first[rows], view[columns])
    order = np.argsort(agreement * view.score[columns], kind="stable")
    order = order[agreement[order] >= least_iou]
    chosen = np.arange(len(first))
    chosen[rows[order]] = len(first) + columns[order]  # the best comes last, and stays
    return Boxes.joined([replace(first, score=np.zeros(len(first))), view])[chosen]


def _mean_rectangles(shapes: Array, weights: Array) -> Array:
    """Of shape (view, box). Rectangles are averaged by their second moments, which no order of corners changes."""
    corners = shapely.get_coordinates(shapes.ravel()).reshape(*shapes.shape, 5, 2)[:, :, :4]
    middles = corners.mean(axis=2)
    offsets = corners - middles[:, :, None]
    variances, axes = np.linalg.eigh(np.einsum("vb,vbci,vbcj->bij", weights, offsets, offsets) / 4)
    half_sides = axes * np.sqrt(variances.clip(1e-6))[:, None, :]
    signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    middle = np.einsum("vb,vbi->bi", weights, middles)
    return np.asarray(shapely.polygons(middle[:, None] + np.einsum("cs,bis->bci", signs, half_sides)))


def averaged(views: list[Boxes], oriented: bool) -> Boxes:
    """Each view has the same objects in the same rows."""
    scores = np.stack([view.score for view in views])
    labels = np.stack([view.label for view in views])
    xyxy = np.stack([view.xyxy for view in views])
    weights = scores / scores.sum(axis=0)
    mean = np.einsum("vb,vbi->bi", weights, xyxy)
    support = ((labels[:, None] == labels[None]) * scores).sum(axis=1)  # for the class that each view gives
    label = np.take_along_axis(labels, support.argmax(axis=0)[None], axis=0)[0]
    spread = RMS_TO_95 * np.sqrt((weights * ((centres(xyxy) - centres(mean)) ** 2).sum(axis=2)).sum(axis=0))
    shape = views[0].shape
    if oriented:
        shape = _mean_rectangles(np.stack([view.outlines() for view in views]), weights)
    return Boxes(mean, scores.mean(axis=0), label, shape, spread)
