"""Put a user's layer on a raster, whatever the two CRSs."""

from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, polygon_parts
from bathyscope.core.geodesy import WGS84, near_meridian, on_earth, parse_crs
from bathyscope.core.messages import message
from bathyscope.errors import SettingsError, TableError
from bathyscope.sources.georef import Georef
from bathyscope.vector.layer import Layer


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


def rectangle(bounds: tuple[float, float, float, float], crs: str | None) -> Layer:
    """The setting --extent as an area."""
    if not (bounds[0] < bounds[2] and bounds[1] < bounds[3]):
        raise SettingsError(t"--extent is xmin,ymin,xmax,ymax, and this one has no area.")
    origin = message(t"the extent") if crs else message(t"the extent, with no --extent-crs")
    return Layer(np.array([shapely.box(*bounds)]), {}, parse_crs(crs) if crs else None, origin)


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


def near_raster(layer: Layer, georef: Georef) -> Layer:
    windows = shapely.union_all(georef.surroundings(layer.crs))
    return layer.rows(shapely.intersects(windows, shapely.envelope(layer.geometry)))


def region_in_pixels(area: Layer, georef: Georef, name: str) -> shapely.Geometry:
    area = comparable(area, georef.placed, name)
    return georef.pixels_within(area.geometry, area.crs)
