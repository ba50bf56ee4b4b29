"""Echoes and shadows on one side of the track, by the true geometry. Rows are pings; columns lead away from it."""

from dataclasses import dataclass, replace

import numpy as np

from bathyscope.core.boxes import Array


@dataclass(frozen=True)
class Geometry:
    """Where the sonar is, in pixels."""

    altitude: Array  # of each ping, shape (ping, 1)
    near: float = 0.0  # ground range of the first column
    slant: bool = False  # columns of the picture are slant range; otherwise it is corrected for a flat bed

    def __getitem__(self, pings: slice) -> Geometry:
        return replace(self, altitude=self.altitude[pings])

    def ground(self, columns: int) -> Array:
        return np.arange(0.5, columns, dtype=np.float32) + np.float32(self.near)

    def column(self, ground: Array, height: Array | float, rows: Array | slice = slice(None)) -> Array:
        """Where the echo from a point appears. What stands up is nearer, and so leans towards the track."""
        altitude = self.altitude[rows, 0] if isinstance(rows, np.ndarray) else self.altitude
        squared = ground**2 + (altitude - height) ** 2
        return np.asarray(
            np.sqrt(squared if self.slant else np.maximum(squared - altitude**2, 0)) - np.float32(self.near)
        )


def spread(amount: Array, rows: Array, start: Array, end: Array, shape: tuple[int, ...]) -> Array:
    """Share each amount evenly among the columns between its two ends."""
    low, high = np.minimum(start, end), np.maximum(start, end)
    high = np.maximum(high, low + 0.05)
    density, pitch = amount / (high - low), shape[1] + 2
    steps = np.zeros(shape[0] * pitch)
    for edge, signed in ((low, density), (high, -density)):
        edge = edge.clip(0, shape[1])
        whole = np.floor(edge)
        index, later = (whole.astype(np.intp) + rows * pitch).ravel(), (signed * (edge - whole)).ravel()
        steps += np.bincount(index, signed.ravel() - later, len(steps))
        steps[1:] += np.bincount(index, later, len(steps))[:-1]
    return steps.reshape(-1, pitch).cumsum(axis=1)[:, :-2].astype(np.float32).clip(0)


def _before(values: Array) -> Array:
    return np.concatenate([2 * values[:, :1] - values[:, 1:2], values[:, :-1]], axis=1)


def insonify(height: Array, geometry: Geometry) -> tuple[Array, Array, Array]:
    """For each cell: its echo where that of a flat bed is 1 a column, and the two columns between which it appears."""
    altitude = geometry.altitude
    ground = geometry.ground(height.shape[1]) + 0.5  # the far edge of each cell
    below = np.maximum(altitude - height, 0.1 * altitude)
    # A cell is lit through the angle by which it rises above all that is nearer.
    horizon = np.maximum.accumulate(np.arctan(ground / below), axis=1)
    lit = horizon - _before(horizon)
    slope = np.clip(_before(below) - below, -3, 3)
    facing = np.maximum(below + slope * ground, 0) / np.sqrt((1 + slope**2) * (ground**2 + below**2))
    flat_squared = ground**2 + altitude**2
    against_flat = lit * (flat_squared / altitude) * np.sqrt(facing * np.sqrt(flat_squared) / altitude)
    far = geometry.column(ground, altitude - below)
    near = np.where(slope < -0.5, far - 1, _before(far))  # a face that looks away has no length to return from
    return against_flat * (ground / np.sqrt(flat_squared) if geometry.slant else 1), near, far


def shadow_of_floating(
    rows: Array, ground: Array, under: Array, top: Array, geometry: Geometry, shape: tuple[int, ...]
) -> Array:
    """The share of the sound that still reaches the bed, as pictured, behind cells that hang above it."""
    altitude = geometry.altitude[rows, 0]
    start, end = (
        geometry.column((ground + edge) * altitude / np.maximum(altitude - level, 0.1 * altitude), 0.0, rows)
        for edge, level in ((-0.5, under), (0.5, top))
    )
    return np.asarray(1 - spread(np.maximum(end - start, 0.05), rows, start, end, shape).clip(0, 1))
