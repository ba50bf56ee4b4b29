"""From a candidate back to the imagery that shows it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.files import file_named_by
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.pictures import MAGENTA, with_boxes
from bathyscope.core.progress import Progress
from bathyscope.errors import ImageryError
from bathyscope.results.fields import PIXEL_FIELDS
from bathyscope.results.store import Stored
from bathyscope.sources.georef import Georef
from bathyscope.sources.inputs import list_images
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

SNAPSHOT_PX = 192


def source_paths(record: dict[str, Any], result: str, imagery: Sequence[str] = ()) -> dict[str, Path]:
    """By source name: among the imagery given, or where it was, or else beside the result."""
    given, folder = {path.name: path for path in list_images(imagery)}, file_named_by(result).parent
    paths = {} if record.get("inputs") else dict(given)
    for name, facts in record.get("inputs", {}).items():
        was = Path(facts["path"])
        places = (given.get(was.name), was, folder / name, folder / was.name)
        if found := next((path for path in places if path is not None and path.is_file()), None):
            paths[name] = found
    return paths


class Sources(ExitStack):
    """Keeps one raster open at a time. Use it in a `with` block."""

    def __init__(self, paths: dict[str, Path], record: dict[str, Any], channels: int = 3) -> None:
        super().__init__()
        settings = record.get("settings", {})
        bands = settings.get("bands")
        usable = bands and len(bands.replace(",", " ").split()) in (1, channels, 3 if channels == 1 else 0)
        self.paths = paths
        self._reading = Reading(channels, bands if usable else None, settings.get("crs"), settings.get("image_gsd"))
        self._georefs: dict[str, Georef] = {}
        self._name: str | None = None
        self.enter_context(gdal_settings())
        self._open = self.enter_context(ExitStack())

    def raster(self, name: str) -> Raster:
        if name != self._name:
            self._open.close()
            self._name = None
            converted = self.paths[name].name.endswith(".xtf.tif")  # --crs was that of the recording
            self._raster = self._open.enter_context(
                Raster(self.paths[name], Reading(self._reading.channels) if converted else self._reading)
            )
            self._name, self._georefs[name] = name, self._raster.georef
        return self._raster

    def locate(self, layer: Layer, row: int) -> tuple[str, Array] | None:
        """The source that shows a feature, and its box in that source's pixels."""
        own = layer["source"][row] if "source" in layer.columns else None
        box = np.array([layer[name][row] if name in layer.columns else np.nan for name in PIXEL_FIELDS], float)
        if np.isfinite(box).all() and own is not None:
            return (own, box) if own in self.paths else None
        corners = shapely.get_coordinates(layer.geometry[row])
        for name in sorted(self.paths, key=lambda name: name != own) if len(corners) else ():
            georef = self._georefs.get(name) or self.raster(name).georef
            px = georef.to_pixels(corners, layer.crs)
            if ((px.mean(axis=0) >= 0) & (px.mean(axis=0) <= georef.size)).all():
                return name, np.r_[px.min(axis=0), px.max(axis=0)]
        return None

    def snapshot(self, layer: Layer, row: int, colour: tuple[int, int, int] = MAGENTA) -> Array | None:
        """The feature in its surroundings, with its box; None if its imagery cannot be had."""
        try:
            if (found := self.locate(layer, row)) is None:
                return None
            raster, box = self.raster(found[0]), found[1]
            half = max(32.0, 1.1 * sizes(box).max())
            low = np.floor(centres(box) - half).clip(0, np.subtract(raster.size, 1)).astype(int)
            high = np.ceil(centres(box) + half).clip(low + 1, raster.size).astype(int)
            reduce = max(1, min(int(2 * half / SNAPSHOT_PX), (high - low).min()))
            high -= (high - low) % reduce
            image = raster.read((low[0], low[1], high[0], high[1]), reduce).values
        except ImageryError:
            return None
        size = np.maximum(1, (high - low) * SNAPSHOT_PX // (high - low).max())
        return with_boxes(
            cv2.resize(image, size.tolist()), ((box.reshape(2, 2) - low) * size / (high - low)).reshape(1, 4), colour
        )


@dataclass(frozen=True)
class Sighting:
    """Where and when one pass saw a candidate."""

    source: str | None
    time: str | None
    ping: float | None
    side: str | None
    range_m: float | None


@dataclass(frozen=True)
class Snapshot:
    row: int
    number: int  # 0 for the view that the candidate's fields describe, and from 1 on for its other passes
    picture: Array
    sighting: Sighting


def snapshots(stored: Stored, result: str, imagery: Sequence[str], progress: Progress) -> Iterator[Snapshot]:
    """The pictures of the candidates whose imagery can be had, source by source."""
    candidates, missing = stored.candidates, 0
    with Sources(source_paths(stored.record, result, imagery), stored.record) as sources:
        for done, row in enumerate(np.argsort(candidates["source"].astype(str), kind="stable").tolist()):
            if (picture := sources.snapshot(candidates, row)) is None:
                missing += 1
            else:
                yield Snapshot(row, 0, picture, Sighting(*(candidates[field.name][row] for field in fields(Sighting))))
            progress(done / len(candidates))
    if missing and stored.record:
        which = plural(missing, t"{missing:,} candidate gets no picture.", t"{missing:,} candidates get no picture.")
        log.warning(t"{which} The imagery was not found: give it with --imagery.")
