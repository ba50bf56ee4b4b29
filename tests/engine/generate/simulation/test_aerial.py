from pathlib import Path

import cv2
import numpy as np
import pytest
import rasterio

from bathyscope import api
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import ImageryError, SettingsError
from bathyscope.generate.simulation.aerial.bay import LAGOON
from bathyscope.generate.simulation.aerial.canvas import Ground, overlap
from bathyscope.generate.simulation.aerial.optics import through_water
from bathyscope.generate.simulation.aerial.scenes import lay_wreck
from bathyscope.generate.simulation.shapes import Shape

BLOCK = Shape.solid(np.full((12, 40), 4, np.float32))


def sand(depth):
    colour, depths = np.full((3, 96, 128), 0.75, np.float32), np.full((96, 128), depth, np.float32)
    return Ground(colour, depths, np.ones((96, 128), bool), np.array([0.5, 0.5]), LAGOON)


def test_a_patch_meets_the_scene_where_it_lies():
    rng = np.random.default_rng(0)
    for _ in range(200):
        patch, corner = rng.random(2 * rng.integers(1, 20, 2)), rng.integers(-45, 45, 2)
        scene, wide = np.zeros((20, 30)), np.zeros((140, 140))
        in_scene, in_patch = overlap(scene.shape, patch.shape, corner + np.divide(patch.shape[::-1], 2))
        scene[in_scene] = patch[in_patch]
        wide[50 + corner[1] :, 50 + corner[0] :][: len(patch), : patch.shape[1]] = patch
        assert (scene == wide[50:70, 50:80]).all()


@pytest.mark.parametrize("x", [64, 10])
def test_a_label_lies_on_what_was_painted(x):
    ground = sand(0.3)
    (target,) = lay_wreck(ground, BLOCK, np.array([x, 30]), np.random.default_rng(1))
    assert target.points.mean(axis=0) == pytest.approx((x, 30))
    risen = np.argwhere(ground.depth < (0.3 + ground.depth.min()) / 2)[:, ::-1] + 0.5
    assert risen.mean(axis=0) == pytest.approx(target.points[target.points[:, 0] > 0].mean(axis=0), abs=1.5)


def test_a_wreck_that_shows_too_little_is_neither_drawn_nor_labelled():
    ground = sand(3)
    assert lay_wreck(ground, BLOCK, np.array([64, 48]), np.random.default_rng(1), faintest=40) == []
    assert (ground.colour == 0.75).all()


def test_water_takes_the_red_first_and_hides_a_deep_bed():
    dry, shallow, deep = (
        np.median(through_water(sand(depth), np.random.default_rng(0)), axis=(1, 2)) for depth in (-1, 0.5, 6)
    )
    assert dry == pytest.approx([0.75] * 3)
    assert shallow[0] < 0.5 * shallow[1]
    assert deep == pytest.approx(LAGOON.colour.ravel(), abs=0.04)


def test_a_mosaic_is_in_colour_and_has_oriented_labels():
    api.simulate(sensor="aerial", view="mosaic", count=4, size=201, output="set")
    with rasterio.open("set/images/mosaic.tif") as file:
        assert file.count == 3 and file.res[0] == pytest.approx(24 / 50)
    corners = read_datasets(["set"]).samples[0].corners
    assert len(corners) > 1 and np.isfinite(corners).all()


def test_a_real_photo_shows_in_the_frames():
    cv2.imwrite("magenta.png", np.full((300, 400, 3), (200, 20, 200), np.uint8))
    api.simulate(sensor="aerial", background="magenta.png", count=4, size=128, output="set")
    colours = [np.median(cv2.imread(str(path)), axis=(0, 1)) for path in Path("set/images").iterdir()]
    assert any(red > 2 * green for _, green, red in colours)


def test_what_cannot_be_rendered_from_the_air_is_refused():
    with pytest.raises(SettingsError, match="Only --sensor sonar"):
        api.simulate(sensor="aerial", target="person", output="set")
    cv2.imwrite("tiny.png", np.zeros((8, 8, 3), np.uint8))
    with pytest.raises(ImageryError, match=r"tiny\.png is too small"):
        api.simulate(sensor="aerial", background="tiny.png", count=1, output="set")
