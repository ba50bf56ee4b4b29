"""Random numbers and random fields."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array


def log_uniform(low: float, high: float, rng: Generator) -> float:
    return float(low * (high / low) ** rng.random())


def noise(shape: tuple[int, ...], grain_px: float | tuple[float, float], rng: Generator) -> Array:
    """Smooth, with a mean of 0 and a deviation of about 1."""
    cells = (np.divide(shape, grain_px) + 3).astype(int)
    how = cv2.INTER_CUBIC if np.max(grain_px) > 3 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(rng.standard_normal(cells, np.float32), shape[::-1], interpolation=how))


def fractal(shape: tuple[int, ...], grain_px: float, rng: Generator, octaves: int = 3, fading: float = 0.45) -> Array:
    """Noise with finer and weaker noise laid over it."""
    total = noise(shape, grain_px, rng)
    for octave in range(1, octaves):
        total += fading**octave * noise(shape, max(1.5, grain_px / 2.5**octave), rng)
    return total


def patches(shape: tuple[int, ...], rng: Generator) -> Array:
    """Large areas of 0 and of 1, with soft or sharp borders."""
    grain = log_uniform(40, 200, rng)
    field = noise(shape, (grain * log_uniform(0.5, 3, rng), grain), rng) + 0.3 * noise(shape, grain / 5, rng)
    return ((field + rng.uniform(-1, 1)) * log_uniform(1, 8, rng)).clip(0, 1)
