"""How an instrument and its display turn echoes into grey."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.relief import log_uniform, noise

CLIP_ABOVE, CLIP_BY = 100, 0.5


@dataclass(frozen=True)
class Sonar:
    """The character of one instrument and its display."""

    speckle: float
    grain_px: tuple[float, float]
    blur_px: tuple[float, float]
    floor: float  # what is heard in a shadow
    level: float  # the grey of a flat bed, from 0 to 1
    gamma: float
    knee: float = 150.0  # the grey above which the display compresses

    @staticmethod
    def any(rng: Generator) -> Sonar:
        return Sonar(
            log_uniform(0.06, 0.55, rng),
            (log_uniform(1, 2.2, rng), log_uniform(1, 1.8, rng)),
            (log_uniform(0.3, 1.2, rng), log_uniform(0.3, 0.9, rng)),
            log_uniform(0.005, 0.35, rng),
            rng.uniform(0.07, 0.6),
            rng.uniform(0.4, 1.0),
            rng.uniform(40, 230),
        )

    def heard(self, echoes: Array, rng: Generator) -> Array:
        echoes = cv2.GaussianBlur(echoes, (0, 0), self.blur_px[1], sigmaY=self.blur_px[0])
        return echoes * np.exp(self.speckle * noise(echoes.shape, self.grain_px, rng))

    def shown(self, echoes: Array, rng: Generator) -> Array:
        return _soft_top(255 * self.level * self.heard(echoes + self.floor, rng) ** self.gamma, self.knee)


def _soft_top(grey: Array, knee: float) -> Array:
    above = np.maximum(grey - np.float32(knee), 0) / np.float32(255 - knee)
    return (np.minimum(grey, knee) + (255 - knee) * above / (1 + above)).astype(np.uint8)


def clipped(image: Array) -> Array:
    """SimWave's dynamic clipping, which takes the edge off echoes so that a network learns the shadow."""
    return np.where(image > CLIP_ABOVE, image - CLIP_BY * (image - np.float32(CLIP_ABOVE)), image).astype(np.uint8)
