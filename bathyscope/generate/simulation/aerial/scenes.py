"""Whole scenes from the air, with their wrecks labelled."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.core.progress import Progress
from bathyscope.errors import ImageryError
from bathyscope.generate.simulation import clutter
from bathyscope.generate.simulation.aerial import afloat
from bathyscope.generate.simulation.aerial.canvas import Ground, direction
from bathyscope.generate.simulation.aerial.ground import generated_ground, real_ground
from bathyscope.generate.simulation.aerial.optics import photographed, through_water
from bathyscope.generate.simulation.aerial.sunken import any_wreck, sink
from bathyscope.generate.simulation.frames import Frame, Target
from bathyscope.generate.simulation.noise import log_uniform
from bathyscope.generate.simulation.rendering import SITES, on_every_core
from bathyscope.generate.simulation.scenes import Subject
from bathyscope.generate.simulation.shapes import Shape
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading

TYPICAL_LENGTH_M, TYPICAL_LENGTH_PX = 24.0, 60.0
FAINTEST = 1.15  # a wreck that shows less than this is taken out again, so that no label is on an empty bed
SMALLEST_PHOTO_PX = 32


def part_of_photo(path: Path, size_px: int, gsd_m: float, rng: Generator) -> Array:
    """A square of it as planes: at the scene's scale if its own is known and it is large enough, else at any."""
    with gdal_settings(), Raster(path, Reading(3)) as raster:
        shortest, pixel_m = min(raster.size), raster.georef.pixel_m
        if shortest < SMALLEST_PHOTO_PX:
            raise ImageryError(t"{path} is too small to serve as a background.")
        wanted = size_px * (gsd_m / max(pixel_m) if pixel_m else log_uniform(1, 4, rng))
        side = int(np.clip(wanted, SMALLEST_PHOTO_PX, shortest))
        x, y = rng.integers(np.subtract(raster.size, side - 1)).tolist()
        image = raster.read((x, y, x + side, y + side)).values
    image = cv2.resize(image, (size_px, size_px), interpolation=cv2.INTER_AREA if side > size_px else cv2.INTER_CUBIC)
    return np.ascontiguousarray(image.transpose(2, 0, 1), np.float32) / 255


def _free_place(usable: Array, length_px: float, rng: Generator) -> Array | None:
    reach = max(2, int(0.4 * length_px))
    for _ in range(12):
        x, y = (rng.uniform(0.08, 0.92, 2) * usable.shape[::-1]).astype(int)
        if usable[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach].mean() > 0.93:
            return np.array([x, y], float)
    return None


def lay_wreck(
    ground: Ground, shape: Shape, centre: Array, rng: Generator, real: bool = False, faintest: float = FAINTEST
) -> list[Target]:
    """The wreck, in the first of a few coats in which it shows. If it shows in none, the ground stays as it was."""
    for _ in range(4):
        trial = deepcopy(ground)
        points, strength = sink(trial, shape, centre, rng, real)
        if strength >= faintest:
            ground.colour[:], ground.depth[:], ground.usable[:] = trial.colour, trial.depth, trial.usable
            return [Target("wreck", points)]
    return []


def _add_wrecks(ground: Ground, count: int, length_px: float, real: bool, rng: Generator) -> list[Target]:
    targets = []
    for _ in range(count):
        size_px = length_px * log_uniform(0.6, 1.6, rng)
        if (centre := _free_place(ground.usable, size_px, rng)) is not None:
            targets += lay_wreck(ground, any_wreck(size_px, rng), centre, rng, real)
    return targets


def _add_rocks(ground: Ground, count: int, length_px: float, real: bool, rng: Generator) -> None:
    for _ in range(count):
        size_px = length_px * log_uniform(0.25, 1.3, rng)
        if (centre := _free_place(ground.usable, size_px, rng)) is not None:
            shape = clutter.timber(min(size_px, 45), rng) if rng.random() < 0.12 else clutter.rock(size_px, rng)
            sink(ground, shape, centre, rng, real)


def _add_boats(picture: Array, ground: Ground, count: int, length_px: float, rng: Generator) -> None:
    for _ in range(count):
        size_px, heading = length_px * log_uniform(0.4, 1.7, rng), rng.uniform(0, 360)
        if (centre := _free_place(ground.usable & (ground.depth >= 0), size_px, rng)) is not None:
            if rng.random() < 0.15:
                afloat.wake(picture, centre + direction(heading) * size_px / 2, heading, size_px, rng)
            afloat.stamp(picture, ground, afloat.boat(rng, rng.random() < 0.5), centre, heading, size_px)


def _add_piers(picture: Array, ground: Ground, wrecks: list[Target], boat_px: float, rng: Generator) -> None:
    """They are left out if they would hide a wreck."""
    built = picture.copy()
    for _ in range(rng.integers(1, 4)):
        afloat.pier(built, ground, boat_px, rng)
        changed = (built != picture).any(axis=0)
        pixels = (wreck.points.astype(int).clip(0, np.subtract(ground.size[::-1], 1)) for wreck in wrecks)
        if any(changed[at[:, 1], at[:, 0]].mean() > 0.1 for at in pixels):
            return
        picture[:] = built


def scene(length_px: float, gsd_m: float, bed: str, size_px: int, rng: Generator, photo: Array | None = None) -> Frame:
    """Wrecks of 0.6 to 1.6 times `length_px`. A photo is used as it is, or as the pattern of a generated reef."""
    shore = rng.random() < 0.3
    real = photo is not None and rng.random() < 0.65
    if photo is not None and real:
        ground = real_ground(photo, rng)
    else:
        ground = generated_ground((size_px, size_px), bed, shore, rng, photo)
        if shore and rng.random() < 0.5:
            afloat.village(ground, gsd_m, rng)
    room = min(4.0, 0.6 * size_px / length_px)  # about how many things of each kind fit in
    wrecks = _add_wrecks(ground, int(rng.poisson(room + 0.5)), length_px, real, rng)
    _add_rocks(ground, int(rng.poisson(0.7 * room)), length_px, real, rng)
    picture = ground.colour if real else through_water(ground, rng)
    if rng.random() < (0.35 if shore else 0.12):
        _add_piers(picture, ground, wrecks, log_uniform(7, 18, rng) / gsd_m, rng)
    open_water = float(np.median(ground.depth[::8, ::8])) > 1.8
    _add_boats(picture, ground, int(rng.poisson(room * (1.2 if open_water else 0.4))), length_px, rng)
    return Frame(photographed(picture, rng), wrecks)


def render(
    subject: Subject, gsd_m: float, size_px: int, count: int, seed: int, photos: list[Path], progress: Progress
) -> Iterator[tuple[Frame, str]]:
    """Each frame with its site. A frame depends on the seed and its number alone."""

    def numbered(index: int) -> tuple[Frame, str]:
        rng = np.random.default_rng((seed, index))
        photo, site = None, f"simulated {seed}-{index % SITES}"
        if photos:
            path = photos[index % len(photos)]
            photo, site = part_of_photo(path, size_px, gsd_m, rng), path.stem
        frame = scene(subject.length_px, gsd_m, subject.bed, size_px, rng, photo)
        return frame.cropped(0, 0, size_px // 2 * 2, size_px), site  # as wide as the tiles of a mosaic

    return on_every_core(numbered, count, progress)
