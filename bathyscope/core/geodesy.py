"""Measuring on the ground, whatever the CRS."""

from functools import lru_cache

import numpy as np
from pyproj import CRS, Geod, Transformer
from pyproj.exceptions import CRSError

from bathyscope.core.boxes import Array, touching
from bathyscope.errors import SettingsError

WGS84 = CRS.from_epsg(4326)
GEOD = Geod(ellps="WGS84")
SHORTEST_DEGREE_M = 110_000.0
# Where no shift to WGS 84 is known. Datums on its ellipsoid are all close to it; older ones lie hundreds of metres off.
UNKNOWN_MODERN_DATUM_M, UNKNOWN_OLD_DATUM_M = 3.0, 500.0


@lru_cache(maxsize=64)
def parse_crs(text: str) -> CRS:
    try:
        return CRS.from_user_input(text)
    except CRSError as error:
        raise SettingsError(t"{text[:80]!r} is not a CRS. Give one such as EPSG:32633.") from error


def on_earth(crs: CRS | None) -> bool:
    return crs is not None and (crs.is_geographic or crs.is_projected)


@lru_cache(maxsize=64)
def _transformer(source: CRS, target: CRS) -> Transformer:
    return Transformer.from_crs(source, target, always_xy=True)


def project(xy: Array, source: CRS, target: CRS) -> Array:
    """Points of shape (..., 2) in another CRS; NaN where they have no place in it."""
    if source is target or source == target or not xy.size:
        return xy
    points = np.stack(_transformer(source, target).transform(xy[..., 0].ravel(), xy[..., 1].ravel()), axis=-1)
    return np.where(np.isfinite(points), points, np.nan).reshape(xy.shape)


@lru_cache(maxsize=64)
def _on_wgs84(crs: CRS) -> bool:
    return crs.geodetic_crs is None or crs.geodetic_crs.equals(WGS84, ignore_axis_order=True)


def datum_error_m(crs: CRS, xy: Array) -> float:
    """The error of the shift that PROJ makes from this CRS to WGS 84 at one point."""
    if _on_wgs84(crs):
        return 0.0
    transformer = _transformer(crs, WGS84)
    if transformer.name == "unknown":  # PROJ has several shifts, and chooses by the place
        transformer.transform(*xy)
        transformer = transformer.get_last_used_operation()
    if transformer.accuracy >= 0:
        return float(transformer.accuracy)
    modern = crs.ellipsoid is None or abs(crs.ellipsoid.semi_major_metre - GEOD.a) < 1
    return UNKNOWN_MODERN_DATUM_M if modern or crs.is_bound else UNKNOWN_OLD_DATUM_M


def near_meridian(lonlat: Array, lon: float | Array = 0.0) -> Array:
    """The same points, with longitudes within 180 degrees of `lon`."""
    turns = np.round((lonlat[..., 0] - lon) / 360)
    return np.stack([lonlat[..., 0] - 360 * turns, lonlat[..., 1]], axis=-1)


def offsets_m(start: Array, end: Array) -> Array:
    """Metres east and north from each point to one nearby, given as longitude and latitude."""
    lat = np.radians((start[..., 1] + end[..., 1]) / 2)
    bend = 1 - GEOD.es * np.sin(lat) ** 2
    east = np.radians((end[..., 0] - start[..., 0] + 180) % 360 - 180) * GEOD.a * np.cos(lat) / np.sqrt(bend)
    north = np.radians(end[..., 1] - start[..., 1]) * GEOD.a * (1 - GEOD.es) / bend**1.5
    return np.stack([east, north], axis=-1)


def lengths(vectors: Array) -> Array:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def pairs_within(a: Array, b: Array, radius_m: Array) -> tuple[Array, Array]:
    """Rows of `a` and `b` (longitude, latitude) that may be within `radius_m` of the point in `a`."""
    rows, columns = (np.flatnonzero(np.isfinite(points).all(1)) for points in (a, b))
    if not len(rows) or not len(columns):
        return rows[:0], columns[:0]
    here, there = near_meridian(a[rows], a[rows[0], 0]), near_meridian(b[columns], a[rows[0], 0])
    reach = radius_m[rows, None] / SHORTEST_DEGREE_M / np.c_[np.cos(np.radians(here[:, 1])), np.ones(len(here))]
    i, j = touching(np.c_[here - reach, here + reach], np.c_[there, there])
    return rows[i], columns[j]


def utm_at(lon: float, lat: float) -> CRS:
    return parse_crs(f"EPSG:{(32601 if lat >= 0 else 32701) + int((lon + 180) % 360 // 6)}")


def moved_m(start: Array, offsets: Array) -> Array:
    """The points that lie so many metres east and north of one."""
    lon, lat = np.broadcast_to(start, offsets.shape).T
    return np.column_stack(GEOD.fwd(lon, lat, np.degrees(np.arctan2(*offsets.T)), lengths(offsets))[:2])
