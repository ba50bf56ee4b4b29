import cv2
import numpy as np
import pytest
import rasterio
import rasterio.shutil
import shapely
from kit import detect, f1, on_map, painted, write_raster
from lake import FINE, LAKE, finds_the_discs

from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.sources import jpeg
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading

BOX = (150, 100, 180, 120)


@pytest.mark.parametrize(
    "name, driver",
    [("a.jpg", "JPEG"), ("a.jp2", "JP2OpenJPEG"), ("a.vrt", "VRT"), ("a.gpkg", "GPKG"), ("ą [1] #%.png", "PNG")],
)
def test_other_formats(name, driver):
    rasterio.shutil.copy(write_raster("lake.tif", LAKE, transform=FINE), name, driver=driver)
    finds_the_discs(name)


def test_other_bands_and_depths():
    finds_the_discs(write_raster("12.tif", LAKE.astype(np.uint16) * 16, transform=FINE))
    holed = LAKE / np.float32(255)
    holed[:40, :40] = np.nan
    finds_the_discs(write_raster("float.tif", holed, transform=FINE))
    finds_the_discs(
        write_raster("five.tif", LAKE[..., [0, 2, 1, 0, 0]], transform=FINE, photometric="minisblack"), bands="4,3,2"
    )
    assert detect("12.tif", "bottom-disc").record["inputs"]["12.tif"]["stretch"][1] == pytest.approx(16 * 170, rel=0.15)


def test_false_colour_sonar_is_read_as_grey():
    grey = np.tile(np.arange(256, dtype=np.uint8), (64, 1))
    with (
        gdal_settings(),
        Raster(write_raster("jet.tif", cv2.applyColorMap(grey, cv2.COLORMAP_JET)[..., ::-1]), Reading(1)) as raster,
    ):
        assert np.abs(Grid(raster).whole().values[..., 0] - grey.astype(int)).max() <= 3


@pytest.mark.parametrize("how", ["nodata", "alpha", "mask", "black", "white"])
def test_gaps_are_not_searched_but_shadows_are(how):
    image = painted((400, 300), [BOX]) + (painted((400, 300), [BOX]) < 50) * np.random.default_rng(0).integers(
        0, 9, (300, 400), np.uint8
    )
    image[200:215, 250:280] = 0
    inside = np.add.outer(np.arange(300), np.arange(400)) >= 150
    filled = np.where(inside, image, {"white": 255, "alpha": 150, "mask": 150}.get(how, 0)).astype(np.uint8)
    if how == "alpha":
        write_raster("gap.tif", np.dstack([filled, inside * np.uint8(255)]), alpha="yes")
    else:
        write_raster("gap.tif", filled, nodata=0 if how == "nodata" else None)
    if how == "mask":
        with rasterio.open("gap.tif", "r+") as file:
            file.write_mask(inside)
    stored = detect("gap.tif")
    assert f1(stored, [BOX]) == 1
    assert stored.coverage["area_m2"].sum() == pytest.approx(inside.sum() / 100, rel=0.01)
    assert shapely.union_all(stored.coverage.geometry).contains(on_map([250, 200, 280, 215])[0])


def test_ordinary_rasters_are_searched_or_refused_with_a_reason(data):
    searched = 0
    for path in (path for path in (data / "raster-formats").rglob("*") if path.suffix in (".tif", ".jp2")):
        stored = detect(path, merge="none", confidence=1)
        searched += len(stored.coverage) > 0
        assert shapely.is_valid(stored.coverage.geometry).all(), path
    assert searched >= 22


def test_a_real_unflagged_collar_is_not_counted(data):
    path = data / "ortho-beach" / "leo_20190211_ortho_resampled_1m.tif"
    with rasterio.open(path) as file:
        expected = file.read().any(axis=0).sum() * abs(file.transform.determinant)
    assert detect(path, confidence=1).coverage["area_m2"].sum() == pytest.approx(expected, rel=0.03)


def test_the_stretch_of_a_deep_raster_is_found_once_for_all_scales(monkeypatch):
    calls = []
    monkeypatch.setattr("bathyscope.sources.colour.robust_stretch", lambda values: calls.append(1) or (0.0, 4000.0))
    monkeypatch.setenv("BATHYSCOPE_THREADS", "2")
    stored = detect(write_raster("deep.tif", LAKE.astype(np.uint16) * 16), "sonar-wreck")
    assert (len(calls), stored.record["inputs"]["deep.tif"]["stretch"]) == (1, [0, 4000])


def test_a_photo_reads_the_same_by_either_decoder(monkeypatch):
    image = lake_with_discs((300, 200), 2, seed=0)[0]
    for name, values, bands in (("a.jpg", image, None), ("a.jpg", image, "3,2,1"), ("grey.jpg", image[..., 0], None)):
        write_raster(name, values, driver="JPEG", quality=95)
        reads = []
        for most in (1e9, 0):
            monkeypatch.setattr(jpeg, "MOST_PIXELS", most)
            with gdal_settings(), Raster(name, Reading(3, bands)) as raster:
                reads.append(raster.read((13, 20, 290, 170)).values.astype(int))
                assert (raster._photo is not None) == bool(most)
        assert np.abs(reads[0] - reads[1]).mean() < 1


def test_near_infrared_that_is_tagged_as_alpha_masks_nothing():
    image = painted((400, 300), [BOX])
    infrared = np.random.default_rng(0).integers(60, 200, image.shape, np.uint8)
    infrared[50:200] = 0  # water
    stored = detect(write_raster("rgbn.tif", np.dstack([image] * 3 + [infrared]), photometric="rgb", alpha="yes"))
    assert f1(stored, [BOX]) == 1 and stored.coverage["area_m2"].sum() == pytest.approx(1200, rel=0.01)
