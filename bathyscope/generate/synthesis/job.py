"""`synthesize`: a dataset of pasted objects in the user's own imagery."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import rasterio.features
import shapely
from numpy.random import Generator

from bathyscope.core.boxes import Array, centres, from_centres, sizes
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import making
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import DatasetError, SettingsError
from bathyscope.generate.cutting import Chip, plan_chips, read_chips
from bathyscope.generate.synthesis import pasting
from bathyscope.generate.synthesis.motifs import Motif, choose_motif
from bathyscope.jobs.datasets import SynthesizeSettings
from bathyscope.jobs.spec import Written
from bathyscope.search.settings import read_mask, reading_for
from bathyscope.sources.grid import Grid
from bathyscope.sources.inputs import list_images
from bathyscope.sources.placing import as_area, region_in_pixels
from bathyscope.sources.raster import Raster, gdal_settings
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

LONGEST_PX = {"hull": 72}  # by default larger objects are reduced to this, or else to OTHERS_PX
OTHERS_PX, SHORTEST_PX = 32, 6
EACH_CHIP = 4


@contextmanager
def _opened(path: Path, settings: SynthesizeSettings) -> Iterator[tuple[Raster, tuple[float, float]]]:
    with gdal_settings(), Raster(path, reading_for(settings, 3)) as raster:
        if raster.georef.pixel_m is None:
            raise SettingsError(t"{path} has no scale, so an object cannot be sized in it. Pass --image-gsd.")
        yield raster, raster.georef.pixel_m


def _grid(
    raster: Raster, pixel_m: tuple[float, float], gsd_m: float, mask: Layer | None
) -> tuple[Grid, shapely.Geometry | None]:
    grid = Grid(raster, (pixel_m[0] / gsd_m, pixel_m[1] / gsd_m))
    if mask is None:
        return grid, None
    return grid, shapely.transform(region_in_pixels(mask, raster.georef, raster.path.name), lambda xy: xy / grid.step)


def _room(chip: Chip, region: shapely.Geometry | None) -> Array:
    """For each pixel, how far it is from land, from a gap in the data and from the chip's edge."""
    water = np.ones(chip.image.shape[:2], np.uint8) if chip.valid is None else chip.valid.astype(np.uint8)
    if region is not None:
        part = shapely.transform(shapely.clip_by_rect(region, *chip.rect), chip.place)
        water &= rasterio.features.rasterize([part], water.shape, dtype="uint8") if part.area else 0
    return cv2.distanceTransform(np.pad(water, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]


def _take_spot(room: Array, reach_px: float, rng: Generator) -> Array | None:
    spots = np.flatnonzero(room > reach_px + 1.5)
    if not len(spots):
        return None
    centre = np.array(divmod(rng.choice(spots), room.shape[1]))[::-1] + rng.random(2)
    x, y = (
        np.square(np.arange(0.5, side) - at, dtype=np.float32)
        for side, at in zip(room.shape[::-1], centre, strict=True)
    )
    np.minimum(room, np.sqrt(x + y[:, None]) - np.float32(reach_px), out=room)
    return np.asarray(centre)


def fill(
    image: Array, room: Array, motifs: list[Motif], count: int, gsd_m: float, look: str, rng: Generator
) -> list[Label]:
    """Paste up to `count` objects into `image`, as far as there is room."""
    labels: list[Label] = []
    decoys = rng.poisson(count / 4) if look == "mixed" else 0
    for index in range(count + decoys):
        motif = motifs[rng.integers(len(motifs))]
        rgba, length_px = motif.draw(rng), motif.size_m / gsd_m * motif.size_spread ** rng.uniform(-1, 1)
        shown = rgba if index < count else pasting.decoy(rgba, rng)
        if (
            shown is None
            or (centre := _take_spot(room, pasting.reach_px(shown, length_px) * motif.label_share, rng)) is None
        ):
            continue
        box = pasting.paste(image, shown, centre, length_px, pasting.choose_look(look, rng), rng)[None]
        if index < count:
            labels.append(label(motif.name, from_centres(np.c_[centres(box), sizes(box) * motif.label_share])))
    return labels


def _pixel_size_m(settings: SynthesizeSettings, motifs: list[Motif], first: Path) -> float:
    with _opened(first, settings) as (_, pixel_m):
        wanted_m = min(
            m.size_m / LONGEST_PX.get(name, OTHERS_PX) for m, name in zip(motifs, settings.picture, strict=True)
        )
        gsd_m: float = settings.gsd or max(*pixel_m, wanted_m)
    for motif in motifs:
        if not SHORTEST_PX <= motif.size_m / gsd_m <= settings.chip / 2 or motif.size_m < SHORTEST_PX * max(pixel_m):
            raise SettingsError(
                t"An object of {motif.size_m:g} m spans {motif.size_m / max(gsd_m, *pixel_m):.1f} px. It needs at "
                t"least {SHORTEST_PX} px and at most half a chip. "
                t"Check --size, --gsd and --chip, or use finer imagery."
            )
    return gsd_m


def run(settings: SynthesizeSettings, progress: Progress) -> Written:
    pictures, images, rng = settings.picture, list_images(settings.input), np.random.default_rng(settings.seed)
    if len(settings.size) not in (0, 1, len(pictures)):
        raise SettingsError(t"Give --size once, or once for each --picture.")
    sizes_m = settings.size if len(settings.size) > 1 else (settings.size or [None]) * len(pictures)
    motifs = [
        choose_motif(p, s, settings.label, settings.type == "mixed") for p, s in zip(pictures, sizes_m, strict=True)
    ]
    gsd_m, mask, plans = _pixel_size_m(settings, motifs, images[0]), read_mask(settings), []
    mask = None if mask is None else as_area(mask)
    for path in images:
        with _opened(path, settings) as (raster, pixel_m):
            grid, region = _grid(raster, pixel_m, gsd_m, mask)
            if region is None or region.area:
                plans.append((path, *plan_chips(grid, settings.chip, 0, region)))
    if not plans:
        raise SettingsError(t"The water area misses the imagery altogether. Check the CRS of both.")
    placed, owner = 0, np.repeat(np.arange(len(plans)), [len(rects) for _, rects, _ in plans])
    with making(
        settings, tuple(dict.fromkeys(motif.name for motif in motifs)), gsd_m, generated=True, unchecked=True
    ) as maker:
        idle = 0
        while placed < settings.count and idle < 5:  # chips on land or in gaps take fewer, so go round again
            before, wanted = placed, min(len(owner), -(-(settings.count - placed) // EACH_CHIP))
            chosen = np.isin(np.arange(len(owner)), rng.choice(len(owner), wanted, replace=False))
            for (path, rects, blocks), rows in zip(
                plans, np.split(chosen, np.flatnonzero(np.diff(owner)) + 1), strict=True
            ):
                if not rows.any():
                    continue
                with _opened(path, settings) as (raster, pixel_m):
                    grid, region = _grid(raster, pixel_m, gsd_m, mask)
                    for chip in read_chips(grid, rects[rows], blocks[rows]):
                        image, count = chip.image.copy(), min(EACH_CHIP, settings.count - placed)
                        if labels := fill(image, _room(chip, region), motifs, count, gsd_m, settings.type, rng):
                            maker.add(image, labels, chip.site, f"{path.name} {list(chip.rect)}")
                        placed += len(labels)
                        progress(placed / settings.count)
            idle = idle + 1 if placed == before else 0
        if not placed:
            raise DatasetError(
                t"The object fits nowhere in the water area. Check --size, --mask and the imagery's scale."
            )
    return maker.result()
