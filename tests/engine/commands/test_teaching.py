"""From a few boxes to a model, with the real DINOv2."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from analyst import draw, rows
from kit import detect, easy_set

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import ModelError, SettingsError
from bathyscope.inference.model import Model
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading

pytestmark = pytest.mark.usefixtures("one_thread")
BRIEF = {"network": "compact-light", "pretrained": "none", "batch": 8, "crop": 96, "output": "m.onnx"}


def few_boxes(photos=10):
    """Only the first object of some photos is boxed. All the labels are in `easy`."""
    full = easy_set(count=24)
    (Path("few") / "labels").mkdir(parents=True)
    (full / "classes.txt").copy_into("few")
    (full / "images").copy_into("few")
    for index in range(photos):
        first = (full / "labels" / f"frame{index}.txt").read_text().splitlines()[0]
        Path(f"few/labels/frame{index}.txt").write_text(first)
    return "few"


def test_unboxed_objects_and_unlabelled_photos_are_learnt_from_and_no_score_is_claimed(said):
    result = api.train(few_boxes(), partial=True, survey="few/images", steps=200, **BRIEF)
    assert result["map50"] is None and "The score is unknown" in result["message"] and not result["warnings"]
    assert "more objects in 24 images" in said.text and Model("m.onnx").card.training["images"] == 24
    assert api.evaluate(model="m.onnx", truth="easy")["f1"] > 0.8


def test_a_class_with_one_box_and_a_survey_of_another_kind_are_named(data):
    survey = sorted((data / "aerial-maritime" / "train").glob("*.jpg"))[:2]
    warnings = " ".join(api.train(few_boxes(photos=1), survey=survey, steps=10, **BRIEF)["warnings"])
    assert "has only 1 box" in warnings and "looks nothing like" in warnings
    assert Model("m.onnx").card.training["images"] == 1


def test_missing_weights_are_said_and_nothing_is_left_behind():
    with pytest.raises(ModelError, match="DINOv2 cannot be had from nowhere.*--teacher"):
        api.train(few_boxes(), partial=True, teacher="nowhere", steps=10, **BRIEF)
    assert sorted(path.name for path in Path().iterdir()) == ["easy", "few"]


def test_examples_drawn_from_nothing_give_a_model_whose_finds_join_them():
    truth = read_datasets([easy_set(count=12)])
    sources = api.examples("easy/images", output="out.gpkg")["sources"]
    assert len(sources) == 12
    for sample in truth.samples[:8]:
        with open_source(sample.path, Reading()) as source:
            shape = shapely.transform(shapely.box(*sample.boxes[0]), source.georef.to_map)
        draw("out.gpkg", shape, label=sample.names[0], status="confirmed", source=sample.path.name)
    drawn = rows("out.gpkg")
    assert "left as it is" in api.examples("easy/images", output="out.gpkg", overwrite=True)["message"]

    with pytest.raises(SettingsError, match="cannot do without DINOv2"):
        api.retrain("out.gpkg", teacher="none", steps=60, output="m.onnx")
    assert api.retrain("out.gpkg", steps=60, output="m.onnx")["map50"] is None
    found = detect("easy/images", "m.onnx").candidates
    assert drawn.items() <= rows("out.gpkg").items()
    assert len(found) == pytest.approx(sum(len(sample.names) for sample in truth.samples), rel=0.3)


def test_candidates_are_ordered_by_likeness():
    image = np.full((128, 640, 3), 20, np.uint8)
    for index in range(6):
        across, along = (slice(60, 66), slice(40, 86)) if index % 2 else (slice(44, 84), slice(40, 80))
        image[across, 100 * index + along.start : 100 * index + along.stop] = 100 + index
    save(Path("a.png"), image)
    found = detect("a.png").candidates
    bars = set(found["name"][found["px_ymax"] < 70])
    likeness = api.likeness("out.gpkg", like=min(bars))["likeness"]
    assert len(likeness) == 6 and set(list(likeness)[:3]) == bars
    assert api.likeness("out.gpkg", like=min(bars), teacher="not needed again")["likeness"] == likeness
