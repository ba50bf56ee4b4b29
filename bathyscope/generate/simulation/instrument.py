"""How an instrument and its display turn amplitudes into grey."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import log_uniform, noise

CLIP_ABOVE, CLIP_BY = 100, 0.5


@dataclass(frozen=True)
class Instrument:
    """The character of one sonar and its display. Pairs are along and across the track."""

    speckle: float
    grain_px: tuple[float, float]
    blur_px: tuple[float, float]
    floor: float  # what is heard in a shadow, where the bed gives 1
    level: float  # the grey of a flat bed, from 0 to 1
    gamma: float
    knee: float = 150.0  # the grey above which the display compresses

    @staticmethod
    def random(rng: Generator) -> Instrument:
        coarseness = log_uniform(1, 2.2, rng) if rng.random() < 0.25 else 1.0
        return Instrument(
            log_uniform(0.09, 0.65, rng),
            (coarseness * log_uniform(1, 2.2, rng), coarseness * log_uniform(1, 1.6, rng)),
            (coarseness * log_uniform(0.3, 1.1, rng), coarseness * log_uniform(0.3, 0.8, rng)),
            log_uniform(0.005, 0.4, rng),
            rng.uniform(0.09, 0.62),
            rng.uniform(0.4, 1.15),
            rng.uniform(60, 245),
        )

    def recorded(self, amplitudes: Array, rng: Generator) -> Array:
        """Blurred by the beam and the pulse, and speckled."""
        amplitudes = cv2.GaussianBlur(amplitudes, (0, 0), self.blur_px[1], sigmaY=self.blur_px[0])
        return np.asarray(amplitudes * np.exp(self.speckle * noise(amplitudes.shape, self.grain_px, rng)))

    def displayed(self, amplitudes: Array) -> Array:
        grey = 255 * self.level * amplitudes**self.gamma
        above = np.maximum(grey - np.float32(self.knee), 0) / np.float32(255 - self.knee)
        return np.asarray(np.minimum(grey, self.knee) + (255 - self.knee) * above / (1 + above), np.uint8)


def clipped(image: Array) -> Array:
    """SimWave's dynamic clipping, which takes the edge off echoes so that a network learns the shadow."""
    return np.where(image > CLIP_ABOVE, image - CLIP_BY * (image - np.float32(CLIP_ABOVE)), image).astype(np.uint8)
