"""An analyst's review of candidates as training images."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from bathyscope.core.boxes import Array, centres, intersection, share_inside
from bathyscope.core.messages import get_logger
from bathyscope.core.pictures import save_lossless
from bathyscope.datasets.sample import Sample, label
from bathyscope.errors import ImageryError
from bathyscope.evaluation.views import best_view
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.results.fields import statuses
from bathyscope.results.imagery import Sources
from bathyscope.results.store import Stored
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import only_where

log = get_logger(__name__)

MOST_CHIPS = 5000


def review_chips(stored: Stored, sources: Sources, model: Model, folder: Path, seed: int) -> list[Sample]:
    """One around each decision, at the model's own scale. Candidates that nobody has decided on are ignored in it."""
    candidates, status = stored.candidates, statuses(stored.candidates)
    names = only_where(status == "confirmed", class_column(candidates, None))
    every = np.flatnonzero(np.isin(status, ("confirmed", "rejected")))
    decided = set(np.random.default_rng(seed).permutation(every)[:MOST_CHIPS].tolist())
    by_source: dict[str, dict[int, Array]] = defaultdict(dict)
    for row in range(len(candidates)):
        if found := sources.locate(candidates, row):
            by_source[found[0]][row] = found[1]
        elif row in decided:
            raise ImageryError(t"The imagery of {candidates['name'][row]} is not to be found. Give it with --imagery.")
    samples, predictor, side_px = list[Sample](), Predictor(model, 0.01), int(1.5 * model.card.training["crop_px"])
    for source, located in by_source.items():
        rows = np.array([row for row in located if status[row] != "rejected"], int)
        boxes = np.array([located[row] for row in rows]).reshape(-1, 4)
        for row in sorted(decided & set(located)):
            view = best_view(
                sources.raster(source),
                located[row],
                None,
                predictor,
                stored.record.get("settings", {}).get("gsd"),
                side_px,
            )
            # Without a pixel size, training applies the card's scale to every image, so that is undone here.
            size = np.rint(np.divide(view.image.shape[1::-1], 1 if model.card.gsd_m else model.card.scale)).astype(int)
            frame, there = np.r_[0, 0, size], view.from_source(boxes) * np.tile(size / view.image.shape[1::-1], 2)
            image = (
                cv2.resize(view.image, size.tolist(), interpolation=cv2.INTER_CUBIC)
                if model.channels <= 4
                else view.image
            )
            share = share_inside(there, frame)
            labels = [
                label(names[rows[i]] if share[i] > 0.6 else None, intersection(there[i], frame))
                for i in np.flatnonzero(share)
            ]
            site = f"{source} {(centres(located[row]) // (8 * side_px * view.scale[0])).tolist()}"
            samples.append(
                Sample(
                    save_lossless(folder / str(row), image), tuple(labels), site, source=source, gsd_m=model.card.gsd_m
                )
            )
    return samples
