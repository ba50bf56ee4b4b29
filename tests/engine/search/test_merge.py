import cv2
import numpy as np
import pytest
import shapely
from kit import GROUND, detect, f1, on_map, painted, shade, write_raster, write_vector

from bathyscope.core.boxes import Boxes, intersection, iou, polygons, share_inside
from bathyscope.search.merge import Merged, merge
from bathyscope.search.scales import across_scales, confirmed
from bathyscope.search.tiling import Tiling, cross


def bounds(image, count):
    found = (cv2.boundingRect((image == shade(index)).astype(np.uint8)) for index in range(count))
    return [(x, y, x + width, y + height) for x, y, width, height in found if width]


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


@pytest.mark.parametrize("seed", range(3))
def test_dense_scenes_survive_a_detector_that_jitters_and_misses(seed):
    rng = np.random.default_rng(seed)
    middles = (np.indices((22, 22)).reshape(2, -1).T + 1) * 26 + rng.uniform(-5, 5, (484, 2))
    truth = np.c_[middles, middles] + rng.uniform(9, 15, (484, 1)) * [-1, -1, 1, 1]
    tiles = cross(*[Tiling((128, 128), 0.25).spans(600, 0)] * 2, 999)[0]
    tile, item = np.nonzero(share_inside(truth[None], tiles[:, None]) > 0.25)
    seen = rng.random(len(tile)) > 0.1
    tile, item = tile[seen], item[seen]
    views = intersection(truth[item] + rng.normal(0, 1.2, (len(item), 4)), tiles[tile])
    merged = merge("nmm", Boxes(views, rng.uniform(0.4, 0.9, len(item)), item * 0), tile, tiles, 0.5, False).boxes
    hits = (iou(merged.xyxy[:, None], truth[None]) > 0.5).any(axis=0).sum()
    assert len(merged) == pytest.approx(len(set(item)), rel=0.01)
    assert hits > 0.95 * len(merged)  # of a few, only a sliver was seen


@pytest.mark.parametrize("oriented", [False, True])
def test_slanted_neighbours_at_a_seam_are_not_cross_joined(oriented):
    bar = shapely.affinity.rotate(shapely.box(50, 60, 170, 70), 45)
    bars = np.array([bar, shapely.affinity.translate(bar, 10, -10)])
    tiles = cross(Tiling((128, 128), 0.2).spans(230, 0), np.array([[0, 128, 0, 128]]), 999)[0]
    pieces = shapely.intersection(bars[None], polygons(tiles)[:, None]).ravel()
    views = Boxes(shapely.bounds(pieces), [0.9, 0.8, 0.8, 0.9], [0] * 4, pieces)
    shapes = merge("nmm", views, np.array([0, 0, 1, 1]), tiles, 0.5, oriented).boxes.shape
    assert len(shapes) == 2
    assert (shapely.area(shapely.symmetric_difference(shapes[:, None], bars[None])).min(axis=0) < 0.1 * bar.area).all()


def test_suppression_under_a_mask_keeps_no_cut_piece():
    box = (95, 40, 120, 70)
    raster, mask = write_raster("a.tif", painted((400, 128), [box])), write_vector("m.gpkg", on_map([0, 0, 300, 128]))
    assert f1(detect(raster, merge="nms", mask=mask), [box]) == 1


def test_what_two_scales_agree_on_is_averaged_and_outranks_what_one_shows():
    fine = Merged(Boxes([(0, 0, 100, 40), (300, 0, 340, 40)], [0.7, 0.8], [0, 0]), np.ones(2, int))
    coarse = Merged(Boxes([(4, 0, 104, 40)], [0.7], [0]), np.ones(1, int))
    boxes = confirmed(across_scales([fine, coarse]), [fine, coarse], oriented=False).boxes.strongest_first()
    assert boxes.score == pytest.approx([0.7, 0.48])
    assert boxes.xyxy == pytest.approx(np.array([(2, 0, 102, 40), (300, 0, 340, 40)]))
    assert boxes.spread == pytest.approx([1.73 * 2, 0], abs=0.01)
