"""What the first release wrote. These files are never made again: every later release must open them."""

import shutil

import pytest
from kit import ROOT, detect, painted, write_raster

from bathyscope.datasets.reading import read_datasets
from bathyscope.inference.model import Model
from bathyscope.results.store import read_result

STORED = ROOT / "tests" / "stored" / "format-1"


def test_a_reviewed_result_opens_and_its_review_is_carried_on():
    stored = read_result(shutil.copy(STORED / "reviewed.gpkg", "out.gpkg"))
    assert (stored.candidates["status"].tolist(), stored.record["model"]["name"]) == (
        ["confirmed", "new"],
        "model.onnx",
    )
    assert stored.coverage["area_m2"].sum() == pytest.approx(200, rel=0.01)
    again = detect(write_raster("a.tif", painted((200, 100), [])), str(STORED / "model.onnx")).candidates
    assert (again["name"].tolist(), again["note"].tolist()) == (["C0001"], ["seen by divers"])


def test_a_card_and_a_dataset_open():
    card = Model(str(STORED / "model.onnx")).card
    assert (card.classes, card.gsd_m, card.error_px, card.credits) == (("shape",), 0.1, 0.5, ("someone",))
    (sample,) = read_datasets([STORED / "dataset"]).samples
    assert (sample.names, sample.site, sample.gsd_m) == (["shape", "shape"], "a r0 c0", pytest.approx(0.1, rel=0.001))
    assert sample.boxes[0] == pytest.approx((30, 40, 50, 50), abs=0.01)
