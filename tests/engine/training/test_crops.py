from dataclasses import replace

import numpy as np
import pytest
from kit import slanted_set

from bathyscope.datasets.reading import read_datasets
from bathyscope.training.augment import POLICIES
from bathyscope.training.crops import Crops, Framing


@pytest.mark.parametrize("policy", ["none", "generic", "sonar"])
def test_an_oriented_label_follows_its_object_through_turns_mirrors_and_cuts(policy):
    framing = Framing(3, 96, 1, None, visibility=0.7)
    crops = Crops(read_datasets([slanted_set(count=6)]), framing, replace(POLICIES[policy], effects=(), mosaic=0))
    whole = [crop for crop in crops.batch(60, (0,)) if len(crop.objects.wanted)]
    assert len(whole) > 30
    for crop in whole:
        bright = np.argwhere(crop.image[..., 0] > 165)[:, ::-1]
        assert crop.objects.boxes[0] == pytest.approx([*bright.min(axis=0), *bright.max(axis=0) + 1], abs=2.5)
        length, width, angle = crop.objects.shapes()[0]
        along = bright @ (np.cos(angle), np.sin(angle))
        across = bright @ (-np.sin(angle), np.cos(angle))
        assert (length, width) == pytest.approx((np.ptp(along), np.ptp(across)), abs=3.5)
