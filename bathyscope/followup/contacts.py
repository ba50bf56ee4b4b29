"""The ground that contacts take up, with their uncertainty, and the lines that pass over it."""

from dataclasses import dataclass

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, project
from bathyscope.followup.geometry import axes, least_rectangles, long_axes, mercator_around, mercator_scale
from bathyscope.results.fields import lonlat
from bathyscope.vector.layer import Layer

ELONGATED = 1.3  # an outline this much longer than wide tells the object's axis


@dataclass(frozen=True)
class Contacts:
    """Parallel arrays. A contact may be anywhere within `padding_m + error_m` of its outline."""

    crs: CRS  # a Mercator map
    names: Array
    centres: Array  # on that map
    outlines: Array  # on that map
    scale: Array  # that map's units in a metre
    corners_m: Array  # of a rectangle around the outline, east and north of the centre
    padding_m: Array  # half the length of a point that may lie any way round
    error_m: Array
    axis_deg: Array  # NaN where it is unknown

    def grounds(self, crs: CRS) -> Array:
        """A polygon around each contact, a little larger than the ground on which it may be."""
        distance = 1.05 * (self.padding_m + self.error_m) * self.scale
        return (
            Layer(np.asarray(shapely.buffer(self.outlines, distance, quad_segs=4)), {}, self.crs).in_crs(crs).geometry
        )

    def passed_over(self, ends_lonlat: Array) -> list[list[str]]:
        """For lines of shape (line, end, lon and lat): the contacts that each passes over, or may pass over."""
        lines = shapely.linestrings(project(ends_lonlat, WGS84, self.crs))
        distance = (self.padding_m + self.error_m) * self.scale
        contact_rows, line_rows = shapely.STRtree(lines).query(self.outlines, "dwithin", distance)
        names: list[list[str]] = [[] for _ in ends_lonlat]
        for line, name in zip(line_rows.tolist(), self.names[contact_rows], strict=True):
            names[line].append(name)
        return names


def _moved(shapes: Array, factor: Array, shift: Array) -> Array:
    """Each shape scaled by its own factor, and then shifted."""
    xy, owner = shapely.get_coordinates(shapes, return_index=True)
    return np.asarray(shapely.set_coordinates(shapes.copy(), xy * factor[owner, None] + shift[owner]))


def _hulls_m(candidates: Layer) -> Array:
    """The rectangle of each candidate's length, width and axis, around the origin."""
    half_sides = np.nan_to_num(np.c_[candidates["length_m"], candidates["width_m"]]) / 2
    corners = half_sides[:, None] * np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
    return np.asarray(shapely.convex_hull(shapely.multipoints(corners @ axes(candidates["axis_deg"]))))


def locate_contacts(candidates: Layer) -> Contacts:
    """Each candidate needs a shape on the map, `lon`, `lat` and `pos_err_m`."""
    crs = mercator_around(lonlat(candidates))
    centres = project(lonlat(candidates), WGS84, crs)
    scale = mercator_scale(candidates["lat"])
    outlines_m = _moved(candidates.in_crs(crs).geometry, 1 / scale, -centres / scale[:, None])
    is_point = shapely.get_type_id(outlines_m) == shapely.GeometryType.POINT
    has_axis = np.isfinite(candidates["axis_deg"])
    if (is_point & has_axis).any():
        outlines_m[is_point & has_axis] = _hulls_m(candidates.rows(is_point & has_axis))
    corners_m = least_rectangles(outlines_m)
    drawn_deg, elongation = long_axes(corners_m)
    drawn_deg[elongation <= ELONGATED] = np.nan
    return Contacts(
        crs=crs,
        names=candidates["name"],
        centres=centres,
        outlines=_moved(outlines_m, scale, centres),
        scale=scale,
        corners_m=corners_m,
        padding_m=np.where(is_point & ~has_axis, np.nan_to_num(candidates["length_m"]).clip(0) / 2, 0),
        error_m=candidates["pos_err_m"],
        axis_deg=np.where(has_axis, candidates["axis_deg"] % 180, drawn_deg),
    )
