"""What will be searched in one input, at what scale, settled before any inference."""

import logging
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, areas, polygons
from bathyscope.core.messages import message
from bathyscope.errors import LimitError, SettingsError
from bathyscope.inference.card import Card
from bathyscope.inference.model import DEFAULT_TILE_PX, Model
from bathyscope.jobs.common import ReadingSettings
from bathyscope.search.tiling import Tiling, blocks_over, cross
from bathyscope.sources.georef import Georef
from bathyscope.sources.grid import Grid
from bathyscope.sources.kinds import possible_kinds
from bathyscope.sources.placing import region_in_pixels
from bathyscope.sources.source import Reading, Remark, Source
from bathyscope.vector.layer import Layer

MAX_PIXELS = 5e11
MAX_TILES = 5_000_000
MAX_ENLARGEMENT, MAX_REDUCTION = 10, 200
SAME_SIZE = 0.02
MOST_FITTED_TILES = 20_000
TILE_COST_PX = 20_000  # what handling one more tile costs, in pixels searched
FINE_GSD_M, HIGHEST_KHZ = 0.05, 2000.0
USEFUL_ENLARGEMENT, SMALLEST_LEVEL_PX = 3, 48


@dataclass(frozen=True)
class TileSet:
    """The tiles of one source at one scale. It can be sent to another process."""

    path: Path
    reading: Reading
    scale: tuple[float, float]
    step: tuple[float, float]  # source pixels in one pixel of a tile
    tiles: Array
    cores: Array
    outlined: bool  # the first of several scales says what was searched
    graded: bool

    @property
    def pixels(self) -> float:
        return float(areas(self.tiles).sum(dtype=float))

    def only(self, rows: list[int]) -> TileSet:
        return replace(self, tiles=self.tiles[rows], cores=self.cores[rows])


@dataclass(frozen=True)
class Plan:
    """All that a search keeps of one input after closing it."""

    name: str
    path: Path
    georef: Georef
    region: shapely.Geometry | None  # in source pixels
    tile_sets: list[TileSet]
    remarks: list[Remark]
    grades: Mapping[str, shapely.Geometry] | None = None
    measure: Callable[[Boxes], Mapping[str, Array]] | None = None


def _suited_khz(card: Card) -> float | None:
    """A model for small things, whose card names no sonar frequency, gets the highest that a recording holds."""
    return card.frequency_khz or (HIGHEST_KHZ if card.gsd_m and card.gsd_m <= FINE_GSD_M else None)


def reading_for(model: Model, settings: ReadingSettings, gsd_m: float | None = None) -> Reading:
    """What the user leaves open comes from the model's card."""
    card, reading = model.card, Reading.of(settings, model.channels)
    return replace(
        reading,
        bands=settings.bands or card.bands,
        model_gsd_m=gsd_m or card.gsd_m,
        terrain=reading.terrain or card.imagery == "terrain",
        sonar=replace(reading.sonar, suited_khz=_suited_khz(card)),
    )


def choose_tiling(model: Model, tile_px: int | None, overlap: float | None) -> Tiling:
    card = model.card
    side = tile_px or card.tile_px or DEFAULT_TILE_PX
    size = (side, side) if tile_px or model.size is None else model.size
    free = card.compact and model.size is None and tile_px is None
    return Tiling(size, card.overlap if overlap is None else overlap, card.stride_px if free else None)


def _scale_of_plain_image(card: Card, remarks: list[Remark]) -> tuple[float, float]:
    if len(_levels(card, scaled=False)) > 1:
        how = message(t"several scales")
    elif card.scale == 1:
        how = message(t"its own pixels")
    else:
        how = message(t"{card.scale:g} times its size")
    remarks.append(Remark(message(t"The scale is unknown, so it is searched at {how}. --image-gsd gives the scale.")))
    return card.scale, card.scale


def _scale(source: Source, card: Card, gsd_m: float | None, remarks: list[Remark]) -> tuple[float, float]:
    """The enlargement along each axis that gives the model its pixel size, or at least square pixels."""
    pixel_m, wanted_m = source.georef.pixel_m, gsd_m or card.gsd_m
    if pixel_m is None:
        return _scale_of_plain_image(card, remarks)
    coarsest_m = max(pixel_m)
    if wanted_m is None:
        if coarsest_m <= (1 + SAME_SIZE) * min(pixel_m):
            return card.scale, card.scale
        wanted_m = min(pixel_m) / card.scale
    x, y = pixel_m[0] / wanted_m, pixel_m[1] / wanted_m
    if max(x, y) * min(card.levels) > MAX_ENLARGEMENT or min(x, y) < 1 / MAX_REDUCTION:
        raise LimitError(
            t"{source.path} has pixels of {coarsest_m:.3g} m, and the search needs {wanted_m:.3g} m. The limit is "
            t"{MAX_ENLARGEMENT} times coarser or {MAX_REDUCTION} times finer. "
            t"Check the CRS and the model, or pass --gsd."
        )
    if card.gsd_m and max(coarsest_m, wanted_m) > 2.5 * card.gsd_m:
        missed = t"Expect misses." if len(card.levels) == 1 else t"Expect misses of small objects."
        text = message(t"The pixels are much coarser than the model's {card.gsd_m:g} m. {missed}")
        remarks.append(Remark(text, logging.WARNING))
    if max(abs(x - 1), abs(y - 1)) <= SAME_SIZE:
        return 1.0, 1.0
    remarks.append(Remark(message(t"It is resampled to {wanted_m:.3g} m a pixel.")))
    return x, y


def _levels(card: Card, scaled: bool) -> tuple[float, ...]:
    return card.levels if scaled else card.unscaled_levels or card.levels


def scales_for(source: Source, card: Card, gsd_m: float | None, remarks: list[Remark]) -> list[tuple[float, float]]:
    """The scale of each of the model's levels, except those that only blur the picture or leave too little of it."""
    x, y = _scale(source, card, gsd_m, remarks)
    scales = [(x * level, y * level) for level in _levels(card, scaled=source.georef.pixel_m is not None)]
    scales = [pair for pair in scales if max(pair) <= USEFUL_ENLARGEMENT] or scales[-1:]
    return [pair for pair in scales if max(np.multiply(pair, source.size)) >= SMALLEST_LEVEL_PX] or scales[:1]


def _tiles_of(columns: Array, rows: Array, grid: Grid, region: shapely.Geometry | None) -> tuple[Array, Array]:
    """The tiles and cores where these spans cross, without those that miss the region."""
    count = len(columns) * len(rows)
    tile_pixels = float(columns[0, 1] - columns[0, 0]) * float(rows[0, 1] - rows[0, 0])
    if region is None:
        check_size(count * tile_pixels, count)
        return cross(columns, rows, grid.swath_px)
    # Small areas that lie far apart, as around the wrecks of a whole coast, cost no more than their own tiles.
    blocks = blocks_over(shapely.bounds(shapely.get_parts(region)) / np.tile(grid.step, 2), columns, rows)
    in_blocks = int(areas(blocks).sum())
    check_size(0, min(count, in_blocks))
    tiles, cores = cross(columns, rows, grid.swath_px, blocks if in_blocks < count else None)
    inside = shapely.intersects(region, polygons((tiles + [0.01, 0.01, -0.01, -0.01]) * np.tile(grid.step, 2)))
    return tiles[inside], cores[inside]


def tiles_over(region: shapely.Geometry, grid: Grid, tiling: Tiling) -> tuple[Array, Array]:
    """The tiles that a search of the whole raster would have there, unless tiles fitted to the region cost less."""
    low, high = np.reshape(region.bounds, (2, 2)) / grid.step

    def usual(axis: int) -> Array:
        spans = tiling.spans(grid.size[axis], axis)
        return np.asarray(spans[(spans[:, 1] > low[axis]) & (spans[:, 0] < high[axis])])

    def fitted(other: Tiling, axis: int) -> Array:
        return other.spans_over(low[axis], high[axis], grid.size[axis], axis)

    layouts = [(usual(0), usual(1))]
    if math.prod(map(len, layouts[0])) < MOST_FITTED_TILES:
        layouts += [(fitted(other, 0), fitted(other, 1)) for other in (tiling, *tiling.smaller())]
    options = [_tiles_of(columns, rows, grid, region) for columns, rows in layouts]
    costs = np.array([(areas(tiles) + TILE_COST_PX).sum(dtype=float) for tiles, _ in options])
    return options[int(np.flatnonzero(costs <= 1.1 * costs.min())[0])]


def check_size(pixels: float, tiles: int) -> None:
    if pixels > MAX_PIXELS or tiles > MAX_TILES:
        size = t"{pixels:.2g} pixels" if pixels > MAX_PIXELS else t"{tiles:,} tiles"
        raise LimitError(
            t"The search has {size}, and the limit of one run is {MAX_PIXELS:.0e} pixels in {MAX_TILES:,} tiles. "
            t"Narrow it with --mask or --extent, or check --gsd, --tile and --overlap."
        )


def plan_input(source: Source, name: str, card: Card, tiling: Tiling, gsd_m: float | None, masks: list[Layer]) -> Plan:
    georef, remarks = source.georef, list(source.remarks)
    if source.reading.crs and georef.kind == "none":
        raise SettingsError(t"{source.path} has no world file or other georeference, so --crs cannot place it.")
    if card.imagery and card.imagery not in possible_kinds(source):
        text = message(t"The model is for another kind of imagery, so its result means little. Choose another model.")
        remarks.append(Remark(text, logging.WARNING))
    scales = scales_for(source, card, gsd_m, remarks)
    region = shapely.intersection_all([region_in_pixels(mask, georef, name) for mask in masks]) if masks else None
    shapely.prepare(region)
    if region is not None and not region.area:
        return Plan(name, source.path, georef, region, [], [Remark(message(t"It lies outside the area to search."))])
    grades, tile_sets = source.own_grades(), list[TileSet]()
    for scale in scales:
        grid = Grid(source, scale)
        if region is None:
            tiles, cores = _tiles_of(tiling.spans(grid.size[0], 0), tiling.spans(grid.size[1], 1), grid, None)
        else:
            tiles, cores = tiles_over(region, grid, tiling)
        first = not tile_sets
        tile_sets.append(
            TileSet(source.path, source.reading, scale, grid.step, tiles, cores, first, first and grades is None)
        )
    return Plan(name, source.path, georef, region, tile_sets, remarks, grades, source.measurer())
