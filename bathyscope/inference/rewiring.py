"""Changes to a model's graph in OpenVINO that save time and leave its detections as they are."""

from typing import Any

import numpy as np

from bathyscope.inference import runtimes
from bathyscope.inference.model import Model

TO_PLANES, FROM_PLANES = [0, 3, 1, 2], [0, 2, 3, 1]


def from_rows(rows: Any, model: Model) -> Any:
    """The steps from uint8 of shape (image, row, column times channel) to what the model takes.

    Scaling the rows while they are flat keeps OpenVINO from copying each image to planes and back.
    """
    steps, dtype = runtimes.openvino().opset13, model.dtypes[model.input_name]
    mean, std = (255 * np.array(values, np.float32) for values in (model.card.mean, model.card.std))

    def scaled(values: Any) -> Any:
        if dtype is np.uint8:
            return values
        return steps.convert(steps.divide(steps.subtract(steps.convert(values, "f32"), mean), std), dtype)

    def unfolded(values: Any) -> Any:
        return steps.reshape(values, [0, 0, -1, model.channels], special_zero=True)

    images = unfolded(scaled(rows)) if len(mean) == len(std) == 1 else scaled(unfolded(rows))
    return (images if model.channels_last else steps.transpose(images, TO_PLANES)).output(0)


def _leading_to(port: Any) -> dict[int, Any]:
    nodes, waiting = {}, [port.get_node()]
    while waiting:
        if (node := waiting.pop()).get_instance_id() not in nodes:
            nodes[node.get_instance_id()] = node
            waiting += [source.get_node() for source in node.input_values()]
    return nodes


def is_constant(port: Any) -> bool:
    return bool(port.get_node().get_type_name() == "Constant")


def skip_unwanted_boxes(graph: Any, floor: Any) -> None:
    """YOLO spends a sixth of its time on boxes. They are left at zero where no score reaches `floor`.

    A graph that does not end in boxes beside scores, each from a branch of its own, stays as it is.
    """
    library, end = runtimes.openvino(), graph.get_results()[0].input_value(0).get_node()
    if end.get_type_name() != "Concat" or end.get_input_size() != 2 or graph.is_dynamic():
        return
    steps, (boxes, scores) = library.opset13, end.input_values()
    shared = _leading_to(scores)
    branch = [node for identity, node in _leading_to(boxes).items() if identity not in shared]
    cuts = [
        cut
        for node in branch
        for cut in node.inputs()
        if cut.get_source_output().get_node().get_instance_id() in shared
    ]
    features = dict.fromkeys(cut.get_source_output() for cut in cuts if not is_constant(cut.get_source_output()))
    if list(boxes.get_shape())[1:2] != [4] or not features or any(len(port.get_shape()) != 4 for port in features):
        return
    # The features cross into the branch with their channels last, as they lie in memory, so nothing is copied.
    crossing = {port: steps.transpose(port, FROM_PLANES).output(0) for port in features}
    inside = {port: steps.parameter(out.get_shape(), out.get_element_type()) for port, out in crossing.items()}
    for cut in cuts:
        port = cut.get_source_output()
        own = steps.transpose(inside[port], TO_PLANES) if port in inside else steps.constant(port.get_node().get_data())
        cut.replace_source_output(own.output(0))
    best = steps.convert(steps.reduce_max(scores, [0, 1, 2]), "f32")
    choice = steps.if_op(steps.greater_equal(best, floor).output(0))
    computed = steps.result(boxes)
    zeros = steps.result(steps.constant(np.zeros(boxes.get_shape()), boxes.get_element_type()))
    choice.set_then_body(library.Model([computed], list(inside.values())))
    choice.set_else_body(library.Model([zeros], []))
    for port, parameter in inside.items():
        choice.set_input(crossing[port], parameter, None)
    end.input(0).replace_source_output(choice.set_output(computed, zeros))
