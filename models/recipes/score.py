"""Score a sonar model on real data, through the same search as `detect`.

python models/recipes/score.py DATA_FOLDER MODEL [--part test]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import split

from bathyscope.core.boxes import Boxes
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.evaluation import metrics
from bathyscope.evaluation.imagesets import compare_in_images, detect_in, without_search_log
from bathyscope.evaluation.matching import Rule
from bathyscope.inference.model import Model

LOWEST_SCORE = 0.03


def searched(paths: list[Path], model: Model) -> list[Boxes]:
    dataset = Dataset([Sample(path, ()) for path in paths], model.card.classes)
    return [result.boxes for result in detect_in(dataset, model, {}, confidence=LOWEST_SCORE)]


def precision_on(pictures: list[split.Picture], model: Model, rule: Rule) -> str:
    """Pictures of one class. A candidate with another label is neither a hit nor a false alarm."""
    name, classes = pictures[0].label, model.card.classes
    if name not in classes:
        return "no such label"
    samples = [Sample(one.path, tuple(label(name, box) for box in one.boxes), one.path.stem) for one in pictures]
    boxes = [found[found.label == classes.index(name)] for found in searched([one.path for one in pictures], model)]
    comparison = compare_in_images(Dataset(samples, classes), boxes, list(classes), rule)
    precision = metrics.precision_table(comparison)[classes.index(name), 0]
    point = metrics.at_confidence(comparison, model.card.threshold)
    return (
        f"AP {precision:.3f}, recall {point['recall']:.2f} and precision {point['precision'] or 0:.2f} at the "
        f"threshold, on {len(comparison.truth)} objects in {len(pictures)} pictures"
    )


def false_alarms_on(paths: list[Path], model: Model) -> str:
    scores = np.sort(np.concatenate([found.score for found in searched(paths, model)]))[::-1]
    count = int((scores >= model.card.threshold).sum())
    return f"{count} in {len(paths)} pictures, {count / len(paths):.2f} each; the highest scores: {scores[:8].round(2)}"


def wreck_rows(data: Path, part: split.Part, model: Model) -> Iterator[tuple[str, str]]:
    yield "wrecks, IoU 0.5", precision_on(split.targets(data, "wreck", part), model, Rule("iou", 0.5))
    yield "aircraft, IoU 0.5", precision_on(split.targets(data, "aircraft", part), model, Rule("iou", 0.5))
    yield "false alarms on Santos's swaths", false_alarms_on(split.swaths(data, part), model)
    yield "false alarms on KLSG's seabed", false_alarms_on(split.seabed_crops(data, part), model)
