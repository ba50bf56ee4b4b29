from pathlib import Path

import cv2
import numpy as np
import pytest
from affine import Affine
from hypothesis import given
from hypothesis import strategies as st
from kit import NORTH, WEST, on_map, quick, write_raster, write_vector

from bathyscope import api
from bathyscope.core.boxes import centres, iou
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import SettingsError
from bathyscope.generate.synthesis import pasting
from bathyscope.generate.synthesis.motifs import choose_motif


@quick
@given(st.floats(30, 34), st.floats(30, 34), st.sampled_from("ac"))
def test_a_pasted_disc_is_centred_on_its_label(x, y, look):
    image, rng = np.zeros((64, 64, 3), np.uint8), np.random.default_rng(0)
    box = pasting.paste(
        image, choose_motif("disc", None, None, False).draw(rng), np.array([x, y]), 22, pasting.TYPES[look], rng
    )
    moments = cv2.moments(image[..., 0])
    assert centres(box) == pytest.approx((x, y), abs=0.02)
    assert (moments["m10"] / moments["m00"] + 0.5, moments["m01"] / moments["m00"] + 0.5) == pytest.approx(
        (x, y), abs=0.05
    )


@pytest.mark.parametrize("picture, size_m", [("disc", None), ("hull", 6), ("mark.png", 2)])
def test_objects_are_pasted_only_in_the_water_and_apart(picture, size_m):
    cv2.imwrite("mark.png", cv2.line(np.zeros((40, 40, 4), np.uint8), (5, 20), (35, 20), (0, 0, 255, 255), 8))
    raster = write_raster("bed.tif", np.full((416, 416, 3), 120, np.uint8))
    water = write_vector("water.geojson", on_map([0, 0, 416, 200]))
    api.synthesize(raster, picture=picture, size=size_m, mask=water, count=10, gsd=0.1, output="set")
    samples = read_datasets(["set"]).samples
    assert sum(len(sample.labels) for sample in samples) == 10 and Path("set/preview.png").is_file()
    for sample in samples:
        assert sample.boxes[:, 3].max() <= 200 and (cv2.imread(str(sample.path))[215:] == 120).all()
        assert np.triu(iou(sample.boxes[:, None], sample.boxes[None]), 1).max() < 0.1


def test_an_object_that_the_imagery_cannot_show_is_refused():
    with pytest.raises(SettingsError, match="finer imagery"):
        api.synthesize(
            write_raster("coarse.tif", np.full((99, 99, 3), 9, np.uint8), transform=Affine(1, 0, WEST, 0, -1, NORTH)),
            picture="disc",
            output="set",
        )
