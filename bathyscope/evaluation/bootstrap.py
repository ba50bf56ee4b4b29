"""Intervals from draws of whole sites. Each draw is a weighting of the sites, so all are one matrix product."""

from typing import Final

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.evaluation import metrics
from bathyscope.evaluation.matching import Comparison

DRAWS = 10_000
MOST_SITES = 200  # more are pooled at random, which leaves the spread of the draws as it is
SCORE_BINS = 48
FIGURES: Final = ("precision", "recall", "f1", "map50")


def _average_precision(hits: Array, found: Array, truth: Array) -> Array:
    """For each draw, from running counts by falling score."""
    best_from_here = np.maximum.accumulate((hits / np.maximum(found, 1e-9))[:, ::-1], axis=1)[:, ::-1]
    area = (np.diff(hits, axis=1, prepend=np.float32(0)) * best_from_here).sum(axis=1)
    return np.asarray(area / np.where(truth > 0, truth, np.nan))


def draws(comparison: Comparison, confidence: float, seed: int) -> dict[str, Array]:
    """Each figure in every draw. Comparisons with the same sites and seed get the same draws, so they can be paired."""
    rng, count = np.random.default_rng(seed), min(len(comparison.sites), MOST_SITES)
    pool = rng.permutation(len(comparison.sites)) % count
    weights = np.r_[np.ones((1, count)), rng.multinomial(count, np.full(count, 1 / count), DRAWS)].astype(np.float32)
    kept = metrics.counted(comparison)
    found, hit, truth = comparison.found[kept], comparison.matched[kept] >= 0, comparison.truth
    # A hit belongs to its truth's site, so that no draw has more hits than truth.
    site = pool[np.where(hit, np.r_[truth.site, 0][comparison.matched[kept]], found.site)]

    def drawn(sites: Array) -> Array:
        return np.asarray(weights @ np.bincount(sites, minlength=count).astype(np.float32))

    above = found.score >= confidence
    tp, candidates, objects = drawn(site[above & hit]), drawn(site[above]), drawn(pool[truth.site])
    total, present = np.zeros(len(weights)), np.zeros(len(weights))
    for label in np.unique(truth.label):
        rows = np.flatnonzero(found.label == label)
        ends = np.flatnonzero(hit[rows])
        ends = ends[np.unique(np.linspace(0, len(ends) - 1, min(len(ends), SCORE_BINS)).astype(int))]
        cell, shape = site[rows] * (len(ends) + 1) + np.searchsorted(ends, np.arange(len(rows))), (count, len(ends) + 1)
        running = (np.bincount(cell, w, shape[0] * shape[1]).reshape(shape).cumsum(axis=1) for w in (hit[rows], None))
        hits, seen = (weights @ counts.astype(np.float32) for counts in running)
        precision = _average_precision(hits, seen, drawn(pool[truth.site[truth.label == label]]))
        total, present = total + np.nan_to_num(precision), present + np.isfinite(precision)
    with np.errstate(invalid="ignore", divide="ignore"):
        figures = {
            "precision": tp / candidates,
            "recall": tp / objects,
            "f1": 2 * tp / (candidates + objects),
            "map50": total / present,
        }
    # Binning the scores shifts AP a little. The first row is the data itself, which shows by how much.
    exact = metrics.mean(metrics.precision_table(comparison, at=metrics.levels(comparison)[:1]))
    figures["map50"] = (figures["map50"] + (exact or 0) - figures["map50"][0]).clip(0, 1)
    return {name: values[1:] for name, values in figures.items()}


def interval(values: Array) -> list[float] | None:
    known = values[np.isfinite(values)]
    return np.percentile(known, (2.5, 97.5)).tolist() if len(known) else None
