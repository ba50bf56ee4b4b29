from pathlib import Path

import numpy as np
import pytest

from bathyscope.core.pictures import save
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.datasets.writing import write_dataset

LABELS = (
    label("wreck", (12, 12, 58, 48), (20, 10, 60, 40, 52.5, 50, 12.5, 20)),
    label("wreck", (80, 0, 100, 30), (90, -5, 105, 15, 93, 24, 78, 4)),  # it leaves the image
    label("wreck", (5, 50, 25, 58)),
    label(None, (70, 40, 90, 55)),
)


def written(style):
    image = save(Path("a.png"), np.zeros((60, 100, 3), np.uint8))
    write_dataset(Dataset([Sample(image, LABELS, split="train")], ("wreck",)), Path("set"), style)


@pytest.mark.parametrize("style", ["yolo", "coco"])
def test_oriented_and_upright_labels_read_back_as_they_were(style):
    written(style)
    (sample,) = read_datasets(["set"]).samples
    assert set(sample.labels) == set(LABELS)


def test_yolo_obb_stays_inside_the_image_and_an_edited_line_stands():
    written("yolo")
    file = Path("set/labels/train/a.txt")
    rows = np.loadtxt(file)
    assert rows.shape == (3, 9) and rows.min() >= 0 and rows.max() <= 1
    file.write_text("0 0.5 0 1 0.5 0.5 1 0 0.5\n", encoding="utf-8")
    (sample,) = read_datasets(["set"]).samples
    assert sample.corners.tolist() == [[[50, 0], [100, 30], [50, 60], [0, 30]]]
