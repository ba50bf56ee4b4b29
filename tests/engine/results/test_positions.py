"""The position error, and the matching and joining that rest on it."""

import numpy as np
import pytest
import shapely
from affine import Affine
from kit import NORTH, WEST, detect, faultless, on_map, painted, write_raster, write_vector

from bathyscope.core.geodesy import WGS84, moved_m
from bathyscope.results.fields import blank
from bathyscope.results.imagery import snapshots
from bathyscope.results.pairing import MOST_PAIRS, near_pairs
from bathyscope.results.passes import one_list, other_passes
from bathyscope.vector.layer import Layer

GRID = [(x, y, x + 4, y + 4) for y in range(10, 170, 40) for x in range(10, 250, 40)]  # 24 discs, 4 m apart


def shifted(name, boxes, east_m):
    return write_raster(name, painted((260, 180), boxes), transform=Affine(0.1, 0, WEST + east_m, 0, -0.1, NORTH))


def test_the_error_always_holds_the_accuracy_of_the_imagery():
    image, model = shifted("a.tif", [(30, 40, 70, 50)], 0), faultless(error_px=3.0, error_share=0.1)
    given, assumed = detect(image, model, accuracy=1.2).candidates, detect(image, model).candidates
    assert [*given["fit_err_m"], *given["pos_err_m"]] == pytest.approx([0.5, 1.3], abs=0.001)
    assert [*assumed["fit_err_m"], *assumed["pos_err_m"]] == pytest.approx([0.5, np.hypot(10, 0.5)], abs=0.001)


def test_references_are_matched_rightly_though_a_neighbour_is_nearer():
    names = [str(box) for box in GRID]
    reference = write_vector("known.gpkg", shapely.centroid(on_map(GRID)), id=names)
    found = detect(shifted("a.tif", GRID, 3), reference=reference, accuracy=5).candidates
    assert found["ref_id"].tolist() == names
    assert found["dev_e_m"] == pytest.approx(3, abs=0.01)
    assert detect(shifted("b.tif", GRID[:1], 3), reference=reference, accuracy=0.5).candidates["ref_id"][0] != names[0]


def test_passes_are_joined_rightly_though_a_neighbour_is_nearer():
    stored = detect([shifted("a.tif", GRID, 0), shifted("b.tif", GRID, 3)], accuracy=3)
    owner, passes = other_passes(stored.candidates)
    assert (owner.tolist(), set(passes["source"])) == (list(range(24)), {"b.tif"})
    assert passes["px_xmin"] == pytest.approx(stored.candidates["px_xmin"])
    pictures = [(one.row, one.number, one.sighting.source) for one in snapshots(stored, "out.gpkg", (), print)]
    assert pictures == [(row, number, name) for number, name in enumerate(("a.tif", "b.tif")) for row in range(24)]


@pytest.mark.parametrize(
    ("box", "accuracy", "count"), [((30, 40, 50, 50), 3, 1), ((30, 40, 50, 50), 1, 2), ((0, 40, 90, 50), 3, 2)]
)
def test_passes_are_joined_within_their_errors_and_only_if_alike_in_size(box, accuracy, count):
    inputs = [shifted("a.tif", [(30, 40, 50, 50)], 0), shifted("b.tif", [(box[0] + 5, 40, box[2] + 5, 50)], 3.5)]
    assert len(detect(inputs, accuracy=accuracy).candidates) == count


def test_a_crowd_within_the_error_does_not_give_every_pair():
    places = moved_m(np.array([18.0, 54.0]), np.random.default_rng(0).uniform(0, 30, (6000, 2)))
    here, there = near_pairs(places, places, np.full(len(places), 14.0))
    assert len(here) < 2 * MOST_PAIRS
    assert (here == there).sum() == len(places)


def test_two_legs_of_one_recording_are_two_passes_and_neighbours_in_one_leg_are_not():
    north_m, pings = np.array([0.0, 3, 0.5]), np.array([100.0, 130, 9000])
    lon, lat = moved_m(np.array([18.0, 54.0]), np.c_[0 * north_m, north_m]).T
    same = {"px_xmin": 0, "px_xmax": 10, "length_m": 2, "pos_err_m": 5, "truncated": 0, "passes": 1, "views": 1}
    columns = blank(3) | {name: np.full(3, value, float) for name, value in same.items()}
    columns |= {"lon": lon, "lat": lat, "ping": pings, "px_ymin": pings, "px_ymax": pings + 20}
    columns |= {"source": np.full(3, "day.sl2", object), "confidence": np.array([0.9, 0.8, 0.7])}
    coverage = Layer(np.array([shapely.box(17, 53, 19, 55)]), {"source": columns["source"][:1]}, WGS84)
    joined = one_list([Layer(shapely.points(lon, lat), columns, WGS84)], coverage, None)
    assert (joined["passes"].tolist(), other_passes(joined)[1]["ping"].tolist()) == ([2, 1], [9000])


def test_the_error_of_a_joined_candidate_reaches_its_farthest_pass():
    passes = [shifted(f"{east_m}.tif", [(100, 40, 140, 50)], east_m) for east_m in (0, 4)]
    joined = detect(passes, accuracy=1, pass_distance=5).candidates
    assert (joined["passes"].tolist(), joined["pos_err_m"].tolist()) == ([2], [pytest.approx(4, abs=0.01)])
