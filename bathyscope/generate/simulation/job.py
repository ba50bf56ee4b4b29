"""`simulate`: a dataset of side-scan frames, or one georeferenced mosaic with its truth."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from rasterio.windows import Window

from bathyscope.core.boxes import Array, polygons
from bathyscope.core.geodesy import WGS84, project, utm_at
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import Maker, making
from bathyscope.datasets.sample import label
from bathyscope.errors import ImageryError, SettingsError
from bathyscope.generate.simulation import scenes
from bathyscope.generate.simulation.scenes import Brief
from bathyscope.generate.simulation.sonar import Sonar, clipped
from bathyscope.inference import runtimes
from bathyscope.jobs.simulation import SimulateSettings
from bathyscope.jobs.spec import Written
from bathyscope.sources.inputs import list_images
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

TYPICAL_M = {"person": 1.7, "wreck": 9.0}
TYPICAL_PX = {"person": 1.7 / 0.03, "wreck": 90.0}
MOSAIC_SONAR = Sonar(speckle=0.25, grain_px=(1.3, 1.1), blur_px=(0.6, 0.5), floor=0.04, level=0.35, gamma=0.7)
AT_ONCE = 64


def _real_seabed(path: Path, size_px: int, rng: np.random.Generator) -> Array:
    """A stretch of the recording, across its whole width, brought to the frame's width."""
    with gdal_settings(), Raster(path, Reading(1)) as raster:
        width, height = raster.size
        if min(width, height) < 32:
            raise ImageryError(t"{path} is too small to serve as seabed.")
        top = int(rng.integers(max(1, height - width + 1)))
        image = raster.read((0, top, width, min(height, top + width))).values[..., 0]
    return cv2.resize(image, (size_px, max(32, len(image) * size_px // width)), interpolation=cv2.INTER_AREA)


def _frames(settings: SimulateSettings, brief: Brief, count: int) -> Iterator[tuple[Array, Array, str]]:
    """Each frame with its boxes and its site. A frame depends on the seed and its number alone."""
    seabeds = list_images(settings.background)
    runtimes.keep_freed_memory()

    def frame(index: int) -> tuple[Array, Array, str]:
        rng, site = np.random.default_rng((settings.seed, index)), f"simulated {settings.seed}-{index % 50}"
        sonar = MOSAIC_SONAR if settings.view == "mosaic" else Sonar.any(rng)
        if seabeds:
            path = seabeds[index % len(seabeds)]
            (image, boxes), site = (
                scenes.into_real(_real_seabed(path, settings.size, rng), brief, sonar, rng),
                path.stem,
            )
        elif settings.view == "close-up":
            image, boxes = scenes.close_up(brief, sonar, rng)
        else:
            image, boxes = scenes.swath(brief, settings.size, sonar, settings.view == "waterfall", rng)
        return clipped(image) if settings.clipping else image, boxes, site

    with ThreadPoolExecutor(runtimes.cores()) as pool:
        for first in range(0, count, AT_ONCE):
            yield from pool.map(frame, range(first, min(count, first + AT_ONCE)))


def _mosaic(maker: Maker, settings: SimulateSettings, brief: Brief, gsd_m: float, progress: Progress) -> None:
    """Lines that run north and south, side by side."""
    lines, side = math.isqrt(settings.count), settings.size // 2 * 2
    rows = settings.count // lines
    crs = utm_at(*settings.origin)
    west, north = project(np.array([settings.origin]), WGS84, crs)[0].round()
    transform, path, parts = Affine(gsd_m, 0, west, 0, -gsd_m, north), maker.root / "images" / "mosaic.tif", []
    path.parent.mkdir(parents=True)
    layout = {"width": lines * side, "height": rows * settings.size, "count": 1, "dtype": "uint8", "tiled": True}
    with rasterio.open(path, "w", "GTiff", crs=crs.to_wkt(), transform=transform, compress="deflate", **layout) as file:
        for index, (image, boxes, _) in enumerate(_frames(settings, brief, lines * rows)):
            x, y = index % lines * side, index // lines * settings.size
            file.write(image, 1, Window(x, y, side, settings.size))
            parts.append(boxes + (x, y, x, y))
            maker.show(image, boxes)
            progress((index + 1) / (lines * rows))
    boxes = np.concatenate(parts)
    maker.register(path, [label(brief.target, box) for box in boxes], "mosaic", "simulated")
    outlines = polygons(boxes[:, [0, 3, 2, 1]] * (gsd_m, -gsd_m, gsd_m, -gsd_m) + (west, north, west, north))
    write_layer(
        maker.root / "truth.gpkg", Layer(outlines, {"label": np.full(len(boxes), brief.target, object)}, crs), "truth"
    )


def run(settings: SimulateSettings, progress: Progress) -> Written:
    length_m = settings.length or TYPICAL_M[settings.target]
    gsd_m = settings.gsd or length_m / TYPICAL_PX[settings.target]
    brief = Brief(settings.target, length_m / gsd_m, settings.bed)
    if not 12 <= brief.length_px <= settings.size / 3:
        raise SettingsError(
            t"A target of {length_m:g} m is {brief.length_px:.0f} px long. It must be between 12 px and a third of "
            t"--size. Change --gsd, --length or --size."
        )
    if settings.background and settings.view != "waterfall":
        raise SettingsError(t"--background gives waterfalls only. Leave out --view.")
    if abs(settings.origin[1]) > 84:
        raise SettingsError(t"--origin is a longitude and a latitude, no nearer to a pole than 84 degrees.")
    with making(
        settings.output, (settings.target,), gsd_m, overwrite=settings.overwrite, style=settings.format, generated=True
    ) as maker:
        if settings.view == "mosaic":
            _mosaic(maker, settings, brief, gsd_m, progress)
        else:
            for index, (image, boxes, site) in enumerate(_frames(settings, brief, settings.count)):
                maker.add(image, [label(brief.target, box) for box in boxes], site, "simulated")
                progress((index + 1) / settings.count)
    return maker.result()
