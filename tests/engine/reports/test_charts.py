import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from kit import quick

from bathyscope.reports.charts import MOST_POINTS, Axis, Chart, Series


@quick
@given(st.floats(-1e3, 1e3), st.floats(1e-2, 1e6))
def test_an_axis_has_a_few_ticks_and_all_lie_on_it(low, length):
    axis = Axis("x", low, low + length)
    shares = axis.share(axis.ticks())
    assert 2 <= len(shares) <= 6 and shares.min() > -1e-6 and shares.max() < 1 + 1e-6


def test_points_are_drawn_upright_without_the_unknown_ones():
    points = np.array([[0, 0], [5, np.nan], [10, 0.5]])
    chart = Chart(Axis("step", high=10), Axis("rate"), [])
    assert chart.path(Series("line", points)) == "M0.0,260.0L260.0,130.0"
    assert chart.path(Series("dots", points, as_dots=True)) == "M0.0,260.0h0M260.0,130.0h0"


def test_a_long_series_is_thinned_and_keeps_its_end():
    values = np.linspace(0, 1, 100_000)
    path = Chart(Axis("x"), Axis("y"), []).path(Series("line", np.c_[values, values]))
    assert path.count(",") == MOST_POINTS and path.endswith("L260.0,0.0")
