import os
import sys
from pathlib import Path

import pytest
import rasterio.shutil
from kit import detect, faultless, painted, write_raster

from bathyscope import api
from bathyscope.errors import IncompleteError
from bathyscope.search.journal import Journal

SCENE = painted((100, 100), [(20, 20, 50, 50)])


def test_a_folder_that_cannot_be_read_is_named_as_not_searched(monkeypatch):
    for name in ("day/open/a.tif", "day/locked/b.tif"):
        write_raster(name, SCENE)
    scandir = os.scandir

    def refusing(path="."):  # the tests may run as root, who can read anything
        if "locked" in str(path):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    with pytest.raises(IncompleteError, match="locked cannot be read") as error:
        api.detect("day", model=faultless(), output="out.gpkg")
    assert error.value.result["count"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8_is_searched():
    write_raster("day/b.png", SCENE, None, None, "PNG")
    Path(write_raster("day/a.png", SCENE, None, None, "PNG")).rename(os.fsdecode(b"day/caf\xe9.png"))
    assert sorted(detect("day").candidates["source"]) == ["b.png", "caf\\xe9.png"]


def test_a_vrt_of_other_inputs_is_no_second_pass():
    rasterio.shutil.copy(write_raster("day/a.tif", SCENE), "day/all.vrt", driver="VRT")
    found = detect("day").candidates
    assert (found["source"].tolist(), found["passes"].tolist()) == (["a.tif"], [1])


def test_a_change_behind_a_vrt_of_a_vrt_starts_the_search_afresh(monkeypatch):
    rasterio.shutil.copy(write_raster("a.tif", SCENE), "inner.vrt", driver="VRT")
    Path("outer.vrt").write_text(Path("inner.vrt").read_text().replace("a.tif", "inner.vrt"))
    model, leave = faultless(), Journal.__exit__
    monkeypatch.setattr(Journal, "__exit__", lambda journal, *_: leave(journal, KeyboardInterrupt))
    assert detect("outer.vrt", model).candidates["px_xmin"].tolist() == [20]
    write_raster("a.tif", painted((100, 100), [(60, 20, 90, 50)]))
    assert detect("outer.vrt", model, "again.gpkg").candidates["px_xmin"].tolist() == [60]


def test_the_screenshots_on_a_sonar_card_are_searched_only_when_asked_for(said):
    write_raster("card/RECORD/line.tif", SCENE)
    write_raster("card/SNAPSHOT/S00001.PNG", SCENE, None, None, "PNG")
    assert detect("card").candidates["source"].tolist() == ["line.tif"]
    assert "SNAPSHOT is left out" in said.text
    assert detect("card/SNAPSHOT", output="screens.gpkg").candidates["source"].tolist() == ["S00001.PNG"]
