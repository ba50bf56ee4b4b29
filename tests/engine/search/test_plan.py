from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from kit import detect, quick, write_raster, write_vector
from lake import FINE

from bathyscope.core.boxes import polygons
from bathyscope.core.geodesy import lengths
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.search.plan import tiles_over
from bathyscope.search.tiling import Tiling


@quick
@given(st.integers(1, 5000), st.integers(32, 1024), st.floats(0, 0.9), st.sampled_from([None, 32]))
def test_tiles_cover_every_pixel_and_cores_count_it_once(length, tile, overlap, shrink):
    tile -= tile % (shrink or 1)
    spans = Tiling((tile, tile), overlap, shrink).spans(length, 0)
    assert (spans[0, 2], spans[-1, 3]) == (0, length)
    assert (spans[1:, 2] == spans[:-1, 3]).all()
    assert ((spans[:, 0] <= spans[:, 2]) & (spans[:, 3] <= spans[:, 1]) & (spans[:, 1] <= length)).all()
    assert len(set(-((spans[:, 0] - spans[:, 1]) // (shrink or 1)))) == 1 and not (spans[:, 0] % (shrink or 1)).any()


@quick
@given(st.integers(0, 10**6), st.sampled_from([None, 32]), st.floats(0, 0.3))
def test_tiles_fitted_to_a_mask_cover_it_and_show_its_objects_whole(seed, shrink, overlap):
    rng, tiling = np.random.default_rng(seed), Tiling((1024, 1024), overlap, shrink)
    size = rng.integers(50, 9000, 2)
    points = rng.uniform(0, 1, (rng.integers(2, 5), 2)) * size
    region = shapely.LineString(points).buffer(rng.uniform(1, 300)) & shapely.box(0, 0, *size)
    tiles, cores = tiles_over(region, SimpleNamespace(size=size.tolist(), step=(1, 1), swath_px=10**6), tiling)
    assert shapely.union_all(polygons(cores)).covers(region) and (tiles >= 0).all() and (tiles[:, 2:] <= size).all()
    half = max(0, overlap * 512 - 1)
    objects = (np.tile(shapely.get_coordinates(region), 2) + [-half, -half, half, half]).clip(0, np.tile(size, 2))
    assert all(((tiles[:, :2] <= box[:2]) & (tiles[:, 2:] >= box[2:])).all(axis=1).any() for box in objects)


def test_a_small_mask_finds_what_the_whole_search_finds_there():
    image, _, discs = lake_with_discs((2600, 2200), 150, seed=4)
    raster = write_raster("lake.tif", image, transform=FINE, tiled=True)
    river = shapely.LineString([FINE @ (700, 100), FINE @ (2500, 2100)]).buffer(8)
    whole = detect(raster, "bottom-disc").candidates.centres()
    part = detect(raster, "bottom-disc", mask=write_vector("river.gpkg", [river]))
    inside = whole[shapely.contains_xy(river, *whole.T)]
    assert len(whole) == len(discs) and len(part.candidates) == len(inside) > 15
    assert lengths(inside[:, None] - part.candidates.centres()).min(axis=1).max() < 0.0125
    assert shapely.union_all(part.coverage.geometry).area == pytest.approx(
        (river & shapely.box(*(FINE @ (0, 2200)), *(FINE @ (2600, 0)))).area
    )


def test_small_areas_far_apart_cost_only_their_own_tiles():
    places = shapely.points([(500, 500), (8_000_000, 9_000_000)])
    grid = SimpleNamespace(size=(10**7, 10**7), step=(1, 1), swath_px=10**6)
    tiles, cores = tiles_over(shapely.union_all(shapely.buffer(places, 200)), grid, Tiling((640, 640), 0.2))
    assert len(tiles) <= 8 and shapely.union_all(shapely.box(*cores.T)).covers(shapely.buffer(places, 200)).all()
