"""Render many frames on every core, and lay frames side by side as one georeferenced mosaic."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import rasterio
import shapely
from affine import Affine
from numpy.random import Generator
from rasterio.windows import Window

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, project, utm_at
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import Maker
from bathyscope.datasets.sample import Label, Sample, label
from bathyscope.errors import ImageryError
from bathyscope.generate.simulation import scenes
from bathyscope.generate.simulation.frames import Frame
from bathyscope.generate.simulation.instrument import clipped
from bathyscope.generate.simulation.scenes import Subject
from bathyscope.generate.simulation.screenshots import as_screenshot
from bathyscope.inference import runtimes
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

VIEWS = {"waterfall": scenes.waterfall, "line": scenes.line, "close-up": scenes.close_up, "mosaic": scenes.mosaic_tile}
AT_ONCE, SITES, SMALLEST_SEABED_PX = 64, 50, 32


def _real_seabed(path: Path, size_px: int, rng: Generator) -> Array:
    """A stretch of the picture, across its whole width, brought to the frame's width."""
    with gdal_settings(), Raster(path, Reading(1)) as raster:
        width, height = raster.size
        if min(width, height) < SMALLEST_SEABED_PX:
            raise ImageryError(t"{path} is too small to serve as seabed.")
        top = int(rng.integers(max(1, height - width + 1)))
        image = raster.read((0, top, width, min(height, top + width))).values[..., 0]
    rows = max(SMALLEST_SEABED_PX, len(image) * size_px // width)
    return np.asarray(cv2.resize(image, (size_px, rows), interpolation=cv2.INTER_AREA))


def render(
    subject: Subject,
    view: str,
    size_px: int,
    count: int,
    seed: int,
    seabeds: list[Path],
    clipping: bool,
    progress: Progress,
) -> Iterator[tuple[Frame, str]]:
    """Each frame with its site. A frame depends on the seed and its number alone."""

    def numbered(index: int) -> tuple[Frame, str]:
        rng = np.random.default_rng((seed, index))
        if seabeds:
            path = seabeds[index % len(seabeds)]
            frame, site = scenes.into_real(_real_seabed(path, size_px, rng), subject, rng), path.stem
        else:
            frame, site = VIEWS[view](subject, size_px, rng), f"simulated {seed}-{index % SITES}"
        if view == "close-up":
            frame = as_screenshot(frame, rng)
        if view != "mosaic":  # whose truth must be complete
            frame = frame.ignoring_hidden_targets()
        return replace(frame, image=clipped(frame.image)) if clipping else frame, site

    return on_every_core(numbered, count, progress)


def on_every_core[T](numbered: Callable[[int], T], count: int, progress: Progress) -> Iterator[T]:
    """What `numbered` makes of each number below `count`, in order."""
    runtimes.keep_freed_memory()
    with ThreadPoolExecutor(runtimes.cores()) as pool:
        for first in range(0, count, AT_ONCE):
            numbers = range(first, min(count, first + AT_ONCE))
            for index, made in zip(numbers, pool.map(numbered, numbers), strict=True):
                yield made
                progress((index + 1) / count)


def _shifted(item: Label, x: int, y: int) -> Label:
    return label(item.name, np.add(item.box, (x, y) * 2), item.corners and np.add(item.corners, (x, y) * 4))


def write_mosaic(
    maker: Maker, tiles: Iterable[Frame], grid: tuple[int, int], size_px: int, origin: tuple[float, float], gsd_m: float
) -> None:
    """Lines that run north and south, side by side. `grid` counts the lines, and the tiles in each."""
    crs, width_px = utm_at(*origin), size_px // 2 * 2
    west, north = project(np.array([origin]), WGS84, crs)[0].round()
    transform = Affine(gsd_m, 0, west, 0, -gsd_m, north)
    path, labels = maker.root / "images" / "mosaic.tif", list[Label]()
    path.parent.mkdir(parents=True)
    first = next(tiles := iter(tiles))
    bands = np.atleast_3d(first.image).shape[2]
    layout = {"width": grid[0] * width_px, "height": grid[1] * size_px, "count": bands, "dtype": "uint8", "tiled": True}
    with rasterio.open(path, "w", "GTiff", crs=crs.to_wkt(), transform=transform, compress="deflate", **layout) as file:
        for index, tile in enumerate(chain([first], tiles)):
            x, y = index % grid[0] * width_px, index // grid[0] * size_px
            file.write(np.atleast_3d(tile.image).transpose(2, 0, 1), window=Window(x, y, width_px, size_px))
            shown = Sample(path, tuple(tile.labels()))
            maker.show(tile.image, shown.boxes, shown.corners)
            labels += [_shifted(item, x, y) for item in shown.labels]
    maker.register(path, labels, "mosaic", "simulated")
    mosaic = maker.samples[-1]
    outlines = np.asarray(shapely.polygons(mosaic.corners * (gsd_m, -gsd_m) + (west, north)))
    write_layer(maker.root / "truth.gpkg", Layer(outlines, {"label": np.array(mosaic.names, object)}, crs), "truth")
