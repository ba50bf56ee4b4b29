"""A drawn lake bed with discs on it, for the demo and the self-test."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array, centres
from bathyscope.generate.simulation.noise import fractal, noise
from bathyscope.generate.synthesis.motifs import choose_motif
from bathyscope.generate.synthesis.scattering import fill

GSD_M = 0.05
SAND, DEEP, WEED, GRASS = np.array([(178, 160, 118), (38, 78, 84), (52, 74, 46), (88, 116, 58)], np.float32)


def _mixed(first: Array, second: Array, share: Array) -> Array:
    return np.asarray(first + (second - first) * share.clip(0, 1)[..., None])


def lake_with_discs(size: tuple[int, int], count: int, seed: int) -> tuple[Array, Array, Array]:
    """The picture, which of its pixels are water, and the centre of each disc."""
    rng, shape = np.random.default_rng(seed), size[::-1]
    depth = np.linspace(-0.18, 1, size[0], dtype=np.float32) + 0.045 * fractal(shape, 420, rng, 4, 0.3)
    water, stones = depth > 0, (noise(shape, 7, rng) + 0.5 * noise(shape, 120, rng) - 2.3).clip(0, 0.5)
    image = _mixed(SAND, WEED, (fractal(shape, 190, rng, 5, 0.6) - 0.9) * water)
    image *= (1 + 0.03 * fractal(shape, 14, rng, 3, 0.8) + 0.03 * noise(shape, (16, 4), rng) * water - 0.6 * stones)[
        ..., None
    ]
    image = _mixed(image, DEEP, (0.2 + 0.65 * depth.clip(0) ** 0.6) * water)
    image = _mixed(image, GRASS * (1 + 0.15 * fractal(shape, 18, rng, 3, 0.8))[..., None], -40 * (depth + 0.05))
    image = image.clip(0, 255).astype(np.uint8)
    room = cv2.distanceTransform(np.pad(depth > 0.05, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1] - 10
    labels = fill(image, room, [choose_motif("disc", None, None, varied=False)], count, GSD_M, "c", rng)
    return image, water, centres(np.array([label.box for label in labels]))
