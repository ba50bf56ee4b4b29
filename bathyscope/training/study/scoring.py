"""The figures of a study's variants, with intervals and paired differences by site."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array, Boxes
from bathyscope.core.files import write_errors, write_json
from bathyscope.core.messages import get_logger, message, plural
from bathyscope.core.progress import Progress, part_of
from bathyscope.evaluation import bootstrap, metrics
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.evaluation.matching import Rule
from bathyscope.inference.model import Model
from bathyscope.jobs.training import VariantScore
from bathyscope.reports.rendering import write_tables
from bathyscope.reports.tables import Table, interval_text
from bathyscope.training.study.design import Variant
from bathyscope.training.study.runs import Runs
from bathyscope.vector.tables import write_csv

log = get_logger(__name__)

HEADER = (
    "variant", "mAP50", "95% interval", "spread of seeds", "against the first", "its 95% interval", "mAP50-95", "F1",
)  # fmt: skip


def _one_seed(runs: Runs, variant: Variant, seed: int, progress: Progress) -> tuple[Array, Array]:
    """mAP50, mAP50-95 and F1 over all folds' test images, and mAP50 in every draw of the sites."""
    boxes: list[Boxes] = []
    relative: list[Boxes] = []  # each model has its own threshold, so F1 is taken with every score divided by that
    for fold in range(len(runs.folds)):
        path = runs.model(variant, seed, fold, part_of(progress, fold, len(runs.folds)))
        card, found = Model(str(path)).card, runs.detections(path, variant, fold)
        boxes += found
        relative += [replace(part, score=part.score / card.threshold) for part in found]
    data, classes = runs.study.data, list(card.classes)
    rule = Rule("inside") if data.loose else Rule("iou", data.iou)
    comparison = compare_in_images(runs.tested, boxes, classes, rule)
    precision = metrics.mean_precision(metrics.precision_table(comparison))
    f1 = metrics.at_confidence(compare_in_images(runs.tested, relative, classes, rule), 1.0)["f1"]
    scores = np.array([precision["map50"], precision["map50_95"], f1], float)
    return scores, bootstrap.draws(comparison, 0, seed=0)["map50"]


def score_variants(runs: Runs, progress: Progress) -> dict[str, VariantScore]:
    variants, seeds = runs.study.variants, runs.study.seeds
    results: dict[str, VariantScore] = {}
    first: tuple[float, Array] | None = None
    for index, (name, variant) in enumerate(variants.items()):
        log.info(t"Variant {index + 1} of {len(variants)}: {name}.")
        share = part_of(progress, index, len(variants))
        by_seed = [_one_seed(runs, variant, seed, part_of(share, k, len(seeds))) for k, seed in enumerate(seeds)]
        scores, draws = np.array([one[0] for one in by_seed]), np.mean([one[1] for one in by_seed], axis=0)
        map50, map50_95, f1 = (metrics.mean(column) for column in scores.T)
        results[name] = {
            "map50": map50,
            "interval": bootstrap.interval(draws),
            "seed_deviation": float(scores[:, 0].std(ddof=1)) if len(seeds) > 1 else None,
            "difference": (map50 or 0) - first[0] if first else None,
            "difference_interval": bootstrap.interval(draws - first[1]) if first else None,
            "map50_95": map50_95,
            "f1": f1,
            "settings": variant,
        }
        first = first or (map50 or 0, draws)
    return results


def table_of(scores: dict[str, VariantScore]) -> Table:
    rows = [
        (
            name,
            score["map50"],
            interval_text(score["interval"]),
            score["seed_deviation"],
            score["difference"],
            interval_text(score["difference_interval"]),
            score["map50_95"],
            score["f1"],
        )
        for name, score in scores.items()
    ]
    return Table(HEADER, rows)


def method_of(runs: Runs) -> str:
    samples, seed_count = runs.tested.samples, len(runs.study.seeds)
    site_count = len({sample.site for sample in samples})
    seeds = plural(seed_count, t"{seed_count} seed", t"{seed_count} seeds")
    images = plural(len(samples), t"{len(samples):,} test image", t"{len(samples):,} test images")
    sites = plural(site_count, t"{site_count:,} site", t"{site_count:,} sites")
    return message(t"Means of {seeds}, on {images} from {sites}. Intervals draw whole sites.")


def write_results(runs: Runs, scores: dict[str, VariantScore]) -> Path:
    """As JSON, as CSV, and as the page whose path is returned."""
    table, page = table_of(scores), runs.folder / "results.html"
    write_json(page.with_suffix(".json"), scores)
    with write_errors(runs.folder):
        write_csv(page.with_suffix(".csv"), dict(zip(HEADER, zip(*table.rows, strict=True), strict=True)))
    write_tables(page, runs.study.title, [table], [method_of(runs)])
    return page
