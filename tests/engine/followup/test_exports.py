import csv
import zipfile
from pathlib import Path

import gpxpy
import numpy as np
import pyogrio
import pytest
import shapely
from followup_kit import planned, scattered, write_contacts
from kit import UTM, detect, painted, read_json, write_raster

from bathyscope import api
from bathyscope.core.geodesy import GEOD, WGS84
from bathyscope.core.pictures import encode
from bathyscope.errors import OutputError, SettingsError
from bathyscope.followup.exports import WRITERS
from bathyscope.results.imagery import snapshots
from bathyscope.vector.coordinates import parse_degrees

LAUNCH = (15.0, 54.14)
NOTE = "=1+1 <b>&"


def export(ending, **options):
    return api.followup("found.gpkg", output=f"plan{ending}", launch=LAUNCH, **options)


def about(degrees):
    return pytest.approx(np.array(degrees), abs=2e-7, rel=0)


@pytest.fixture
def plan():
    """The waypoints' names and places, and the ends of the lines, as the GeoPackage gives them."""
    contacts = write_contacts(scattered(55, 3000), pos_err_m=3.01, note=NOTE)
    result = export(".gpkg")
    waypoints = planned("waypoints")
    assert shapely.distance(waypoints.geometry, [contacts[name].centroid for name in waypoints["name"]]).max() < 0.01
    places, ends = (shapely.get_coordinates(layer.in_crs(WGS84).geometry) for layer in (waypoints, planned()))
    assert result["visits_m"] == pytest.approx(GEOD.line_length(*np.r_[[LAUNCH], places].T))
    assert result["lines_m"] == pytest.approx(GEOD.line_length(*np.r_[[LAUNCH], ends].T))
    assert result["hours"] == pytest.approx(result["lines_m"] / 1852 / 4)
    return waypoints["name"].tolist(), places, ends


def test_gpx(plan):
    names, places, ends = plan
    export(".gpx")
    gpx = gpxpy.parse(Path("plan.gpx").read_text())

    def lonlat(points):
        return np.array([(point.longitude, point.latitude) for point in points])

    assert [point.name for point in gpx.waypoints] == names and lonlat(gpx.waypoints) == about(places)
    assert gpx.waypoints[0].description == f"person, new, within 3.1 m, {NOTE}"
    first, second, *lines = gpx.routes
    assert len(first.points) == 50 and lonlat(first.points + second.points[1:]) == about([LAUNCH, *places])
    assert second.points[0].name == first.points[-1].name
    assert lonlat(point for line in lines for point in line.points) == about(ends)
    assert "hazards" in gpx.description


def test_kmz(plan):
    names, places, ends = plan
    export(".kmz")
    zipfile.ZipFile("plan.kmz").extractall()
    _, _, points, (read_names, descriptions) = pyogrio.raw.read(
        "doc.kml", "waypoints", columns=["Name", "description", "Description"]
    )
    assert read_names.tolist() == names and shapely.get_coordinates(shapely.from_wkb(points)) == about(places)
    assert "within 3.1 m, =1+1 &lt;b&gt;&amp;" in descriptions[0]
    assert shapely.get_coordinates(shapely.from_wkb(pyogrio.raw.read("doc.kml", "lines")[2])) == about(ends)


def test_each_waypoint_of_a_kmz_has_its_own_picture():
    boxes = [(30, 40, 50, 50), (340, 200, 380, 230), (200, 100, 230, 120)]
    stored = detect(write_raster("scene.tif", painted((400, 300), boxes)), output="found.gpkg")
    export(".kmz")
    with zipfile.ZipFile("plan.kmz") as archive:
        placemarks = archive.read("doc.kml").decode().split("<Placemark>")[1:]
        pictures = list(snapshots(stored, "found.gpkg", (), lambda _: None))
        assert len(pictures) == 3
        for snapshot in pictures:
            (own,) = (text for text in placemarks if stored.candidates["name"][snapshot.row] in text)
            (file,) = (name for name in archive.namelist() if name in own)
            assert archive.read(file) == encode(snapshot.picture, ".jpg")


def test_a_waypoint_is_where_and_as_sure_as_the_result_says():
    found = detect(write_raster("a.tif", painted((200, 200), [(30, 40, 50, 50)])), output="found.gpkg", accuracy=5)
    export(".csv")
    (row,) = csv.DictReader(Path("plan.csv").read_text("utf-8-sig").splitlines())
    assert [float(row[name]) for name in ("lon", "lat")] == about(
        [found.candidates[name][0] for name in ("lon", "lat")]
    )
    assert 5 < float(row["pos_err_m"]) == pytest.approx(found.candidates["pos_err_m"][0], abs=0.001)
    assert "as_found" not in row


def test_csv(plan):
    names, places, ends = plan
    export(".csv")
    waypoints, lines = (
        list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())) for name in ("plan.csv", "plan_lines.csv")
    )
    assert [row["name"] for row in waypoints] == names
    assert np.array([(row["lon"], row["lat"]) for row in waypoints], float) == about(places)
    in_minutes = [(parse_degrees(row["lon_ddm"], "EW"), parse_degrees(row["lat_ddm"], "NS")) for row in waypoints]
    assert np.array(in_minutes) == pytest.approx(places, abs=2e-6, rel=0)
    assert float(waypoints[0]["pos_err_m"]) == 3.01 and not waypoints[0]["note"].startswith("=")
    read_ends = [(row[f"{end}_lon"], row[f"{end}_lat"]) for row in lines for end in ("start", "end")]
    assert np.array(read_ends, float) == about(ends)


def test_hypack(plan):
    export(".lnw", crs=UTM)
    rows = Path("plan.lnw").read_bytes().decode().split("\r\n")
    assert rows[:2] == [f"LNS {len(planned())}", "LIN 2"] and rows[4:6] == ["LNN L0001", "EOL"]
    points = np.array([row.split()[1:] for row in rows if row.startswith("PTS")], float)
    assert points == pytest.approx(shapely.get_coordinates(planned().geometry), abs=0.01, rel=0)


@pytest.mark.parametrize("crs", [None, "EPSG:4326"])
def test_hypack_needs_a_projected_crs(crs):
    write_contacts(scattered(1, 100))
    with pytest.raises(SettingsError, match="--crs"):
        export(".lnw", crs=crs)
    assert not Path("plan.lnw").exists()


def test_qgroundcontrol(plan):
    export(".plan")
    mission = read_json("plan.plan")["mission"]
    assert np.array([(item["params"][5], item["params"][4]) for item in mission["items"]]) == about(plan[2])
    assert mission["plannedHomePosition"] == [54.14, 15, 0] and mission["cruiseSpeed"] == 2.06


def test_the_file_of_lines_is_replaced_only_when_asked():
    write_contacts(scattered(1, 100))
    Path("plan_lines.csv").write_text("mine")
    with pytest.raises(OutputError, match=r"plan_lines\.csv exists"):
        export(".csv")
    assert Path("plan_lines.csv").read_text() == "mine" and not Path("plan.csv").exists()
    export(".csv", overwrite=True)
    assert "L0001" in Path("plan_lines.csv").read_text()


def test_names_are_made_to_fit_a_plotter(said):
    table = "Name;Lat;Lon\nŁódź żaglowa stara;54 30.0 N;18 45.0 E\nŁódź żaglowa nowa;54,51;18,75\n"
    Path("marks.csv").write_text(table, encoding="utf-8")
    api.followup("marks.csv", output="plan.gpx", launch=(18.75, 54))
    first, second = gpxpy.parse(Path("plan.gpx").read_text("utf-8")).waypoints
    assert (first.name, second.name) == ("LODZ ZAGLO", "LODZ ZAG-2") and "2 names" in said.text
    assert (first.longitude, first.latitude) == (18.75, 54.5) and first.description.startswith("Łódź żaglowa stara: ")


@pytest.mark.parametrize("ending", WRITERS)
def test_nothing_new_is_a_success_and_leaves_no_old_plan(ending):
    write_contacts(scattered(2, 100), ref_id=["W1", "W2"])
    export(ending, crs=UTM)
    old = Path(f"plan{ending}").read_bytes()
    result = export(ending, crs=UTM, uncharted=True, overwrite=True)
    assert result["message"].startswith("There is nothing new to visit. 2 candidates are already charted.")
    assert (result["waypoints"], result["lines"], result["hours"]) == (0, 0, 0)
    assert Path(f"plan{ending}").read_bytes() != old


def test_a_search_that_found_nothing_gives_an_empty_plan():
    detect(write_raster("scene.tif", painted((200, 200), [])), output="found.gpkg")
    assert export(".gpkg")["message"].startswith("There is nothing to visit.")
    assert len(planned()) == len(planned("waypoints")) == 0
