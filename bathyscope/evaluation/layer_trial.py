"""Candidates beside a layer of true objects."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, centres, sizes
from bathyscope.core.geodesy import WGS84, lengths, near_meridian, offsets_m, on_earth, project
from bathyscope.core.messages import get_logger
from bathyscope.errors import SettingsError, TableError
from bathyscope.evaluation.imagesets import shared_classes
from bathyscope.evaluation.matching import Comparison, Objects, Rule
from bathyscope.evaluation.trial import Trial, chosen_rule, metres_a_unit_of, numbered, scored
from bathyscope.jobs.evaluation import EvaluateSettings
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import Stored
from bathyscope.sources.placing import comparable
from bathyscope.vector.labels import CLASS_FIELDS, class_column
from bathyscope.vector.layer import Layer, texts

log = get_logger(__name__)


SQUARES_A_SIDE = 6
LEAST_DISTANCE_M = 2.0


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
        raise TableError(t"{truth.origin} has no field {field}. It has: {', '.join(truth.columns)}.")
    if not len(truth):
        return ["all"], np.zeros(0, int), np.zeros(len(found_xyxy), int)
    at = centres(true_xyxy)
    if column is None:
        square = ((at - at.min(axis=0)) / (np.ptp(at, axis=0).max() * 1.001 + 1e-9) * SQUARES_A_SIDE).astype(int)
        column = square[:, 0] * SQUARES_A_SIDE + square[:, 1]
    names, site = numbered(texts(column))
    return names, site, site[shapely.STRtree(shapely.points(at)).nearest(shapely.points(centres(found_xyxy)))]


def _default_rule(found: Array, truth: Array, length: Array, metres_a_unit: float) -> Rule:
    if (shapely.area(truth) > 0).all():
        return Rule() if (shapely.area(found) > 0).all() else Rule("inside")
    typical = np.median(length[length > 0]) if (length > 0).any() else 0
    return Rule("distance", round(float(max(typical, LEAST_DISTANCE_M / np.nan_to_num(metres_a_unit, nan=1))), 3))


def of_layers(stored: Stored, truth: Layer, settings: EvaluateSettings) -> Trial:
    candidates = scored(stored.candidates)
    candidates = candidates.rows(~shapely.is_missing(candidates.geometry))
    placed = on_earth(candidates.crs)
    if not placed and len(set(candidates["source"].tolist())) > 1:
        raise TableError(
            t"These candidates come from several images that are not on the map. Give labelled images as the truth."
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
            raise TableError(t"All of {truth.origin} lies outside the area that was searched. Check its CRS.")
        if not inside.all():
            log.info(t"{(~inside).sum()} true objects lie outside the area that was searched, and are not misses.")
    found_xyxy, every_xyxy = shapely.bounds(found_shapes), shapely.bounds(true_shapes)
    truth, true_xyxy, true_shapes = truth.rows(inside), every_xyxy[inside], true_shapes[inside]
    found_names, found_label = numbered(class_column(candidates, None))
    true_names, true_label = numbered(class_column(truth, settings.label_field))
    if not settings.label_field and truth.find(*CLASS_FIELDS) is None:  # any class may find an object of no class
        found_names, found_label = true_names or found_names[:1], found_label * 0
    classes, numbers = shared_classes(tuple(true_names), found_names)
    sites, true_site, found_site = _sites(truth, settings.site_field, true_xyxy, found_xyxy)
    scale = np.full(len(candidates), unit) if placed else metres_a_unit_of(candidates, found_xyxy)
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
        raise SettingsError(t"Points have no overlap. Use --distance in place of --iou.")
    rule = rule or _default_rule(found_shapes, true_shapes, length, unit)
    true = objects(true_shapes, true_xyxy, true_label, true_site, np.ones(len(truth)))
    return Trial(Comparison(found, true, classes, tuple(sites), rule, outside), candidates, truth, scale)
