"""Overlapping tiles that cover every pixel."""

import math
from dataclasses import dataclass

import numpy as np

from bathyscope.boxes import Array


@dataclass(frozen=True)
class Tiling:
    size: tuple[int, int]
    overlap: float
    shrink_to: int | None = None  # for a model of free size: tiles may shrink, by multiples of this, to fit evenly

    def spans(self, length: int, axis: int) -> Array:
        """Along one axis, rows of (start, end, start of core, end of core). The cores do not overlap."""
        tile = self.size[axis]
        shared = min(tile - 1, round(tile * self.overlap))
        count = max(1, math.ceil((length - shared) / (tile - shared)))
        if self.shrink_to:
            tile = min(tile, math.ceil((length + (count - 1) * shared) / count / self.shrink_to) * self.shrink_to)
        starts = np.unique(np.minimum(np.arange(count) * (tile - shared), max(0, length - tile)))
        ends = np.minimum(starts + tile, length)
        borders = np.r_[0, (starts[1:] + ends[:-1]) // 2, length]
        return np.c_[starts, ends, borders[:-1], borders[1:]]


def cross(columns: Array, rows: Array, swath_px: int) -> tuple[Array, Array]:
    """Tiles and their cores, row by row within swaths, so that a reader holds only one row of one swath."""
    column, row = (index.ravel() for index in np.meshgrid(np.arange(len(columns)), np.arange(len(rows))))
    order = np.argsort(columns[column, 0] // swath_px, kind="stable")
    both = np.stack([columns[column[order]], rows[row[order]]], axis=-1)
    return both[:, :2].reshape(-1, 4), both[:, 2:].reshape(-1, 4)
