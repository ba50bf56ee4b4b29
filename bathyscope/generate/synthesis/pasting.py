"""One object on one background: turned, at a sub-pixel position, and dimmed by the water above it."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import log_uniform, noise

SAND_INNER, SAND_OUTER = np.array([0xA5, 0x89, 0x53]) / 255, np.array([0xC8, 0xB6, 0x94]) / 255
MARGIN_PX = 5


@dataclass(frozen=True)
class Look:
    opacity: float = 0.8
    dark_opacity: float = 0.8
    blur_px: float = 0.0
    sand: float = 0.0  # the opacity of a sandy patch under the object
    ripple_px: float = 0.0
    water: float = 0.0  # how far the colours take on the water's
    light: float = 1.0


TYPES = {"a": Look(), "b": Look(sand=1), "c": Look(dark_opacity=0.65, blur_px=1.0)}


def choose_look(name: str, rng: Generator) -> Look:
    if name in TYPES:
        return TYPES[name]
    opacity = rng.uniform(0.35, 1) if rng.random() < 0.6 else rng.uniform(0.7, 1)
    return Look(
        opacity,
        opacity * rng.uniform(0.7, 1),
        rng.uniform(0, 1.9) * (rng.random() < 0.8),
        rng.uniform(0.3, 1) * (rng.random() < 0.15),
        rng.uniform(0, 0.9) * (rng.random() < 0.5),
        rng.uniform(0, 1) * (rng.random() < 0.6),
        rng.uniform(0.55, 1.1) if rng.random() < 0.6 else 1.0,
    )


def decoy(rgba: Array, rng: Generator) -> Array | None:
    """A plain blot in one of a patterned object's colours, so that colour alone, or being pasted, tells nothing."""
    colours = rgba[::4, ::4, :3][rgba[::4, ::4, 3] > 0.5]
    if not len(colours) or colours.std(axis=0).max() < 0.2:
        return None
    y, x = np.indices((48, 48)) / 24 - 1
    blot = np.hypot(x, y * rng.uniform(1, 2)) + rng.uniform(0, 0.2) * noise((48, 48), 16, rng) < 0.9
    return np.dstack([np.broadcast_to(rng.choice(colours), (48, 48, 3)), blot]).astype(np.float32)


def reach_px(rgba: Array, length_px: float) -> float:
    """The radius that holds the object however it is turned."""
    return float(np.hypot(*_outline(rgba).T).max() * length_px / max(rgba.shape[:2]))


def _outline(rgba: Array) -> Array:
    """The corners of the convex hull, from the picture's centre."""
    solid = (rgba[..., 3] >= rgba[..., 3].max() / 2).astype(np.uint8)
    contours = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    centres = cv2.convexHull(np.concatenate(contours))[:, 0] + 0.5 - np.array(rgba.shape[1::-1]) / 2
    return np.asarray(centres + 0.5 * centres / np.maximum(np.hypot(*centres.T), 1)[:, None])


def _rippled(layer: Array, by_px: float, rng: Generator) -> Array:
    """Bent by the surface, without moving its centre."""
    y, x = np.indices(layer.shape[:2], np.float32)
    bends = [by_px * noise(x.shape, log_uniform(4, 12, rng), rng) for _ in range(2)]
    dx, dy = (bend - np.average(bend, weights=layer[..., 3] + 1e-9) for bend in bends)
    return np.asarray(cv2.remap(layer, x + dx, y + dy, cv2.INTER_LINEAR))


def paste(image: Array, rgba: Array, centre: Array, length_px: float, look: Look, rng: Generator) -> Array:
    """Changes `image`, and returns the object's box."""
    angle, scale = rng.uniform(0, 2 * np.pi), length_px / max(rgba.shape[:2])
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    half = int(reach_px(rgba, length_px) * (1.7 if look.sand else 1)) + MARGIN_PX
    corner, side, fine = centre.astype(int) - half, 2 * half + 1, 4 if length_px < 48 else 2
    dark = (1 - np.maximum.reduce(cv2.split(rgba)[:3]) / 0.3).clip(0, 1) ** 0.3
    alpha = (rgba[..., 3] * (look.opacity + dark * (look.dark_opacity - look.opacity)))[..., None]
    size = np.maximum(2, np.rint(np.array(rgba.shape[1::-1]) * min(1, scale * fine))).astype(int)
    source = cv2.resize(
        np.dstack([rgba[..., :3] * alpha, alpha]).astype(np.float32), size.tolist(), interpolation=cv2.INTER_AREA
    )
    linear = turn * (fine * scale * np.array(rgba.shape[1::-1]) / size)
    matrix = np.c_[linear, fine * (centre - corner) - 0.5 - linear @ (size / 2 - 0.5)]
    layer = cv2.resize(cv2.warpAffine(source, matrix, (side * fine,) * 2), (side, side), interpolation=cv2.INTER_AREA)
    if look.sand:
        out = (
            np.hypot(*(np.indices((side, side)) + 0.5 - (centre - corner)[::-1, None, None])) / (half - MARGIN_PX + 1)
        )[..., None]
        cover = look.sand * (3 - 3 * out).clip(0, 1)
        layer += (1 - layer[..., 3:]) * np.dstack(
            [(SAND_INNER + (SAND_OUTER - SAND_INNER) * out.clip(0, 1)) * cover, cover]
        )
    layer = _rippled(layer, look.ripple_px, rng) if look.ripple_px else layer
    layer = cv2.GaussianBlur(layer, (0, 0), look.blur_px) if look.blur_px > 0.2 else layer
    (x0, y0), (x1, y1) = np.maximum(corner, 0), np.minimum(corner + side, image.shape[1::-1])
    layer, under = layer[y0 - corner[1] : y1 - corner[1], x0 - corner[0] : x1 - corner[0]], image[y0:y1, x0:x1]
    water = under.mean(axis=(0, 1)) + 20
    loss = (water / water.max() * rng.uniform((0.5, 0.8, 0.9), 1)) ** look.water * look.light
    under[:] = (under * (1 - layer[..., 3:]) + 255 * layer[..., :3] * loss + 0.5).clip(0, 255)
    outline = _outline(rgba) * scale @ turn.T + centre
    return np.concatenate([outline.min(axis=0), outline.max(axis=0)])
