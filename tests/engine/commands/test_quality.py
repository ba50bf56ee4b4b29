import numpy as np
import pytest
import shapely
from affine import Affine
from kit import NORTH, WEST, detect, write_raster

from bathyscope import api
from bathyscope.errors import OutputError
from bathyscope.evaluation.degradation import LEVELS
from bathyscope.generate.synthesis.lake import lake_with_discs

FINE = Affine(0.05, 0, WEST, 0, -0.05, NORTH)


@pytest.mark.parametrize("noise", [0, 2, 20])
def test_a_featureless_bottom_is_unknown_and_not_severe(noise):
    bed = np.linspace(100, 130, 600) + np.random.default_rng(0).normal(0, noise, (600, 600))
    assert api.quality(write_raster("mud.tif", bed.astype(np.uint8)), output="q.gpkg")["unknown"] == 1


def test_each_part_of_the_coverage_has_its_own_grade():
    image = np.ascontiguousarray(lake_with_discs((1400, 512), 6, seed=4)[0][:, 376:])
    image = (image + np.random.default_rng(0).normal(0, 9, (128, 256, 1)).repeat(4, 0).repeat(4, 1)).astype(np.uint8)
    image[:, 512:] = LEVELS["severe"].apply(image, np.random.default_rng(0))[:, 512:]
    stored = detect(write_raster("half.tif", image, transform=FINE), "bottom-disc")
    grade_at = {
        x: stored.coverage["quality"][shapely.contains_xy(stored.coverage.geometry, WEST + x, NORTH - 5)].tolist()
        for x in (5, 45)
    }
    assert grade_at[5] == ["clear"] and grade_at[45] in (["poor"], ["severe"])
    assert stored.coverage["area_m2"].sum() == pytest.approx(1024 * 512 / 400, rel=0.002)
    assert set(stored.candidates["quality"][stored.candidates["px_xmax"] < 500]) == {"clear"}


@pytest.mark.parametrize("ending", ["gpkg", "geojson", "csv"])
def test_grades_replace_earlier_grades_but_never_the_coverage_of_a_search(ending):
    image = write_raster("mud.tif", np.full((100, 100), 50, np.uint8))
    for _ in range(2):
        api.quality(image, output=f"grades.{ending}", overwrite=True)
    detect(image, output=f"found.{ending}")
    with pytest.raises(OutputError, match="result of a search"):
        api.quality(image, output=f"found.{ending}", overwrite=True)
