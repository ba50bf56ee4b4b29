"""sonar-person: simulated figures, with real frames of a dummy and an effigy. No real body is trained on."""

from dataclasses import replace
from functools import partial

import numpy as np
import split
from common import AALTONEN, BUSCOMBE, Round, Workshop, build, times, unlabelled

from bathyscope.core.boxes import sizes
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Label, Sample, label
from bathyscope.inference.card import Card

GSD_M = 0.035  # estimated from the figure: neither dataset states its scale
SMALLEST_PX = 28  # a real figure that is smaller is a mere speck, and is ignored
THRESHOLD = 0.45
ROUNDS = (Round(1, 5000, 1.5e-3),)
SDVD = (
    "Contains information from the Sonar Drowned Victim Datasets by Jaszcz, Połap, Prokop, Zaniewicz and Wawrzyniak "
    "(github.com/AJaszcz/SDVDs-Sonar-Drowned-Victim-Datasets), which is made available under the Open Database "
    "License 1.0."
)


def _at_scale(samples: list[Sample], scale: float) -> list[Sample]:
    def unless_tiny(item: Label) -> Label:
        return item if sizes(np.array(item.box)).max() * scale >= SMALLEST_PX else replace(item, name=None)

    return [replace(one, gsd_m=GSD_M * scale, labels=tuple(map(unless_tiny, one.labels))) for one in samples]


def _named(samples: list[Sample], name: str | None) -> list[Sample]:
    """None makes each label a region to ignore."""
    return [replace(one, labels=tuple(replace(item, name=name) for item in one.labels)) for one in samples]


def _real(workshop: Workshop) -> list[Sample]:
    """Also at the other scales that a search shows them at."""
    frames = [
        Sample(frame.path, tuple(label("person", box) for box in frame.boxes), frame.path.stem, "train", loose=True)
        for frame in split.lake_frames(workshop.data, "train")
    ]
    tiles = _named(read_datasets([workshop.data / "sonar-person-sdvd"]).samples, "person")
    tiles = [replace(tile, split="train") for tile in tiles]
    return [
        *_at_scale(frames, 1) * 5,
        *_at_scale(frames, 0.6) * 2,
        *_at_scale(_named(frames, None), 0.33),
        *_at_scale(tiles, 1),
        *_at_scale(tiles, 0.6) * 2,
        *_at_scale([one for one in frames + tiles if not one.labels], 2) * 2,
    ]


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    lake = [frame.path for frame in split.lake_frames(workshop.data, "train") if not len(frame.boxes)]
    river = [workshop.river(pixel_m) for pixel_m in (GSD_M, 2 * GSD_M)]
    figures = partial(workshop.simulate, gsd_m=GSD_M, target="person")
    return [
        *figures(amount * 1500, 56, 1.4, view="close-up"),
        *figures(amount * 1200, 50, 1, view="close-up"),
        *figures(amount * 300, 56, 0.6, view="close-up"),
        *figures(amount * 250, 50, 1, view="line", size=384),
        *figures(amount * 200, 54, 1, size=550, background=lake),
        *figures(amount * 150, 54, 1, view="close-up", size=400, background=lake),
        *figures(amount * 100, 54, 1, view="close-up", size=512, background=river[:1]),
        *times(amount / 2, _real(workshop)),
        *times(amount / 2, unlabelled(lake, GSD_M, (1.3, 1, 1, 0.6, 0.6, 0.35, 0.2) * 2)),
        *times(amount / 2, unlabelled(river, GSD_M, (1,) * 40)),
        *figures(60, 50, 1, part="val", view="line", size=384),
    ]


def finish(card: Card) -> Card:
    return replace(
        card,
        title="People in side-scan sonar",
        imagery="sonar",
        scale=1.0,
        unscaled_levels=(1, 0.55, 0.3),
        second_look=True,
        threshold=THRESHOLD,
        notes=(
            "A human figure on or just above the bed in high-frequency side-scan, at any heading, grey or in false "
            "colour. Trained on simulated figures, a dummy and an effigy: never on a real body. The box is the body. "
            "Where a floating body shows only its shadow, the box is on the shadow, and the body is nearer to the "
            "track. Takes some rocks and stumps for people, and misses figures on stony ground."
        ),
        licence="GPL-3.0-or-later",
        credits=(AALTONEN, SDVD, BUSCOMBE),
    )


def recipe(workshop: Workshop) -> Card:
    choices = {"augment": "sonar", "colour": "grey", "gsd": GSD_M, "crop": 128, "visibility": 0.55}
    return finish(workshop.train("person", _frames, ("person",), ROUNDS, **choices))


if __name__ == "__main__":
    build("sonar-person", recipe)
