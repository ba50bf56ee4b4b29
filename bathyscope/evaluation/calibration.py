"""From validation results to the threshold and the localisation error on a model's card."""

import math

import numpy as np

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.geodesy import lengths
from bathyscope.evaluation import metrics
from bathyscope.evaluation.matching import Comparison

FEWEST_HITS = 19  # with fewer, no measured error is the 95th percentile
COVERAGE = 0.95


def choose_threshold(comparison: Comparison) -> float:
    """The middle of the confidences at which F1 is near its best, which carries over better than the peak itself."""
    choices = np.arange(5, 91) / 100
    f1 = np.array([metrics.at_confidence(comparison, confidence)["f1"] or 0.0 for confidence in choices])
    return round(float(np.median(choices[f1 >= f1.max() - 0.005])), 2) if f1.max() else 0.25


def fit_error(comparison: Comparison, confidence: float, scale_of_image: Array) -> tuple[float | None, float]:
    """The card's error_px and error_share. `scale_of_image` is the model's pixels in one of each image's."""
    hits = np.flatnonzero((comparison.matched >= 0) & (comparison.found.score >= confidence))
    if len(hits) < FEWEST_HITS:
        return None, 0.0
    found, scale = comparison.found.xyxy[hits], scale_of_image[comparison.found.image[hits]]
    error = lengths(centres(found) - centres(comparison.truth.xyxy[comparison.matched[hits]])) * scale
    length = sizes(found).max(axis=1) * scale
    rank = min(len(hits), math.ceil((len(hits) + 1) * COVERAGE)) - 1  # covers 95% of new hits, not just of these
    fits = []
    for angle in np.radians([0, 30, 45, 60, 80]):  # from an error that is fixed to one that grows with the object
        fixed, share = np.cos(angle), np.sin(angle) / np.median(length)
        radius = np.hypot(fixed, share * length)
        factor = np.sort(error / radius)[rank]
        miss = error - factor * radius
        fits.append((np.maximum(COVERAGE * miss, (COVERAGE - 1) * miss).mean(), factor * fixed, factor * share))
    _, error_px, error_share = min(fits)
    return round(float(error_px), 4), round(float(error_share), 5)
