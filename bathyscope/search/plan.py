"""What will be searched in one input, at what scale, settled before any inference."""

import logging
import math
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, polygons
from bathyscope.core.messages import get_logger
from bathyscope.errors import LimitError, SettingsError
from bathyscope.inference.card import Card
from bathyscope.inference.model import DEFAULT_TILE_PX, Model
from bathyscope.search.tiling import Tiling, cross
from bathyscope.sources.georef import Georef
from bathyscope.sources.grid import Grid
from bathyscope.sources.placing import region_in_pixels
from bathyscope.sources.raster import Raster, Reading
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

MAX_PIXELS = 5e11
MAX_TILES = 5_000_000
MAX_ENLARGEMENT, MAX_REDUCTION = 10, 200
SAME_SIZE = 0.02
MOST_FITTED_TILES = 20_000
TILE_COST_PX = 20_000  # what handling one more tile costs, in pixels searched
USEFUL_ENLARGEMENT, SMALLEST_LEVEL_PX = 3, 48


@dataclass(frozen=True)
class TileSet:
    """The tiles of one raster at one scale. It can be sent to another process."""

    path: Path
    reading: Reading
    scale: tuple[float, float]
    step: tuple[float, float]  # source pixels in one pixel of a tile
    tiles: Array
    cores: Array
    first: bool = True  # of several scales: the one that says what was searched

    @property
    def pixels(self) -> float:
        return float(areas(self.tiles).sum(dtype=float))


@dataclass
class Plan:
    name: str
    georef: Georef
    region: shapely.Geometry | None  # in source pixels
    tile_sets: list[TileSet]
    remarks: list[tuple[int, str]]  # log level and text; the text fits any input, so that a folder says it once
    record: dict[str, object] = field(default_factory=dict)


def choose_tiling(model: Model, tile_px: int | None, overlap: float | None) -> Tiling:
    card = model.card
    side = tile_px or card.tile_px or DEFAULT_TILE_PX
    size = (side, side) if tile_px or model.size is None else model.size
    free = card.layout == "compact" and model.size is None and tile_px is None
    return Tiling(size, card.overlap if overlap is None else overlap, card.stride_px if free else None)


def _scale(raster: Raster, card: Card, gsd_m: float | None, remarks: list[tuple[int, str]]) -> tuple[float, float]:
    pixel_m, wanted_m = raster.georef.pixel_m, gsd_m or card.gsd_m
    if pixel_m is None:
        how = (
            "several scales"
            if len(card.levels) > 1
            else "its own pixels"
            if card.scale == 1
            else f"{card.scale:g} times its size"
        )
        remarks.append(
            (logging.INFO, f"The scale is unknown, so it is searched at {how}. --image-gsd gives the scale.")
        )
    elif wanted_m is None and max(pixel_m) > 1.2 * min(pixel_m):
        remarks.append((logging.WARNING, "Its pixels are not square on the ground. --gsd resamples them to squares."))
    if pixel_m is None or wanted_m is None:
        return card.scale, card.scale
    x, y = (side / wanted_m for side in pixel_m)
    if max(x, y) * min(card.levels) > MAX_ENLARGEMENT or min(x, y) < 1 / MAX_REDUCTION:
        raise LimitError(
            t"{raster.path} has pixels of {max(pixel_m):.3g} m, and the search needs {wanted_m:.3g} m. The limit is "
            t"{MAX_ENLARGEMENT} times coarser or {MAX_REDUCTION} times finer. "
            t"Check the CRS and the model, or pass --gsd."
        )
    if card.gsd_m and max(*pixel_m, wanted_m) > 2.5 * card.gsd_m:
        missed = "Expect misses." if len(card.levels) == 1 else "Expect misses of small objects."
        remarks.append((logging.WARNING, f"The pixels are much coarser than the model's {card.gsd_m:g} m. {missed}"))
    if max(abs(x - 1), abs(y - 1)) <= SAME_SIZE:
        return 1.0, 1.0
    remarks.append((logging.INFO, f"It is resampled to {wanted_m:g} m a pixel."))
    return x, y


def scales_for(
    raster: Raster, card: Card, gsd_m: float | None, remarks: list[tuple[int, str]]
) -> list[tuple[float, float]]:
    """Without the model's levels that only blur the picture, or leave too little of it to hold an object."""
    scale, size = _scale(raster, card, gsd_m, remarks), raster.size
    scales = [(scale[0] * level, scale[1] * level) for level in card.levels]
    scales = [pair for pair in scales if max(pair) <= USEFUL_ENLARGEMENT] or scales[-1:]
    return [pair for pair in scales if max(np.multiply(pair, size)) >= SMALLEST_LEVEL_PX] or scales[:1]


def _crossed(spans: list[Array], grid: Grid, region: shapely.Geometry | None) -> tuple[Array, Array]:
    count = len(spans[0]) * len(spans[1])
    check_size(count * (1.0 if region is not None else float(np.prod([s[0, 1] - s[0, 0] for s in spans]))), count)
    tiles, cores = cross(spans[0], spans[1], grid.swath_px)
    if region is None:
        return tiles, cores
    inside = shapely.intersects(region, polygons((tiles + [0.01, 0.01, -0.01, -0.01]) * np.tile(grid.step, 2)))
    return tiles[inside], cores[inside]


def _tiles_over(region: shapely.Geometry, grid: Grid, tiling: Tiling) -> tuple[Array, Array]:
    """The tiles that a search of the whole raster would have there, unless tiles fitted to the region cost less."""
    low, high = np.reshape(region.bounds, (2, 2)) / grid.step
    spans = [tiling.spans(grid.size[axis], axis) for axis in (0, 1)]
    layouts = [[s[(s[:, 1] > low[axis]) & (s[:, 0] < high[axis])] for axis, s in enumerate(spans)]]
    for other in (tiling, *tiling.smaller()) if math.prod(map(len, layouts[0])) < MOST_FITTED_TILES else ():
        layouts.append([other.spans_over(low[axis], high[axis], grid.size[axis], axis) for axis in (0, 1)])
    options = [_crossed(layout, grid, region) for layout in layouts]
    costs = np.array([(areas(tiles) + TILE_COST_PX).sum(dtype=float) for tiles, _ in options])
    return options[np.flatnonzero(costs <= 1.1 * costs.min())[0]]


def _tile_set(raster: Raster, scale: tuple[float, float], tiling: Tiling, region: shapely.Geometry | None) -> TileSet:
    grid = Grid(raster, scale)
    if region is None:
        tiles, cores = _crossed([tiling.spans(grid.size[axis], axis) for axis in (0, 1)], grid, None)
    else:
        tiles, cores = _tiles_over(region, grid, tiling)
    return TileSet(raster.path, raster.reading, scale, grid.step, tiles, cores)


def check_size(pixels: float, tiles: int) -> None:
    if pixels > MAX_PIXELS or tiles > MAX_TILES:
        size = f"{pixels:.2g} pixels" if pixels > MAX_PIXELS else f"{tiles:,} tiles"
        raise LimitError(
            t"The search has {size}, and the limit of one run is {MAX_PIXELS:.0e} pixels in {MAX_TILES:,} tiles. "
            t"Narrow it with --mask or --extent, or check --gsd, --tile and --overlap."
        )


def plan_input(raster: Raster, name: str, card: Card, tiling: Tiling, gsd_m: float | None, masks: list[Layer]) -> Plan:
    georef, remarks = raster.georef, []
    if raster.unplaced_because:
        remarks.append((logging.WARNING, f"It is not placed on the map, because {raster.unplaced_because}."))
    elif georef.maybe_turned:
        remarks.append(
            (
                logging.WARNING,
                "It was edited after the flight and may be turned, so pos_err_m is large. Use the original.",
            )
        )
    elif georef.kind == "drone photo":
        remarks.append((logging.INFO, "It is placed by its GPS tags, which is rough: see pos_err_m."))
    elif georef.kind == "RPC":
        remarks.append((logging.WARNING, "It is placed by RPCs at height 0. Water at another height lies elsewhere."))
    elif georef.kind != "none" and georef.crs is None:
        remarks.append((logging.WARNING, "It has no CRS, so lon and lat are empty. Set one in QGIS, or pass --crs."))
    if raster.reading.crs and georef.kind == "none":
        raise SettingsError(t"{raster.path} has no world file or other georeference, so --crs cannot place it.")
    scales = scales_for(raster, card, gsd_m, remarks)
    region = shapely.intersection_all([region_in_pixels(mask, georef, name) for mask in masks]) if masks else None
    shapely.prepare(region)
    if region is not None and not region.area:
        return Plan(name, georef, region, [], [(logging.INFO, "It lies outside the area to search.")])
    tile_sets = [replace(_tile_set(raster, scale, tiling, region), first=scale == scales[0]) for scale in scales]
    return Plan(name, georef, region, tile_sets, remarks)
