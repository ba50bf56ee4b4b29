"""How well a model's file does on whole labelled images, run as `detect` will run it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bathyscope.core.boxes import Boxes
from bathyscope.core.messages import message, plural
from bathyscope.datasets import splits
from bathyscope.datasets.sample import Dataset
from bathyscope.evaluation import calibration, metrics
from bathyscope.evaluation.imagesets import compare_in_images, detect_in
from bathyscope.evaluation.matching import Comparison, Rule
from bathyscope.inference.model import Model
from bathyscope.search.survey import without_search_log
from bathyscope.training.crops import Framing

FEWEST_TO_SCORE = 10  # objects: a score on fewer is chance
FEWEST_FOR_A_FIRM_SCORE = 50
LARGEST_SHARE_FOR_A_SCORE = 0.25
SAME_OBJECT = Rule("iou", 0.3)  # a stricter rule would leave the worst positions out of the measured error


@dataclass(frozen=True)
class Score:
    """A model's figures at one threshold."""

    measured_on: str
    objects: int
    hit: str  # when a box counts as a hit
    map50: float
    map50_95: float | None  # None for loose boxes
    precision: float | None  # None where nothing was found
    recall: float
    f1: float

    @staticmethod
    def of(comparison: Comparison, threshold: float, images: int) -> Score:
        rates = metrics.at_confidence(comparison, threshold)
        precisions = metrics.mean_precision(metrics.precision_table(comparison))
        count = len(comparison.truth)
        pictures = plural(images, t"{images:,} validation image", t"{images:,} validation images")
        things = plural(count, t"{count:,} object", t"{count:,} objects")
        return Score(
            measured_on=message(t"{pictures}, {things}"),
            objects=count,
            hit=comparison.rule.description,
            map50=precisions["map50"] or 0.0,
            map50_95=precisions["map50_95"],
            precision=rates["precision"],
            recall=rates["recall"] or 0.0,
            f1=rates["f1"] or 0.0,
        )

    @property
    def fitness(self) -> float:
        """One figure by which to choose between two models: finding objects, and fitting their boxes."""
        return self.map50 if self.map50_95 is None else (self.map50 + self.map50_95) / 2


def accuracy_of(score: Score | None) -> dict[str, str | float | None]:
    """What a card says of its model's accuracy."""
    names = ("map50", "map50_95", "precision", "recall", "f1")
    if score is None:
        return {"measured_on": "nothing: too few objects were held out", **dict.fromkeys(names)}
    figures = {name: getattr(score, name) for name in names}
    rounded = {name: None if value is None else round(value, 4) for name, value in figures.items()}
    return {"measured_on": score.measured_on, "hit": score.hit, **rounded}


def count_objects(dataset: Dataset) -> int:
    return sum(len(sample.names) for sample in dataset.samples)


def split_for_scoring(dataset: Dataset, validation: float, seed: int) -> Dataset:
    """Hold out a share for validation, or a larger one if that is needed for a score. If too few are left for a
    score even so, they are better trained on.
    """
    needed = 1.3 * FEWEST_TO_SCORE / max(1, count_objects(dataset))
    if 0 < validation < needed <= LARGEST_SHARE_FOR_A_SCORE:
        validation = needed
    parted = splits.split(dataset, validation, seed=seed)
    if count_objects(splits.part(parted, "val")) >= FEWEST_TO_SCORE:
        return parted
    return dataset.only([replace(sample, split=sample.split or "train") for sample in dataset.samples])


def boxes_in(dataset: Dataset, model: Model, bands: str | None, precision: str = "auto") -> list[Boxes]:
    """All that the model finds in each image, down to the lowest confidence."""
    with without_search_log():
        return [found.boxes for found in detect_in(dataset, model, {"bands": bands, "precision": precision})]


def position_error(
    dataset: Dataset, boxes: Sequence[Boxes], threshold: float, framing: Framing
) -> tuple[float | None, float]:
    """A card's `error_px` and `error_share`. Loose boxes say nothing about the centre, so they are left out."""
    tight = [replace(sample, labels=() if sample.loose else sample.labels, loose=False) for sample in dataset.samples]
    scales = np.array([min(1.0, framing.scale_of(sample)) for sample in dataset.samples])
    comparison = compare_in_images(dataset.only(tight), list(boxes), list(dataset.classes), SAME_OBJECT)
    return calibration.fit_error(comparison, threshold, scales)
