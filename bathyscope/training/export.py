"""A trained network as one ONNX file, checked against torch, with its card."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from bathyscope.core.boxes import Array
from bathyscope.errors import ModelError
from bathyscope.inference.card import METADATA_KEY, Card
from bathyscope.inference.checks import misfit
from bathyscope.inference.model import Model
from bathyscope.training.networks.base import Network, as_tensor

OPSET = 17
SAME_NETWORK = 0.9  # the share of a network's weights that must come from a model for it to be that model's network
UNORDERED_LAYOUTS = ("torchvision", "rtdetr")  # they sort their answers, and rounding may change the order


def _deepness_keys(card: Card) -> dict[str, str]:
    """Only for what Deepness can run as we do."""
    if card.layout != "yolo" or card.preprocess != "none" or card.bands:
        return {}
    keys = {
        "model_type": "Detector",
        "det_type": "YOLO_Ultralytics",
        "class_names": dict(enumerate(card.classes)),
        "tile_size": card.tile_px,
        "tiles_overlap": round(card.overlap * 100),
        "det_conf": card.threshold,
        "det_iou_thresh": card.nms_iou,
    }
    if card.gsd_m:
        keys["resolution"] = card.gsd_m * 100
    return {key: json.dumps(value) for key, value in keys.items()}


def write_card(path: Path, card: Card, others: dict[str, str] | None = None) -> None:
    graph = onnx.load(path)
    kept = {entry.key: entry.value for entry in graph.metadata_props}
    onnx.helper.set_model_props(graph, kept | (others or {}) | _deepness_keys(card) | {METADATA_KEY: card.to_json()})
    onnx.save(graph, path)


def _sample_in_float32(path: Path) -> None:
    """Tracing deformable attention gives a grid of doubles, which ONNX Runtime cannot sample with."""
    model, nodes = onnx.load(path), []
    for node in model.graph.node:
        if node.op_type == "GridSample":
            nodes.append(
                onnx.helper.make_node("Cast", [node.input[1]], [f"{node.name}/grid"], to=onnx.TensorProto.FLOAT)
            )
            node.input[1] = f"{node.name}/grid"
        nodes.append(node)
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    onnx.save(model, path)


def export(network: Network, path: Path, card: Card, examples: list[Array]) -> None:
    """`examples` are real crops with objects in them."""
    free = {0: "batch", 2: "height", 3: "width"}
    axes = {"images": free} | dict.fromkeys(network.outputs, free | {2: "rows", 3: "columns"})
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        # Unfolded weights keep their names, so that training can start again from the file. Runtimes fold them.
        torch.onnx.export(
            network, (as_tensor(examples[:1]),), str(path), input_names=["images"], output_names=list(network.outputs),
            dynamic_axes=axes if network.free_size else None, opset_version=OPSET, dynamo=False,
            do_constant_folding=False,
        )  # fmt: skip
    _sample_in_float32(path)
    write_card(path, card, network.metadata())
    model = Model(str(path))
    if not all(agrees(network, model, image) for image in examples):
        raise ModelError(t"The ONNX export differs from the trained network. Update PyTorch, or try another --network.")


def agrees(network: Network, model: Model, image: Array) -> bool:
    """Whether the file gives what torch gives. Every output counts, so the check holds if nothing is found too."""
    with torch.no_grad():
        from_torch = [output.numpy() for output in network.eval()(as_tensor([image]))]
    from_file = model.run(model.session, model.feed(image[None]))
    if model.card.layout not in UNORDERED_LAYOUTS:
        return all(np.allclose(a, b, rtol=2e-3, atol=2e-3) for a, b in zip(from_torch, from_file, strict=True))
    both = [model.decode(outputs, 0, image.shape[1::-1], 0.0, raw=True) for outputs in (from_torch, from_file)]
    highest = max(boxes.score.max(initial=1e-9) for boxes in both)  # `misfit` passes over weak responses
    of_torch, of_file = (replace(boxes, score=boxes.score / highest) for boxes in both)
    return not any(misfit(of_torch, of_file))


def _stored_weights(path: Path) -> dict[str, torch.Tensor]:
    graph = onnx.load(path).graph
    stored = {item.name: torch.from_numpy(numpy_helper.to_array(item).copy()) for item in graph.initializer}
    for node in graph.node:  # the exporter keeps equal tensors once, and names the others through Identity nodes
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]
    return stored


def load_weights(network: Network, model: Model) -> float:
    """Take the weights that fit from an earlier export, and say what share of the network that is.

    A class keeps what it has learnt wherever it now stands in the list. Renamed classes keep their places.
    """
    stored, state = _stored_weights(model.path), network.state_dict()
    old, new = model.card.classes, network.blueprint.classes
    if shared := [name for name in new if name in old]:
        for key in set(network.class_weights) & set(stored):
            rows = state[key].clone()
            if rows.shape[1:] == stored[key].shape[1:]:
                rows[[new.index(name) for name in shared]] = stored[key][[old.index(name) for name in shared]]
                stored[key] = rows
    fitting = {key: value for key, value in stored.items() if key in state and value.shape == state[key].shape}
    network.load_state_dict(fitting, strict=False)
    sizes = {name: parameter.numel() for name, parameter in network.named_parameters()}
    return sum(size for name, size in sizes.items() if name in fitting) / sum(sizes.values())
