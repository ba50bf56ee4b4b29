import numpy as np
import pytest
import shapely
from followup_kit import hull, planned, scattered, write_contacts
from kit import NORTH, UTM, WEST, detect, write_raster, write_vector

from bathyscope import api
from bathyscope.core.geodesy import parse_crs
from bathyscope.errors import TableError
from bathyscope.results.store import write_coverage
from bathyscope.vector.layer import Layer

AREA = shapely.box(WEST, NORTH, WEST + 1000, NORTH + 600)
FAR_AWAY = (hull(-500, 0),)


def plan_after(tmp_path, grades, contacts=FAR_AWAY, **options):
    """`grades` holds the ground that the earlier search saw with each visibility."""
    write_contacts(contacts, "found.geojson")
    shapes = np.array(list(grades.values()))
    columns = {"source": np.full(len(shapes), "a", object), "quality": np.array(list(grades), object)}
    write_coverage(
        tmp_path / "found_coverage.geojson", Layer(shapes, columns | {"area_m2": shapely.area(shapes)}, parse_crs(UTM))
    )
    return api.lines(write_vector("area.geojson", [AREA]), searched="found.geojson", output="plan.gpkg", **options)


@pytest.mark.parametrize("seed, options", [(0, {}), (1, {}), (2, {"current": 30}), (3, {"coverage": "200"})])
def test_what_was_missed_or_seen_poorly_lies_beside_a_line(tmp_path, seed, options):
    rng = np.random.default_rng(seed)
    centres = shapely.points(rng.uniform(AREA.bounds[:2], AREA.bounds[2:], (4, 2)))
    holes = AREA & shapely.union_all(shapely.buffer(centres, rng.uniform(3, 70, 4)))
    under_track = AREA & shapely.LineString([(WEST, NORTH + 200), (WEST + 500, NORTH + 260)]).buffer(2)
    plan_after(tmp_path, {"clear": AREA - holes - under_track, "poor": under_track}, **options)
    lines = planned().geometry
    bands = shapely.buffer(lines, 40.1, cap_style="flat") - shapely.buffer(lines, 9.9, cap_style="flat")
    assert ((holes | under_track) - shapely.union_all(bands)).area < 0.5
    all_of_it_m = AREA.area / 80 * (2 if "coverage" in options else 1)
    assert shapely.length(lines).sum() < 0.4 * all_of_it_m


def test_a_strip_under_the_old_track_takes_one_line(tmp_path):
    strip = shapely.box(WEST, NORTH + 300, WEST + 1000, NORTH + 305)
    result = plan_after(tmp_path, {"fair": AREA - strip, "severe": strip})
    assert result["lines"] == 1 and "Of 0.60 km², the earlier search left 5,00" in result["message"]


def test_a_line_moves_aside_from_contacts_and_still_shows_its_gap(tmp_path):
    strip = shapely.box(WEST, NORTH + 300, WEST + 1000, NORTH + 305)
    contacts = [hull(500, 302.5 + side * 25, 90) for side in (-1, 1)]
    result = plan_after(tmp_path, {"clear": AREA - strip}, contacts)
    (line,) = planned().geometry
    assert shapely.distance(line, contacts).min() > 3 and result["lines_over_contacts"] == 0
    assert 9.9 < line.distance(strip) < 35.1


def test_a_line_that_cannot_move_aside_names_the_contact(tmp_path):
    strip = shapely.box(WEST, NORTH + 300, WEST + 1000, NORTH + 305)
    result = plan_after(tmp_path, {"clear": AREA - strip}, [hull(500, 302, 0, 90)])
    assert planned()["passes_over"].tolist() == ["C0"] and "Take care" in result["message"]


def test_nothing_unseen_is_a_success(tmp_path):
    result = plan_after(tmp_path, {"unknown": AREA.buffer(5)})
    assert result["lines"] == len(planned()) == 0
    assert "saw all of the area. 100% of the area counts as seen, though" in result["message"]


def test_lines_go_only_beyond_the_imagery_of_a_real_search():
    detect(write_raster("scene.tif", np.random.default_rng(0).integers(0, 90, (300, 400), np.uint8)))
    area = write_vector("area.geojson", [shapely.box(WEST, NORTH - 25, WEST + 100, NORTH)])
    result = api.lines(area, searched="out.gpkg", output="plan.gpkg", run_in=0, current=90)
    assert result["lines"] == 1 and planned()["length_m"][0] == pytest.approx(60, abs=0.2)


def test_a_layer_without_coverage_is_refused():
    write_contacts(scattered(1, 100))
    with pytest.raises(TableError, match="does not say where on the map it searched"):
        api.lines(write_vector("area.geojson", [AREA]), searched="found.gpkg", output="plan.gpx")
