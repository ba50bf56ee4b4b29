"""A source at the pixel size that a model wants, cut into windows with each block decoded once."""

import math
from typing import Any

import cv2
import numpy as np

from bathyscope.core.boxes import Array, Rect
from bathyscope.sources.source import Pixels, Source

CELL_PX = 512
STRIP_PIXELS = 2**21
SWATH_PX = 16_384
ROW_OF_STRIPS_BYTES = 320_000  # a row of tiles holds about a thousand of these
LARGEST_TILE_PX = 4096


def warped(image: Array, matrix: Array, size: tuple[int, int], **how: Any) -> Array:
    """OpenCV's affine warp, which takes four bands at most, for any number of them."""
    parts = [
        cv2.warpAffine(image[..., first : first + 4], matrix, size, **how) for first in range(0, image.shape[2], 4)
    ]
    return np.dstack(parts) if len(parts) > 1 else parts[0].reshape(size[1], size[0], -1)


class Grid:
    """Windows are cut from cells that are kept while a row of tiles needs them. Ask row by row, downward."""

    def __init__(self, source: Source, scale: tuple[float, float] = (1, 1)) -> None:
        self.source = source
        width, height = (max(1, round(side * by)) for side, by in zip(source.size, scale, strict=True))
        self.size = (width, height)
        self.step = (source.size[0] / width, source.size[1] / height)  # source pixels in one of ours
        self._cells: dict[tuple[int, int], Pixels] = {}
        # A strip, or a line of a JPEG or PNG, is decoded across the whole width whatever is asked for.
        if source.block[0] >= source.size[0]:
            self.swath_px = math.ceil(width / math.ceil(width * source.reading.channels / ROW_OF_STRIPS_BYTES))
            self._cell = (self.swath_px, max(8, int(STRIP_PIXELS / width / max(1, self.step[0] * self.step[1]))))
            self._spare_px = LARGEST_TILE_PX  # so that the last tile of a swath needs no cell of the next
        else:
            side = max(64, int(CELL_PX / max(1, min(self.step) / 4)))
            self.swath_px, self._cell, self._spare_px = SWATH_PX, (side, side), 0

    @property
    def gsd_m(self) -> float | None:
        pixel_m = self.source.georef.pixel_m
        return None if pixel_m is None else float(np.mean(np.multiply(pixel_m, self.step)))

    def read(self, window: Rect) -> Pixels:
        x0, y0, x1, y1 = window
        width, height = self._cell
        rows, columns = range(y0 // height, -(-y1 // height)), range(x0 // width, -(-x1 // width))
        if x1 <= (columns[0] + 1) * width + self._spare_px:
            columns = columns[:1]
        for key in [key for key in self._cells if key[0] not in rows or (self._spare_px and key[1] not in columns)]:
            del self._cells[key]
        values = np.empty((y1 - y0, x1 - x0, self.source.reading.channels), np.uint8)
        valid = None
        for row in rows:
            for column in columns:
                left, top = column * width, row * height
                right, bottom = min(left + width + self._spare_px, self.size[0]), min(top + height, self.size[1])
                if (row, column) not in self._cells:
                    self._cells[row, column] = self._resampled((left, top, right, bottom))
                cell = self._cells[row, column]
                a, b, c, d = max(x0, left), max(y0, top), min(x1, right), min(y1, bottom)
                origin, target = np.s_[b - top : d - top, a - left : c - left], np.s_[b - y0 : d - y0, a - x0 : c - x0]
                values[target] = cell.values[origin]
                if cell.valid is not None:
                    valid = np.ones(values.shape[:2], bool) if valid is None else valid
                    valid[target] = cell.valid[origin]
        if valid is not None:
            valid = self.source.data_mask(Pixels(values, valid))
        return Pixels(values, None if valid is None or valid.all() else valid)

    def _resampled(self, rect: Rect) -> Pixels:
        if self.size == self.source.size:
            return self.source.read(rect)
        # Whole squares are averaged first, on a lattice that all cells share; the rest is interpolated.
        reduce = max(1, min(int(min(self.step) + 0.01), *self.source.size))
        window, matrix = [0, 0, 0, 0], np.zeros((2, 3))
        for axis in (0, 1):
            step, limit = self.step[axis] / reduce, self.source.size[axis] // reduce
            low = max(0, min(limit - 1, math.floor(rect[axis] * step) - 2))
            window[axis], window[axis + 2] = low * reduce, min(limit, math.ceil(rect[axis + 2] * step) + 2) * reduce
            matrix[axis, axis], matrix[axis, 2] = step, (rect[axis] + 0.5) * step - 0.5 - low
        read = self.source.read((window[0], window[1], window[2], window[3]), reduce)
        size = (rect[2] - rect[0], rect[3] - rect[1])
        how = {"flags": cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, "borderMode": cv2.BORDER_REPLICATE}
        values = warped(read.values, matrix, size, **how)
        if read.valid is None or (valid := self.source.data_mask(read)) is None:
            return Pixels(values)
        return Pixels(values, cv2.warpAffine(valid.astype(np.uint8) * 255, matrix, size, **how) == 255)

    def whole(self) -> Pixels:
        return self.read((0, 0, *self.size))
