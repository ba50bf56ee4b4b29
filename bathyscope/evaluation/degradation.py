"""SHIP-AID's five levels of degradation."""

from dataclasses import dataclass

import cv2
import numpy as np

from bathyscope.core.boxes import Array


@dataclass(frozen=True)
class Level:
    scale: float
    blur_px: int
    noise: float
    brightness: float
    contrast: float

    def apply(self, image: Array, rng: np.random.Generator) -> Array:
        """The picture keeps its size, so its labels still fit."""
        size = image.shape[1::-1]
        small = [max(1, round(side * self.scale)) for side in size]
        degraded, shift = np.empty_like(image), float(image[::2, ::2].mean()) * (1 - self.contrast) + self.brightness
        cv2.setRNGSeed(int(rng.integers(2**31)))  # of this thread; OpenCV draws several times as fast as numpy
        for band in range(image.shape[2]):
            coarse = cv2.resize(cv2.resize(image[..., band], small, interpolation=cv2.INTER_AREA), size)
            blurred, noise = cv2.GaussianBlur(coarse, (self.blur_px,) * 2, 0), np.empty(image.shape[:2], np.float32)
            cv2.randn(noise, 0, self.noise)
            degraded[..., band] = cv2.addWeighted(blurred, self.contrast, noise, 1, shift, dtype=cv2.CV_8U)
        return degraded


LEVELS = {
    "native": Level(1, 1, 0, 0, 1),
    "mild": Level(0.75, 3, 3, -5, 0.95),
    "moderate": Level(0.5, 5, 7, -10, 0.85),
    "strong": Level(0.25, 7, 12, -18, 0.7),
    "severe": Level(0.1, 9, 18, -25, 0.55),
}
