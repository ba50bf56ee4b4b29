"""sonar-wreck: simulated wrecks on simulated and real seabed. No real wreck is trained on."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from common import AALTONEN, Kitchen, cook

from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.evaluation.imagesets import detect_in
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.training.export import write_card

GSD_M = 0.1
LEVELS = (1, 0.5, 0.25, 0.125, 0.0625)
FALSE_ALARMS_A_SWATH = 0.05  # far below what is tolerable, since 40 swaths measure it only roughly
LOWEST_THRESHOLD = 0.3


def _bare(paths: list[Path], levels: tuple[float, ...]) -> list[Sample]:
    """Real seabed at every scale that the search will show it at."""
    return [Sample(path, (), path.stem, "train", gsd_m=GSD_M * level) for path in paths for level in levels]


def _too_close(samples: list[Sample]) -> list[Sample]:
    """A search also shows wrecks far too large. The edges of their shadows are no wrecks."""
    return [
        replace(sample, gsd_m=GSD_M * (2.5 + index % 3), labels=tuple((None, *label[1:]) for label in sample.labels))
        for index, sample in enumerate(samples)
    ]


def recipe(kitchen: Kitchen) -> Card:
    swaths = sorted((kitchen.data / "sonar-seabed-santos").glob("*.jpg"))
    held_out = [path for index, path in enumerate(swaths) if index // 10 % 3 == 2]
    seabed = [path for path in swaths if path not in held_out]
    lake = sorted((kitchen.data / "sonar-person-aaltonen" / "empty").glob("*.jpg"))
    samples = [
        *kitchen.generate("simulate", view="close-up", count=9000),
        *_too_close(kitchen.generate("simulate", view="close-up", count=2000)),
        *kitchen.generate("simulate", count=900),
        *kitchen.generate("simulate", count=900, background=seabed),
        *kitchen.generate("simulate", count=200, background=lake),
        *_bare(seabed, (2.5, 1.4, 1, 1, 1, 0.7, 0.5, 0.5, 0.35, 0.25, 0.25, 0.125) * 6),
        *_bare(lake, (2, 1, 0.5, 0.25, 0.125) * 3),
        *kitchen.generate("simulate", "val", view="close-up", count=150),
        *kitchen.generate("simulate", "val", count=80, background=held_out),
    ]
    card = kitchen.train(samples, "wreck", augment="sonar-long", colour="grey", gsd=GSD_M, crop=192, visibility=0.6)
    card = replace(card, levels=LEVELS)
    write_card(kitchen.model, card)
    found = detect_in(Dataset([Sample(path, ()) for path in held_out], card.classes), Model(str(kitchen.model)), {})
    scores = np.sort(np.concatenate([one.boxes.score for one in found]))[::-1]
    threshold = max(LOWEST_THRESHOLD, float(np.ceil(100 * scores[int(FALSE_ALARMS_A_SWATH * len(held_out))]) / 100))
    return replace(
        card,
        threshold=threshold,
        accuracy={"measured_on": "simulated wrecks", "map50": card.accuracy["map50"], "hit": card.accuracy["hit"]},
        notes=(
            "Wrecks of about 5 to 200 m in side-scan sonar, with bright echoes and dark shadows, grey or in false "
            "colour. Trained on simulated wrecks only, so the position error is that of simulated wrecks. Tested on "
            "clipped pictures of real wrecks and on empty AUV swaths. Misses flat debris fields and wrecks that show "
            "only a shadow; takes some rock ridges for wrecks."
        ),
        licence="CC-BY-SA-4.0",
        credits=("Seabed by Pessanha Santos et al., Data in Brief 53:110132 (CC BY or CC BY-SA 4.0).", AALTONEN),
    )


if __name__ == "__main__":
    cook("sonar-wreck", recipe, steps=6000)
