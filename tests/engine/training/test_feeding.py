import sys
from contextlib import closing
from itertools import islice

import cv2
import numpy as np
import pytest
from kit import easy_set

from bathyscope.datasets.reading import read_datasets
from bathyscope.training.augment import POLICIES
from bathyscope.training.crops import Crops, Framing
from bathyscope.training.feeding import batches


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_draw_the_batches_that_one_process_does():
    dataset, drawn = read_datasets([easy_set(count=8)]), []
    cv2.GaussianBlur(np.zeros((2000, 2000), np.uint8), (0, 0), 3)  # starts OpenCV's threads
    for workers in (0, 2):
        crops = Crops(dataset, Framing(3, 96, 1, None), POLICIES["default"])
        with closing(batches(crops, 4, 7, 10, workers)) as feed:
            drawn.append([crop for batch in islice(feed, 5) for crop in batch])
    assert len(drawn[1]) == 20
    for alone, by_workers in zip(*drawn, strict=True):
        assert (alone.image == by_workers.image).all() and (alone.objects.boxes == by_workers.objects.boxes).all()
