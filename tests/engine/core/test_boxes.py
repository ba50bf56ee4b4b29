import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from kit import quick

from bathyscope.core.boxes import Boxes, iou, suppress, touching


@quick
@given(st.integers(0, 10**6), st.integers(0, 300))
def test_suppression_and_touching_agree_with_trying_every_pair(seed, count):
    rng = np.random.default_rng(seed)
    corner = rng.uniform(0, 200, (count, 2))
    boxes = Boxes(np.c_[corner, corner + rng.uniform(1, 40, (count, 2))], rng.random(count), rng.integers(0, 2, count))
    overlap, kept = iou(boxes.xyxy[:, None], boxes.xyxy[None]), []
    for row in np.argsort(-boxes.score):
        if all(overlap[row, other] <= 0.3 or boxes.label[row] != boxes.label[other] for other in kept):
            kept.append(row)
    assert suppress(boxes, 0.3).tolist() == kept
    assert set(zip(*touching(boxes.xyxy, boxes.xyxy), strict=True)) == set(zip(*np.nonzero(overlap), strict=True))
