from pathlib import Path

import numpy as np
import pytest
import shapely
from followup_kit import hull, lines_for, planned, scattered, write_contacts
from kit import NORTH, WEST, write_vector

from bathyscope import api
from bathyscope.followup.geometry import turn_deg
from bathyscope.vector.files import read_layer


def plan(**options):
    result = api.followup("found.gpkg", output="plan.gpkg", overwrite=True, **options)
    return result, planned()


def shows_well(line, ground, range_m=50):
    return line.distance(ground) > 0.199 * range_m and line.buffer(0.901 * range_m, cap_style="flat").contains(ground)


@pytest.mark.parametrize("options", [{}, {"current": 70}, {"range": 100, "offset": 5}])
def test_each_target_lies_in_the_usable_band_on_both_sides(options):
    targets = write_contacts(scattered(45, 900), label=["wreck", "person", "person"] * 15)
    _, lines = plan(**options)
    for number, (name, shape) in enumerate(targets.items()):
        own = lines_for(lines, name).geometry
        assert len(own) == (4 if number % 3 == 0 and "current" not in options else 2)
        assert all(shows_well(line, shape.buffer(3), options.get("range", 50)) for line in own)
        assert shapely.union_all(own).convex_hull.contains(shape)
    assert len(lines) < sum(len(names.split()) for names in lines["targets"]), "some lines are shared"
    if "current" in options:
        assert turn_deg(lines["heading"], 70).max() < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_lines_keep_clear_of_neighbours_and_of_contacts_that_are_not_visited(seed):
    contacts = write_contacts(scattered(60, 400, seed), status=["confirmed", "new"] * 30)
    result, lines = plan(status="confirmed")
    assert shapely.distance(lines.geometry[:, None], list(contacts.values())).min() > 3
    assert result["lines_over_contacts"] == 0 and "Take care" not in result["message"]


def test_a_neighbour_at_the_usual_offset_moves_the_line_unless_it_is_rejected():
    for status, passes_over in (("new", False), ("rejected", True)):
        neighbour = write_contacts([hull(0, 0), hull(25, 0)], status=["confirmed", status])["C1"]
        _, lines = plan(status="confirmed")
        assert (shapely.distance(lines.geometry, neighbour).min() < 3) == passes_over


def test_where_no_line_is_clear_the_plan_names_just_the_contacts_that_it_passes_over():
    contacts = write_contacts(scattered(120, 120))
    result, lines = plan()
    distances_m = shapely.distance(lines.geometry[:, None], list(contacts.values()))
    named = np.array([[name in (listed or "").split() for name in contacts] for listed in lines["passes_over"]])
    assert named[distances_m < 2.99].all() and not named[distances_m > 3.01].any()
    assert result["lines_over_contacts"] == named.any(axis=1).sum() > 0 and "Take care" in result["message"]
    api.followup("found.gpkg", output="plan.gpx")
    assert Path("plan.gpx").read_text().count("NOT clear of") == result["lines_over_contacts"]


@pytest.mark.parametrize("shape", [shapely.Point(WEST, NORTH), hull(0, 0, 37, 20, 4).envelope])
def test_lines_run_along_the_axis_and_past_the_whole_length(shape):
    write_contacts([shape], axis_deg=37.0, length_m=20.0, width_m=4.0)
    _, lines = plan(run_in=0)
    assert turn_deg(lines["heading"], 37).max() < 0.2
    assert all(shows_well(line, hull(0, 0, 37, 20, 4).buffer(2.9)) for line in lines.geometry)


def test_without_an_axis_the_outline_gives_the_heading():
    write_contacts([hull(0, 0, 125)])
    assert turn_deg(plan()[1]["heading"], 125).max() < 0.2


def test_a_wreck_too_large_for_the_range_is_kept_clear_and_the_needed_range_is_named(said):
    wreck = write_contacts([hull(0, 0, 0, 64, 20)], label="wreck")["C0"]
    assert shapely.distance(plan()[1].geometry, wreck).min() > 3
    assert "A range of 101 m would show the whole" in said.text
    assert all(shows_well(line, wreck.buffer(2.9), 101) for line in plan(range=101)[1].geometry)


def test_lines_are_short_across_the_antimeridian():
    write_vector("found.gpkg", shapely.points([(179.9999, -17), (-179.9999, -17.002)]), "EPSG:4326", name=["A", "B"])
    api.followup("found.gpkg", output="plan.gpkg", current=90)
    lines = read_layer("plan.gpkg|layername=lines")
    assert lines["length_m"] == pytest.approx([70] * 4, abs=0.2) and shapely.length(lines.geometry).max() < 0.01
