"""What a scene is painted on. Colours run from 0 to 1, and pictures are planes of shape (3, rows, columns)."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from bathyscope.core.boxes import Array

type Window = tuple[slice, slice]


@dataclass(frozen=True)
class Water:
    colour: Array  # where it is too deep for the bed to show
    fading: Array  # how fast red, green and blue fade in it, beside green

    def over(self, bed: Array, depth: Array) -> Array:
        """The colours of a bed at this depth, as they reach the surface."""
        return np.asarray(self.colour + (bed - self.colour) * np.exp(-self.fading * depth.clip(0)))


@dataclass(frozen=True)
class Ground:
    """The bed and the land. Its planes are changed in place."""

    colour: Array
    depth: Array  # in attenuation lengths of green light; negative above the water
    usable: Array  # true where a wreck may be put: not on vegetation, buildings or another object
    shadow: Array  # x and y of the shadow's tip, for a thing of height 1
    water: Water

    @property
    def size(self) -> tuple[int, int]:
        return self.depth.shape[0], self.depth.shape[1]


def colour_among(palette: ArrayLike, rng: Generator, spread: float = 0.15) -> Array:
    """Near one of the palette's colours, which run from 0 to 255. Its shape is (3, 1, 1)."""
    chosen = rng.choice(np.asarray(palette)) / 255 * np.exp(rng.normal(0, spread) + rng.normal(0, spread / 4, 3))
    return np.asarray(chosen.clip(0, 1), np.float32).reshape(3, 1, 1)


def paint(picture: Array, colour: Array | float, opacity: Array) -> None:
    picture += (colour - picture) * opacity


def blurred(plane: Array, sigma_px: float) -> Array:
    return np.asarray(cv2.GaussianBlur(plane.astype(np.float32, copy=False), (0, 0), sigma_px))


def shifted(plane: Array, offset_px: Array) -> Array:
    return np.asarray(
        cv2.warpAffine(plane.astype(np.float32, copy=False), np.c_[np.eye(2), offset_px], plane.shape[::-1])
    )


def sunlit(height_px: Array, shadow: Array) -> Array:
    """A factor on the brightness: slopes that face the sun are lighter, and hollows darker."""
    down, across = np.gradient(height_px)
    facing = np.tanh(across * float(shadow[0]) + down * float(shadow[1]))
    hollow = np.tanh((blurred(height_px, 2) - height_px).clip(0))
    return np.asarray((1 + 0.45 * facing) * (1 - 0.35 * hollow))


def overlap(size: tuple[int, ...], patch: tuple[int, ...], centre: Array) -> tuple[Window, Window]:
    """Where a patch with this centre meets the scene: as a window of the scene, and as one of the patch."""
    first = np.rint(centre[::-1] - np.divide(patch, 2)).astype(int)
    low, high = first.clip(0, size), (first + patch).clip(0, size)
    start = (low - first).clip(0)
    end = start + high - low
    return np.s_[low[0] : high[0], low[1] : high[1]], np.s_[start[0] : end[0], start[1] : end[1]]


def direction(angle_deg: float) -> Array:
    """The x and y of a heading that counts anticlockwise from +x, with y pointing down."""
    return np.array([np.cos(np.radians(angle_deg)), -np.sin(np.radians(angle_deg))])


def coordinates(size: tuple[int, int], angle_deg: float) -> tuple[Array, Array]:
    """Each pixel's distance from the middle, along this heading and across it."""
    y, x = (np.arange(side, dtype=np.float32) - side / 2 for side in size)
    dx, dy = direction(angle_deg).tolist()
    return x * dx + y[:, None] * dy, y[:, None] * dx - x * dy
