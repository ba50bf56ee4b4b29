"""An evaluation as text and as a page."""

from pathlib import Path

import numpy as np

from bathyscope.core.pictures import CYAN, MAGENTA, data_url
from bathyscope.evaluation import bootstrap, metrics
from bathyscope.evaluation.summary import Figures, hits_of
from bathyscope.evaluation.trial import Trial
from bathyscope.reports.charts import chart
from bathyscope.reports.page import Html, row, table, tag, text_table, write_page
from bathyscope.results.imagery import Sources
from bathyscope.vector.layer import Layer

RATES = ("tp", "fp", "fn", "precision", "recall", "f1")
RATE_NAMES = ("TP", "FP", "FN", "precision", "recall", "F1")
PICTURES = 10
Table = tuple[tuple[str, ...], list[tuple[object, ...]]]


def span(interval: list[float] | None) -> str | None:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else None


def _points(figures: Figures) -> Table:
    points = {"chosen confidence": figures, "best F1, in hindsight": figures["best_f1"]}
    return ("at", "confidence", *RATE_NAMES), [
        (name, point["confidence"], *(point[k] for k in RATES)) for name, point in points.items()
    ]


def _headline(figures: Figures) -> Table:
    header: tuple[str, ...] = ("", "value", f"95% interval, {figures['sites']} sites")
    rows: list[tuple[object, ...]] = [
        (k, figures[k], span((figures["intervals"] or {}).get(k))) for k in (*bootstrap.FIGURES, "map50_95")
    ]
    if theirs := figures.get("baseline"):
        header += ("baseline", "difference", "its 95% interval")
        rows = [
            (*r, b.get("value"), b.get("difference"), span(b.get("interval")))
            for r in rows
            for b in [theirs.get(r[0], {})]
        ]
    return header, rows


def _remarks(figures: Figures) -> list[str]:
    remarks = [f"A hit needs {figures['hit']}."]
    if cut := figures["cut_at"]:
        remarks.append(f"The candidates were cut at confidence {cut:g}, so mAP is a lower bound.")
    if d := figures["deviation"]:
        remarks.append(
            f"Deviation of {d['count']:,} hits, in {d['unit']}: mean {d['mean']:.3f}, median {d['median']:.3f}, "
            f"RMSE {d['rmse']:.3f}, "
            f"95% radius {d['radius_95']:.3f}; mean shift {d['shift_east']:+.3f} east and {d['shift_north']:+.3f} "
            f"north."
        )
        if d["inside_pos_err"] is not None:
            remarks.append(f"{d['inside_pos_err']:.1%} of the true centres lie inside pos_err_m.")
        if d["count"] >= 10 and np.hypot(d["shift_east"], d["shift_north"]) > 0.7 * d["rmse"] > 0.007:
            remarks.append(
                "Most of the deviation is one common shift. Check the georeference of the imagery and of the truth."
            )
    return remarks


def as_text(figures: Figures) -> str:
    return "\n\n".join([text_table(*_points(figures)), text_table(*_headline(figures)), "\n".join(_remarks(figures))])


def _charts(trial: Trial, figures: Figures) -> Html:
    confidence, precision, recall, f1 = metrics.curve(trial.comparison)
    point = np.array([[figures["recall"], figures["precision"]]], float)
    by_confidence = {
        name: np.c_[confidence, values] for name, values in (("precision", precision), ("recall", recall), ("F1", f1))
    }
    charts = [
        chart(
            "recall",
            "precision",
            {"curve": np.c_[recall, precision], "chosen confidence": point},
            dots=("chosen confidence",),
        ),
        chart("confidence", "rate", by_confidence),
    ]
    if figures["deviation"]:
        offsets, unit = trial.offsets(hits_of(trial, figures["confidence"]))
        reach, turn = (
            1.1 * max(float(np.abs(offsets).max()), figures["deviation"]["radius_95"], 1e-3),
            np.linspace(0, 2 * np.pi, 65),
        )
        series = {
            "hits": offsets,
            "mean": offsets.mean(axis=0)[None],
            "95% radius": figures["deviation"]["radius_95"] * np.c_[np.cos(turn), np.sin(turn)],
        }
        charts.append(
            chart(f"east ({unit})", f"north ({unit})", series, (-reach, reach), (-reach, reach), dots=("hits", "mean"))
        )
    return row(*charts)


def _matrix(confusion: Figures) -> Html:
    def cell(count: int, total: int) -> Html:
        return tag(
            "span",
            count or "",
            style=f"display:block;padding:0 .4em;background:rgba(0,114,178,{0.5 * count / max(total, 1):.2f})",
        )

    lines = zip(confusion["labels"], confusion["matrix"], strict=True)
    return table(
        ("truth \\ found", *confusion["labels"]), [(name, *(cell(n, sum(line)) for n in line)) for name, line in lines]
    )


def _pictures(outcomes: Layer, outcome: str, sources: Sources) -> Html:
    rows = np.flatnonzero(outcomes["outcome"] == outcome)
    figures = []
    for index in rows[:PICTURES].tolist():
        if (picture := sources.snapshot(outcomes, index, CYAN if outcome == "miss" else MAGENTA)) is not None:
            score, source = outcomes["confidence"][index], Path(outcomes["source"][index] or "").name[-40:]
            caption = f"{outcomes['label'][index]} {'' if np.isnan(score) else f'{score:.2f}'} {source}"
            figures.append(tag("figure", tag("img", src=data_url(picture), alt=outcome), tag("figcaption", caption)))
    return (
        row(*figures)
        if figures
        else tag("p", "The imagery was not found: give it with --imagery." if len(rows) else "None.")
    )


def write_report(path: Path, trial: Trial, figures: Figures, outcomes: Layer, sources: Sources) -> None:
    maps = ("map50", "map50_95")
    groups = {f"{name} objects": values for name, values in figures["by_size"].items()} | {
        "the ten commonest classes": figures["commonest"]
    }
    write_page(
        path,
        "Evaluation",
        table(*_points(figures)),
        table(*_headline(figures)),
        *(tag("p", remark) for remark in _remarks(figures)),
        _charts(trial, figures),
        tag("h2", "By class and size"),
        table(
            ("class", "objects", *RATE_NAMES, "AP50", "AP50-95"),
            [(n, *(v[k] for k in ("truth", *RATES, *maps))) for n, v in figures["by_class"].items()],
        ),
        table(("", "mAP50", "mAP50-95"), [(name, *(values[k] for k in maps)) for name, values in groups.items()]),
        tag("h2", "Confusion, at the chosen confidence"),
        _matrix(figures["confusion"]),
        tag("h2", "The most confident false alarms"),
        _pictures(outcomes, "false alarm", sources),
        tag("h2", "Misses"),
        _pictures(outcomes, "miss", sources),
        tag("h2", "Sweep"),
        table(
            ("confidence", *RATE_NAMES), [(f"{p['confidence']:.2f}", *(p[k] for k in RATES)) for p in figures["sweep"]]
        ),
    )
