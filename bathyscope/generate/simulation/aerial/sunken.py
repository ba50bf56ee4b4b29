"""Wrecks, rocks and logs on the bed. All get the same coats, so that only shape and structure tell them apart."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.aerial.canvas import Ground, blurred, colour_among, overlap, paint, shifted, sunlit
from bathyscope.generate.simulation.aerial.ground import ROCK, SAND, WEED
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise
from bathyscope.generate.simulation.shapes import Shape
from bathyscope.generate.simulation.wrecks import wreck

RUST = ((120, 70, 45), (85, 55, 42), (150, 95, 60), (70, 60, 55), (115, 100, 85))
STATES = {"decked": 0.24, "open": 0.27, "skeleton": 0.24, "capsized": 0.04, "collapsed": 0.13, "mound": 0.08}
SHORTEST_MOUND_PX = 36  # any smaller, it is a mere streak
MARGIN_PX = 10  # for scour and shadow


def _mound(rng: Generator) -> Shape:
    """What a wooden ship leaves: the keel, the stumps of its frames, and often a heap of ballast on them."""
    timbers, half_beam = np.zeros((90, 220), np.float32), rng.uniform(9, 26)
    for offset in (0, *rng.integers(-6, 7, rng.integers(0, 4)).tolist()):
        ends = rng.integers((10, 170), (50, 210)).tolist() if offset else (10, 210)
        cv2.line(timbers, (ends[0], 45 + offset), (ends[1], 45 + offset), 1.0, int(rng.integers(2, 6)))
    left = rng.uniform(0.4, 1)
    for x in range(20, 200, int(rng.integers(6, 14))):
        reach = half_beam * (1 - ((x - 110) / 105) ** 2) * rng.uniform(0.6, 1, 2) * (rng.random(2) < left)
        cv2.line(timbers, (x, int(45 - reach[0])), (x, int(45 + reach[1])), 1.0, 2)
    y, x_px = np.indices(timbers.shape, np.float32)
    heap = 1 - ((x_px - 110) / rng.uniform(45, 90)) ** 2 - ((y - 45) / (0.8 * half_beam)) ** 2
    heap = (heap + 0.15 * noise(heap.shape, 4, rng)).clip(0) * (rng.random() < 0.5)
    height = np.maximum(4 * timbers, 9 * heap)
    return Shape(height, height > 0, timbers * (height <= 4))


def any_wreck(length_px: float, rng: Generator) -> Shape:
    state = str(rng.choice(list(STATES), p=list(STATES.values())))
    if state != "mound":
        return wreck(length_px, rng, state=state)
    if length_px < SHORTEST_MOUND_PX:
        return wreck(length_px, rng, state="open")
    return _mound(rng).turned(rng.uniform(0, 360), length_px / 200)


def _coat(bed: Array, dry: bool, real: bool, rng: Generator) -> Array:
    """Dark with weed, rusty, or pale with sand. In a photo, the bed's own colour stands in for the water's tint."""
    kind = rng.random()
    if kind < 0.3 and not dry:
        return np.asarray(bed * rng.uniform(0.75, 1.35))
    if real:
        return np.asarray(bed * rng.uniform(0.3, 0.8) + rng.uniform(0, 0.25) * (colour_among(RUST, rng) - bed / 2))
    if kind < 0.4:
        return colour_among(SAND + ROCK, rng)
    return colour_among(RUST if dry or kind < 0.6 else WEED, rng, 0.25)


def _surface(height: Array, members: Array, bed: Array, coat: Array, rng: Generator) -> Array:
    """Sediment fills the low parts, and what stands up is overgrown. `height` runs from 0 to 1."""
    size = height.shape
    mottle = fractal(size, max(2, max(size) / log_uniform(4, 20, rng)), rng, 3, 0.7)
    colour = coat * (1 + rng.uniform(0.04, 0.28) * mottle)
    if rng.random() < 0.6:
        silted = (rng.uniform(0.2, 0.9) - height + 0.15 * noise(size, max(3, max(size) / 6), rng)) * 5
        paint(colour, bed * rng.uniform(0.8, 1.25), silted.clip(0, 1) * (1 - members) * rng.uniform(0.6, 1))
    thin_parts = rng.uniform(-0.7, -0.15) if rng.random() < 0.75 else rng.uniform(0.15, 0.8)
    return np.asarray(colour * (1 + thin_parts * members) * (1 + rng.uniform(-0.3, 0.3) * (height - 0.5)))


def sink(ground: Ground, shape: Shape, centre: Array, rng: Generator, real: bool) -> tuple[Array, float]:
    """Lay it on the bed. Returns the pixels of its body, and how strongly it shows against what lies around it."""
    height_px, body, members = (np.pad(plane, MARGIN_PX) for plane in (shape.height, shape.body, shape.members))
    in_scene, in_patch = overlap(ground.size, body.shape, centre)
    offset = (in_scene[1].start - in_patch[1].start, in_scene[0].start - in_patch[0].start)
    points = np.argwhere(body)[:, ::-1] + 0.5 + offset
    height_px, body, members = height_px[in_patch], body[in_patch], members[in_patch]
    if np.count_nonzero(height_px) < 4 or not body.any():
        return points, 0.0
    colour, depth = ground.colour[:, *in_scene], ground.depth[in_scene]
    before, tallest_px = ground.water.over(colour, depth), float(np.percentile(height_px[height_px > 0], 90))
    height, water = (height_px / tallest_px).clip(0, 1.3), float(depth[body].mean())
    bed = colour[:, body].mean(axis=1).reshape(3, 1, 1)
    halo = blurred(body, rng.uniform(1.5, 4))

    if rng.random() < 0.4:  # a scour, or a halo that fish have grazed bare
        scour = (2 * shifted(halo, rng.normal(0, 1.5, 2))).clip(0, 1) * (1 + 0.3 * noise(body.shape, 9, rng))
        tone = bed * rng.uniform(0.7, 1.3) if real or rng.random() < 0.6 else colour_among(SAND, rng)
        paint(colour, tone, scour.clip(0, 1) * rng.uniform(0.3, 0.9))
    reach = ground.shadow * min(0.6 * tallest_px, 6) * rng.random()
    colour *= 1 - rng.uniform(0.1, 0.55) * blurred(shifted(height.clip(0, 1), reach), 0.8)
    surface = _surface(height, members, bed, _coat(bed, water < 0, real, rng), rng)
    surface *= sunlit(height_px * log_uniform(0.15, 1.2, rng), ground.shadow)
    opacity = blurred((height * log_uniform(2, 12, rng)).clip(0, 1), 0.5)
    if rng.random() < 0.25:  # drifts of sand, or weed like that around it
        opacity *= (noise(body.shape, max(4, max(body.shape) / 5), rng) + rng.uniform(1, 1.8)).clip(0, 1)
    paint(colour, surface, opacity * (rng.uniform(0.55, 1) if real else 1))

    if water > 0:
        awash = rng.random() < (0.4 if water > 1.8 else 0.12)
        rise = rng.uniform(0.9, 1.4) if awash else rng.uniform(0.6 if water > 1.8 else 0.05, 0.85)
        depth -= water * rise * height * opacity
    change = np.sqrt(np.mean((ground.water.over(colour, depth) - before)[:, body] ** 2))
    clutter = float(before.mean(axis=0).std())
    ground.usable[in_scene] &= halo < 0.02
    return points, float(change / (0.016 + 0.4 * clutter))
