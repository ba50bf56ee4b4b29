import numpy as np
import pytest

from bathyscope.evaluation.degradation import LEVELS
from bathyscope.sources import visibility


@pytest.mark.parametrize(
    "pattern",
    ["seabed-burrows/images/*", "aerial-river/St*", "sonar-seabed-santos/*", "sonar-person-aaltonen/person/*"],
)
def test_real_imagery_is_graded_worse_at_each_level(data, pattern):
    import cv2

    images, rng = (
        [cv2.imread(str(path))[:700, :1000] for path in sorted(data.glob(pattern))[::7][:8]],
        np.random.default_rng(0),
    )
    grades = [
        np.concatenate([visibility.grade(level.apply(image, rng), None).ravel() for image in images])
        for level in LEVELS.values()
    ]
    means = [known[known != visibility.UNKNOWN].mean() for known in grades]
    assert not (grades[0] == visibility.SEVERE).any()
    assert means[0] < 0.7 and means[2] < means[3] < means[4] and means[4] > 1.9
