"""What the sonar knows of a box in a swath: when and where it was heard, and how high its shadow makes it."""

import math

import cv2
import numpy as np

from bathyscope.core.boxes import Array, centres
from bathyscope.sources.sonar.gain import BED_GREY
from bathyscope.sources.sonar.readers.records import PORT, STARBOARD
from bathyscope.sources.sonar.recording import as_time
from bathyscope.sources.sonar.swath import Swath

SHADOW_GREY = 0.55 * BED_GREY  # a shadow is darker than this, after smoothing
SHORTEST_SHADOW_PX, FEWEST_SHADOW_ROWS = 3, 3
LEAST_SHADED_SHARE = 0.25  # of the rows of a box
ROUNDING = 0.09  # of the fall of the ray over the object: halfway between a flat top and a dome
BEYOND_BOX_M = 0.5  # a shadow may begin this far behind its box


def describe_contacts(swath: Swath, xyxy: Array) -> dict[str, Array]:
    """By the name of a candidate's field."""
    grid = swath.grid
    x, y = centres(xyxy).T
    nearest = np.interp(y * grid.pixel_m, swath.pings["along_m"], np.arange(len(swath.pings)))
    pings = swath.pings[np.rint(nearest).astype(int)]
    side = np.where(x < grid.columns, STARBOARD, PORT)
    altitude_m = pings["altitude_m"][np.arange(len(pings)), side]
    return {
        "time": as_time(pings["unix_s"]),
        "ping": pings["number"],
        "side": np.where(side == PORT, "port", "starboard").astype(object),
        "range_m": np.abs(x - grid.columns) * grid.pixel_m,
        "depth_m": pings["depth_m"].astype(float).round(2),
        "height_m": np.array([_height_m(swath, *one) for one in zip(xyxy, side, altitude_m.tolist(), strict=True)]),
    }


def _height_m(swath: Swath, box: Array, side: int, altitude_m: float) -> float:
    columns = swath.grid.columns
    first = min(max(0, math.floor(box[1])), swath.grid.rows - 1)
    rows = swath.grey(first, min(max(first + 1, math.ceil(box[3])), swath.grid.rows))
    if side == PORT:
        outward, near_px, far_px = rows[:, columns:], box[0] - columns, box[2] - columns
    else:
        outward, near_px, far_px = rows[:, :columns][:, ::-1], columns - box[2], columns - box[0]
    return shadow_height_m(outward, max(near_px, 0), far_px, altitude_m, swath.grid.pixel_m)


def shadow_height_m(grey: Array, near_px: float, far_px: float, altitude_m: float, pixel_m: float) -> float:
    """The height of an object over a level bed, or NaN if it casts no shadow or the shadow's end is out of range.

    `grey` holds the object's rows of one side, from the track outward. Its box lies between the two columns.
    """
    if altitude_m <= 0:
        return math.nan
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.8, sigmaY=1.2)
    shadows = _shadows(smooth, grey > 0, near_px, far_px + max(2, BEYOND_BOX_M / pixel_m))
    if len(shadows) < max(FEWEST_SHADOW_ROWS, LEAST_SHADED_SHARE * len(grey)):
        return math.nan
    # The ray that grazes the top goes on to the end of the shadow, and falls by the altitude over its whole length.
    start_m, end_m = np.hypot(shadows[:, :2] * pixel_m, altitude_m).T
    heights_m = altitude_m * (1 - start_m / end_m)
    highest = np.argsort(heights_m)[int(0.85 * (len(heights_m) - 1))]
    start_px, end_px, ends_in_range = shadows[highest]
    # On a rounded object the ray touches the far flank, below the top. The steeper the ray, the lower it touches.
    fall_m = altitude_m * max(start_px - near_px, 0) / end_px
    height_m = heights_m[highest] + ROUNDING * min(fall_m, 1.5 * heights_m[highest])
    return round(float(height_m), 2) if ends_in_range else math.nan


def _shadows(smooth: Array, known: Array, near_px: float, far_px: float) -> Array:
    """For each row that has one, the longest dark run that begins between two columns: start, end, and if it ends."""
    found = []
    for row, has_data in zip(smooth, known, strict=True):
        edges = np.flatnonzero(np.diff((row < SHADOW_GREY) & has_data, prepend=False, append=False)).reshape(-1, 2)
        edges = edges[(edges[:, 0] >= near_px) & (edges[:, 0] <= far_px)]
        if not len(edges):
            continue
        start, end = edges[np.diff(edges).argmax()].tolist()
        if end - start >= SHORTEST_SHADOW_PX:
            # Smoothing lets the bright echo of the object eat into the first pixel of its shadow.
            found.append((start - 1, end, end + 2 < len(row) and has_data[end + 2]))
    return np.array(found, float).reshape(-1, 3)
