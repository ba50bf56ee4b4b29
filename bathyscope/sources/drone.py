"""Place a downward drone photo on the map from its GPS, height and gimbal tags."""

import math
import re

import numpy as np
from rasterio.io import DatasetReader

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import GEOD, WGS84, project, utm_at
from bathyscope.sources.georef import Georef, Mapping

MAX_TILT_DEG = 30.0
FILM_DIAGONAL_MM = math.hypot(36, 24)
# Assumed 95% errors of a consumer drone. The height is above the take-off point, not the water.
GPS_ERROR_M, TILT_ERROR_DEG, HEADING_ERROR_DEG, HEIGHT_ERROR = 5.0, 3.0, 10.0, 0.15


def _xmp(text: str, *names: str) -> float | None:
    for name in names:
        if found := re.search(rf":{name}(?:=[\"']|>)\s*([-+]?\d+(?:\.\d*)?)", text):
            return float(found[1])
    return None


def _exif(tags: dict[str, str], name: str) -> float | None:
    """A number, or degrees, minutes and seconds as one."""
    parts = re.findall(r"\d+(?:\.\d*)?", tags.get(f"EXIF_{name}", ""))
    if not parts:
        return None
    value = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -value if tags.get(f"EXIF_{name}Ref") in ("S", "W") else value


def _homography(matrix: Array, before: Array, after: Array) -> Mapping:
    def apply(points: Array) -> Array:
        rays = np.c_[points - before, np.ones(len(points))] @ matrix.T
        return rays[:, :2] / rays[:, 2:] + after

    return apply


def place_photo(dataset: DatasetReader) -> Georef | str | None:
    """The photo's place; why it has none, if it carries a GPS position; or else None."""
    tags = dataset.tags()
    lon, lat = _exif(tags, "GPSLongitude"), _exif(tags, "GPSLatitude")
    if lon is None or lat is None or lon == lat == 0:
        return None
    xmp = "".join(dataset.tags(ns="xml:XMP").values())
    height_m = _xmp(xmp, "RelativeAltitude", "AboveGroundAltitude")
    heading = _xmp(xmp, "GimbalYawDegree", "FlightYawDegree")
    heading = _exif(tags, "GPSImgDirection") if heading is None else heading
    pitch, roll = _xmp(xmp, "GimbalPitchDegree"), _xmp(xmp, "GimbalRollDegree") or 0.0
    focal_mm = _exif(tags, "FocalLengthIn35mmFilm")
    if not height_m or height_m < 0 or heading is None or not focal_mm:
        return "its tags lack the height above ground, the heading or the 35 mm focal length"
    tilt_deg = 0.0 if pitch is None else pitch + 90
    if abs(tilt_deg) > MAX_TILT_DEG:
        return f"the camera looks {abs(tilt_deg):.0f} degrees away from straight down"

    width, height = dataset.width, dataset.height
    # The equivalent focal length is for the whole sensor, of which a 16:9 photo is a crop.
    long_side, short_side = max(width, height), min(width, height)
    focal_px = (
        focal_mm
        / FILM_DIAGONAL_MM
        * math.hypot(long_side, short_side if long_side / short_side < 1.6 else 0.75 * long_side)
    )
    r, t = math.radians(roll), math.radians(tilt_deg)
    to_ray = np.array([[1, 0, -width / 2], [0, -1, height / 2], [0, 0, focal_px]])  # right, ahead, down
    rolled = np.array([[math.cos(r), math.sin(r), 0], [-math.sin(r), math.cos(r), 0], [0, 0, 1]])
    tilted = np.array([[1, 0, 0], [0, math.cos(t), math.sin(t)], [0, -math.sin(t), math.cos(t)]])
    crs = utm_at(lon, lat)
    metre_away = [GEOD.fwd(lon, lat, heading + turn, 1.0)[:2] for turn in (90, 0)]
    below, right, ahead = project(np.array([(lon, lat), *metre_away]), WGS84, crs)
    to_ground = np.eye(3)
    to_ground[:2, :2] = height_m * np.c_[right - below, ahead - below]
    matrix = to_ground @ tilted @ rolled @ to_ray

    reach_m = height_m * math.tan(math.atan(math.hypot(width, height) / 2 / focal_px) + abs(t))
    accuracy_m = math.hypot(
        GPS_ERROR_M,
        height_m * math.radians(TILT_ERROR_DEG),
        reach_m * math.radians(HEADING_ERROR_DEG),
        reach_m * HEIGHT_ERROR,
    )
    forward, backward = _homography(matrix, np.zeros(2), below), _homography(np.linalg.inv(matrix), below, np.zeros(2))
    # A viewer that turns a photo saves it with the heading of the unturned one.
    saved, taken = (tags.get(f"EXIF_{name}", "")[:16] for name in ("DateTime", "DateTimeOriginal"))
    edited = height > width or bool(saved and taken and saved != taken)
    return Georef("drone photo", (width, height), forward, backward, crs, accuracy_m=accuracy_m, maybe_turned=edited)
