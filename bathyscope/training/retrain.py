"""`retrain`: go on training a model on an analyst's review of its candidates."""

import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from bathyscope.core.boxes import Array, centres, intersection, share_inside
from bathyscope.core.files import staged
from bathyscope.core.messages import get_logger
from bathyscope.core.pictures import save_lossless
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.errors import DatasetError, ImageryError, ModelError
from bathyscope.evaluation.views import best_view, model_of
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.jobs.training import TRAIN, RetrainSettings, TrainResult
from bathyscope.results.fields import statuses
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import Stored, read_result
from bathyscope.training.export import write_card
from bathyscope.training.job import outcome, train
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import only_where

log = get_logger(__name__)

MOST_CHIPS = 5000
GENTLE_RATE = 4e-4  # a few corrections must not make it forget what it knew
FEWEST_TO_VALIDATE = 60


def _chips(stored: Stored, sources: Sources, model: Model, folder: Path, seed: int) -> list[Sample]:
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


def run(settings: RetrainSettings, progress: Progress) -> TrainResult:
    with staged(settings.output, settings.overwrite) as draft, tempfile.TemporaryDirectory() as folder:
        stored = read_result(settings.candidates)
        model, status = model_of(stored.record, settings.model), statuses(stored.candidates)
        if "network" not in model.card.training:
            raise ModelError(
                t"{model.name} was not trained by Bathyscope, so it cannot be trained further. Use chips and train."
            )
        confirmed, rejected = (int((status == name).sum()) for name in ("confirmed", "rejected"))
        if not confirmed:
            raise DatasetError(
                t"Nothing in {settings.candidates} is confirmed. A model that is only shown mistakes learns to find "
                t"nothing."
            )
        log.info(t"Training on {confirmed} confirmed and {rejected} rejected candidates.")
        with Sources(
            source_paths(stored.record, settings.candidates, settings.imagery), stored.record, model.channels
        ) as sources:
            samples = _chips(stored, sources, model, Path(folder), settings.seed)
        classes = tuple(
            dict.fromkeys([*model.card.classes, *sorted({name for sample in samples for name in sample.names})])
        )
        dataset = Dataset.joined([Dataset(samples, classes), read_datasets(settings.dataset)])
        given = {name: getattr(settings, name) for name in ("minutes", "steps", "seed", "output")}
        given |= {
            "dataset": folder,
            "start": str(model.path),
            "learning_rate": GENTLE_RATE,
            "patience": 0,
            "augment": model.card.training["augment"],
        }
        given |= {"crop": model.card.training["crop_px"], "scale": model.card.scale, "gsd": model.card.gsd_m}
        parted = splits.split(dataset, 0.2 if confirmed >= FEWEST_TO_VALIDATE else 0, seed=settings.seed)
        card = train(parted, TRAIN.settings(given), draft, progress)
        # The boxes of a review are the model's own, so they cannot show how far off it is.
        kept = {name: getattr(model.card, name) for name in ("error_px", "error_share", "levels", "overlap", "notes")}
        card = replace(card, **kept)
        write_card(draft, card)
    return outcome(card, settings.output)
