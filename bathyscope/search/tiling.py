"""Overlapping tiles that cover every pixel."""

import math
from dataclasses import dataclass

import numpy as np

from bathyscope.core.boxes import Array

MARGIN_PX = 64


def _rounded_up(value: float, unit: int) -> int:
    return math.ceil(value / unit) * unit


@dataclass(frozen=True)
class Tiling:
    size: tuple[int, int]
    overlap: float
    # The stride of a model of free size. Its tiles shrink to fit evenly, and start on multiples of it: the network
    # then sees an object in the same way whichever tile holds it.
    stride: int | None = None

    def spans(self, length: int, axis: int) -> Array:
        """Along one axis, rows of (start, end, start of core, end of core). The cores do not overlap."""
        tile, unit = self.size[axis], self.stride or 1
        if length <= tile:
            return np.array([[0, length, 0, length]])
        shared = min(tile - unit, _rounded_up(round(tile * self.overlap), unit))
        if self.stride:
            count = math.ceil((length - shared) / (tile - shared))
            options = [
                (n, _rounded_up((length + (n - 1) * shared) / n, unit)) for n in range(count, count * 5 // 4 + 1)
            ]
            _, tile = min(options, key=math.prod)
        last = _rounded_up(length - tile, unit)
        starts = np.r_[np.arange(0, last, tile - shared), last]
        ends = np.minimum(starts + tile, length)
        borders = np.r_[0, (starts[1:] + ends[:-1]) // 2, length]
        return np.stack([starts, ends, borders[:-1], borders[1:]], axis=1)

    def spans_over(self, low: float, high: float, length: int, axis: int) -> Array:
        """Laid out for one stretch of the axis, with a margin in which an object on its end is seen whole."""
        margin, unit = max(MARGIN_PX, self.size[axis] * self.overlap), self.stride or 1
        least = self.size[axis] // (4 if self.stride else 1)
        start = int(max(0, min(low - margin, length - least))) // unit * unit
        return self.spans(min(length - start, _rounded_up(max(least, high + margin - start), unit)), axis) + start

    def smaller(self) -> list[Tiling]:
        """Where the model's size is free: halves and quarters that overlap by as many pixels."""
        return [
            Tiling((self.size[0] // by, self.size[1] // by), self.overlap * by, self.stride)
            for by in (2, 4)
            if self.stride and self.overlap * by <= 0.25
        ]


def blocks_over(boxes: Array, columns: Array, rows: Array) -> Array:
    """For each box, the spans that touch it: the first column and row, and those after the last."""
    firsts = [np.searchsorted(spans[:, 1], boxes[:, axis], "right") for axis, spans in enumerate((columns, rows))]
    ends = [np.searchsorted(spans[:, 0], boxes[:, axis + 2]) for axis, spans in enumerate((columns, rows))]
    return np.column_stack([*firsts, *ends])


def cross(columns: Array, rows: Array, swath_px: int, blocks: Array | None = None) -> tuple[Array, Array]:
    """Tiles and their cores, row by row within swaths, so that a reader holds only one row of one swath.

    With `blocks`, as `blocks_over` gives them, only the tiles in those.
    """
    wanted = [(0, 0, len(columns), len(rows))] if blocks is None else blocks.tolist()
    numbers = [(np.arange(y0, y1)[:, None] * len(columns) + np.arange(x0, x1)).ravel() for x0, y0, x1, y1 in wanted]
    row, column = np.divmod(np.unique(np.concatenate(numbers)), len(columns))
    order = np.argsort(columns[column, 0] // swath_px, kind="stable")
    both = np.stack([columns[column[order]], rows[row[order]]], axis=-1)
    return both[:, :2].reshape(-1, 4), both[:, 2:].reshape(-1, 4)
