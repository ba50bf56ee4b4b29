"""Preprocessing that travels with a model, the same in training and in detection."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array

CLAHE_CELL_PX = 64  # fixed in pixels, so that a training crop and a large tile are treated alike


def _clahe(image: Array) -> Array:
    cells = (max(1, image.shape[1] // CLAHE_CELL_PX), max(1, image.shape[0] // CLAHE_CELL_PX))
    equalise = cv2.createCLAHE(2.0, cells).apply
    if image.shape[2] != 3:
        return np.dstack([equalise(np.ascontiguousarray(band)) for band in image.transpose(2, 0, 1)])
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2LAB)
    lab[..., 0] = equalise(np.ascontiguousarray(lab[..., 0]))
    return cv2.cvtColor(lab, cv2.COLOR_LAB2RGB)


def _otsu(image: Array) -> Array:
    binary = cv2.threshold(image.mean(axis=2).astype(np.uint8), 0, 255, cv2.THRESH_OTSU)[1]
    return np.repeat(binary[..., None], image.shape[2], axis=2)


def preprocess(image: Array, name: str) -> Array:
    """The learned stage is part of the network, so like none it does nothing here."""
    return _clahe(image) if name == "clahe" else _otsu(image) if name == "otsu" else image
