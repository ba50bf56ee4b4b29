"""Tell what kind of imagery a file holds, to suggest a model for it or to train one."""

from pathlib import Path
from statistics import mode
from typing import get_args

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError
from bathyscope.sources import drone
from bathyscope.sources.raster import Raster
from bathyscope.sources.sensors import needs_preparing, sensors_by_ending
from bathyscope.sources.source import ImageryKind, Reading, Source
from bathyscope.sources.terrain.source import Terrain
from bathyscope.sources.terrain.vertical import states_unit

SPECKLE = 0.04  # the usual step between neighbouring pixels of a sonar picture is more than this share of their range
GREY_LEVELS = 1.5  # how far the bands of a grey picture differ after JPEG
SAMPLE_PX, SAMPLED_FILES = 256, 5


def _is_smooth(raster: Raster) -> bool:
    """Judged at full resolution, around a pixel that holds data."""
    bands, valid = raster.overview
    rows, columns = np.nonzero(np.ones(bands.shape[1:], bool) if valid is None else valid)
    if not len(rows):
        return False
    middle = np.array([columns[len(rows) // 2], rows[len(rows) // 2]]) * raster.size[0] // bands.shape[2]
    corners = np.r_[middle - SAMPLE_PX, middle + SAMPLE_PX].clip(0, raster.size * 2).tolist()
    bands, valid = raster.stored(tuple(corners))
    values = np.where(True if valid is None else valid, bands[0].astype(float), np.nan)
    steps = np.abs(np.diff(values, axis=0))
    steps = steps[np.isfinite(steps)]
    return bool(len(steps) and np.median(steps) < SPECKLE * np.ptp(np.nanpercentile(values, (2, 98))))


def _is_grey_or_amber(rgb: Array) -> bool:
    red, green, blue = rgb.mean(axis=0)
    return bool(np.ptp(rgb, axis=1).mean() < GREY_LEVELS or (red > 1.3 * green and red > 2 * blue))


def opens_as_terrain(path: Path) -> bool:
    """With no setting to say what its numbers mean."""
    try:
        with Terrain(path, Reading(channels=1)):
            return True
    except ImageryError:
        return False


def possible_kinds(source: Source) -> tuple[ImageryKind, ...]:
    """Those that its format or its tags do not rule out, whatever its pixels look like."""
    sensor = sensors_by_ending().get(source.path.suffix.lower())
    if sensor and sensor.kind:
        return (sensor.kind,)
    return ("aerial", "photo") if source.georef.kind == drone.KIND else get_args(ImageryKind.__value__)


def kind_of(path: Path) -> ImageryKind:
    sensor = sensors_by_ending().get(path.suffix.lower())
    if sensor and sensor.kind:
        return sensor.kind
    with Raster(path, Reading(channels=1)) as raster:
        bands, valid = raster.overview
        if len(bands) == 1:
            return "terrain" if bands.dtype != np.uint8 and (states_unit(path) or _is_smooth(raster)) else "sonar"
        rgb = (bands.reshape(3, -1) if valid is None else bands[:, valid]).T[::7]
        if bands.dtype == np.uint8 and len(rgb) and (raster.colouring.ramp or _is_grey_or_amber(rgb)):
            return "sonar"
        return "photo" if raster.georef.kind == "none" else "aerial"


def usual_kind(images: list[Path]) -> ImageryKind:
    """Of a few of the files. A sonar's card also holds screenshots, so recordings decide where there are any."""
    sample = [image for image in images if needs_preparing(image)] or images
    kinds, errors = list[ImageryKind](), list[ImageryError]()
    for image in sample[:: -(-len(sample) // SAMPLED_FILES)]:
        try:
            kinds.append(kind_of(image))
        except ImageryError as error:
            errors.append(error)
    if not kinds:
        raise errors[0]
    return mode(kinds)
