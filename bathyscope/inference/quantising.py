"""Run a model's convolutions in 8-bit integers on OpenVINO, given the range of each tensor that they read."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.inference import runtimes
from bathyscope.inference.model import RANGES_KEY, Model, Ranges
from bathyscope.inference.rewiring import is_constant

CONVOLUTIONS = {"Convolution": 1, "GroupConvolution": 2}  # the axes of their weights that count output channels
HEADROOM = 1.15  # an object may excite the network more than any of the calibration images did
FEWEST_CHANNELS = 8  # the first layer reads the picture, and the last ones give scores and boxes: both stay exact
UNCHANGING = ("Concat", "Split", "VariadicSplit", "MaxPool", "Interpolate")


def _is_wide(convolution: Any) -> bool:
    ends = (convolution.input_value(0), convolution.output(0))
    return all(end.get_partial_shape()[1].get_min_length() >= FEWEST_CHANNELS for end in ends)


def _convolutions(graph: Any) -> list[Any]:
    nodes = [node for node in graph.get_ordered_ops() if node.get_type_name() in CONVOLUTIONS]
    return [node for node in nodes if is_constant(node.input_value(1)) and _is_wide(node)]


def _tensors(graph: Any) -> dict[str, Any]:
    """What the convolutions read, and what that is merely put together from, so that it is stored as integers too."""
    found, waiting = {}, [node.input_value(0) for node in _convolutions(graph)]
    while waiting:
        port = waiting.pop()
        node, name = port.get_node(), min(port.get_names(), default=None)
        if name is None or name in found:
            continue
        found[name] = port
        sources = [source for source in node.input_values() if len(source.get_partial_shape()) == 4]
        is_shortcut = node.get_type_name() == "Add" and len(sources) == 2
        if (is_shortcut or node.get_type_name() in UNCHANGING) and not any(map(is_constant, sources)):
            waiting += sources
    return found


def calibrate(model: Model, images: Iterable[Array]) -> Ranges:
    """From pictures as the model takes them. Some must hold objects."""
    library = runtimes.openvino()
    core, steps = library.Core(), library.opset13
    graph = core.read_model(model.path)
    tensors = _tensors(graph)
    ends = [reduce(port, [0, 1, 2, 3]) for port in tensors.values() for reduce in (steps.reduce_min, steps.reduce_max)]
    if not ends:
        return {}
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": runtimes.cores()}
    measure = core.compile_model(library.Model(ends, graph.get_parameters()), "CPU", settings)
    batches = (np.repeat(image[None], model.batch or 1, axis=0) for image in images)
    seen = np.array([measure(model.feed(batch)).to_tuple() for batch in batches], float).reshape(-1, len(tensors), 2)
    lows, highs = seen[..., 0].min(axis=0).clip(max=0), seen[..., 1].max(axis=0).clip(min=1e-6)
    return {name: (HEADROOM * low, HEADROOM * high) for name, low, high in zip(tensors, lows, highs, strict=True)}


def _rounded(port: Any, low: Array, high: Array, levels: int) -> Any:
    low, high = low.astype(np.float32), high.astype(np.float32)
    return runtimes.openvino().opset13.fake_quantize(port, low, high, low, high, levels).output(0)


def quantise(graph: Any, ranges: Ranges) -> None:
    """Mark the tensors and weights in the graph, which OpenVINO then compiles for integers."""
    convolutions, tensors = _convolutions(graph), _tensors(graph)
    for name, port in tensors.items():
        low, high = ranges[name]
        step = (high - low) / 255
        low = -np.ceil(-low / step) * step  # zero must be exact, for the padding
        readers = [reader for reader in port.get_target_inputs() if reader.get_node().get_type_name() != "ShapeOf"]
        rounded = _rounded(port, np.array(low), np.array(low + 255 * step), 256)
        for reader in readers:
            reader.replace_source_output(rounded)
    for node in convolutions:
        weights = node.input_value(1)
        values = weights.get_node().get_data()
        summed = tuple(range(CONVOLUTIONS[node.get_type_name()], values.ndim))
        largest = np.abs(values).max(axis=summed, keepdims=True).clip(1e-8)
        if node.get_type_name() == "Convolution":  # in seven bits, or its sums overflow on a CPU without VNNI
            largest *= 2
        node.input(1).replace_source_output(_rounded(weights, -largest, largest, 255))


def store_ranges(path: Path, ranges: Ranges) -> None:
    """Searches then use int8 by default. With no ranges, they no longer do."""
    import onnx  # slow to import, and no search needs this

    graph = onnx.load(path)
    metadata = {entry.key: entry.value for entry in graph.metadata_props} | {RANGES_KEY: json.dumps(ranges)}
    onnx.helper.set_model_props(graph, metadata)
    onnx.save(graph, path)
