"""Imagery of any size and kind as pictures that a network can take whole, each with its share of the labels."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array, touching
from bathyscope.core.files import key_of, write_errors
from bathyscope.core.pictures import lossless_path, save_lossless
from bathyscope.datasets.sample import Sample, corners_of
from bathyscope.generate.cutting import Chip, read_chips, square_grid, tile_chips
from bathyscope.sources.bands import parse_bands
from bathyscope.sources.grid import Grid
from bathyscope.sources.source import Source
from bathyscope.sources.stamps import stamp

PHOTO_ENDINGS = (".jpg", ".jpeg", ".png")
OVERLAP = 0.2
LEAST_VISIBLE = 0.7  # of a label: with less, it becomes a region to ignore


def in_source_bands(image: Array, bands: str | None) -> Array:
    """Each channel back at the band that it came from, so that the same --bands reads the picture as it is now."""
    if not bands:
        return image
    numbers = np.array(parse_bands(bands))
    placed = np.zeros((*image.shape[:2], numbers.max()), np.uint8)
    placed[..., numbers - 1] = image[..., : len(numbers)]
    return placed


def _saved(chip: Chip, source: Source, folder: Path) -> Path:
    """A picture that is there already is left alone, so that an interrupted training knows it again."""
    image = in_source_bands(chip.image, source.reading.bands)
    stem = folder / key_of(stamp(source.path), source.reading, chip.rect)[:20]
    path = lossless_path(stem, image)
    if not path.is_file():
        with write_errors(path):
            save_lossless(stem.with_name(f"{stem.name}-part"), image).replace(path)
    return path


def _on_grid(boxes: object, grid: Grid) -> Array:
    return np.asarray(np.reshape(np.array(boxes, float), (-1, 4)) / np.tile(grid.step, 2))


def _piece(chip: Chip, grid: Grid, whole: Sample, folder: Path) -> Sample:
    names = np.array([item.name for item in whole.labels], object)
    boxes, rejected = _on_grid([item.box for item in whole.labels], grid), _on_grid(whole.rejected, grid)
    return replace(
        whole,
        path=_saved(chip, grid.source, folder),
        labels=tuple(chip.labels(boxes, names, LEAST_VISIBLE, corners_of(whole.labels) / grid.step)),
        rejected=tuple(item.box for item in chip.labels(rejected, np.full(len(rejected), None), 0)),
        gsd_m=grid.gsd_m or whole.gsd_m,
    )


def _is_one_piece(grid: Grid, side_px: int) -> bool:
    is_photo = grid.source.path.suffix.lower() in PHOTO_ENDINGS and not grid.source.georef.mirrored
    return is_photo and grid.size == grid.source.size and max(grid.size) <= (1 + 2 * OVERLAP) * side_px


def labelled_pieces(source: Source, whole: Sample, side_px: int, folder: Path) -> list[Sample]:
    """`whole` has the labels in the source's pixels. If it is unchecked, only pieces with a decision are cut.

    A photo that is small enough stays the file that it is.
    """
    grid = square_grid(source, None)
    if _is_one_piece(grid, side_px):
        return [replace(whole, gsd_m=grid.gsd_m or whole.gsd_m)]
    rects, blocks = tile_chips(grid, side_px, OVERLAP)
    if whole.unchecked:
        decided = _on_grid([*whole.boxes, *whole.rejected], grid)
        wanted = np.unique(touching(rects, decided)[0])
        rects, blocks = rects[wanted], blocks[wanted]
    return [_piece(chip, grid, whole, folder) for chip in read_chips(grid, rects, blocks)]


def random_pieces(source: Source, side_px: int, folder: Path, rng: np.random.Generator) -> Iterator[Sample]:
    """Every piece that holds data, without labels, in a random order."""
    grid, whole = square_grid(source, None), Sample(source.path, (), unchecked=True, source=source.path.name)
    if _is_one_piece(grid, side_px):
        yield replace(whole, gsd_m=grid.gsd_m)
        return
    rects, blocks = tile_chips(grid, side_px, OVERLAP)
    for chip in read_chips(grid, rng.permutation(rects), blocks):
        yield _piece(chip, grid, whole, folder)
