"""Look again at each candidate, mirrored and turned, and average the views. A false alarm seldom holds in all four."""

from dataclasses import replace

import numpy as np

from bathyscope.core.boxes import Array, Boxes, Rect, centres, sizes, suppress
from bathyscope.inference.card import Card
from bathyscope.inference.predictor import Predictor
from bathyscope.search.averaging import averaged, counterparts

# As shares of the model's own threshold, so that a candidate's score does not depend on --confidence.
WORTH_A_LOOK, COUNTS_IN_A_VIEW = 0.5, 0.25
CONTEXT_PX, WINDOW_STEP_PX = 96, 128  # windows come in few sizes, since a runtime compiles each
DUPLICATE_IOU = 0.6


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
            views.append(counterparts(views[0], counted.moved(shift=(x0, y0))))
        parts.append(averaged(views, predictor.model.oriented))
    boxes = Boxes.joined(parts)
    return boxes[suppress(boxes, DUPLICATE_IOU, by_shape=True)]  # two first boxes may have drawn on the same views


def predict(images: list[Array], predictor: Predictor) -> list[Boxes]:
    """The boxes in each image, after a second look if the model's card asks for one."""
    found = predictor(images)
    if not predictor.model.card.second_look:
        return found
    return [_looked_at_again(image, boxes, predictor) for image, boxes in zip(images, found, strict=True)]
