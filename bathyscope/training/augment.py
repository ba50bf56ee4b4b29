"""Augmentation policies by name. Several are joined with +, as in generic+water."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.boxes import Array
from bathyscope.errors import SettingsError

Effect = Callable[[Array, Generator], Array]  # on float32 of shape (row, column, channel), from 0 to 1


@dataclass(frozen=True)
class Policy:
    flip: bool = False
    quarter_turns: bool = False
    rotate_deg: float = 0.0
    zoom: tuple[float, float] = (1.0, 1.0)
    stretch: float = 1.0
    mosaic: float = 0.0  # chance
    effects: tuple[tuple[float, Effect], ...] = ()  # chance and effect

    def __add__(self, other: "Policy") -> "Policy":
        return Policy(
            self.flip or other.flip,
            self.quarter_turns or other.quarter_turns,
            max(self.rotate_deg, other.rotate_deg),
            (min(self.zoom[0], other.zoom[0]), max(self.zoom[1], other.zoom[1])),
            max(self.stretch, other.stretch),
            max(self.mosaic, other.mosaic),
            self.effects + other.effects,
        )

    def recolour(self, image: Array, rng: Generator) -> Array:
        chosen = [effect for chance, effect in self.effects if rng.random() < chance]
        if not chosen:
            return image
        values = image.astype(np.float32) / 255
        for effect in chosen:
            values = effect(values, rng).reshape(image.shape).clip(0, 1).astype(np.float32, copy=False)
        return (values * 255 + 0.5).astype(np.uint8)


def smooth_noise(shape: tuple[int, ...], cells: int, rng: Generator) -> Array:
    """From 0 to 1, varying over about `cells` patches along each side."""
    coarse = rng.random((cells + 1, cells + 1), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC).clip(0, 1)


def _per_channel(values: Array, image: Array) -> Array:
    return np.asarray(values if image.shape[2] == 3 else values.mean(), np.float32)


def _exposure(image: Array, rng: Generator, by: float) -> Array:
    return image * float(np.exp(rng.uniform(np.log(1 - by), np.log(1 + by))))


def _contrast(image: Array, rng: Generator, low: float, high: float, shift: tuple[float, float]) -> Array:
    mean = float(image[::4, ::4].mean())
    return (image - mean) * rng.uniform(low, high) + (mean + rng.uniform(*shift))


def _gamma(image: Array, rng: Generator, most: float) -> Array:
    return image ** float(most ** rng.uniform(-1, 1))


def _tint(image: Array, rng: Generator, by: float) -> Array:
    return image * _per_channel(rng.uniform(1 - by, 1 + by, 3), image)


def _noise(image: Array, rng: Generator, low: float, high: float) -> Array:
    return image + rng.standard_normal(image.shape, np.float32) * rng.uniform(low, high)


def _speckle(image: Array, rng: Generator) -> Array:
    grain = [max(2, int(side / rng.uniform(1, 2.5))) for side in image.shape[:2]]
    noise = cv2.resize(rng.standard_normal(grain, np.float32), image.shape[1::-1])
    return image * (1 + noise[..., None] * rng.uniform(0.03, 0.3))


def _blur(image: Array, rng: Generator, most_px: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.2, most_px))


def _coarsen(image: Array, rng: Generator, most: float) -> Array:
    size = [max(2, round(side / rng.uniform(1, most))) for side in image.shape[1::-1]]
    return cv2.resize(cv2.resize(image, size, interpolation=cv2.INTER_AREA), image.shape[1::-1])


def _jpeg(image: Array, rng: Generator) -> Array:
    if image.shape[2] not in (1, 3):
        return image
    packed = cv2.imencode(
        ".jpg", (image * 255 + 0.5).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95)))
    )[1]
    return cv2.imdecode(packed, cv2.IMREAD_UNCHANGED) / np.float32(255)


def _full_range(image: Array, rng: Generator) -> Array:
    """As a deep raster looks after its stretch."""
    low, high = np.percentile(image[::4, ::4], (0.1, 99.9))
    low *= rng.integers(2)
    return (image - low) / max(high - low, 0.15)


def _sparse_noise(image: Array, rng: Generator, share: float, salt: bool) -> Array:
    hit = rng.random(image.shape[:2], np.float32)[..., None]
    return np.where(hit < share, (hit < share / 2) & salt, image)


def _water(image: Array, rng: Generator) -> Array:
    kept = _per_channel(1 - rng.uniform((0.15, 0.05, 0), (0.55, 0.30, 0.15)), image)
    veil, mix = _per_channel(rng.uniform((0.05, 0.25, 0.30), (0.22, 0.58, 0.68)), image), rng.uniform(0.06, 0.38)
    image = _contrast(image * kept * (1 - mix) + veil * mix, rng, 0.58, 0.95, (-0.08, 0.05))
    image = image * (0.80 + 0.28 * smooth_noise(image.shape, 1, rng))[..., None]
    return _blur(_noise(image, rng, 0.005, 0.035), rng, 2.2)


def _hue(image: Array, rng: Generator) -> Array:
    if image.shape[2] != 3:
        return image
    hsv = cv2.cvtColor(image, cv2.COLOR_RGB2HSV) * np.array([1, rng.uniform(0.4, 1.4), 1], np.float32)
    hsv[..., 0] = (hsv[..., 0] + rng.uniform(-12, 12)) % 360
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)


def _grey(image: Array, rng: Generator) -> Array:
    return np.repeat(image.mean(axis=2, keepdims=True), image.shape[2], axis=2)


def _cutout(image: Array, rng: Generator) -> Array:
    image = image.copy()
    for y, x, height, width in (rng.uniform(0, (1, 1, 0.14, 0.14), (3, 4)) * np.tile(image.shape[:2], 2)).astype(int):
        image[y : y + height, x : x + width] = rng.uniform(0.2, 0.6)
    return image


def _motion_blur(image: Array, rng: Generator) -> Array:
    kernel, (dx, dy) = np.zeros((7, 7), np.float32), rng.integers(-3, 4, 2).tolist()
    cv2.line(kernel, (3 - dx, 3 - dy), (3 + dx, 3 + dy), 1)
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def _shadow(image: Array, rng: Generator) -> Array:
    shade = (smooth_noise(image.shape, 3, rng) * 12 - 7).clip(0, 1)
    return image * (1 - rng.uniform(0.2, 0.55) * shade)[..., None]


_light = partial(_contrast, low=0.8, high=1.2, shift=(-0.1, 0.1))
_SPATIAL = Policy(flip=True, zoom=(1, 1.3), effects=((0.5, partial(_sparse_noise, share=0.01, salt=False)),))
_PIXEL = Policy(effects=((0.5, _motion_blur), (0.5, _light), (0.5, _shadow)))
_PARTIAL = Policy(zoom=(0.8, 1.2), effects=((1, _light),))

POLICIES = {
    "none": Policy(),
    "default": Policy(
        flip=True, zoom=(0.8, 1.25), stretch=1.1,
        effects=((0.8, partial(_contrast, low=0.7, high=1.35, shift=(-0.1, 0.1))), (0.5, partial(_tint, by=0.12)),
        (0.15, partial(_blur, most_px=1))),
    ),
    # A crop of up to 15% on top of a scale of 0.85 to 1.15.
    "generic": Policy(
        flip=True, rotate_deg=15, zoom=(0.85, 1.15 / 0.85),
        effects=((1, partial(_exposure, by=0.1)), (0.5, partial(_sparse_noise, share=0.002, salt=True))),
    ),
    "water": Policy(effects=((0.5, _water),)),
    "sonar": Policy(
        flip=True, quarter_turns=True, rotate_deg=45, zoom=(0.65, 1.45), stretch=1.35, mosaic=0.15,
        effects=(
            (0.5, _hue), (0.3, _grey), (0.25, partial(_coarsen, most=2.5)), (0.4, _speckle),
            (0.7, partial(_gamma, most=1.7)),
            (0.8, partial(_exposure, by=0.55)), (0.3, _shadow), (0.5, _light), (0.15, _cutout), (0.3, _jpeg),
        ),
    ),
    "benthic-spatial": _SPATIAL,
    "benthic-pixel": _PIXEL,
    "benthic": _SPATIAL + _PIXEL,
    "partial": _PARTIAL,
    "full": _PARTIAL + Policy(quarter_turns=True, rotate_deg=45, zoom=(1, 1.4)),
    "overhead": Policy(
        flip=True, quarter_turns=True, zoom=(0.75, 1.35), mosaic=0.1,
        effects=(
            (0.5, partial(_tint, by=0.2)), (0.3, _hue), (0.06, _grey), (0.6, partial(_exposure, by=0.4)),
            (0.2, _full_range),
            (0.4, _light), (0.2, partial(_coarsen, most=2.5)), (0.3, partial(_noise, low=0.003, high=0.035)),
            (0.35, _jpeg),
        ),
    ),
}  # fmt: skip


# The box of a long, slanted object cannot be turned freely: nothing tells which diagonal it lies on.
POLICIES["sonar-long"] = replace(POLICIES["sonar"], rotate_deg=6)


def policy_named(names: str) -> Policy:
    parts = [name.strip() for name in names.replace("both", "generic+water").split("+")]
    if unknown := [name for name in parts if name not in POLICIES]:
        raise SettingsError(f"There is no augmentation called {unknown[0]!r}. Choose from {', '.join(POLICIES)}.")
    return sum((POLICIES[name] for name in parts), Policy())
