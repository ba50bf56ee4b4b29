"""The shipped model, on a hull that the simulator had no part in."""

import numpy as np
import pytest
from affine import Affine
from kit import NORTH, WEST, detect, write_raster

from bathyscope.results.imagery import snapshots


def survey(path, pixel_m=0.5, length_m=24, mast_m=0.0, sign=1):
    """A hull 2 m high that points north-east, 15 m down on a slope, 100 m east and south of the corner."""
    south, east = (np.indices((round(220 / pixel_m),) * 2) + 0.5) * pixel_m - 100
    along, across = (east - south) / 2**0.5 / (length_m / 2), (east + south) / 2**0.5 / (length_m / 8)
    hull = (along > -1) & (np.abs(across) < 1 - along.clip(0) ** 3)
    heights = -15 + 0.01 * east + np.random.default_rng(0).normal(0, 0.02, east.shape) + 2 * hull
    heights[np.hypot(east, south) < pixel_m] += mast_m
    write_raster(path, (sign * heights).astype(np.float32), transform=Affine(pixel_m, 0, WEST, 0, -pixel_m, NORTH))
    return path


@pytest.mark.parametrize(("pixel_m", "length_m"), [(0.25, 14), (0.5, 24), (2, 40), (1, 120)])
def test_a_grid_needs_no_option(pixel_m, length_m):
    found = detect(survey("grid.tif", pixel_m, length_m), "bathy-wreck").candidates
    assert len(found) == 1
    middle = found.geometry[0].centroid
    assert np.hypot(middle.x - WEST - 100, middle.y - NORTH + 100) < found["fit_err_m"][0] + 0.05 * length_m
    assert found["length_m"][0] == pytest.approx(length_m, rel=0.2)
    assert found["axis_deg"][0] == pytest.approx(45, abs=10)
    assert (found["height_m"][0], found["depth_m"][0]) == pytest.approx((2, 15), abs=0.15)
    assert found["shoalest_m"][0] == pytest.approx(13 - 0.0035 * length_m, abs=0.1)


def test_two_surveys_give_the_shoaler_least_depth():
    for masts_m in ((0, 0.5), (0.5, 0)):
        inputs = [survey(f"{name}.tif", mast_m=mast_m) for name, mast_m in zip("ab", masts_m, strict=True)]
        found = detect(inputs, "bathy-wreck").candidates
        assert found["shoalest_m"].tolist() == pytest.approx([12.5], abs=0.06)


def test_the_report_shades_a_grid_of_depths_as_one_of_heights():
    pictures = []
    for sign, vertical in ((1, None), (-1, "depth-m")):
        stored = detect(survey(f"{sign}.tif", sign=sign), "bathy-wreck", f"{sign}.gpkg", vertical=vertical)
        (snapshot,) = snapshots(stored, f"{sign}.gpkg", (), lambda share: None)
        pictures.append(snapshot.picture)
    assert (pictures[0] == pictures[1]).all()
    assert np.median(pictures[0]) > 170  # level ground in the sun; local relief would be middle grey
