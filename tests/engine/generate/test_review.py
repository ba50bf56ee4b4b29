from pathlib import Path

import numpy as np
import pytest
import shapely
from affine import Affine
from analyst import edit
from kit import TRANSFORM, detect, on_map, painted, write_raster

from bathyscope.datasets.sample import Sample
from bathyscope.generate.pieces import labelled_pieces
from bathyscope.generate.review import read_review
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading


def test_a_review_holds_each_box_and_class_as_the_analyst_left_it():
    detect(write_raster("a.tif", painted((300, 100), [(x, 10, x + 20, 30) for x in (10, 60, 110, 160)])))
    edit("out.gpkg", 1, status="confirmed", label="crab", geom=on_map((15, 40, 45, 80))[0])
    edit("out.gpkg", 2, status="confirmed", geom=shapely.affinity.rotate(on_map((50, 40, 90, 50))[0], 30))
    edit("out.gpkg", 3, status="rejected")
    result = read_result("out.gpkg")
    with Sources(source_paths(result.record, "out.gpkg"), result.record) as sources:
        review = read_review(result.candidates, sources, done=())
    (sample,) = review.as_dataset().samples
    assert sample.names == ["crab", "shape"] and sample.boxes[0] == pytest.approx((15, 40, 45, 80), abs=0.01)
    assert np.isnan(sample.corners[0]).all() and shapely.Polygon(sample.corners[1]).area == pytest.approx(400)
    assert (sample.rejected, sample.ignored.tolist()) == (((110, 10, 130, 30),), [[160, 10, 180, 30]])
    assert review.without(review.decisions[:2]).as_dataset().samples[0].names == []


def test_a_box_that_is_upright_in_a_picture_that_lies_turned_on_the_map_is_no_oriented_label():
    detect(write_raster("a.tif", painted((300, 100), [(10, 10, 60, 30)]), transform=TRANSFORM @ Affine.rotation(30)))
    edit("out.gpkg", 1, status="confirmed")
    result = read_result("out.gpkg")
    with Sources(source_paths(result.record, "out.gpkg"), result.record) as sources:
        (sample,) = read_review(result.candidates, sources, done=()).as_dataset().samples
    assert sample.boxes[0] == pytest.approx((10, 10, 60, 30), abs=0.01) and np.isnan(sample.corners[0]).all()


@pytest.mark.parametrize("bands, channels", [(None, 3), ("5,1,3", 3), ("4", 1), ("2,3,1", 1), ("2", 3)])
def test_a_piece_reads_with_the_same_bands_as_its_source_did(bands, channels):
    write_raster("a.tif", np.random.default_rng(0).integers(1, 255, (40, 50, 5), np.uint8))
    with open_source("a.tif", Reading(channels, bands)) as source:
        (piece,) = labelled_pieces(source, Sample(Path("a.tif"), ()), 64, Path("pieces"))
        wanted = source.read((0, 0, 50, 40)).values
    with open_source(piece.path, Reading(channels, bands)) as again:
        assert (again.read((0, 0, 50, 40)).values == wanted).all()
