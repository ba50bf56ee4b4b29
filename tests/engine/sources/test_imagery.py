import cv2
import numpy as np
import pytest
import rasterio
import rasterio.shutil
import shapely
from affine import Affine
from kit import NORTH, UTM, WEST, detect, f1, on_map, painted, write_raster, write_vector
from pyproj import Transformer
from rasterio.control import GroundControlPoint
from rasterio.rpc import RPC
from rasterio.warp import Resampling, calculate_default_transform, reproject

from bathyscope import api
from bathyscope.core.geodesy import lengths, offsets_m
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.results.fields import lonlat
from bathyscope.search.tiling import Tiling, cross
from bathyscope.sources import jpeg
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster, Reading, gdal_settings

LAKE, _, DISCS = lake_with_discs((600, 500), 6, seed=1)
FINE = Affine(0.05, 0, WEST, 0, -0.05, NORTH)
BOX = (150, 100, 180, 120)


def finds_the_discs(raster, crs=UTM, transform=FINE, **options):
    truth = np.column_stack(Transformer.from_crs(crs, 4326, always_xy=True).transform(*(transform @ DISCS.T)))
    found = detect(raster, "bottom-disc", **options).candidates
    assert len(found) == len(truth)
    assert lengths(offsets_m(truth[:, None], lonlat(found))).min(axis=1).max() < 0.05
    assert found["length_m"] == pytest.approx(1.2, abs=0.15)


def warped(crs, transform, size, source_crs=UTM, source=FINE):
    out = np.zeros((3, *size[::-1]), np.uint8)
    reproject(
        LAKE.transpose(2, 0, 1),
        out,
        src_transform=source,
        src_crs=source_crs,
        dst_transform=transform,
        dst_crs=crs,
        resampling=Resampling.cubic,
    )
    return write_raster("warped.tif", out.transpose(1, 2, 0), crs, transform)


@pytest.mark.parametrize(
    "source_crs, west, north, crs",
    [
        (UTM, WEST, 8_700_000, "EPSG:4326"),
        (UTM, WEST, 7_000_000, "EPSG:3857"),
        ("EPSG:32616", WEST, 3_370_000, "EPSG:2238"),
    ],
)
def test_other_units_and_distortions(source_crs, west, north, crs):
    source = Affine(0.05, 0, west, 0, -0.05, north)
    transform, *size = calculate_default_transform(source_crs, crs, 2400, 2000, west, north - 25, west + 30, north)
    finds_the_discs(warped(crs, transform, size, source_crs, source), source_crs, source)


@pytest.mark.parametrize(
    "transform, size",
    [
        (Affine.translation(WEST + 5, NORTH + 15) @ Affine.rotation(-30) @ Affine.scale(0.05, -0.05), (1000, 1000)),
        (Affine(0.05, 0, WEST, 0, 0.05, NORTH - 25), (600, 500)),
        (Affine(0.025, 0, WEST, 0, -0.06, NORTH), (1200, 416)),
    ],
    ids=["rotated", "south-up", "non-square"],
)
def test_other_grids(transform, size):
    finds_the_discs(warped(UTM, transform, size))


def test_across_the_antimeridian():
    transform = Affine(0.05 / 111_320, 0, 180 - 15 / 111_320, 0, -0.05 / 110_574, 0)
    raster = write_raster("date line.tif", LAKE, "EPSG:4326", transform)
    finds_the_discs(raster, "EPSG:4326", transform)
    both_sides = [shapely.box(179, -1, 180, 1), shapely.box(-180, -1, -179, 1)]
    finds_the_discs(raster, "EPSG:4326", transform, mask=write_vector("m.gpkg", both_sides, "EPSG:4326"))
    assert np.abs(detect(raster, "bottom-disc").candidates["lon"]).max() <= 180


def test_control_points_and_world_files():
    points = [GroundControlPoint(row, col, *(FINE @ (col, row))) for col in (0, 300, 600) for row in (0, 250, 500)]
    finds_the_discs(write_raster("gcp.tif", LAKE, transform=None, gcps=points))
    plain = write_raster("world.png", LAKE, None, FINE, "PNG", worldfile=True)
    assert np.isnan(detect(plain, "bottom-disc").candidates["lon"]).all()
    found = api.detect(plain, model="bottom-disc", output="placed.gpkg", crs=UTM)
    assert found["count"] == len(DISCS) and found["area_km2"] == pytest.approx(750e-6, rel=0.01)


def test_rpcs_alone():
    first, line, sample = ([float(index == term) for index in range(20)] for term in (0, 2, 1))
    place = {"long_off": 15, "long_scale": 15 / 111_320, "lat_off": 0, "lat_scale": -12.5 / 110_574}
    rpcs = RPC(0, 100, line_den_coeff=first, line_num_coeff=line, line_off=249.5, line_scale=250,
               samp_den_coeff=first, samp_num_coeff=sample, samp_off=299.5, samp_scale=300, **place)  # fmt: skip
    transform = Affine(0.05 / 111_320, 0, 15 - 15 / 111_320, 0, -0.05 / 110_574, 12.5 / 110_574)
    finds_the_discs(write_raster("rpc.tif", LAKE, None, None, rpcs=rpcs), "EPSG:4326", transform)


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


@pytest.mark.parametrize("scale", [0.13, 0.5, 1, 1.7])
@pytest.mark.parametrize("tiled", [False, True])
def test_resampling_moves_nothing(scale, tiled):
    y, x = np.indices((1100, 1300)) + 0.5
    blob = (250 * np.exp(-((x - 513.3) ** 2 + (y - 700.8) ** 2) / 2000) + 1).astype(np.uint8)
    with gdal_settings(), Raster(write_raster("blob.tif", blob, tiled=tiled), Reading(1)) as raster:
        grid = Grid(raster, (scale, scale))
        moments = cv2.moments(grid.whole().values[..., 0] - np.float32(1))
    assert (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) * grid.step == pytest.approx(
        (513.3, 700.8), abs=0.15
    )


def test_the_variants_of_one_real_scene_show_the_same_ground(data):
    def patch(path):
        with gdal_settings(), Raster(path, Reading(crs="EPSG:32617" if "no_crs" in path.name else None)) as raster:
            px = raster.georef.to_pixels(ground, plain.crs).reshape(200, 200, 2).astype(np.float32) - 0.5
            return cv2.remap(Grid(raster).whole().values[..., 1], px, None, cv2.INTER_LINEAR).ravel()

    folder = data / "raster-variants"
    with gdal_settings(), Raster(folder / "north_up.tif", Reading()) as raster:
        plain = raster.georef
    ground = plain.to_map(np.indices((200, 200)).reshape(2, -1).T + 100.5)
    variants = [
        path for path in folder.iterdir() if path.suffix in (".tif", ".jp2", ".gpkg", ".mbtiles", ".vrt", ".jpg")
    ]
    assert len(variants) == 14
    assert {path.name: np.corrcoef(patch(path), patch(folder / "north_up.tif"))[0, 1] > 0.85 for path in variants} == {
        p.name: True for p in variants
    }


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


def test_two_real_drone_photos_agree_within_their_stated_error(data):
    views = []
    for path in sorted((data / "drone-lakeshore").glob("*.JPG")):
        with gdal_settings(), Raster(path, Reading(1)) as raster:
            grid = Grid(raster, (0.25, 0.25))
            image = grid.whole().values
        # The first was turned upside down in a viewer, and says that it may have been.
        image = np.ascontiguousarray(image[::-1, ::-1]) if raster.georef.alternatives else image
        views.append((raster.georef, *cv2.ORB_create(3000).detectAndCompute(image, None)))
    assert [bool(view[0].alternatives) for view in views] == [True, False]
    matches = sorted(
        cv2.BFMatcher(cv2.NORM_HAMMING, True).match(views[0][2], views[1][2]), key=lambda match: match.distance
    )[:60]
    places = [
        georef.to_lonlat(4 * np.array([points[getattr(match, side)].pt for match in matches]))
        for (georef, points, _), side in zip(views, ("queryIdx", "trainIdx"), strict=True)
    ]
    assert np.median(lengths(offsets_m(*places))) < 4 < views[1][0].accuracy_m


def test_a_small_mask_finds_what_the_whole_search_finds_there():
    image, _, discs = lake_with_discs((2600, 2200), 150, seed=4)
    raster = write_raster("lake.tif", image, transform=FINE, tiled=True)
    river = shapely.LineString([FINE @ (700, 100), FINE @ (2500, 2100)]).buffer(8)
    whole = detect(raster, "bottom-disc").candidates.centres()
    part = detect(raster, "bottom-disc", mask=write_vector("river.gpkg", [river]))
    inside = whole[shapely.contains_xy(river, *whole.T)]
    assert len(whole) == len(discs) and len(part.candidates) == len(inside) > 15
    assert lengths(inside[:, None] - part.candidates.centres()).min(axis=1).max() < 0.0125
    assert shapely.union_all(part.coverage.geometry).area == pytest.approx(
        (river & shapely.box(*(FINE @ (0, 2200)), *(FINE @ (2600, 0)))).area
    )


def test_a_very_wide_striped_raster_is_read_once_for_each_swath(monkeypatch):
    monkeypatch.setattr("bathyscope.sources.grid.ROW_OF_STRIPS_BYTES", 5000)
    image, read, areas = np.random.default_rng(0).integers(1, 255, (300, 15_000), np.uint8), Raster.read, []
    monkeypatch.setattr(Raster, "read", lambda self, rect: areas.append(shapely.box(*rect).area) or read(self, rect))
    with gdal_settings(), Raster(write_raster("wide.tif", image), Reading(1)) as raster:
        grid, tiling = Grid(raster), Tiling((128, 128), 0.2)
        for x0, y0, x1, y1 in cross(tiling.spans(15_000, 0), tiling.spans(300, 1), grid.swath_px)[0].tolist():
            assert (grid.read((x0, y0, x1, y1)).values[..., 0] == image[y0:y1, x0:x1]).all()
        assert sum(areas) == 300 * (15_000 + 2 * 4096)
        assert (grid.whole().values[..., 0] == image).all()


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
