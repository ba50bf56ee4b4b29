import numpy as np
import pytest
import shapely
from followup_kit import planned
from kit import NORTH, WEST, write_vector

from bathyscope import api
from bathyscope.errors import LimitError


@pytest.mark.parametrize("coverage", ["100", "200"])
def test_search_lines_cover_a_bay(coverage):
    headland = shapely.Point(WEST + 900, NORTH).buffer(400)
    bay = shapely.affinity.rotate(shapely.box(WEST, NORTH, WEST + 2000, NORTH + 700) - headland, 25)
    api.lines(write_vector("bay.geojson", [bay]), coverage=coverage, output="plan.gpkg")
    points = shapely.points(np.random.default_rng(0).uniform(bay.bounds[:2], bay.bounds[2:], (3000, 2)))
    swaths = shapely.buffer(planned().geometry, 40.01, cap_style="flat")
    looks = shapely.contains(swaths[:, None], points[shapely.contains(bay, points)]).sum(axis=0)
    assert looks.min() == int(coverage) // 100
    assert shapely.length(planned().geometry).sum() < 1.35 * int(coverage) / 100 * bay.area / 80


def test_an_area_that_needs_too_many_lines_is_refused():
    sea = write_vector("sea.geojson", [shapely.box(WEST, NORTH, WEST + 1e5, NORTH + 1e5)])
    with pytest.raises(LimitError, match="limit is 10,000"):
        api.lines(sea, range=2, output="plan.gpx")
