"""Cut a raster into chips, block by block. A block is a site: no chip overlaps a chip of another block."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Rect, intersection, polygons, share_inside, touching
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import TableError
from bathyscope.inference.card import Card
from bathyscope.search.plan import scales_for
from bathyscope.search.tiles import view_of
from bathyscope.search.tiling import Tiling, cross
from bathyscope.sources.grid import Grid
from bathyscope.sources.placing import comparable, near_raster, region_in_pixels, shapes_in_pixels
from bathyscope.sources.source import Source
from bathyscope.vector.layer import Layer

CHIP_PX, BLOCKS_A_SIDE = 640, 6


@dataclass(frozen=True)
class Chip:
    rect: Rect
    site: str
    image: Array  # as the engine would show it to a model
    valid: Array | None
    mirrored: bool

    def place(self, xy: Array) -> Array:
        """Pixels of the grid as pixels of the chip."""
        shifted = xy - np.array(self.rect[:2])
        return np.asarray(shifted * np.array((1, -1)) + (0, len(self.image)) if self.mirrored else shifted)

    def labels(self, boxes: Array, names: Array, visibility: float, corners: Array | None = None) -> list[Label]:
        """From boxes on the grid. One that is mostly cut off becomes a region to ignore."""
        frame = np.array(self.rect)
        share = share_inside(boxes, frame)
        placed = np.sort(self.place(intersection(boxes, frame).reshape(-1, 2, 2)), axis=1).reshape(-1, 4)
        return [
            label(names[row], placed[row], None if corners is None else self.place(corners[row]))
            if share[row] >= visibility
            else label(None, placed[row])
            for row in np.flatnonzero(share)
        ]


def square_grid(source: Source, gsd_m: float | None) -> Grid:
    """A model learns on square pixels. By default they have the shorter side of the source's own."""
    pixel_m = source.georef.pixel_m
    return Grid(source, scales_for(source, Card(""), gsd_m or (min(pixel_m) if pixel_m else None), [])[0])


def features_on(grid: Grid, layer: Layer) -> tuple[Layer, Array]:
    """The features that touch the raster, and their shapes in the pixels of the grid."""
    georef, name = grid.source.georef, grid.source.path.name
    near = near_raster(comparable(layer, georef.placed, name), georef)
    shapes = shapely.transform(shapes_in_pixels(near.geometry, near, georef), lambda xy: xy / grid.step)
    inside = np.sort(touching(shapely.bounds(shapes), np.array([[0, 0, *grid.size]]))[0])
    if not len(inside):
        raise TableError(t"Nothing in {layer.origin} lies on {name}. Check the CRS of both.")
    return near.rows(inside), shapes[inside]


def region_on(grid: Grid, area: Layer) -> shapely.Geometry:
    """An area in the pixels of the grid."""
    region = region_in_pixels(area, grid.source.georef, grid.source.path.name)
    return shapely.transform(region, lambda xy: xy / grid.step)


def tile_chips(grid: Grid, size_px: int, overlap: float) -> tuple[Array, Array]:
    """For an image that is one site as a whole."""
    tiling = Tiling((size_px, size_px), overlap)
    rects = cross(tiling.spans(grid.size[0], 0), tiling.spans(grid.size[1], 1), grid.swath_px)[0]
    return rects, np.zeros((len(rects), 2), int)


def plan_chips(grid: Grid, size_px: int, overlap: float, region: shapely.Geometry | None) -> tuple[Array, Array]:
    """The chips that touch `region`, which is in the grid's pixels, and the block of each."""
    bounds = np.reshape(region.bounds if region is not None else (0, 0, *grid.size), (2, 2))
    tiling, spans = Tiling((size_px, size_px), overlap), []
    for (low, high), limit in zip(bounds.T, grid.size, strict=True):
        low = max(0, min(int(low), limit - size_px))
        high = min(limit, max(int(np.ceil(high)), low + size_px))
        edges = np.linspace(low, high, np.clip((high - low) // size_px, 1, BLOCKS_A_SIDE) + 1).astype(int)
        parts = [
            (tiling.spans(end - start, 0)[:, :2] + start, block) for block, (start, end) in enumerate(pairwise(edges))
        ]
        spans.append(np.concatenate([np.c_[part, np.full((len(part), 2), block)] for part, block in parts]))
    rects, blocks = cross(spans[0], spans[1], grid.swath_px)
    wanted = slice(None) if region is None else shapely.intersects(region, polygons(rects))
    return rects[wanted], blocks[wanted, :2]


def read_chips(grid: Grid, rects: Array, blocks: Array) -> Iterator[Chip]:
    """Those that hold data."""
    for rect, (column, row) in zip(map(tuple, rects.tolist()), blocks.tolist(), strict=True):
        tile, image = view_of(grid, rect)
        if tile.has_data:
            valid = tile.pixels.valid
            valid = valid[::-1] if valid is not None and tile.mirrored else valid
            yield Chip(rect, f"{grid.source.path.stem} r{row} c{column}", image, valid, tile.mirrored)
