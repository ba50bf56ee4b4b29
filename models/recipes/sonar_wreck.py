"""sonar-wreck: simulated wrecks and aircraft on simulated and real seabed. No real one is trained on."""

from dataclasses import replace

import numpy as np
import split
from common import Workshop, build, unlabelled

from bathyscope.core.boxes import sizes
from bathyscope.datasets.sample import Sample
from bathyscope.inference.card import Card

GSD_M = 0.2
TOO_CLOSE_PX = 400
CLASSES = ("wreck", "aircraft")
ROUNDS = ((1.0, 4500, 2e-3),)  # each on fresh frames: a factor on their number, the steps, and the learning rate


def _too_close(samples: list[Sample]) -> list[Sample]:
    """A search also shows wrecks far too large. A part of one is no wreck: a coarser level finds the whole."""
    shortest_px = [(sizes(sample.boxes).max(axis=1).min(initial=np.inf), sample) for sample in samples]
    return [
        replace(sample, labels=(), gsd_m=GSD_M * TOO_CLOSE_PX / length_px)
        for length_px, sample in shortest_px
        if TOO_CLOSE_PX / 4 < length_px < np.inf
    ]


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    seabed = split.swaths(workshop.data, "train")
    lake = [frame.path for frame in split.lake_frames(workshop.data, "train") if not len(frame.boxes)]
    river = [workshop.river(pixel_m) for pixel_m in (0.05, 0.1, 0.2)]

    def simulated(count: int, length_px: int, fineness: float, part: str = "train", **settings: object) -> list[Sample]:
        """`length_px` is the typical length in the model's pixels. They are rendered `fineness` times finer."""
        scale = {"length": length_px * GSD_M, "gsd": GSD_M / fineness}
        return workshop.generate("simulate", part, count=round(count * amount), **scale, **settings)

    fine = simulated(1500, 70, 1.5, view="close-up")
    return [
        *fine,
        *_too_close(fine[:700]),
        *simulated(1200, 70, 1, view="close-up"),
        *simulated(1000, 48, 1.6, view="close-up"),
        *simulated(700, 56, 1.4, view="close-up", target="aircraft"),
        *simulated(400, 48, 1.3, view="line", size=384),
        *simulated(500, 56, 1.2, view="close-up", size=384, background=seabed),
        *simulated(100, 56, 1.2, view="close-up", size=384, background=seabed, target="aircraft"),
        *simulated(100, 56, 1.2, view="close-up", size=384, background=lake),
        *simulated(100, 48, 1.2, view="close-up", size=320, background=river[:1]),
        *unlabelled(seabed, GSD_M, (1, 0.7, 0.5, 0.5, 0.35, 0.35, 0.25, 0.25, 0.18, 0.12) * 2),
        *unlabelled(lake, GSD_M, (1, 0.5, 0.35, 0.25, 0.125)),
        *unlabelled(river, GSD_M, (1, 0.5) * 30),
        *simulated(60, 56, 1.3, "val", view="line", size=384),
        *simulated(20, 56, 1.3, "val", view="close-up", target="aircraft"),
    ]


def recipe(workshop: Workshop) -> Card:
    for number, (amount, steps, learning_rate) in enumerate(ROUNDS):
        card = workshop.train(
            f"wreck-{number}",
            _frames(workshop, amount),
            CLASSES,
            steps,
            learning_rate=learning_rate,
            augment="sonar-long",
            colour="grey",
            gsd=GSD_M,
            crop=160,
            visibility=0.6,
        )
    return replace(
        card, scale=1, levels=(1, 0.5, 0.25, 0.125), unscaled_levels=(0.7, 0.35, 0.175, 0.0875), second_look=True
    )


if __name__ == "__main__":
    build("sonar-wreck", recipe)
