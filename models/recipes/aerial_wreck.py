"""aerial-wreck: simulated wrecks in generated and real waters. No real wreck is trained on."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rasterio
from common import CARBONNEAU, ON_SIMULATED_WRECKS, Round, Workshop, build, times, unlabelled

from bathyscope.core.boxes import Array
from bathyscope.core.pictures import save
from bathyscope.datasets.sample import Sample
from bathyscope.inference.card import Card

GSD_M = 0.4
LEVELS = (1, 1 / 3)  # wrecks of 8 to 50 m, and of 25 to 150 m
THRESHOLD = 0.52  # chosen on the tuning part
FRAME_PX = 256
BEACH_TRAINED_ON = 0.6  # its northern part. The rest is for score_aerial.py.
ROUNDS = (Round(1, 6500, 2.5e-3),)


def beaches(data: Path) -> list[Array]:
    """One shore on three dates, at 1 m a pixel, cut to the strip that holds data."""
    images = []
    for path in sorted((data / "ortho-beach").glob("*.tif")):
        with rasterio.open(path) as file:
            images.append(file.read().transpose(1, 2, 0)[:, :277])
    return images


def _photos(workshop: Workshop) -> tuple[list[Path], list[Path]]:
    """Pieces of the beach at the model's pixel size, and drone photos of a river and a lake, reduced."""
    beach, drone = [], []
    for date, image in enumerate(beaches(workshop.data)):
        for top in range(0, int(BEACH_TRAINED_ON * len(image)) - 120, 44):
            columns = np.flatnonzero(image[top + 60].any(axis=1))
            piece = image[top : top + 120, columns[0] : max(columns[-1], columns[0] + 120)]
            piece = cv2.resize(piece, None, fx=1 / GSD_M, fy=1 / GSD_M, interpolation=cv2.INTER_CUBIC)
            beach.append(save(workshop.scratch / "photos" / f"beach-{date}-{top}.png", piece))
    for path in sorted([*workshop.data.glob("aerial-river/*.jpg"), *workshop.data.glob("drone-lakeshore/*.JPG")]):
        image = cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_4)[..., ::-1].copy()
        drone.append(save(workshop.scratch / "photos" / f"{path.stem}.png", image))
    return beach, drone


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    beach, drone = _photos(workshop)
    docks = sorted(workshop.data.glob("aerial-maritime/train/*.jpg"))

    def simulated(count: float, length_px: int, gsd_m: float = GSD_M, part: str = "train", **more: Any) -> list[Sample]:
        """The coarser level's frames are passed off as having the model's own pixel size."""
        settings = {"sensor": "aerial", "size": FRAME_PX, **more}
        frames = workshop.simulate(count * amount, length_px, 1, gsd_m, part, **settings)
        return [replace(frame, gsd_m=GSD_M) for frame in frames]

    return [
        *simulated(450, 32),
        *simulated(1000, 52),
        *simulated(650, 80),
        *simulated(400, 45, GSD_M * 3),
        *simulated(400, 52, background=beach),
        *simulated(400, 52, background=drone),
        *simulated(350, 48, background=docks),
        *times(amount, unlabelled(beach, GSD_M, (1, 1, 0.6, 0.35) * 2)),
        *times(amount, unlabelled(drone, GSD_M, (1, 0.6, 0.4, 0.3, 0.2) * 2)),
        *times(amount, unlabelled(docks, GSD_M, (0.35, 0.18))),
        *simulated(80 / amount, 52, part="val"),
    ]


def recipe(workshop: Workshop) -> Card:
    choices = {"augment": "aerial", "colour": "colour", "gsd": GSD_M, "crop": 160, "visibility": 0.6}
    card = workshop.train("aerial", _frames, ("wreck",), ROUNDS, **choices)
    return replace(
        card,
        scale=1,
        levels=LEVELS,
        unscaled_levels=(1, 0.5, 0.25),
        second_look=True,
        threshold=THRESHOLD,
        accuracy=card.accuracy | ON_SIMULATED_WRECKS,
        title="Wrecks in aerial imagery",
        imagery="aerial",
        notes=(
            "Wrecks of 8 to 150 m in colour imagery of 0.1 to 1 m a pixel: under shallow water, awash or stranded. "
            "It passes over most boats afloat. Trained on simulated wrecks only, and never tested on a real wreck seen "
            "from the air through water. Misses wrecks on reef, and takes some ships for wrecks."
        ),
        licence="GPL-3.0-or-later",
        credits=(
            CARBONNEAU,
            "Beach orthophotos by the Victorian Coastal Monitoring Program, github.com/npucino/sandpyper (MIT).",
            "Lakeshore photos by Piero Toffanin, github.com/pierotofy/drone_dataset_brighton_beach (BSD-2-Clause).",
            "Aerial Maritime Drone dataset by Roboflow (MIT).",
        ),
    )


if __name__ == "__main__":
    build("aerial-wreck", recipe)
