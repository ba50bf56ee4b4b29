"""Headings, and a flat map on which to plan with them."""

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import GEOD, lengths, parse_crs
from bathyscope.errors import LimitError

HIGHEST_LATITUDE = 88.0


def mercator_around(lonlat: Array) -> CRS:
    """A map that has north up and true angles everywhere, and whose edge is as far from these points as can be."""
    lon, lat = lonlat.reshape(-1, 2).T
    if np.abs(lat).max() > HIGHEST_LATITUDE:
        raise LimitError(
            t"A position lies at latitude {np.abs(lat).max():.1f}, and the limit for a plan is {HIGHEST_LATITUDE:g}. "
            t"Check that longitude and latitude are not swapped."
        )
    lon = np.sort(lon % 360)
    gaps = np.diff(lon, append=lon[0] + 360)
    edge = lon[gaps.argmax()] + gaps.max() / 2
    return parse_crs(f"+proj=merc +lon_0={edge % 360 - 180:.0f} +datum=WGS84")


def mercator_scale(lat: Array) -> Array:
    """The units of that map in a metre on the ground."""
    return np.asarray(np.sqrt(1 - GEOD.es * np.sin(np.radians(lat)) ** 2) / np.cos(np.radians(lat)))


def axes(heading_deg: float | Array) -> Array:
    """For each heading, the unit vectors ahead and to the right, as rows of east and north."""
    sin, cos = np.sin(np.radians(heading_deg)), np.cos(np.radians(heading_deg))
    return np.stack([sin, cos, cos, -sin], axis=-1).reshape(*np.shape(sin), 2, 2)


def turn_deg(a_deg: float | Array, b_deg: float | Array) -> Array:
    """The angle from 0 to 90 between lines of these headings, whichever way each is run."""
    return np.asarray(np.abs((np.subtract(a_deg, b_deg) + 90) % 180 - 90))


def least_rectangles(shapes: Array) -> Array:
    """The corners of the least rectangle around each shape, as (shape, corner, xy). The shapes are in metres."""
    with_area = shapely.buffer(shapely.convex_hull(shapes), 1e-3, quad_segs=1)
    return np.asarray(shapely.get_coordinates(shapely.oriented_envelope(with_area)).reshape(-1, 5, 2)[:, :4])


def long_axes(corners: Array) -> tuple[Array, Array]:
    """The heading of each rectangle's long side, from 0 to 180, and its length over its width."""
    sides = np.diff(corners[:, :3], axis=1)
    side_lengths = lengths(sides)
    east, north = sides[np.arange(len(sides)), side_lengths.argmax(axis=1)].T
    return np.degrees(np.arctan2(east, north)) % 180, side_lengths.max(axis=1) / side_lengths.min(axis=1)
