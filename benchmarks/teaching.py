"""Learn from ten boxes a class, and then from rounds of review in which the true labels stand in for the analyst.

python benchmarks/teaching.py uodd --draw 2 --steps 1500 --rounds 2
"""

import argparse
import logging
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import DATA

from bathyscope import api
from bathyscope.core.boxes import iou
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Label
from bathyscope.datasets.writing import write_dataset
from bathyscope.results.fields import pixel_boxes, statuses
from bathyscope.results.store import read_result
from bathyscope.vector import geopackage

BOXES_A_CLASS, DECISIONS_A_ROUND = 10, 100
REVIEW_FROM = 0.2  # the confidence


def survey_and_test(name: str) -> tuple[Dataset, Dataset]:
    if name == "uodd":
        return read_datasets([DATA / "seabed-uodd" / "train"]), read_datasets([DATA / "seabed-uodd" / "val"])
    folder = {"burrows": "seabed-burrows", "boats": "aerial-boats/afloat"}[name]
    parted = splits.split(read_datasets([DATA / folder]), validation=0, test=0.3)
    return splits.part(parted, "train"), splits.part(parted, "test")


def drawn_from(survey: Dataset, draw: int) -> Dataset:
    """Single boxes at random, so most objects in their photos stay unboxed."""
    every = [(index, item) for index, sample in enumerate(survey.samples) for item in sample.labels if item.name]
    left, kept = dict.fromkeys(survey.classes, BOXES_A_CLASS), dict[int, list[Label]]()
    for index, item in (every[at] for at in np.random.default_rng(draw).permutation(len(every))):
        if item.name and left[item.name]:
            left[item.name] -= 1
            kept.setdefault(index, []).append(item)
    return survey.only([replace(survey.samples[at], labels=tuple(items), split="train") for at, items in kept.items()])


def review(result: Path, truth: Dataset, rng: np.random.Generator) -> None:
    """Decide on some open candidates of each class: confirm one that is on an object, with that object's class."""
    candidates, by_name = read_result(result).candidates, {sample.path.name: sample for sample in truth.samples}
    boxes, is_open = pixel_boxes(candidates), statuses(candidates) == "new"
    with geopackage.transaction(result) as database:
        for name in truth.classes:
            rows = rng.permutation(np.flatnonzero(is_open & (candidates["label"] == name)))
            for row in rows[: DECISIONS_A_ROUND // len(truth.classes)]:
                sample = by_name[Path(candidates["source"][row]).name]
                overlaps = np.r_[iou(sample.boxes, boxes[row]), 0]
                if overlaps.max() >= 0.5:
                    decision = ("confirmed", sample.names[overlaps.argmax()])
                else:  # a badly placed box is neither
                    decision = ("unsure" if overlaps.max() > 0.1 else "rejected", name)
                statement = "UPDATE candidates SET status = ?, label = ? WHERE name = ?"
                database.execute(statement, (*decision, candidates["name"][row]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=("uodd", "burrows", "boats"))
    parser.add_argument("--draw", type=int, default=0, help="the seed that picks the boxes")
    parser.add_argument("--steps", type=int, help="default: ten minutes")
    parser.add_argument("--rounds", type=int, default=0)
    parser.add_argument("--round-steps", type=int, help="default: two minutes")
    parser.add_argument("--teacher", default="hub", help="none gives an ordinary training on the same boxes")
    given = parser.parse_args()
    logging.getLogger("bathyscope").setLevel(logging.ERROR)
    survey, test = survey_and_test(given.set)
    images, rng = [sample.path for sample in survey.samples], np.random.default_rng(given.draw)
    with tempfile.TemporaryDirectory() as scratch:
        shots, truth, result, model = (Path(scratch, name) for name in ("shots", "test", "out.gpkg", "model.onnx"))
        write_dataset(drawn_from(survey, given.draw), shots, "coco")
        write_dataset(test, truth, "coco")
        unlabelled = () if given.teacher == "none" else images
        api.train(shots, partial=True, survey=unlabelled, teacher=given.teacher, steps=given.steps, output=model)
        for done in range(given.rounds + 1):
            if done:
                api.detect(images, model=model, confidence=REVIEW_FROM, output=result, overwrite=True)
                review(result, survey, rng)
                print(
                    api.retrain(result, dataset=shots, steps=given.round_steps, output=model, overwrite=True)["message"]
                )
            score = api.evaluate(model=model, truth=truth)
            figures = ", ".join(f"{name} {score[name]:.3f}" for name in ("map50_95", "map50", "f1"))
            print(f"{given.set}, after {done * DECISIONS_A_ROUND} decisions: {figures}", flush=True)


if __name__ == "__main__":
    main()
