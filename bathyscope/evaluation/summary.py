"""Every figure of an evaluation, and the layer of hits and errors."""

from typing import Any

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths
from bathyscope.evaluation import bootstrap, metrics
from bathyscope.evaluation.trial import Trial
from bathyscope.results.fields import PIXEL_FIELDS
from bathyscope.vector.layer import Layer

COMMONEST = 10
Figures = dict[str, Any]


def hits_of(trial: Trial, confidence: float) -> Array:
    return np.flatnonzero((trial.comparison.matched >= 0) & (trial.comparison.found.score >= confidence))


def _deviation(trial: Trial, confidence: float) -> Figures | None:
    hits = hits_of(trial, confidence)
    if not len(hits):
        return None
    offsets, unit = trial.offsets(hits)
    distance, radius = lengths(offsets), trial.found["pos_err_m"][hits]
    return {
        "unit": unit,
        "count": len(hits),
        "mean": float(distance.mean()),
        "median": float(np.median(distance)),
        "rmse": float(np.sqrt((distance**2).mean())),
        "radius_95": float(np.percentile(distance, 95)),
        "shift_east": float(offsets[:, 0].mean()),
        "shift_north": float(offsets[:, 1].mean()),
        "inside_pos_err": float((distance <= radius).mean()) if unit == "m" and np.isfinite(radius).all() else None,
    }


def summarise(trial: Trial, confidence: float, seed: int, baseline: tuple[Trial, float] | None = None) -> Figures:
    comparison = trial.comparison
    table, deviation = metrics.precision_table(comparison), _deviation(trial, confidence)
    counts = np.bincount(comparison.truth.label, minlength=len(comparison.classes))
    order = np.argsort(-counts, kind="stable")
    sized = comparison.rule.kind == "iou" and np.isfinite(comparison.truth.area_px).all()
    figures = {
        **metrics.at_confidence(comparison, confidence),
        **metrics.mean_precision(table),
        "dev_mean_m": deviation["mean"] if deviation and deviation["unit"] == "m" else None,
        "hit": str(comparison.rule),
        "best_f1": metrics.at_best_f1(comparison),
        "deviation": deviation,
        "by_class": {
            comparison.classes[k]: {
                "truth": int(counts[k]),
                **metrics.at_confidence(comparison, confidence, k),
                **metrics.mean_precision(table[k : k + 1]),
            }
            for k in order.tolist()
        },
        "by_size": {
            name: metrics.mean_precision(metrics.precision_table(comparison, size))
            for name, size in metrics.SIZES_PX2.items()
            if sized
        },
        "commonest": metrics.mean_precision(table[order[:COMMONEST]]),
        "sweep": [metrics.at_confidence(comparison, value) for value in metrics.SWEEP],
        "confusion": metrics.confusion(comparison, confidence),
        "sites": len(comparison.sites),
        "intervals": None,
    }
    drawn = bootstrap.draws(comparison, confidence, seed) if len(comparison.sites) > 1 else {}
    if drawn:
        figures["intervals"] = {name: bootstrap.interval(values) for name, values in drawn.items()}
    if baseline:
        other = baseline[0].comparison
        theirs = metrics.at_confidence(other, baseline[1]) | metrics.mean_precision(metrics.precision_table(other))
        paired = bootstrap.draws(other, baseline[1], seed) if drawn else {}
        figures["baseline"] = {
            name: {
                "value": theirs[name],
                "difference": None if None in (figures[name], theirs[name]) else figures[name] - theirs[name],
                "interval": bootstrap.interval(drawn[name] - paired[name]) if drawn else None,
            }
            for name in bootstrap.FIGURES
        }
    return figures


def outcomes(trial: Trial, confidence: float) -> Layer:
    """Hits and false alarms as the candidates are drawn, the most confident first, and then the misses."""
    comparison, hits = trial.comparison, hits_of(trial, confidence)
    shown = np.flatnonzero(metrics.counted(comparison) & (comparison.found.score >= confidence))
    missed = np.setdiff1d(np.arange(len(comparison.truth)), comparison.matched[hits])
    offsets, (known, unit) = np.full((len(comparison.found), 2), np.nan), trial.offsets(hits)
    offsets[hits], classes = known, np.array(comparison.classes, object)
    kept = ("name", "source", *PIXEL_FIELDS)
    found = {
        "outcome": np.where(comparison.matched >= 0, "hit", "false alarm").astype(object),
        "label": classes[comparison.found.label],
        "confidence": comparison.found.score,
        f"dev_{unit}": lengths(offsets),
        f"dev_e_{unit}": offsets[:, 0],
        f"dev_n_{unit}": offsets[:, 1],
        **{name: trial.found[name] for name in kept},
    }
    truth = {"outcome": np.full(len(trial.truth), "miss", object), "label": classes[comparison.truth.label]}
    truth |= {
        name: trial.truth[name]
        for name in kept[1:]
        if trial.truth.crs is None and set(kept[1:]) <= set(trial.truth.columns)
    }
    layer = Layer.joined(
        [
            Layer(trial.found.geometry, found, trial.found.crs).rows(shown),
            Layer(trial.truth.geometry, truth, trial.truth.crs).rows(missed),
        ]
    )
    polygonal = (shapely.area(layer.geometry) > 0).all()  # a layer holds one type of geometry
    return layer if polygonal else Layer(shapely.centroid(layer.geometry), layer.columns, layer.crs)
