"""Tell oriented boxes from upright ones among polygons."""

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas

LEAST_SLANT_DEG = 5  # another CRS turns an upright box by less


def quadrilaterals(shapes: Array) -> Array:
    """The corners, of shape (shapes, 4, 2), with NaN for a shape that does not have four."""
    corners = np.full((len(shapes), 4, 2), np.nan)
    has_four = (shapely.get_num_coordinates(shapes) == 5) & (shapely.area(shapes) > 0)
    corners[has_four] = shapely.get_coordinates(shapes[has_four]).reshape(-1, 5, 2)[:, :4]
    return corners


def any_slanted(shapes: Array) -> bool:
    """Whether a slanted rectangle holds any of these shapes clearly better than its upright bounds do."""
    rectangles = shapely.oriented_envelope(shapes)
    corners = quadrilaterals(rectangles[shapely.area(rectangles) < 0.95 * areas(shapely.bounds(shapes))])
    slant_deg = np.degrees(np.arctan2(*(corners[:, 1] - corners[:, 0]).T)) % 90
    return bool((np.minimum(slant_deg, 90 - slant_deg) > LEAST_SLANT_DEG).any())


def as_polygons(corners: Array) -> Array:
    """None where the corners are NaN. Corners in any order give their convex outline."""
    shapes = np.full(len(corners), None, object)
    known = ~np.isnan(corners).any(axis=(1, 2))
    if known.any():
        shapes[known] = shapely.convex_hull(shapely.multipoints(corners[known]))
    return shapes
