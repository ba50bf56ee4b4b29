from pathlib import Path

import numpy as np
import pytest
import rasterio
from kit import ROOT, detect, easy_set, slanted_set, write_raster

from bathyscope import api
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.inference import quantising
from bathyscope.inference.model import Model
from bathyscope.training import integers, loop

pytestmark = pytest.mark.usefixtures("one_thread")
BRIEF = {"crop": 128, "scale": 1, "augment": "none", "patience": 0, "pretrained": "none", "output": "m.onnx"}


def test_a_killed_training_resumes_and_its_model_runs_with_no_settings(monkeypatch, caplog):
    def killed_midway(fraction):
        shares.append(fraction)
        if len(shares) == 60:
            raise KeyboardInterrupt

    shares = []
    monkeypatch.setattr(loop, "SAVE_EVERY_S", 0.5)
    with pytest.raises(KeyboardInterrupt):
        api.train(easy_set(), steps=120, batch=8, progress=killed_midway, **BRIEF)
    result = api.train("easy", steps=120, batch=8, progress=killed_midway, **BRIEF)
    assert shares[60] > 0.25 and result["map50"] > 0.9
    assert Model("m.onnx").card.classes == ("red", "cyan") and Path("m.curves.html").is_file()
    assert api.evaluate(model="m.onnx", truth="easy")["f1"] > 0.9
    assert result["warnings"] == []

    spoilt = api.train("easy", steps=4, start="m.onnx", learning_rate=0.5, **BRIEF | {"output": "again.onnx"})
    assert spoilt["kept_start"] and spoilt["map50"] == pytest.approx(result["map50"])
    assert "did not improve" in spoilt["message"] and "New model: AP50 0.0" in spoilt["message"]
    assert Path("again.onnx").read_bytes() == Path("m.onnx").read_bytes() != Path("again.rejected.onnx").read_bytes()


@pytest.mark.parametrize(
    "network, options",
    [("compact", {"preprocess": "clahe"}), ("compact", {"preprocess": "learned", "colour": "grey"}), ("yolo11n", {}),
     ("csc-yolo", {}), ("faster-rcnn-small", {}), ("deformable-detr-small", {})],
)  # fmt: skip
def test_each_network_trains_and_its_export_agrees_with_it(network, options):
    """The export is checked against torch inside the job, which fails if they differ."""
    api.train(easy_set(count=6), network=network, steps=3, batch=2, **BRIEF, **options)
    model = Model("m.onnx")
    assert (model.card.training["network"], model.card.preprocess) == (network, options.get("preprocess", "none"))
    assert ("det_type" in model.session.get_modelmeta().custom_metadata_map) == ("yolo" in network)


LIGHT = BRIEF | {"network": "compact-light", "batch": 8}


def test_a_model_that_finds_nothing_is_said_to_be_useless():
    result = api.train(easy_set(), steps=1, **LIGHT)
    assert result["f1"] == 0 and result["message"].startswith("This model finds none")
    assert "Do not search with it" in Path("m.curves.html").read_text(encoding="utf-8")


def test_too_few_objects_give_no_score_and_are_all_trained_on(monkeypatch):
    monkeypatch.setenv("BATHYSCOPE_MODELS", "library")
    result = api.train(easy_set(count=4), steps=60, name="my blocks", **LIGHT)
    card = Model("my blocks").card
    assert card == Model("m.onnx").card and (card.title, card.imagery) == ("red, cyan", "photo")
    assert "The score is unknown" in result["message"] and not result["warnings"]
    assert result["map50"] is result["f1"] is card.accuracy["map50"] is card.error_px is None
    assert card.training["images"] == 4


def test_the_bands_that_it_was_trained_on_are_read_by_default():
    """Read in the file's order, red blocks would be taken for cyan ones."""
    trained = api.train(easy_set(), bands="2 3 1", steps=100, **LIGHT)
    assert trained["f1"] > 0.8 and api.evaluate(model="m.onnx", truth="easy")["f1"] > 0.8
    assert api.evaluate(model="m.onnx", truth="easy", bands="1,2,3")["f1"] < 0.5


def test_oriented_labels_give_a_model_that_measures_along_the_object():
    api.train(slanted_set(), steps=200, **LIGHT | {"augment": "overhead"})
    unseen = read_datasets([slanted_set("unseen", count=6, seed=1)])
    for sample in unseen.samples:
        image = rasterio.open(sample.path).read().transpose(1, 2, 0)
        found = detect(write_raster("a.tif", image), "m.onnx").candidates
        east, south = sample.corners[0, 1] - sample.corners[0, 0]
        assert len(found) == 1
        assert found["length_m"][0] == pytest.approx(0.1 * np.hypot(east, south), rel=0.15)
        assert (found["axis_deg"][0] - np.degrees(np.arctan2(east, -south)) + 90) % 180 == pytest.approx(90, abs=10)


def test_a_model_of_the_first_format_serves_as_a_start():
    start = str(ROOT / "tests" / "stored" / "format-1" / "trained.onnx")
    api.train(slanted_set(count=6), start=start, steps=2, batch=2, output="m.onnx")
    written = "m.rejected.onnx" if Path("m.rejected.onnx").exists() else "m.onnx"
    card = Model(written).card
    assert (card.layout, card.training["network"], card.classes) == ("compact-obb", "compact-light", ("plank",))


def test_int8_is_allowed_only_while_it_costs_no_accuracy(monkeypatch):
    pytest.importorskip("openvino")
    monkeypatch.setattr(integers, "LARGEST_LOSS", 0.03)  # on 70 objects, chance alone moves AP by more than is allowed
    api.train(easy_set(count=70), validation=0.5, steps=100, **LIGHT)
    assert Model("m.onnx").int8_ranges
    monkeypatch.setattr(quantising, "HEADROOM", 0.02)
    assert not integers.allow_int8_if_harmless(Path("m.onnx"), splits.split(read_datasets(["easy"]), 0.5))
    assert not Model("m.onnx").int8_ranges
