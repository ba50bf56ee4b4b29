import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import quick

from bathyscope.errors import SettingsError
from bathyscope.followup.order import visiting_order


@quick
@given(st.integers(0, 1000), st.integers(1, 40))
def test_points_on_a_line_are_visited_in_turn(seed, count):
    lon = np.random.default_rng(seed).permutation(count) * 0.001 + 179.99
    points = np.c_[(lon + 180) % 360 - 180, np.full(count, 60.0)]
    assert (np.diff(lon[visiting_order(np.stack([points, points], 1), np.array([179.9, 60]))[0]]) > 0).all()


def test_parallel_lines_are_run_to_and_fro():
    ends = np.array([[(0.001 * number, 0), (0.001 * number, 0.01)] for number in (2, 0, 3, 1)])
    order, backwards = visiting_order(ends, np.zeros(2))
    assert (order.tolist(), backwards.tolist()) == ([1, 3, 0, 2], [False, True, False, True])


def test_the_way_through_many_districts_is_near_the_shortest():
    points = np.random.default_rng(0).uniform(0, 0.1, (1500, 2))
    order, _ = visiting_order(np.stack([points, points], 1), None)
    about_the_shortest = 0.7124 * 0.1 * len(points) ** 0.5  # the Beardwood-Halton-Hammersley constant
    assert sorted(order) == list(range(len(points)))
    assert np.hypot(*np.diff(points[order], axis=0).T).sum() < 1.17 * about_the_shortest


def test_a_launch_point_with_its_latitude_first_is_refused():
    ends = np.full((1, 2, 2), (21.7, 53.8))
    assert visiting_order(ends, np.array([18.6, 54.4]))[0].tolist() == [0]
    with pytest.raises(SettingsError, match=r"21\.683,53\.768"):
        visiting_order(ends, np.array([53.768, 21.683]))
