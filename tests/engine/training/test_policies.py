from dataclasses import replace

import pytest
from kit import easy_set

from bathyscope.datasets.reading import read_datasets
from bathyscope.training.augment import POLICIES
from bathyscope.training.crops import Crops, Framing


@pytest.mark.parametrize("name", POLICIES)
def test_a_policy_is_seeded_and_keeps_labels_on_their_objects(name):
    dataset = read_datasets([easy_set(count=4)])
    first, again = (Crops(dataset, Framing(3, 96, 1, None), POLICIES[name]).batch(8, (1,)) for _ in range(2))
    assert all((a.image == b.image).all() for a, b in zip(first, again, strict=True))
    for crop in Crops(dataset, Framing(3, 96, 1, None, visibility=0.9), replace(POLICIES[name], effects=())).batch(
        12, (1,)
    ):
        for (x0, y0, x1, y1), label in zip(crop.objects.boxes, crop.objects.labels, strict=True):
            assert label < 0 or (crop.image[int((y0 + y1) / 2), int((x0 + x1) / 2), 0] > 200) == (label == 0)
