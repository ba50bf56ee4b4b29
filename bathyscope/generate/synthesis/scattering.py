"""Find free spots in the water of a picture, and paste objects there."""

import cv2
import numpy as np
import rasterio.features
import shapely
from numpy.random import Generator

from bathyscope.core.boxes import Array, centres, from_centres, sizes
from bathyscope.datasets.sample import Label, label
from bathyscope.generate.cutting import Chip
from bathyscope.generate.synthesis import pasting
from bathyscope.generate.synthesis.motifs import Motif


def room_in(chip: Chip, region: shapely.Geometry | None) -> Array:
    """For each pixel, how far it is from land, from a gap in the data and from the chip's edge."""
    water = np.ones(chip.image.shape[:2], np.uint8) if chip.valid is None else chip.valid.astype(np.uint8)
    if region is not None:
        part = shapely.transform(shapely.clip_by_rect(region, *chip.rect), chip.place)
        water &= rasterio.features.rasterize([part], water.shape, dtype="uint8") if part.area else 0
    return np.asarray(cv2.distanceTransform(np.pad(water, 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE))[1:-1, 1:-1]


def _take_spot(room: Array, reach_px: float, rng: Generator) -> Array | None:
    """A random place with room enough, or None. It is taken out of `room`."""
    spots = np.flatnonzero(room > reach_px + 1.5)
    if not len(spots):
        return None
    centre = np.array(divmod(rng.choice(spots), room.shape[1]))[::-1] + rng.random(2)
    x, y = (
        np.square(np.arange(0.5, side) - at, dtype=np.float32)
        for side, at in zip(room.shape[::-1], centre, strict=True)
    )
    np.minimum(room, np.sqrt(x + y[:, None]) - np.float32(reach_px), out=room)
    return np.asarray(centre)


def fill(
    image: Array, room: Array, motifs: list[Motif], count: int, gsd_m: float, look: str, rng: Generator
) -> list[Label]:
    """Paste up to `count` objects into `image`, as far as there is room."""
    labels: list[Label] = []
    decoys = rng.poisson(count / 4) if look == "mixed" else 0
    for index in range(count + decoys):
        motif = motifs[rng.integers(len(motifs))]
        rgba, length_px = motif.draw(rng), motif.size_m / gsd_m * motif.size_spread ** rng.uniform(-1, 1)
        shown = rgba if index < count else pasting.decoy(rgba, rng)
        if shown is None:
            continue
        if (centre := _take_spot(room, pasting.reach_px(shown, length_px) * motif.label_share, rng)) is None:
            continue
        box = pasting.paste(image, shown, centre, length_px, pasting.choose_look(look, rng), rng)[None]
        if index < count:
            labels.append(label(motif.name, from_centres(np.c_[centres(box), sizes(box) * motif.label_share])))
    return labels
