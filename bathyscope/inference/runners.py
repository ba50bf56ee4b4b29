"""The ways to run one ONNX file. A runner takes uint8 images and may be called from `streams` threads at once."""

import importlib.util
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.files import cache_folder, forget_old
from bathyscope.core.messages import get_logger
from bathyscope.errors import ModelError
from bathyscope.inference import rewiring, runtimes
from bathyscope.inference.model import Model, open_session

log = get_logger(__name__)

PLAIN = "CPU, ONNX Runtime, float32"
GPU_PROVIDERS = {
    "CUDAExecutionProvider": "CUDA",
    "DmlExecutionProvider": "DirectML",
    "CoreMLExecutionProvider": "CoreML",
}
GPU_BATCH = 8
FLOOR = "bathyscope_floor"
OUT_OF_MEMORY = ("out of memory", "failed to allocate", "alloc_failed", "8007000e")


class Runner:
    """ONNX Runtime on the CPU in float32, which every other runner is checked against."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.streams, self.batch = runtimes.cores(), model.batch or 1

    def __call__(self, images: Array, floor: float = 0.0) -> list[Array]:
        """Boxes that score below `floor` may be left out."""
        return self.model.run(self.model.session, self.model.feed(images))


class GpuRunner(Runner):
    def __init__(self, model: Model, provider: str, reduced: bool) -> None:
        super().__init__(model)
        options: dict[str, dict[str, Any]] = {
            # Timing the convolution algorithms would choose differently from run to run.
            "CUDAExecutionProvider": {"use_tf32": int(reduced), "cudnn_conv_algo_search": "HEURISTIC"},
            "CoreMLExecutionProvider": {"ModelFormat": "MLProgram"},
        }
        if provider == "CUDAExecutionProvider":
            runtimes.onnxruntime().preload_dlls()
        self._session = open_session(model.path, [(provider, options.get(provider, {})), "CPUExecutionProvider"])
        if provider not in self._session.get_providers():
            raise ModelError(t"{GPU_PROVIDERS[provider]} is installed, but found no device or driver")
        self._lock = threading.Lock()  # DirectML allows one call at a time; the other streams prepare and decode
        self.streams = min(self.streams, 4)
        self.batch = self._at_once = model.batch or GPU_BATCH

    def __call__(self, images: Array, floor: float = 0.0) -> list[Array]:
        at_once = self._at_once
        if len(images) > at_once:
            parts = [self(images[first : first + at_once]) for first in range(0, len(images), at_once)]
            return [np.concatenate(outputs) for outputs in zip(*parts, strict=True)]
        feed = self.model.feed(images)
        try:
            with self._lock:
                return self.model.run(self._session, feed)
        except ModelError as error:
            if len(images) == 1 or self.model.batch or not any(sign in str(error).lower() for sign in OUT_OF_MEMORY):
                raise
        self._at_once = min(self._at_once, len(images) // 2)
        log.info(t"The GPU ran out of memory. Going on with batches of {self._at_once}.")
        return self(images)


@cache
def _openvino_core() -> Any:
    core, folder = runtimes.openvino().Core(), cache_folder("compiled")
    forget_old(folder)
    core.set_property({"CACHE_DIR": str(folder)})
    return core


class OpenVinoRunner(Runner):
    FIXED_SHAPES = 3  # a fixed shape runs faster, but a folder of assorted photos would compile for ever

    def __init__(self, model: Model, precision: str) -> None:
        super().__init__(model)
        if precision == "bf16" and "BF16" not in _openvino_core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
            raise ModelError(t"this processor has no bfloat16")
        self._precision = precision
        self._compiled: dict[tuple[int, ...], Any] = {}
        self._lock, self._thread = threading.Lock(), threading.local()

    def _compile(self, shape: tuple[int, ...]) -> Any:
        library, name = runtimes.openvino(), self.model.input_name
        graph = _openvino_core().read_model(self.model.path)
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


def faster_ways(model: Model, device: str, precision: str) -> dict[str, Callable[[], Runner]]:
    """Runners that may beat the plain one here, by name, the most promising first."""
    ways: dict[str, Callable[[], Runner]] = {}
    for provider in runtimes.onnxruntime().get_available_providers() if device != "cpu" else []:
        if provider == "CUDAExecutionProvider" and precision == "auto":
            ways["GPU, CUDA, TensorFloat-32"] = partial(GpuRunner, model, provider, reduced=True)
        if provider in GPU_PROVIDERS:
            ways[f"GPU, {GPU_PROVIDERS[provider]}, float32"] = partial(GpuRunner, model, provider, reduced=False)
    if device != "gpu" and importlib.util.find_spec("openvino"):
        if precision == "auto":
            ways["CPU, OpenVINO, bfloat16"] = partial(OpenVinoRunner, model, "bf16")
        ways["CPU, OpenVINO, float32"] = partial(OpenVinoRunner, model, "f32")
    return ways
