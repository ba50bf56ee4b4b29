"""Counts, rates and average precision."""

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.evaluation.matching import Comparison
from bathyscope.jobs.evaluation import Confusion, MeanPrecision, OperatingPoint, Scores

IOUS = np.linspace(0.5, 0.95, 10)
RECALLS = np.linspace(0, 1, 101)
SIZES_PX2 = {"small": (0, 32**2), "medium": (32**2, 96**2), "large": (96**2, 1e10)}
SWEEP = np.arange(5, 100, 5) / 100


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def mean(values: Array) -> float | None:
    known = values[np.isfinite(values)]
    return float(known.mean()) if known.size else None


def counted(comparison: Comparison) -> Array:
    """Which candidates are hits or false alarms: all but those that hit nothing in a region to ignore."""
    return np.asarray((comparison.matched >= 0) | ~comparison.excused)


def at_confidence(comparison: Comparison, confidence: float, label: int | None = None) -> OperatingPoint:
    kept = counted(comparison) & (comparison.found.score >= confidence)
    truth = len(comparison.truth)
    if label is not None:
        kept, truth = kept & (comparison.found.label == label), int((comparison.truth.label == label).sum())
    tp = int((comparison.matched[kept] >= 0).sum())
    count = int(kept.sum())
    return {
        "confidence": float(confidence),
        "tp": tp,
        "fp": count - tp,
        "fn": truth - tp,
        "precision": ratio(tp, count),
        "recall": ratio(tp, truth),
        "f1": ratio(2 * tp, count + truth),
    }


def curve(comparison: Comparison) -> tuple[Array, Array, Array, Array]:
    """Confidence, precision, recall and F1 at each confidence that occurs, the highest first."""
    kept = counted(comparison)
    score, tp = comparison.found.score[kept], np.cumsum(comparison.matched[kept] >= 0)
    last = np.flatnonzero(np.diff(score, append=-1))
    tp, count, truth = tp[last], last + 1, len(comparison.truth)
    return score[last], tp / count, tp / max(truth, 1), 2 * tp / (count + truth)


def at_best_f1(comparison: Comparison) -> OperatingPoint:
    confidence, _, _, f1 = curve(comparison)
    return at_confidence(comparison, confidence[f1.argmax()] if len(f1) else 0.0)


def _average_precision(hits: Array, truth: int) -> float:
    if not truth:
        return np.nan
    tp = np.cumsum(hits)
    best_from_here = np.maximum.accumulate((tp / np.arange(1, len(tp) + 1))[::-1])[::-1]
    return float(np.r_[best_from_here, 0][np.searchsorted(tp / truth, RECALLS)].mean())


def levels(comparison: Comparison) -> Array:
    """The affinities at which AP is taken: COCO's ten overlaps, or the one rule where overlap has no meaning."""
    return IOUS if comparison.rule.kind == "iou" else np.zeros(1)


def precision_table(
    comparison: Comparison, size_px2: tuple[float, float] | None = None, at: Array | None = None
) -> Array:
    """AP by class and level; NaN for a class with no truth."""
    found, truth = comparison.found, comparison.truth
    low, high = size_px2 or (-np.inf, np.inf)
    other_found, other_truth = ((side.area_px < low) | (side.area_px > high) for side in (found, truth))
    truth_counts = np.bincount(truth.label[~other_truth], minlength=len(comparison.classes))
    by_class = np.argsort(found.label, kind="stable")
    rows = np.split(by_class, np.searchsorted(found.label[by_class], np.arange(1, len(truth_counts))))
    at = levels(comparison) if at is None else at
    table = np.full((len(truth_counts), len(at)), np.nan)
    for column, level in enumerate(at if truth_counts.any() else ()):
        matched = comparison.match(level, other_truth if other_truth.any() else None)
        skipped = np.where(matched >= 0, np.r_[other_truth, False][matched], other_found | comparison.excused)
        for label, members in enumerate(rows):
            table[label, column] = _average_precision(matched[members[~skipped[members]]] >= 0, truth_counts[label])
    return table


def mean_precision(table: Array) -> MeanPrecision:
    return {"map50": mean(table[:, 0]), "map50_95": mean(table) if table.shape[1] > 1 else None}


def scores(comparison: Comparison, confidence: float) -> Scores:
    return {**at_confidence(comparison, confidence), **mean_precision(precision_table(comparison))}


def confusion(comparison: Comparison, confidence: float) -> Confusion:
    """Rows are truth and columns candidates, the commonest class first and background last."""
    found, truth, count = comparison.found, comparison.truth, len(comparison.classes)
    kept = found.score >= confidence
    matched = np.where(kept, comparison.matched, -1)
    free = ~np.isin(np.arange(len(truth)), matched)
    matched = np.maximum(matched, comparison.match(allowed=(kept & (matched < 0), free)))
    kept &= (matched >= 0) | ~comparison.excused
    matrix = np.zeros((count + 1, count + 1), int)
    np.add.at(matrix, (np.r_[truth.label, count][matched[kept]], found.label[kept]), 1)
    np.add.at(matrix[:, count], truth.label[~np.isin(np.arange(len(truth)), matched)], 1)
    order = np.argsort(-np.bincount(truth.label, minlength=count), kind="stable")
    order = np.r_[order[(matrix.sum(axis=0) + matrix.sum(axis=1))[order] > 0], count]
    return {
        "labels": [(*comparison.classes, "background")[i] for i in order],
        "matrix": matrix[order][:, order].tolist(),
    }
