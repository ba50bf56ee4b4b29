import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from kit import NORTH, WEST, detect, painted, write_raster

from bathyscope import api
from bathyscope.generate.synthesis.lake import lake_with_discs

FINE = Affine(0.05, 0, WEST, 0, -0.05, NORTH)


@pytest.mark.parametrize("job, options", [("explain", {"masks": 500}), ("gradcam", {})])
def test_an_explanation_lies_on_the_object(job, options):
    raster = write_raster("lake.tif", lake_with_discs((600, 500), 3, seed=1)[0], transform=FINE @ Affine.rotation(20))
    found = detect(raster, "bottom-disc").candidates
    result = getattr(api, job)("out.gpkg", names="c0002", output="heat.tif", **options)
    with rasterio.open("heat.tif") as file:
        hottest = file.xy(*np.unravel_index(np.nanargmax(file.read(1)), file.shape))
    assert found.geometry[1].buffer(0.2).contains(shapely.Point(hottest))
    assert result["deletion"][0]["salient_hidden"] < 0.5 * result["deletion"][0]["random_hidden"]


def test_drise_finds_the_only_pixels_that_a_model_looks_at():
    from kit import save_model

    text = """<ir_version: 8, opset_import: ["" : 13]> m (float[1, 1, 96, 96] images) => (float[1, 1, 6] found) {
        seen = Mul(images, patch)
        score = ReduceSum<keepdims = 0>(seen)
        column = Mul(score, fifth)
        found = Add(column, box) }"""
    patch = np.zeros((96, 96), np.float32)
    patch[60:70, 20:30] = 0.01
    constants = {"patch": patch, "fifth": np.eye(6, dtype=np.float32)[4], "box": np.float32([[[38, 38, 58, 58, 0, 0]]])}
    model = save_model(text, constants, "patch.onnx", {"names": "{0: 'a'}", "task": "detect", "end2end": "True"})
    detect(write_raster("a.tif", np.where(patch > 0, 240, 30).astype(np.uint8)), model)
    api.explain("out.gpkg", masks=2000, output="heat.tif")
    with rasterio.open("heat.tif") as file:
        rows, columns = np.nonzero(file.read(1) > 0.7)
        assert file.xy(rows.mean(), columns.mean()) == pytest.approx((WEST + 2.5, NORTH - 6.5), abs=0.2)


def test_a_heat_map_is_not_searched_as_another_pass():
    detect(write_raster("in/a.tif", painted((200, 200), [(50, 50, 90, 80)])))
    api.explain("out.gpkg", masks=50, output="in/heat.tif")
    assert set(detect("in", output="again.gpkg").coverage["source"]) == {"a.tif"}
