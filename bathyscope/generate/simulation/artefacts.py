"""What real lines hold besides the bed: false echoes, noise, and the faults of a tow. Rows are pings."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.acoustics import Geometry
from bathyscope.generate.simulation.frames import Frame
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise


def by_ping(pings: int, grain_px: float, rng: Generator) -> Array:
    """Smooth noise of shape (ping, 1)."""
    return noise((pings, 1), grain_px, rng)


def uneven_gain(geometry: Geometry, size: tuple[int, ...], rng: Generator) -> Array:
    """The beam pattern and the range loss that the sonar's own gain leaves, and the stripes of a rolling tow."""
    outward = np.linspace(0, 1, size[1], dtype=np.float32)
    level = (0.4 - outward) * rng.uniform(-0.3, 2)
    level = level + by_ping(size[0], log_uniform(1, 25, rng), rng) * log_uniform(0.01, 0.25, rng) * (0.3 + outward)
    if geometry.near == 0:
        beyond = (geometry.ground(size[1]) / geometry.altitude - geometry.slant).clip(0)
        lobes = np.sin(np.sqrt(beyond) * rng.uniform(5, 25)) * rng.uniform(0, 0.6)
        level += (lobes + rng.uniform(-1, 1.3)) * np.exp(-beyond * log_uniform(1.5, 10, rng))
    return np.asarray(np.exp(level), np.float32)


def _band(at: Array, size: tuple[int, ...], rng: Generator) -> Array:
    """A ragged line along the track, which starts sharply at these columns and fades outwards."""
    beyond = np.arange(size[1], dtype=np.float32) - at - by_ping(size[0], 3, rng) * log_uniform(0.1, 3, rng)
    strength = np.exp(by_ping(size[0], log_uniform(4, 80, rng), rng) * rng.uniform(0.1, 1.1))
    return np.asarray((beyond + 1).clip(0, 1) * np.exp(-beyond.clip(0) / log_uniform(1, 14, rng)) * strength)


def false_echoes(geometry: Geometry, size: tuple[int, ...], rng: Generator) -> Array:
    """Echoes of the surface and of the bed's own echo, wakes, shoals, other sounders, and noise at far range."""
    echoes = np.zeros(size, np.float32)
    if rng.random() < 0.3:  # the surface is as far above as the bed is not below
        depth = rng.uniform(0.03, 0.9) * size[1] + geometry.altitude.mean() - geometry.altitude
        echoes += _band(depth, size, rng) * log_uniform(0.3, 4, rng)
    if rng.random() < 0.15:
        echoes += _band(2 * geometry.altitude - geometry.near, size, rng) * log_uniform(0.2, 1.5, rng)
    if rng.random() < 0.15:
        grain = log_uniform(6, 40, rng)
        clouds = noise(size, (grain * log_uniform(1, 6, rng), grain), rng) + 0.5 * fractal(size, grain / 2, rng, 2, 0.8)
        echoes += (clouds - rng.uniform(1, 2.2)).clip(0) * log_uniform(0.5, 4, rng)
    if rng.random() < 0.2:
        bursts = np.exp(by_ping(size[0], log_uniform(1, 30, rng), rng) * rng.uniform(0, 1))
        echoes += np.linspace(0, 1, size[1], dtype=np.float32) ** rng.uniform(2, 6) * bursts * log_uniform(0.3, 2, rng)
    if rng.random() < 0.08:
        pings = np.arange(0, size[0], rng.integers(2, 12))
        columns = (pings * rng.uniform(-9, 9) + rng.uniform(0, size[1])).astype(int) % size[1]
        dashes = np.zeros(size, np.float32)
        dashes[pings, columns] = log_uniform(8, 60, rng)
        echoes += cv2.blur(dashes, (int(rng.integers(2, 14)), 1))
    return echoes


def unsteady(frame: Frame, rng: Generator) -> Frame:
    """Amplitudes from a tow that yaws, turns and drops pings. A turn smears one stretch of the bed along the track."""
    pings, width = frame.image.shape
    if rng.random() < 0.25:
        speed = np.exp(by_ping(pings, log_uniform(6, 80, rng), rng)[:, 0] * log_uniform(0.1, 0.7, rng))
        source = np.cumsum(speed) - speed[0]
        source *= (pings - 1) / source[-1]
        sway = by_ping(pings, log_uniform(1.5, 12, rng), rng)[:, 0] * log_uniform(0.1, 1.2, rng)
        columns, rows = np.broadcast_arrays(np.arange(width) + sway[:, None], source[:, None])
        image = cv2.remap(frame.image, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
        frame = frame.redrawn(
            image, lambda points: np.c_[points[:, 0], np.interp(points[:, 1], source + 0.5, np.arange(0.5, pings))]
        )
    if rng.random() < 0.12:
        for first in rng.integers(pings, size=rng.integers(1, 8)):
            frame.image[first : first + rng.integers(1, 5)] *= rng.choice((0.02, 0.4, 2.5))
    return frame


def badly_tracked(altitude: Array, rng: Generator) -> Array:
    """The altitude as a poor bottom tracker gives it: it jitters, and loses the bed for whole stretches."""
    pings = len(altitude)
    lost = by_ping(pings, log_uniform(8, 80, rng), rng) > rng.uniform(0.3, 2)
    error = rng.normal(-0.03, 0.06) + log_uniform(0.003, 0.05, rng) * by_ping(pings, 2, rng)
    return np.asarray(altitude * (1 + error + lost * rng.uniform(-0.7, 0.3)), np.float32)
