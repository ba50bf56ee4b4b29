"""bathy-wreck: simulated wrecks on generated beds and on the Swan River's. No real wreck is trained on."""

import math
from dataclasses import replace

import swan
from common import ON_SIMULATED_WRECKS, Round, Workshop, build, times

from bathyscope.datasets.sample import Sample
from bathyscope.inference.card import Card

GSD_M = 0.7  # a grid of 2 m is then enlarged less than threefold, which is the most that a search does
LEVELS = (1, 0.35)
THRESHOLD = 0.5  # chosen on the tuning part
ROUNDS = (Round(1.3, 5000, 5e-3),)
# Frames, their side in pixels, the pixel size and typical length in metres, and the level that they teach.
SETS = (
    (80, 384, 0.35, 20, 1),
    (330, 288, 0.5, 20, 1),
    (200, 224, 0.7, 28, 1),
    (130, 176, 1.0, 25, 1),
    (130, 128, 2.0, 28, 1),
    (90, 224, 2.0, 90, 0.35),
)


def _real_beds(workshop: Workshop) -> list[Sample]:
    """With no wreck, at each level."""
    paths = [
        swan.write_grid(workshop.scratch / f"swan-{number}.tif", *square)
        for number, square in enumerate(swan.squares(workshop.data, "train"))
    ]
    return [Sample(path, (), path.stem, "train", gsd_m=2 * level) for path in paths for level in LEVELS]


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    river = workshop.scratch / "swan.tif"
    swan.write_grid(river, *swan.bed(workshop.data, "train"))
    samples = times(3 * amount, _real_beds(workshop))
    for count, size, pixel_m, length_m, level in SETS:
        settings = {"sensor": "terrain", "size": size, "gsd": pixel_m, "length": length_m}
        frames = workshop.generate("simulate", count=math.ceil(amount * count), **settings)
        frames += workshop.generate("simulate", count=math.ceil(0.75 * amount * count), background=[river], **settings)
        samples += [replace(frame, gsd_m=pixel_m * level) for frame in frames]
    return samples + workshop.generate("simulate", "val", sensor="terrain", count=50, size=320, gsd=0.5)


def recipe(workshop: Workshop) -> Card:
    choices = {"augment": "terrain", "colour": "grey", "gsd": GSD_M, "crop": 160, "visibility": 0.6}
    card = workshop.train("bathy", _frames, ("wreck",), ROUNDS, network="compact-light", **choices)
    return replace(
        card,
        scale=1,
        levels=LEVELS,
        second_look=True,
        threshold=THRESHOLD,
        accuracy=card.accuracy | ON_SIMULATED_WRECKS,
        title="Wrecks in a depth grid",
        imagery="terrain",
        notes=(
            "Wrecks of about 8 to 150 m in multibeam and lidar grids of 0.25 to 2 m. Trained on simulated wrecks "
            "only, and tested on scans of real ones laid on a real bed. A wreck must be some ten pixels long."
        ),
        licence="GPL-3.0-or-later",
        credits=(swan.CREDIT,),
    )


if __name__ == "__main__":
    build("bathy-wreck", recipe)
