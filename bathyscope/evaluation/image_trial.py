"""Candidates beside labelled images."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array, Boxes, polygons
from bathyscope.core.messages import get_logger
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import DatasetError, TableError
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.evaluation.matching import Objects
from bathyscope.evaluation.trial import Trial, chosen_rule, metres_a_unit_of, numbered, scored
from bathyscope.jobs.evaluation import EvaluateSettings
from bathyscope.results.fields import PIXEL_FIELDS, pixel_boxes
from bathyscope.results.store import Stored
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


def _samples_by_source(dataset: Dataset, sources: list[str]) -> dict[str, int]:
    """A source is the end of a path."""
    by_stem = defaultdict(list)
    for index, sample in enumerate(dataset.samples):
        by_stem[sample.path.stem].append(index)
    found: dict[str, int] = {}
    for source in sources:
        options, wanted = by_stem[Path(source).stem], Path(source).parts
        fitting = [i for i in options if dataset.samples[i].path.absolute().parts[-len(wanted) :] == wanted]
        if len(fitting := fitting or (options if len(wanted) == 1 else [])) > 1:
            raise DatasetError(
                t"{source} could be any of {len(fitting)} labelled images. Give only the folder that was searched."
            )
        found |= dict(zip([source], fitting, strict=False))
    return found


def _pixel_layer(objects: Objects, names: Array, classes: tuple[str, ...]) -> Layer:
    columns = {"source": names[objects.image], "label": np.array(classes, object)[objects.label]}
    return Layer(
        polygons(objects.xyxy * (1, -1, 1, -1)), columns | dict(zip(PIXEL_FIELDS, objects.xyxy.T, strict=True))
    )


def of_images(stored: Stored, dataset: Dataset, settings: EvaluateSettings) -> tuple[Trial, dict[str, Path]]:
    """Also returns the images, by the names that the trial gives them."""
    candidates, inputs = scored(stored.candidates), stored.record.get("inputs", {})
    if np.isnan(pixel_boxes(candidates)).any():
        raise TableError(
            t"Labelled images can only be compared with candidates that have source and {', '.join(PIXEL_FIELDS)}."
        )
    by_path = {sample.path.resolve(): index for index, sample in enumerate(dataset.samples)}
    index_of = {
        name: by_path[path] for name, facts in inputs.items() if (path := Path(facts["path"]).resolve()) in by_path
    }
    index_of = index_of or _samples_by_source(dataset, list(inputs or set(candidates["source"].tolist())))
    if not index_of and (inputs or len(candidates)):
        raise DatasetError(t"None of the labelled images is among those that were searched.")
    used = sorted(set(index_of.values())) if inputs else list(range(len(dataset.samples)))
    if len(used) < len(dataset.samples):
        log.info(
            t"{len(dataset.samples) - len(used)} labelled images were not searched, and their objects are not misses."
        )
    position = {index: at for at, index in enumerate(used)}
    image = np.array([position.get(index_of.get(source, -1), -1) for source in candidates["source"]], int)
    order = np.argsort(image, kind="stable")[(image < 0).sum() :]
    candidates, dataset = candidates.rows(order), dataset.only([dataset.samples[index] for index in used])
    found_names, label = numbered(class_column(candidates, None))
    if model_classes := list(
        stored.record.get("model", {}).get("classes", ())
    ):  # their order matters to unnamed labels
        ordered = [*model_classes, *(name for name in found_names if name not in model_classes)]
        found_names, label = ordered, np.array([ordered.index(name) for name in found_names], int)[label]
    boxes, starts = (
        Boxes(pixel_boxes(candidates), candidates["confidence"], label),
        np.searchsorted(image[order], np.arange(len(used) + 1)),
    )
    scale, rule = metres_a_unit_of(candidates, boxes.xyxy), chosen_rule(settings)
    if rule and rule.kind == "distance" and len(scale) and np.isfinite(scale).all():
        rule = replace(rule, limit=rule.limit / float(np.median(scale)))
    comparison = compare_in_images(
        dataset, [boxes[a:b] for a, b in zip(starts, starts[1:], strict=False)], found_names, rule
    )
    rows, names = (
        np.argsort(-boxes.score, kind="stable"),
        np.array([str(sample.path) for sample in dataset.samples], object),
    )
    found = _pixel_layer(comparison.found, names, comparison.classes).with_columns(
        **{k: candidates[k][rows] for k in ("name", "pos_err_m")}
    )
    trial = Trial(comparison, found, _pixel_layer(comparison.truth, names, comparison.classes), scale[rows])
    return trial, {name: Path(name) for name in names}
