"""Labelled chips from a raster and a layer."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, from_centres, polygons, share_inside, sizes, touching
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import Maker
from bathyscope.datasets.oriented import any_slanted, quadrilaterals
from bathyscope.datasets.sample import Label
from bathyscope.errors import LimitError, SettingsError
from bathyscope.generate.cutting import CHIP_PX, Chip, features_on, plan_chips, read_chips
from bathyscope.results.fields import statuses
from bathyscope.sources.grid import Grid
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import Layer, only_where

log = get_logger(__name__)

MAX_CHIPS = 1_000_000
SMALLEST_CHIP_PX, LARGEST_CHIP_PX = 128, 4096
CELLS_A_SIDE = 16  # how finely the part of a chip outside the labelled area is traced


@dataclass(frozen=True)
class Marks:
    """The labels of a layer, in the pixels of the grid."""

    boxes: Array
    corners: Array  # of oriented boxes, and NaN for the others
    names: Array  # None for what is not known to be an object or background
    rejected: Array  # boxes that are known to be background

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.names.tolist()) - {None}))


def _with_sized_points(boxes: Array, layer: Layer, grid: Grid, point_m: float | None) -> Array:
    is_point = sizes(boxes).max(axis=1) == 0
    if not is_point.any():
        return boxes
    stored, pixel_m = layer.find("size_m", "length_m"), grid.source.georef.pixel_m
    size_m = np.full(len(layer), point_m or np.nan) if point_m or stored is None else stored.astype(float)
    if pixel_m is None or not (size_m[is_point] > 0).all():
        raise SettingsError(
            t"{layer.origin} holds points, which have no size. Pass --point-size, in metres, and for a plain "
            t"image --image-gsd."
        )
    squares = from_centres(np.c_[centres(boxes), size_m[:, None] / np.multiply(pixel_m, grid.step)])
    return np.where(is_point[:, None], squares, boxes)


def marks_on(grid: Grid, layer: Layer, label_field: str | None, point_m: float | None) -> Marks:
    layer, shapes = features_on(grid, layer)
    boxes, corners = _with_sized_points(shapely.bounds(shapes), layer, grid, point_m), quadrilaterals(shapes)
    if not any_slanted(shapes[np.isfinite(corners[:, 0, 0])]):
        corners[:] = np.nan
    names, rejected = class_column(layer, label_field), np.zeros(len(layer), bool)
    is_result = "status" in layer.columns and "px_xmin" in layer.columns
    if is_result and ((status := statuses(layer)) != "new").any():
        log.info(t"The layer is reviewed: the confirmed are labels, the rejected background, and the rest is ignored.")
        names, rejected = only_where(status == "confirmed", names), status == "rejected"
    return Marks(boxes[~rejected], corners[~rejected], names[~rejected], boxes[rejected])


@dataclass(frozen=True)
class Cutter:
    grid: Grid
    marks: Marks
    region: shapely.Geometry | None  # where every object is labelled; None for the whole raster
    visibility: float  # the least share of an object that a chip must show to label it

    def _default_size_px(self) -> int:
        """Room for the larger objects. A small raster is still cut into several blocks, so that some can validate."""
        boxes = self.marks.boxes
        needed_px = 3 * float(np.percentile(sizes(boxes).max(axis=1), 95)) if len(boxes) else 0
        usual_px = max(CHIP_PX, min(needed_px, LARGEST_CHIP_PX))
        return int(min(usual_px, max(min(self.grid.size) // 2, needed_px, SMALLEST_CHIP_PX)))

    def choose(self, size_px: int | None, overlap: float, empty_share: float, seed: int) -> tuple[Array, Array]:
        """Every chip that shows an object or a rejected candidate, some empty ones, and the block of each."""
        marks = self.marks
        rects, blocks = plan_chips(self.grid, size_px or self._default_size_px(), overlap, self.region)
        objects = marks.boxes[marks.names.astype(bool)]
        chip_of, object_of = touching(rects.astype(float), objects)
        wanted = np.zeros(len(rects), bool)
        wanted[chip_of[share_inside(objects[object_of], rects[chip_of]) >= self.visibility]] = True
        wanted[touching(rects.astype(float), marks.rejected)[0]] = True
        empty = np.random.default_rng(seed).permutation(np.flatnonzero(~wanted))
        wanted[empty[: int(wanted.sum() * empty_share / max(1 - empty_share, 1e-9))]] = True
        if wanted.sum() > MAX_CHIPS:
            raise LimitError(
                t"That makes {wanted.sum():,} chips, and the limit is {MAX_CHIPS:,}. Raise --size, or lower --overlap."
            )
        return rects[wanted], blocks[wanted]

    def _outside(self, chip: Chip) -> list[Label]:
        """Beyond the labelled area nothing is known, so that part of a chip is ignored."""
        if self.region is None or self.region.covers(shapely.box(*chip.rect)):
            return []
        x, y = (np.linspace(chip.rect[axis], chip.rect[axis + 2], CELLS_A_SIDE + 1) for axis in (0, 1))
        cells = np.array([(x0, y0, x1, y1) for (x0, x1), (y0, y1) in product(pairwise(x), pairwise(y))])
        cells = cells[~shapely.covers(self.region, polygons(cells))]
        return chip.labels(cells, np.full(len(cells), None), 0)

    def cut(self, maker: Maker, rects: Array, blocks: Array, progress: Progress) -> None:
        marks = self.marks
        chip_of, mark_of = touching(rects.astype(float), marks.boxes)
        marks_by_chip = np.split(mark_of, np.searchsorted(chip_of, np.arange(1, len(rects))))
        row_of = {tuple(rect): row for row, rect in enumerate(rects.tolist())}
        for done, chip in enumerate(read_chips(self.grid, rects, blocks)):
            rows = marks_by_chip[row_of[chip.rect]]
            labels = chip.labels(marks.boxes[rows], marks.names[rows], self.visibility, marks.corners[rows])
            source = f"{self.grid.source.path.name} {list(chip.rect)}"
            maker.add(chip.image, labels + self._outside(chip), chip.site, source)
            progress(done / len(rects))
