"""What a chart needs of an object in a grid: its height, the depth around it, and the least depth over it."""

from collections.abc import Callable

import cv2
import numpy as np
import rasterio.features
import shapely
from affine import Affine

from bathyscope.core.boxes import Array, Rect
from bathyscope.sources.terrain.relief import Heights

FIELDS = ("height_m", "depth_m", "shoalest_m")
SLACK_M, SLACK_SHARE = 1.0, 0.05  # an outline may miss the object's edge by so much: metres, or a share of its length
RING_M, RING_PX = 6.0, 3  # the least width of the bed around it that is measured


def _bed_plane(x: Array, y: Array, z: Array) -> Array:
    """Its height at the origin and its two slopes, fitted without the debris and scour that lie farthest from it."""
    design = np.c_[np.ones_like(x), x, y]
    used = np.ones(len(z), bool)
    for _ in range(3):
        plane = np.linalg.lstsq(design[used], z[used])[0]
        misfit = np.abs(design @ plane - z)
        used = misfit <= 2.5 * np.median(misfit)
    return np.asarray(plane)


def sound(outline: shapely.Geometry, read: Callable[[Rect], Heights], pixel_m: float) -> tuple[float, float, float]:
    """The values of FIELDS for an outline in pixels. A bed above the grid's zero has no depth."""
    length_px = 2 * shapely.minimum_bounding_radius(outline)
    body = outline.buffer(max(1.0, SLACK_M / pixel_m, SLACK_SHARE * length_px))
    ring_px = max(RING_PX, round(RING_M / pixel_m))
    x0, y0, x1, y1 = np.add(np.floor(body.bounds), (-ring_px, -ring_px, ring_px + 1, ring_px + 1)).astype(int).tolist()
    heights = read((x0, y0, x1, y1))
    metres = heights.metres.astype(float)
    valid = np.ones(metres.shape, bool) if heights.valid is None else heights.valid
    inside = rasterio.features.rasterize([body], metres.shape, transform=Affine.translation(x0, y0), dtype="uint8")
    distance_px = cv2.distanceTransform(1 - inside, cv2.DIST_L2, 3)
    on_object, around = valid & (inside > 0), valid & (inside == 0) & (distance_px <= ring_px)
    if not on_object.any():
        return np.nan, np.nan, np.nan
    shoalest_m = -metres[on_object].max()
    if around.sum() < 8:
        return np.nan, np.nan, shoalest_m if shoalest_m > 0 else np.nan
    y, x = np.indices(metres.shape) + np.reshape(
        (y0 + 0.5 - outline.centroid.y, x0 + 0.5 - outline.centroid.x), (2, 1, 1)
    )
    level, along, down = _bed_plane(x[around], y[around], metres[around])
    height_m = max(0.0, (metres - level - along * x - down * y)[on_object].max())
    return (height_m, -level, shoalest_m) if level < 0 else (height_m, np.nan, np.nan)
