"""An evaluation as text and as a page."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bathyscope.core.messages import Message, joined, message, plural
from bathyscope.core.pictures import CYAN, MAGENTA, data_url
from bathyscope.evaluation import bootstrap, metrics
from bathyscope.evaluation.summary import hits_of, outcomes
from bathyscope.evaluation.trial import Trial
from bathyscope.jobs.evaluation import Deviation, Figures, OperatingPoint, ShapeErrors
from bathyscope.reports.charts import Axis, Chart, Series
from bathyscope.reports.rendering import write_template
from bathyscope.reports.tables import Table, interval_text
from bathyscope.results.imagery import Sources
from bathyscope.vector.layer import Layer

RATE_NAMES = ("TP", "FP", "FN", "precision", "recall", "F1")
MOST_EXAMPLES = 10
LEAST_HITS_FOR_A_SHIFT = 10
LEAST_RMSE_FOR_A_SHIFT = 0.01
COMMON_SHIFT_SHARE = 0.7  # of the RMSE, so about half of the squared deviation


@dataclass(frozen=True)
class Example:
    """The picture of a false alarm or of a miss."""

    url: str
    caption: str


def _rates(point: OperatingPoint) -> tuple[object, ...]:
    return point["tp"], point["fp"], point["fn"], point["precision"], point["recall"], point["f1"]


def _operating_points(figures: Figures) -> Table:
    best = figures["best_f1"]
    rows = [
        ("chosen confidence", figures["confidence"], *_rates(figures)),
        ("best F1, in hindsight", best["confidence"], *_rates(best)),
    ]
    return Table(("at", "confidence", *RATE_NAMES), rows)


def _headline(figures: Figures) -> Table:
    """The main figures with their intervals, and beside them the baseline's if there is one."""
    sites, intervals, baseline = figures["sites"], figures["intervals"] or {}, figures.get("baseline")
    header = ["", "value", plural(sites, t"95% interval, {sites:,} site", t"95% interval, {sites:,} sites")]
    if baseline:
        header += ["baseline", "difference", "its 95% interval"]
    rows = []
    for name in (*bootstrap.FIGURES, "map50_95"):
        row: list[object] = [name, figures.get(name), interval_text(intervals.get(name))]
        if baseline and name in baseline:
            theirs = baseline[name]
            row += [theirs["value"], theirs["difference"], interval_text(theirs["interval"])]
        rows.append(row + [None] * (len(header) - len(row)))
    return Table(header, rows)


def _by_class(figures: Figures) -> Table:
    rows = [
        (name, scores["truth"], *_rates(scores), scores["map50"], scores["map50_95"])
        for name, scores in figures["by_class"].items()
    ]
    return Table(("class", "objects", *RATE_NAMES, "AP50", "AP50-95"), rows)


def _by_size(figures: Figures) -> Table:
    groups = {f"{size} objects": scores for size, scores in figures["by_size"].items()}
    groups["the ten commonest classes"] = figures["commonest"]
    rows = [(name, scores["map50"], scores["map50_95"]) for name, scores in groups.items()]
    return Table(("", "mAP50", "mAP50-95"), rows)


def _sweep(figures: Figures) -> Table:
    rows = [(f"{point['confidence']:.2f}", *_rates(point)) for point in figures["sweep"]]
    return Table(("confidence", *RATE_NAMES), rows)


def _deviation_remarks(deviation: Deviation) -> list[Message]:
    count, rmse, east, north = deviation["count"], deviation["rmse"], deviation["shift_east"], deviation["shift_north"]
    hits = plural(count, t"{count:,} hit", t"{count:,} hits")
    remarks = [
        message(
            t"Deviation of {hits}, in {deviation['unit']}: mean {deviation['mean']:.3f}, median "
            t"{deviation['median']:.3f}, RMSE {rmse:.3f}, 95% radius {deviation['radius_95']:.3f}; mean shift "
            t"{east:+.3f} east and {north:+.3f} north."
        )
    ]
    if (inside := deviation["inside_pos_err"]) is not None:
        remarks.append(message(t"{inside:.1%} of the true centres lie inside pos_err_m."))
    measurable = count >= LEAST_HITS_FOR_A_SHIFT and rmse > LEAST_RMSE_FOR_A_SHIFT
    if measurable and np.hypot(east, north) > COMMON_SHIFT_SHARE * rmse:
        remarks.append(
            message(t"Most of the deviation is one common shift. Check the georeference of the imagery and the truth.")
        )
    return remarks


def _shape_remarks(errors: ShapeErrors) -> list[Message]:
    length, width, axis_deg = errors["length_share"], errors["width_share"], errors["axis_deg"]
    remarks = [message(t"Oriented boxes are off by a median of {length:.1%} in length and {width:.1%} in width.")]
    if axis_deg is not None:
        remarks.append(message(t"Their long axis is off by a median of {axis_deg:.1f}°."))
    return remarks


def _remarks(figures: Figures) -> list[Message]:
    remarks = [message(t"A hit needs {figures['hit']}.")]
    if cut := figures["cut_at"]:
        remarks.append(message(t"The candidates were cut at confidence {cut:g}, so mAP is a lower bound."))
    if deviation := figures["deviation"]:
        remarks += _deviation_remarks(deviation)
    if errors := figures["shape_errors"]:
        remarks += _shape_remarks(errors)
    return remarks


def as_text(figures: Figures) -> Message:
    tables = [_operating_points(figures).as_text(), _headline(figures).as_text()]
    return joined([*tables, joined(_remarks(figures), "\n")], "\n\n")


def _rate_charts(trial: Trial, figures: Figures) -> list[Chart]:
    confidence, precision, recall, f1 = metrics.curve(trial.comparison)
    chosen = Series("chosen confidence", np.array([[figures["recall"], figures["precision"]]], float))
    rates = {"precision": precision, "recall": recall, "F1": f1}
    by_confidence = [Series(name, np.c_[confidence, values]) for name, values in rates.items()]
    return [
        Chart(Axis("recall"), Axis("precision"), [Series("curve", np.c_[recall, precision]), chosen]),
        Chart(Axis("confidence"), Axis("rate"), by_confidence),
    ]


def _deviation_chart(trial: Trial, confidence: float, radius_95: float) -> Chart:
    offsets, unit = trial.offsets(hits_of(trial, confidence))
    reach = 1.1 * max(float(np.abs(offsets).max()), radius_95, 1e-3)
    angles = np.linspace(0, 2 * np.pi, 65)
    series = [
        Series("hits", offsets, as_dots=True),
        Series("mean", offsets.mean(axis=0)[None]),
        Series("95% radius", radius_95 * np.c_[np.cos(angles), np.sin(angles)]),
    ]
    return Chart(Axis(f"east ({unit})", -reach, reach), Axis(f"north ({unit})", -reach, reach), series)


def _examples(layer: Layer, outcome: str, colour: tuple[int, int, int], sources: Sources) -> list[Example]:
    examples = []
    for row in np.flatnonzero(layer["outcome"] == outcome)[:MOST_EXAMPLES].tolist():
        if (picture := sources.snapshot(layer, row, colour)) is None:
            continue
        confidence = layer["confidence"][row]
        score = "" if np.isnan(confidence) else f"{confidence:.2f}"
        examples.append(
            Example(data_url(picture), f"{layer['label'][row]} {score} {Path(layer['source'][row] or '').name}")
        )
    return examples


def write_report(path: Path, trial: Trial, figures: Figures, sources: Sources) -> None:
    layer = outcomes(trial, figures["confidence"])
    charts = _rate_charts(trial, figures)
    if deviation := figures["deviation"]:
        charts.append(_deviation_chart(trial, figures["confidence"], deviation["radius_95"]))
    write_template(
        path,
        "evaluation.html",
        title="Evaluation",
        operating_points=_operating_points(figures),
        headline=_headline(figures),
        remarks=_remarks(figures),
        charts=charts,
        by_class=_by_class(figures),
        by_size=_by_size(figures),
        confusion=figures["confusion"],
        counts=Counter(layer["outcome"].tolist()),
        false_alarms=_examples(layer, "false alarm", MAGENTA, sources),
        misses=_examples(layer, "miss", CYAN, sources),
        sweep=_sweep(figures),
    )
