"""Train a model a little further on the surroundings of each decision of a review."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from bathyscope.core.boxes import Array, intersection, share_inside
from bathyscope.core.pictures import save_lossless
from bathyscope.datasets.sample import Label, Sample, label
from bathyscope.evaluation.views import View, best_view
from bathyscope.generate.pieces import in_source_bands
from bathyscope.generate.review import Mark, Review
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.results.imagery import Sources
from bathyscope.training.recipe import Recipe

MOST_CHIPS = 5000
GENTLE_RATE = 4e-4  # a few corrections must not make it forget what it knew
LEAST_VISIBLE = 0.6


def gently(recipe: Recipe, model: Model) -> Recipe:
    """In the way that the model was trained, with small steps."""
    card, facts = model.card, model.card.training
    return replace(
        recipe,
        learning_rate=GENTLE_RATE,
        augment=facts["augment"],
        crop=facts["crop_px"],
        scale=card.scale,
        gsd=card.gsd_m,
    )


def _at_own_size(view: View, model: Model) -> View:
    """Without a pixel size, training applies the card's scale to every image, so that is undone here."""
    if model.card.gsd_m or model.card.scale == 1:
        return view
    height, width = view.image.shape[:2]
    size = max(1, round(width / model.card.scale)), max(1, round(height / model.card.scale))
    bands = [cv2.resize(band, size, interpolation=cv2.INTER_CUBIC) for band in view.image.transpose(2, 0, 1)]
    return replace(
        view, image=np.dstack(bands), scale=(view.scale[0] * width / size[0], view.scale[1] * height / size[1])
    )


def _labels_in(view: View, marks: list[Mark], boxes: Array) -> tuple[Label, ...]:
    """What is undecided, or mostly cut off, is a region to ignore."""
    frame, placed = np.array([0, 0, *view.image.shape[1::-1]]), view.from_source(boxes)
    shares, labels = share_inside(placed, frame), []
    for row in np.flatnonzero(shares):
        mark, box = marks[row], intersection(placed[row], frame)
        if not mark.confirmed or shares[row] <= LEAST_VISIBLE:
            labels.append(label(None, box))
        elif mark.label.corners:
            labels.append(
                label(mark.label.name, box, (np.reshape(mark.label.corners, (4, 2)) - view.shift) / view.scale)
            )
        else:
            labels.append(label(mark.label.name, box))
    return tuple(labels)


def review_chips(review: Review, sources: Sources, model: Model, gsd_m: float | None, folder: Path) -> list[Sample]:
    """One around each decision, at the model's own scale. `gsd_m` is the pixel size that the search was given."""
    decisions = sorted(review.decisions, key=lambda mark: mark.source)
    kept = defaultdict[str, list[Mark]](list)
    for mark in review.marks:
        if mark.status != "rejected":
            kept[mark.source].append(mark)
    boxes = defaultdict(
        lambda: np.empty((0, 4)), {name: np.array([mark.box for mark in marks]) for name, marks in kept.items()}
    )
    predictor, side_px = Predictor(model, 0.01), int(1.5 * model.card.training["crop_px"])
    samples: list[Sample] = []
    for mark in decisions[:: -(-len(decisions) // MOST_CHIPS)]:
        view = best_view(sources.raster(mark.source), mark.box, None, predictor, gsd_m, side_px)
        view = _at_own_size(view, model)
        path = save_lossless(folder / str(len(samples)), in_source_bands(view.image, model.card.bands))
        labels = _labels_in(view, kept[mark.source], boxes[mark.source])
        samples.append(Sample(path, labels, mark.source, "train", source=mark.source, gsd_m=model.card.gsd_m))
    return samples
