"""Learn from ten boxes a class, and then from rounds of review in which the true labels stand in for the analyst.

python benchmarks/teaching.py uodd --draw 2 --steps 2000 --rounds 1 --round-steps 200
"""

import argparse
import logging
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from measure import DATA

from bathyscope import api
from bathyscope.core.boxes import intersection, iou, share_inside
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Label, Sample, label
from bathyscope.datasets.writing import write_dataset
from bathyscope.results.fields import pixel_boxes, statuses
from bathyscope.results.store import read_result
from bathyscope.vector import geopackage

BOXES_A_CLASS, DECISIONS_A_ROUND = 10, 100
REVIEW_FROM = 0.2  # the confidence


def halves(image: Path, scratch: Path) -> tuple[Dataset, Dataset]:
    """The left and the right half of one labelled picture. An object that the cut goes through is ignored."""
    whole = read_datasets([image.parent])
    (sample,) = (one for one in whole.samples if one.path == image)
    parts, left = [], 0
    for index, pixels in enumerate(np.array_split(cv2.imread(str(image)), 2, axis=1)):
        cv2.imwrite(str(path := scratch / f"half{index}.png"), pixels)
        boxes, frame = sample.boxes - (left, 0, left, 0), np.array([0, 0, *pixels.shape[1::-1]])
        shares, corners = share_inside(boxes, frame), sample.corners - (left, 0)
        labels = [
            label(name, box, turned) if share > 0.99 else label(None, intersection(box, frame))
            for name, box, turned, share in zip(sample.names, boxes, corners, shares, strict=True)
            if share > 0
        ]
        parts.append(whole.only([Sample(path, tuple(labels), split="train")]))
        left += pixels.shape[1]
    return parts[0], parts[1]


def survey_and_test(name: str, scratch: Path) -> tuple[Dataset, Dataset]:
    if name == "uodd":
        return read_datasets([DATA / "seabed-uodd" / "train"]), read_datasets([DATA / "seabed-uodd" / "val"])
    if name == "trees":
        return halves(next((DATA / "trees-neon").glob("*YELL*.png")), scratch)
    if name == "marina":
        return halves(DATA / "aerial-boats" / "marina" / "marina.jpg", scratch)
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
                sample = by_name[Path(str(candidates["source"][row])).name]
                overlaps = np.r_[iou(sample.boxes, boxes[row]), 0]
                if overlaps.max() >= 0.5:
                    decision = ("confirmed", sample.names[overlaps.argmax()])
                else:  # a badly placed box is neither
                    decision = ("unsure" if overlaps.max() > 0.1 else "rejected", name)
                statement = "UPDATE candidates SET status = ?, label = ? WHERE name = ?"
                database.execute(statement, (*decision, candidates["name"][row]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=("uodd", "burrows", "trees", "boats", "marina"))
    parser.add_argument("--all-boxes", action="store_true", help="an ordinary training on every label instead")
    parser.add_argument("--draw", type=int, default=0, help="the seed that picks the boxes")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--steps", type=int, help="in place of the minutes")
    parser.add_argument("--rounds", type=int, default=0)
    parser.add_argument("--round-steps", type=int, help="default: two minutes")
    parser.add_argument("--teacher", default="hub", help="none gives an ordinary training on the same boxes")
    given = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bathyscope").setLevel(logging.ERROR)
    logging.getLogger("bathyscope.training").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as scratch:
        survey, test = survey_and_test(given.set, Path(scratch))
        images, rng = [sample.path for sample in survey.samples], np.random.default_rng(given.draw)
        shots, truth, result, model = (Path(scratch, name) for name in ("shots", "test", "out.gpkg", "model.onnx"))
        write_dataset(survey if given.all_boxes else drawn_from(survey, given.draw), shots, "coco")
        write_dataset(test, truth, "coco")
        unlabelled = () if given.teacher == "none" or given.all_boxes else images
        budget = {"minutes": given.minutes, "steps": given.steps}
        began, began_cpu = time.monotonic(), time.process_time()
        api.train(shots, partial=not given.all_boxes, survey=unlabelled, teacher=given.teacher, output=model, **budget)
        print(f"Trained in {time.monotonic() - began:.0f} s, with {time.process_time() - began_cpu:.0f} s of CPU time.")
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
