"""The centre, length, width and long axis of an outline, on the ground."""

from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths

# The least length over width at which an outline tells the object's axis. An upright box hides the object's slant:
# at 3 to 1 that slant is under 19 degrees.
ELONGATED, ELONGATED_IF_UPRIGHT = 1.2, 3.0


@dataclass(frozen=True)
class Measures:
    centre: Array  # in the coordinates of the outlines
    length_m: Array
    width_m: Array
    axis_deg: Array  # clockwise from north, 0 to 180; NaN where the outline does not tell it


def _least_rectangles(points: Array, owner: Array) -> tuple[Array, Array]:
    """The centre, and the two sides as vectors, of the least rectangle around each owner's points."""
    # Two more points beside each owner's first give an area to even a point or a line.
    first = np.flatnonzero(np.diff(owner, prepend=-1))
    nudged = (points[first, None] + 1e-9 * np.eye(2)).reshape(-1, 2)
    at = np.repeat(first, 2)
    lines = shapely.linestrings(np.insert(points, at, nudged, axis=0), indices=np.insert(owner, at, owner[at]))
    corners, rectangle = shapely.get_coordinates(shapely.oriented_envelope(lines), return_index=True)
    start = np.flatnonzero(np.diff(rectangle, prepend=-1))
    last = np.r_[start[1:], len(corners)] - 1
    corners = corners[np.minimum(start[:, None] + np.arange(3), last[:, None])]
    return (corners[:, 0] + corners[:, 2]) / 2, np.diff(corners, axis=1)


def measure(outlines: Array, steps_m: Array, upright: Array) -> Measures:
    """Measure the least rectangle on the ground around each outline. None may be missing or empty.

    `steps_m`, of shape (n, 2, 2), holds the metres east and north of one unit along each coordinate at each outline,
    or NaN where the scale is unknown. `upright` marks plain boxes, which are measured along their own sides.
    """
    bounds = shapely.bounds(outlines).reshape(-1, 2, 2)
    centre = bounds.mean(axis=1)
    sides_m = (bounds[:, 1] - bounds[:, 0])[:, :, None] * steps_m
    if (turned := ~upright).any():
        scaled = np.abs(np.linalg.det(np.nan_to_num(steps_m[turned]))) > 0
        steps = np.where(scaled[:, None, None], steps_m[turned], np.eye(2))
        points, owner = shapely.get_coordinates(outlines[turned], return_index=True)
        points_m = np.einsum("ni,nij->nj", points - centre[turned][owner], steps[owner])
        shift_m, sides = _least_rectangles(points_m, owner)
        centre[turned] += np.einsum("ni,nij->nj", shift_m, np.linalg.inv(steps))
        sides_m[turned] = np.where(scaled[:, None, None], sides, np.nan)
    side_lengths_m = lengths(sides_m)
    length_m, width_m = side_lengths_m.max(axis=1), side_lengths_m.min(axis=1)
    east, north = sides_m[np.arange(len(outlines)), side_lengths_m.argmax(axis=1)].T
    elongated = length_m > width_m * np.where(upright, ELONGATED_IF_UPRIGHT - 1e-6, ELONGATED)
    axis_deg = np.degrees(np.arctan2(east, north)).round(6) % 180
    return Measures(centre, length_m, width_m, np.where(elongated, axis_deg, np.nan))
