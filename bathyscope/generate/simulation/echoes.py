"""Lay objects on a bed, and work out what one side of a sonar hears of them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation import acoustics
from bathyscope.generate.simulation.acoustics import Geometry
from bathyscope.generate.simulation.beds import Bed
from bathyscope.generate.simulation.frames import Target
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise
from bathyscope.generate.simulation.shapes import Shape

CLEARANCE = 0.6  # nothing stands taller than this share of the altitude
DECK_PERCENTILE = 60  # of an object's heights. Its label lies where that level appears: masts lean out of it.


@dataclass(frozen=True)
class Thing:
    """A shape, with how strongly each part of it sends sound back, where sand gives 1."""

    shape: Shape
    reflectivity: Array
    label: str | None = None
    only_a_shadow: bool = False  # nothing then tells where the thing itself is, so its shadow is labelled

    @staticmethod
    def built(shape: Shape, rng: Generator, label: str, plates: tuple[float, float] = (0.2, 2.5)) -> Thing:
        """Of steel or timber, whose edges and ribs throw far more sound back than their plates do."""
        height, size = shape.height, shape.height.shape
        edges = np.minimum(np.abs(cv2.Laplacian(height, cv2.CV_32F)) / (0.2 * height.max() + 1e-6), 1.5)
        shine = log_uniform(*plates, rng) + log_uniform(0.15, 4, rng) * edges
        shine += log_uniform(0.3, 7, rng) * shape.members
        shine *= np.exp(rng.uniform(0.1, 0.65) * fractal(size, log_uniform(3, 30, rng), rng, 2, 0.8))
        return Thing(shape, shine, label)

    @staticmethod
    def natural(shape: Shape, rng: Generator, label: str | None = None) -> Thing:
        """Of stone, wood or flesh: blotchy, and from much weaker than sand to much stronger."""
        size = shape.height.shape
        mottle = np.exp(rng.uniform(0.25, 0.9) * noise(size, log_uniform(2, 2 + max(size) / 8, rng), rng))
        return Thing(shape, mottle * log_uniform(0.5, 7, rng), label)


@dataclass(frozen=True)
class Heard:
    """Amplitudes by ping and column, where a flat bed of sand gives 1."""

    bed: Array
    objects: Array
    targets: list[Target]


def _free_corner(shape: Shape, taken: Array, columns: tuple[int, int], rng: Generator) -> Array | None:
    """The row and column at which the shape fits between the two columns. The place is then marked as taken."""
    depth, width = shape.height.shape
    if depth > len(taken) or width > columns[1] - columns[0]:
        return None
    for _ in range(10):
        y, x = corner = rng.integers((0, columns[0]), (len(taken) - depth + 1, columns[1] - width + 1))
        if not taken[y : y + depth, x : x + width].any():
            taken[y : y + depth, max(0, x - width // 2) : x + 2 * width] = True  # nothing hides in another's shadow
            return corner
    return None


class _Seabed:
    """A bed while things are laid on it."""

    def __init__(self, bed: Bed, geometry: Geometry) -> None:
        self.geometry, self.reflectivity, self.height = geometry, bed.reflectivity, bed.height.copy()
        self.ground = geometry.ground(bed.height.shape[1])
        self.shine = np.zeros_like(bed.height)  # of what rests on the bed
        self.glow = np.zeros_like(bed.height)  # echoes that no shadow hides
        self.passing = np.ones_like(bed.height)  # the share of the sound that gets past floating things

    def add(self, thing: Thing, corner: Array, rng: Generator) -> Array:
        """Returns the points of the picture at which its body appears."""
        shape, geometry = thing.shape, self.geometry
        y, x = np.nonzero(shape.height)
        rows, cells, shine = y + corner[0], x + corner[1], thing.reflectivity[y, x]
        tilt = (x - x.mean()) * rng.normal() + (y - y.mean()) * rng.normal()
        under = shape.lift * (0.65 + 0.35 * tilt / max(np.abs(tilt).max(), 1e-6))
        top = under + shape.height[y, x]
        squeeze = min(1, CLEARANCE * float(geometry.altitude.min()) / float(top.max()))
        base = float(np.median(self.height[rows, cells]))
        under, top = squeeze * under + base, squeeze * top + base
        pings = np.s_[corner[0] : corner[0] + len(shape.height)]
        size = self.glow[pings].shape
        if shape.lift:
            self.passing[pings] *= acoustics.shadow_of_floating(
                y, self.ground[cells], under, top, geometry[pings], size
            )
            facing = cv2.Sobel(shape.height, cv2.CV_32F, 1, 0, scale=1 / 8)[y, x]
            glow = shine * (0.6 + 0.6 * np.tanh(facing)) * log_uniform(0.4, 1.5, rng)
        else:
            top = np.maximum(top, self.height[rows, cells])
            self.height[rows, cells], self.shine[rows, cells] = top, shine
            # Sound that bounces inside a structure, or passes through it, lights a little of every part.
            glow = shine * log_uniform(0.02, 0.7, rng)
        at = geometry.column(self.ground[cells], top, rows)
        self.glow[pings] += acoustics.spread(glow, y, at - 0.5, at + 0.5, size)
        if rng.random() < 0.2:  # and comes back late, as streaks behind the strongest parts
            late = rng.exponential(0.2 * max(shape.height.shape), size[0])[y]
            self.glow[pings] += acoustics.spread(0.25 * (shine - 2 * shine.mean()).clip(0), y, at, at + late, size)
        if thing.only_a_shadow:
            altitude = geometry.altitude[rows, 0]
            behind = self.ground[cells] * altitude / np.maximum(altitude - (under + top) / 2, 0.1 * altitude)
            return np.asarray(np.c_[geometry.column(behind, 0.0, rows), rows + 0.5])
        rows, cells = (np.argwhere(shape.body) + corner).T
        deck = float(np.percentile(top[shape.body[y, x]], DECK_PERCENTILE)) if len(rows) else 0.0
        return np.asarray(np.c_[geometry.column(self.ground[cells], deck, rows), rows + 0.5])

    def amplitudes(self) -> tuple[Array, Array]:
        """Of the bed, and of the things on it."""
        size, on = self.height.shape, np.nonzero(self.shine)
        echo, near, far = acoustics.insonify(self.height, self.geometry)
        bed = acoustics.spread(
            echo * self.reflectivity * (self.shine == 0), np.arange(size[0])[:, None], near, far, size
        )
        things = acoustics.spread(echo[on] ** 0.7 * self.shine[on], on[0], near[on], far[on], size)
        return bed * self.passing, things + self.glow


def listen(bed: Bed, things: list[Thing], geometry: Geometry, columns: tuple[int, int], rng: Generator) -> Heard:
    """The things are put at random between two columns of the bed. One that finds no room is left out."""
    seabed, taken, targets = _Seabed(bed, geometry), np.zeros(bed.height.shape, bool), []
    for thing in things:
        if not thing.shape.height[thing.shape.body].any():
            continue
        if (corner := _free_corner(thing.shape, taken, columns, rng)) is not None:
            points = seabed.add(thing, corner, rng)
            if thing.label:
                targets.append(Target(thing.label, points))
    return Heard(*seabed.amplitudes(), targets)
