from pathlib import Path

import numpy as np
import pytest
from affine import Affine
from analyst import edit
from kit import NORTH, WEST, detect, faultless, painted, write_raster

from bathyscope import api
from bathyscope.errors import SettingsError
from bathyscope.results.store import read_result

STAYS, GOES, FALSE, UNSEEN_NOW, COMES, UNSEEN_THEN = ((x, 20, x + 20, 30) for x in (210, 300, 390, 20, 480, 680))


def scene(name, left, boxes, off_m=0):
    """600 px of one strip of bed."""
    image = painted((800, 60), boxes)[:, left : left + 600]
    return write_raster(name, image, transform=Affine(0.1, 0, WEST + left / 10 + off_m, 0, -0.1, NORTH))


@pytest.mark.parametrize("output", ["now.gpkg", "now.geojson"])
def test_changes_are_marked_only_where_both_searches_saw_the_place(output):
    detect(scene("then.tif", 0, [STAYS, GOES, FALSE, UNSEEN_NOW]), output="then.gpkg", accuracy=2)
    then = read_result("then.gpkg").candidates
    edit(Path("then.gpkg"), 1 + then["px_xmin"].tolist().index(FALSE[0]), status="rejected")
    image = scene("now.tif", 200, [STAYS, COMES, UNSEEN_THEN], off_m=-2.5)
    result = api.detect(image, model=faultless(), output=output, earlier="then.gpkg", accuracy=2)
    now = read_result(output)
    assert now.candidates["change"].tolist() == ["still_there", "new", None]
    assert (now.gone["px_xmin"].tolist(), now.gone["change"].tolist()) == ([GOES[0]], ["gone"])
    assert "1 new, 1 still there, 1 gone. 1 cannot be compared." in result["message"]
    assert (result["count"], len(read_result(result["gone"]).candidates)) == (3, 1)
    assert detect(image, output=output).gone is None


def test_a_search_that_could_not_have_found_an_object_does_not_call_it_gone():
    detect(scene("then.tif", 0, [GOES]), output="then.gpkg")
    image = scene("now.tif", 0, [])
    assert len(detect(image, earlier="then.gpkg").gone) == 1
    assert len(detect(image, earlier="then.gpkg", classes="crab").gone) == 0
    assert len(detect(image, earlier="then.gpkg", confidence=0.99).gone) == 0
    with pytest.raises(SettingsError, match="on the map"):
        detect(write_raster("plain.tif", np.zeros((50, 50), np.uint8) + 9, crs=None), earlier="then.gpkg")


def test_an_object_near_one_that_went_is_new_where_the_others_show_how_the_maps_lie():
    stay = [(x, 20, x + 10, 30) for x in (20, 250, 520)]
    detect(scene("then.tif", 0, [*stay, (330, 20, 340, 30)]), output="then.gpkg")
    now = detect(scene("now.tif", 0, [*stay, (400, 20, 410, 30)], off_m=3), earlier="then.gpkg")
    assert now.candidates["change"].tolist() == ["still_there"] * 3 + ["new"]
    assert now.gone["px_xmin"].tolist() == [330]


def test_a_small_object_beside_a_long_one_that_went_is_new():
    stay = [(x, 20, x + 10, 30) for x in (20, 150, 520, 570)]
    detect(scene("then.tif", 0, [*stay, (300, 20, 400, 30)]), output="then.gpkg")
    now = detect(scene("now.tif", 0, [*stay, (385, 35, 425, 45)]), earlier="then.gpkg")
    assert now.candidates["change"].tolist() == ["still_there"] * 4 + ["new"] and len(now.gone) == 1
