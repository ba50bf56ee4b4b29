"""Candidates beside a layer of true objects."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, centres, sizes
from bathyscope.core.geodesy import WGS84, lengths, near_meridian, offsets_m, on_earth, project
from bathyscope.core.messages import get_logger, message, plural
from bathyscope.datasets.oriented import any_slanted
from bathyscope.errors import SettingsError, TableError
from bathyscope.evaluation.imagesets import shared_classes
from bathyscope.evaluation.matching import Comparison, Objects, Rule
from bathyscope.evaluation.trial import Trial, metres_a_unit_of, numbered, scored
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import Stored
from bathyscope.sources.placing import comparable
from bathyscope.vector.labels import CLASS_FIELDS, class_column
from bathyscope.vector.layer import Layer, texts

log = get_logger(__name__)


SQUARES_A_SIDE = 6
LEAST_DISTANCE_M = 2.0


def _in_plane(layers: list[Layer]) -> tuple[list[Array], float]:
    """The geometries in a plane that leaves boxes upright, with y downward; and its unit, 1 m or NaN off the map."""
    crs = next((layer.crs for layer in layers if layer.crs is not None and layer.crs.is_projected), layers[0].crs)
    shapes = [layer.in_crs(crs).geometry for layer in layers]
    everything = shapely.get_coordinates(np.concatenate(shapes))
    if crs is None or not len(everything):
        return [shapely.transform(part, lambda xy: xy * (1, -1)) for part in shapes], np.nan
    origin = np.median(everything, axis=0) if crs.is_projected else everything[0]
    step = 1e-6 if crs.is_geographic else 1.0
    lonlat = project(origin + np.array([[0, 0], [step, 0], [0, step]]), crs, WGS84)
    scale = lengths(offsets_m(lonlat[0], lonlat[1:])) / step * (1, -1)

    def to_plane(xy: Array) -> Array:
        unwrapped = near_meridian(xy, origin[0]) if crs.is_geographic else xy
        return np.asarray((unwrapped - origin) * scale)

    return [shapely.transform(part, to_plane) for part in shapes], 1.0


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


def _in_one_space(candidates: Layer, truth: Layer) -> tuple[Layer, Layer]:
    """Both on the map or both off it, without the rows that have no place."""
    candidates = candidates.rows(~shapely.is_missing(candidates.geometry))
    placed = on_earth(candidates.crs)
    if not placed and len(set(candidates["source"].tolist())) > 1:
        raise TableError(
            t"These candidates come from several images that are not on the map. Give labelled images as the truth."
        )
    truth = comparable(truth, placed, message(t"The layer of candidates"))
    if placed and truth.crs is not None and truth.crs.is_geographic:
        truth = truth.in_crs(candidates.crs)
    return replace(candidates, crs=candidates.crs if placed else None), truth.rows(~shapely.is_missing(truth.geometry))


def _was_searched(true_shapes: Array, coverage: Array, origin: str) -> Array:
    inside = np.zeros(len(true_shapes), bool)
    inside[shapely.STRtree(shapely.centroid(true_shapes)).query(shapely.make_valid(coverage), "intersects")[1]] = True
    if len(inside) and not inside.any():
        raise TableError(t"All of {origin} lies outside the area that was searched. Check its CRS.")
    if count := int((~inside).sum()):
        log.info(
            plural(
                count,
                t"{count:,} true object lies outside the area that was searched, and is not a miss.",
                t"{count:,} true objects lie outside the area that was searched, and are not misses.",
            )
        )
    return inside


def _classes(candidates: Layer, truth: Layer, field: str | None) -> tuple[tuple[str, ...], Array, Array]:
    """The names, and each candidate's and true object's number among them."""
    found_names, found_label = numbered(class_column(candidates, None))
    true_names, true_label = numbered(class_column(truth, field))
    if not field and truth.find(*CLASS_FIELDS) is None:  # any class may find an object of no class
        found_names, found_label = true_names or found_names[:1], found_label * 0
    classes, numbers = shared_classes(tuple(true_names), found_names)
    return classes, np.array(numbers, int)[found_label], true_label


def _pixels_in_a_square_unit(candidates: Layer, shapes: Array) -> float:
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = areas(pixel_boxes(candidates)) / areas(shapely.bounds(shapes))
    if np.isfinite(ratios).any():
        return float(np.median(ratios[np.isfinite(ratios)]))
    return np.nan if on_earth(candidates.crs) else 1.0


def _rule_in_plane(rule: Rule | None, found: Array, truth: Array, length_m: Array, metres_a_unit: float) -> Rule:
    if rule is None:
        length = np.fmax(sizes(shapely.bounds(found)).max(axis=1, initial=0), length_m / metres_a_unit)
        return _default_rule(found, truth, length, metres_a_unit)
    if rule.kind == "distance" and np.isfinite(metres_a_unit):
        return replace(rule, limit=rule.limit / metres_a_unit)
    if rule.kind == "iou" and not (shapely.area(np.r_[found, truth]) > 0).all():
        raise SettingsError(t"Points have no overlap. Use --distance in place of --iou.")
    return rule


def of_layers(
    stored: Stored, truth: Layer, rule: Rule | None, label_field: str | None, site_field: str | None
) -> Trial:
    candidates, truth = _in_one_space(scored(stored.candidates), truth)
    coverage = [] if stored.coverage is None else [stored.coverage]
    (found_shapes, all_true_shapes, *searched), unit_m = _in_plane([candidates, truth, *coverage])
    inside = _was_searched(all_true_shapes, searched[0], truth.origin) if searched else np.ones(len(truth), bool)
    truth, true_shapes = truth.rows(inside), all_true_shapes[inside]
    found_xyxy = shapely.bounds(found_shapes)
    classes, found_label, true_label = _classes(candidates, truth, label_field)
    sites, true_site, found_site = _sites(truth, site_field, shapely.bounds(true_shapes), found_xyxy)
    scale = np.full(len(candidates), unit_m) if on_earth(candidates.crs) else metres_a_unit_of(candidates, found_xyxy)
    unit_m = float(np.median(scale)) if len(scale) else unit_m
    oriented = any_slanted(found_shapes) and any_slanted(true_shapes)
    to_px2 = _pixels_in_a_square_unit(candidates, found_shapes)

    def objects(shapes: Array, label: Array, site: Array, score: Array) -> Objects:
        xyxy, rectangles = shapely.bounds(shapes), shapely.oriented_envelope(shapes) if oriented else None
        return Objects(xyxy, label, np.zeros_like(label), site, score, areas(xyxy) * to_px2, rectangles)

    found = objects(found_shapes, found_label, found_site, candidates["confidence"])
    true = objects(true_shapes, true_label, true_site, np.ones(len(truth)))
    zeros = np.zeros((~inside).sum(), int)
    outside = objects(all_true_shapes[~inside], zeros, zeros, zeros)
    rule = _rule_in_plane(rule, found_shapes, true_shapes, candidates["length_m"], unit_m)
    return Trial(Comparison(found, true, classes, tuple(sites), rule, outside), candidates, truth, scale)
