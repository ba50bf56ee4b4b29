"""The kinds of source. To add one, add a file here that declares a `Sensor`."""

from functools import cache
from pathlib import Path

from bathyscope.core.discovery import declared_in
from bathyscope.core.progress import Progress
from bathyscope.errors import ImageryError
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading, Sensor, Source
from bathyscope.sources.terrain.source import open_terrain

UNREAD_ENDINGS = (".heic", ".heif", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".ecw", ".sid")


@cache
def sensors_by_ending() -> dict[str, Sensor]:
    return {ending: sensor for sensor in declared_in(__name__, Sensor) for ending in sensor.endings}


def open_source(path: str | Path, reading: Reading) -> Source:
    """By its ending. A file with an unknown one may still be a raster that GDAL reads."""
    path = Path(path)
    ending = path.suffix.lower()
    if path.is_dir():
        raise ImageryError(t"The folder {path} cannot be read. Check its rights.")
    if ending in UNREAD_ENDINGS:
        raise ImageryError(t"{path} is in a format that is not read. Export it as JPEG, PNG or GeoTIFF.")
    sensor = sensors_by_ending().get(ending)
    if reading.terrain and not (sensor and sensor.kind):
        return open_terrain(path, reading)
    return sensor.open(path, reading) if sensor else Raster(path, reading)


def prepare_source(path: Path, reading: Reading, progress: Progress) -> None:
    """Do with progress whatever slow work opening it would take."""
    sensor = sensors_by_ending().get(path.suffix.lower())
    if sensor and sensor.prepare:
        sensor.prepare(path, reading, progress)


def needs_preparing(path: Path) -> bool:
    sensor = sensors_by_ending().get(path.suffix.lower())
    return sensor is not None and sensor.prepare is not None
