import cv2
import numpy as np
import pytest
import rasterio
import rasterio.shutil
import shapely
from affine import Affine
from kit import NORTH, UTM, WEST, detect, faultless, painted, write_raster, write_vector
from lake import DISCS, FINE, LAKE, finds_the_discs
from rasterio.control import GroundControlPoint
from rasterio.rpc import RPC
from rasterio.warp import Resampling, calculate_default_transform, reproject

from bathyscope import api
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading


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


def test_a_model_with_no_pixel_size_gets_square_pixels():
    raster = write_raster("degrees.tif", painted((100, 50), []), "EPSG:4326", Affine(1e-6, 0, 17, 0, -1e-6, 60))
    remarks = api.inspect(raster, model=faultless())["search"]["remarks"]
    assert "resampled to 0.0558 m" in remarks


def test_the_accuracy_is_recorded_or_cautious():
    def accuracy_m(raster):
        return api.inspect(raster)["raster"]["accuracy_m"]

    assert (accuracy_m(write_raster("rgb.tif", LAKE)), accuracy_m(write_raster("grey.tif", LAKE[..., 0]))) == (5, 10)
    with rasterio.open("rgb.tif", "r+") as file:
        file.update_tags(BATHYSCOPE_ACCURACY_M="2.5")
    assert accuracy_m("rgb.tif") == 2.5


def test_a_rough_datum_shift_counts_as_error():
    box, place = [(20, 20, 40, 40)], Affine(0.1, 0, 500_000, 0, -0.1, 4_500_000)
    exact, shifted = (
        detect(write_raster("a.tif", painted((99, 99), box), crs, place), accuracy=0).candidates["pos_err_m"][0]
        for crs in ("EPSG:32633", "EPSG:23033")
    )
    assert shifted > exact + 1
