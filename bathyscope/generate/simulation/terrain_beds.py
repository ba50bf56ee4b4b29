"""Beds for depth grids, and all that stands on them but is no wreck. Heights are in metres."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation import clutter
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise, patches


@dataclass(frozen=True)
class Ground:
    """A square of the bed while it is drawn. `height` is changed in place."""

    height: Array
    pixel_m: float
    rng: Generator

    @property
    def side_px(self) -> int:
        return len(self.height)

    def px(self, least_m: float, most_m: float) -> float:
        """A random length in pixels."""
        return log_uniform(least_m, most_m, self.rng) / self.pixel_m

    def noise(self, grain_m: float) -> Array:
        return noise(self.height.shape, max(1.0, grain_m / self.pixel_m), self.rng)

    def fractal(self, grain_m: float, fading: float = 0.45) -> Array:
        return fractal(self.height.shape, max(1.5, grain_m / self.pixel_m), self.rng, 4, fading)

    def axes_m(self, angle: float | None = None) -> tuple[Array, Array]:
        """Metres along and across a direction, from a random point."""
        angle = self.rng.uniform(0, 2 * np.pi) if angle is None else angle
        steps = np.arange(self.side_px) - self.rng.uniform(0, self.side_px, (2, 1))
        x, y = (steps * self.pixel_m).astype(np.float32)
        cos, sin = float(np.cos(angle)), float(np.sin(angle))
        return x * cos + y[:, None] * sin, y[:, None] * cos - x * sin

    def windows(self, shape: tuple[int, ...], corner: Array) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        """Where a patch with its corner at (x, y) overlaps the ground: in the ground, and in the patch."""
        low, high = corner.clip(0, self.side_px), (corner + shape[::-1]).clip(0, self.side_px)
        (x0, y0), (x1, y1) = low, high
        (u0, v0), (u1, v1) = (low - corner).clip(0), (high - corner).clip(0)
        return np.s_[y0:y1, x0:x1], np.s_[v0:v1, u0:u1]

    def scatter(self, patch: Array, count: int, spread_px: float) -> None:
        """Add the patch so many times around one point, turned and at other heights."""
        middle = self.rng.uniform(0, self.side_px, 2)
        for _ in range(count):
            turned = np.rot90(patch, self.rng.integers(4)) * log_uniform(0.6, 1.4, self.rng)
            here, part = self.windows(turned.shape, self.rng.normal(middle, spread_px).astype(int))
            self.height[here] += turned[part]


def _undulations(ground: Ground) -> Array:
    grain_m = log_uniform(8, 120, ground.rng)
    return grain_m * log_uniform(0.002, 0.025, ground.rng) * ground.fractal(grain_m, ground.rng.uniform(0.25, 0.45))


def _sand_waves(ground: Ground) -> Array:
    """With a gentle side and a steep one. Their crests bend, fork and fade."""
    rng = ground.rng
    length_m = log_uniform(3 * ground.pixel_m, 45, rng)
    phase = ground.axes_m()[0] / length_m + rng.uniform(0.1, 0.8) * ground.fractal(length_m * rng.uniform(2.5, 7), 0.3)
    phase -= np.floor(phase)
    crest = rng.uniform(0.5, 0.87)
    profile = np.minimum(phase / crest, (1 - phase) / (1 - crest)) ** rng.uniform(1, 2.5) - 0.4
    strength = (1 + rng.uniform(0.1, 0.7) * ground.noise(length_m * rng.uniform(1, 3))).clip(0)
    extent = patches(phase.shape, rng) if rng.random() < 0.6 else 1
    return np.asarray(length_m * log_uniform(0.015, 0.09, rng) * profile * strength * extent)


def _reef(ground: Ground) -> Array:
    """Outcrops with steep or gentle edges, some in tilted layers."""
    rng = ground.rng
    grain_m = log_uniform(5, 50, rng)
    field = ground.fractal(grain_m, rng.uniform(0.35, 0.65)) - rng.uniform(0, 1.8)
    cover = (field * log_uniform(0.7, 6, rng)).clip(0, 1)
    top = 1 + rng.uniform(0, 0.6) * field + rng.uniform(0.05, 0.4) * ground.fractal(log_uniform(2, 8, rng), 0.6)
    if rng.random() < 0.35:
        layers = ground.axes_m()[0] / log_uniform(4, 25, rng) + 0.3 * ground.fractal(40)
        top *= 0.3 + layers - np.floor(layers)
    return np.asarray(log_uniform(0.25, 3, rng) * cover * top)


def _weed(ground: Ground) -> Array:
    """Meadows with bare patches."""
    cover = ((ground.fractal(log_uniform(6, 40, ground.rng)) + ground.rng.uniform(-1, 1)) * 5).clip(0, 1)
    return np.asarray(cover * log_uniform(0.1, 0.7, ground.rng) * (1 + 0.2 * ground.noise(0.8)))


def _bank(ground: Ground) -> Array:
    """The side of a channel, a ledge or a quay."""
    rng = ground.rng
    across = ground.axes_m()[1] + log_uniform(0.3, 20, rng) * ground.fractal(70, 0.3)
    return np.asarray(log_uniform(0.3, 6, rng) * np.tanh(across / log_uniform(0.5, 20, rng)))


def _dredged(ground: Ground) -> Array:
    """A cut with square corners, and the furrows or arcs of the dredger in it."""
    rng = ground.rng
    along, across = ground.axes_m()
    inside_m = np.minimum(log_uniform(15, 200, rng) - np.abs(along), log_uniform(5, 60, rng) - np.abs(across))
    cut = ((inside_m + rng.uniform(0, 2) * ground.noise(12)) / log_uniform(1, 8, rng)).clip(0, 1)
    tracks = across if rng.random() < 0.6 else np.hypot(along + 60, across)
    furrows = np.sin(tracks * log_uniform(0.4, 2, rng) + ground.noise(25)) * (1 + 0.6 * ground.noise(10))
    return np.asarray(cut * (log_uniform(0.04, 0.4, rng) * furrows - log_uniform(0.1, 2.5, rng)))


def _pipeline(ground: Ground) -> Array:
    """A pipe, a rock berm or a groyne. It may lie in a trench, be partly buried, or end."""
    rng = ground.rng
    along, across = ground.axes_m()
    across += along**2 * rng.normal(0, 0.0004)
    radius_m = max(0.6 * ground.pixel_m, log_uniform(0.3, 4, rng))
    pipe = np.exp(-np.minimum((across / radius_m) ** 2, 30)) * min(radius_m, 2) * log_uniform(0.3, 1.5, rng)
    pipe *= (rng.uniform(0.8, 3) + ground.noise(60)).clip(0, 1) * (1 + 0.04 * radius_m * ground.noise(1.5))
    trench = np.exp(-np.minimum((across / (3 * radius_m)) ** 2, 30)) * rng.uniform(-0.3, 0.6)
    return np.asarray((pipe - trench.clip(0)) * (along < rng.choice((0, 1e6, 1e6))))


def _scars(ground: Ground) -> Array:
    """Of anchors, trawls and keels: furrows between low banks."""
    rng, marks = ground.rng, np.zeros_like(ground.height)
    for _ in range(rng.integers(1, 12)):
        turns = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(rng.normal(0, 0.1), 0.08, 14))
        steps = np.c_[np.cos(turns), np.sin(turns)] * ground.px(1.5, 20)
        points = rng.uniform(0, ground.side_px, 2) + np.cumsum(steps, axis=0)
        cv2.polylines(marks, [points.astype(np.int32)], False, log_uniform(0.1, 0.9, rng), int(1 + ground.px(0.4, 2.5)))
    sigma = max(0.6, ground.px(0.5, 1.5))
    return np.asarray(cv2.GaussianBlur(marks, (0, 0), 2 * sigma) - 1.3 * cv2.GaussianBlur(marks, (0, 0), sigma))


def _piles(ground: Ground) -> Array:
    """The rows under a jetty, or a line of moorings."""
    rng = ground.rng
    along, across = ground.axes_m()
    pitch_m, gap_m = log_uniform(3, 9, rng), log_uniform(3, 20, rng)
    apart_m = np.hypot(along % pitch_m - pitch_m / 2, np.abs(across) - gap_m / 2)
    standing = (apart_m < max(0.7 * ground.pixel_m, rng.uniform(0.3, 0.9))) & (np.abs(along) < rng.uniform(30, 120))
    return np.asarray(standing * log_uniform(0.3, 2.5, rng) * (1 + 0.4 * ground.noise(2)).clip(0))


# Each with its chance of being in a generated bed.
FEATURES: tuple[tuple[float, Callable[[Ground], Array]], ...] = (
    (0.7, _undulations), (0.35, _sand_waves), (0.15, _sand_waves), (0.3, _reef), (0.08, _weed), (0.2, _bank),
    (0.14, _dredged), (0.16, _pipeline), (0.15, _scars), (0.06, _piles),
)  # fmt: skip


def _add_loose_things(ground: Ground, share: float) -> None:
    rng, side_px = ground.rng, ground.side_px
    for _ in range(rng.poisson(3 * share)):  # boulders, alone or in fields
        length_px = max(2.0, ground.px(1, 7))
        count = int(log_uniform(1, 25, rng))
        ground.scatter(clutter.rock(length_px, rng).height * 1.5 * ground.pixel_m, count, ground.px(4, 60))
    for _ in range(rng.poisson(1.5 * share)):  # heaps of spoil, and pits
        length_px = max(3.0, min(ground.px(5, 35), side_px / 2))
        heap = cv2.GaussianBlur(np.pad(clutter.rock(length_px, rng).height, 8), (0, 0), min(3, length_px / 12))
        height_m = log_uniform(0.2, 2, rng) * rng.choice((-1, 1))
        ground.scatter(heap * height_m / max(heap.max(), 1e-3), int(log_uniform(1, 5, rng)), ground.px(15, 80))
    for _ in range(rng.poisson(0.8 * share)):  # blocks and trees
        draw, length_px = (clutter.crate, ground.px(1, 5)) if rng.random() < 0.6 else (clutter.timber, ground.px(4, 12))
        shape = draw(length_px, rng)
        if max(shape.height.shape) < 2 * length_px + 3:  # a shape has a least size, which may be too large here
            ground.scatter(shape.height * ground.pixel_m, int(log_uniform(1, 6, rng)), ground.px(5, 40))


def furnish(ground: Ground, share: float = 1.0) -> None:
    """`share` is a factor on the chance of everything."""
    for chance, draw in FEATURES:
        if ground.rng.random() < chance * share:
            ground.height[:] += draw(ground)
    _add_loose_things(ground, share)
