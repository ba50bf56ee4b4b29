"""sonar-wreck: simulated wrecks and aircraft on simulated and real seabed. No real one is trained on."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from shutil import copyfile

import numpy as np
import onnx
import score
import split
from common import AALTONEN, BUSCOMBE, CARBONNEAU, Round, Workshop, build, times, unlabelled

from bathyscope.core.boxes import centres, sizes
from bathyscope.core.geodesy import lengths
from bathyscope.datasets.sample import Sample
from bathyscope.evaluation.matching import Rule
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.training.augment import POLICIES
from bathyscope.training.export import write_card

GSD_M = 0.17
CLASSES = ("wreck", "aircraft")
ROUNDS = (Round(1, 7000, 1.5e-3), Round(0.8, 3500, 7e-4))
TOO_CLOSE_PX = 400
THRESHOLD, MARGIN, LEAST_ERROR_PX = 0.42, 1.1, 2.0
SANTOS = "Seabed by Pessanha Santos et al., Data in Brief 53:110132 (CC BY or CC BY-SA 4.0)."
# The frames vary in size, heading and tone already. Turning them further would loosen their upright boxes.
POLICIES["simulated"] = replace(
    POLICIES["sonar-long"],
    zoom=(0.8, 1.25),
    effects=tuple((0.7 * chance, effect) for chance, effect in POLICIES["sonar"].effects),
)


def _too_close(samples: list[Sample]) -> list[Sample]:
    """A search also shows wrecks far too large. A part of one is no wreck: a coarser level finds the whole."""
    enlarged = []
    for sample in samples:
        shortest_px = sizes(sample.boxes).max(axis=1).min(initial=np.inf)
        if TOO_CLOSE_PX / 4 < shortest_px < np.inf and not len(sample.ignored):
            enlarged.append(replace(sample, labels=(), gsd_m=GSD_M * TOO_CLOSE_PX / shortest_px))
    return enlarged


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    seabed = split.swaths(workshop.data, "train")
    lake = [frame.path for frame in split.lake_frames(workshop.data, "train") if not len(frame.boxes)]
    river = [workshop.river(pixel_m) for pixel_m in (0.05, 0.1, 0.2)]
    gravel = sorted((workshop.data / "aerial-river").glob("StMarg_*.jpg"))
    simulated = partial(workshop.simulate, gsd_m=GSD_M)
    fine = simulated(amount * 1800, 84, 1.4, view="close-up")
    empty = [
        *unlabelled(seabed, GSD_M, (1, 0.7, 0.5, 0.5, 0.5, 0.35, 0.35, 0.25, 0.25, 0.125) * 2),
        *unlabelled(lake, GSD_M, (1, 0.5, 0.35, 0.25, 0.125)),
        *unlabelled(river, GSD_M, (1, 0.5) * 30),
        *unlabelled(gravel, GSD_M, (0.4, 0.25, 0.12) * 4),
    ]
    return [
        *fine,
        *_too_close(fine[: len(fine) // 3]),
        *simulated(amount * 1100, 78, 1, view="close-up"),
        *simulated(amount * 900, 50, 1.8, view="close-up"),
        *simulated(amount * 900, 64, 1.4, view="close-up", target="aircraft"),
        *simulated(amount * 450, 50, 1.3, view="line", size=384),
        *simulated(amount * 450, 40, 1.7, view="line", size=448),
        *simulated(amount * 450, 62, 1.2, view="close-up", size=384, background=seabed),
        *simulated(amount * 80, 62, 1.2, view="close-up", size=384, background=seabed, target="aircraft"),
        *simulated(amount * 100, 62, 1.2, view="close-up", size=384, background=lake),
        *simulated(amount * 80, 50, 1.2, view="close-up", size=320, background=river[:1]),
        *times(0.7 * amount, empty),
        *simulated(60, 56, 1.3, part="val", view="line", size=384),
        *simulated(20, 56, 1.3, part="val", view="close-up", target="aircraft"),
    ]


def _widen_upright_boxes(path: Path) -> None:
    """The network learns boxes that touch the hull, and people draw them with a margin. Oriented sizes stay."""
    graph = onnx.load(path)
    (stored,) = (tensor for tensor in graph.graph.initializer if tensor.name == "geometry.1.bias")
    bias = onnx.numpy_helper.to_array(stored) + np.log([1, 1, MARGIN, MARGIN], dtype=np.float32)
    stored.CopyFrom(onnx.numpy_helper.from_array(bias, stored.name))
    onnx.save(graph, path)


def finish(workshop: Workshop, card: Card) -> Card:
    """The levels, the margin and the threshold were chosen on the tuning part, which also gives the position error."""
    workshop.model = copyfile(str(workshop.model), workshop.scratch / "finished.onnx")
    _widen_upright_boxes(workshop.model)
    card = replace(
        card,
        title="Wrecks and aircraft in side-scan sonar",
        imagery="sonar",
        scale=1.0,
        levels=(1, 0.71, 0.5, 0.35, 0.25, 0.18, 0.125),
        unscaled_levels=(0.5, 0.35, 0.25, 0.18, 0.125, 0.09),
        confirm_across_scales=True,
        second_look=True,
        threshold=THRESHOLD,
        notes=(
            "Wrecks of about 5 to 200 m and aircraft in side-scan sonar, grey or in false colour. Trained on simulated "
            "ones only, and tested on published pictures of real ones. Misses flat and buried wrecks, may report a "
            "broken one in pieces, and takes some rocks for small wrecks."
        ),
        licence="CC-BY-SA-4.0",
        credits=(SANTOS, AALTONEN, BUSCOMBE, CARBONNEAU),
    )
    write_card(workshop.model, card)
    pictures = split.targets(workshop.data, "wreck", "tune")
    comparison = score.compared(pictures, Model(str(workshop.model)), Rule("iou", 0.3))
    hits = np.flatnonzero((comparison.matched >= 0) & (comparison.found.score >= THRESHOLD))
    found, true = comparison.found.xyxy[hits], comparison.truth.xyxy[comparison.matched[hits]]
    shares = lengths(centres(found) - centres(true)) / sizes(found).max(axis=1)
    return replace(card, error_px=LEAST_ERROR_PX, error_share=round(float(np.percentile(shares, 95)), 3))


def recipe(workshop: Workshop) -> Card:
    choices = {"augment": "simulated", "colour": "grey", "gsd": GSD_M, "crop": 160, "visibility": 0.6}
    return finish(workshop, workshop.train("wreck", _frames, CLASSES, ROUNDS, **choices))


if __name__ == "__main__":
    build("sonar-wreck", recipe)
