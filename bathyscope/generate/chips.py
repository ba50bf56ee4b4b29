"""`chips`: a dataset from a raster and a layer of labels, or around the positions of an inventory."""

from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import (
    Array,
    centres,
    from_centres,
    polygons,
    share_inside,
    sizes,
    touching,
)
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import Maker, making
from bathyscope.datasets.sample import Label
from bathyscope.errors import LimitError, SettingsError, TableError
from bathyscope.generate.cutting import CHIP_PX, Chip, plan_chips, read_chips
from bathyscope.generate.inventory import chips_around
from bathyscope.inference.card import Card
from bathyscope.jobs.datasets import ChipsSettings
from bathyscope.jobs.spec import Written
from bathyscope.results.fields import statuses
from bathyscope.search.plan import scales_for
from bathyscope.search.settings import read_mask, reading_for
from bathyscope.sources.grid import Grid
from bathyscope.sources.placing import as_area, comparable, near_raster, region_in_pixels, shapes_in_pixels
from bathyscope.sources.raster import Raster, gdal_settings
from bathyscope.vector.files import read_layer, with_positions
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import Layer, only_where

log = get_logger(__name__)

MAX_CHIPS = 1_000_000


@dataclass(frozen=True)
class Marks:
    """In the pixels of the grid."""

    boxes: Array
    names: Array  # None for what is not known to be an object or background
    rejected: Array  # boxes that are known to be background


def _on_grid(source: str, grid: Grid, settings: ChipsSettings, prefer: str | None = None) -> tuple[Layer, Array]:
    """The features that touch the raster, and their bounds."""
    georef, name = grid.raster.georef, grid.raster.path.name
    layer = comparable(with_positions(read_layer(source, settings.table_crs, prefer)), georef.placed, name)
    near = near_raster(layer, georef)
    bounds = shapely.bounds(shapes_in_pixels(near.geometry, near, georef)) / np.tile(grid.step, 2)
    inside = np.sort(touching(bounds, np.array([[0, 0, *grid.size]]))[0])
    if not len(inside):
        raise TableError(t"Nothing in {layer.origin} lies on {name}. Check the CRS of both.")
    return near.rows(inside), bounds[inside]


def _marks(grid: Grid, settings: ChipsSettings) -> Marks:
    layer, boxes = _on_grid(settings.labels, grid, settings, "candidates")
    if (points := sizes(boxes).max(axis=1) == 0).any():
        stored, pixel_m = layer.find("size_m", "length_m"), grid.raster.georef.pixel_m
        size_m = (
            np.full(len(layer), settings.point_size or np.nan)
            if stored is None or settings.point_size
            else stored.astype(float)
        )
        if pixel_m is None or not (size_m[points] > 0).all():
            raise SettingsError(
                t"{layer.origin} holds points, which have no size. Pass --point-size, in metres, and for a plain "
                t"image --image-gsd."
            )
        boxes[points] = from_centres(np.c_[centres(boxes), size_m[:, None] / np.multiply(pixel_m, grid.step)])[points]
    names, rejected = class_column(layer, settings.label_field), np.zeros(len(layer), bool)
    if "status" in layer.columns and "px_xmin" in layer.columns:  # our own candidates
        status = statuses(layer)
        if (status != "new").any():
            log.info(
                t"The layer is reviewed: the confirmed are labels, the rejected background, and the rest is ignored."
            )
            names, rejected = only_where(status == "confirmed", names), status == "rejected"
    return Marks(boxes[~rejected], names[~rejected], boxes[rejected])


def _chip_size(grid: Grid, marks: Marks) -> int:
    """A small raster is cut into several blocks all the same, so that some can validate."""
    needed = 3 * np.percentile(sizes(marks.boxes).max(axis=1), 95) if len(marks.boxes) else 0
    return int(min(max(CHIP_PX, min(needed, 4096)), max(min(grid.size) // 2, needed, 128)))


def _outside(chip: Chip, region: shapely.Geometry | None) -> list[Label]:
    """Beyond the labelled area nothing is known, so that part of a chip is ignored."""
    if region is None or region.covers(shapely.box(*chip.rect)):
        return []
    x, y = (np.linspace(chip.rect[axis], chip.rect[axis + 2], 17) for axis in (0, 1))
    cells = np.array([(a, c, b, d) for a, b in zip(x, x[1:], strict=False) for c, d in zip(y, y[1:], strict=False)])
    cells = cells[~shapely.covers(region, polygons(cells))]
    return chip.labels(cells, np.full(len(cells), None), 0)


def _cut(maker: Maker, grid: Grid, marks: Marks, settings: ChipsSettings, progress: Progress) -> None:
    raster, region = grid.raster, None
    if (mask := read_mask(settings)) is not None:
        region = shapely.transform(
            region_in_pixels(as_area(mask), raster.georef, raster.path.name), lambda xy: xy / grid.step
        )
        if not region.area:
            raise SettingsError(t"The labelled area misses {raster.path.name} altogether. Check the CRS of both.")
    rects, blocks = plan_chips(grid, settings.size or _chip_size(grid, marks), settings.overlap, region)
    chip_of, mark_of = touching(rects.astype(float), marks.boxes)
    seen = (share_inside(marks.boxes[mark_of], rects[chip_of]) >= settings.visibility) & (marks.names[mark_of] != None)  # noqa: E711
    wanted = np.isin(np.arange(len(rects)), np.r_[chip_of[seen], touching(rects.astype(float), marks.rejected)[0]])
    spare = np.random.default_rng(settings.seed).permutation(np.flatnonzero(~wanted))
    wanted[spare[: int(wanted.sum() * settings.empty / max(1 - settings.empty, 1e-9))]] = True
    if wanted.sum() > MAX_CHIPS:
        raise LimitError(
            t"That makes {wanted.sum():,} chips, and the limit is {MAX_CHIPS:,}. Raise --size, or lower --overlap."
        )
    row_of = {tuple(rect): row for row, rect in enumerate(rects.tolist())}
    for done, chip in enumerate(read_chips(grid, rects[wanted], blocks[wanted])):
        rows = mark_of[slice(*np.searchsorted(chip_of, (row_of[chip.rect], row_of[chip.rect] + 1)))]
        maker.add(
            chip.image,
            chip.labels(marks.boxes[rows], marks.names[rows], settings.visibility) + _outside(chip, region),
            chip.site,
            f"{raster.path.name} {list(chip.rect)}",
        )
        progress(done / wanted.sum())


def run(settings: ChipsSettings, progress: Progress) -> Written:
    if bool(settings.labels) == bool(settings.inventory):
        raise SettingsError(t"Give either --labels or --inventory.")
    channels = len(settings.bands.split(",")) if settings.bands else 3
    with gdal_settings(), Raster(settings.input, reading_for(settings, channels)) as raster:
        pixel_m = raster.georef.pixel_m  # a model learns on square pixels
        grid = Grid(raster, scales_for(raster, Card(""), settings.gsd or (pixel_m and min(pixel_m)), [])[0])
        if settings.inventory:
            return chips_around(*_on_grid(settings.inventory, grid, settings), grid, settings, progress)
        marks = _marks(grid, settings)
        with making(settings, tuple(sorted(set(marks.names.tolist()) - {None})), grid.gsd_m) as maker:
            _cut(maker, grid, marks, settings, progress)
    return maker.result()
