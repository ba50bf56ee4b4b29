import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from kit import NORTH, UTM, WEST

from bathyscope.core.boxes import Boxes
from bathyscope.errors import ImageryError
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading

SIZE = (0, 0, 300, 240)
HULL = np.s_[100:112, 130:170]


def bed(slope=0.02):
    """At 0.5 m, with a hull 2 m high and a mast of 1 m on it. The bed under its middle is 12 m deep."""
    y, x = np.indices((240, 300)) * 0.5
    heights = -12 + slope * (x - 74.75) + np.random.default_rng(0).normal(0, 0.02, x.shape)
    heights[HULL] += 2
    heights[105, 150] += 1
    return heights.round(2)


def grid(values, path="grid.tif", dtype="float32", nodata=None, crs=UTM, **facts):
    values = values.reshape(-1, *values.shape[-2:])
    layout = {"count": len(values), "height": values.shape[1], "width": values.shape[2], "dtype": dtype}
    transform = Affine(0.5, 0, WEST, 0, -0.5, NORTH)
    with rasterio.open(path, "w", "GTiff", crs=crs, transform=transform, nodata=nodata, **layout) as file:
        file.write((values if dtype.startswith("float") else values.round()).astype(dtype))
        for name, value in facts.items():
            setattr(file, name, [value] * len(values))
    return path


def relief(path, window=SIZE, reduce=1, channels=1, **reading):
    with open_source(path, Reading(channels, terrain=True, **reading)) as source:
        return source.read(window, reduce)


def differ(first, second):
    return np.abs(first.astype(int) - second).max()


def soundings(path, **reading):
    with open_source(path, Reading(1, terrain=True, **reading)) as source:
        measure = source.measurer()
    box = [130, 100, 170, 112]
    fields = measure(Boxes([box], [1], [0], np.array([shapely.box(*box)])))
    return [fields[name][0] for name in ("height_m", "depth_m", "shoalest_m")]


@pytest.mark.parametrize(
    ("factor", "facts", "vertical"),
    [
        (100, {"dtype": "int16"}, None),
        (100, {}, None),
        (100, {"dtype": "int16", "scales": 0.01}, None),
        (1000, {"dtype": "int32", "units": "mm"}, None),
        (-1, {"descriptions": "Depth"}, None),
        (1, {"descriptions": "Depth"}, None),
        (-1, {"crs": f"{UTM}+5715"}, None),
        (1 / 0.3048, {"units": "ft"}, None),
        (-1, {}, "depth-m"),
        (-100, {"dtype": "uint16"}, "depth-cm"),
    ],
)
def test_every_sign_and_unit_gives_the_same(factor, facts, vertical):
    other = grid(bed() * factor, "other.tif", **facts)
    assert differ(relief(other, vertical=vertical).values, relief(grid(bed())).values) <= 1
    assert soundings(other, vertical=vertical) == pytest.approx([3, 12, 9], abs=0.06)


@pytest.mark.parametrize(
    ("factor", "facts"), [(-1, {}), (-100, {"dtype": "int16"}), (1000, {"dtype": "int32"}), (10, {"dtype": "int16"})]
)
def test_doubt_about_sign_or_unit_is_put_to_the_user(factor, facts):
    with pytest.raises(ImageryError, match=r"grid\.tif .*--vertical"):
        relief(grid(bed() * factor, **facts))


def test_a_map_in_feet_does_not_pass_for_metres():
    with pytest.raises(ImageryError, match="--vertical"):
        relief(grid(bed(), crs="EPSG:2263"))


def test_depth_and_slope_do_not_matter_even_beside_holes():
    level, steep = bed(0), bed(0.5) - 300
    for heights in (level, steep):
        heights[30:80, 40:90] = np.nan
    first, second = relief(grid(level)), relief(grid(steep, "steep.tif", units="m"))
    assert differ(first.values, second.values) <= 2
    assert first.values[HULL].min() > 190
    assert first.values[150:].mean() == pytest.approx(128, abs=1)


@pytest.mark.parametrize(("fill", "nodata"), [(np.nan, None), (-9999, None), (0, None), (3.4e38, None), (-55, -55)])
def test_holes_are_not_data_and_pinholes_are(fill, nodata):
    heights = bed()
    heights[30:80, 40:90] = heights[105, 140] = fill
    pixels = relief(path := grid(heights, nodata=nodata))
    assert (~pixels.valid).sum() == (~pixels.valid[30:80, 40:90]).sum() == 2500
    assert pixels.values[105, 140] > 190
    assert np.abs(pixels.values[80:84, 40:90].astype(int) - 128).max() < 20
    assert soundings(path) == pytest.approx([3, 12, 9], abs=0.06)


@pytest.mark.parametrize("reduce", [1, 4])
@pytest.mark.parametrize("channels", [1, 3])
def test_a_pixel_is_the_same_in_any_window(reduce, channels):
    path, (x0, y0, x1, y1) = grid(bed(0.1)), np.array([124, 92, 176, 132]) // reduce
    part = relief(path, (124, 92, 176, 132), reduce, channels).values
    assert differ(relief(path, SIZE, reduce, channels).values[y0:y1, x0:x1], part) <= 1


def test_people_see_it_lit_from_the_north_west():
    shaded = relief(grid(bed(0)), channels=3).values
    assert shaded[111:113, 135:165].mean() < 60 < 120 < shaded[99:101, 135:165].mean()


def test_a_bed_above_the_datum_has_no_depth():
    height_m, *depths_m = soundings(grid(bed() + 400), vertical="height-m")
    assert height_m == pytest.approx(3, abs=0.06)
    assert np.isnan(depths_m).all()


def test_a_picture_is_refused():
    with pytest.raises(ImageryError, match="is a picture"):
        relief(grid(np.full((3, 240, 300), 90.0), dtype="uint8"))


def test_a_bag_is_read_without_its_uncertainty(data):
    with rasterio.open(bag := data / "bathymetry/flat.bag") as file:
        elevation = file.read(1, masked=True)
    with open_source(bag, Reading(1)) as source:
        heights = source.heights((0, 0, *source.size))
    assert (heights.valid == ~elevation.mask).all()
    assert (heights.metres == elevation.filled(0)).all()


@pytest.mark.parametrize("stated, warned", [({}, True), ({"units": "m"}, False)])
def test_metres_are_not_assumed_in_silence(stated, warned):
    with open_source(grid(bed(), **stated), Reading(1, terrain=True)) as source:
        assert any("feet" in remark.text for remark in source.remarks) == warned


def test_the_swan_river_is_seen_to_be_in_centimetres(data):
    with open_source(data / "bathymetry/swan-river.tif", Reading(1, terrain=True)) as source:
        assert source.vertical.factor == 0.01
        assert "centimetres" in source.remarks[0].text
