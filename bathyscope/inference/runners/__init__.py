"""The ways to run one ONNX file. To add a runtime, add a file here that declares a `Runtime`."""

from bathyscope.core.discovery import declared_in
from bathyscope.inference.model import Model
from bathyscope.inference.runners.base import Runtime, Ways


def faster_ways(model: Model, device: str, precision: str) -> Ways:
    """Runners that may beat the plain one here, the most promising first."""
    allowed = [runtime for runtime in declared_in(__name__, Runtime) if device in ("auto", runtime.device)]
    allowed.sort(key=lambda runtime: runtime.device != "gpu")
    return {name: make for runtime in allowed for name, make in runtime.ways(model, precision).items()}
