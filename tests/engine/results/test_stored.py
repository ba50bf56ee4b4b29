"""What earlier releases wrote. These files are never made again: every later release must open them."""

import shutil
from pathlib import Path

import pytest
from analyst import rows
from kit import ROOT, detect, painted, write_raster

from bathyscope.datasets.reading import read_datasets
from bathyscope.inference.model import Model
from bathyscope.results.imagery import source_paths
from bathyscope.results.passes import other_passes
from bathyscope.results.store import read_result

STORED = ROOT / "tests" / "stored" / "format-1"
FORMAT_2 = STORED.with_name("format-2")


def test_a_reviewed_result_opens_and_its_review_is_carried_on():
    stored = read_result(shutil.copy(STORED / "reviewed.gpkg", "out.gpkg"))
    assert (stored.candidates["status"].tolist(), stored.record["model"]["name"]) == (
        ["confirmed", "new"],
        "model.onnx",
    )
    assert stored.coverage["area_m2"].sum() == pytest.approx(200, rel=0.01)
    again = detect(write_raster("a.tif", painted((200, 100), [])), str(STORED / "model.onnx")).candidates
    assert (again["name"].tolist(), again["note"].tolist()) == (["C0001"], ["seen by divers"])


def search_again(inputs, output, **options):
    return detect(inputs, str(STORED / "model.onnx"), output, precision="fp32", **options).candidates


def test_a_review_made_with_0_2_0_is_carried_on_row_for_row():
    """Rows 1 to 6 have a status, a name, a class, a moved box, own fields and another of the model's classes."""
    result = Path(shutil.copy(STORED / "by-0.2.0.gpkg", "out.gpkg"))
    shutil.copy(FORMAT_2 / "a.tif", "a.tif")
    stored, before = read_result(result), rows(result)
    assert stored.candidates["lat"][0] - stored.candidates["lat"][3] == pytest.approx(7 / 111_300, rel=0.01)
    assert stored.candidates["own_depth_m"][4] == "about five"
    assert source_paths(stored.record, result) == {"a.tif": Path("a.tif").absolute()}
    assert len(search_again("a.tif", result, classes="shape,crab")) == 7
    assert rows(result)[7]["pos_err_m"] > 10
    search_again(write_raster("a.tif", painted((128, 100), [])), result)
    assert rows(result) == {fid: before[fid] for fid in range(1, 7)}


def test_format_2_opens_and_its_seals_still_hold():
    shutil.copytree(FORMAT_2, "moved")
    result = Path("moved/reviewed.gpkg")
    stored, before = read_result(result), rows(result)
    assert stored.candidates["name"].tolist()[:3] == ["C0001", "Barge", "C0003"]
    assert other_passes(stored.candidates)[1]["source"].tolist() == ["b.tif"]
    assert source_paths(stored.record, result) == {name: Path("moved", name).resolve() for name in ("a.tif", "b.tif")}
    empty = write_raster("empty.tif", painted((128, 100), []))
    search_again(empty, result)
    assert rows(result) == {fid: before[fid] for fid in range(1, 6)}
    assert len(read_result("moved/plain.csv").candidates) == 7
    assert len(search_again(empty, "moved/plain.csv")) == 0


def test_a_card_and_a_dataset_open():
    card = Model(str(STORED / "model.onnx")).card
    assert (card.classes, card.gsd_m, card.error_px, card.credits) == (("shape",), 0.1, 0.5, ("someone",))
    (sample,) = read_datasets([STORED / "dataset"]).samples
    assert (sample.names, sample.site, sample.gsd_m) == (["shape", "shape"], "a r0 c0", pytest.approx(0.1, rel=0.001))
    assert sample.boxes[0] == pytest.approx((30, 40, 50, 50), abs=0.01)
