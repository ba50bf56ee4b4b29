"""Place a downward drone photo on the map from its GPS, height and gimbal tags."""

import logging
import math
from itertools import product

import numpy as np
from rasterio.io import DatasetReader

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import GEOD, WGS84, project, utm_at
from bathyscope.core.messages import message
from bathyscope.sources.drone_tags import DroneTags, read_tags
from bathyscope.sources.georef import Georef, PointMap
from bathyscope.sources.source import Remark

KIND = "drone photo"
MAX_TILT_DEG = 30.0
UNKNOWN_TILT_DEG = 45.0  # allowed for where the tags give none
FILM_DIAGONAL_MM = math.hypot(36, 24)
LOWEST_RAY = 0.1  # of a ray's length that points down: a flatter one is taken to end ten heights away
# Assumed 95% errors of a consumer drone. The height is above the take-off point, not the water.
GPS_ERROR_M, TILT_ERROR_DEG, HEADING_ERROR_DEG, HEIGHT_ERROR = 5.0, 3.0, 10.0, 0.15
QUARTER_TURNS = (0.0, 90.0, 180.0, 270.0)


def _to_rays(size: tuple[int, int], focal_px: float, tilt_deg: float, roll_deg: float) -> Array:
    """The matrix from a pixel to its ray: to the right, ahead, and down."""
    roll, tilt = math.radians(roll_deg), math.radians(tilt_deg)
    in_camera = np.array([[1, 0, -size[0] / 2], [0, -1, size[1] / 2], [0, 0, focal_px]])
    rolled = np.array([[math.cos(roll), math.sin(roll), 0], [-math.sin(roll), math.cos(roll), 0], [0, 0, 1]])
    tilted = np.array([[1, 0, 0], [0, math.cos(tilt), math.sin(tilt)], [0, -math.sin(tilt), math.cos(tilt)]])
    return np.asarray(tilted @ rolled @ in_camera)


def _placement(tags: DroneTags, height_m: float, heading_deg: float, to_rays: Array) -> tuple[PointMap, PointMap]:
    """From pixels to the local UTM zone, and back."""
    metre_away = [GEOD.fwd(tags.lon, tags.lat, heading_deg + turn, 1.0)[:2] for turn in (90, 0)]
    below, right, ahead = project(np.array([(tags.lon, tags.lat), *metre_away]), WGS84, utm_at(tags.lon, tags.lat))
    to_ground = height_m * np.c_[right - below, ahead - below]

    def forward(px: Array) -> Array:
        rays = np.c_[px, np.ones(len(px))] @ to_rays.T
        down = np.maximum(rays[:, 2], LOWEST_RAY * np.linalg.norm(rays, axis=1))
        return np.asarray(rays[:, :2] / down[:, None] @ to_ground.T + below)

    def backward(xy: Array) -> Array:
        px = np.c_[(xy - below) @ np.linalg.inv(to_ground).T, np.ones(len(xy))] @ np.linalg.inv(to_rays).T
        return np.asarray(px[:, :2] / px[:, 2:])

    return forward, backward


def _headings(tags: DroneTags, remarks: list[Remark]) -> list[float]:
    """Each heading that may be the true one, the likeliest first."""
    if tags.yaw is None and tags.body_yaw is None:
        remarks.append(Remark(message(t"Its tags give no heading, so pos_err_m is large."), logging.WARNING))
        return list(QUARTER_TURNS)
    if tags.yaw is None or tags.body_yaw is None:
        return [tags.yaw or tags.body_yaw or 0.0]
    body = tags.body_yaw - tags.roll  # looking down, a roll turns the picture as a yaw does
    if abs((tags.yaw - body + 180) % 360 - 180) <= HEADING_ERROR_DEG:
        return [tags.yaw]
    text = message(t"The headings of its camera and its aircraft disagree, so pos_err_m allows for both.")
    remarks.append(Remark(text, logging.WARNING))
    return [body, tags.yaw] if tags.yaw == 0 else [tags.yaw, body]  # some drones count the camera's from their nose


def _focal_lengths_px(tags: DroneTags, focal_35mm: float, size: tuple[int, int]) -> list[float]:
    """With and without the digital zoom, the likelier first."""
    long_side, short_side = max(size), min(size)
    if long_side / short_side >= 1.6:  # the equivalent length is for the whole sensor, of which this is a crop
        short_side = round(0.75 * long_side)
    stated = focal_35mm / FILM_DIAGONAL_MM * math.hypot(long_side, short_side)
    both = list(dict.fromkeys([stated, stated * tags.zoom]))
    return both if tags.focal_holds_zoom else both[::-1]


def _not_placed(why: str) -> tuple[None, list[Remark]]:
    return None, [Remark(message(t"It is not placed on the map, because {why}."), logging.WARNING)]


def place_photo(dataset: DatasetReader) -> tuple[Georef | None, list[Remark]]:
    """The photo's place, if its tags give one, and what the user should know of it."""
    tags = read_tags(dataset.tags(), "".join(dataset.tags(ns="xml:XMP").values()))
    if tags is None:
        return None, []
    if not tags.height_m or tags.height_m < 0 or not tags.focal_35mm:
        return _not_placed(message(t"its tags lack the height above ground or the 35 mm focal length"))
    tilts = [0.0, UNKNOWN_TILT_DEG] if tags.pitch is None else [tags.pitch + 90]
    if (tilt_deg := abs(tilts[0])) > MAX_TILT_DEG:
        return _not_placed(message(t"the camera looks {tilt_deg:.0f} degrees away from straight down"))

    size = (dataset.width, dataset.height)
    remarks = [Remark(message(t"It is placed by its GPS tags, which is rough: see pos_err_m."))]
    if tags.pitch is None:
        text = message(t"Its tags give no tilt. It is placed as if it looked straight down, and pos_err_m is large.")
        remarks.append(Remark(text, logging.WARNING))
    turns: tuple[float, ...] = QUARTER_TURNS[:1]
    if tags.edited or size[1] > size[0]:  # a viewer that turns a photo saves it with the tags of the unturned one
        text = message(t"It was edited after the flight and may be turned, so pos_err_m is large. Use the original.")
        remarks.append(Remark(text, logging.WARNING))
        turns = QUARTER_TURNS
    focal_lengths = _focal_lengths_px(tags, tags.focal_35mm, size)
    (forward, backward), *others = [
        _placement(tags, tags.height_m, heading, _to_rays(size, focal_px, tilt, tags.roll + turn))
        for heading, focal_px, tilt, turn in product(_headings(tags, remarks), focal_lengths, tilts, turns)
    ]

    widest = math.atan(math.hypot(*size) / 2 / min(focal_lengths)) + math.radians(tilt_deg)
    reach_m = tags.height_m * math.tan(min(widest, math.acos(LOWEST_RAY)))
    accuracy_m = math.hypot(
        GPS_ERROR_M,
        tags.height_m * math.radians(TILT_ERROR_DEG),
        reach_m * math.radians(HEADING_ERROR_DEG),
        reach_m * HEIGHT_ERROR,
    )
    alternatives = tuple(other for other, _ in others)
    crs = utm_at(tags.lon, tags.lat)
    return Georef(KIND, size, forward, backward, crs, accuracy_m=accuracy_m, alternatives=alternatives), remarks
