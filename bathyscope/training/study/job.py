"""`study`: run the grid, and give tables with intervals and paired differences by site."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors, write_json
from bathyscope.core.messages import get_logger, message
from bathyscope.core.progress import Progress, part_of
from bathyscope.datasets import splits
from bathyscope.datasets.sample import Dataset
from bathyscope.evaluation import bootstrap, metrics
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.evaluation.matching import Rule
from bathyscope.inference.model import Model
from bathyscope.jobs.training import StudyResult, StudySettings
from bathyscope.reports.page import table, tag, text_table, write_page
from bathyscope.reports.tables import interval_text
from bathyscope.training.study.design import Values, read_study
from bathyscope.training.study.runs import Runs
from bathyscope.vector.tables import write_csv

log = get_logger(__name__)

HEADER = (
    "variant",
    "mAP50",
    "95% interval",
    "spread of seeds",
    "against the first",
    "its 95% interval",
    "mAP50-95",
    "F1",
)


def _one_seed(runs: Runs, values: Values, seed: int, progress: Progress) -> tuple[Array, Array]:
    """mAP50, mAP50-95 and F1 over all folds' test images, and mAP50 in every draw of the sites."""
    boxes, thresholds = [], []
    for fold in range(len(runs.folds)):
        path = runs.model(values, seed, fold, part_of(progress, fold, len(runs.folds)))
        card = Model(str(path)).card
        boxes += runs.detections(path, values, fold)
        thresholds.append(card.threshold)
    test, facts = Dataset.joined([splits.part(fold, "test") for fold in runs.folds]), runs.study.data
    # Each model is scored at its own threshold: F1 is taken with every score divided by it.
    counts = [len(splits.part(fold, "test").samples) for fold in runs.folds]
    relative = [
        replace(part, score=part.score / threshold)
        for part, threshold in zip(boxes, np.repeat(thresholds, counts), strict=True)
    ]
    rule = Rule("inside") if facts["loose"] else Rule("iou", facts["iou"])
    comparison, at_threshold = (compare_in_images(test, parts, list(card.classes), rule) for parts in (boxes, relative))
    precision = metrics.mean_precision(metrics.precision_table(comparison))
    scores = np.array(
        [precision["map50"], precision["map50_95"], metrics.at_confidence(at_threshold, 1.0)["f1"]], float
    )
    return scores, bootstrap.draws(comparison, 0, seed=0)["map50"]


def run(settings: StudySettings, progress: Progress) -> StudyResult:
    path, folder = Path(settings.study), Path(settings.output)
    study = read_study(path)
    runs, total = Runs(study, Path(settings.data or path.parent), folder), len(study.variants) * len(study.seeds)
    results: dict[str, dict[str, Any]] = {}
    first: tuple[float, Array] | None = None
    for index, (name, values) in enumerate(study.variants.items()):
        log.info(t"Variant {index + 1} of {len(study.variants)}: {name}.")
        seeds = [
            _one_seed(runs, values, seed, part_of(progress, index * len(study.seeds) + k, total))
            for k, seed in enumerate(study.seeds)
        ]
        scores, draws = np.array([one[0] for one in seeds]), np.mean([one[1] for one in seeds], axis=0)
        map50, map50_95, f1 = (metrics.mean(column) for column in scores.T)
        results[name] = {
            "map50": map50,
            "interval": bootstrap.interval(draws),
            "seed_deviation": float(scores[:, 0].std(ddof=1)) if len(seeds) > 1 else None,
            "difference": first and (map50 or 0) - first[0],
            "difference_interval": first and bootstrap.interval(draws - first[1]),
            "map50_95": map50_95,
            "f1": f1,
            "settings": values,
        }
        first = first or (map50 or 0, draws)
    rows = [
        (name, *(interval_text(v) if isinstance(v, list) else v for v in list(result.values())[:-1]))
        for name, result in results.items()
    ]
    tested = [sample for fold in runs.folds for sample in splits.part(fold, "test").samples]
    method = (
        f"Means of {len(study.seeds)} seeds, on {len(tested)} test images from "
        f"{len({s.site for s in tested})} sites. Intervals draw whole sites."
    )
    write_json(folder / "results.json", results)
    with write_errors(folder):
        write_csv(folder / "results.csv", dict(zip(HEADER, zip(*rows, strict=True), strict=True)))
    write_page(folder / "results.html", study.title, tag("p", method), table(HEADER, rows))
    return {
        "message": message(t"{text_table(HEADER, rows)}\n{method} Written to {folder}"),
        "output": str(folder),
        "report": str(folder / "results.html"),
        "results": results,
    }
