"""What a result holds, in a few sentences and as a table of counts. A rejected candidate is not counted."""

from collections import Counter
from pathlib import Path

import numpy as np

from bathyscope.core.files import write_errors
from bathyscope.core.messages import Message, area_text, joined, message, plural
from bathyscope.results.coverage import searched_km2, visibility_remark
from bathyscope.results.dates import NEW, STILL_THERE
from bathyscope.results.fields import statuses
from bathyscope.results.passes import other_passes
from bathyscope.results.store import Stored
from bathyscope.vector.layer import Layer
from bathyscope.vector.tables import write_csv

FEWEST_FOR_DENSITY = 10


def counted(candidates: Layer) -> Layer:
    return candidates.rows(statuses(candidates) != "rejected")


def mean_deviation_m(candidates: Layer) -> float | None:
    deviations = candidates["dev_m"][np.isfinite(candidates["dev_m"])]
    return float(deviations.mean()) if len(deviations) else None


def _figure(value: float) -> str:
    """Three significant digits, or all the whole ones, and never an exponent."""
    return f"{value:,.0f}" if value >= 100 else np.format_float_positional(value, 3, fractional=False, trim="-")


def _density(count: int, km2: float) -> Message:
    """In the largest unit that the area holds a fair part of."""
    if km2 >= 0.1:
        return message(t"{_figure(count / km2)} per km²")
    if km2 >= 0.001:
        return message(t"{_figure(count / km2 / 100)} per hectare")
    return message(t"{_figure(count / km2 / 1e6)} per m²")


def _headline(candidates: Layer, coverage: Layer, confidence: float) -> Message:
    count, km2 = len(candidates), searched_km2(coverage)
    found = plural(count, t"{count:,} candidate", t"{count:,} candidates")
    if not len(coverage):
        found = found if count else message(t"No candidates")
        return message(t"{found}: the imagery holds no data, so nothing was searched.")
    if not count:
        found = message(t"No candidates at confidence {confidence:g} or more")
    if not km2:
        images = len(set(coverage["source"].tolist()))
        return plural(
            images,
            t"{found} in {images:,} image searched (the area is unknown).",
            t"{found} in {images:,} images searched (the area is unknown).",
        )
    searched = set(coverage["source"].tolist())
    if count < FEWEST_FOR_DENSITY or not searched.issuperset(filter(None, candidates["source"].tolist())):
        return message(t"{found} in {area_text(km2 * 1e6)} searched.")
    return message(t"{found} in {area_text(km2 * 1e6)} searched ({_density(count, km2)}).")


def _review(candidates: Layer) -> list[Message]:
    tally = Counter(statuses(candidates).tolist())
    sentences = []
    if confirmed := tally["confirmed"]:
        sentences.append(plural(confirmed, t"{confirmed:,} is confirmed.", t"{confirmed:,} are confirmed."))
    if rejected := tally["rejected"]:
        sentences.append(
            plural(
                rejected,
                t"{rejected:,} rejected candidate is not counted.",
                t"{rejected:,} rejected candidates are not counted.",
            )
        )
    return sentences


def _matches(candidates: Layer) -> Message:
    count, mean_m = int(np.isfinite(candidates["dev_m"]).sum()), mean_deviation_m(candidates)
    if mean_m is None:
        return message(t"None matched to known objects.")
    return plural(
        count,
        t"{count:,} matched to a known object, deviation {mean_m:.3f} m.",
        t"{count:,} matched to known objects, mean deviation {mean_m:.3f} m.",
    )


def _changes(candidates: Layer, gone: Layer) -> Message:
    tally = Counter(candidates["change"].tolist())
    new, still_there = tally[NEW], tally[STILL_THERE]
    changes = message(t"Since the earlier search: {new:,} new, {still_there:,} still there, {len(gone):,} gone.")
    if not (rest := tally[None]):
        return changes
    return joined([changes, plural(rest, t"{rest:,} cannot be compared.", t"{rest:,} cannot be compared.")])


def summary(result: Stored) -> Message:
    candidates, settings = counted(result.candidates), result.record["settings"]
    sentences = _review(result.candidates)
    if (coverage := result.coverage) is not None:
        sentences = [_headline(candidates, coverage, settings["confidence"]), *sentences, visibility_remark(coverage)]
    if settings.get("reference"):
        sentences.append(_matches(candidates))
    if result.gone is not None:
        sentences.append(_changes(candidates, result.gone))
    return joined(sentences)


def in_each_image(candidates: Layer) -> tuple[list[int], list[str]]:
    """A candidate's row and a source, for every pass that shows it."""
    owner, passes = other_passes(candidates)
    return [*range(len(candidates)), *owner.tolist()], [*candidates["source"].tolist(), *passes["source"].tolist()]


def write_counts(path: Path, result: Stored) -> None:
    """A row for each image, and a column for each class. An object counts in every image that shows it."""
    candidates = counted(result.candidates)
    rows, sources = in_each_image(candidates)
    labels = candidates["label"][rows].tolist()
    totals, counts = Counter(sources), Counter(zip(sources, labels, strict=True))
    images = list(dict.fromkeys([*result.record["inputs"], *totals]))
    columns: dict[str, list[object]] = {"source": [*images], "total": [totals[image] for image in images]}
    classes = result.record["model"]["classes"]
    for label in dict.fromkeys([*filter(None, classes), *sorted(set(filter(None, labels)))]):
        heading = f"{label}_class" if label in ("source", "total") else label
        columns[heading] = [counts[image, label] for image in images]
    with write_errors(path):
        write_csv(path, columns)
