from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from kit import ROOT

from bathyscope.inference.model import Model
from bathyscope.training import export, networks
from bathyscope.training.networks.base import Blueprint

IMAGE = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)


@pytest.mark.parametrize(
    "name, weight",
    [("compact-light", "heat.1.bias"), ("compact-light", "geometry.1.bias"), ("compact-light", "shape.bias"),
     ("faster-rcnn-small", "detector.roi_heads.box_predictor.cls_score.bias")],
)  # fmt: skip
def test_a_file_that_differs_from_its_network_is_noticed_though_neither_finds_anything(name, weight):
    torch.manual_seed(0)
    network = networks.build(Blueprint(name, ("a",), 3, 64, "none", oriented=True)).eval()
    if name == "faster-rcnn-small":
        network.state_dict()[weight][0] = 5  # the background's
    export.export(network, Path("m.onnx"), replace(network.card, classes=("a",)), [IMAGE])
    network.state_dict()[weight][0] += 0.3
    assert not export.agrees(network, Model("m.onnx"), IMAGE)


@pytest.mark.parametrize("name", ["sonar-person", "bottom-disc", ROOT / "tests/stored/format-1/trained.onnx"])
def test_stored_weights_still_fit_their_network(name):
    model = Model(str(name))
    blueprint = Blueprint(
        model.card.training["network"], model.card.classes, model.channels, 128, "none", oriented=model.oriented
    )
    network = networks.build(blueprint)
    assert export.load_weights(network, model) == 1
    assert export.agrees(network, model, np.ascontiguousarray(IMAGE[..., : model.channels]))
