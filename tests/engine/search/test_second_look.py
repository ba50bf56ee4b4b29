from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import shapely
from kit import detect, f1, faultless, painted, write_raster

from bathyscope.core.boxes import Boxes
from bathyscope.inference.card import Card
from bathyscope.search.second_look import predict


class Biased:
    """Finds shade 100 however it is turned, but 2 px too far right. Finds shade 200 only where it lies flat."""

    def __init__(self, oriented):
        card = Card("compact", threshold=0.5, second_look=True)
        self.model = SimpleNamespace(card=card, size=None, oriented=oriented)
        self.pixels = 0

    def boxes_in(self, image):
        self.pixels += image.size
        shapes = []
        for shade in (100, 200):
            rows, columns = np.nonzero(image[..., 0] == shade)
            if len(rows) and (shade == 100 or np.ptp(columns) > np.ptp(rows)):
                shapes.append(shapely.oriented_envelope(shapely.multipoints(np.c_[columns + 2.5, rows + 0.5])))
        shapes = np.array(shapes, object)
        count = len(shapes)
        return Boxes(shapely.bounds(shapes), [0.8] * count, [0] * count, shapes if self.model.oriented else None)

    def __call__(self, images):
        return list(map(self.boxes_in, images))


@pytest.mark.parametrize("oriented", [False, True])
def test_the_views_are_averaged_and_their_spread_is_kept(oriented):
    image = np.zeros((1024, 1024, 1), np.uint8)
    hull = cv2.boxPoints(((700, 300), (80, 20), 30))
    cv2.fillPoly(image, [hull.round().astype(np.int32)], 100)
    image[800:810, 100:160] = 200
    predictor = Biased(oriented)
    found = predict([image], predictor)[0].strongest_first()
    assert found.score == pytest.approx([0.8, 0.6])
    middle = shapely.centroid(found.outlines()[0])
    assert (middle.x, middle.y) == pytest.approx((701, 301), abs=0.4)
    assert found.spread[0] == pytest.approx(1.73 * 3.5**0.5, rel=0.05)
    assert predictor.pixels < 1.7 * image.size
    if oriented:
        assert found.shape[0].area == pytest.approx(1600, rel=0.1)


def test_a_card_turns_it_on_for_the_whole_search():
    boxes = [(20, 30, 60, 50), (100, 150, 290, 170)]
    stored = detect(write_raster("a.tif", painted((300, 200), boxes)), faultless(second_look=True))
    assert f1(stored, boxes, least=0.99) == 1
