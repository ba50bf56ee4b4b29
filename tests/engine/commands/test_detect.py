import csv
import os
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import shapely
from affine import Affine
from kit import NORTH, WEST, command, detect, f1, faultless, on_map, painted, write_raster, write_vector
from pyproj import Transformer

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.errors import OutputError, SettingsError, TableError
from bathyscope.results.fields import FIELDS, pixel_boxes
from bathyscope.results.store import read_result

BOXES = [(30, 40, 50, 50), (200, 100, 230, 120), (380, 280, 400, 300)]


@pytest.fixture
def scene():
    return write_raster("scene.tif", painted((400, 300), BOXES))


def test_the_fields_say_where_and_how_large(scene):
    stored = detect(scene, accuracy=3)
    found = stored.candidates
    assert list(found.columns) == list(FIELDS)
    assert pixel_boxes(found).tolist() == [list(box) for box in BOXES]
    assert shapely.equals_exact(shapely.normalize(found.geometry), shapely.normalize(on_map(BOXES)), 1e-6).all()
    lon, lat = Transformer.from_crs(32633, 4326, always_xy=True).transform(WEST + 4, NORTH - 4.5)
    assert (found["lon"][0], found["lat"][0]) == pytest.approx((lon, lat), abs=1e-9)
    assert (found["length_m"][0], found["width_m"][0]) == pytest.approx((2 / 0.9996, 1 / 0.9996))
    assert found["name"].tolist() == ["C0001", "C0002", "C0003"]
    assert found["truncated"].tolist() == [0, 0, 1]
    assert ((found["pos_err_m"] > 3) & (found["pos_err_m"] < 3.1)).all()
    assert np.isnan(found["dev_m"]).all()
    assert stored.coverage["area_m2"].sum() == pytest.approx(1200 / 0.9996**2)
    assert stored.record["format"] == 2


@pytest.mark.parametrize("ending", [".geojson", ".shp", ".fgb", ".csv"])
@pytest.mark.parametrize("geometry", ["box", "point"])
def test_every_format_holds_the_same_rows(scene, ending, geometry):
    plain, other = detect(scene).candidates, detect(scene, output=f"other{ending}", geometry=geometry)
    assert other.candidates["name"].tolist() == plain["name"].tolist()
    assert other.candidates.in_crs(plain.crs).centres() == pytest.approx(plain.centres(), abs=1e-3)
    assert (shapely.area(other.candidates.geometry) > 0).all() == (geometry == "box")
    assert len(other.coverage)


def test_a_mask_in_another_crs_limits_the_search(scene):
    stored = detect(scene, mask=write_vector("water.geojson", on_map([0, 0, 100, 100])))
    assert f1(stored, BOXES[:1]) == 1
    assert stored.coverage["area_m2"].sum() == pytest.approx(100, rel=0.01)
    with pytest.raises(SettingsError, match="misses the imagery"):
        detect(scene, mask=write_vector("far.gpkg", on_map([9000, 0, 9100, 100])))
    assert f1(detect(scene, extent=[WEST + 15, NORTH - 15, WEST + 25, NORTH - 5]), BOXES[1:2]) == 1


def test_known_objects_are_matched_one_to_one(scene):
    points = shapely.points([(WEST + 3.7, NORTH - 4.1), (WEST + 5, NORTH - 4.5), (WEST + 21.5, NORTH - 16)])
    reference = write_vector("known.gpkg", points, to="EPSG:3857", id=["near", "second", "far"])
    found = detect(scene, reference=reference, accuracy=0).candidates
    assert found["ref_id"].tolist() == ["near", None, None]
    assert (found["dev_m"][0], found["dev_e_m"][0], found["dev_n_m"][0]) == pytest.approx((0.5, 0.3, -0.4), abs=0.002)
    assert detect(scene, reference=reference, match_radius=6).candidates["ref_id"].tolist() == ["near", "far", None]


def test_a_folder_of_plain_images_gives_counts():
    save(Path("photos/a.png"), painted((200, 150), BOXES[:1]))
    save(Path("photos/deep/żółw 'b'.png"), painted((90, 70), []))
    found = detect("photos", counts="counts.csv").candidates
    assert shapely.bounds(found.geometry).tolist() == [[30, -50, 50, -40]]
    assert np.isnan([found["lon"], found["length_m"], found["pos_err_m"]]).all()
    assert list(csv.reader(Path("counts.csv").open(encoding="utf-8"))) == [
        ["source", "total", "shape"],
        ["a.png", "1", "1"],
        ["deep/żółw 'b'.png", "0", "0"],
    ]
    assert detect("photos", image_gsd=0.01).candidates["length_m"] == pytest.approx([0.2])
    with pytest.raises(TableError, match="has no CRS"):
        detect("photos", mask=write_vector("water.gpkg", on_map([0, 0, 9, 9])))


def test_one_object_in_several_passes_is_one_candidate(scene):
    later = write_raster(
        "later.tif", painted((300, 200), BOXES[:1]), transform=Affine(0.1, 0, WEST + 0.4, 0, -0.1, NORTH)
    )
    assert detect([scene, later]).candidates["passes"].tolist() == [2, 1, 1]
    assert len(detect([scene, later], min_passes=2).candidates) == 1
    assert len(detect([scene, later], pass_distance=0.2).candidates) == 4
    result = api.detect([scene, later], model=faultless(), output="both.gpkg")
    assert result["area_km2"] == pytest.approx(0.0012, rel=0.01)


def test_finding_nothing_is_said_plainly():
    done = command(
        "detect", write_raster("empty.tif", painted((200, 200), [])), "--model", faultless(), "--output", "o.gpkg"
    )
    assert (done.returncode, done.stdout[:13]) == (0, "No candidates")
    assert "Running on CPU" in done.stderr
    assert pyogrio.read_info("o.gpkg", "candidates")["features"] == 0


def test_text_stays_text_in_a_spreadsheet(scene):
    detect(scene, output="o.csv", classes="=1+1")
    assert next(csv.DictReader(Path("o.csv").open()))["label"] == "'=1+1"
    assert read_result("o.csv").candidates["label"][0] == "=1+1"


def test_many_cores_give_the_rows_of_one(monkeypatch):
    from bathyscope.search import reading

    for index in range(9):
        write_raster(
            f"many/{index}.tif",
            painted((400 + 300 * (index == 4), 300), BOXES[: index % 4]),
            tiled=True,
            compress="deflate",
        )
    monkeypatch.setattr(reading, "PHOTO_PIXELS", 250_000)
    rows = []
    for threads in ("1", "9"):
        monkeypatch.setenv("BATHYSCOPE_THREADS", threads)
        found = detect("many", pass_distance=0).candidates
        rows.append((found["source"].tolist(), pixel_boxes(found).tolist()))
    assert rows[0] == rows[1] and len(rows[0][0]) == 12


@pytest.mark.parametrize("name", ["new!old.gpkg", "Found it!/a;b.gpkg", "Found it!/a;b.shp", "a.zip!/b#1?.geojson"])
def test_a_path_is_only_a_path(scene, name):
    if os.name == "nt":
        name = name.replace("?", "")
    old = Path(write_vector("old.gpkg", on_map(BOXES[:1]))).read_bytes()
    for _ in range(2):
        assert (len((stored := detect(scene, output=name)).candidates), len(stored.coverage) > 0) == (3, True)
    assert Path("old.gpkg").read_bytes() == old


@pytest.mark.parametrize("side_file", ["o.qml", "o.dbf", "o_coverage.shp", "o_coverage.qml", "o.shp.run.json"])
def test_a_side_file_is_not_replaced_unasked(scene, side_file):
    Path(side_file).write_text("mine")
    with pytest.raises(OutputError, match="--overwrite"):
        api.detect(scene, model=faultless(), output="o.shp")
    assert (Path(side_file).read_text(), Path("o.shp").exists()) == ("mine", False)


def test_a_small_area_is_told_in_plain_numbers():
    boxes = [(x, 10, x + 5, 15) for x in range(5, 125, 10)]
    save(Path("bed.png"), painted((125, 100), boxes))
    result = api.detect("bed.png", model=faultless(), output="o.gpkg", image_gsd=0.01)
    assert result["message"].startswith("12 candidates in 1.25 m² searched (9.6 per m²).")
