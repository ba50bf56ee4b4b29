"""The chips of the user's imagery that objects are pasted into."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import shapely
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import Maker
from bathyscope.errors import DatasetError, SettingsError
from bathyscope.generate.cutting import Chip, plan_chips, read_chips, region_on
from bathyscope.generate.synthesis.motifs import Motif
from bathyscope.generate.synthesis.scattering import fill, room_in
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading, Source
from bathyscope.vector.layer import Layer

SHORTEST_PX = 6
OBJECTS_A_CHIP = 4
MOST_IDLE_ROUNDS = 5


def _pixel_m(source: Source) -> tuple[float, float]:
    if source.georef.pixel_m is None:
        raise SettingsError(t"{source.path} has no scale, so an object cannot be sized in it. Pass --image-gsd.")
    return source.georef.pixel_m


def chip_pixel_m(image: Path, reading: Reading, motifs: list[Motif], chip_px: int, given_m: float | None) -> float:
    """The pixel size of the chips. Refuses one at which an object would be too small or too large."""
    with gdal_settings(), open_source(image, reading) as source:
        own_m = max(_pixel_m(source))
    gsd_m = given_m or max(own_m, min(motif.size_m / motif.longest_px for motif in motifs))
    for motif in motifs:
        detail_px = motif.size_m / max(gsd_m, own_m)
        if detail_px < SHORTEST_PX or motif.size_m / gsd_m > chip_px / 2:
            raise SettingsError(
                t"An object of {motif.size_m:g} m spans {detail_px:.1f} px. It needs at least {SHORTEST_PX} px and at "
                t"most half a chip. Check --size, --gsd and --chip, or use finer imagery."
            )
    return gsd_m


class Backgrounds:
    def __init__(self, images: list[Path], reading: Reading, gsd_m: float, chip_px: int, water: Layer | None) -> None:
        self._reading, self._gsd_m, self._water = reading, gsd_m, water
        self._plans: dict[Path, tuple[Array, Array]] = {}
        for path in images:
            with self._opened(path) as (grid, region):
                if region is None or region.area:
                    self._plans[path] = plan_chips(grid, chip_px, 0, region)
        if not self._plans:
            raise SettingsError(t"The water area misses the imagery altogether. Check the CRS of both.")

    @contextmanager
    def _opened(self, path: Path) -> Iterator[tuple[Grid, shapely.Geometry | None]]:
        with gdal_settings(), open_source(path, self._reading) as source:
            width_m, height_m = _pixel_m(source)
            grid = Grid(source, (width_m / self._gsd_m, height_m / self._gsd_m))
            yield grid, None if self._water is None else region_on(grid, self._water)

    def _draw(self, count: int, rng: Generator) -> Iterator[tuple[Path, Chip, Array]]:
        """Up to `count` chips at random, each with its image's path and the room in it."""
        ends = np.cumsum([len(rects) for rects, _ in self._plans.values()])
        chosen = np.zeros(ends[-1], bool)
        chosen[rng.choice(ends[-1], min(ends[-1], count), replace=False)] = True
        for (path, (rects, blocks)), rows in zip(self._plans.items(), np.split(chosen, ends[:-1]), strict=True):
            if rows.any():
                with self._opened(path) as (grid, region):
                    for chip in read_chips(grid, rects[rows], blocks[rows]):
                        yield path, chip, room_in(chip, region)

    def paste(
        self, maker: Maker, motifs: list[Motif], count: int, look: str, rng: Generator, progress: Progress
    ) -> None:
        """Chips on land or in gaps take fewer objects than planned, so it goes round until all are placed."""
        placed = idle_rounds = 0
        while placed < count and idle_rounds < MOST_IDLE_ROUNDS:
            idle_rounds += 1
            for path, chip, room in self._draw(-(-(count - placed) // OBJECTS_A_CHIP), rng):
                image = chip.image.copy()
                if labels := fill(image, room, motifs, min(OBJECTS_A_CHIP, count - placed), self._gsd_m, look, rng):
                    maker.add(image, labels, chip.site, f"{path.name} {list(chip.rect)}")
                    placed, idle_rounds = placed + len(labels), 0
                progress(placed / count)
        if not placed:
            raise DatasetError(
                t"The object fits nowhere in the water area. Check --size, --mask and the imagery's scale."
            )
