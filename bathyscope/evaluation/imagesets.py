"""Run a model on a labelled set of images, and set its boxes beside the labels."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from bathyscope.core.boxes import Boxes
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress, quiet
from bathyscope.datasets.sample import Dataset
from bathyscope.evaluation.matching import Comparison, Rule, in_images
from bathyscope.inference.model import Model
from bathyscope.jobs.common import SearchSettings
from bathyscope.jobs.spec import checked_settings
from bathyscope.search.results import SourceResult
from bathyscope.search.survey import Survey

log = get_logger(__name__)

LOWEST_CONFIDENCE = 0.001


@contextmanager
def without_search_log() -> Iterator[None]:
    loggers = [logging.getLogger(f"bathyscope.{name}") for name in ("search", "inference", "commands.detect")]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger in loggers:
            logger.setLevel(logging.NOTSET)


def planned_for(
    dataset: Dataset, model: Model, given: Mapping[str, Any], confidence: float = LOWEST_CONFIDENCE
) -> Survey:
    survey = Survey(checked_settings(SearchSettings, given), model, confidence)
    survey.plan(
        [sample.path for sample in dataset.samples], gsd_of={s.path: s.gsd_m for s in dataset.samples if s.gsd_m}
    )
    return survey


def detect_in(
    dataset: Dataset,
    model: Model,
    given: Mapping[str, Any],
    progress: Progress = quiet,
    confidence: float = LOWEST_CONFIDENCE,
) -> list[SourceResult]:
    """One result for each sample."""
    with planned_for(dataset, model, given, confidence).searched(progress, whole=True) as found:
        return found


def shared_classes(true_names: tuple[str, ...], found_names: list[str]) -> tuple[tuple[str, ...], list[int]]:
    """The classes of both sides, and the number among them of each of `found_names`."""
    classes, number = list(true_names), {name.casefold().strip(): index for index, name in enumerate(true_names)}
    if len(true_names) == len(found_names) == 1 and found_names[0].casefold().strip() not in number:
        log.info(t"Each side has one class, so {found_names[0]!r} is taken to mean {true_names[0]!r}.")
        return true_names, [0]
    for index, name in enumerate(found_names):
        if f"class_{index}" in number:  # labels that have numbers and no names
            number.setdefault(name.casefold().strip(), number[f"class_{index}"])
    if found_names and true_names and not any(name.casefold().strip() in number for name in found_names):
        log.warning(
            t"No class of the candidates ({', '.join(found_names[:5])}) is a class of the truth "
            t"({', '.join(true_names[:5])}).",
        )
    for name in found_names:
        if number.setdefault(name.casefold().strip(), len(classes)) == len(classes):
            classes.append(name)
    return tuple(classes), [number[name.casefold().strip()] for name in found_names]


def compare_in_images(dataset: Dataset, boxes: list[Boxes], names: list[str], rule: Rule | None = None) -> Comparison:
    """`boxes` has one entry for each sample, and `names` the name of each class number in it."""
    samples = dataset.samples
    classes, numbers = shared_classes(dataset.classes, names)
    sites, site = np.unique([sample.site for sample in samples], return_inverse=True)
    labels = [np.array(numbers, int)[part.label] for part in boxes]
    found = in_images([part.xyxy for part in boxes], labels, site, [part.score for part in boxes])
    truth = in_images([sample.boxes for sample in samples], [dataset.class_ids(sample) for sample in samples], site)
    ignored = in_images([s.ignored for s in samples], [np.zeros(len(s.ignored), int) for s in samples], site)
    rule = rule or Rule("inside" if any(sample.loose for sample in samples) else "iou")
    return Comparison(found, truth, classes, tuple(sites.tolist()), rule, ignored)


def class_names(model: Model, found: list[SourceResult]) -> list[str]:
    count = max([len(model.card.classes), *(int(one.boxes.label.max(initial=0)) + 1 for one in found)])
    return [model.card.class_name(index) or f"class_{index}" for index in range(count)]
