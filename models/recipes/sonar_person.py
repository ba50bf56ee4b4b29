"""sonar-person: first on simulated and real frames alike, and then mostly on the real ones."""

from dataclasses import replace

from common import AALTONEN, Kitchen, cook

from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Sample
from bathyscope.inference.card import Card

GSD_M = 0.035  # estimated from the figure: neither dataset states its scale
HELD_OUT = {"person": (*range(46, 58), *range(194, 206)), "empty": range(60, 84)}  # whole runs of frames


def _real(kitchen: Kitchen) -> tuple[list[Sample], list[Sample]]:
    frames = read_datasets([kitchen.data / "sonar-person-aaltonen"]).samples
    tiles = read_datasets([kitchen.data / "sonar-person-sdvd"]).samples
    sites = sorted({sample.site for sample in tiles if sample.labels})[::6]
    return (
        [
            replace(s, loose=True, split="val" if int(s.path.stem) in HELD_OUT[s.path.parent.name] else "train")
            for s in frames
        ],
        [
            replace(
                s,
                labels=tuple(("person", *label[1:]) for label in s.labels),
                split="val" if s.site in sites else "train",
            )
            for s in tiles
        ],
    )


def _repeated(samples: list[Sample], times: int) -> list[Sample]:
    return samples + [sample for sample in samples if sample.split == "train"] * (times - 1)


def recipe(kitchen: Kitchen) -> Card:
    frames, tiles = _real(kitchen)
    lake = [sample.path for sample in frames if sample.split == "train" and not sample.labels]
    figures = {"target": "person", "size": 550, "gsd": GSD_M, "length": 1.9}
    simulated = kitchen.generate("simulate", count=700, background=lake, **figures) + kitchen.generate(
        "simulate", count=400, **figures
    )
    settings = {"augment": "sonar", "colour": "grey", "gsd": GSD_M, "visibility": 0.5}
    kitchen.train(_repeated(frames, 8) + _repeated(tiles, 3) + simulated, "person", crop=160, **settings)
    first = kitchen.model.rename(kitchen.scratch / "first.onnx")
    mostly_real = _repeated(frames, 8) + _repeated(tiles, 2) + simulated[::12]
    return replace(
        kitchen.train(mostly_real, "person", start=first, learning_rate=1.2e-3, crop=192, **settings),
        notes=(
            "A human figure on or just above the bed in high-frequency side-scan, at any heading, grey or in false "
            "colour. Trained on a dummy and an effigy in a few lakes, and on simulated figures: never on a real body. "
            "The box takes in the shadow, so it is larger than the body. Takes rocks and stumps of a person's size for "
            "people, and misses figures on stony ground."
        ),
        licence="GPL-3.0-or-later",
        credits=(
            AALTONEN,
            "Contains information from the Sonar Drowned Victim Datasets by Jaszcz, Połap, Prokop, Zaniewicz and "
            "Wawrzyniak (github.com/AJaszcz/SDVDs-Sonar-Drowned-Victim-Datasets), which is made available under the "
            "Open Database License 1.0.",
        ),
    )


if __name__ == "__main__":
    cook("sonar-person", recipe, steps=3500)
