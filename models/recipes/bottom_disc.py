"""bottom-disc: drawn discs pasted into real rivers and lakes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import rasterio.features
import shapely
from affine import Affine
from common import Round, Workshop, build

from bathyscope.datasets.sample import Sample
from bathyscope.inference.card import Card
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

GSD_M = 0.05
ROUNDS = (Round(1, 14_000, None),)
WATER = 1


def _water_of(photo: Path, scratch: Path) -> Path:
    with rasterio.open(photo.with_name(f"SCLS_{photo.stem.replace('_', '')}.tif")) as classes:
        water = classes.read(1) == WATER
    outlines = rasterio.features.shapes(water.astype(np.uint8), water, transform=Affine.scale(1, -1))
    path = scratch / f"{photo.stem}.gpkg"
    write_layer(path, Layer(np.array([shapely.geometry.shape(outline) for outline, _ in outlines]), {}), "water")
    return path


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    data, disc, samples = workshop.data, {"picture": "disc", "gsd": GSD_M, "chip": 320}, []
    photos = sorted((data / "aerial-river").glob("StMarg_*.jpg"))
    held_out = photos[2::4]
    for photo in photos:
        mask, split = _water_of(photo, workshop.scratch), "val" if photo in held_out else "train"
        for image_gsd_m, count in ((0.03, 600), (0.05, 600)) if split == "train" else ((0.03, 300),):
            samples += workshop.generate(
                "synthesize", split, input=photo, mask=mask, image_gsd=image_gsd_m, count=count, **disc
            )
    # Banks, boats and jetties too: a search without a water mask sees them.
    rest = [photo for photo in photos if photo not in held_out]
    samples += workshop.generate("synthesize", input=rest, image_gsd=0.04, count=2400, **disc)
    samples += workshop.generate("synthesize", input=data / "drone-lakeshore", count=1200, **disc)
    samples += workshop.generate(
        "synthesize", input=data / "aerial-maritime" / "train", image_gsd=GSD_M, count=4000, **disc
    )
    samples += workshop.generate("synthesize", "val", input=held_out, image_gsd=0.03, type="c", count=400, **disc)
    return samples


def recipe(workshop: Workshop) -> Card:
    framing = {"gsd": GSD_M, "crop": 128, "visibility": 0.5}
    network = {"network": "compact-light", "augment": "overhead", "colour": "colour"}
    return replace(
        workshop.train("disc", _frames, ("disc",), ROUNDS, **network, **framing),
        title="Marker discs in aerial imagery",
        imagery="aerial",
        notes=(
            "A disc of 1.1 m in orange and black quarters, on the bottom of clear, shallow water, seen from above at "
            "up to about 10 cm a pixel. Trained and measured on drawn discs only: no photo of a real submerged disc "
            "was to be had. Untested in waves, glint and turbid water."
        ),
        licence="GPL-3.0-or-later",
        credits=(
            "River photos and water classes by Carbonneau and Dietrich, "
            "github.com/geojames/CNN-Supervised-Classification (MIT).",
            "Lakeshore photos by Piero Toffanin, github.com/pierotofy/drone_dataset_brighton_beach (BSD-2-Clause).",
            "Aerial Maritime Drone dataset by Roboflow (MIT).",
        ),
    )


if __name__ == "__main__":
    build("bottom-disc", recipe)
