from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely

from bathyscope import api
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import SettingsError
from bathyscope.vector.files import read_layer


@pytest.mark.parametrize(
    "options",
    [
        {"target": "person"},
        {"view": "close-up", "target": "aircraft"},
        {"view": "line"},
        {"background": "a/images", "clipping": True},
    ],
)
def test_a_simulation_is_seeded(options):
    api.simulate(count=2, output="a")
    for output, seed in (("b", 1), ("c", 1), ("d", 2)):
        api.simulate(count=4, size=256, seed=seed, output=output, **options)
    b, c, d = ([path.read_bytes() for path in sorted(Path(name).glob("*/0*"))] for name in "bcd")
    assert b == c != d
    assert (max(cv2.imread(str(path)).max() for path in Path("b/images").iterdir()) <= 178) == ("clipping" in options)


def test_a_mosaics_truth_is_its_oriented_labels_on_the_map():
    api.simulate(view="mosaic", count=4, gsd=0.2, size=256, output="set")
    corners, truth = read_datasets(["set"]).samples[0].corners, read_layer("set/truth.gpkg")
    assert len(corners) > 3 and np.isfinite(corners).all()
    assert shapely.area(truth.geometry) == pytest.approx(shapely.area(shapely.polygons(corners)) * 0.2**2, rel=0.01)


def test_a_target_that_does_not_fit_its_frame_is_refused():
    with pytest.raises(SettingsError, match="400 px long"):
        api.simulate(length=40, gsd=0.1, output="set")


@pytest.mark.parametrize("target", ["wreck", "person"])
def test_the_shipped_models_find_what_a_mosaic_holds(target):
    api.simulate(target=target, view="mosaic", count=4, bed="sand", seed=77, output="set")
    scores = api.evaluate("set/images/mosaic.tif", model=f"sonar-{target}", truth="set/truth.gpkg", loose=True)
    assert scores["map50"] > 0.6
