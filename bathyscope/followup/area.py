"""Parallel side-scan lines that cover an area."""

from dataclasses import dataclass

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array, polygon_parts
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.errors import LimitError
from bathyscope.followup.geometry import axes, least_rectangles, long_axes
from bathyscope.sources.placing import as_area, comparable
from bathyscope.vector.layer import Layer

USED_RANGE = 0.8  # the share of the range that a plan relies on; the rest is overlap
MAX_LINES = 10_000


@dataclass(frozen=True)
class SearchArea:
    shape: shapely.Geometry  # in metres east and north
    crs: CRS

    def to_lonlat(self, points: Array) -> Array:
        return project(points, self.crs, WGS84)


def search_area(layer: Layer) -> SearchArea:
    polygons = as_area(comparable(layer, True, "The map"))
    lon, lat = polygons.in_crs(WGS84).centres()[0]
    crs = parse_crs(f"+proj=aeqd +lon_0={lon} +lat_0={lat} +datum=WGS84")
    return SearchArea(shapely.union_all(shapely.make_valid(polygons.in_crs(crs).geometry)), crs)


def lengthwise_deg(shape: shapely.Geometry) -> float:
    return float(long_axes(least_rectangles(np.array([shape])))[0][0])


def turned[Shapes: (shapely.Geometry, Array)](shapes: Shapes, heading_deg: float) -> Shapes:
    """With x along the heading, and y to the right of it."""
    result: Shapes = shapely.transform(shapes, lambda xy: xy @ axes(heading_deg).T)
    return result


def refuse_too_many(count: int) -> None:
    if count > MAX_LINES:
        raise LimitError(t"The area needs {count:,} lines, and the limit is {MAX_LINES:,}. Check its CRS and --range.")


def stretches(pieces: Array, run_in_m: float) -> list[list[float]]:
    """The least and greatest x of each group of pieces that one line takes, as their run-ins meet."""
    groups: list[list[float]] = []
    for low, high in sorted(shapely.bounds(pieces)[:, ::2].tolist()):
        if groups and low <= groups[-1][1] + 2 * run_in_m:
            groups[-1][1] = max(high, groups[-1][1])
        else:
            groups.append([low, high])
    return groups


def covering_lines(area: shapely.Geometry, heading_deg: float, range_m: float, twice: bool, run_in_m: float) -> Array:
    """Ends of shape (line, end, xy), in the area's metres. A line stops where its strip leaves the area."""
    area = turned(area, heading_deg)
    start, left, end, right = area.bounds
    spacing_m = 2 * USED_RANGE * range_m
    count = max(1, int(np.ceil((right - left) / spacing_m - 1e-9)))
    refuse_too_many(2 * count if twice else count)
    steps = np.arange(2 * count + 1) / 2 if twice else np.arange(count) + 0.5
    lines = []
    for across in (left + right - count * spacing_m) / 2 + steps * spacing_m:
        strip = polygon_parts(area & shapely.box(start, across - spacing_m / 2, end, across + spacing_m / 2))
        lines += [[(low - run_in_m, across), (high + run_in_m, across)] for low, high in stretches(strip, run_in_m)]
    return np.asarray(np.array(lines) @ axes(heading_deg))
