"""Where a pixel is on the map and on the ground."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from affine import Affine
from pyproj import CRS
from rasterio.control import GroundControlPoint
from rasterio.io import DatasetReader
from rasterio.rpc import RPC
from rasterio.transform import GCPTransformer, RPCTransformer, from_gcps

from bathyscope.core.boxes import Array, polygon_parts
from bathyscope.core.geodesy import (
    GEOD,
    WGS84,
    datum_error_m,
    lengths,
    near_meridian,
    offsets_m,
    on_earth,
    parse_crs,
    project,
)

type PointMap = Callable[[Array], Array]  # points of shape (n, 2)

ACCURACY_TAG = "BATHYSCOPE_ACCURACY_M"  # in a raster's metadata: the 95% radius of its position error
# Cautious 95% radii for imagery that records none. A map of one band is most often sonar, from a towfish or a plotter.
COLOUR_MAP_M, GREY_MAP_M, RPC_M, COARSE_MAP_PX = 5.0, 10.0, 10.0, 2.0
SIGMA_TO_95 = 2.45  # from the standard error along one axis to the radius


@dataclass(frozen=True)
class Georef:
    """Pixels are (column, row), with (0, 0) at the first pixel's outer corner.

    Imagery that folds over itself on the map, as a sonar line does in a turn, overrides the methods for areas.
    """

    kind: str
    size: tuple[int, int]
    forward: PointMap
    backward: PointMap
    crs: CRS | None = None
    image_gsd_m: float | None = None
    accuracy_m: float | None = None  # 95% radius of the placement; imagery on the map always has one
    accuracy_assumed: bool = False  # it is a cautious figure for this kind of imagery, not the file's own
    alternatives: tuple[PointMap, ...] = ()  # other values of `forward` that the file does not rule out

    @property
    def placed(self) -> bool:
        return on_earth(self.crs)

    def to_map(self, px: Array) -> Array:
        return self.forward(px.reshape(-1, 2)).reshape(px.shape) if px.size else px

    def to_lonlat(self, px: Array) -> Array:
        if self.crs is None or not self.placed:
            return np.full(px.shape, np.nan)
        return near_meridian(project(self.to_map(px), self.crs, WGS84))

    def extra_error_m(self, px: Array) -> Array:
        """What no accuracy that a user gives can hold: the shift of datum, and doubt about how the imagery lies."""
        if self.crs is None or not self.placed or not len(px):
            return np.zeros(len(px))
        here = self.to_lonlat(px)
        doubts_m = [lengths(offsets_m(here, project(other(px), self.crs, WGS84))) for other in self.alternatives]
        doubt_m = np.nanmax([np.zeros(len(px)), *doubts_m], axis=0)
        return np.asarray(doubt_m + datum_error_m(self.crs, self.to_map(self.centre)))

    def to_pixels(self, xy: Array, crs: CRS | None) -> Array:
        """Map points as pixels. With no `crs` they are taken to be in the raster's own coordinates."""
        if crs is not None and self.crs is not None:
            xy = project(xy, crs, self.crs)
            if self.crs.is_geographic:
                xy = near_meridian(xy, self.to_map(self.centre)[0])
        return self.backward(xy) if len(xy) else xy

    def shapes_to_map(self, shapes: Array, crs: CRS | None) -> Array:
        """Pixel geometries in `crs`, or in the raster's own coordinates."""

        def move(px: Array) -> Array:
            if crs is None or self.crs is None:
                return self.to_map(px)
            return project(self.to_map(px), self.crs, crs)

        return np.asarray(shapely.transform(shapes, move))

    def areas_to_map(self, areas: Array, crs: CRS | None) -> Array:
        """The same for large areas, whose straight edges may bend on the map."""
        curved = self.kind not in ("affine", "none") or self.crs != crs
        return self.shapes_to_map(shapely.segmentize(areas, max(self.size) / 32) if curved else areas, crs)

    def surroundings(self, crs: CRS | None) -> list[shapely.Polygon]:
        """Rectangles in `crs` that hold the imagery. What lies outside them may have no place in its own CRS."""
        xy = self.to_map(shapely.get_coordinates(shapely.box(0, 0, *self.size).segmentize(max(self.size) / 16)))
        turns = [0]
        if crs is not None and self.crs is not None:
            xy = project(xy, self.crs, crs)
            xy = xy[np.isfinite(xy).all(axis=1)]
            if crs.is_geographic and len(xy):
                xy = near_meridian(xy, xy[len(xy) // 8, 0])
                turns = [0, -360, 360]
        if not len(xy):
            return []
        margin = 0.05 * np.ptp(xy, axis=0)
        bounds = np.r_[xy.min(axis=0) - margin, xy.max(axis=0) + margin]
        return [shapely.box(*bounds + (turn, 0, turn, 0)) for turn in turns]

    def pixels_within(self, areas: Array, crs: CRS | None) -> shapely.Geometry:
        """The part of the imagery, in pixels, that lies in any of these polygons."""
        pieces = []
        for window in self.surroundings(crs):
            near = polygon_parts(shapely.intersection(areas[shapely.intersects(window, areas)], window))
            near = shapely.segmentize(near, window.length / 400)  # a straight edge there is a curve here
            pieces += list(shapely.transform(near, lambda xy: self.to_pixels(xy, crs)))
        return shapely.union_all(shapely.make_valid(pieces)).intersection(shapely.box(0, 0, *self.size))

    @property
    def centre(self) -> Array:
        return np.array([self.size[0] / 2, self.size[1] / 2])

    def steps_m(self, px: Array) -> Array:
        """Ground metres (east, north) of one step along a row and one down a column: shape (n, 2, 2)."""
        ends = px[:, None, None, :] + np.array([[[-0.5, 0], [0.5, 0]], [[0, -0.5], [0, 0.5]]])
        if self.placed:
            lonlat = self.to_lonlat(ends)
            return offsets_m(lonlat[:, :, 0], lonlat[:, :, 1])
        steps = np.diff(self.to_map(ends), axis=2)[:, :, 0]
        if self.crs is not None:
            return steps * self.crs.axis_info[0].unit_conversion_factor
        return steps / lengths(steps[:, :1, None]) * (self.image_gsd_m or np.nan)

    @cached_property
    def pixel_m(self) -> tuple[float, float] | None:
        """Ground width and height of the central pixel."""
        if self.crs is None and self.image_gsd_m is None:
            return None
        width, height = lengths(self.steps_m(self.centre[None])[0]).tolist()
        return (width, height) if width > 0 and height > 0 else None

    @cached_property
    def mirrored(self) -> bool:
        """Whether the picture is the mirror image of the ground, as a south-up raster is."""
        if self.kind == "none":
            return False
        corners = self.to_map(self.centre + np.array([[0.0, 0], [1, 0], [0, 1]]))
        return bool(np.linalg.det(corners[1:] - corners[0]) > 0)

    def area_m2(self, shape: shapely.Geometry) -> float | None:
        if self.pixel_m is None:
            return None
        if self.placed:
            ground = shapely.transform(shapely.segmentize(shape, max(self.size) / 32), self.to_lonlat)
            area = GEOD.geometry_area_perimeter(shapely.orient_polygons(ground))[0] if not shape.is_empty else 0.0
            return float(abs(area)) if np.isfinite(area) else None
        return float(shape.area * abs(np.linalg.det(self.steps_m(self.centre[None])[0])))


def affine_mappings(transform: Affine) -> tuple[PointMap, PointMap]:
    def mapping(t: Affine) -> PointMap:
        return lambda p: np.c_[t.a * p[:, 0] + t.b * p[:, 1] + t.c, t.d * p[:, 0] + t.e * p[:, 1] + t.f]

    return mapping(transform), mapping(~transform)


def _gdal_mappings(transformer: GCPTransformer | RPCTransformer, height_m: float = 0.0) -> tuple[PointMap, PointMap]:
    def forward(px: Array) -> Array:
        return np.column_stack(transformer.xy(px[:, 1], px[:, 0], np.full(len(px), height_m), offset="ul"))

    def backward(xy: Array) -> Array:
        rows, columns = transformer.rowcol(xy[:, 0], xy[:, 1], np.full(len(xy), height_m), op=np.positive)
        return np.column_stack([columns, rows])

    return forward, backward


def _by_control_points(
    points: list[GroundControlPoint], size: tuple[int, int], crs: CRS | None, image_gsd_m: float | None
) -> Georef:
    px, xy = np.array([(p.col, p.row) for p in points]), np.array([(p.x, p.y) for p in points])
    if crs is not None and crs.is_geographic:
        xy = near_meridian(xy, xy[0, 0])
        points = [GroundControlPoint(row, col, x, y) for (col, row), (x, y) in zip(px, xy, strict=True)]
    # Points along two edges only, as on a sonar track, leave GDAL's quadratic without a solution.
    spread = min(len(np.unique(px[:, 0])), len(np.unique(px[:, 1])))
    if len(points) < 6:
        forward, backward = affine_mappings(from_gcps(points))
    else:
        forward, backward = _gdal_mappings(GCPTransformer(points, tps=spread < 3))
    accuracy_m = None
    if crs is not None and on_earth(crs):
        misfit_m = lengths(offsets_m(project(forward(px), crs, WGS84), project(xy, crs, WGS84))).max()
        accuracy_m = float(misfit_m) if misfit_m > 0.01 else None
    return Georef("control points", size, forward, backward, crs, image_gsd_m, accuracy_m)


def unplaced(size: tuple[int, int], image_gsd_m: float | None = None) -> Georef:
    """(column, minus row), which is where QGIS draws an image with no georeference."""
    return Georef("none", size, *affine_mappings(Affine.scale(1, -1)), image_gsd_m=image_gsd_m)


def _by_rpcs(rpcs: RPC, size: tuple[int, int]) -> Georef:
    """The water's height is unknown. It is taken to be 0 if the scene reaches that, and may be any in the scene."""

    def at(height_m: float) -> tuple[PointMap, PointMap]:
        return _gdal_mappings(RPCTransformer(rpcs, RPC_PIXEL_ERROR_THRESHOLD=0.0001, RPC_MAX_ITERATIONS=50), height_m)

    lowest, highest = rpcs.height_off - abs(rpcs.height_scale), rpcs.height_off + abs(rpcs.height_scale)
    forward, backward = at(0.0 if lowest <= 0 <= highest else rpcs.height_off)
    stated_m = SIGMA_TO_95 * math.hypot(max(rpcs.err_bias or 0, 0), max(rpcs.err_rand or 0, 0))
    return Georef(
        "RPC",
        size,
        forward,
        backward,
        WGS84,
        accuracy_m=max(stated_m, 1.0) if stated_m else RPC_M,
        accuracy_assumed=not stated_m,
        alternatives=(at(lowest)[0], at(highest)[0]),
    )


def _with_accuracy(georef: Georef, dataset: DatasetReader) -> Georef:
    """Control points bring their misfit, which says nothing of how well the points themselves were surveyed."""
    if not georef.placed:
        return georef
    with suppress(KeyError, ValueError):
        return replace(georef, accuracy_m=max(1.0, float(dataset.tags()[ACCURACY_TAG])))
    assumed_m = max(COLOUR_MAP_M if dataset.count >= 3 else GREY_MAP_M, COARSE_MAP_PX * max(georef.pixel_m or [0]))
    return replace(georef, accuracy_m=math.hypot(assumed_m, georef.accuracy_m or 0), accuracy_assumed=True)


def read_georef(dataset: DatasetReader, crs: CRS | None, image_gsd_m: float | None) -> Georef:
    size = (dataset.width, dataset.height)
    points, points_crs = dataset.gcps
    has_transform = not dataset.transform.is_identity and not dataset.transform.is_degenerate
    stored = dataset.crs if has_transform else points_crs
    if crs is None and stored:
        crs = parse_crs(stored.to_wkt())
    if has_transform:
        return _with_accuracy(Georef("affine", size, *affine_mappings(dataset.transform), crs, image_gsd_m), dataset)
    if len(points) >= 3:
        return _with_accuracy(_by_control_points(points, size, crs, image_gsd_m), dataset)
    if dataset.rpcs:
        return _by_rpcs(dataset.rpcs, size)
    return unplaced(size, image_gsd_m)
