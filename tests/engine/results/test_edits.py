from pathlib import Path

import pytest
import shapely
from analyst import draw, edit
from kit import NORTH, WEST, detect, on_map, painted, write_raster, write_vector
from pyproj import Transformer
from shapely.affinity import rotate

from bathyscope.core.pictures import save
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result

OUT, BOX = Path("out.gpkg"), (30, 40, 50, 50)


def located(stored, row):
    with Sources(source_paths(stored.record, OUT), stored.record) as sources:
        return sources.locate(stored.candidates, row)[1]


def test_the_fields_and_the_pixel_box_follow_a_box_on_the_map():
    detect(write_raster("a.tif", painted((128, 128), [BOX])), reference=write_vector("known.gpkg", on_map(BOX)))
    edit(OUT, 1, geom=rotate(on_map((40, 80, 100, 100))[0], 30))
    draw(OUT, on_map((5, 5, 15, 45))[0])
    found = (stored := read_result(OUT)).candidates
    lon, lat = Transformer.from_crs(32633, 4326, always_xy=True).transform(
        [WEST + 7, WEST + 1], [NORTH - 9, NORTH - 2.5]
    )
    assert [*found["lon"], *found["lat"]] == pytest.approx([*lon, *lat], abs=1e-8)
    assert [*found["length_m"], *found["width_m"], *found["axis_deg"] % 179.9] == pytest.approx(
        [6, 4, 2, 1, 60, 0], abs=0.11
    )
    assert (found["dev_e_m"][0], found["dev_n_m"][0]) == pytest.approx((3, -4.5), abs=0.01)
    assert located(stored, 0) == pytest.approx((39.02, 66.34, 100.98, 113.66), abs=0.01)
    assert located(stored, 1) == pytest.approx((5, 5, 15, 45))


def test_a_small_edit_counts_and_a_typed_size_stays():
    detect(write_raster("a.tif", painted((128, 128), [BOX, (80, 80, 100, 90)])))
    edit(OUT, 1, geom=on_map((30, 40, 50.2, 50))[0])
    edit(OUT, 2, length_m=7.5)
    stored = read_result(OUT)
    assert stored.candidates["length_m"] == pytest.approx([2.02, 7.5], abs=0.002)
    assert located(stored, 0) == pytest.approx((30, 40, 50.2, 50))


def test_a_moved_point_keeps_its_size():
    detect(write_raster("a.tif", painted((128, 128), [BOX])), geometry="point")
    edit(OUT, 1, geom=shapely.Point(WEST + 8, NORTH - 9))
    assert located(read_result(OUT), 0) == pytest.approx((70, 80, 90, 100), abs=0.01)


def test_the_fields_follow_a_box_on_a_plain_photo():
    save(Path("a.png"), painted((128, 128), [BOX]))
    detect("a.png", image_gsd=0.01)
    edit(OUT, 1, geom=shapely.box(60, -100, 90, -90))
    for found in (read_result(OUT).candidates, detect("a.png", image_gsd=0.01).candidates):
        assert pixel_boxes(found).tolist() == [[60, 90, 90, 100]]
        assert (found["length_m"][0], found["width_m"][0]) == pytest.approx((0.3, 0.1))
