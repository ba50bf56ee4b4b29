"""D-RISE. Each random mask is weighted by how well the masked picture still gives the detection."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.progress import Progress
from bathyscope.evaluation.views import CONTEXT_PX, View
from bathyscope.inference.predictor import Predictor

CELLS_A_SIDE, SHOWN_SHARE = 16, 0.5
CHUNK = 50


def drise(view: View, predictor: Predictor, progress: Progress, masks: int, seed: int) -> Array:
    half, limit = sizes(view.box).max() / 2 + CONTEXT_PX, view.image.shape[1::-1]
    (x0, y0), (x1, y1) = (np.rint(centres(view.box) + side * half).clip(0, limit).astype(int) for side in (-1, 1))
    # Black would be a shadow to a sonar model, so hidden pixels take the picture's own colour.
    fill = np.median(view.image, axis=(0, 1)).astype(np.float32)
    contrast, cell = view.image[y0:y1, x0:x1] - fill, -(-np.array([x1 - x0, y1 - y0]) // CELLS_A_SIDE)

    def chunk(first: int) -> Array:
        """The sums of the masks, of the masks by their weights, and of the weights."""
        rng, sums = np.random.default_rng((seed, first)), np.zeros((3, y1 - y0, x1 - x0), np.float32)
        for _ in range(min(CHUNK, masks - first)):
            dx, dy = rng.integers(cell)
            mask = cv2.resize(
                (rng.random((CELLS_A_SIDE + 1,) * 2) < SHOWN_SHARE).astype(np.float32),
                ((CELLS_A_SIDE + 1) * cell).tolist(),
            )
            mask, image = mask[dy : dy + y1 - y0, dx : dx + x1 - x0], view.image.copy()
            image[y0:y1, x0:x1] = contrast * mask[..., None] + fill
            weight = view.likeness(predictor([image])[0])
            sums[0] += mask
            sums[1] += weight * mask
            sums[2] += weight
        return sums

    if not predictor.chosen:
        predictor.choose(view.image, masks * float(np.prod(limit)))
    total = np.zeros((3, y1 - y0, x1 - x0))
    with ThreadPoolExecutor(predictor.runner.streams) as pool:
        for done, sums in enumerate(pool.map(chunk, range(0, masks, CHUNK)), 1):
            total += sums
            progress(min(1, done * CHUNK / masks))
    heat = np.full(limit[::-1], np.nan)
    # What seeing a pixel adds to the mean score.
    heat[y0:y1, x0:x1] = total[1] / np.maximum(total[0], 1e-9) - total[2] / masks
    return heat
