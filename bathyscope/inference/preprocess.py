"""Preprocessing that travels with a model, the same in training and in detection."""

from collections.abc import Callable

import cv2
import numpy as np

from bathyscope.core.boxes import Array

# Both reaches are fixed in pixels, so that a training crop and a large tile are treated alike.
CLAHE_CELL_PX = 64
EVEN_SIGMA_PX = 40
EVEN_CELL_PX = 8  # the mean brightness varies slowly, so it is worked out on a picture this many times smaller
EVEN_MEAN = 96.0  # leaves room for an echo 2.6 times as bright as its surroundings
EVEN_DARKEST = 3.0  # surroundings darker than this hold only rounding noise, which is not amplified further


def _clahe(image: Array) -> Array:
    cells = (max(1, image.shape[1] // CLAHE_CELL_PX), max(1, image.shape[0] // CLAHE_CELL_PX))
    equalise = cv2.createCLAHE(2.0, cells).apply
    if image.shape[2] != 3:
        return np.dstack([equalise(np.ascontiguousarray(band)) for band in image.transpose(2, 0, 1)])
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2LAB)
    lab[..., 0] = equalise(np.ascontiguousarray(lab[..., 0]))
    return np.asarray(cv2.cvtColor(lab, cv2.COLOR_LAB2RGB))


def _otsu(image: Array) -> Array:
    binary = cv2.threshold(image.mean(axis=2).astype(np.uint8), 0, 255, cv2.THRESH_OTSU)[1]
    return np.repeat(binary[..., None], image.shape[2], axis=2)


def _even(image: Array) -> Array:
    """Each pixel divided by the mean brightness around it, so that the sensor's gain drops out. Hues are kept."""
    height, width, channels = image.shape
    bands = [np.ascontiguousarray(image[..., band]) for band in range(channels)]
    cells = (max(1, width // EVEN_CELL_PX), max(1, height // EVEN_CELL_PX))
    coarse = np.mean([cv2.resize(band, cells, interpolation=cv2.INTER_AREA) for band in bands], 0, np.float32)
    around = cv2.GaussianBlur(coarse, (0, 0), EVEN_SIGMA_PX / EVEN_CELL_PX, borderType=cv2.BORDER_REFLECT)
    gain = cv2.resize(EVEN_MEAN / np.maximum(around, EVEN_DARKEST), (width, height))
    return np.dstack([cv2.multiply(band, gain, dtype=cv2.CV_8U) for band in bands])


STAGES: dict[str, Callable[[Array], Array]] = {"clahe": _clahe, "otsu": _otsu, "even": _even}


def preprocess(image: Array, name: str) -> Array:
    """Apply the stage that a card names. "learned" is part of the network, so it does nothing here, like "none"."""
    return STAGES[name](image) if name in STAGES else image
