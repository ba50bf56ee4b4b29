"""ONNX Runtime on a GPU."""

import threading
from functools import partial
from typing import Any

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger
from bathyscope.errors import ModelError
from bathyscope.inference import runtimes
from bathyscope.inference.model import Model, open_session
from bathyscope.inference.runners.base import Runner, Runtime, Ways

log = get_logger(__name__)

GPU_PROVIDERS = {
    "CUDAExecutionProvider": "CUDA",
    "DmlExecutionProvider": "DirectML",
    "CoreMLExecutionProvider": "CoreML",
}
GPU_BATCH = 8
OUT_OF_MEMORY = ("out of memory", "failed to allocate", "alloc_failed", "8007000e")


class GpuRunner(Runner):
    on_gpu = True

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


def _ways(model: Model, precision: str) -> Ways:
    ways: Ways = {}
    for provider in runtimes.onnxruntime().get_available_providers():
        if provider == "CUDAExecutionProvider" and precision != "fp32":
            ways["GPU, CUDA, TensorFloat-32"] = partial(GpuRunner, model, provider, reduced=True)
        if provider in GPU_PROVIDERS:
            ways[f"GPU, {GPU_PROVIDERS[provider]}, float32"] = partial(GpuRunner, model, provider, reduced=False)
    return ways


GPU = Runtime("gpu", _ways)
