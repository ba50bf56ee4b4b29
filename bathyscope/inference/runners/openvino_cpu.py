"""OpenVINO on the CPU."""

import importlib.util
import threading
from functools import cache, partial
from typing import Any

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.files import cache_folder, forget_old
from bathyscope.errors import ModelError
from bathyscope.inference import quantising, rewiring, runtimes
from bathyscope.inference.model import Model
from bathyscope.inference.runners.base import Runner, Runtime, Ways

FLOOR = "bathyscope_floor"
INT8 = "CPU, OpenVINO, int8"


@cache
def _openvino_core() -> Any:
    core, folder = runtimes.openvino().Core(), cache_folder("compiled")
    forget_old(folder)
    core.set_property({"CACHE_DIR": str(folder)})
    return core


def _has_bfloat16() -> bool:
    return "BF16" in _openvino_core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


class OpenVinoRunner(Runner):
    FIXED_SHAPES = 3  # a fixed shape runs faster, but a folder of assorted photos would compile for ever

    def __init__(self, model: Model, precision: str) -> None:
        super().__init__(model)
        if precision == "bf16" and not _has_bfloat16():
            raise ModelError(t"this processor has no bfloat16")
        self._precision = precision
        self._compiled: dict[tuple[int, ...], Any] = {}
        self._lock, self._thread = threading.Lock(), threading.local()

    def _graph(self) -> Any:
        return _openvino_core().read_model(self.model.path)

    def _compile(self, shape: tuple[int, ...]) -> Any:
        library, name = runtimes.openvino(), self.model.input_name
        graph = self._graph()
        rows, floor = library.opset13.parameter(shape, np.uint8), library.opset13.parameter([], np.float32)
        rows.output(0).set_names({name})
        floor.output(0).set_names({FLOOR})
        others = [port.get_node() for port in graph.inputs if name not in port.get_names()]
        graph.input(name).replace(rewiring.from_rows(rows, self.model))
        graph = library.Model(graph.get_results(), [rows, floor, *others])
        if self.model.card.layout == "yolo":
            rewiring.skip_unwanted_boxes(graph, floor)
        settings = {
            "NUM_STREAMS": self.streams,
            "INFERENCE_NUM_THREADS": self.streams,
            "INFERENCE_PRECISION_HINT": self._precision,
            "ENABLE_CPU_PINNING": False,
        }
        return _openvino_core().compile_model(graph, "CPU", settings)

    def __call__(self, images: Array, floor: float = 0.0) -> list[Array]:
        rows = np.ascontiguousarray(images).reshape(*images.shape[:2], -1)
        with self._lock:
            shape = rows.shape
            if shape not in self._compiled and len(self._compiled) >= self.FIXED_SHAPES:
                shape = (shape[0], -1, -1)
            if shape not in self._compiled:
                self._compiled[shape] = self._compile(shape)
        requests = vars(self._thread)
        if (key := str(shape)) not in requests:
            requests[key] = self._compiled[shape].create_infer_request()
        feed = {self.model.input_name: rows, FLOOR: np.array(floor, np.float32), **self.model.side_inputs(images)}
        # The outputs are the request's own memory: good until this thread calls again.
        return list(requests[key].infer(feed, share_inputs=True, share_outputs=True).to_tuple())


class Int8Runner(OpenVinoRunner):
    tolerance = (0.15, 2.0)  # wide, as its accuracy was measured on labelled images; this catches only a breakdown

    def __init__(self, model: Model) -> None:
        super().__init__(model, "bf16" if _has_bfloat16() else "f32")  # for the layers that are not in integers

    def _graph(self) -> Any:
        graph = super()._graph()
        quantising.quantise(graph, self.model.int8_ranges)
        return graph


def _ways(model: Model, precision: str) -> Ways:
    ways: Ways = {}
    if importlib.util.find_spec("openvino"):
        if precision == "int8" or (precision == "auto" and model.int8_ranges):
            ways[INT8] = partial(Int8Runner, model)
        if precision != "fp32":
            ways["CPU, OpenVINO, bfloat16"] = partial(OpenVinoRunner, model, "bf16")
        ways["CPU, OpenVINO, float32"] = partial(OpenVinoRunner, model, "f32")
    return ways


OPENVINO = Runtime("cpu", _ways)
