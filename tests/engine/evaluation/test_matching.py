from pathlib import Path

import numpy as np
import pytest
import shapely
from kit import NORTH, WEST, painted, save_model, write_raster, write_vector
from shapely import affinity

from bathyscope import api
from bathyscope.core.boxes import Boxes
from bathyscope.core.pictures import save
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.evaluation.imagesets import compare_in_images


def hull(angle_deg, length=80, width=16):
    return affinity.rotate(shapely.box(64 - length / 2, 64 - width / 2, 64 + length / 2, 64 + width / 2), angle_deg)


def corners(shape):
    return shapely.get_coordinates(shape)[:4]


def mapped(shape):
    return shapely.transform(shape, lambda xy: xy * (0.1, -0.1) + (WEST, NORTH))


@pytest.fixture
def model():
    """Always finds hull(45)."""
    text = """<ir_version: 8, opset_import: ["" : 13]> m (float[1, 1, 128, 128] images) => (float[1, 1, 7] found) {
        mean = ReduceMean<keepdims = 0>(images)
        zero = Sub(mean, mean)
        found = Add(zero, box) }"""
    constants = {"box": np.float32([[[64, 64, 80, 16, 0.9, 0, np.pi / 4]]])}
    return save_model(text, constants, "obb.onnx", {"names": "{0: 'wreck'}", "task": "obb", "end2end": "True"})


@pytest.mark.parametrize(
    "true_oriented, found_oriented, hit", [(True, True, False), (True, False, True), (False, True, True)]
)
def test_crossed_hulls_match_only_by_their_bounds(true_oriented, found_oriented, hit):
    true, found = hull(45), hull(-45)
    labels = (label("a", true.bounds, corners(true) if true_oriented else None), label("a", (0, 0, 5, 5), [0] * 8))
    boxes = Boxes(found.bounds, [1], [0], np.array([found]) if found_oriented else None)
    comparison = compare_in_images(Dataset([Sample(Path("a"), labels)], ("a",)), [boxes], ["a"])
    assert (comparison.matched[0] == 0) == hit


@pytest.mark.parametrize("kind", ["plain image", "placed image", "layer"])
def test_evaluate_scores_and_measures_oriented_boxes(model, kind):
    image = "set/a.png" if kind == "plain image" else "set/a.tif"
    (save if kind == "plain image" else write_raster)(Path(image), painted((128, 128), [(9, 9, 30, 30)]))
    api.detect(image, model=model, image_gsd=0.1, output="out.gpkg")

    def both_ways(true):
        truth, imagery = "set", ()
        Path("set/a.txt").write_text(" ".join(map(str, [0, *corners(true).ravel() / 128])))
        if kind == "layer":
            truth, imagery = write_vector(f"t{true.area:.0f}.geojson", [mapped(true)], label=["wreck"]), image
        return api.evaluate("out.gpkg", truth=truth), api.evaluate(model=model, imagery=imagery, truth=truth)

    assert [figures["tp"] for figures in both_ways(hull(-45))] == [0, 0]
    for figures in both_ways(hull(49, length=100, width=16)):
        expected = {"count": 1, "length_share": 0.2, "width_share": 0, "axis_deg": 4}
        assert figures["shape_errors"] == pytest.approx(expected, abs=0.01)
    assert both_ways(affinity.translate(hull(45, 81), 2, 2))[0]["dev_mean_m"] == pytest.approx(0.2 * 2**0.5, abs=0.002)


def test_an_oriented_model_is_not_punished_for_upright_truth(model):
    raster = write_raster("a.tif", painted((128, 128), [(9, 9, 30, 30)]))
    truth = write_vector("t.gpkg", [mapped(hull(45).envelope)])
    figures = api.evaluate(raster, model=model, truth=truth)
    assert (figures["tp"], figures["shape_errors"]) == (1, None)
