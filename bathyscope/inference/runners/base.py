"""What every runtime gives. A runner takes uint8 images, and may be called from `streams` threads at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bathyscope.core.boxes import Array
from bathyscope.inference import runtimes
from bathyscope.inference.model import Model

PLAIN = "CPU, ONNX Runtime, float32"


class Runner:
    """ONNX Runtime on the CPU in float32, which every other runner is checked against."""

    on_gpu = False
    tolerance = (0.02, 0.25)  # how far its scores, and its centres in pixels, may be from the plain runner's

    def __init__(self, model: Model) -> None:
        self.model = model
        self.streams, self.batch = runtimes.cores(), model.batch or 1

    def __call__(self, images: Array, floor: float = 0.0) -> list[Array]:
        """Boxes that score below `floor` may be left out."""
        return self.model.run(self.model.session, self.model.feed(images))


type Ways = dict[str, Callable[[], Runner]]  # how to make each runner, under the name that users see


@dataclass(frozen=True)
class Runtime:
    device: Literal["cpu", "gpu"]
    ways: Callable[[Model, str], Ways]  # for a model and a --precision, the most promising first
