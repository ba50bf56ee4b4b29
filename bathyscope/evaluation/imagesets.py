"""Run a model on a labelled set of images, and set its boxes beside the labels."""

from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from bathyscope.core.boxes import Boxes
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress, quiet
from bathyscope.core.text import match_key
from bathyscope.datasets.oriented import as_polygons
from bathyscope.datasets.sample import Dataset
from bathyscope.evaluation.matching import Comparison, Rule, in_images
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.jobs.common import SearchSettings
from bathyscope.jobs.spec import checked_settings
from bathyscope.results.passes import one_list
from bathyscope.results.record import RunRecord, input_record
from bathyscope.results.store import Stored
from bathyscope.search.results import SourceResult
from bathyscope.search.survey import Survey

log = get_logger(__name__)

LOWEST_CONFIDENCE = 0.001


def plan_samples(survey: Survey, dataset: Dataset) -> None:
    gsd_of = {sample.path: sample.gsd_m for sample in dataset.samples if sample.gsd_m}
    survey.plan([sample.path for sample in dataset.samples], gsd_of=gsd_of)


def search_samples(survey: Survey, dataset: Dataset, progress: Progress) -> list[SourceResult]:
    """One result for each sample."""
    plan_samples(survey, dataset)
    with survey.searched(progress, whole=True) as found:
        return found


def detect_in(
    dataset: Dataset,
    model: Model,
    given: Mapping[str, object],
    progress: Progress = quiet,
    confidence: float = LOWEST_CONFIDENCE,
) -> list[SourceResult]:
    """One result for each sample, as `detect` finds it with the `given` settings."""
    return search_samples(Survey(checked_settings(SearchSettings, given), model, confidence), dataset, progress)


def search_in_memory(survey: Survey, progress: Progress, join_passes: bool) -> Stored:
    """The result of a planned survey, as `detect` would store it."""
    with survey.searched(progress, whole=True) as found:
        parts, coverage = survey.layers(found)
    record: RunRecord = {
        "settings": {"confidence": survey.confidence},
        "model": {"classes": survey.model.card.classes},
        "inputs": {result.plan.name: input_record(result.record, survey.reading) for result in found},
    }
    return Stored(one_list(parts, coverage, None if join_passes else 0), coverage, record)


def shared_classes(true_names: tuple[str, ...], found_names: list[str]) -> tuple[tuple[str, ...], list[int]]:
    """The classes of both sides, and the number among them of each of `found_names`."""
    classes, number = list(true_names), {match_key(name): index for index, name in enumerate(true_names)}
    keys = [match_key(name) for name in found_names]
    if len(true_names) == len(found_names) == 1 and keys[0] not in number:
        log.info(t"Each side has one class, so {found_names[0]!r} is taken to mean {true_names[0]!r}.")
        return true_names, [0]
    for index, key in enumerate(keys):
        if f"class_{index}" in number:  # labels that have numbers and no names
            number.setdefault(key, number[f"class_{index}"])
    if found_names and true_names and number.keys().isdisjoint(keys):
        found, true = ", ".join(found_names[:5]), ", ".join(true_names[:5])
        log.warning(t"No class of the candidates ({found}) is a class of the truth ({true}).")
    for key, name in zip(keys, found_names, strict=True):
        if key not in number:
            number[key] = len(classes)
            classes.append(name)
    return tuple(classes), [number[key] for key in keys]


def compare_in_images(dataset: Dataset, boxes: list[Boxes], names: list[str], rule: Rule | None = None) -> Comparison:
    """`boxes` has one entry for each sample, and `names` the name of each class number in it.

    Where both a label and a box are oriented, they are compared so, and otherwise by their upright bounds.
    """
    samples = dataset.samples
    classes, numbers = shared_classes(dataset.classes, names)
    sites, site = np.unique([sample.site for sample in samples], return_inverse=True)
    found_shapes = true_shapes = None
    if dataset.oriented and any(part.shape is not None for part in boxes):
        found_shapes = [shapely.oriented_envelope(part.outlines()) for part in boxes]
        true_shapes = [as_polygons(sample.corners) for sample in samples]
    found_labels = [np.array(numbers, int)[part.label] for part in boxes]
    true_labels = [dataset.class_ids(sample) for sample in samples]
    found = in_images([part.xyxy for part in boxes], found_labels, site, [part.score for part in boxes], found_shapes)
    truth = in_images([sample.boxes for sample in samples], true_labels, site, shapes=true_shapes)
    regions = [sample.ignored for sample in samples]
    ignored = in_images(regions, [np.zeros(len(part), int) for part in regions], site)
    rule = rule or Rule("inside" if any(sample.loose for sample in samples) else "iou")
    return Comparison(found, truth, classes, tuple(sites.tolist()), rule, ignored)


def class_names(card: Card, boxes: Sequence[Boxes]) -> list[str]:
    """A name for each class number that the card or the boxes have."""
    count = max([len(card.classes), *(int(part.label.max(initial=0)) + 1 for part in boxes)])
    return [card.class_name(index) or f"class_{index}" for index in range(count)]
