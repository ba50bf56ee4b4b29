"""SHIP-AID's five levels of degradation."""

from dataclasses import dataclass

import cv2
import numpy as np

from bathyscope.boxes import Array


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
        bands = (
            cv2.resize(cv2.resize(image[..., band], small, interpolation=cv2.INTER_AREA), size)
            for band in range(image.shape[2])
        )
        values = np.dstack([cv2.GaussianBlur(band, (self.blur_px, self.blur_px), 0) for band in bands])
        shift = float(values.mean()) * (1 - self.contrast) + self.brightness
        noisy = rng.standard_normal(values.shape, np.float32)
        noisy *= self.noise  # in place: a photo is large
        noisy += values * np.float32(self.contrast)
        noisy += shift + 0.5
        return noisy.clip(0, 255, out=noisy).astype(np.uint8)


LEVELS = {
    "native": Level(1, 1, 0, 0, 1),
    "mild": Level(0.75, 3, 3, -5, 0.95),
    "moderate": Level(0.5, 5, 7, -10, 0.85),
    "strong": Level(0.25, 7, 12, -18, 0.7),
    "severe": Level(0.1, 9, 18, -25, 0.55),
}
