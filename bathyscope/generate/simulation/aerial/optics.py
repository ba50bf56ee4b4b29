"""From the bed to the picture: the water and its surface, the sky, and the camera with what is done to its output."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.aerial.canvas import Ground, Water, colour_among, coordinates, paint
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise, patches


def _waves(size: tuple[int, int], rng: Generator) -> Array:
    """The slope of the surface, with a deviation of about 1."""
    along, _ = coordinates(size, rng.uniform(0, 180))
    length_px = log_uniform(3, 30, rng)
    swell = np.sin(along * (2 * np.pi / length_px) + 2 * noise(size, 2.5 * length_px, rng))
    return np.asarray(swell * (0.7 + 0.4 * noise(size, 2 * length_px, rng)) + 0.7 * noise(size, 1.8, rng))


def through_water(ground: Ground, rng: Generator) -> Array:
    """Refraction, scattering and absorption under the surface; waves, glint and foam on it."""
    size, depth = ground.size, ground.depth.clip(0)
    wet, waves = (depth * 25).clip(0, 1), _waves(size, rng)
    y, x = np.indices(size, np.float32)
    bent = wet * log_uniform(0.05, 0.8, rng)
    bed = cv2.merge(list(ground.colour))
    bed = cv2.remap(bed, x + bent * waves, y + bent * noise(size, 4, rng), cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    picture = np.stack(cv2.split(bed))
    paint(picture, np.stack(cv2.split(cv2.GaussianBlur(bed, (0, 0), rng.uniform(0.6, 1.8)))), (depth / 1.5).clip(0, 1))

    plumes = 1 + log_uniform(0.01, 0.12, rng) * fractal(size, 90, rng)
    picture *= 1 - 0.12 * ((ground.depth + 0.06) * 20).clip(0, 1)  # wet sand is darker
    picture = Water(ground.water.colour * plumes, ground.water.fading).over(picture, depth)

    picture += wet * waves * log_uniform(0.002, 0.03, rng)
    if rng.random() < 0.2:
        glint = (waves + 0.4 * noise(size, 70, rng) - rng.uniform(1.3, 2.4)).clip(0, 1)
        paint(picture, 0.95, wet * glint)
    if rng.random() < 0.3:
        surf = (1 - depth / log_uniform(0.04, 0.3, rng)).clip(0) * wet
        paint(picture, 0.93, (surf * (0.3 + fractal(size, 9, rng, 3, 0.7))).clip(0, 1))
    return picture


def photographed(picture: Array, rng: Generator) -> Array:
    """8-bit RGB as a web map serves it: with cloud shadow, seams and haze, blurred, sharpened and compressed."""
    size = picture.shape[1], picture.shape[2]
    if rng.random() < 0.12:
        picture = picture * (1 - rng.uniform(0.15, 0.5) * patches(size, rng))
    if rng.random() < 0.12:
        beyond = coordinates(size, rng.choice((0, 90, rng.uniform(0, 180))))[0] > rng.uniform(-0.4, 0.4) * size[0]
        picture = picture * (1 + beyond * (2 * colour_among([(128, 128, 128)], rng, 0.2) - 1))
    haze = 0.25 * rng.random() ** 3
    picture = picture * ((1 - haze) * rng.uniform(0.8, 1.15)) + 0.65 * haze
    picture += log_uniform(0.002, 0.015, rng) * noise(size, 1.2, rng)
    image = cv2.merge(list((255 * picture).clip(0, 255).astype(np.uint8)))
    image = cv2.GaussianBlur(image, (0, 0), 0.3 + rng.random() ** 2.5)
    if rng.random() < 0.4:
        amount = rng.uniform(0.3, 1.3)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), 1.2), -amount, 0)
    if rng.random() < 0.5:
        encoded = cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))))[1]
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))
    return np.asarray(image)
