"""Wrecks from dinghies to ships: upright, listing, capsized, broken, skeletal and part buried."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.boxes import Array
from bathyscope.training.simulation.relief import Relief, fractal, log_uniform, noise

LENGTH_PX, MARGIN_PX = 200, 14  # drawn at this size with the bow along +x, then scaled


def _plan(beam: float, random: Generator) -> tuple[Array, Array, Array]:
    """For each pixel: 0 at the stern to 1 at the bow; across, in beams; and across as a share of the half-breadth."""
    y, x = np.indices((int(beam) + 2 * MARGIN_PX, LENGTH_PX + 2 * MARGIN_PX), np.float32)
    along, across = (x - MARGIN_PX) / LENGTH_PX, (y - len(y) / 2) / beam
    bow, stern = random.uniform(0.15, 0.55), random.uniform(0.06, 0.35)
    stem, transom = (0.9, 0.95) if random.random() < 0.12 else (0.03, random.choice((0.1, 0.5, 0.8)))  # a barge, or not
    breadth = 1 - (1 - stem) * ((along - 1 + bow) / bow).clip(0, 1) ** random.uniform(1.6, 2.8)
    breadth *= 1 - (1 - transom) * ((stern - along) / stern).clip(0, 1) ** 2.5
    return along, across, np.where((along >= 0) & (along <= 1), 2 * np.abs(across) / breadth, 9).astype(np.float32)


def _fit_out(height: Array, beam: float, depth: float, random: Generator) -> None:
    """Hatches, deckhouses, machinery and masts."""
    middle = len(height) / 2

    def block(at: float, length: float, off: float, width: float) -> Array:
        x, y = MARGIN_PX + at * LENGTH_PX, middle + off * beam
        rows = slice(max(0, int(y - width * beam / 2)), int(y + width * beam / 2) + 1)
        return height[rows, max(0, int(x)) : int(x + length * LENGTH_PX) + 1]

    pitch, width = random.uniform(0.08, 0.28), random.uniform(0.3, 0.75)
    for at in np.arange(random.uniform(0.06, 0.25), 0.8, pitch):
        if random.random() < 0.7:
            length = pitch * random.uniform(0.4, 0.85)
            block(at - 0.008, length + 0.016, 0, width + 0.08)[:] += 0.15 * depth
            block(at, length, 0, width)[:] *= random.uniform(0.1, 0.7)
    for _ in range(random.integers(0, 3)):
        at, length, width = random.uniform(0.05, 0.6), random.uniform(0.08, 0.3), random.uniform(0.4, 0.85)
        for tier in range(random.integers(1, 4)):
            block(at + 0.02 * tier, length * 0.6**tier, 0, width * 0.75**tier)[:] += depth * random.uniform(0.2, 0.55)
    for _ in range(random.integers(0, 40)):
        block(*random.uniform((0.02, 0.005, -0.4, 0.03), (0.92, 0.04, 0.4, 0.25)))[:] += depth * random.uniform(-0.2, 0.35)
    for _ in range(random.integers(0, 4)):
        block(random.uniform(0.15, 0.85), random.uniform(0.005, 0.025), 0, 0.07)[:] += beam * random.uniform(0.3, 1.5)


def _framing(along: Array, across: Array, random: Generator) -> Array:
    """Ribs or deck beams, and stringers."""
    ribs = (along * log_uniform(6, 45, random) + random.random()) % 1 < random.uniform(0.15, 0.4)
    ribs &= noise(along.shape, (30, 14), random) > random.uniform(-1.5, 0.3)
    for at in random.choice((0, 0.15, 0.28), random.integers(0, 3)):
        ribs |= np.abs(np.abs(across) - at) < 0.03
    return np.asarray(ribs)


def _debris(height: Array, depth: float, random: Generator) -> None:
    for _ in range(int(log_uniform(1, 60, random)) - 1):
        start = random.uniform(0.05, 0.95, 2) * height.shape[::-1]
        end = start + random.normal(0, log_uniform(1.5, 14, random), 2)
        level = max(float(height[int(start[1]), int(start[0])]), 0) + depth * random.uniform(0.05, 0.25)
        cv2.line(height, start.astype(int).tolist(), end.astype(int).tolist(), level, int(random.integers(1, 3)))


def _broken(planes: Array, random: Generator) -> Array:
    """The fore part torn off and swung aside."""
    planes = np.pad(planes, ((30, 30), (0, 16), (0, 0)))
    at = MARGIN_PX + LENGTH_PX * random.uniform(0.35, 0.7)
    fore = (np.arange(planes.shape[1]) > at + 4 * noise(planes.shape[:2], 6, random))[..., None]
    matrix = cv2.getRotationMatrix2D((at, len(planes) / 2), random.normal(0, 12), 1)
    matrix[:, 2] += random.uniform((3, -6), (14, 6))
    return np.maximum(planes * ~fore, cv2.warpAffine(planes * fore, matrix, planes.shape[1::-1]))


def wreck(length_px: float, random: Generator, heading_deg: float | None = None) -> Relief:
    beam = LENGTH_PX / log_uniform(2.6, 8.5, random)
    depth = beam * log_uniform(0.12, 0.7, random)
    along, across, outward = _plan(beam, random)
    hull, rim = outward <= 1, (outward <= 1) & (cv2.erode((outward <= 1).astype(np.uint8), None, iterations=int(random.integers(1, 4))) == 0)
    state = random.choice(("decked", "open", "skeleton", "capsized"), p=(0.55, 0.22, 0.13, 0.1))
    frames = _framing(along, across, random)
    if state == "capsized":
        height = 1.3 * depth * (1 - outward**2).clip(0) ** random.uniform(0.3, 0.6) + 0.15 * depth * (np.abs(across) < 0.025)
        height += 0.04 * depth * frames
    elif state == "decked":
        height = depth * (1 + 0.15 * rim + random.uniform(0, 0.15) * frames + 1.2 * (along - 0.45) ** 2).astype(np.float32)
        _fit_out(height, beam, depth, random)
        rotten = (fractal(hull.shape, 22, random) > random.uniform(0.3, 2.5)) & ~rim & ~frames
        height[rotten] *= 0.3
    else:
        height = depth * np.maximum(np.maximum(rim, random.uniform(0.4, 1) * frames), 0.1 + 0.4 * outward.clip(0, 1) ** 3)
        height[along > random.uniform(0.75, 1.1)] = depth
        if state == "skeleton":
            height *= 0.5 * (rim | frames | (noise(hull.shape, 20, random) > 0.3))
        elif random.random() < 0.5:
            _fit_out(height, beam, depth / 2, random)
    height = (height * hull).astype(np.float32)
    height += hull * (random.normal(0, 0.25) * beam * across + log_uniform(0.01, 0.15, random) * depth * fractal(hull.shape, 8, random, 2))
    if random.random() < 0.3:  # one end or side sinks into the bed
        height -= hull * depth * (random.uniform(0, 1) * np.abs(along - random.integers(2)) + 0.2 * noise(hull.shape, 40, random))
    height = height.clip(0)
    _debris(height, depth, random)
    # Edges and corners throw far more sound back than plates do.
    edges = np.minimum(np.abs(cv2.Laplacian(height, cv2.CV_32F)) / (0.25 * depth), 1.5)
    shine = log_uniform(0.3, 2.2, random) + log_uniform(0.3, 5, random) * (edges + 0.7 * rim + random.uniform(0, 0.6) * frames * (state != "capsized"))
    shine *= np.exp(random.uniform(0.15, 0.7) * fractal(hull.shape, log_uniform(4, 30, random), random, 2, 0.8))
    planes = np.dstack([height, shine * (height > 0)]).astype(np.float32)
    planes = _broken(planes, random) if random.random() < 0.15 else planes
    if heading_deg is None:  # surveyors run their lines along a wreck where they can
        heading_deg = random.uniform(0, 360) if random.random() < 0.6 else random.choice((90, 270)) + random.normal(0, 12)
    return Relief(planes[..., 0], planes[..., 1]).turned(heading_deg, length_px / LENGTH_PX)
