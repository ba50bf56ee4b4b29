"""Where the towfish was, and which way it pointed, at each ping."""

from dataclasses import dataclass

import cv2
import numpy as np
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, lengths, near_meridian, parse_crs, project, utm_at
from bathyscope.core.messages import get_logger
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.xtf import Recording

log = get_logger(__name__)

SMOOTH_PINGS = 7.0
WILD_FIX_M = 100.0  # from the median of its neighbours
MAX_CRAB_DEG = 45.0


@dataclass(frozen=True)
class Track:
    crs: CRS
    position: Array
    ahead: Array  # unit vectors


def smoothed(values: Array, sigma: float) -> Array:
    """Along the first axis, without pulling the ends inward."""
    margin = int(4 * sigma) + 1
    padded = np.pad(values.reshape(len(values), -1), ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    kernel = cv2.getGaussianKernel(2 * margin + 1, sigma)
    return cv2.filter2D(padded, -1, kernel)[margin:-margin].reshape(values.shape)


def running_median(values: Array, reach: int) -> Array:
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect")
    return np.asarray(np.median(np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0), axis=-1))


def _fixes(recording: Recording, whose: str) -> Array:
    xy = np.c_[recording.facts[f"{whose}Xcoordinate"], recording.facts[f"{whose}Ycoordinate"]]
    return np.where(xy.any(axis=1, keepdims=True), xy, np.nan)


def _between_fixes(xy: Array, name: str) -> Array:
    """A position for every ping. A fix repeats until the next one comes, so it counts where it first appears."""
    rows = np.flatnonzero(np.isfinite(xy).all(axis=1))
    rows = rows[np.r_[True, np.diff(xy[rows], axis=0).any(axis=1)]]
    if len(rows) >= 5:
        rows = rows[lengths(xy[rows] - running_median(xy[rows], 2)) < WILD_FIX_M]
    if len(rows) < 2:
        raise ImageryError(t"The position in {name} never changes, so the line cannot be laid on the map.")
    pings = np.arange(len(xy))
    inside = np.column_stack([np.interp(pings, rows, axis) for axis in xy[rows].T])
    for end, other, beyond in (
        (0, min(5, len(rows) - 1), pings < rows[0]),
        (-1, max(-6, -len(rows)), pings > rows[-1]),
    ):
        speed = (xy[rows[other]] - xy[rows[end]]) / (rows[other] - rows[end])
        inside[beyond] += np.outer(pings[beyond] - rows[end], speed)
    return smoothed(inside, SMOOTH_PINGS)


def _course(position: Array) -> Array:
    steps = smoothed(np.gradient(position, axis=0), 3 * SMOOTH_PINGS)
    return np.asarray(steps / np.maximum(lengths(steps), 1e-9)[:, None])


def _astern(position: Array, layback_m: Array) -> Array:
    """A towfish follows in the ship's wake."""
    run = np.r_[0, np.cumsum(lengths(np.diff(position, axis=0)))]
    behind = run - layback_m
    on_track = np.column_stack([np.interp(behind, run, axis) for axis in position.T])
    return np.asarray(on_track + np.minimum(behind, 0)[:, None] * _course(position)[0])


def _layback_m(recording: Recording) -> Array:
    facts = recording.facts
    by_cable = np.sqrt(np.maximum(facts["CableOut"] ** 2 - facts["SensorDepth"] ** 2, 0))
    return smoothed(running_median(facts["Layback"] if facts["Layback"].any() else by_cable, 5), SMOOTH_PINGS)


def _true_north(position: Array, crs: CRS) -> Array:
    here = project(position[:1], crs, WGS84)
    north = project(here + (0, 1e-5), WGS84, crs)[0] - position[0]
    return np.asarray(north / lengths(north))


def follow(recording: Recording, crs: str | None, layback_m: float | None) -> Track:
    name = recording.path.name
    fish, ship = _fixes(recording, "Sensor"), _fixes(recording, "Ship")
    has_fish, has_ship = (bool(np.isfinite(xy).any()) for xy in (fish, ship))
    if not has_fish and not has_ship:
        raise ImageryError(t"{name} holds no positions, so the line cannot be laid on the map.")
    if not recording.in_degrees and not crs:
        raise ImageryError(t"{name} holds eastings and northings and names no CRS. Pass --crs.")
    # Many programs store the ship's position as the sensor's, and leave the layback to whoever reads it.
    tracked = has_fish and has_ship and np.nanmedian(lengths(fish - ship)) > (5e-6 if recording.in_degrees else 0.5)
    use_fish = not has_ship or (tracked and layback_m is None)
    source = WGS84 if recording.in_degrees else parse_crs(str(crs))
    lonlat = project(fish if use_fish else ship, source, WGS84)
    known = lonlat[np.isfinite(lonlat).all(axis=1) & (np.abs(lonlat[:, 1]) <= 90)]
    if not len(known):
        raise ImageryError(t"The positions in {name} do not fit {source.name}.")
    utm = utm_at(*np.median(near_meridian(known, known[0, 0]), axis=0))
    position = _between_fixes(project(lonlat, WGS84, utm), name)
    behind = np.full(len(position), layback_m) if layback_m is not None else _layback_m(recording) * (not tracked)
    if behind.any():
        log.info(t"{name}: the towfish is placed {np.median(behind):.1f} m astern of the recorded position.")
        position = _astern(position, behind)
    course, north = _course(position), _true_north(position, utm)
    angle = np.radians(recording.facts["SensorHeading"])[:, None]
    pointing = smoothed(np.cos(angle) * north + np.sin(angle) * (north[1], -north[0]), SMOOTH_PINGS)
    pointing /= np.maximum(lengths(pointing), 1e-9)[:, None]
    # A compass that is absent or broken would swing the swath round, or swap its sides.
    sound = angle.any() and np.median((pointing * course).sum(axis=1)) > np.cos(np.radians(MAX_CRAB_DEG))
    return Track(utm, position, pointing if sound else course)
