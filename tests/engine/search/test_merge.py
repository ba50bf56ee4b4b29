from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from kit import GROUND, detect, f1, painted, quick, shade, write_raster

from bathyscope.core.boxes import Boxes, iou, polygons, suppress, touching
from bathyscope.search.merge import Merged, across_scales, merge
from bathyscope.search.plan import tiles_over
from bathyscope.search.tiling import Tiling, cross


def bounds(image, count):
    found = (cv2.boundingRect((image == shade(index)).astype(np.uint8)) for index in range(count))
    return [(x, y, x + width, y + height) for x, y, width, height in found if width]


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
@given(st.integers(0, 10**6), st.integers(0, 300))
def test_suppression_and_touching_agree_with_trying_every_pair(seed, count):
    rng = np.random.default_rng(seed)
    corner = rng.uniform(0, 200, (count, 2))
    boxes = Boxes(np.c_[corner, corner + rng.uniform(1, 40, (count, 2))], rng.random(count), rng.integers(0, 2, count))
    overlap, kept = iou(boxes.xyxy[:, None], boxes.xyxy[None]), []
    for row in np.argsort(-boxes.score):
        if all(overlap[row, other] <= 0.3 or boxes.label[row] != boxes.label[other] for other in kept):
            kept.append(row)
    assert suppress(boxes, 0.3).tolist() == kept
    assert set(zip(*touching(boxes.xyxy, boxes.xyxy), strict=True)) == set(zip(*np.nonzero(overlap), strict=True))


@pytest.mark.parametrize("overlap", [0, 0.2, 0.5])
@pytest.mark.parametrize("seed", range(4))
def test_objects_several_tiles_long_come_out_whole(seed, overlap):
    rng = np.random.default_rng(seed)
    image = np.full((700 + seed * 13, 900 + seed * 29), GROUND, np.uint8)
    for index in range(6):
        centre = (rng.uniform(300, 600), 70 + index * 112 + rng.uniform(-8, 8))
        cv2.ellipse(
            image,
            (centre, (rng.uniform(250, 520), rng.uniform(15, 45)), rng.uniform(-5, 5)),
            int(shade(index)),
            -1,
        )
    image = image.T if seed % 2 else image
    assert f1(detect(write_raster("long.tif", image), overlap=overlap), bounds(image, 6)) == 1


def test_dense_overlapping_clusters_stay_apart_wherever_the_grid_falls():
    scores = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        image = np.full((330 + 7 * seed, 350 + 11 * seed), GROUND, np.uint8)
        for index, centre in enumerate(
            np.repeat(rng.uniform(70, 270, (5, 2)), 10, axis=0) + rng.normal(0, 22, (50, 2))
        ):
            cv2.circle(image, centre.astype(int).tolist(), int(rng.integers(8, 14)), int(shade(index)), -1)
        scores.append(f1(detect(write_raster("dense.tif", image)), bounds(image, 50)))
    assert np.mean(scores) >= 0.99


def test_the_other_merges_leave_a_long_object_in_pieces():
    raster = write_raster("bar.tif", painted((500, 128), [(20, 40, 480, 70), (105, 90, 125, 110)]))
    counts = {merge: len(detect(raster, merge=merge).candidates) for merge in ("nmm", "nms", "sahi", "none")}
    assert counts == {"nmm": 2, "nms": 6, "sahi": 6, "none": 7}
    assert sorted(detect(raster).candidates["views"]) == [2, 5]


def test_across_scales_a_whole_takes_in_its_parts_but_a_faint_one_does_not():
    def scale(box, score):
        return Merged(Boxes([box], [score], [0]), np.ones(1, int))

    part = scale((0, 0, 50, 30), 0.8)
    whole = across_scales([part, scale((0, 0, 200, 40), 0.7)]).boxes
    assert (whole.xyxy.tolist(), whole.score.tolist()) == ([[0, 0, 200, 40]], [0.8])
    assert across_scales([part, scale((0, 0, 200, 40), 0.1)]).boxes.score.tolist() == [0.8]


@pytest.mark.parametrize("oriented", [False, True])
def test_a_shape_over_several_tiles_keeps_its_shape(oriented):
    hull = shapely.affinity.rotate(shapely.box(20, 130, 380, 160), 30)
    tiles = cross(*[Tiling((128, 128), 0.2).spans(400, 0)] * 2, 999)[0]
    pieces = shapely.intersection(hull, polygons(tiles))
    seen = np.flatnonzero(shapely.area(pieces) > 20)
    views = Boxes(shapely.bounds(pieces[seen]), np.full(len(seen), 0.9), seen * 0, pieces[seen])
    (shape,) = merge("nmm", views, seen, tiles, 0.5, oriented).boxes.shape
    assert shape.symmetric_difference(hull).area < 0.01 * hull.area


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
