"""What is pasted: the built-in disc and wreck hulls, or the user's picture."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError, SettingsError
from bathyscope.generate.simulation.noise import fractal, log_uniform
from bathyscope.generate.simulation.wrecks import wreck
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading

SIDE_PX = 192
ORANGE, BLACK = (1.0, 0.45, 0.05), (0.04, 0.04, 0.04)


@dataclass(frozen=True)
class Motif:
    name: str
    size_m: float  # of its longer side
    draw: Callable[[Generator], Array]  # RGBA from 0 to 1, cropped to the object
    label_share: float = 1.0  # the label's size against the object's
    size_spread: float = 1.1
    longest_px: int = 32  # by default, imagery that shows it larger is reduced


def _disc(rng: Generator | None) -> Array:
    half, disc = SIDE_PX // 2, np.empty((SIDE_PX, SIDE_PX, 4), np.float32)
    disc[..., :3] = BLACK
    disc[:half, :half, :3] = disc[half:, half:, :3] = (
        ORANGE if rng is None else rng.uniform((0.8, 0.25, 0), (1, 0.68, 0.2))
    )
    squares = np.square(np.arange(0.5 - half, half, dtype=np.float32))
    disc[..., 3] = (half + 0.5 - np.sqrt(squares + squares[:, None])).clip(0, 1)
    return disc


def _hull(rng: Generator) -> Array:
    height = wreck(SIDE_PX, rng, heading_deg=0).height
    level = height / max(float(np.percentile(height, 98)), 1e-6)
    shade = (
        0.55
        + 0.4 * level.clip(0, 1.2)
        + 0.08 * cv2.Sobel(level, cv2.CV_32F, 0, 1)
        + 0.1 * fractal(height.shape, 14, rng)
    )
    rust_to_weed = np.array([1, rng.uniform(0.7, 1.15), rng.uniform(0.55, 1)]) * log_uniform(0.12, 0.8, rng)
    return np.dstack([(shade[..., None] * rust_to_weed).clip(0, 1), height > 0]).astype(np.float32)


def _picture(path: Path) -> Array:
    with gdal_settings(), Raster(path, Reading()) as raster:
        colours, alpha = raster.with_alpha()
    x, y, width, height = cv2.boundingRect((alpha > 8).astype(np.uint8))
    if not width:
        raise ImageryError(t"{path} is wholly transparent.")
    return np.asarray(np.dstack([colours, alpha])[y : y + height, x : x + width] / np.float32(255))


def choose_motif(picture: str, size_m: float | None, label: str | None, varied: bool) -> Motif:
    if picture == "disc":
        return Motif(
            label or "disc", size_m or 1.1, _disc if varied else lambda _: _disc(None), 1.2 / 1.1, 1.1 if varied else 1
        )
    if picture == "hull":
        return Motif(label or "wreck", size_m or 20.0, _hull, size_spread=1.7, longest_px=72)
    if size_m is None:
        raise SettingsError(t"Give the size of the object in {picture}, in metres, with --size.")
    rgba = _picture(Path(picture))
    return Motif(label or Path(picture).stem, size_m, lambda _: rgba, size_spread=1.15 if varied else 1)
