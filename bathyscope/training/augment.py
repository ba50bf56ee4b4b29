"""Augmentation policies by name. Several are joined with +, as in generic+water."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.errors import SettingsError
from bathyscope.training.effects import (
    blur,
    coarsen,
    contrast,
    cutout,
    exposure,
    full_range,
    gamma,
    grey,
    hue,
    jpeg,
    motion_blur,
    noise,
    shadow,
    sparse_noise,
    speckle,
    tint,
    water,
)

Effect = Callable[[Array, Generator], Array]


@dataclass(frozen=True)
class Policy:
    flip: bool = False
    quarter_turns: bool = False
    rotate_deg: float = 0.0
    zoom: tuple[float, float] = (1.0, 1.0)
    stretch: float = 1.0
    mosaic: float = 0.0  # chance
    effects: tuple[tuple[float, Effect], ...] = ()  # chance and effect

    def __add__(self, other: Policy) -> Policy:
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


_light = partial(contrast, low=0.8, high=1.2, shift=(-0.1, 0.1))
_SPATIAL = Policy(flip=True, zoom=(1, 1.3), effects=((0.5, partial(sparse_noise, share=0.01, salt=False)),))
_PIXEL = Policy(effects=((0.5, motion_blur), (0.5, _light), (0.5, shadow)))
_PARTIAL = Policy(zoom=(0.8, 1.2), effects=((1, _light),))

POLICIES = {
    "none": Policy(),
    "default": Policy(
        flip=True, zoom=(0.8, 1.25), stretch=1.1,
        effects=(
            (0.8, partial(contrast, low=0.7, high=1.35, shift=(-0.1, 0.1))), (0.5, partial(tint, by=0.12)),
            (0.15, partial(blur, most_px=1)),
        ),
    ),
    # A crop of up to 15% on top of a scale of 0.85 to 1.15.
    "generic": Policy(
        flip=True, rotate_deg=15, zoom=(0.85, 1.15 / 0.85),
        effects=((1, partial(exposure, by=0.1)), (0.5, partial(sparse_noise, share=0.002, salt=True))),
    ),
    "water": Policy(effects=((0.5, water),)),
    "sonar": Policy(
        flip=True, quarter_turns=True, rotate_deg=45, zoom=(0.65, 1.45), stretch=1.35, mosaic=0.15,
        effects=(
            (0.5, hue), (0.3, grey), (0.25, partial(coarsen, most=2.5)), (0.4, speckle),
            (0.7, partial(gamma, most=1.7)),
            (0.8, partial(exposure, by=0.55)), (0.3, shadow), (0.5, _light), (0.15, cutout), (0.3, jpeg),
        ),
    ),
    "benthic-spatial": _SPATIAL,
    "benthic-pixel": _PIXEL,
    "benthic": _SPATIAL + _PIXEL,
    "partial": _PARTIAL,
    "full": _PARTIAL + Policy(quarter_turns=True, rotate_deg=45, zoom=(1, 1.4)),
    "terrain": Policy(
        flip=True, quarter_turns=True, rotate_deg=45, zoom=(0.8, 1.25), stretch=1.2,
        effects=(
            (0.6, partial(contrast, low=0.7, high=1.35, shift=(0, 0))), (0.15, partial(noise, low=0.003, high=0.02)),
        ),
    ),
    "overhead": Policy(
        flip=True, quarter_turns=True, zoom=(0.75, 1.35), mosaic=0.1,
        effects=(
            (0.5, partial(tint, by=0.2)), (0.3, hue), (0.06, grey), (0.6, partial(exposure, by=0.4)),
            (0.2, full_range),
            (0.4, _light), (0.2, partial(coarsen, most=2.5)), (0.3, partial(noise, low=0.003, high=0.035)),
            (0.35, jpeg),
        ),
    ),
}  # fmt: skip


# The box of a long, slanted object cannot be turned freely: nothing tells which diagonal it lies on.
POLICIES["sonar-long"] = replace(POLICIES["sonar"], rotate_deg=6)
# SHIP-AID's two augmentations. Its water is drawn less often, as simulated scenes already lie under some.
POLICIES["aerial"] = POLICIES["generic"] + Policy(
    quarter_turns=True,
    rotate_deg=45,
    zoom=(0.8, 1.25),
    effects=(
        (0.4, partial(tint, by=0.15)),
        (0.4, partial(exposure, by=0.35)),
        (0.3, partial(contrast, low=0.8, high=1.6, shift=(-0.08, 0.05))),
        (0.12, water),
        (0.1, partial(coarsen, most=2.5)),
    ),
)
POLICIES["few-boxes"] = replace(POLICIES["default"], zoom=(0.65, 1.6), stretch=1.4, mosaic=0.25)


def policy_named(names: str) -> Policy:
    parts = [name.strip() for name in names.replace("both", "generic+water").split("+")]
    if unknown := [name for name in parts if name not in POLICIES]:
        raise SettingsError(t"There is no augmentation called {unknown[0]!r}. Choose from {', '.join(POLICIES)}.")
    return sum((POLICIES[name] for name in parts), Policy())
