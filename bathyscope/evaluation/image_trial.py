"""Candidates beside labelled images."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, polygons
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.text import normalised
from bathyscope.datasets.oriented import any_slanted
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import DatasetError, TableError
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.evaluation.matching import Objects, Rule
from bathyscope.evaluation.trial import Trial, metres_a_unit_of, numbered, scored
from bathyscope.results.fields import PIXEL_FIELDS, pixel_boxes
from bathyscope.results.imagery import Sources
from bathyscope.results.record import RunRecord
from bathyscope.results.store import Stored
from bathyscope.sources.placing import shapes_in_pixels
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


def _samples_by_name(dataset: Dataset, sources: list[str]) -> dict[str, int]:
    """A source's name is the end of its path. A bare file name may have another ending than the labelled image."""
    paths = [Path(normalised(str(sample.path.absolute()))) for sample in dataset.samples]
    by_stem = defaultdict(list)
    for index, path in enumerate(paths):
        by_stem[path.stem].append(index)
    found: dict[str, int] = {}
    for source in sources:
        name = Path(normalised(source))
        fitting = [index for index in by_stem[name.stem] if paths[index].parts[-len(name.parts) :] == name.parts]
        if not fitting and len(name.parts) == 1:
            fitting = by_stem[name.stem]
        if len(fitting) > 1:
            raise DatasetError(
                t"{source} could be any of several labelled images. Give only the folder that was searched."
            )
        if fitting:
            found[source] = fitting[0]
    return found


def _searched_samples(dataset: Dataset, candidates: Layer, record: RunRecord) -> tuple[Dataset, dict[str, int]]:
    """The samples that were searched, and the number among them of each source."""
    inputs = record.get("inputs", {})
    by_path = {sample.path.resolve(): index for index, sample in enumerate(dataset.samples)}
    paths = {name: Path(facts["path"]).resolve() for name, facts in inputs.items()}
    index_of = {name: by_path[path] for name, path in paths.items() if path in by_path}
    index_of = index_of or _samples_by_name(dataset, list(inputs or set(candidates["source"].tolist()) - {None}))
    if not index_of and (inputs or len(candidates)):
        raise DatasetError(t"None of the labelled images is among those that the field source of the candidates names.")
    if not inputs:
        return dataset, index_of
    position = {index: at for at, index in enumerate(sorted(set(index_of.values())))}
    if count := len(dataset.samples) - len(position):
        log.info(
            plural(
                count,
                t"{count:,} labelled image was not searched, and its objects are not misses.",
                t"{count:,} labelled images were not searched, and their objects are not misses.",
            )
        )
    searched = dataset.only([dataset.samples[index] for index in position])
    return searched, {name: position[index] for name, index in index_of.items()}


def _with_edited_boxes(candidates: Layer, imagery: dict[str, Path], record: RunRecord) -> Layer:
    """A box that was edited on the map has lost its pixel fields, so they are worked out anew."""
    boxes = pixel_boxes(candidates)
    with Sources(imagery, record) as sources:
        for row in np.flatnonzero(np.isnan(boxes).any(axis=1)).tolist():
            located = sources.locate(candidates, row)
            if located and located[0] == candidates["source"][row]:
                boxes[row] = located[1]
    return candidates.with_columns(**dict(zip(PIXEL_FIELDS, boxes.T, strict=True)))


def _classes(candidates: Layer, record: RunRecord) -> tuple[list[str], Array]:
    """The names and each candidate's number. They keep the model's order, which matters to labels with no names."""
    names, numbers = numbered(class_column(candidates, None))
    own = list(record.get("model", {}).get("classes", ()))
    ordered = [*own, *(name for name in names if name not in own)]
    return ordered, np.array([ordered.index(name) for name in names], int)[numbers]


def _oriented_shapes(
    candidates: Layer, parts: list[slice], imagery: dict[str, Path], record: RunRecord
) -> Array | None:
    """The outlines in the pixels of their images, unless they are mere upright boxes."""
    shapes = polygons(pixel_boxes(candidates))
    with Sources(imagery, record) as sources:
        for rows in parts:
            if len(geometry := candidates.geometry[rows]) and (shapely.area(geometry) > 0).all():
                georef = sources.raster(candidates["source"][rows][0]).georef
                shapes[rows] = shapes_in_pixels(geometry, candidates, georef)
    return shapes if any_slanted(shapes) else None


def _pixel_layer(objects: Objects, names: Array, classes: tuple[str, ...]) -> Layer:
    columns = {"source": names[objects.image], "label": np.array(classes, object)[objects.label]}
    geometry = shapely.transform(objects.outlines(), lambda xy: xy * (1, -1))
    return Layer(geometry, columns | dict(zip(PIXEL_FIELDS, objects.xyxy.T, strict=True)))


def of_images(stored: Stored, dataset: Dataset, rule: Rule | None) -> tuple[Trial, dict[str, Path]]:
    """Also returns the images, by the names that the trial gives them."""
    candidates = scored(stored.candidates)
    dataset, number_of = _searched_samples(dataset, candidates, stored.record)
    paths = [sample.path for sample in dataset.samples]
    imagery = {name: paths[number] for name, number in number_of.items()}
    candidates = candidates.rows(np.array([source in imagery for source in candidates["source"]], bool))
    candidates = _with_edited_boxes(candidates, imagery, stored.record)
    if np.isnan(pixel_boxes(candidates)).any():
        fields = ", ".join(PIXEL_FIELDS)
        raise TableError(t"Labelled images can only be compared with candidates that have source and {fields}.")
    image = np.array([number_of[source] for source in candidates["source"]], int)
    by_image = np.argsort(image, kind="stable")
    candidates = candidates.rows(by_image)
    parts = [slice(*ends) for ends in pairwise(np.searchsorted(image[by_image], np.arange(len(paths) + 1)))]
    found_names, labels = _classes(candidates, stored.record)
    shapes = _oriented_shapes(candidates, parts, imagery, stored.record) if dataset.oriented else None
    boxes = Boxes(pixel_boxes(candidates), candidates["confidence"], labels, shapes)
    metres_a_pixel = metres_a_unit_of(candidates, boxes.xyxy)
    if rule and rule.kind == "distance" and len(boxes) and np.isfinite(metres_a_pixel).all():
        rule = replace(rule, limit=rule.limit / float(np.median(metres_a_pixel)))
    comparison = compare_in_images(dataset, [boxes[rows] for rows in parts], found_names, rule)
    by_score, names = np.argsort(-boxes.score, kind="stable"), np.array(list(map(str, paths)), object)
    found = _pixel_layer(comparison.found, names, comparison.classes)
    found = found.with_columns(name=candidates["name"][by_score], pos_err_m=candidates["pos_err_m"][by_score])
    truth = _pixel_layer(comparison.truth, names, comparison.classes)
    return Trial(comparison, found, truth, metres_a_pixel[by_score]), dict(zip(names, paths, strict=True))
