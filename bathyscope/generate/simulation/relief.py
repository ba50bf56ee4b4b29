"""A surface as heights and reflectivities, and the means to shape one."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array


@dataclass(frozen=True)
class Relief:
    height: Array
    reflectivity: Array  # 1 for plain sand; 0 outside an object
    lift: float = 0.0  # how far an object's far end floats above the bed, so that sound passes under it
    shadow_px: float = 0.0  # if not 0: its label takes in its shadow, which is kept no longer than this

    def turned(self, angle_deg: float, scale: float = 1.0) -> Relief:
        """Cropped to the object."""
        rows, columns = self.height.shape
        side = int(np.hypot(rows, columns) * scale) + 4
        matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), angle_deg, scale)
        matrix[:, 2] += side / 2 - np.array([columns, rows]) / 2
        planes = np.dstack([self.height * scale, self.reflectivity, self.reflectivity > 0]).astype(np.float32)
        if scale < 0.8:
            planes = cv2.GaussianBlur(planes, (0, 0), 0.3 / scale)
        height, reflectivity, cover = cv2.split(cv2.warpAffine(planes, matrix, (side, side)))
        inside = cover > 0.3
        x, y, width, depth = cv2.boundingRect(inside.astype(np.uint8))
        crop = np.s_[y : y + max(1, depth), x : x + max(1, width)]
        return Relief((height * inside)[crop], (reflectivity * inside)[crop], self.lift * scale)


def noise(shape: tuple[int, ...], grain_px: float | tuple[float, float], rng: Generator) -> Array:
    """Smooth, with a mean of 0 and a deviation of about 1."""
    cells = (np.divide(shape, grain_px) + 3).astype(int)
    how = cv2.INTER_CUBIC if np.max(grain_px) > 3 else cv2.INTER_LINEAR
    return cv2.resize(rng.standard_normal(cells, np.float32), shape[::-1], interpolation=how)


def fractal(shape: tuple[int, ...], grain_px: float, rng: Generator, octaves: int = 3, fading: float = 0.45) -> Array:
    total = noise(shape, grain_px, rng)
    for octave in range(1, octaves):
        total += fading**octave * noise(shape, max(1.5, grain_px / 2.5**octave), rng)
    return total


def log_uniform(low: float, high: float, rng: Generator) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def limb(height: Array, start: Array, end: Array, radius: float, flatten: float = 1.0) -> None:
    """Raise `height` to a round bar lying between two points."""
    y, x = np.indices(height.shape, np.float32)
    (dx, dy), x, y = (end - start).tolist(), x - float(start[0]), y - float(start[1])
    along = ((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-6)).clip(0, 1)
    inside = radius**2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
    np.maximum(height, np.where(inside > 0, flatten * (radius + np.sqrt(inside.clip(0))), 0), out=height)


def solid(height: Array, brightness: float, rng: Generator, lift: float = 0.0) -> Relief:
    mottle = np.exp(0.3 * noise(height.shape, 3, rng))
    return Relief(height, (height > 0) * mottle * np.float32(brightness), lift)
