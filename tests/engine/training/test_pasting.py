import numpy as np
import pytest
from kit import easy_set

from bathyscope.core.boxes import centres, iou
from bathyscope.datasets.reading import read_datasets
from bathyscope.training.augment import Policy
from bathyscope.training.crops import Crops, Framing
from bathyscope.training.pasting import PastedCrops


def test_a_pasted_example_lies_under_its_label_and_covers_no_other():
    dataset, framing = read_datasets([easy_set(count=6, side=256)]), Framing(3, 256, 1.0, None)
    plain, pasted = Crops(dataset, framing, Policy()), PastedCrops(dataset, framing, Policy(), dataset, pastes=4)
    added = 0
    for seed in range(10):
        (before,), (after,) = plain.batch(1, (seed,)), pasted.batch(1, (seed,))
        new = after.objects[np.arange(len(before.objects), len(after.objects))]
        added += len(new)
        assert iou(new.boxes[:, None], before.objects.boxes[None]).max(initial=0) == pytest.approx(0)
        for (x, y), label in zip(centres(new.boxes).astype(int), new.labels, strict=True):
            red, green, _ = after.image[y, x].astype(int)
            assert red - green > 100 if dataset.classes[label] == "red" else green - red > 100
    assert added > 20
