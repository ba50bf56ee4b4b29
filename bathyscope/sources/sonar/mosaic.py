"""Lay swaths on the map. Where several saw a place, the better view of it wins."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import shapely
from affine import Affine
from pyproj import CRS

from bathyscope.core.boxes import Array, polygons
from bathyscope.core.geodesy import project
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress, quiet
from bathyscope.errors import LimitError
from bathyscope.sources.georef import ACCURACY_TAG
from bathyscope.sources.raster import MADE_FROM_TAG
from bathyscope.sources.sonar.gain import PALETTES
from bathyscope.sources.sonar.placement import Leg, Track
from bathyscope.sources.sonar.recording import as_time
from bathyscope.sources.sonar.swath import Swath
from bathyscope.sources.sonar.tiled_picture import TILE_PX, Tile, write_tiled
from bathyscope.sources.stamps import stamp
from bathyscope.vector.layer import Layer, texts

log = get_logger(__name__)

COARSEST_M = 1.0  # to which the pixel size grows by itself
MAX_PIXELS = 1e11  # of the rectangle around all lines
NODE_PX = 8  # places are worked out at every so many pixels, and interpolated between
BEST_RANGE_SHARE = 0.4  # of two views with one grade, that which is closer to this share of its range wins
MOST_STRETCH = 8.0  # metres along the track for each metre on the map; more is the fold in a turn


@dataclass(frozen=True)
class _View:
    """One leg of one swath."""

    swath: Swath
    track: Track
    leg: Leg


class Mosaic:
    """It lies in the UTM zone of the first swath."""

    def __init__(self, swaths: Sequence[Swath]) -> None:
        self.swaths, self.crs = swaths, swaths[0].crs
        self._views: list[_View] = []
        outlines = []
        for swath in swaths:
            track = Track(swath)
            self._views += [_View(swath, track, leg) for leg in track.legs]
            outlines += list(Layer(track.outlines, {}, swath.crs).in_crs(self.crs).geometry)
        self._outlines = np.array(outlines, object)
        self._bounds = shapely.total_bounds(self._outlines)

    @property
    def finest_pixel_m(self) -> float:
        """The smallest pixel size at which it is within the limit."""
        if shapely.is_missing(self._outlines).any():
            return math.inf
        width_m, height_m = self._bounds[2:] - self._bounds[:2]
        return math.sqrt(width_m * height_m / MAX_PIXELS)

    @property
    def natural_pixel_m(self) -> float:
        """That of the finest swath, as far as the limit allows."""
        own_m = min(swath.grid.pixel_m for swath in self.swaths)
        pixel_m = max(own_m, min(self.finest_pixel_m, COARSEST_M))
        if own_m < self.finest_pixel_m <= COARSEST_M:
            log.warning(
                t"The recordings lie far apart, so the mosaic has pixels of {pixel_m:.2g} m. "
                t"For full detail, make a mosaic of each place."
            )
        return pixel_m

    def write(self, path: Path, pixel_m: float, palette: str = "grey", progress: Progress = quiet) -> None:
        """As a cloud-optimised GeoTIFF in which 0 is no data."""
        if pixel_m < self.finest_pixel_m:
            raise LimitError(
                t"The recordings lie too far apart for one mosaic at {pixel_m:g} m a pixel: the limit is "
                t"{MAX_PIXELS:.0e} pixels. Make a mosaic of each place, or pass a larger --gsd."
            )
        west, south = np.floor(self._bounds[:2] / pixel_m)
        east, north = np.ceil(self._bounds[2:] / pixel_m)
        transform = Affine(pixel_m, 0, west * pixel_m, 0, -pixel_m, north * pixel_m)
        tags = {
            MADE_FROM_TAG: " ".join(stamp(swath.path) for swath in self.swaths),
            ACCURACY_TAG: f"{max(map(_accuracy_m, self.swaths)):.1f}",
        }
        size = (int(east - west), int(north - south))
        write_tiled(path, size, self._tiles(transform, progress), PALETTES[palette], tags, (self.crs, transform))

    def _tiles(self, transform: Affine, progress: Progress) -> Iterator[Tile]:
        views_by_tile = defaultdict(list)
        to_tiles = np.array([transform.a, transform.e]) * TILE_PX
        for view, outline in zip(self._views, self._outlines, strict=True):
            outline = shapely.transform(outline, lambda xy: (xy - (transform.c, transform.f)) / to_tiles)
            left, top, right, bottom = outline.bounds
            corners = np.mgrid[int(left) : math.ceil(right), int(top) : math.ceil(bottom)].reshape(2, -1).T
            for column, row in corners[shapely.intersects(outline, polygons(np.c_[corners, corners + 1]))].tolist():
                views_by_tile[row, column].append(view)
        for done, ((row, column), views) in enumerate(sorted(views_by_tile.items()), 1):
            yield row, column, self._tile(transform @ Affine.translation(column * TILE_PX, row * TILE_PX), views)
            progress(done / len(views_by_tile))

    def _tile(self, transform: Affine, views: list[_View]) -> Array:
        # One node more on each side than there are squares, so that resizing interpolates up to the tile's edge.
        node_px = np.arange(-0.5, TILE_PX // NODE_PX + 1) * NODE_PX
        nodes = np.dstack(np.meshgrid(transform.c + node_px * transform.a, transform.f + node_px * transform.e))
        framed_px = TILE_PX + 2 * NODE_PX
        grey, best = np.zeros((2, framed_px, framed_px), np.uint8)
        for view in views:
            if seen := _seen(view, project(nodes, self.crs, view.swath.crs), NODE_PX * transform.a):
                window, view_grey, merit = seen
                np.copyto(grey[window], view_grey, where=merit > best[window])
                np.maximum(best[window], merit, out=best[window])
        return grey[NODE_PX:-NODE_PX, NODE_PX:-NODE_PX]


def _seen(view: _View, nodes: Array, node_m: float) -> tuple[tuple[slice, slice], Array, Array] | None:
    """The window of a tile that a leg sees, its grey there, and the merit of each pixel, which is 0 for no data."""
    swath, grid = view.swath, view.swath.grid
    start_m, end_m = view.leg.along_m[[0, -1]]
    along_m, across_m = (values.reshape(nodes.shape[:2]) for values in view.leg.abeam(nodes.reshape(-1, 2)))
    margin_m = 2 * node_m
    near = (np.abs(across_m) < swath.reach_m + margin_m) & (along_m > start_m - margin_m) & (along_m < end_m + margin_m)
    if not near.any():
        return None
    left, top, width, height = cv2.boundingRect(cv2.dilate(near.view(np.uint8), np.ones((3, 3), np.uint8)))
    along_m, across_m = (values[top : top + height, left : left + width] for values in (along_m, across_m))

    # Whole cells of the swath, with a little to spare: a leg overlaps the next, so that no crack shows.
    first = max(0, int(max(along_m.min(), start_m) / grid.cell_m) - 1)
    stop = min(grid.cells[1], int(min(along_m.max(), end_m) / grid.cell_m) + 2)
    if stop <= first:
        return None
    px = (view.track.pixels(along_m - first * grid.cell_m, across_m) - 0.5).astype(np.float32)
    size = (width * NODE_PX, height * NODE_PX)
    at = cv2.resize(px, size)
    rows = swath.grey(first * grid.cell_px, stop * grid.cell_px)
    nearest = cv2.remap(rows, at, None, cv2.INTER_NEAREST)
    smooth = cv2.remap(rows, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    cells = (px + 0.5) / grid.cell_px - 0.5
    grade = cv2.remap(swath.grades(first, stop), cells, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    off_best = np.abs(np.abs(across_m) / swath.reach_m - BEST_RANGE_SHARE).clip(max=1)
    merit = cv2.resize((60 * grade + 60 - 58 * off_best).astype(np.uint8), size)
    stretch = cv2.morphologyEx(along_m.astype(np.float32), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) / (2 * node_m)
    unfolded = cv2.resize((stretch < MOST_STRETCH).view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    merit *= unfolded & (nearest > 0)
    window = np.s_[top * NODE_PX : top * NODE_PX + size[1], left * NODE_PX : left * NODE_PX + size[0]]
    return window, np.maximum(smooth, 1), merit


def _accuracy_m(swath: Swath) -> float:
    """At two thirds of the range, in all but the worst pings."""
    own_m = np.hypot(swath.pings["error_m"], swath.pings["heading_error_rad"] * swath.reach_m * 2 / 3)
    return swath.gps_error_m + float(np.percentile(own_m, 90))


def track_layer(swaths: Sequence[Swath], names: Sequence[str], crs: CRS | None) -> Layer:
    """The path of the transducer: one line for each unbroken stretch of each recording."""
    parts = []
    for swath, name in zip(swaths, names, strict=True):
        stretches = np.split(swath.pings, np.flatnonzero(np.diff(swath.pings["stretch"])) + 1)
        stretches = [pings for pings in stretches if len(pings) > 1]
        lines = np.array([shapely.linestrings(pings["position"]).simplify(0.1) for pings in stretches])
        start, end = (as_time(np.array([pings["unix_s"][at] for pings in stretches])) for at in (0, -1))
        columns = {
            "source": np.full(len(lines), name, object),
            "start": texts(start),
            "end": texts(end),
            "length_m": shapely.length(lines).round(1),
            "frequency_khz": np.full(len(lines), swath.khz or np.nan),
        }
        parts.append(Layer(lines, columns, swath.crs).in_crs(crs))
    return Layer.joined(parts)
