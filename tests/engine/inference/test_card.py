import json

import pytest
from kit import ROOT, detect, slanted_set

from bathyscope.errors import ModelError
from bathyscope.inference.card import FORMAT_VERSION, Card
from bathyscope.inference.model import Model

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize(
    "facts, oldest",
    [({}, 1), ({"bands": "4,1,2"}, 2), ({"second_look": True}, 2), ({"preprocess": "even"}, 2),
     ({"layout": "compact-obb"}, 2), ({"unscaled_levels": (1.0, 2.0)}, 2)],
)  # fmt: skip
def test_a_card_claims_a_new_format_only_where_an_older_reader_would_run_it_wrongly(facts, oldest):
    card = Card(**{"layout": "compact", "classes": ("a",)} | facts)
    assert json.loads(card.to_json())["format"] == oldest and Card.from_json(card.to_json()) == card


def test_a_card_of_a_later_format_is_refused():
    with pytest.raises(ModelError, match="Update Bathyscope"):
        Card.from_json(json.dumps({"format": FORMAT_VERSION + 1, "layout": "compact"}))


def test_a_stored_model_of_the_second_format_opens_whole_and_runs():
    path = str(STORED / "format-2" / "trained.onnx")
    card = Model(path).card
    assert (card.layout, card.bands, card.preprocess, card.second_look) == ("compact-obb", "3,2,1", "even", True)
    assert (card.frequency_khz, card.unscaled_levels) == (900, (1, 2))
    assert detect(str(slanted_set(count=3, seed=2) / "images"), path).candidates["label"].tolist() == ["plank"] * 3
