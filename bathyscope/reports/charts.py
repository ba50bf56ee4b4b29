"""The layout of line and scatter charts. The macro `chart` in `templates/parts.html.jinja` draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bathyscope.core.boxes import Array

MOST_POINTS = 1500
MOST_STEPS = 5


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0.0
    high: float = 1.0

    def share(self, values: Array) -> Array:
        """How far along the axis each value lies, from 0 to 1."""
        return (values - self.low) / (self.high - self.low)

    def ticks(self) -> Array:
        """Round values: the multiples of 1, 2 or 5 times a power of ten."""
        least_step = (self.high - self.low) / MOST_STEPS
        power = 10 ** math.floor(math.log10(least_step))
        step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= 0.9999 * least_step)
        return np.asarray(step * np.arange(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1))


@dataclass(frozen=True)
class Series:
    name: str
    points: Array  # of shape (n, 2)
    as_dots: bool = False


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]
    side_px: ClassVar[int] = 260

    def ticks_px(self, axis: Axis) -> list[tuple[str, float]]:
        """The text of each tick, and its distance from the start of the axis."""
        values = axis.ticks()
        distances = np.round(self.side_px * axis.share(values), 1)
        return [(f"{value:g}", distance) for value, distance in zip(values, distances.tolist(), strict=True)]

    def path(self, series: Series) -> str:
        """As the data of an SVG path, from the top left of the plot. A long series is thinned evenly."""
        points = series.points[np.isfinite(series.points).all(axis=1)]
        if len(points) > MOST_POINTS:
            points = points[np.linspace(0, len(points) - 1, MOST_POINTS).astype(int)]
        pixels = self.side_px * np.c_[self.x.share(points[:, 0]), 1 - self.y.share(points[:, 1])]
        if series.as_dots or len(points) == 1:  # a stroke of no length with round ends is a dot
            return "".join(f"{svg_path(pixel[None])}h0" for pixel in pixels)
        return svg_path(pixels)


def svg_path(pixels: Array) -> str:
    """The data of an SVG path through points of shape (n, 2)."""
    return "M" + "L".join(f"{x:.1f},{y:.1f}" for x, y in pixels.tolist()) if len(pixels) else ""
