"""Candidates beside their truth, from layers or from labelled images, ready to be scored."""

import logging
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from bathyscope.boxes import Array, Boxes, areas, centres, polygons, sizes
from bathyscope.candidates.fields import PIXEL_FIELDS, pixel_boxes
from bathyscope.candidates.labels import class_column
from bathyscope.candidates.layer import Layer, texts
from bathyscope.candidates.placing import comparable
from bathyscope.candidates.store import Stored
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import DatasetError, SettingsError, TableError
from bathyscope.evaluation.imagesets import compare_in_images, shared_classes
from bathyscope.evaluation.matching import Comparison, Objects, Rule
from bathyscope.geodesy import WGS84, lengths, near_meridian, offsets_m, on_earth, project
from bathyscope.jobs.spec import Settings

log = logging.getLogger(__name__)

SQUARES_A_SIDE = 6
LEAST_DISTANCE_M = 2.0


@dataclass(frozen=True)
class Trial:
    """The layers have the rows of the comparison's two sides."""

    comparison: Comparison
    found: Layer
    truth: Layer
    metres_a_unit: Array  # of the comparison's plane, for each candidate; NaN where unknown

    def offsets(self, rows: Array) -> tuple[Array, str]:
        """Candidate minus truth, east and north (right and up in a plain image), and the unit."""
        comparison, matched = self.comparison, self.comparison.matched[rows]
        if on_earth(self.truth.crs):
            return offsets_m(
                self.truth.rows(matched).in_crs(WGS84).centres(), self.found.rows(rows).in_crs(WGS84).centres()
            ), "m"
        offsets = (centres(comparison.found.xyxy[rows]) - centres(comparison.truth.xyxy[matched])) * (1, -1)
        scale = self.metres_a_unit[rows, None]
        return (offsets * scale, "m") if np.isfinite(scale).all() and len(rows) else (offsets, "px")


def chosen_rule(settings: Settings) -> Rule | None:
    if sum((settings.iou is not None, settings.distance is not None, settings.loose)) > 1:
        raise SettingsError("Give only one of --iou, --distance and --loose.")
    if settings.distance is not None:
        return Rule("distance", settings.distance)
    return Rule("inside") if settings.loose else Rule("iou", settings.iou) if settings.iou else None


def _scored(candidates: Layer) -> Layer:
    """The most confident first. A row with no score is an analyst's, not the model's."""
    score = candidates.columns.get("confidence", np.ones(len(candidates)))
    if len(score) and np.isnan(score).all():
        other = candidates.find("score", "conf")
        score = np.ones(len(score)) if other is None else other.astype(float)
    if np.isnan(score).any():
        log.info("%d rows have no confidence and are left out.", np.isnan(score).sum())
    order = np.argsort(-score, kind="stable")
    return candidates.with_columns(confidence=score).rows(order[np.isfinite(score[order])])


def _numbered(names: Array) -> tuple[list[str], Array]:
    unique, numbers = np.unique(names.astype(str), return_inverse=True)
    return unique.tolist(), numbers


def _metres_a_unit(candidates: Layer, xyxy: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(candidates["length_m"] / sizes(xyxy).max(axis=1, initial=0))


def _in_plane(layers: list[Layer]) -> tuple[list[Array], float]:
    """The geometries with y downward, in metres if they are on the map, and in a CRS that leaves boxes upright."""
    crs = next((layer.crs for layer in layers if layer.crs is not None and layer.crs.is_projected), layers[0].crs)
    shapes = [layer.in_crs(crs).geometry for layer in layers]
    everything = shapely.get_coordinates(np.concatenate(shapes))
    if crs is None or not len(everything):
        return [shapely.transform(part, lambda xy: xy * (1, -1)) for part in shapes], np.nan
    origin = np.median(everything, axis=0) if crs.is_projected else everything[0]
    step = 1e-6 if crs.is_geographic else 1.0
    lonlat = project(origin + np.array([[0, 0], [step, 0], [0, step]]), crs, WGS84)
    scale = lengths(offsets_m(lonlat[0], lonlat[1:])) / step * (1, -1)
    wrap = (lambda xy: near_meridian(xy, origin[0])) if crs.is_geographic else np.asarray
    return [shapely.transform(part, lambda xy: (wrap(xy) - origin) * scale) for part in shapes], 1.0


def _sites(truth: Layer, field: str | None, true_xyxy: Array, found_xyxy: Array) -> tuple[list[str], Array, Array]:
    """The names, and each true object's and candidate's number among them. They depend on the truth alone."""
    column = truth.find(field or "site")
    if column is None and field:
        raise TableError(f"{truth.origin} has no field {field}. It has: {', '.join(truth.columns)}.")
    if not len(truth):
        return ["all"], np.zeros(0, int), np.zeros(len(found_xyxy), int)
    at = centres(true_xyxy)
    if column is None:
        square = ((at - at.min(axis=0)) / (np.ptp(at, axis=0).max() * 1.001 + 1e-9) * SQUARES_A_SIDE).astype(int)
        column = square[:, 0] * SQUARES_A_SIDE + square[:, 1]
    names, site = _numbered(texts(column))
    return names, site, site[shapely.STRtree(shapely.points(at)).nearest(shapely.points(centres(found_xyxy)))]


def _default_rule(found: Array, truth: Array, length: Array, metres_a_unit: float) -> Rule:
    if (shapely.area(truth) > 0).all():
        return Rule() if (shapely.area(found) > 0).all() else Rule("inside")
    typical = np.median(length[length > 0]) if (length > 0).any() else 0
    return Rule("distance", round(float(max(typical, LEAST_DISTANCE_M / np.nan_to_num(metres_a_unit, nan=1))), 3))


def of_layers(stored: Stored, truth: Layer, settings: Settings) -> Trial:
    candidates = _scored(stored.candidates)
    candidates = candidates.rows(~shapely.is_missing(candidates.geometry))
    placed = on_earth(candidates.crs)
    if not placed and len(set(candidates["source"].tolist())) > 1:
        raise TableError(
            "These candidates come from several images that are not on the map. Give labelled images as the truth."
        )
    truth, candidates = (
        comparable(truth, placed, "The layer of candidates"),
        replace(candidates, crs=candidates.crs if placed else None),
    )
    truth = truth.in_crs(candidates.crs if placed and truth.crs is not None and truth.crs.is_geographic else None)
    truth = truth.rows(~shapely.is_missing(truth.geometry))
    coverage = [stored.coverage] if stored.coverage is not None else []
    (found_shapes, true_shapes, *searched), unit = _in_plane([candidates, truth, *coverage])
    inside = np.full(len(truth), not searched)
    if searched:
        inside[
            shapely.STRtree(shapely.centroid(true_shapes)).query(shapely.make_valid(searched[0]), "intersects")[1]
        ] = True
        if len(truth) and not inside.any():
            raise TableError(f"All of {truth.origin} lies outside the area that was searched. Check its CRS.")
        if not inside.all():
            log.info("%d true objects lie outside the area that was searched, and are not misses.", (~inside).sum())
    found_xyxy, every_xyxy = shapely.bounds(found_shapes), shapely.bounds(true_shapes)
    truth, true_xyxy, true_shapes = truth.rows(inside), every_xyxy[inside], true_shapes[inside]
    found_names, found_label = _numbered(class_column(candidates, None))
    true_names, true_label = _numbered(class_column(truth, settings.label_field))
    if truth.find(settings.label_field or "label") is None:  # any class may find an object of no class
        found_names, found_label = true_names or found_names[:1], found_label * 0
    classes, numbers = shared_classes(tuple(true_names), found_names)
    sites, true_site, found_site = _sites(truth, settings.site_field, true_xyxy, found_xyxy)
    scale = np.full(len(candidates), unit) if placed else _metres_a_unit(candidates, found_xyxy)
    unit = float(np.median(scale)) if len(scale) else unit
    with np.errstate(divide="ignore", invalid="ignore"):
        px_ratio = areas(pixel_boxes(candidates)) / shapely.area(found_shapes)
        upright = not (shapely.area(found_shapes) < 0.995 * areas(found_xyxy)).any()
    px2_a_unit2 = (
        np.median(px_ratio[np.isfinite(px_ratio)]) if np.isfinite(px_ratio).any() else np.nan if placed else 1.0
    )

    def objects(shapes: Array, xyxy: Array, label: Array, site: Array, score: Array) -> Objects:
        area = areas(xyxy) if upright else shapely.area(shapes)
        return Objects(
            xyxy, label, label * 0, site, score, area * px2_a_unit2, None if upright else shapely.make_valid(shapes)
        )

    found = objects(found_shapes, found_xyxy, np.array(numbers, int)[found_label], found_site, candidates["confidence"])
    zeros = np.zeros((~inside).sum(), int)
    outside = Objects(every_xyxy[~inside], zeros, zeros, zeros, zeros, zeros)
    length = np.fmax(sizes(found_xyxy).max(axis=1, initial=0), candidates["length_m"] / unit)
    rule = chosen_rule(settings)
    if rule and rule.kind == "distance" and np.isfinite(unit):
        rule = replace(rule, limit=rule.limit / unit)
    if rule and rule.kind == "iou" and not (shapely.area(np.r_[found_shapes, true_shapes]) > 0).all():
        raise SettingsError("Points have no overlap. Use --distance in place of --iou.")
    rule = rule or _default_rule(found_shapes, true_shapes, length, unit)
    true = objects(true_shapes, true_xyxy, true_label, true_site, np.ones(len(truth)))
    return Trial(Comparison(found, true, classes, tuple(sites), rule, outside), candidates, truth, scale)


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
                f"{source} could be any of {len(fitting)} labelled images. Give only the folder that was searched."
            )
        found |= dict(zip([source], fitting, strict=False))
    return found


def _pixel_layer(objects: Objects, names: Array, classes: tuple[str, ...]) -> Layer:
    columns = {"source": names[objects.image], "label": np.array(classes, object)[objects.label]}
    return Layer(
        polygons(objects.xyxy * (1, -1, 1, -1)), columns | dict(zip(PIXEL_FIELDS, objects.xyxy.T, strict=True))
    )


def of_images(stored: Stored, dataset: Dataset, settings: Settings) -> tuple[Trial, dict[str, Path]]:
    """Also returns the images, by the names that the trial gives them."""
    candidates, inputs = _scored(stored.candidates), stored.record.get("inputs", {})
    if np.isnan(pixel_boxes(candidates)).any():
        raise TableError(
            f"Labelled images can only be compared with candidates that have source and {', '.join(PIXEL_FIELDS)}."
        )
    by_path = {sample.path.resolve(): index for index, sample in enumerate(dataset.samples)}
    index_of = {
        name: by_path[path] for name, facts in inputs.items() if (path := Path(facts["path"]).resolve()) in by_path
    }
    index_of = index_of or _samples_by_source(dataset, list(inputs or set(candidates["source"].tolist())))
    if not index_of and (inputs or len(candidates)):
        raise DatasetError("None of the labelled images is among those that were searched.")
    used = sorted(set(index_of.values())) if inputs else list(range(len(dataset.samples)))
    if len(used) < len(dataset.samples):
        log.info(
            "%d labelled images were not searched, and their objects are not misses.", len(dataset.samples) - len(used)
        )
    position = {index: at for at, index in enumerate(used)}
    image = np.array([position.get(index_of.get(source, -1), -1) for source in candidates["source"]], int)
    order = np.argsort(image, kind="stable")[(image < 0).sum() :]
    candidates, dataset = candidates.rows(order), dataset.only([dataset.samples[index] for index in used])
    found_names, label = _numbered(class_column(candidates, None))
    if model_classes := list(
        stored.record.get("model", {}).get("classes", ())
    ):  # their order matters to unnamed labels
        ordered = [*model_classes, *(name for name in found_names if name not in model_classes)]
        found_names, label = ordered, np.array([ordered.index(name) for name in found_names], int)[label]
    boxes, starts = (
        Boxes(pixel_boxes(candidates), candidates["confidence"], label),
        np.searchsorted(image[order], np.arange(len(used) + 1)),
    )
    scale, rule = _metres_a_unit(candidates, boxes.xyxy), chosen_rule(settings)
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
