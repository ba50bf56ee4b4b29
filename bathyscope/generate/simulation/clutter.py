"""The shapes of things on a bed that are mistaken for people and wrecks."""

import numpy as np
from numpy.random import Generator

from bathyscope.generate.simulation.noise import fractal, log_uniform
from bathyscope.generate.simulation.shapes import Shape, add_bar


def rock(length_px: float, rng: Generator) -> Shape:
    side = max(5, int(1.3 * length_px))
    y, x = np.indices((side, side), np.float32) / side * 2.6 - 1.3
    body = 1 - x**2 - (y * log_uniform(1, 3, rng)) ** 2
    body += rng.uniform(0.1, 0.5) * fractal((side, side), max(2, side / 4), rng) * (body > -0.6)
    height = body.clip(0) ** rng.uniform(0.4, 1) * length_px * log_uniform(0.05, 0.35, rng)
    lift = length_px * rng.uniform(0.1, 0.5) * (rng.random() < 0.15)  # a clump of weed, or a shoal
    return Shape.solid(height, lift).turned(rng.uniform(0, 360))


def timber(length_px: float, rng: Generator) -> Shape:
    """A log or a tree, with some of its branches."""
    height = np.zeros((60, 100), np.float32)
    radius, knee = rng.uniform(1.0, 3.2), np.array([rng.uniform(30, 70), rng.normal(30, 3)])
    add_bar(height, np.array([4.0, 30]), knee, radius)
    add_bar(height, knee, np.array([95.0, 30]), radius * 0.85, taper=0.6)
    for _ in range(rng.choice((0, 0, 0, 1, 2, 6))):
        fork = np.array([rng.uniform(25, 75), 30])
        add_bar(height, fork, fork + rng.uniform((5, -25), (25, 25)), max(0.8, radius / 2))
    lift = rng.uniform(0, 18) * (rng.random() < 0.3)
    return Shape.solid(height, lift).turned(rng.uniform(0, 360), max(0.3, length_px / 90))


def tyre(length_px: float, rng: Generator) -> Shape:
    y, x = np.indices((36, 36), np.float32) - 17.5
    height = np.sqrt((16 - (np.hypot(x, y) - 12) ** 2).clip(0)) * 2
    return Shape.solid(height).turned(rng.uniform(0, 360), max(0.2, length_px / 32))


def crate(length_px: float, rng: Generator) -> Shape:
    """A pot, a block or a mooring."""
    height = np.full((int(rng.integers(12, 25)), 24), rng.uniform(4, 16), np.float32)
    return Shape.solid(np.pad(height, 3)).turned(rng.uniform(0, 360), max(0.2, length_px / 24))
