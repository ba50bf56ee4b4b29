"""Beds of sand, ripples, mud and rock."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.boxes import Array
from bathyscope.training.simulation.relief import Relief, fractal, log_uniform, noise

BEDS = ("sand", "ripples", "mud", "rock")


def _patches(shape: tuple[int, int], random: Generator) -> Array:
    grain = log_uniform(40, 200, random)
    field = noise(shape, (grain * log_uniform(0.5, 3, random), grain), random) + 0.3 * noise(shape, grain / 5, random)
    return ((field + random.uniform(-1, 1)) * log_uniform(1, 8, random)).clip(0, 1)


def _ripples(shape: tuple[int, int], random: Generator) -> Array:
    wavelength, angle = log_uniform(4, 45, random), random.uniform(0, np.pi)
    y, x = (np.arange(side, dtype=np.float32) * np.float32(2 * np.pi / wavelength * part) for side, part in zip(shape, (np.sin(angle), np.cos(angle)), strict=True))
    return np.sin(y[:, None] + x + random.uniform(1, 3) * noise(shape, 4 * wavelength, random)) * (wavelength * random.uniform(0.015, 0.07))


def _scars(height: Array, random: Generator) -> None:
    """Trawl marks, cables and pipes: they run on, where a wreck ends."""
    marks, reach = np.zeros(height.shape, np.float32), 2 * max(height.shape)
    for _ in range(random.integers(1, 5)):
        through, angle = random.random(2) * height.shape[::-1], random.uniform(0, np.pi)
        ends = (through + np.outer((-reach, reach), (np.cos(angle), np.sin(angle)))).astype(int).tolist()
        cv2.line(marks, *ends, random.uniform(-1.5, 2.5), int(random.integers(1, 6)))
    height += cv2.GaussianBlur(marks, (0, 0), 0.8)


def bed(kind: str, shape: tuple[int, int], random: Generator) -> Relief:
    height = noise(shape, 90, random) * random.uniform(0, 1.2) + noise(shape, log_uniform(2, 12, random), random) * log_uniform(0.02, 0.25, random)
    brightness = noise(shape, log_uniform(5, 80, random), random) * log_uniform(0.03, 0.35, random)
    if kind == "ripples":
        height += _ripples(shape, random) * (_patches(shape, random) if random.random() < 0.5 else 1)
    elif kind == "mud":
        height *= 0.5
        brightness -= random.uniform(0.2, 1.2) * _patches(shape, random)
    elif kind == "rock":
        grain, outcrops = log_uniform(8, 60, random), _patches(shape, random)
        crags = np.abs(fractal(shape, grain, random))
        ledges = np.floor(2 * crags) / 2 if random.random() < 0.4 else crags
        height += outcrops * (ledges + crags) * (grain * random.uniform(0.02, 0.12))
        brightness += outcrops * random.uniform(0, 0.7)
    if random.random() < 0.2:
        _scars(height, random)
    return Relief((height - np.median(height[::8, ::8])).astype(np.float32), np.exp(brightness).astype(np.float32))
