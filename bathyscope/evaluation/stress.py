"""Degraded copies of labelled images, a model's scores on them, and its false alarms on empty imagery."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.core.messages import message
from bathyscope.core.pictures import save
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import LimitError
from bathyscope.evaluation import metrics
from bathyscope.evaluation.degradation import Level
from bathyscope.evaluation.imagesets import class_names, compare_in_images
from bathyscope.evaluation.matching import Rule
from bathyscope.inference import runtimes
from bathyscope.inference.card import Card
from bathyscope.jobs.evaluation import FalseAlarms, LevelScores, StressFigures
from bathyscope.reports.tables import Table
from bathyscope.search.results import SourceResult
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.sources.visibility import GRADES

MAX_IMAGE_PIXELS = 2e8
MOST_AT_ONCE = 4
SCORES = ("map50", "map50_95", "precision", "recall", "f1")


def degraded(dataset: Dataset, level: Level, reading: Reading, folder: Path, seed: int) -> Dataset:
    def copy(index: int, sample: Sample) -> Sample:
        with gdal_settings(), open_source(sample.path, reading) as source:
            if np.prod(source.size, dtype=float) > MAX_IMAGE_PIXELS:
                raise LimitError(
                    t"{sample.path} is over the limit of {MAX_IMAGE_PIXELS:.0e} pixels to degrade. Cut it with chips."
                )
            image = level.apply(source.read((0, 0, *source.size)).values, np.random.default_rng((seed, index)))
        return replace(sample, path=save(folder / f"{index}.tif", image))  # noise is slow to compress, for little gain

    with ThreadPoolExecutor(min(runtimes.cores(), MOST_AT_ONCE)) as pool:
        return dataset.only(list(pool.map(copy, itertools.count(), dataset.samples)))


def _grade_shares(found: list[SourceResult]) -> dict[str, float]:
    parts = [result.zones.parts() for result in found]
    area = np.array([sum(part[name].area for part in parts if name in part) for name in GRADES], float)
    return dict(zip(GRADES, (area / (area.sum() or 1)).tolist(), strict=True))


def level_scores(
    dataset: Dataset, found: list[SourceResult], card: Card, rule: Rule | None, confidence: float
) -> LevelScores:
    boxes = [result.boxes for result in found]
    comparison = compare_in_images(dataset, boxes, class_names(card, boxes), rule)
    return {**metrics.scores(comparison, confidence), "visibility": _grade_shares(found)}


def false_alarms(found: list[SourceResult]) -> FalseAlarms:
    counts = np.array([len(result.boxes) for result in found])
    area_m2 = np.array([result.plan.georef.area_m2(result.zones.searched) for result in found], float).sum()
    return {
        "images": len(found),
        "total": int(counts.sum()),
        "mean": float(counts.mean()),
        "median": float(np.median(counts)),
        "maximum": int(counts.max()),
        "share_affected": float((counts > 0).mean()),
        "per_km2": float(counts.sum() / area_m2 * 1e6) if area_m2 > 0 else None,
        "by_image": {result.plan.name: len(result.boxes) for result in found},
    }


def as_tables(figures: StressFigures) -> list[Table]:
    confidence, tables = figures["confidence"], []
    if levels := figures["levels"]:
        rows = [
            (name, *map(scores.get, SCORES), *(f"{share:.0%}" for share in scores["visibility"].values()))
            for name, scores in levels.items()
        ]
        title = message(t"Degraded, at confidence {confidence:g}, with the share of the area in each grade")
        tables.append(Table(("level", *SCORES, *GRADES), rows, title))
    if alarms := figures["false_alarms"]:
        names = [name for name in alarms if name != "by_image"]
        title = message(t"False alarms on empty imagery, at confidence {confidence:g}")
        tables.append(Table(names, [[alarms.get(name) for name in names]], title))
    return tables
