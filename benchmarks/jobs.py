"""Every other job, on a usual input and on one ten times as large."""

import contextlib
import io
import json
import sys
import time

import inputs
import numpy as np
from measure import HERE, WORK, bathyscope, heading, show, timed

from bathyscope.core.boxes import polygons
from bathyscope.core.geodesy import parse_crs
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer


def _layers(count: int, span_m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Writes truth-N.gpkg and found-N.gpkg, and returns both sets of boxes and the scores."""
    rng = np.random.default_rng(0)
    corner = rng.uniform(1, span_m - 3, (count, 2)) * (1, -1) + inputs.TRANSFORM @ (0, 0)
    truth = np.c_[corner - (0, 1.2), corner + (1.2, 0)]
    found, score, label = (
        truth + rng.normal(0, 0.1, truth.shape),
        rng.random(count),
        np.full(count, "disc", object),
    )
    for name, boxes, more in (("truth", truth, {}), ("found", found, {"confidence": score})):
        write_layer(
            WORK / f"{name}-{count}.gpkg", Layer(polygons(boxes), {"label": label, **more}, parse_crs(inputs.CRS)), name
        )
    return truth, found, score


def _pycocotools(truth: np.ndarray, found: np.ndarray, score: np.ndarray) -> float:
    """The same boxes, dealt into images of 50 so that its cost stays linear. Its start-up is not counted."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def entries(boxes: np.ndarray) -> list[dict[str, object]]:
        xywh = (20 * np.c_[boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]).tolist()
        return [
            {
                "id": i + 1,
                "image_id": i // 50,
                "category_id": 1,
                "bbox": b,
                "area": b[2] * b[3],
                "iscrowd": 0,
                "score": score[i],
            }
            for i, b in enumerate(xywh)
        ]

    coco, results = COCO(), entries(found)
    coco.dataset = {
        "info": {},
        "images": [{"id": i} for i in range(len(truth) // 50)],
        "categories": [{"id": 1}],
        "annotations": entries(truth),
    }
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        coco.createIndex()
        evaluation = COCOeval(coco, coco.loadRes(results), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
    return time.perf_counter() - start


def evaluate() -> None:
    heading("evaluate, with its bootstrap", ("seconds", "pycocotools", "ratio"))
    for count in (10_000, 100_000):
        theirs = _pycocotools(*_layers(count, 10 * count**0.5))
        ours = bathyscope("evaluate", f"found-{count}.gpkg", "--truth", f"truth-{count}.gpkg").seconds
        show(f"{count:,} boxes on each side", ours, theirs, theirs / ours)


def others() -> None:
    heading("whole commands, seconds", ("usual", "ten times"))
    seconds: dict[str, list[float]] = {}
    for times in (1, 10):
        raster, count = inputs.geotiff(side := int(3162.3 * times**0.5), side), 200 * times
        _layers(count, side / 20)
        commands = {
            "chips, 10 Mpx": ("chips", raster, "--labels", f"truth-{count}.gpkg", "--output", "chips"),
            "synthesize, 200 objects": (
                "synthesize",
                raster,
                "--picture",
                "disc",
                "--count",
                count,
                "--output",
                "pasted",
            ),
            "stress, 50 images": ("stress", "pasted", "--model", "bottom-disc"),
            "simulate, 50 frames": ("simulate", "--count", 50 * times, "--output", "simulated"),
            "quality, 10 Mpx": ("quality", raster, "--output", "quality.gpkg"),
            "explain, 500 masks": (
                "explain",
                "../demo/discs.gpkg",
                "--count",
                1,
                "--masks",
                500 * times,
                "--output",
                "heat.tif",
            ),
        }
        bathyscope("demo", "--output", "../demo")
        for name, words in commands.items():
            seconds.setdefault(name, []).append(bathyscope(*words).seconds)
    for name, pair in seconds.items():
        show(name, *pair)


def qgis() -> None:
    _layers(50_000, 500)
    heading("in QGIS", ("seconds",))
    run = timed(
        sys.executable,
        HERE.parent / "tools" / "in_qgis.py",
        "python",
        HERE / "inside_qgis.py",
        inputs.geotiff(512, 512),
        inputs.geotiff(10_000, 10_000),
    )
    for name, seconds in json.loads(next(line for line in run.output.splitlines() if line.startswith("{"))).items():
        show(name, seconds)
