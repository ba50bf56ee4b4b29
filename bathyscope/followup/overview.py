"""The layout of the contact report's map: what was searched, the track, and the contacts."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import shapely

from bathyscope.core.boxes import Array, polygon_parts
from bathyscope.core.geodesy import WGS84, offsets_m, on_earth
from bathyscope.followup.choosing import is_placed
from bathyscope.reports.charts import svg_path
from bathyscope.results.fields import lonlat
from bathyscope.vector.layer import Layer

MARGIN_PX = 45
LEAST_SPAN_M = 20.0
NAME_PX = (42, 13)  # about the room that a name takes
MOST_NAMES = 200
DRAWING_ORDER = {"severe": -2, "poor": -1, "fair": 1, "clear": 2}  # where passes overlap, the best view is on top


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    status: str
    name: str | None  # None where it would cover the name of a contact that comes before


@dataclass(frozen=True)
class Overview:
    areas: list[tuple[str, str]]  # a grade of visibility, and an SVG path
    track: str  # an SVG path
    dots: list[Dot]
    bar_m: float
    bar_px: float
    side_px: ClassVar[int] = 560


def _shapes(layer: Layer | None) -> Array:
    return layer.in_crs(WGS84).geometry if layer is not None and on_earth(layer.crs) else np.zeros(0, object)


def _paths(lines: Array) -> str:
    return "".join(svg_path(shapely.get_coordinates(line)) for line in lines)


def _dots(candidates: Layer, pixels: Array) -> list[Dot]:
    dots = []
    named = np.zeros((0, 2))
    for name, status, pixel in zip(candidates["name"], candidates["status"], pixels.round(1), strict=True):
        has_room = len(named) < MOST_NAMES and not (np.abs(named - pixel) < NAME_PX).all(axis=1).any()
        if has_room:
            named = np.r_[named, pixel[None]]
        dots.append(Dot(pixel[0], pixel[1], status, name if has_room else None))
    return dots


def lay_out_overview(candidates: Layer, coverage: Layer | None, track: Layer | None) -> Overview | None:
    """None if nothing is on the map."""
    candidates = candidates.rows(is_placed(candidates))
    areas, lines = _shapes(coverage), _shapes(track)
    places = np.r_[lonlat(candidates), shapely.get_coordinates(np.r_[areas, lines])]
    if not len(places):
        return None
    metres = offsets_m(places[0], places)
    middle_m = (metres.min(axis=0) + metres.max(axis=0)) / 2
    span_m = max(float(np.ptp(metres, axis=0).max()), LEAST_SPAN_M)
    px_per_m = (Overview.side_px - 2 * MARGIN_PX) / span_m

    def to_pixels(points: Array) -> Array:
        return np.asarray((offsets_m(places[0], points) - middle_m) * (px_per_m, -px_per_m) + Overview.side_px / 2)

    def drawn(shapes: Array) -> Array:
        return np.asarray(shapely.simplify(shapely.transform(shapes, to_pixels), 0.4))

    outlines = [_paths(shapely.get_rings(polygon_parts(area))) for area in drawn(areas)]
    graded = list(zip(coverage["quality"], outlines, strict=True)) if coverage is not None and outlines else []
    bar_m = 10 ** np.floor(np.log10(span_m / 2))
    return Overview(
        areas=sorted(graded, key=lambda area: DRAWING_ORDER.get(area[0], 0)),
        track=_paths(shapely.get_parts(drawn(lines))),
        dots=_dots(candidates, to_pixels(lonlat(candidates))),
        bar_m=bar_m,
        bar_px=round(bar_m * px_per_m, 1),
    )
