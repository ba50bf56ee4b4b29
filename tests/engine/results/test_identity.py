import shutil
from pathlib import Path

import pytest
from kit import detect, faultless, painted, write_raster

from bathyscope.core.pictures import save
from bathyscope.results.identity import same_sources
from bathyscope.results.imagery import source_paths
from bathyscope.results.store import read_result


def found(result, *imagery):
    paths = source_paths(read_result(result).record, result, imagery)
    return {name: path.resolve().relative_to(Path.cwd()).as_posix() for name, path in paths.items()}


@pytest.fixture
def photos():
    for height, day in enumerate(("monday", "tuesday"), 60):
        save(Path(f"project/photos/{day}/IMG.png"), painted((60, height), [(10, 10, 30, 20)]))
    return "project/photos"


@pytest.mark.parametrize("name", ["out.gpkg", "out.geojson"])
def test_a_result_finds_its_imagery_when_either_or_both_are_moved(photos, name):
    detect(photos, output=f"project/results/{name}")
    shutil.copytree("project/results", "alone")
    assert found(f"alone/{name}")["monday/IMG.png"] == "project/photos/monday/IMG.png"
    shutil.copytree("project", "deep/copy")
    assert found(f"deep/copy/results/{name}")["tuesday/IMG.png"] == "deep/copy/photos/tuesday/IMG.png"
    shutil.rmtree("project")
    assert found(f"alone/{name}") == {}


def test_given_imagery_is_known_by_its_content(photos):
    detect(photos)
    Path("card").mkdir()
    Path(photos, "monday").rename("card/tuesday")
    Path(photos, "tuesday/IMG.png").rename("card/renamed.png")
    assert found("out.gpkg", "card/tuesday") == {"monday/IMG.png": "card/tuesday/IMG.png"}
    assert found("out.gpkg", "card")["tuesday/IMG.png"] == "card/renamed.png"


def test_sources_of_format_1_are_known_without_a_stamp(photos):
    def entry(path, height=60):
        return {"path": str(Path(path).absolute()), "size_px": [60, height], "crs": None}

    monday, tuesday = (f"{photos}/{day}/IMG.png" for day in ("monday", "tuesday"))
    earlier = {"moved": entry(f"old/{monday}"), "other": entry(tuesday, 99), "drawn": entry("out.1.line.xtf.tif")}
    now = {name: entry(name) | {"stamp": name} for name in (monday, tuesday, "card/line.XTF")}
    assert same_sources(earlier, now, Path("project").absolute()) == {"moved": monday, "drawn": "card/line.XTF"}


def test_a_map_is_still_found_after_an_edit():
    detect(write_raster("map.tif", painted((60, 60), [])))
    write_raster("map.tif", painted((60, 60), []), compress="deflate")
    assert found("out.gpkg") == {"map.tif": "map.tif"}


@pytest.mark.parametrize("output", ["anna-k/results/out.gpkg", "elsewhere/out.gpkg", "elsewhere/out.csv"])
def test_a_result_does_not_name_the_home_folder(monkeypatch, output):
    home = Path("anna-k").absolute()
    scene = write_raster(home / "maps" / "a.tif", painted((60, 60), [(10, 10, 30, 20)]))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    stored = detect(scene, faultless(home / "m.onnx"), str(Path(output).absolute()))
    assert not any(b"anna-k" in file.read_bytes() for file in Path(output).parent.iterdir())
    assert found(output) == {"a.tif": "anna-k/maps/a.tif"}
    assert Path(stored.record["model"]["path"]) == home / "m.onnx"


def test_a_file_that_was_renamed_in_its_folder_is_found(photos):
    detect(photos, output="project/out.gpkg")
    Path(photos, "monday/IMG.png").rename(f"{photos}/monday/wreck here.png")
    Path("project").rename("moved")
    assert found("moved/out.gpkg")["monday/IMG.png"] == "moved/photos/monday/wreck here.png"
