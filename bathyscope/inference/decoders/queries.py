"""The DETR families, and others whose boxes need no suppression."""

import numpy as np

from bathyscope.core.boxes import Array, Boxes, from_centres
from bathyscope.inference.decoders.request import Request


def _in_pixels(normalised: Array, request: Request) -> Array:
    return from_centres(normalised[:, :4] * np.tile(request.size, 2))


def _best_class(normalised: Array, scores: Array, request: Request) -> Boxes:
    wanted = scores.max(axis=1) >= request.threshold
    return Boxes(_in_pixels(normalised[wanted], request), scores[wanted].max(axis=1), scores[wanted].argmax(axis=1))


def rtdetr(request: Request) -> Boxes:
    request.expect(request.first.shape[1], 6, t"columns")
    rows = request.first[request.first[:, 4] >= request.threshold]
    return Boxes(_in_pixels(rows, request), rows[:, 4], np.rint(rows[:, 5]))


def rtdetr_scores(request: Request) -> Boxes:
    request.expect_classes(request.first.shape[1] - 4)
    return _best_class(request.first, request.first[:, 4:], request)


def finished(request: Request) -> Boxes:
    wanted = request.outputs["scores"] >= request.threshold
    return Boxes(*(request.outputs[name][wanted] for name in ("boxes", "scores", "labels")))


def sigmoid(request: Request, boxes: str, logits: str) -> Boxes:
    scores = (1 + np.tanh(request.outputs[logits] / 2)) / 2
    query, label = np.nonzero(scores >= request.threshold)
    return Boxes(_in_pixels(request.outputs[boxes][query], request), scores[query, label], label)


def softmax(request: Request) -> Boxes:
    logits = request.outputs["logits"]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return _best_class(request.outputs["pred_boxes"], (odds / odds.sum(axis=1, keepdims=True))[:, :-1], request)
