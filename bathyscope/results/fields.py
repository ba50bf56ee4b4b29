"""The fields of a candidate, and how a box on a raster becomes them."""

from dataclasses import dataclass

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array, Boxes, centres, sizes
from bathyscope.core.geodesy import lengths
from bathyscope.inference.card import Card
from bathyscope.sources.georef import Georef
from bathyscope.vector.layer import Layer, unknown

FIELDS: dict[str, type] = {
    "name": str, "label": str, "confidence": float, "lon": float, "lat": float, "length_m": float, "width_m": float,
    "pos_err_m": float, "ref_id": str, "dev_m": float, "dev_e_m": float, "dev_n_m": float, "views": int,
    "passes": int, "truncated": int, "quality": str, "status": str, "note": str, "source": str, "model": str,
    "px_xmin": float, "px_ymin": float, "px_xmax": float, "px_ymax": float,
}  # fmt: skip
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
    accuracy_m: float | None


def blank(count: int) -> dict[str, Array]:
    return {name: unknown(count, object if kind is str else float) for name, kind in FIELDS.items()}


def _sides_px(boxes: Boxes) -> tuple[Array, Array]:
    """Each object's centre, and its two sides as vectors: shapes (n, 2) and (n, 2, 2)."""
    if boxes.shape is None or not len(boxes):
        return centres(boxes.xyxy), sizes(boxes.xyxy)[:, :, None] * np.eye(2)
    rectangles = shapely.oriented_envelope(shapely.buffer(boxes.shape, 1e-6, join_style="mitre"))
    corners = shapely.get_coordinates(rectangles).reshape(-1, 5, 2)
    return corners[:, :4].mean(axis=1), np.diff(corners[:, :3], axis=1)


def _position_error_m(length_m: Array, pixel_m: Array, origin: Origin) -> Array:
    card = origin.card
    error_px, share = (
        (ASSUMED_ERROR_PX, ASSUMED_ERROR_SHARE) if card.error_px is None else (card.error_px, card.error_share)
    )
    # Enlarging adds no detail, so the coarser of the source's pixel and the model's sets the error.
    coarser_m = (pixel_m * np.maximum(origin.step, 1)).max(axis=1)
    return np.sqrt((error_px * coarser_m) ** 2 + (share * length_m) ** 2 + (origin.accuracy_m or 0) ** 2)


def place(shapes: Array, georef: Georef, crs: CRS | None) -> Array:
    """Pixel shapes in the result's CRS. An image that is not on the map gets no place on one."""
    if crs is not None and georef.crs is None:
        return np.full(len(shapes), None)
    return georef.shapes_to_map(shapes, crs)


def describe_boxes(boxes: Boxes, origin: Origin, crs: CRS | None, as_points: bool = False) -> Layer:
    georef, count = origin.georef, len(boxes)
    centre, sides = _sides_px(boxes)
    steps = georef.steps_m(centre)
    sides_m = lengths(sides @ steps)
    turned_m = 2 * lengths((centre - georef.centre)[:, None] @ steps)[:, 0] if georef.maybe_turned else 0
    names = {label: origin.card.class_name(label) for label in np.unique(boxes.label).tolist()}
    columns = blank(count) | {
        "label": np.array([names[label] for label in boxes.label.tolist()], object),
        "confidence": boxes.score.round(6),
        **dict(zip(("lon", "lat"), georef.to_lonlat(centre).T, strict=True)),
        "length_m": sides_m.max(axis=1),
        "width_m": sides_m.min(axis=1),
        "pos_err_m": _position_error_m(sides_m.max(axis=1), lengths(steps), origin) + turned_m,
        "passes": np.ones(count),
        "status": np.full(count, "new", object),
        "source": np.full(count, origin.source, object),
        "model": np.full(count, origin.model, object),
        **dict(zip(PIXEL_FIELDS, boxes.xyxy.T, strict=True)),
    }
    return Layer(
        place(np.asarray(shapely.points(centre)) if as_points else boxes.outlines(), georef, crs), columns, crs
    )


def lonlat(candidates: Layer) -> Array:
    return np.c_[candidates["lon"], candidates["lat"]]


def pixel_boxes(candidates: Layer) -> Array:
    return np.column_stack([candidates[name] for name in PIXEL_FIELDS])


def statuses(candidates: Layer) -> Array:
    """Whatever way they were typed."""
    return np.array([(status or "").strip().lower() or "new" for status in candidates["status"]], object)


def named(candidates: Layer) -> Layer:
    """With a name for each that has none, in the order of the rows, and none used twice."""
    names = candidates["name"].copy()
    taken = set(names.tolist())
    free = (name for number in range(1, 10**9) if (name := f"C{number:04d}") not in taken)
    nameless = np.flatnonzero(names == None)  # noqa: E711
    names[nameless] = [next(free) for _ in nameless]
    return candidates.with_columns(name=names)
