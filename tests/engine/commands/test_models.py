import shutil
from pathlib import Path

import numpy as np
import pytest
from kit import command, detect, faultless, on_map, painted, write_raster, write_vector

from bathyscope import api
from bathyscope.errors import ModelError, OutputError, SettingsError


def by_name(result):
    return {entry["name"]: entry for entry in result["models"]}


def test_an_added_model_is_known_by_name_until_it_is_removed():
    raster = write_raster("a.tif", painted((200, 200), [(20, 20, 50, 50)]))
    entry = by_name(api.models(add=faultless(title="Grey {shapes}"), name="my shapes"))["my shapes"]
    assert (entry["finds"], entry["own"], entry["classes"]) == ("Grey {shapes}", True, ["shape"])
    Path("bounds.onnx").unlink()
    assert detect(raster, "my shapes").candidates["model"].tolist() == ["my shapes"]
    assert "my shapes: Grey {shapes}" in command("models").stdout
    with pytest.raises(OutputError, match="--overwrite"):
        api.models(add=faultless(), name="my shapes")
    assert "my shapes" not in by_name(api.models(remove="my shapes"))


@pytest.mark.parametrize("name", ["../up", "a/b", "sonar-wreck", "Sonar-Wreck", "x.onnx"])
def test_a_name_is_never_a_path_or_a_shipped_models(name):
    with pytest.raises(SettingsError):
        api.models(add=faultless(), name=name)


def test_a_damaged_file_is_not_added_and_does_not_hide_the_others(said):
    Path("bad.onnx").write_bytes(b"nothing")
    with pytest.raises(ModelError):
        api.models(add="bad.onnx")
    assert not list(Path("library").glob("*.onnx"))
    shutil.copy("bad.onnx", "library")
    assert "sonar-wreck" in by_name(api.models()) and "bad is left out" in said.text


def test_the_forecast_gives_the_area_inside_the_mask():
    speckle = np.random.default_rng(0).integers(40, 200, (1000, 1000), np.uint8)
    raster = write_raster("sonar.tif", speckle)
    first = api.models(raster)["models"][0]
    assert (first["name"], first["suits"]) == ("sonar-wreck", True) and "10,008 m²" in first["forecast"]
    masked = api.models(raster, mask=write_vector("mask.gpkg", on_map([0, 0, 500, 200])))
    assert "1,001 m²" in masked["models"][0]["forecast"]
    assert not by_name(masked)["bottom-disc"]["suits"]
