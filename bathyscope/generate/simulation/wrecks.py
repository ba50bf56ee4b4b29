"""Wrecks from dinghies to ships: upright, listing, capsized, broken, skeletal and part buried."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.relief import Relief, fractal, log_uniform, noise

LENGTH_PX, MARGIN_PX = 200, 14  # drawn at this size with the bow along +x, then scaled


def _plan(beam: float, rng: Generator) -> tuple[Array, Array, Array]:
    """For each pixel: 0 at the stern to 1 at the bow; across, in beams; and across as a share of the half-breadth."""
    y, x = np.indices((int(beam) + 2 * MARGIN_PX, LENGTH_PX + 2 * MARGIN_PX), np.float32)
    along, across = (x - MARGIN_PX) / LENGTH_PX, (y - len(y) / 2) / beam
    bow, stern = rng.uniform(0.15, 0.55), rng.uniform(0.06, 0.35)
    stem, transom = (0.9, 0.95) if rng.random() < 0.12 else (0.03, rng.choice((0.1, 0.5, 0.8)))  # a barge, or not
    breadth = 1 - (1 - stem) * ((along - 1 + bow) / bow).clip(0, 1) ** rng.uniform(1.6, 2.8)
    breadth *= 1 - (1 - transom) * ((stern - along) / stern).clip(0, 1) ** 2.5
    return along, across, np.where((along >= 0) & (along <= 1), 2 * np.abs(across) / breadth, 9).astype(np.float32)


def _fit_out(height: Array, beam: float, depth: float, rng: Generator) -> None:
    """Hatches, deckhouses, machinery and masts."""
    middle = len(height) / 2

    def block(at: float, length: float, off: float, width: float) -> Array:
        x, y = MARGIN_PX + at * LENGTH_PX, middle + off * beam
        rows = slice(max(0, int(y - width * beam / 2)), int(y + width * beam / 2) + 1)
        return height[rows, max(0, int(x)) : int(x + length * LENGTH_PX) + 1]

    pitch, width = rng.uniform(0.08, 0.28), rng.uniform(0.3, 0.75)
    for at in np.arange(rng.uniform(0.06, 0.25), 0.8, pitch):
        if rng.random() < 0.7:
            length = pitch * rng.uniform(0.4, 0.85)
            block(at - 0.008, length + 0.016, 0, width + 0.08)[:] += 0.15 * depth
            block(at, length, 0, width)[:] *= rng.uniform(0.1, 0.7)
    for _ in range(rng.integers(0, 3)):
        at, length, width = rng.uniform(0.05, 0.6), rng.uniform(0.08, 0.3), rng.uniform(0.4, 0.85)
        for tier in range(rng.integers(1, 4)):
            block(at + 0.02 * tier, length * 0.6**tier, 0, width * 0.75**tier)[:] += depth * rng.uniform(0.2, 0.55)
    for _ in range(rng.integers(0, 40)):
        block(*rng.uniform((0.02, 0.005, -0.4, 0.03), (0.92, 0.04, 0.4, 0.25)))[:] += depth * rng.uniform(-0.2, 0.35)
    for _ in range(rng.integers(0, 4)):
        block(rng.uniform(0.15, 0.85), rng.uniform(0.005, 0.025), 0, 0.07)[:] += beam * rng.uniform(0.3, 1.5)


def _framing(along: Array, across: Array, rng: Generator) -> Array:
    """Ribs or deck beams, and stringers."""
    ribs = (along * log_uniform(6, 45, rng) + rng.random()) % 1 < rng.uniform(0.15, 0.4)
    ribs &= noise(along.shape, (30, 14), rng) > rng.uniform(-1.5, 0.3)
    for at in rng.choice((0, 0.15, 0.28), rng.integers(0, 3)):
        ribs |= np.abs(np.abs(across) - at) < 0.03
    return np.asarray(ribs)


def _debris(height: Array, depth: float, rng: Generator) -> None:
    for _ in range(int(log_uniform(1, 60, rng)) - 1):
        start = rng.uniform(0.05, 0.95, 2) * height.shape[::-1]
        end = start + rng.normal(0, log_uniform(1.5, 14, rng), 2)
        level = max(float(height[int(start[1]), int(start[0])]), 0) + depth * rng.uniform(0.05, 0.25)
        cv2.line(height, start.astype(int).tolist(), end.astype(int).tolist(), level, int(rng.integers(1, 3)))


def _broken(planes: Array, rng: Generator) -> Array:
    """The fore part torn off and swung aside."""
    planes = np.pad(planes, ((30, 30), (0, 16), (0, 0)))
    at = MARGIN_PX + LENGTH_PX * rng.uniform(0.35, 0.7)
    fore = (np.arange(planes.shape[1]) > at + 4 * noise(planes.shape[:2], 6, rng))[..., None]
    matrix = cv2.getRotationMatrix2D((at, len(planes) / 2), rng.normal(0, 12), 1)
    matrix[:, 2] += rng.uniform((3, -6), (14, 6))
    return np.maximum(planes * ~fore, cv2.warpAffine(planes * fore, matrix, planes.shape[1::-1]))


def wreck(length_px: float, rng: Generator, heading_deg: float | None = None) -> Relief:
    beam = LENGTH_PX / log_uniform(2.6, 8.5, rng)
    depth = beam * log_uniform(0.12, 0.7, rng)
    along, across, outward = _plan(beam, rng)
    hull, rim = (
        outward <= 1,
        (outward <= 1) & (cv2.erode((outward <= 1).astype(np.uint8), None, iterations=int(rng.integers(1, 4))) == 0),
    )
    state = rng.choice(("decked", "open", "skeleton", "capsized"), p=(0.55, 0.22, 0.13, 0.1))
    frames = _framing(along, across, rng)
    if state == "capsized":
        height = 1.3 * depth * (1 - outward**2).clip(0) ** rng.uniform(0.3, 0.6) + 0.15 * depth * (
            np.abs(across) < 0.025
        )
        height += 0.04 * depth * frames
    elif state == "decked":
        height = depth * (1 + 0.15 * rim + rng.uniform(0, 0.15) * frames + 1.2 * (along - 0.45) ** 2).astype(np.float32)
        _fit_out(height, beam, depth, rng)
        rotten = (fractal(hull.shape, 22, rng) > rng.uniform(0.3, 2.5)) & ~rim & ~frames
        height[rotten] *= 0.3
    else:
        height = depth * np.maximum(np.maximum(rim, rng.uniform(0.4, 1) * frames), 0.1 + 0.4 * outward.clip(0, 1) ** 3)
        height[along > rng.uniform(0.75, 1.1)] = depth
        if state == "skeleton":
            height *= 0.5 * (rim | frames | (noise(hull.shape, 20, rng) > 0.3))
        elif rng.random() < 0.5:
            _fit_out(height, beam, depth / 2, rng)
    height = (height * hull).astype(np.float32)
    height += hull * (
        rng.normal(0, 0.25) * beam * across + log_uniform(0.01, 0.15, rng) * depth * fractal(hull.shape, 8, rng, 2)
    )
    if rng.random() < 0.3:  # one end or side sinks into the bed
        height -= (
            hull * depth * (rng.uniform(0, 1) * np.abs(along - rng.integers(2)) + 0.2 * noise(hull.shape, 40, rng))
        )
    height = height.clip(0)
    _debris(height, depth, rng)
    # Edges and corners throw far more sound back than plates do.
    edges = np.minimum(np.abs(cv2.Laplacian(height, cv2.CV_32F)) / (0.25 * depth), 1.5)
    shine = log_uniform(0.3, 2.2, rng) + log_uniform(0.3, 5, rng) * (
        edges + 0.7 * rim + rng.uniform(0, 0.6) * frames * (state != "capsized")
    )
    shine *= np.exp(rng.uniform(0.15, 0.7) * fractal(hull.shape, log_uniform(4, 30, rng), rng, 2, 0.8))
    planes = np.dstack([height, shine * (height > 0)]).astype(np.float32)
    planes = _broken(planes, rng) if rng.random() < 0.15 else planes
    if heading_deg is None:  # surveyors run their lines along a wreck where they can
        heading_deg = rng.uniform(0, 360) if rng.random() < 0.6 else rng.choice((90, 270)) + rng.normal(0, 12)
    return Relief(planes[..., 0], planes[..., 1]).turned(heading_deg, length_px / LENGTH_PX)
