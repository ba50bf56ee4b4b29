"""Grade visibility by the finest detail that stands out from the noise."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array

GRADES = ("clear", "fair", "poor", "severe", "unknown")
CLEAR, FAIR, POOR, SEVERE, UNKNOWN = range(5)
CELL_PX = 256
# The mean size of the Laplacian in each octave, for white noise with a deviation of 1.
OF_WHITE_NOISE = np.array([3.571, 0.638, 0.257, 0.1233, 0.0608])
LEAST_NOISE = 1.0  # of 255: detail below this does not survive 8 bits and compression
NOISY, VERY_NOISY = 4.0, 6.0
SMOOTH = 0.07  # of the detail in the second octave to that in the fourth; sharp pictures have more


def cell_counts(size: Array) -> Array:
    """Columns and rows."""
    return np.maximum(1, np.rint(size / CELL_PX)).astype(int)


def _cell_means(image: Array, cells: Array) -> Array:
    x, y = (np.linspace(0, side, count + 1).astype(int) for side, count in zip(image.shape[::-1], cells, strict=True))
    return np.array(
        [[cv2.mean(image[a:b, c:d])[0] for c, d in zip(x, x[1:], strict=False)] for a, b in zip(y, y[1:], strict=False)]
    )


def _detail(grey: Array, valid: Array | None, cells: Array) -> Array:
    """By octave and cell, as the deviation of the white noise that would give as much."""
    octaves = []
    for octave in range(len(OF_WHITE_NOISE)):
        if octave == 0:
            edges = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))
            grey = np.multiply(grey, 32, dtype=np.int16)  # room for fractions of a grey level
        else:
            grey = cv2.pyrDown(grey)
            edges = cv2.absdiff(cv2.Laplacian(grey, cv2.CV_32F, scale=1 / 32), 0)
        if valid is None:
            octaves.append(_cell_means(edges, cells))
            continue
        inside = cv2.erode(
            cv2.resize(valid.astype(np.uint8), grey.shape[::-1], interpolation=cv2.INTER_NEAREST), None, iterations=2
        )
        share = _cell_means(inside, cells)
        octaves.append(_cell_means(edges * inside, cells) / np.where(share > 0.03, share, np.inf))
    return np.asarray(octaves / OF_WHITE_NOISE[:, None, None])


def grade(image: Array, valid: Array | None, enlarged: float = 1.0) -> Array:
    """The index in GRADES of each cell, by row and column."""
    cells = cell_counts(np.array(image.shape[1::-1]))
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.shape[2] == 3 else np.ascontiguousarray(image[..., 0])
    if enlarged > 1.2:  # enlarging smooths the noise, which would then pass for detail
        grey = cv2.resize(
            grey,
            np.ceil(np.array(grey.shape[::-1]) / enlarged).astype(int).tolist(),
            interpolation=cv2.INTER_NEAREST_EXACT,
        )
    if (np.array(grey.shape[::-1]) < 24 * cells).any():
        return np.full(cells[::-1], UNKNOWN, np.uint8)
    detail = _detail(grey, valid, cells)
    noise = np.maximum(detail[0], LEAST_NOISE)
    _, fine, middle, coarse, broad = detail / noise
    # Without noise, a picture that lacks fine detail may be murk or may be smooth mud. So may one of noise alone.
    rules = (
        (fine < SMOOTH * coarse, np.where(noise >= VERY_NOISY, POOR, UNKNOWN)),
        (fine >= 1.8, CLEAR),
        (
            (fine >= 1.3) & ((noise < VERY_NOISY) | (middle < 2.5) | (fine >= 1.45))
            | (middle >= 1.8) & (noise < NOISY + 1),
            FAIR,
        ),
        (noise < NOISY, UNKNOWN),
        (middle >= 1.4, POOR),
        (np.maximum(coarse, broad) >= 1.4, np.where(noise >= VERY_NOISY, SEVERE, POOR)),
    )
    return np.select([where for where, _ in rules], [grade for _, grade in rules], UNKNOWN).astype(np.uint8)
