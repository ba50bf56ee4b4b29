"""`doctor`: what a bug report needs, and a real inference as a self-test."""

import importlib.metadata
import platform
import sys

import numpy as np
import pyproj
import rasterio

from bathyscope import __version__
from bathyscope.core.boxes import centres
from bathyscope.core.files import cache_folder
from bathyscope.core.geodesy import WGS84, lengths, parse_crs, project
from bathyscope.core.progress import Progress
from bathyscope.errors import ModelError
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference import runtimes
from bathyscope.inference.library import shipped_models
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.inference.runners import faster_ways
from bathyscope.jobs.selfcheck import DoctorResult, DoctorSettings

SELF_TEST_MODEL = "bottom-disc"
LARGEST_ERROR_PX = 2
LIBRARIES = (
    "numpy", "rasterio", "shapely", "pyproj", "pyogrio", "opencv", "onnx", "openvino", "simplejpeg",
    "torch", "timm", "ultralytics", "transformers", "sahi", "distributed",
)  # fmt: skip


def _self_test(model: Model) -> str:
    image, _, truth = lake_with_discs((512, 512), 4, seed=0)
    found = centres(Predictor(model, model.card.threshold)([image])[0].xyxy)
    if len(found) != len(truth) or lengths(found[:, None] - truth).min(axis=0).max() > LARGEST_ERROR_PX:
        raise ModelError(
            t"The self-test failed: {model.name} gave {len(found)} boxes for {len(truth)} discs. Set up the engine "
            t"again."
        )
    origin_of_zone = project(np.array([[15.0, 0]]), WGS84, parse_crs("EPSG:32633"))
    if not np.allclose(origin_of_zone, (500_000, 0), rtol=0, atol=0.01):
        raise ModelError(t"The self-test failed: PROJ gives a wrong position. Set up the engine again.")
    return f"passed ({model.name} found {len(found)} of {len(truth)} discs)"


def run(settings: DoctorSettings, progress: Progress) -> DoctorResult:
    model = Model(SELF_TEST_MODEL)
    installed = sorted(
        f"{library.name} {library.version}"
        for library in importlib.metadata.distributions()
        if library.name.lower().startswith(LIBRARIES)
    )
    result: DoctorResult = {
        "message": "",
        "bathyscope": __version__,
        "python": f"{platform.python_version()} at {sys.executable}",
        "system": f"{platform.platform()}, {runtimes.cores()} cores",
        "libraries": ", ".join(installed),
        "gdal": rasterio.__gdal_version__,
        "proj": pyproj.proj_version_str,
        "providers": ", ".join(runtimes.onnxruntime().get_available_providers()),
        "fast_paths": "; ".join(faster_ways(model, "auto", "auto")) or "none",
        "models": ", ".join(shipped_models()),
        "cache": str(cache_folder("")),
        "self_test": _self_test(model),
    }
    # It goes into bug reports, so it is not translated.
    result["message"] = "\n".join(f"{name}: {value}" for name, value in result.items() if name != "message")
    return result
