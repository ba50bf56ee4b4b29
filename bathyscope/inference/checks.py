"""Whether a runner gives the same detections as float32, and whether it is faster."""

import platform
import time

import numpy as np

from bathyscope.core.boxes import Array, Boxes, centres
from bathyscope.core.files import cache_folder, key_of
from bathyscope.core.messages import Message, message
from bathyscope.inference import runtimes
from bathyscope.inference.runners.base import Runner

STRONGEST = 20


def _batch_of(image: Array, runner: Runner) -> Array:
    return np.repeat(image[None], runner.batch, axis=0)


def _responses(runner: Runner, image: Array) -> Boxes:
    """Of the last image of a full batch, since some graphs take a batch and answer only for its first image."""
    size = (image.shape[1], image.shape[0])
    return runner.model.decode(runner(_batch_of(image, runner)), runner.batch - 1, size, threshold=0.0, raw=True)


def _worst_misfit(these: Boxes, those: Boxes, tolerance: tuple[float, float]) -> tuple[float, float]:
    """How far the strongest of `these` are from their counterparts, in score and in pixels."""
    worst_score = worst_px = 0.0
    score_tolerance, px_tolerance = tolerance
    their_centres = centres(those.xyxy)
    for box, score, label in zip(these.xyxy[:STRONGEST], these.score, these.label, strict=False):
        if score <= score_tolerance:  # as good as absent
            break
        score_off, px_off = np.abs(those.score - score), np.hypot(*(their_centres - centres(box)).T)
        apart = np.where(those.label == label, np.maximum(score_off / score_tolerance, px_off / px_tolerance), np.inf)
        best = apart.argmin() if len(those) else None
        if best is not None and apart[best] <= 1:
            continue
        found = best is not None and np.isfinite(apart[best])
        worst_score = max(worst_score, score_off[best] if found else score)
        worst_px = max(worst_px, px_off[best] if found else 0.0)
    return worst_score, worst_px


def misfit(these: Boxes, those: Boxes, tolerance: tuple[float, float] = Runner.tolerance) -> tuple[float, float]:
    """How far the strongest raw responses differ, in score and pixels; zeros where they are within tolerance."""
    these, those = these.strongest_first(), those.strongest_first()
    score, px = np.maximum(_worst_misfit(these, those, tolerance), _worst_misfit(those, these, tolerance))
    return float(score), float(px)


def difference(fast: Runner, plain: Runner, image: Array) -> Message | None:
    """How the two differ, even below the threshold; None where they agree."""
    score, px = misfit(_responses(fast, image), _responses(plain, image), fast.tolerance)
    if not score and not px:
        return None
    return message(t"its scores differ from float32 by {score:.3f} and its centres by {px:.2f} px")


def _images_a_second(runner: Runner, image: Array) -> float:
    batch = _batch_of(image, runner)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        runner(batch)
        seconds.append(time.perf_counter() - start)
    return len(batch) * (1 if runner.on_gpu else runner.streams) / min(seconds)


def is_faster(name: str, fast: Runner, plain: Runner, image: Array) -> bool:
    """Timed once for a model and machine, then remembered: noise must not change the next run's rows."""
    identity = (name, fast.model.digest, platform.node(), runtimes.cores(), runtimes.onnxruntime().__version__)
    verdict = cache_folder("speed") / key_of(identity)
    if not verdict.is_file() or not verdict.stat().st_size:
        faster = _images_a_second(fast, image) > _images_a_second(plain, image)
        verdict.write_text("faster" if faster else "slower")
    return verdict.read_text() == "faster"
