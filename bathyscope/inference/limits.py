"""What a model's graph leaves out by itself, whatever the search asks for."""

import mmap
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SUPPRESSION = "NonMaxSuppression"
LISTING_LAYOUTS = ("end2end", "detr", "dfine")  # parts of the names of those that give a list of fixed length
SHORTEST_LIST = 20  # no real detector lists fewer


@dataclass(frozen=True)
class GraphLimits:
    suppresses: bool = False  # whether it holds the step that removes overlapping boxes
    least_score: float = 0.0
    most_boxes: int = sys.maxsize  # for one image


def _mentions_suppression(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(SUPPRESSION.encode()) >= 0


def _nodes_and_numbers(graph: Any, nodes: list[Any], numbers: dict[str, float]) -> None:
    """Collect the nodes of a graph and of those inside it, and the constants that are single numbers."""
    from onnx.numpy_helper import to_array

    tensors = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        nodes.append(node)
        for attribute in node.attribute:
            if attribute.HasField("g"):
                _nodes_and_numbers(attribute.g, nodes, numbers)
            elif node.op_type == "Constant" and attribute.HasField("t"):
                tensors[node.output[0]] = attribute.t
    numbers |= {name: to_array(one).item() for name, one in tensors.items() if set(one.dims) <= {1}}


def _limits_of_suppression(path: Path) -> tuple[float, int]:
    """The highest threshold on scores, and the lowest cap on boxes."""
    import onnx  # slow to import, and few models need it

    nodes, numbers = list[Any](), dict[str, float]()
    _nodes_and_numbers(onnx.load(path, load_external_data=False).graph, nodes, numbers)
    floors, caps = [], []
    for node in nodes:
        constants = [numbers.get(name, 0) for name in node.input] + [0] * 5
        if node.op_type == SUPPRESSION:
            caps.append(int(constants[2]))
            floors.append(constants[4])
        elif node.op_type == "Greater":  # Ultralytics and torchvision filter before they suppress
            floors.append(constants[1])
    floor = max((value for value in floors if 0 < value < 1), default=0.0)
    return round(floor, 6), min(filter(None, caps), default=sys.maxsize)


def graph_limits(path: Path, session: Any, layout: str) -> GraphLimits:
    metadata, most = session.get_modelmeta().custom_metadata_map, sys.maxsize
    if any(part in layout for part in LISTING_LAYOUTS):
        rows = [*session.get_outputs()[0].shape, None, None][1]
        most = rows if isinstance(rows, int) and rows >= SHORTEST_LIST else most
    if layout.startswith("compact"):
        return GraphLimits()
    if "'nms': True" not in metadata.get("args", "") and not _mentions_suppression(path):
        return GraphLimits(most_boxes=most)
    floor, cap = _limits_of_suppression(path)
    return GraphLimits(True, floor, min(most, cap))
