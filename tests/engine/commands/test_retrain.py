from pathlib import Path

import pytest
from affine import Affine
from analyst import sql
from kit import NORTH, ROOT, WEST, detect, write_raster

from bathyscope import api
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.training import corrections, retraining
from bathyscope.training.places import places_known_to
from bathyscope.training.recipe import Recipe

pytestmark = pytest.mark.usefixtures("one_thread")
DISC_MODEL = ROOT / "tests" / "stored" / "format-1" / "trained.onnx"


@pytest.fixture
def found():
    """Four lakes, in whose southern halves lie paler discs that the analyst does not want."""
    for index in range(4):
        image = lake_with_discs((900, 700), 18, seed=index)[0]
        image[350:] = image[350:, :, ::-1] // 3 + image[350:] // 3 * 2
        write_raster(f"lakes/{index}.tif", image, transform=Affine(0.05, 0, WEST + 100 * index, 0, -0.05, NORTH))
    candidates = detect("lakes", str(DISC_MODEL)).candidates
    sql(
        "out.gpkg", "UPDATE candidates SET status = iif(px_ymin > 350, 'rejected', iif(px_ymax < 350, 'confirmed', ''))"
    )
    return candidates


def test_a_review_improves_the_model_on_decisions_that_it_was_not_shown(found):
    result = api.retrain("out.gpkg", steps=80, output="m.onnx")
    assert not result["kept_start"] and result["f1"] > result["start_f1"]
    assert "Old model: AP50" in result["message"] and "decisions that were not trained on" in result["message"]
    assert len(places_known_to(Model("m.onnx"))) == 3
    again = detect("lakes", "m.onnx", output="again.gpkg").candidates
    assert (again["px_ymax"] < 350).sum() >= 0.95 * (found["px_ymax"] < 350).sum()
    assert (again["px_ymin"] > 350).sum() < (found["px_ymin"] > 350).sum()


def test_the_old_model_is_kept_when_the_new_one_is_worse(found, monkeypatch):
    monkeypatch.setattr(corrections, "GENTLE_RATE", 0.5)
    result = api.retrain("out.gpkg", steps=4, output="m.onnx")
    assert result["kept_start"] and "did not improve" in result["message"]
    assert Path("m.onnx").read_bytes() == DISC_MODEL.read_bytes()


@pytest.mark.parametrize(
    "names, minutes, again",
    [(["a", "b"], 2, False), (["a", "b"], 10, True), (["a", "b", "new"], 2, True), (["a"], 10, False)],
)
def test_a_hurried_or_partial_lesson_does_not_replace_a_thorough_one(names, minutes, again):
    old = Card("compact", classes=("a", "b"), training={"taught": True, "lesson_effort": 1.0})
    examples = Dataset([Sample(Path("a.png"), tuple(label(name, (0, 0, 9, 9)) for name in names))], tuple(names))
    assert retraining._is_worth_teaching_again(old, examples, Recipe(minutes=minutes)) == again
