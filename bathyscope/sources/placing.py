"""Put a user's layer on a raster, whatever the two CRSs."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, near_meridian, on_earth, project
from bathyscope.core.messages import get_logger
from bathyscope.errors import TableError
from bathyscope.sources.georef import Georef
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

POLYGON = 3  # shapely's type id


def comparable(layer: Layer, placed: bool, other: str) -> Layer:
    """The layer, with a CRS if and only if `other` is on the map."""
    if not placed:
        if on_earth(layer.crs):
            raise TableError(
                t"{other} has no CRS, so {layer.origin} cannot be placed on it. Set the layer's CRS in QGIS, or "
                t"pass --crs."
            )
        return replace(layer, crs=None)
    if on_earth(layer.crs):
        return layer
    if len(layer) and not (np.abs(shapely.total_bounds(layer.geometry)) <= (360, 90, 360, 90)).all():
        raise TableError(
            t"{layer.origin} names no CRS, and its coordinates are not degrees. Pass --table-crs, or save it with one."
        )
    return replace(layer, crs=WGS84)


def polygon_parts(geometry: Array | shapely.Geometry) -> Array:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return np.asarray(parts[(shapely.get_type_id(parts) == POLYGON) & ~shapely.is_empty(parts)])


def as_area(layer: Layer) -> Layer:
    """Valid polygons, from a layer that must have some."""
    parts = polygon_parts(layer.geometry)
    if layer.crs is not None and layer.crs.is_geographic:
        for index in np.flatnonzero(np.diff(shapely.bounds(parts)[:, ::2])[:, 0] > 340):
            if (np.abs(shapely.get_coordinates(parts[index])[:, 0]) % 180 > 170).all():  # across the antimeridian
                parts[index] = shapely.transform(parts[index], lambda xy: near_meridian(xy, 180))
    parts = polygon_parts(shapely.make_valid(parts))
    if not len(parts):
        raise TableError(t"{layer.origin} holds no polygons, so it marks no area.")
    return Layer(parts, {}, layer.crs, layer.origin)


def shapes_in_pixels(shapes: Array, layer: Layer, georef: Georef) -> Array:
    return np.asarray(shapely.transform(shapes, lambda xy: georef.to_pixels(xy, layer.crs)))


def surroundings(layer: Layer, georef: Georef) -> list[Array]:
    """Boxes in the layer's coordinates that hold the raster. What lies outside may have no place in its CRS."""
    border = shapely.get_coordinates(shapely.box(0, 0, *georef.size).segmentize(max(georef.size) / 16))
    xy = georef.to_map(border)
    turns = [0]
    if layer.crs is not None and georef.crs is not None:
        xy = project(xy, georef.crs, layer.crs)
        xy = xy[np.isfinite(xy).all(axis=1)]
        if layer.crs.is_geographic and len(xy):
            xy, turns = near_meridian(xy, xy[len(xy) // 8, 0]), [0, -360, 360]
    if not len(xy):
        return []
    margin = 0.05 * np.ptp(xy, axis=0)
    return [np.r_[xy.min(axis=0) - margin, xy.max(axis=0) + margin] + (turn, 0, turn, 0) for turn in turns]


def near_raster(layer: Layer, georef: Georef) -> Layer:
    windows = shapely.union_all([shapely.box(*bounds) for bounds in surroundings(layer, georef)])
    return layer.rows(shapely.intersects(windows, shapely.envelope(layer.geometry)))


def region_in_pixels(area: Layer, georef: Georef, name: str) -> shapely.Geometry:
    area = comparable(area, georef.placed, name)
    pieces = []
    for bounds in surroundings(area, georef):
        window = shapely.box(*bounds)
        near = polygon_parts(shapely.intersection(area.geometry[shapely.intersects(window, area.geometry)], window))
        # An edge that is straight in the layer's CRS is curved in the raster's.
        pieces += list(shapes_in_pixels(shapely.segmentize(near, window.length / 400), area, georef))
    return shapely.union_all(shapely.make_valid(pieces)).intersection(shapely.box(0, 0, *georef.size))
