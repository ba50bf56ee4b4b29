"""Where the transducer was at each ping, which way it pointed, and how sure that is."""

import numpy as np
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, lengths, near_meridian, parse_crs, project, utm_at
from bathyscope.core.messages import get_logger
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.fixes import Stretch, ping_clock, stretches
from bathyscope.sources.sonar.recording import Recording
from bathyscope.sources.sonar.series import interpolated, running_median, smoothed
from bathyscope.sources.source import SonarReading

log = get_logger(__name__)

# 95% errors. No format records them, so they are cautious figures.
GPS_ERROR_M = 5.0
HUMMINBIRD_DATUM_ERROR_M = 5.0  # its projection is not published, and the two likely ones differ by this much
LAYBACK_ERROR_SHARE = 0.2
COMPASS_ERROR_DEG, COURSE_ERROR_DEG = 5.0, 10.0  # of the heading, with a compass and from the track alone
ADRIFT_ERROR_RAD = 2.0  # a contact may then lie on any side of the boat

WORST_COMPASS_DEG = 12.0  # its median scatter about the course, once the steady bias is gone
BIAS_OVER_M = 30.0
LONGEST_BLANK_M = 50.0  # a longer gap takes up this much of a line's picture

# One ping that has a place. Vectors are east and north in the line's CRS.
PLACE = np.dtype(
    [
        ("ping", "i4"),  # its row in the recording
        ("along_m", "f8"),
        ("position", "f8", 2),
        ("ahead", "f8", 2),  # a unit vector
        ("stretch", "i4"),
        ("doubtful", "?"),  # the fix was lost, or the boat too slow for its track to give a heading
        ("error_m", "f4"),  # what towing and a lost fix add to the error of the GPS
        ("heading_error_rad", "f4"),
    ]
)


def gps_error_m(recording: Recording) -> float:
    return float(np.hypot(GPS_ERROR_M, HUMMINBIRD_DATUM_ERROR_M * (recording.format == "Humminbird")))


def to_starboard(ahead: Array) -> Array:
    return ahead[..., ::-1] * (1, -1)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(lengths(vectors), 1e-12)[..., None]


def north_at(position: Array, crs: CRS) -> float:
    """The bearing of true north on the grid, in radians."""
    east, north = project(project(position, crs, WGS84) - (0, 1e-5), WGS84, crs) - position
    return float(np.arctan2(-east, -north))


def navigate(recording: Recording, crs: str | None, mounting: SonarReading) -> tuple[CRS, Array]:
    """The line's UTM zone, and a row of PLACE for each ping that can be placed. `crs` is that of plain coordinates."""
    name, pings = recording.path.name, recording.pings
    utm, sensor, ship = _in_utm(recording, crs)
    xy, layback_m, error_m = _towing(pings, sensor, ship, mounting.layback_m)
    if layback_m.any():
        log.info(t"{name}: the towfish is placed {np.median(layback_m):.1f} m astern of the recorded position.")
    parts: list[Array] = []
    for stretch in stretches(xy, ping_clock(pings["time_s"], recording.numbers)):
        places = _places(stretch, layback_m[stretch.pings], pings["heading_deg"][stretch.pings], utm, recording.reach_m)
        places["stretch"] = len(parts)
        places["error_m"] = np.hypot(error_m[stretch.pings], stretch.lost_m)
        ahead = places["ahead"]
        places["position"] += mounting.forward_m * ahead + mounting.starboard_m * to_starboard(ahead)
        if parts:
            gap_m = lengths(places["position"][0] - parts[-1]["position"][-1])
            places["along_m"] += parts[-1]["along_m"][-1] + np.clip(gap_m, 1.0, LONGEST_BLANK_M)
        parts.append(places)
    if sum(np.ptp(places["along_m"]) for places in parts) < 1:
        raise ImageryError(t"The position in {name} hardly changes, so there is no line to lay on the map.")
    return utm, np.concatenate(parts)


def _in_utm(recording: Recording, crs: str | None) -> tuple[CRS, Array, Array]:
    """The zone, and the recorded positions of the sensor and of the ship in it: NaN where there is none."""
    name, pings = recording.path.name, recording.pings
    xy = np.stack([pings["sensor_xy"], pings["ship_xy"]])
    xy[~xy.any(axis=2)] = np.nan
    has_fix = np.isfinite(xy).any(axis=(0, 2))
    if not has_fix.any():
        raise ImageryError(t"{name} holds no positions, so it cannot be laid on the map. Record with a GPS fix.")
    if pings["in_degrees"][has_fix].mean() > 0.5:
        source = WGS84
    elif crs:
        source = parse_crs(crs)
    else:
        raise ImageryError(t"{name} holds eastings and northings and names no CRS. Pass --crs.")
    lonlat = project(xy, source, WGS84)
    known = lonlat[(np.abs(lonlat) <= (360, 90)).all(axis=2)]
    if not len(known):
        raise ImageryError(t"The positions in {name} do not fit {source.name}. Check --crs.")
    utm = utm_at(*np.median(near_meridian(known, known[len(known) // 2, 0]), axis=0))
    sensor, ship = project(lonlat, WGS84, utm)
    return utm, sensor, ship


def _towing(pings: Array, sensor: Array, ship: Array, given_m: float | None) -> tuple[Array, Array, Array]:
    """The positions to follow, how far astern of them the transducer was, and the error that towing adds."""
    on_sensor, on_ship = np.isfinite(sensor).all(axis=1), np.isfinite(ship).all(axis=1)
    has_sensor, has_ship = on_sensor.sum() > on_ship.sum() / 2, on_ship.sum() > on_sensor.sum() / 2
    none = np.zeros(len(pings))
    if given_m is not None:
        return ship if has_ship else sensor, none + given_m, none + LAYBACK_ERROR_SHARE * given_m
    depth_m = pings["sensor_depth_m"].clip(0)
    has_layback = np.mean(pings["layback_m"] != 0) > 0.1
    by_cable_m = np.sqrt(np.maximum(pings["cable_m"] ** 2 - depth_m**2, 0))
    layback_m = _steady(np.abs(pings["layback_m"]) if has_layback else by_cable_m)
    error_m = np.maximum(LAYBACK_ERROR_SHARE * layback_m, 0.5 * _steady(depth_m))
    if not has_sensor:
        return ship, layback_m, error_m
    both = on_sensor & on_ship
    if has_ship and both.any():
        # Many programs store the ship's position as the sensor's, and leave the layback to whoever reads it.
        placed_already = np.median(lengths(sensor[both] - ship[both])) > 0.5 * np.median(layback_m)
        return sensor, none if placed_already else layback_m, error_m
    # In XTF a layback belongs to the sensor's position. A cable length is only noted, and may be in it or not.
    return (sensor, layback_m, error_m) if has_layback else (sensor, none, np.maximum(error_m, layback_m))


def _steady(values: Array) -> Array:
    """A slowly changing measurement without its dropouts, which are 0, and its spikes."""
    known = np.flatnonzero(values)
    if len(known) < len(values) / 10:
        return np.zeros(len(values))
    return smoothed(running_median(np.interp(np.arange(len(values)), known, values[known]), 5), 20)


def _places(stretch: Stretch, layback_m: Array, compass_deg: Array, crs: CRS, reach_m: float) -> Array:
    position = stretch.position
    if layback_m.any():  # a towfish follows in the ship's wake
        run_m = _run_m(position)
        behind_m = run_m - layback_m
        start = unit(interpolated(np.array(10.0), run_m, position) - position[0])
        position = interpolated(behind_m, run_m, position) + np.outer(np.minimum(behind_m, 0), start)
    places = np.zeros(len(position), PLACE)
    places["ping"] = stretch.pings
    places["position"] = position
    places["along_m"] = _run_m(position)
    compass = np.radians(compass_deg) + north_at(position[0], crs) if compass_deg.any() else None
    heading, places["heading_error_rad"] = _heading(places["along_m"], position, compass, reach_m)
    places["ahead"] = np.c_[np.sin(heading), np.cos(heading)]
    places["doubtful"] = (stretch.lost_m > 0) | stretch.adrift
    places["heading_error_rad"][stretch.adrift] = ADRIFT_ERROR_RAD
    return places


def _run_m(position: Array) -> Array:
    return np.asarray(np.r_[0, np.cumsum(lengths(np.diff(position, axis=0)) + 1e-9)])


def _heading(along_m: Array, position: Array, compass: Array | None, reach_m: float) -> tuple[Array, Array]:
    """The grid bearing of each ping and its error, in radians.

    A compass shows how the boat yaws, but its steady difference from the track is taken for bias. That difference may
    be a true crab angle too, so it counts as error.
    """
    grid_m = np.linspace(0, along_m[-1], int(min(along_m[-1] * 4, 4 * len(along_m))) + 2)

    def over(values: Array, metres: float) -> Array:
        return smoothed(values, min(metres / grid_m[1], len(grid_m)))

    east, north = np.gradient(over(interpolated(grid_m, along_m, position), max(3.0, reach_m / 6)), axis=0).T
    heading = np.unwrap(np.arctan2(east, north))
    error = np.full(len(grid_m), np.radians(COURSE_ERROR_DEG))
    if compass is not None:
        off = np.interp(grid_m, along_m, np.unwrap(compass)) - heading
        usual = np.angle(np.exp(1j * off).mean())
        off = (off - usual + np.pi) % (2 * np.pi) - np.pi
        if np.median(np.abs(off)) < np.radians(WORST_COMPASS_DEG):
            off = off.clip(-0.5, 0.5)
            drift = over(np.pad(off, len(off), "reflect"), BIAS_OVER_M)[len(off) : -len(off)]
            heading = heading + over(off - drift, max(1.5, reach_m / 20))
            # Past 45 degrees it is no crab angle, but a compass that is mounted askew.
            bias = np.abs(usual + drift) if abs(usual) < np.pi / 4 else error
            error = np.hypot(np.radians(COMPASS_ERROR_DEG), bias)
    return np.interp(along_m, grid_m, heading), np.interp(along_m, grid_m, error)
