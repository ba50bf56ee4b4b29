"""From a candidate back to the imagery that shows it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.files import file_named_by
from bathyscope.core.geodesy import lengths, offsets_m
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.pictures import MAGENTA, with_boxes
from bathyscope.core.progress import Progress
from bathyscope.errors import ImageryError
from bathyscope.results.fields import PIXEL_FIELDS
from bathyscope.results.identity import DRAWN_BY_FORMAT_1, find_inputs
from bathyscope.results.passes import other_passes
from bathyscope.results.record import RunRecord, all_inputs
from bathyscope.results.store import Stored
from bathyscope.sources.bands import bands_fit
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.georef import Georef
from bathyscope.sources.inputs import list_images, short_names
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading, Source
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

SNAPSHOT_PX = 192
PIXEL_BOX_SLACK = 0.1  # of its diagonal: how far a pixel box may lie from the row's position, and still be its box


def source_paths(record: RunRecord, result: str | Path, imagery: Sequence[str] = ()) -> dict[str, Path]:
    """The file of each source that can be found, by its name. With no record, the imagery that is given."""
    given = list_images(imagery)
    if inputs := all_inputs(record):
        return find_inputs(inputs, file_named_by(result).absolute().parent, given)
    return dict(zip(short_names(given), given, strict=True))


def _numbers(layer: Layer, row: int, *names: str) -> Array:
    return np.array([layer[name][row] if name in layer.columns else np.nan for name in names], float)


class Sources(ExitStack):
    """Opens a result's imagery as it was searched, one source at a time. Use it in a `with` block."""

    def __init__(self, paths: dict[str, Path], record: RunRecord, channels: int = 3) -> None:
        super().__init__()
        self.paths = paths
        self._inputs, self._settings, self._channels = all_inputs(record), record.get("settings", {}), channels
        self._georefs: dict[str, Georef] = {}
        self._name: str | None = None
        self.enter_context(gdal_settings())
        self._open = self.enter_context(ExitStack())

    def _reading(self, name: str) -> Reading:
        settings = self._settings
        reading = Reading(self._channels, settings.get("bands"), settings.get("crs"), settings.get("image_gsd"))
        if name in self._inputs and (recorded := self._inputs[name].get("reading")):
            reading = Reading.from_record(recorded)
        if DRAWN_BY_FORMAT_1.fullmatch(self.paths[name].name):  # --crs was that of the recording
            reading = Reading()
        bands = reading.bands if reading.bands and bands_fit(reading.bands, self._channels) else None
        return replace(reading, channels=self._channels, bands=bands)

    def raster(self, name: str) -> Source:
        """It stays open until another is asked for."""
        if name != self._name:
            self._open.close()
            self._name = None
            self._source = self._open.enter_context(open_source(self.paths[name], self._reading(name)))
            self._name, self._georefs[name] = name, self._source.georef
        return self._source

    def _georef(self, name: str) -> Georef:
        return self._georefs.get(name) or self.raster(name).georef

    def _stored_box(self, layer: Layer, row: int, name: str) -> Array | None:
        """The row's pixel box, unless it was edited on the map or the imagery now has other pixels."""
        box, position = _numbers(layer, row, *PIXEL_FIELDS), _numbers(layer, row, "lon", "lat")
        if np.isnan(box).any():
            return None
        if np.isnan(position).any():
            return box
        middle, corner = self._georef(name).to_lonlat(np.array([centres(box), box[:2]]))
        apart_m, diagonal_m = lengths(offsets_m(middle, position)), 2 * lengths(offsets_m(middle, corner))
        return None if apart_m > PIXEL_BOX_SLACK * diagonal_m + 0.01 else box

    def _geometry_in(self, layer: Layer, row: int, name: str) -> shapely.Geometry | None:
        """In a source's pixels, if it lies there. A point becomes a square as long as the object."""
        georef = self._georef(name)
        shape = shapely.transform(layer.geometry[row], lambda xy: georef.to_pixels(xy, layer.crs))
        middle = centres(shapely.bounds(shape))
        if not ((middle >= 0) & (middle <= georef.size)).all():
            return None
        side_px = _numbers(layer, row, "length_m")[0] / max(georef.pixel_m or [np.nan])
        if shapely.get_dimensions(shape) == 0 and side_px > 0:
            return shapely.box(*(middle - side_px / 2), *(middle + side_px / 2))
        return shape

    def outline(self, layer: Layer, row: int) -> tuple[str, shapely.Geometry] | None:
        """The source that shows a feature, and its geometry as it now stands in that source's pixels."""
        if layer.geometry[row] is None or layer.geometry[row].is_empty:
            return None
        own = layer["source"][row] if "source" in layer.columns else None
        names = [own] if own in self.paths else []
        if own not in self._inputs or layer.crs is not None:  # plain images all lie in one place
            names += [name for name in self.paths if name != own]
        shapes = ((name, self._geometry_in(layer, row, name)) for name in names)
        return next(((name, shape) for name, shape in shapes if shape is not None), None)

    def locate(self, layer: Layer, row: int) -> tuple[str, Array] | None:
        """The source that shows a feature, and its box as it now stands in that source's pixels."""
        own = layer["source"][row] if "source" in layer.columns else None
        if own in self.paths and (box := self._stored_box(layer, row, own)) is not None:
            return own, box
        if own is not None and own not in self.paths and np.isfinite(_numbers(layer, row, *PIXEL_FIELDS)).all():
            return None
        found = self.outline(layer, row)
        return found and (found[0], shapely.bounds(found[1]))

    def snapshot(self, layer: Layer, row: int, colour: tuple[int, int, int] = MAGENTA) -> Array | None:
        """The feature in its surroundings, with its box; None if its imagery cannot be had."""
        try:
            if (found := self.locate(layer, row)) is None:
                return None
            source, box = self.raster(found[0]), found[1]
            half = max(32.0, 1.1 * sizes(box).max())
            low = np.floor(centres(box) - half).clip(0, np.subtract(source.size, 1)).astype(int)
            high = np.ceil(centres(box) + half).clip(low + 1, source.size).astype(int)
            reduce = max(1, min(int(2 * half / SNAPSHOT_PX), (high - low).min()))
            high -= (high - low) % reduce
            image = source.read((low[0], low[1], high[0], high[1]), reduce).values
        except ImageryError:
            return None
        size = np.maximum(1, (high - low) * SNAPSHOT_PX // (high - low).max())
        in_picture = (box.reshape(2, 2) - low) * size / (high - low)
        return with_boxes(cv2.resize(image, size.tolist()), in_picture.reshape(1, 4), colour)


class Sighting(NamedTuple):
    """Where and when one pass saw a candidate. An unknown number is NaN."""

    source: str | None
    time: str | None
    ping: float
    side: str | None
    range_m: float


class Snapshot(NamedTuple):
    row: int  # of the candidate
    number: int  # 0 for the pass that the candidate's fields describe, and from 1 for those in `also_seen`
    picture: Array
    sighting: Sighting


def snapshots(stored: Stored, result: str, imagery: Sequence[str], progress: Progress) -> Iterator[Snapshot]:
    """A picture of each pass of each candidate whose imagery can be had, source by source."""
    candidates = stored.candidates
    owner, passes = other_passes(candidates)
    ours = replace(candidates, columns={name: candidates[name] for name in passes.columns})
    views = Layer.joined([ours, passes])
    rows = np.r_[np.arange(len(candidates)), owner].tolist()
    numbers = np.r_[np.zeros(len(candidates), int), 1 + np.arange(len(owner)) - np.searchsorted(owner, owner)].tolist()
    missing = 0
    with Sources(source_paths(stored.record, result, imagery), stored.record) as sources:
        for done, view in enumerate(np.argsort(views["source"].astype(str), kind="stable").tolist()):
            if (picture := sources.snapshot(views, view)) is not None:
                sighting = Sighting(*(views[name][view] for name in Sighting._fields))
                yield Snapshot(rows[view], numbers[view], picture, sighting)
            elif numbers[view] == 0:
                missing += 1
            progress(done / len(views))
    if missing and stored.record:
        log.warning(
            plural(
                missing,
                t"{missing:,} candidate gets no picture: its imagery was not found. Give it with --imagery.",
                t"{missing:,} candidates get no picture: their imagery was not found. Give it with --imagery.",
            )
        )
