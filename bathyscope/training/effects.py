"""Random changes of colour, light and sharpness, on float32 of shape (row, column, channel), from 0 to 1."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array


def _smooth_noise(shape: tuple[int, ...], cells: int, rng: Generator) -> Array:
    """From 0 to 1, varying over about `cells` patches along each side."""
    coarse = rng.random((cells + 1, cells + 1), np.float32)
    return np.asarray(cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC).clip(0, 1))


def _per_channel(values: Array, image: Array) -> Array:
    return np.asarray(values if image.shape[2] == 3 else values.mean(), np.float32)


def exposure(image: Array, rng: Generator, by: float) -> Array:
    return image * float(np.exp(rng.uniform(np.log(1 - by), np.log(1 + by))))


def contrast(image: Array, rng: Generator, low: float, high: float, shift: tuple[float, float]) -> Array:
    mean = float(image[::4, ::4].mean())
    return (image - mean) * rng.uniform(low, high) + (mean + rng.uniform(*shift))


def gamma(image: Array, rng: Generator, most: float) -> Array:
    return image ** float(most ** rng.uniform(-1, 1))


def tint(image: Array, rng: Generator, by: float) -> Array:
    return image * _per_channel(rng.uniform(1 - by, 1 + by, 3), image)


def noise(image: Array, rng: Generator, low: float, high: float) -> Array:
    return np.asarray(image + rng.standard_normal(image.shape, np.float32) * rng.uniform(low, high))


def speckle(image: Array, rng: Generator) -> Array:
    grain = [max(2, int(side / rng.uniform(1, 2.5))) for side in image.shape[:2]]
    noise = cv2.resize(rng.standard_normal(grain, np.float32), image.shape[1::-1])
    return np.asarray(image * (1 + noise[..., None] * rng.uniform(0.03, 0.3)))


def blur(image: Array, rng: Generator, most_px: float) -> Array:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), rng.uniform(0.2, most_px)))


def coarsen(image: Array, rng: Generator, most: float) -> Array:
    size = [max(2, round(side / rng.uniform(1, most))) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(cv2.resize(image, size, interpolation=cv2.INTER_AREA), image.shape[1::-1]))


def jpeg(image: Array, rng: Generator) -> Array:
    if image.shape[2] not in (1, 3):
        return image
    packed = cv2.imencode(
        ".jpg", (image * 255 + 0.5).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95)))
    )[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_UNCHANGED) / np.float32(255))


def full_range(image: Array, rng: Generator) -> Array:
    """As a deep raster looks after its stretch."""
    low, high = np.percentile(image[::4, ::4], (0.1, 99.9))
    low *= rng.integers(2)
    return np.asarray((image - low) / max(high - low, 0.15))


def sparse_noise(image: Array, rng: Generator, share: float, salt: bool) -> Array:
    hit = rng.random(image.shape[:2], np.float32)[..., None]
    return np.where(hit < share, (hit < share / 2) & salt, image)


def water(image: Array, rng: Generator) -> Array:
    kept = _per_channel(1 - rng.uniform((0.15, 0.05, 0), (0.55, 0.30, 0.15)), image)
    veil, mix = _per_channel(rng.uniform((0.05, 0.25, 0.30), (0.22, 0.58, 0.68)), image), rng.uniform(0.06, 0.38)
    image = contrast(image * kept * (1 - mix) + veil * mix, rng, 0.58, 0.95, (-0.08, 0.05))
    image = image * (0.80 + 0.28 * _smooth_noise(image.shape, 1, rng))[..., None]
    return blur(noise(image, rng, 0.005, 0.035), rng, 2.2)


def hue(image: Array, rng: Generator) -> Array:
    if image.shape[2] != 3:
        return image
    hsv = cv2.cvtColor(image, cv2.COLOR_RGB2HSV) * np.array([1, rng.uniform(0.4, 1.4), 1], np.float32)
    hsv[..., 0] = (hsv[..., 0] + rng.uniform(-12, 12)) % 360
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB))


def grey(image: Array, rng: Generator) -> Array:
    return np.repeat(image.mean(axis=2, keepdims=True), image.shape[2], axis=2)


def cutout(image: Array, rng: Generator) -> Array:
    image = image.copy()
    for y, x, height, width in (rng.uniform(0, (1, 1, 0.14, 0.14), (3, 4)) * np.tile(image.shape[:2], 2)).astype(int):
        image[y : y + height, x : x + width] = rng.uniform(0.2, 0.6)
    return image


def motion_blur(image: Array, rng: Generator) -> Array:
    kernel, (dx, dy) = np.zeros((7, 7), np.float32), rng.integers(-3, 4, 2).tolist()
    cv2.line(kernel, (3 - dx, 3 - dy), (3 + dx, 3 + dy), 1)
    return np.asarray(cv2.filter2D(image, -1, kernel / kernel.sum()))


def shadow(image: Array, rng: Generator) -> Array:
    shade = (_smooth_noise(image.shape, 3, rng) * 12 - 7).clip(0, 1)
    return np.asarray(image * (1 - rng.uniform(0.2, 0.55) * shade)[..., None])
