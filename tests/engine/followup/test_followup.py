import csv
import zipfile
from pathlib import Path

import gpxpy
import numpy as np
import pyogrio
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from kit import NORTH, UTM, WEST, detect, painted, quick, read_json, write_raster, write_vector
from pyproj import Transformer

from bathyscope import api
from bathyscope.core.geodesy import GEOD, parse_crs
from bathyscope.core.pictures import save
from bathyscope.errors import SettingsError, TableError
from bathyscope.followup.order import visiting_order
from bathyscope.vector.coordinates import parse_degrees
from bathyscope.vector.files import read_layer


def scattered(count=60, span_m=600, seed=0):
    rng = np.random.default_rng(seed)
    centres = rng.uniform(0, span_m, (count, 2)) + (WEST, NORTH)
    shapes = [shapely.affinity.rotate(shapely.box(x - 4, y - 1, x + 4, y + 1), rng.uniform(0, 180)) for x, y in centres]
    status = np.resize(["new", "Confirmed", "rejected", "unsure"], count).tolist()
    names = [f"C{number:04d}" for number in range(count)]
    write_vector("found.gpkg", shapes, name=names, label=np.resize(["wreck", "person", "<a>&"], count).tolist(),
    status=status,
                 confidence=np.linspace(0.99, 0.3, count), pos_err_m=np.full(count, 1.5),
                 ref_id=["W1"] + [""] * (count - 1))  # fmt: skip
    return {name: shape for name, shape, state in zip(names, shapes, status, strict=True) if state != "rejected"}


def planned(name="lines"):
    return read_layer(f"plan.gpkg|layername={name}").in_crs(parse_crs(UTM))


@pytest.mark.parametrize("options", [{}, {"current": 70}, {"range": 100, "offset": 5}])
def test_each_target_lies_in_the_usable_band_on_both_sides(options):
    targets, reach = scattered(), options.get("range", 50)
    result = api.followup("found.gpkg", output="plan.gpkg", **options)
    lines = planned()
    assert set(planned("waypoints")["name"]) == set(targets) and "10 m is allowed" in result["message"]
    for name, shape in targets.items():
        own = lines.geometry[[name in listed.split() for listed in lines["targets"]]]
        assert len(own) == (4 if int(name[1:]) % 3 == 0 and "current" not in options else 2)
        doubt = shape.buffer(10)
        for line in own:
            assert line.distance(doubt) > 0.199 * reach and line.buffer(0.901 * reach, cap_style="flat").contains(doubt)
        assert shapely.union_all(own).convex_hull.contains(shape)
    assert len(lines) < 2.6 * len(targets)
    if "current" in options:
        assert np.abs(lines["heading"] % 180 - 70).max() < 20


def test_the_filters():
    scattered(8)
    chosen = {}
    for key, options in {
        "status": {"status": "confirmed"},
        "count": {"count": 3},
        "new": {"uncharted": True},
        "sure": {"confidence": 0.95},
    }.items():
        api.followup("found.gpkg", output="plan.gpkg", overwrite=True, **options)
        chosen[key] = sorted(int(name[1:]) for name in planned("waypoints")["name"])
    assert chosen == {"status": [1, 5], "count": [0, 1, 5], "new": [1, 3, 4, 5, 7], "sure": [0, 1, 5]}


@quick
@given(st.integers(0, 1000), st.integers(1, 40))
def test_points_on_a_line_are_visited_in_turn(seed, count):
    lon = np.random.default_rng(seed).permutation(count) * 0.001 + 179.99
    points = np.c_[(lon + 180) % 360 - 180, np.full(count, 60.0)]
    assert (np.diff(lon[visiting_order(np.stack([points, points], 1), np.array([179.9, 60]))[0]]) > 0).all()


def test_the_exports_read_back():
    targets = scattered(80)
    result = api.followup("found.gpkg", output="plan.gpkg", launch=(15.0, 54.14))
    waypoints, lines = read_layer("plan.gpkg|layername=waypoints"), read_layer("plan.gpkg|layername=lines")
    ends = shapely.get_coordinates(lines.geometry)
    assert result["visits_m"] == pytest.approx(GEOD.line_length([15, *waypoints["lon"]], [54.14, *waypoints["lat"]]))
    for ending in ("gpx", "kmz", "csv", "lnw", "plan"):
        api.followup("found.gpkg", output=f"plan.{ending}", launch=(15.0, 54.14), crs=UTM)
    gpx = gpxpy.parse(Path("plan.gpx").read_text())
    assert [(p.name, p.longitude, p.latitude) for p in gpx.waypoints] == [
        (name, pytest.approx(lon, abs=1e-7), pytest.approx(lat, abs=1e-7))
        for name, lon, lat in zip(*(waypoints[k] for k in ("name", "lon", "lat")), strict=True)
    ]
    assert all(
        len(r.name) <= 15 and len(r.points) <= 50 and all(len(p.name) <= 10 for p in r.points) for r in gpx.routes
    )
    assert "hazards" in gpx.description and "extensions" not in Path("plan.gpx").read_text()
    zipfile.ZipFile("plan.kmz").extractall()
    assert [pyogrio.read_info("doc.kml", name)["features"] for name in ("waypoints", "lines")] == [
        len(targets),
        len(lines),
    ]
    row = next(csv.DictReader(Path("plan.csv").open()))
    assert parse_degrees(row["lat_ddm"], "NS") == pytest.approx(waypoints["lat"][0], abs=1e-6) and "px_xmin" in row
    hypack = Path("plan.lnw").read_bytes().decode().split("\r\n")
    assert hypack[:2] == [f"LNS {len(lines)}", "LIN 2"] and hypack[4:6] == ["LNN L0001", "EOL"]
    assert [float(word) for word in hypack[2].split()[1:]] == pytest.approx(
        Transformer.from_crs(4326, UTM, always_xy=True).transform(*ends[0]), abs=0.01
    )
    assert np.array([item["params"][5:3:-1] for item in read_json("plan.plan")["mission"]["items"]]) == pytest.approx(
        ends, abs=1e-7
    )
    with pytest.raises(SettingsError, match="--crs"):
        api.followup("found.gpkg", output="other.lnw")


def test_a_typed_table_of_positions_is_enough():
    Path("marks.csv").write_text("Name;Lat;Lon\nŻaglowiec stary;54 30.0 N;18 45.0 E\nŻaglowiec staryy;54,51;18,75\n")
    api.followup("marks.csv", output="plan.gpx")
    names = [point.name for point in gpxpy.parse(Path("plan.gpx").read_text()).waypoints]
    assert len(set(names)) == 2 and all(name.isascii() and len(name) <= 10 for name in names)


@pytest.mark.parametrize("output", ["o.gpkg", "o.geojson", "o.csv"])
def test_candidates_off_the_map_are_refused(output):
    detect(save(Path("a.png"), painted((80, 80), [(10, 10, 30, 30)])), output=output)
    with pytest.raises(TableError, match="no georeference"):
        api.followup(output, output="plan.gpx")


@pytest.mark.parametrize("coverage", ["100", "200"])
def test_search_lines_cover_a_bay(coverage):
    bay = shapely.affinity.rotate(
        shapely.box(WEST, NORTH, WEST + 2000, NORTH + 700) - shapely.Point(WEST + 900, NORTH).buffer(400), 25
    )
    api.lines(write_vector("bay.geojson", [bay]), coverage=coverage, output="plan.gpkg")
    points = shapely.points(np.random.default_rng(0).uniform(bay.bounds[:2], bay.bounds[2:], (3000, 2)))
    seen = shapely.contains(
        shapely.buffer(planned().geometry, 40.01, cap_style="flat")[:, None], points[shapely.contains(bay, points)]
    )
    assert seen.sum(axis=0).min() == int(coverage) // 100
    assert shapely.length(planned().geometry).sum() < 1.35 * int(coverage) / 100 * bay.area / 80


def test_the_report_and_the_kmz_hold_each_picture():
    detect(write_raster("scene.tif", painted((400, 300), [(30, 40, 50, 50), (200, 100, 230, 120)])), classes="<script>")
    api.report("out.gpkg", output="r.html")
    api.followup("out.gpkg", output="p.kmz")
    page = Path("r.html").read_text()
    assert page.count("data:image") == 2 and "<script>" not in page and "54 08.88" in page and "Visibility" in page
    assert len(zipfile.ZipFile("p.kmz").namelist()) == 3


def test_no_boat_is_sent_to_the_middle_of_the_coverage():
    detect(write_raster("a.tif", painted((300, 200), [(10, 10, 30, 30)])))
    with pytest.raises(TableError, match="area that was searched"):
        api.followup("out.gpkg|layername=coverage", output="plan.gpx")
