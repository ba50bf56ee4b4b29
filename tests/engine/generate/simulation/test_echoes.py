import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit import quick

from bathyscope.generate.simulation.acoustics import Geometry
from bathyscope.generate.simulation.beds import Bed
from bathyscope.generate.simulation.echoes import Thing, listen
from bathyscope.generate.simulation.shapes import Shape, bounds

BLOCK = np.ones((4, 6), np.float32)


def heard_of(thing, altitude, ground, slant=False):
    """With the far edge of the thing at this ground range."""
    geometry = Geometry(np.full((4, 1), altitude, np.float32), slant=slant)
    return listen(Bed.flat((4, 520)), [thing], geometry, (ground - 6, ground), np.random.default_rng(0))


@quick
@given(st.floats(40, 120), st.floats(0.05, 0.3), st.integers(120, 300), st.booleans())
def test_a_shadow_ends_where_height_range_and_altitude_say(altitude, share, ground, slant):
    side = heard_of(Thing(Shape.solid(BLOCK * share * altitude), BLOCK), altitude, ground, slant)
    end = ground / (1 - share)
    end = np.hypot(end, altitude) if slant else end
    dark = np.flatnonzero(side.bed[2, :500] < 0.3)
    assert dark[-1] + 1 == pytest.approx(end, abs=1.5)
    assert side.bed[2, int(end) + 4 : 500] == pytest.approx(1, abs=0.05)
    assert (side.bed[2, : int(altitude) - 1].max() < 1e-3) == slant
    assert side.objects[2].max() > 1.5


def test_a_label_holds_the_echo_and_not_the_shadow():
    side = heard_of(Thing(Shape.solid(BLOCK * 20), BLOCK, "wreck"), altitude=80, ground=200)
    x0, _, x1, _ = bounds(side.targets[0].points)
    assert x0 == pytest.approx(np.sqrt(194**2 + 60**2 - 80**2), abs=1)
    assert x1 - x0 == pytest.approx(6, abs=0.5)


def test_a_figure_that_gives_no_echo_is_labelled_on_its_shadow():
    figure = Thing(Shape.solid(BLOCK, lift=20), BLOCK * 1e-3, "person", only_a_shadow=True)
    side = heard_of(figure, altitude=80, ground=200)
    x, y = side.targets[0].points.astype(int).T
    assert x.min() > 210 and side.bed[y, x].mean() < 0.3
