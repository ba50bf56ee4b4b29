"""The fields of a candidate, and how a box on a raster becomes them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from pyproj import CRS

from bathyscope.core.boxes import Array, Boxes, centres
from bathyscope.core.geodesy import lengths
from bathyscope.core.messages import Message, joined
from bathyscope.inference.card import Card
from bathyscope.results.measuring import measure
from bathyscope.sources.georef import Georef
from bathyscope.vector.layer import Layer, texts, unknown

FIELDS: dict[str, type] = {
    "name": str, "label": str, "confidence": float, "lon": float, "lat": float, "length_m": float, "width_m": float,
    "pos_err_m": float, "ref_id": str, "dev_m": float, "dev_e_m": float, "dev_n_m": float, "views": int,
    "passes": int, "truncated": int, "quality": str, "status": str, "note": str, "source": str, "model": str,
    "px_xmin": float, "px_ymin": float, "px_xmax": float, "px_ymax": float,
    "fit_err_m": float, "axis_deg": float, "height_m": float, "depth_m": float, "shoalest_m": float,
    "time": str, "ping": int, "side": str, "range_m": float, "also_seen": str, "change": str, "as_found": str,
}  # fmt: skip
FIELDS_OF_FORMAT_1 = tuple(FIELDS)[: tuple(FIELDS).index("fit_err_m")]
WHOLE_FIELDS = tuple(name for name, kind in FIELDS.items() if kind is int)
STATUSES = ("new", "confirmed", "rejected", "unsure")
PIXEL_FIELDS = ("px_xmin", "px_ymin", "px_xmax", "px_ymax")
ASSUMED_ERROR_PX, ASSUMED_ERROR_SHARE = 2.0, 0.15  # for a model with no measured error


@dataclass(frozen=True)
class Origin:
    """Where a set of boxes comes from."""

    source: str
    georef: Georef
    model: str
    card: Card
    step: tuple[float, float]  # source pixels in one of the model's
    accuracy_m: float | None  # as the user gave it; without it, the georeference's own counts


def blank(count: int) -> dict[str, Array]:
    return {name: unknown(count, object if kind is str else float) for name, kind in FIELDS.items()}


def _fit_error_m(length_m: Array, pixel_m: Array, spread_px: Array | None, origin: Origin) -> Array:
    """The model's share of the position error. `pixel_m` holds the width and height of a pixel at each box."""
    card = origin.card
    error_px, share = ASSUMED_ERROR_PX, ASSUMED_ERROR_SHARE
    if card.error_px is not None:
        error_px, share = card.error_px, card.error_share
    # Enlarging adds no detail, so the coarser of the source's pixel and the model's sets the error.
    coarser_m = (pixel_m * np.maximum(origin.step, 1)).max(axis=1)
    spread_m = 0 if spread_px is None else np.nan_to_num(spread_px) * pixel_m.max(axis=1)
    return np.asarray(np.sqrt((error_px * coarser_m) ** 2 + (share * length_m) ** 2 + spread_m**2))


def _imagery_error_m(centre_px: Array, origin: Origin) -> Array:
    """The imagery's share of the position error."""
    georef = origin.georef
    accuracy_m = georef.accuracy_m if origin.accuracy_m is None else origin.accuracy_m
    return (accuracy_m or 0.0) + georef.extra_error_m(centre_px)


def has_no_place(georef: Georef, crs: CRS | None) -> bool:
    """An image that is not on the map gets no place in a result that is."""
    return crs is not None and georef.crs is None


def describe_boxes(
    boxes: Boxes,
    origin: Origin,
    crs: CRS | None,
    *,
    spread_px: Array | None = None,
    extra: Mapping[str, Array] | None = None,
) -> Layer:
    """Boxes in a source's pixels as candidates in `crs`.

    `spread_px` is the 95% radius by which several views of each box disagree. `extra` holds further fields that the
    source or the search knows, such as `ping` or `views`; a time may be a datetime64 in UTC.
    """
    georef, count = origin.georef, len(boxes)
    outlines = boxes.outlines()
    steps = georef.steps_m(centres(boxes.xyxy))
    size = measure(outlines, steps, upright=np.full(count, boxes.shape is None))
    fit_error_m = _fit_error_m(size.length_m, lengths(steps), spread_px, origin)
    names = {label: origin.card.class_name(label) for label in np.unique(boxes.label).tolist()}
    lon, lat = georef.to_lonlat(size.centre).T
    columns = blank(count) | {
        "label": np.array([names[label] for label in boxes.label.tolist()], object),
        "confidence": boxes.score.round(6),
        "lon": lon,
        "lat": lat,
        "length_m": size.length_m,
        "width_m": size.width_m,
        "axis_deg": size.axis_deg if georef.placed else unknown(count),
        "fit_err_m": fit_error_m,
        "pos_err_m": np.hypot(fit_error_m, _imagery_error_m(size.centre, origin)),
        "passes": np.ones(count),
        "status": np.full(count, "new", object),
        "source": np.full(count, origin.source, object),
        "model": np.full(count, origin.model, object),
        **dict(zip(PIXEL_FIELDS, boxes.xyxy.T, strict=True)),
    }
    for name, values in (extra or {}).items():
        columns[name] = texts(values) if FIELDS[name] is str else np.asarray(values, float)
    shapes = unknown(count, object) if has_no_place(georef, crs) else georef.shapes_to_map(outlines, crs)
    return Layer(shapes, columns, crs)


def position_error_basis(card: Card, accuracy_known: bool) -> Message:
    """What went into `pos_err_m`, for the log and the report."""
    model = t"The model's share of pos_err_m is measured."
    if card.error_px is None:
        model = (
            t"The model's share of pos_err_m is assumed ({ASSUMED_ERROR_PX:g} px and {ASSUMED_ERROR_SHARE:.0%} of "
            t"the length), as the model has no measured error."
        )
    imagery = t"The imagery's own accuracy is included."
    if not accuracy_known:
        imagery = t"The imagery's own accuracy is not recorded, so a cautious figure for its kind is included."
    return joined([model, imagery])


def lonlat(candidates: Layer) -> Array:
    return np.column_stack([candidates["lon"], candidates["lat"]])


def pixel_boxes(candidates: Layer) -> Array:
    return np.column_stack([candidates[name] for name in PIXEL_FIELDS])


def statuses(candidates: Layer) -> Array:
    """Whatever way they were typed."""
    return np.array([(status or "").strip().lower() or "new" for status in candidates["status"]], object)


def named(candidates: Layer, after: int = 0) -> Layer:
    """With a name for each that has none, numbered on from `after` in the order of the rows, and none used twice."""
    names = candidates["name"].copy()
    taken = set(names.tolist())
    free = (name for number in range(after + 1, 10**9) if (name := f"C{number:04d}") not in taken)
    nameless = np.flatnonzero(names == None)  # noqa: E711
    names[nameless] = [next(free) for _ in nameless]
    return candidates.with_columns(name=names)
