"""Look again at each candidate, mirrored and turned, and average the views. A false alarm seldom holds in all four."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, Rect, centres, overlap, sizes, suppress, touching
from bathyscope.inference.card import Card
from bathyscope.inference.predictor import Predictor

# As shares of the model's own threshold, so that a candidate's score does not depend on --confidence.
WORTH_A_LOOK, COUNTS_IN_A_VIEW = 0.5, 0.25
CONTEXT_PX, WINDOW_STEP_PX = 96, 128  # windows come in few sizes, since a runtime compiles each
SAME_OBJECT_IOU = 0.3
DUPLICATE_IOU = 0.6
RMS_TO_95 = 1.73  # from the root mean square of a distance in the plane


def lowest_score(card: Card, confidence: float) -> float:
    """What the predictor must pass: a weak first look may still average above the confidence."""
    return min(confidence, COUNTS_IN_A_VIEW * card.threshold) if card.second_look else confidence


def _window_around(box: Array, size: Array, stride_px: int) -> Rect:
    side = np.minimum(np.ceil((sizes(box).max() + 2 * CONTEXT_PX) / WINDOW_STEP_PX) * WINDOW_STEP_PX, size)
    corner = np.clip((centres(box) - side / 2) // stride_px * stride_px, 0, size - side)
    x0, y0, x1, y1 = np.r_[corner, corner + side].astype(int).tolist()
    return x0, y0, x1, y1


def _windows(boxes: Boxes, size: Array, predictor: Predictor) -> list[tuple[Rect, Array]]:
    """Parts of the image, each with the rows of the boxes that it shows well; or all of it, where that costs less."""
    whole = [((0, 0, int(size[0]), int(size[1])), np.arange(len(boxes)))]
    if predictor.model.size:
        return whole
    needed = (boxes.xyxy + np.array([-1, -1, 1, 1]) * CONTEXT_PX / 2).clip(0, np.tile(size, 2))
    windows, waiting, pixels = [], np.ones(len(boxes), bool), 0
    while waiting.any():
        first = int(waiting.argmax())
        window = _window_around(boxes.xyxy[first], size, predictor.model.card.stride_px)
        shown = waiting & (needed[:, :2] >= window[:2]).all(axis=1) & (needed[:, 2:] <= window[2:]).all(axis=1)
        shown[first] = True
        windows.append((window, np.flatnonzero(shown)))
        waiting &= ~shown
        if (pixels := pixels + (window[2] - window[0]) * (window[3] - window[1])) > 0.8 * size.prod():
            return whole
    return windows


def _other_views(image: Array, predictor: Predictor) -> list[Boxes]:
    """The boxes in two mirror images and the transpose, brought back to the image's own pixels."""
    height, width = image.shape[:2]
    views = (image[:, ::-1], image[::-1], image.transpose(1, 0, 2))
    across, upside_down, turned = (predictor([np.ascontiguousarray(view)])[0] for view in views)
    return [across.moved((-1, 1), (width, 0)), upside_down.moved((1, -1), (0, height)), turned.transposed()]


def _counterparts(first: Boxes, view: Boxes) -> Boxes:
    """For each first box, the view's best box of that object. Where it has none, the first box with a score of 0."""
    rows, columns = touching(first.xyxy, view.xyxy)
    agreement = overlap(first[rows], view[columns])
    order = np.argsort(agreement * view.score[columns], kind="stable")
    order = order[agreement[order] >= SAME_OBJECT_IOU]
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


def _averaged(views: list[Boxes], oriented: bool) -> Boxes:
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


def _looked_at_again(image: Array, boxes: Boxes, predictor: Predictor) -> Boxes:
    card = predictor.model.card
    worth = boxes.score >= WORTH_A_LOOK * card.threshold
    first = boxes[worth].strongest_first()
    parts = [replace(boxes[~worth], spread=np.zeros((~worth).sum()))]
    if not len(first):
        return parts[0]
    for (x0, y0, x1, y1), rows in _windows(first, np.array(image.shape[1::-1]), predictor):
        views = [first[rows]]
        for view in _other_views(image[y0:y1, x0:x1], predictor):
            counted = view[view.score >= COUNTS_IN_A_VIEW * card.threshold]
            views.append(_counterparts(views[0], counted.moved(shift=(x0, y0))))
        parts.append(_averaged(views, predictor.model.oriented))
    boxes = Boxes.joined(parts)
    return boxes[suppress(boxes, DUPLICATE_IOU, by_shape=True)]  # two first boxes may have drawn on the same views


def predict(images: list[Array], predictor: Predictor) -> list[Boxes]:
    """The boxes in each image, after a second look if the model's card asks for one."""
    found = predictor(images)
    if not predictor.model.card.second_look:
        return found
    return [_looked_at_again(image, boxes, predictor) for image, boxes in zip(images, found, strict=True)]
