"""Recordings as the input of a search."""

import json
import re
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely
from kit import detect, faultless, write_vector
from pyproj import CRS, Geod
from sonar_kit import LOCAL, STEP_M, Block, sail, straight, there_and_back, to_local, write_humminbird, write_xtf

from bathyscope import api
from bathyscope.core.boxes import Boxes
from bathyscope.results.coverage import grade_shares
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.sources.sensors import open_source
from bathyscope.sources.sonar.line import read_line
from bathyscope.sources.source import Reading, SonarReading
from bathyscope.vector.files import read_layer

READING = Reading(1, model_gsd_m=0.1)


def grades_of(pings):
    """A function that gives the best grade of a place, or None where it was not seen."""
    layer = api.quality(write_xtf(pings), output="seen.gpkg", gsd=0.1, overwrite=True)["output"]
    return grades_in(read_layer(layer))


def grades_in(coverage):
    local = coverage.in_crs(LOCAL.crs)

    def grade(east, north):
        here = set(local["quality"][shapely.intersects_xy(local.geometry, east, north)])
        return next((name for name in ("clear", "fair", "poor") if name in here), None)

    return grade


def test_a_plain_bed_is_clear_except_under_the_track():
    grade = grades_of(sail(straight()))
    assert [grade(east, 30) for east in (-21, -18, -3, 0, 1, 3, 18, 21)] == [
        None, "clear", "clear", "poor", "poor", "clear", "clear", None,
    ]  # fmt: skip


@pytest.mark.parametrize("missing_m", [1.5, 3, 19])
def test_missing_pings_are_left_out(missing_m):
    pings = sail(straight())
    grade = grades_of(pings[abs(pings.xy[:, 1] - 30) > missing_m / 2])
    assert grade(10, 30) is None
    assert grade(10, 27 - missing_m / 2) == grade(-10, 33 + missing_m / 2) == "clear"


@pytest.mark.parametrize("how", ["held", "absent"])
def test_a_lost_fix_is_poor(how):
    pings = sail(straight())
    xy = pings.xy.copy()
    xy[160:320] = xy[159] if how == "held" else np.nan
    grade = grades_of(replace(pings, xy=xy))
    assert (grade(10, 10), grade(10, 30), grade(10, 50)) == ("clear", "poor", "clear")


def test_what_a_drifting_boat_hears_is_poor():
    pings = sail(straight(20))
    grade = grades_of(replace(pings, number=pings.number * 15))
    assert grade(8, 10) == "poor"


def test_pings_that_heard_nothing_are_poor():
    pings = sail(straight())
    for side in (pings.port, pings.starboard):
        side[200:280] = 0.01 * np.random.default_rng(0).rayleigh(size=side[200:280].shape)
    grade = grades_of(pings)
    assert (grade(10, 15), grade(10, 30), grade(-5, 30), grade(10, 45)) == ("clear", "poor", "poor", "clear")


def test_one_ping_that_is_logged_over_and_over_is_poor():
    pings = sail(straight())
    for side in (pings.port, pings.starboard):
        side[200:280] = side[199]
    grade = grades_of(pings)
    assert (grade(10, 15), grade(10, 30), grade(-5, 30), grade(10, 45)) == ("clear", "poor", "poor", "clear")


def test_the_smear_of_a_turn_is_poor():
    grade = grades_of(sail(there_and_back()))
    assert (grade(8, 72), grade(8, 25), grade(30, 25)) == ("poor", "clear", "clear")


def test_range_with_only_noise_is_poor():
    grade = grades_of(sail(straight(), range_m=40, sample_m=0.076, noise=0.12))
    assert (grade(6, 30), grade(37, 30)) == ("clear", "poor")


def test_the_shadow_behind_a_bank_is_poor():
    grade = grades_of(sail(straight(), Block(9, 30, height=3, size=(2, 200), echo=1)))
    assert (grade(-15, 30), grade(4, 30), grade(13, 30), grade(18, 30)) == ("clear", "clear", "poor", "poor")


def test_pixels_and_places_lead_back_to_one_another():
    georef = open_source(write_xtf(sail(there_and_back(apart_m=50))), READING).georef
    px = np.random.default_rng(0).uniform((20, 0), (380, georef.size[1]), (200, 2))
    assert georef.to_pixels(georef.to_map(px), None) == pytest.approx(px, abs=0.3)


def test_a_contact_knows_its_ping_side_range_depth_and_height():
    source = open_source(write_xtf(sail(straight(), Block(-11, 30, height=0.8, echo=3)), SensorDepth=6), READING)
    corners = np.column_stack(LOCAL([-11.7, -10.3], [29.3, 30.7], inverse=True))
    box = np.sort(source.georef.to_pixels(corners, CRS(4326)), axis=0).reshape(1, 4)
    facts = {name: values[0] for name, values in source.measurer()(Boxes(box, [1], [0])).items()}
    assert facts["side"] == "port"
    assert facts["ping"] == pytest.approx(30 / STEP_M, abs=1)
    assert abs(facts["time"] - np.datetime64("2024-05-17T09:30:15")) < np.timedelta64(100, "ms")
    assert (facts["range_m"], facts["depth_m"], facts["height_m"]) == pytest.approx((11, 10, 0.8), abs=0.12)


def test_a_mask_holds_for_every_pass_of_a_recording():
    mask = write_vector("mask.gpkg", [shapely.box(4, 10, 12, 30)], LOCAL.crs.to_wkt())
    source = open_source(write_xtf(sail(there_and_back())), READING)
    region = source.georef.pixels_within(read_layer(mask).geometry, LOCAL.crs)
    assert len(region.geoms) == 2
    assert region.area * 0.1**2 == pytest.approx(2 * 160, rel=0.05)
    assert source.georef.area_m2(region) == pytest.approx(160, rel=0.08)


def test_two_passes_in_one_recording_put_an_object_on_one_place():
    path = write_xtf(sail(there_and_back(apart_m=24), Block(10, 25, size=(2, 2))))
    source = open_source(path, READING)
    bright = cv2.blur(source.read((0, 0, *source.size)).values[..., 0], (5, 5)) > 195
    _, _, stats, centres = cv2.connectedComponentsWithStats(bright.astype(np.uint8))
    seen = centres[1:][stats[1:, cv2.CC_STAT_AREA] > 100] + 0.5
    assert pytest.approx(np.array([(10, 25)] * 2), abs=0.3) == to_local(*source.georef.to_lonlat(seen).T).T


def test_the_waterfall_leads_from_a_pixel_to_the_map():
    result = api.waterfall(write_xtf(sail(straight(heading=90), Block(30, -12))), output="line.png")
    index, grey = json.loads(Path(result["index"]).read_text()), cv2.imread("line.png", cv2.IMREAD_GRAYSCALE)
    row, column = np.argwhere(cv2.blur(grey, (5, 5)) > 195).mean(axis=0)
    assert grey[:, index["nadir_px"] - 80 : index["nadir_px"] + 80].mean() < 20  # the water column
    at = {name: values[round(row)] for name, values in index.items() if isinstance(values, list)}
    ground_m = np.sqrt(((column - index["nadir_px"]) * index["sample_m"]) ** 2 - at["altitude_starboard_m"] ** 2)
    heading = np.radians(at["heading_deg"])
    place = to_local(at["x"] + ground_m * np.cos(heading), at["y"] - ground_m * np.sin(heading), index["crs"])
    assert column > index["nadir_px"]
    assert place == pytest.approx((30, -12), abs=0.3)


def scotsman_in(stored):
    best = stored.candidates.rows(slice(1))
    assert Geod(ellps="WGS84").inv(best["lon"][0], best["lat"][0], -68.82806, 48.44574)[2] < 8
    return best


def test_the_scotsman_is_found_and_shown_with_the_settings_of_the_search(data):
    stored = detect(data / "sonar-xtf-scotsman", "sonar-wreck", offset_forward=1)
    best = scotsman_in(stored)
    assert (best["side"][0], best["time"][0][:16]) == ("starboard", "2013-09-10T21:13")
    assert best["length_m"][0] > 14
    assert stored.track["length_m"].sum() == pytest.approx(55, abs=3)
    assert stored.record["inputs"]["scotsman-iver2.xtf"]["picture"] == "out.mosaic.tif"
    assert Path("out.mosaic.tif").is_file()
    with Sources(source_paths(stored.record, "out.gpkg"), stored.record) as sources:
        assert sources.raster("scotsman-iver2.xtf").reading.sonar.forward_m == 1
        assert sources.snapshot(best, 0).std() > 20


def test_the_scotsmans_place_is_not_searched_when_its_pings_are_missing(data):
    path = data / "sonar-xtf-scotsman" / "scotsman-iver2.xtf"
    line = read_line(path, None, READING.sonar)
    pings = line.places["ping"][np.searchsorted(line.places["along_m"], [24, 43])]
    start, stop = line.recording.sides["offset"].min(axis=0)[pings] - 320  # the two headers before the samples
    Path("cut.xtf").write_bytes(path.read_bytes()[:start] + path.read_bytes()[stop:])
    for recording, seen in ((path, True), ("cut.xtf", False)):
        coverage = read_layer(api.quality(recording, output="seen.gpkg", gsd=0.1, overwrite=True)["output"])
        assert shapely.intersects_xy(coverage.in_crs(CRS(4326)).geometry, -68.82806, 48.44574).any() == seen


def test_a_hole_in_a_recording_is_neither_searched_nor_a_wreck(data):
    stored = detect(data.parent / "cases" / "xtf-missing-pings", "sonar-wreck")
    assert not len(stored.candidates)
    assert stored.coverage["area_m2"].sum() == pytest.approx(970, rel=0.05)


def test_ground_that_one_pass_saw_well_does_not_count_as_poor_for_another():
    files = [write_xtf(sail(straight(start=(east, 0))), f"{east}.xtf") for east in (0, 10)]
    alone, both = (grade_shares(detect(given, gsd=0.1).coverage) for given in (files[0], files))
    assert alone["poor"] > 0.06 and both["poor"] < 0.01 and sum(both.values()) == pytest.approx(1)


@pytest.mark.parametrize("sample_m, echo", [(0.019, 1), (0.019, 3), (0.0125, 1), (0.03, 1)])
def test_a_humminbird_with_another_sample_size_is_noticed(sample_m, echo, said):
    recording = write_humminbird(sail(straight(30), range_m=15), sample_m=sample_m, followed_echo=echo)
    api.mosaic(recording, output="m.tif", gsd=0.1)
    advised_m = [float(size) for size in re.findall(r"--sample-size (0\.\d+)", said.text)]
    assert advised_m == pytest.approx([] if sample_m == 0.019 else [sample_m], rel=0.05)


@pytest.mark.parametrize("imagery, warned", [("sonar", False), ("", False), ("aerial", True), ("terrain", True)])
def test_a_model_for_other_imagery_is_warned_of(imagery, warned, said):
    detect(write_xtf(sail(straight(10))), faultless(imagery=imagery), gsd=0.2)
    assert ("another kind of imagery" in said.text) == warned


@pytest.mark.parametrize(
    "bias_deg, towed_m, expected_m",
    [(0, None, 15 * np.radians(5)), (18, None, 15 * np.radians(18.7)), (0, 20, np.hypot(4, 15 * np.radians(5)))],
)
def test_the_error_of_a_contact_holds_that_of_the_heading_and_the_layback(bias_deg, towed_m, expected_m):
    pings = sail(straight(heading=40))
    path = write_xtf(replace(pings, heading=pings.heading + bias_deg))
    source = open_source(path, replace(READING, sonar=SonarReading(layback_m=towed_m)))
    abeam_15_m = source.georef.centre + (150, 0)
    assert source.georef.extra_error_m(abeam_15_m[None]) == pytest.approx([expected_m], rel=0.03)
