"""A grid of heights or depths as imagery: local relief in one channel, or shaded relief in three."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import shapely
from rasterio.enums import ColorInterp

from bathyscope.core.boxes import Array, Boxes, Rect
from bathyscope.core.messages import message
from bathyscope.errors import ImageryError
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Pixels, Reading, Remark, SourceRecord
from bathyscope.sources.terrain import soundings
from bathyscope.sources.terrain.relief import Heights, Smoothing, as_grey, local_relief, shaded, without_pinholes
from bathyscope.sources.terrain.vertical import Vertical, given_vertical, read_vertical

FILL_VALUES = (-9999, -32767, -32768, 9999, 32767, 65535)  # mark holes in files that declare no nodata value
BEYOND_ANY_HEIGHT = 99_999
SAMPLE_PX, SAMPLED_PATCHES = 96, 5
COARSEST_M = {"clear": 1.05, "fair": 2.1, "poor": np.inf}  # the pixel size decides how well a grid shows a wreck


class Terrain(Raster):
    def __init__(self, path: str | Path, reading: Reading) -> None:
        super().__init__(path, replace(reading, bands=reading.bands or "1"))
        self.reading = reading
        try:
            self.pixel_m = self._checked_pixel_m()
            self._sample_values, self._zero_is_fill = self._sampled()
            self.vertical = self._vertical()
        except ImageryError:
            self.close()
            raise

    def _checked_pixel_m(self) -> tuple[float, float]:
        dataset, band = self._dataset, self.bands[0]
        is_picture = dataset.dtypes[band - 1] == "uint8" or dataset.colorinterp[band - 1] == ColorInterp.red
        if is_picture or len(self.bands) > 1:
            raise ImageryError(
                t"{self.path} is a picture, and this model needs the depths themselves. Export the grid as a GeoTIFF "
                t"with one band of numbers, or as a BAG."
            )
        if dataset.tags().get("HAS_SUPERGRIDS") == "TRUE":
            raise ImageryError(
                t"{self.path} is a BAG of variable resolution. Make a GeoTIFF of it first, with "
                t"gdal_translate -oo MODE=RESAMPLED_GRID."
            )
        if self.georef.pixel_m is None:
            raise ImageryError(t"The pixel size of {self.path} is unknown. Pass --crs or --image-gsd.")
        return self.georef.pixel_m

    def _numbers(self, window: Rect, shape: tuple[int, int] | None = None) -> tuple[Array, Array | None]:
        """As the file stores them, and which are data."""
        (values,), valid = self.stored(window, shape)
        if valid is not None and valid.all():
            valid = None
        if not FILL_VALUES[0] < values.min() <= values.max() < -FILL_VALUES[0]:
            real = ~np.isin(values, FILL_VALUES) & (values > -BEYOND_ANY_HEIGHT) & (values < BEYOND_ANY_HEIGHT)
            valid = real if valid is None else valid & real
        return values, valid

    def _sampled(self) -> tuple[Array, bool]:
        """Patches of data from top to bottom, with NaN in holes and between them; and whether zero marks holes."""
        width, height = self.size
        patches, zeros, near_zero = [], 0, 0
        for bands in (SAMPLED_PATCHES, -(-height // SAMPLE_PX)):  # a few bands of rows, or all if those are empty
            for top in np.unique(
                ((np.arange(bands) + 0.5) * height / bands - SAMPLE_PX / 2).clip(0).astype(int)
            ).tolist():
                values, valid = self._numbers((0, top, width, min(height, top + SAMPLE_PX)))
                values = np.where(True if valid is None else valid, values, np.float32(np.nan))
                is_zero = values == 0
                is_data = np.isfinite(values) & ~is_zero
                zeros += is_zero.sum()
                if len(columns := np.flatnonzero(is_data.any(axis=0))):
                    near_zero += (np.abs(values[is_data]) <= 0.02 * np.abs(values[is_data]).mean()).sum()
                    left = max(0, columns[len(columns) // 2] - SAMPLE_PX)
                    patch = np.where(is_data, values, np.nan)[:, left : left + 2 * SAMPLE_PX]
                    patches.append(np.pad(patch, ((0, 1), (0, 2 * SAMPLE_PX - patch.shape[1])), constant_values=np.nan))
            if patches:
                break
        # A bed that really crosses zero has more numbers near it than on it.
        return np.concatenate(patches or [np.full((1, 1), np.nan)]), bool(zeros >= near_zero)

    def _vertical(self) -> Vertical:
        if self.reading.vertical:
            return given_vertical(self._dataset, self.bands[0], self.reading.vertical)
        return read_vertical(self._dataset, self.bands[0], self._sample_values, max(self.pixel_m), self.path)

    def heights(self, window: Rect) -> Heights:
        """The window may reach beyond the grid, where it is a hole."""
        x0, y0, x1, y1 = np.clip(window, 0, self.size * 2).tolist()
        if x0 == x1 or y0 == y1:
            shape = (window[3] - window[1], window[2] - window[0])
            return Heights(np.zeros(shape, np.float32), np.zeros(shape, bool))
        values, valid = self._numbers((x0, y0, x1, y1))
        if self._zero_is_fill and not values.all():
            valid = values != 0 if valid is None else valid & (values != 0)
        metres = (values if valid is None else np.where(valid, values, 0)).astype(np.float32, copy=False)
        if self.vertical.factor != 1 or self.vertical.offset_m:
            metres *= self.vertical.factor
            metres += self.vertical.offset_m * (True if valid is None else valid)
        if (x0, y0, x1, y1) == window:
            return Heights(metres, valid)
        outside = ((y0 - window[1], window[3] - y1), (x0 - window[0], window[2] - x1))
        return Heights(
            np.pad(metres, outside), np.pad(np.ones(metres.shape, bool) if valid is None else valid, outside)
        )

    def read(self, window: Rect, reduce: int = 1) -> Pixels:
        pixel_m = (self.pixel_m[0] * reduce, self.pixel_m[1] * reduce)
        smooth = Smoothing.of(pixel_m)
        # All windows share one lattice of cells, so a pixel is the same in whichever it is read.
        start, size = np.floor_divide(window[:2], reduce), np.subtract(window[2:], window[:2]) // reduce
        margin = (smooth.reach_cells + 1) * smooth.cell_px
        before, after = margin + start % smooth.cell_px, margin + -(start + size) % smooth.cell_px
        x0, y0, x1, y1 = np.r_[window[:2] - before * reduce, window[:2] + (size + after) * reduce].tolist()
        heights = self.heights((x0, y0, x1, y1)).reduced(reduce)
        wanted = np.s_[before[1] : before[1] + size[1], before[0] : before[0] + size[0]]
        if heights.valid is not None and not heights.valid.any():
            return Pixels(np.zeros((size[1], size[0], self.reading.channels), np.uint8), heights.valid[wanted])
        if self.reading.channels == 1:
            heights = without_pinholes(local_relief(heights, smooth))
            values = as_grey(heights.metres[wanted])[..., None]
        else:
            heights = without_pinholes(heights)
            values = np.repeat(shaded(heights, pixel_m)[wanted][..., None], self.reading.channels, axis=2)
        valid = None if heights.valid is None else heights.valid[wanted]
        return Pixels(values, None if valid is None or valid.all() else valid)

    @cached_property
    def _nodata(self) -> float | None:
        """No hole is a shadow or a glint here."""
        return None

    @property
    def remarks(self) -> list[Remark]:
        if self.vertical.inferred_unit_m is None:
            return super().remarks
        text = message(t"It states no unit, and its numbers look like centimetres. If they are not, pass --vertical.")
        if self.vertical.inferred_unit_m == 1:
            text = message(t"It states no unit, and is read in metres. If its numbers are feet, pass --vertical.")
        return [*super().remarks, Remark(text, logging.WARNING)]

    def own_grades(self) -> Mapping[str, shapely.Geometry]:
        grade = next(name for name, limit_m in COARSEST_M.items() if max(self.pixel_m) <= limit_m)
        return {grade: shapely.box(0, 0, *self.size)}

    def measurer(self) -> Callable[[Boxes], Mapping[str, Array]]:
        return partial(_soundings, self.path, self.reading)

    def description(self) -> SourceRecord:
        record = super(Raster, self).description()
        record["data_type"], record["bands"] = self._dataset.dtypes[self.bands[0] - 1], self.bands
        record["sensor"] = {"kind": "terrain", "metres_up_per_unit": self.vertical.factor}
        return record


def _soundings(path: Path, reading: Reading, boxes: Boxes) -> dict[str, Array]:
    outlines, values = boxes.outlines(), np.empty((len(boxes), len(soundings.FIELDS)))
    with gdal_settings(), Terrain(path, reading) as terrain:
        for row in np.argsort(boxes.xyxy[:, 1]):  # downward, so that no strip of the file is decoded twice
            values[row] = soundings.sound(outlines[row], terrain.heights, min(terrain.pixel_m))
    return dict(zip(soundings.FIELDS, values.round(2).T, strict=True))


def open_terrain(path: Path, reading: Reading) -> Raster:
    """A plain picture is taken to be relief already: training and `chips` cut such pictures from a grid."""
    if path.suffix.lower() == ".png":
        picture = Raster(path, reading)
        if picture.georef.kind == "none" and picture.description()["data_type"] == "uint8":
            return picture
        picture.close()
    return Terrain(path, reading)
