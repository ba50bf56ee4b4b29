"""Beds of sand, ripples, mud and rock."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.relief import Relief, fractal, log_uniform, noise

BEDS = ("sand", "ripples", "mud", "rock")


def _patches(shape: tuple[int, int], rng: Generator) -> Array:
    grain = log_uniform(40, 200, rng)
    field = noise(shape, (grain * log_uniform(0.5, 3, rng), grain), rng) + 0.3 * noise(shape, grain / 5, rng)
    return ((field + rng.uniform(-1, 1)) * log_uniform(1, 8, rng)).clip(0, 1)


def _ripples(shape: tuple[int, int], rng: Generator) -> Array:
    wavelength, angle = log_uniform(4, 45, rng), rng.uniform(0, np.pi)
    y, x = (
        np.arange(side, dtype=np.float32) * np.float32(2 * np.pi / wavelength * part)
        for side, part in zip(shape, (np.sin(angle), np.cos(angle)), strict=True)
    )
    return np.sin(y[:, None] + x + rng.uniform(1, 3) * noise(shape, 4 * wavelength, rng)) * (
        wavelength * rng.uniform(0.015, 0.07)
    )


def _scars(height: Array, rng: Generator) -> None:
    """Trawl marks, cables and pipes: they run on, where a wreck ends."""
    marks, reach = np.zeros(height.shape, np.float32), 2 * max(height.shape)
    for _ in range(rng.integers(1, 5)):
        through, angle = rng.random(2) * height.shape[::-1], rng.uniform(0, np.pi)
        ends = (through + np.outer((-reach, reach), (np.cos(angle), np.sin(angle)))).astype(int).tolist()
        cv2.line(marks, *ends, rng.uniform(-1.5, 2.5), int(rng.integers(1, 6)))
    height += cv2.GaussianBlur(marks, (0, 0), 0.8)


def bed(kind: str, shape: tuple[int, int], rng: Generator) -> Relief:
    height = noise(shape, 90, rng) * rng.uniform(0, 1.2) + noise(shape, log_uniform(2, 12, rng), rng) * log_uniform(
        0.02, 0.25, rng
    )
    brightness = noise(shape, log_uniform(5, 80, rng), rng) * log_uniform(0.03, 0.35, rng)
    if kind == "ripples":
        height += _ripples(shape, rng) * (_patches(shape, rng) if rng.random() < 0.5 else 1)
    elif kind == "mud":
        height *= 0.5
        brightness -= rng.uniform(0.2, 1.2) * _patches(shape, rng)
    elif kind == "rock":
        grain, outcrops = log_uniform(8, 60, rng), _patches(shape, rng)
        crags = np.abs(fractal(shape, grain, rng))
        ledges = np.floor(2 * crags) / 2 if rng.random() < 0.4 else crags
        height += outcrops * (ledges + crags) * (grain * rng.uniform(0.02, 0.12))
        brightness += outcrops * rng.uniform(0, 0.7)
    if rng.random() < 0.2:
        _scars(height, rng)
    return Relief((height - np.median(height[::8, ::8])).astype(np.float32), np.exp(brightness).astype(np.float32))
