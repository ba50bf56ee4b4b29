import cv2
import numpy as np
import pytest

from bathyscope.generate.simulation import scenes, screenshots
from bathyscope.generate.simulation.echoes import Thing
from bathyscope.generate.simulation.shapes import Shape


class Beacon(scenes.Subject):
    """One low plate, far brighter than anything else."""

    def things(self, area_px, rng):
        plate = np.ones((24, 14), np.float32)
        return [Thing(Shape.solid(plate), plate * 60, "wreck")]


def screenshot(subject, size_px, rng):
    return screenshots.as_screenshot(scenes.close_up(subject, size_px, rng), rng)


def on_real_seabed(subject, size_px, rng):
    seabed = np.full((size_px, size_px), 60, np.uint8)
    seabed[:, size_px // 2 - 25 : size_px // 2 + 25] = 5
    return scenes.into_real(seabed, subject, rng)


@pytest.mark.parametrize("view", [scenes.waterfall, scenes.line, scenes.mosaic_tile, screenshot, on_real_seabed])
def test_labels_lie_on_the_echoes(view):
    contrasts = []
    for seed in range(14):
        frame = view(Beacon("wreck", 24, "sand"), 256, np.random.default_rng(seed))
        for corners in (item.corners for item in frame.labels() if item.corners):
            mask = np.zeros_like(frame.image)
            cv2.fillConvexPoly(mask, np.reshape(corners, (4, 2)).astype(np.int32), 1)
            inside, around = cv2.erode(mask, None) > 0, cv2.dilate(mask, None, iterations=8) > mask
            contrasts.append(np.percentile(frame.image[inside], 25) > np.percentile(frame.image[around], 75))
    assert len(contrasts) >= 10 and np.mean(contrasts) > 0.75
