import sqlite3

import pytest
from affine import Affine
from kit import NORTH, WEST, detect, write_raster

from bathyscope import api
from bathyscope.generate.synthesis.lake import lake_with_discs

pytestmark = pytest.mark.usefixtures("one_thread")


def test_rejected_candidates_lose_their_score_and_confirmed_ones_keep_it():
    image = lake_with_discs((900, 700), 12, seed=6)[0]
    image[350:] = image[350:, :, ::-1] // 3 + image[350:] // 3 * 2  # paler discs, which the analyst does not want
    found = detect(
        write_raster("lake.tif", image, transform=Affine(0.05, 0, WEST, 0, -0.05, NORTH)), "bottom-disc"
    ).candidates
    with sqlite3.connect("out.gpkg") as file:
        for name in ("ST_IsEmpty", "ST_MinX", "ST_MaxX", "ST_MinY", "ST_MaxY"):
            file.create_function(name, 1, lambda _: 0)
        file.execute(
            "UPDATE candidates SET status = CASE WHEN px_ymin > 350 THEN 'rejected' WHEN px_ymax < 350 THEN "
            "'confirmed' END"
        )
    api.retrain("out.gpkg", steps=80, output="m.onnx")
    again = detect("lake.tif", "m.onnx", output="again.gpkg").candidates
    assert (again["px_ymax"] < 350).sum() == (found["px_ymax"] < 350).sum() > 0
    assert (again["px_ymin"] > 350).sum() < (found["px_ymin"] > 350).sum()
