"""Every figure of an evaluation, and the layer of hits and errors."""

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths
from bathyscope.errors import SettingsError
from bathyscope.evaluation import bootstrap, metrics
from bathyscope.evaluation.imagesets import LOWEST_CONFIDENCE
from bathyscope.evaluation.matching import Comparison
from bathyscope.evaluation.trial import Trial
from bathyscope.jobs.evaluation import ClassScores, Deviation, Difference, Figures, MeanPrecision, ShapeErrors
from bathyscope.results.fields import PIXEL_FIELDS
from bathyscope.results.measuring import measure
from bathyscope.results.store import Stored
from bathyscope.vector.layer import Layer

COMMONEST = 10
LEAST_CUT = 0.05  # a layer whose weakest candidate scores less was hardly cut


def hits_of(trial: Trial, confidence: float) -> Array:
    return np.flatnonzero((trial.comparison.matched >= 0) & (trial.comparison.found.score >= confidence))


def _deviation(trial: Trial, confidence: float) -> Deviation | None:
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


def _shape_errors(trial: Trial, confidence: float) -> ShapeErrors | None:
    """For the hits where both the candidate and the true object are oriented."""
    comparison, hits = trial.comparison, hits_of(trial, confidence)
    if comparison.found.shape is None or comparison.truth.shape is None:
        return None
    pairs = np.array([comparison.found.shape[hits], comparison.truth.shape[comparison.matched[hits]]])
    pairs = pairs[:, (shapely.area(pairs) > 0).all(axis=0)]
    if not (count := pairs.shape[1]):
        return None
    found, true = (measure(side, np.tile(np.eye(2), (count, 1, 1)), np.zeros(count, bool)) for side in pairs)
    turn_deg = np.abs((found.axis_deg - true.axis_deg + 90) % 180 - 90)
    turn_deg = turn_deg[np.isfinite(turn_deg)]
    return {
        "count": count,
        "length_share": float(np.median(np.abs(found.length_m / true.length_m - 1))),
        "width_share": float(np.median(np.abs(found.width_m / true.width_m - 1))),
        "axis_deg": float(np.median(turn_deg)) if len(turn_deg) else None,
    }


def _by_size(comparison: Comparison) -> dict[str, MeanPrecision]:
    if comparison.rule.kind != "iou" or not np.isfinite(comparison.truth.area_px).all():
        return {}
    tables = {name: metrics.precision_table(comparison, size) for name, size in metrics.SIZES_PX2.items()}
    return {name: metrics.mean_precision(table) for name, table in tables.items()}


def cut_at(stored: Stored, trial: Trial) -> float | None:
    """The confidence below which candidates were dropped. A layer from elsewhere shows it by its weakest."""
    if "settings" in stored.record:
        cut = stored.record["settings"]["confidence"]
        return float(cut) if cut > LOWEST_CONFIDENCE else None
    weakest = float(trial.comparison.found.score.min(initial=1))
    return weakest if LEAST_CUT <= weakest < 1 else None


def summarise(trial: Trial, confidence: float, seed: int, cut: float | None) -> Figures:
    comparison = trial.comparison
    table, deviation = metrics.precision_table(comparison), _deviation(trial, confidence)
    counts = np.bincount(comparison.truth.label, minlength=len(comparison.classes))
    commonest_first = np.argsort(-counts, kind="stable")
    by_class: dict[str, ClassScores] = {
        comparison.classes[label]: {
            "truth": int(counts[label]),
            **metrics.at_confidence(comparison, confidence, label),
            **metrics.mean_precision(table[label : label + 1]),
        }
        for label in commonest_first.tolist()
    }
    drawn = bootstrap.draws(comparison, confidence, seed) if len(comparison.sites) > 1 else {}
    return {
        **metrics.at_confidence(comparison, confidence),
        **metrics.mean_precision(table),
        "dev_mean_m": deviation["mean"] if deviation and deviation["unit"] == "m" else None,
        "hit": comparison.rule.description,
        "best_f1": metrics.at_best_f1(comparison),
        "deviation": deviation,
        "shape_errors": _shape_errors(trial, confidence),
        "by_class": by_class,
        "by_size": _by_size(comparison),
        "commonest": metrics.mean_precision(table[commonest_first[:COMMONEST]]),
        "sweep": [metrics.at_confidence(comparison, value) for value in metrics.SWEEP],
        "confusion": metrics.confusion(comparison, confidence),
        "sites": len(comparison.sites),
        "intervals": {name: bootstrap.interval(values) for name, values in drawn.items()} or None,
        "baseline": None,
        "cut_at": cut,
        "map_is_lower_bound": cut is not None,
    }


def differences(
    own: Comparison, confidence: float, baseline: Comparison, its_confidence: float, seed: int
) -> dict[str, Difference]:
    """By how much each main figure beats the baseline's, with an interval from the same draws of sites."""
    if (own.sites, len(own.truth)) != (baseline.sites, len(baseline.truth)):
        raise SettingsError(t"The baseline searched another area, so the two cannot be paired.")
    ours, theirs = metrics.scores(own, confidence), metrics.scores(baseline, its_confidence)
    our_draws, their_draws = bootstrap.draws(own, confidence, seed), bootstrap.draws(baseline, its_confidence, seed)
    found: dict[str, Difference] = {}
    for name in bootstrap.FIGURES:
        value, other = ours[name], theirs[name]
        found[name] = {
            "value": other,
            "difference": None if value is None or other is None else value - other,
            "interval": bootstrap.interval(our_draws[name] - their_draws[name]) if len(own.sites) > 1 else None,
        }
    return found


def outcomes(trial: Trial, confidence: float) -> Layer:
    """Hits and false alarms as the candidates are drawn, the most confident first, and then the misses."""
    comparison, hits = trial.comparison, hits_of(trial, confidence)
    shown = np.flatnonzero(metrics.counted(comparison) & (comparison.found.score >= confidence))
    missed = np.setdiff1d(np.arange(len(comparison.truth)), comparison.matched[hits])
    offsets, (known, unit) = np.full((len(comparison.found), 2), np.nan), trial.offsets(hits)
    offsets[hits], classes = known, np.array(comparison.classes, object)
    found = {
        "outcome": np.where(comparison.matched >= 0, "hit", "false alarm").astype(object),
        "label": classes[comparison.found.label],
        "confidence": comparison.found.score,
        f"dev_{unit}": lengths(offsets),
        f"dev_e_{unit}": offsets[:, 0],
        f"dev_n_{unit}": offsets[:, 1],
        **{name: trial.found[name] for name in ("name", "source", *PIXEL_FIELDS)},
    }
    truth = {"outcome": np.full(len(trial.truth), "miss", object), "label": classes[comparison.truth.label]}
    in_pixels = ("source", *PIXEL_FIELDS)
    if trial.truth.crs is None and set(in_pixels) <= set(trial.truth.columns):
        truth |= {name: trial.truth[name] for name in in_pixels}
    layer = Layer.joined(
        [
            Layer(trial.found.geometry, found, trial.found.crs).rows(shown),
            Layer(trial.truth.geometry, truth, trial.truth.crs).rows(missed),
        ]
    )
    polygonal = (shapely.area(layer.geometry) > 0).all()  # a layer holds one type of geometry
    return layer if polygonal else Layer(shapely.centroid(layer.geometry), layer.columns, layer.crs)
