from pathlib import Path

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from bathyscope.core.boxes import Boxes
from bathyscope.core.geodesy import lengths
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.evaluation import bootstrap, calibration, metrics
from bathyscope.evaluation.imagesets import compare_in_images


def noisy_results(seed, images=30, most=150):
    rng, samples, found = np.random.default_rng(seed), [], []
    for index in range(images):
        count = rng.integers(most)
        corner, label = rng.uniform(0, 900, (count, 2)), rng.integers(0, 3, count)
        truth = np.c_[corner, corner + np.exp(rng.uniform(2, 5, (count, 1))) * rng.uniform(0.8, 1.2, (count, 2))]
        samples.append(
            Sample(Path(str(index)), tuple(("abc"[k], *box) for k, box in zip(label, truth, strict=True)), str(index))
        )
        rows = rng.integers(0, max(count, 1), int(1.3 * count))
        boxes = truth[rows] + rng.normal(0, 0.08, (len(rows), 4)) * (truth[rows, 2:3] - truth[rows, :1])
        found.append(Boxes(boxes, rng.random(len(rows)), np.where(rng.random(len(rows)) < 0.1, 0, label[rows])))
    return Dataset(samples, tuple("abc")), found


@pytest.mark.parametrize("seed", range(2))
def test_average_precision_equals_pycocotools(seed):
    dataset, found = noisy_results(seed)

    def entry(image, label, box):
        width, height = box[2] - box[0], box[3] - box[1]
        return {
            "image_id": image,
            "category_id": int(label),
            "bbox": [*box[:2], width, height],
            "area": width * height,
            "iscrowd": 0,
        }

    coco = COCO()
    listed = [
        entry(i, *pair)
        for i, s in enumerate(dataset.samples)
        for pair in zip(dataset.class_ids(s), s.boxes, strict=True)
    ]
    coco.dataset = {
        "info": {},
        "images": [{"id": i} for i in range(len(found))],
        "categories": [{"id": k} for k in range(3)],
    }
    coco.dataset["annotations"] = [item | {"id": number} for number, item in enumerate(listed, 1)]
    coco.createIndex()
    results = [
        entry(i, k, box) | {"score": s}
        for i, b in enumerate(found)
        for k, box, s in zip(b.label, b.xyxy, b.score, strict=True)
    ]
    theirs = COCOeval(coco, coco.loadRes(results), "bbox")
    theirs.params.maxDets = [10**6]
    theirs.evaluate()
    theirs.accumulate()
    comparison = compare_in_images(dataset, found, list("abc"))
    for area, size in enumerate([None, *metrics.SIZES_PX2.values()]):
        assert metrics.precision_table(comparison, size) == pytest.approx(
            theirs.eval["precision"][:, :, :, area, 0].mean(axis=1).T, abs=1e-6
        )


def test_the_bootstrap_agrees_with_drawing_sites_one_by_one():
    (dataset, found), rng, slow = noisy_results(3, 15, 40), np.random.default_rng(1), []
    for rows in rng.integers(0, 15, (300, 15)):
        drawn = compare_in_images(
            dataset.only([dataset.samples[i] for i in rows]), [found[i] for i in rows], list("abc")
        )
        slow.append(
            (metrics.at_confidence(drawn, 0.3)["f1"], metrics.mean(metrics.precision_table(drawn, at=np.array([0.5]))))
        )
    fast = bootstrap.draws(compare_in_images(dataset, found, list("abc")), 0.3, 0)
    for name, values in zip(("f1", "map50"), np.array(slow).T, strict=True):
        assert bootstrap.interval(fast[name]) == pytest.approx(bootstrap.interval(values), abs=0.02)


def test_the_fitted_error_covers_95_in_100_new_centres():
    def errors(seed):
        dataset, found = noisy_results(seed)
        return compare_in_images(dataset, found, list("abc"))

    error_px, share = calibration.fit_error(errors(0), 0, np.ones(30))
    new = errors(1)
    found, truth = new.found.xyxy[new.matched >= 0], new.truth.xyxy[new.matched[new.matched >= 0]]
    apart = lengths((found[:, :2] + found[:, 2:] - truth[:, :2] - truth[:, 2:]) / 2)
    assert 0.92 < (apart <= np.hypot(error_px, share * (found[:, 2:] - found[:, :2]).max(axis=1))).mean() < 0.98
