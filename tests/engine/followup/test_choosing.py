import json
import shutil
from pathlib import Path

import gpxpy
import numpy as np
import pytest
import shapely
from followup_kit import planned, scattered, write_contacts
from kit import ROOT, detect, painted, read_json, write_raster

from bathyscope import api
from bathyscope.core.geodesy import WGS84
from bathyscope.core.pictures import save
from bathyscope.errors import SettingsError, TableError
from bathyscope.results.store import read_result


def errors_m(result="found.gpkg", **options):
    message = api.followup(result, output="plan.gpkg", overwrite=True, **options)["message"]
    waypoints = planned("waypoints")
    return dict(zip(waypoints["name"], waypoints["pos_err_m"], strict=True)), message


@pytest.mark.parametrize(
    "options, expected",
    [
        ({}, "013457"),
        ({"status": "confirmed"}, "15"),
        ({"status": ["Unsure", "rejected"]}, "2367"),
        ({"count": 3}, "015"),
        ({"uncharted": True}, "13457"),
        ({"confidence": 0.95}, "015"),
    ],
)
def test_the_filters(options, expected):
    write_contacts(
        scattered(8, 600),
        status=["new", "Confirmed", "rejected", "unsure"] * 2,
        confidence=np.linspace(0.99, 0.3, 8).tolist(),
        ref_id=["W1"] + [""] * 7,
    )
    assert "".join(sorted(name[1] for name in errors_m(**options)[0])) == expected


def test_a_misspelt_status_is_refused():
    write_contacts(scattered(1, 600))
    with pytest.raises(SettingsError, match="not comfirmed"):
        errors_m(status="comfirmed")


@pytest.mark.parametrize(
    "fields, options, expected_m",
    [
        ({}, {}, 3),
        ({}, {"accuracy": 4}, 5),
        ({"fit_err_m": np.nan}, {}, np.hypot(3, 10)),
        ({"fit_err_m": np.nan}, {"accuracy": 4}, 5),
        ({"fit_err_m": np.nan, "pos_err_m": 0.02}, {"accuracy": 0}, 1),
    ],
)
def test_the_imagery_s_accuracy_is_counted_once(fields, options, expected_m):
    write_contacts(scattered(1, 600), **fields)
    found_m, message = errors_m(**options)
    assert found_m == {"C0": pytest.approx(expected_m)} and ("10 m is allowed" in message) == (expected_m > 10)


def test_a_drawn_box_is_as_uncertain_as_its_imagery():
    write_contacts(
        scattered(4, 600),
        source=["a.tif", "b.tif", "a.tif", None],
        pos_err_m=[5, 30, np.nan, np.nan],
        fit_err_m=[3, 0, np.nan, np.nan],
    )
    assert errors_m()[0] == pytest.approx({"C0": 5, "C1": 30, "C2": 4, "C3": 30})


def test_a_result_of_the_first_format_gets_the_accuracy_that_it_lacks():
    shutil.copy(ROOT / "tests/stored/format-1/reviewed.gpkg", "old.gpkg")
    assert np.nanmin(read_result("old.gpkg").candidates["pos_err_m"]) < 10
    assert min(errors_m("old.gpkg")[0].values()) >= 10
    api.followup("old.gpkg", output="plan.gpx")
    api.report("old.gpkg", output="report.html")
    assert all("within 10." in point.description for point in gpxpy.parse(Path("plan.gpx").read_text()).waypoints)
    page = Path("report.html").read_text(encoding="utf-8")
    assert "10 m is allowed" in page and "is not included" not in page


@pytest.mark.parametrize("as_points", [False, True])
def test_the_boat_goes_to_where_the_analyst_moved_a_candidate(as_points):
    scene = write_raster("a.tif", painted((200, 200), [(30, 40, 50, 50)]))
    moved = shapely.affinity.translate(
        detect(scene, output="found.geojson").candidates.in_crs(WGS84).geometry[0], 0.001
    )
    moved = moved.centroid if as_points else moved
    content = read_json("found.geojson")
    content["features"][0]["geometry"] = shapely.geometry.mapping(moved)
    Path("found.geojson").write_text(json.dumps(content))
    errors_m("found.geojson")
    assert planned("waypoints").in_crs(WGS84).geometry[0].distance(moved.centroid) < 1e-6


@pytest.mark.parametrize("output", ["o.gpkg", "o.geojson", "o.csv"])
def test_candidates_off_the_map_are_refused(output):
    detect(save(Path("a.png"), painted((80, 80), [(10, 10, 30, 30)])), output=output)
    with pytest.raises(TableError, match="no georeference"):
        api.followup(output, output="plan.gpx")


def test_no_boat_is_sent_to_the_middle_of_the_coverage():
    detect(write_raster("a.tif", painted((300, 200), [(10, 10, 30, 30)])))
    with pytest.raises(TableError, match="area that was searched"):
        api.followup("out.gpkg|layername=coverage", output="plan.gpx")


def test_a_row_with_no_position_is_named_and_the_rest_are_planned_under_their_own_ids():
    Path("list.csv").write_text("id,lat,lon\nW7,48.44,-68.82\nW8,,\nW9,48.45,-68.82\n")
    message = api.followup("list.csv", output="plan.gpx")["message"]
    assert sorted(point.name for point in gpxpy.parse(Path("plan.gpx").read_text()).waypoints) == ["W7", "W9"]
    assert "1 candidate, W8, has no position" in message and "filters" not in message
