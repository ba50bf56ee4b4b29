"""What candidates look like, as vectors that lie close together for things of one kind."""

import zipfile
from contextlib import suppress
from functools import cache
from itertools import batched
from pathlib import Path

import cv2
import numpy as np

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.files import cache_folder, forget_old, key_of
from bathyscope.core.progress import Progress
from bathyscope.errors import LimitError
from bathyscope.results.imagery import Sources
from bathyscope.sources.grid import Grid
from bathyscope.sources.source import Source
from bathyscope.sources.stamps import stamp
from bathyscope.vector.layer import Layer

MOST_CANDIDATES = 20_000
CHIP_PX, OBJECT_PX = 96, 64  # six patches, of which the object takes the middle four


def _chip(source: Source, box: Array) -> Array:
    half = max(4.0, sizes(box).max()) * CHIP_PX / OBJECT_PX / 2
    grid = Grid(source, (min(1.0, CHIP_PX / half),) * 2)
    wanted = np.rint(np.r_[centres(box) - half, centres(box) + half] / np.tile(grid.step, 2)).astype(int)
    low = wanted[:2].clip(0, np.subtract(grid.size, 1))
    high = wanted[2:].clip(low + 1, grid.size)
    pixels = grid.read((low[0], low[1], high[0], high[1])).values
    (left, top), (right, bottom) = (low - wanted[:2]).clip(0), (wanted[2:] - high).clip(0)
    square = np.pad(pixels, ((top, bottom), (left, right), (0, 0)), "edge")
    return np.asarray(cv2.resize(square, (CHIP_PX, CHIP_PX), interpolation=cv2.INTER_AREA))


def _describe(
    places: dict[str, tuple[str, Array]], sources: Sources, weights: str, progress: Progress
) -> dict[str, Array]:
    from bathyscope.training.teaching.backbone import Backbone  # torch takes seconds to load

    backbone, described = Backbone(weights), dict[str, Array]()
    for keys in batched(places, 16, strict=False):
        chips = [_chip(sources.raster(places[key][0]), places[key][1]) for key in keys]
        described |= zip(
            keys, backbone.describe(chips)[:, 1:-1, 1:-1].mean(axis=(1, 2)).astype(np.float16), strict=True
        )
        progress(len(described) / len(places))
    return described


def appearances(candidates: Layer, sources: Sources, result: Path, weights: str, progress: Progress) -> Array:
    """A row for each candidate, of NaN where its imagery is not to be found. They are kept for the next call."""
    if len(candidates) > MOST_CANDIDATES:
        raise LimitError(t"{result} has more than {MOST_CANDIDATES:,} candidates. Search with a higher --confidence.")
    stamp_of, places, keys = cache(stamp), {}, [""] * len(candidates)
    for row in np.argsort(candidates["source"].astype(str), kind="stable").tolist():
        if found := sources.locate(candidates, row):
            keys[row] = key_of(stamp_of(sources.paths[found[0]]), found[1].round().tolist())
            places[keys[row]] = found
    file, known = cache_folder("likeness") / f"{key_of(result.resolve())}.npz", dict[str, Array]()
    forget_old(file.parent)
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(file) as stored:
        known = dict(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
    if new := {key: place for key, place in places.items() if key not in known}:
        known |= _describe(new, sources, weights, progress)
        with suppress(OSError):  # a full disk costs only time
            np.savez(file, keys=list(places), vectors=[known[key] for key in places])
    absent = np.full_like(next(iter(known.values()), np.zeros(1)), np.nan)
    return np.array([known.get(key, absent) for key in keys], np.float32)


def likeness_to(looks: Array, chosen: list[int]) -> Array:
    """From -1 to 1: each row's likeness to the nearest chosen one, in what sets it apart from the average row."""
    apart = looks - np.nanmean(looks, axis=0)
    apart /= np.maximum(np.linalg.norm(apart, axis=1, keepdims=True), 1e-6)
    return np.asarray((apart @ apart[chosen].T).max(axis=1))
