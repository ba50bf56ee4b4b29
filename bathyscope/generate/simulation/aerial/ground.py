"""Beds and shores: sand bars, channels, seagrass, reef and rock, with a beach and plants above the water."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.aerial.canvas import (
    Ground,
    Water,
    blurred,
    colour_among,
    coordinates,
    direction,
    paint,
    shifted,
    sunlit,
)
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise

SAND = ((215, 200, 165), (225, 220, 200), (190, 170, 135), (170, 160, 140), (190, 170, 155))
MUD = ((125, 112, 92), (105, 100, 90), (150, 135, 105))
WEED = ((45, 55, 35), (60, 55, 35), (30, 38, 35), (85, 85, 45), (75, 55, 40))
ROCK = ((110, 100, 85), (140, 125, 95), (75, 72, 68), (160, 150, 130), (115, 110, 60))
PLANTS = ((50, 70, 40), (85, 110, 55), (110, 110, 70), (40, 50, 35), (140, 130, 90))
# The colour of deep water, and how fast red and blue light fade in it beside green.
WATERS = (
    ((15, 60, 95), 3.5, 0.85),  # ocean
    ((20, 95, 120), 3.5, 0.95),  # lagoon
    ((25, 80, 80), 2.5, 1.15),
    ((50, 95, 80), 1.8, 1.3),  # coast
    ((85, 125, 105), 1.5, 1.3),
    ((22, 36, 40), 1.5, 1.2),  # harbour
    ((110, 108, 80), 1.0, 1.4),  # silt
    ((45, 42, 30), 0.9, 1.7),  # peat
)
BEDS = ("sand", "ripples", "mud", "rock")


def _rough(size: tuple[int, int], grain_px: float, rng: Generator) -> Array:
    """A field with detail at every scale, often drawn out in some direction as by a current."""
    field = fractal(size, grain_px, rng, 5, rng.uniform(0.45, 0.8))
    if rng.random() < 0.4:
        side = int(1.42 * max(size))
        streaks = noise((side, side), (max(2, grain_px / log_uniform(2, 6, rng)), grain_px * 1.5), rng)
        matrix = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 180), 1)
        matrix[:, 2] -= (side - np.array(size[::-1])) / 2
        field = 0.6 * field + cv2.warpAffine(streaks, matrix, size[::-1])
    return field / float(field.std())


def _bands(size: tuple[int, int], spacing_px: float, rng: Generator) -> Array:
    """Wavering crests, from -1 to 1."""
    along, _ = coordinates(size, rng.uniform(0, 180))
    return np.asarray(np.sin(along * (2 * np.pi / spacing_px) + 2.5 * noise(size, 4 * spacing_px, rng)))


def _overgrow(ground: Ground, palette: tuple[tuple[int, int, int], ...], field: Array, rng: Generator) -> None:
    """Patches of weed or rock where the field is high."""
    cover = ((field - rng.uniform(-0.6, 1.7)) * log_uniform(1.5, 10, rng)).clip(0, 1)
    grain = fractal(ground.size, log_uniform(2, 12, rng), rng, 3, 0.7)
    light = sunlit(cover * (rng.uniform(0, 2) + rng.uniform(0, 1) * grain), ground.shadow)
    paint(ground.colour, colour_among(palette, rng) * (1 + rng.uniform(0.05, 0.35) * grain), cover)
    ground.colour[:] *= light


def _depth(size: tuple[int, int], rng: Generator, shore: bool) -> Array:
    typical = log_uniform(0.15, 1.6, rng) if rng.random() < 0.75 else rng.uniform(2, 5)
    depth = typical * np.exp(rng.uniform(0.05, 0.4) * fractal(size, log_uniform(60, 250, rng), rng))
    if rng.random() < 0.25:  # sand bars
        depth *= 1 + rng.uniform(0.15, 0.6) * _bands(size, log_uniform(20, 110, rng), rng)
    if rng.random() < 0.2:  # a channel
        across = coordinates(size, rng.uniform(0, 180))[0] + rng.uniform(0, 30) * noise(size, 120, rng)
        inside = log_uniform(3, 35, rng) - np.abs(across - rng.uniform(-0.4, 0.4) * size[0])
        depth += rng.uniform(0.3, 1.5) * (inside / log_uniform(1, 10, rng)).clip(0, 1)
    if shore:
        seaward = coordinates(size, rng.uniform(0, 360))[0] + log_uniform(2, 40, rng) * fractal(size, 130, rng, 4)
        depth *= np.tanh((seaward + rng.uniform(-0.1, 0.35) * size[0]) / log_uniform(6, 90, rng))
    return np.asarray(depth)


def _plant(ground: Ground, rng: Generator) -> None:
    """Grass, scrub and trees behind the beach."""
    size = ground.size
    inland = cv2.distanceTransform((ground.depth < 0).astype(np.uint8), cv2.DIST_L2, 3)
    land = ((inland - log_uniform(2, 60, rng) * (1 + 0.25 * _rough(size, 30, rng)).clip(0.2)) / 2).clip(0, 1)
    grass = land * (_rough(size, 50, rng) * 3 + rng.uniform(0, 5)).clip(0, 1)
    paint(ground.colour, colour_among(PLANTS, rng) * (1 + 0.1 * _rough(size, 20, rng)), grass)
    crowns = fractal(size, log_uniform(4, 16, rng), rng, 3, 0.6)
    trees = land * ((crowns + noise(size, 60, rng) - rng.uniform(-0.5, 1.5)) * 4).clip(0, 1)
    ground.colour[:] *= 1 - 0.6 * shifted(trees, ground.shadow * rng.uniform(1, 6))
    paint(ground.colour, colour_among(PLANTS, rng) * sunlit(2 * crowns, ground.shadow), trees)
    ground.usable[land > 0.5] = False


def _water(rng: Generator) -> Water:
    deep, red, blue = WATERS[rng.integers(len(WATERS))]
    fading = np.array([red * rng.uniform(0.8, 1.2), 1, blue * rng.uniform(0.85, 1.15)], np.float32)
    return Water(colour_among([deep], rng, 0.22), fading.reshape(3, 1, 1))


def _sun(rng: Generator) -> Array:
    return direction(rng.uniform(0, 360)) * rng.uniform(0.3, 1.2)


def generated_ground(size: tuple[int, int], bed: str, shore: bool, rng: Generator, pattern: Array | None) -> Ground:
    """`pattern` is a real photo. Its light and dark then lay out the reef, in shapes that noise does not have."""
    bed = str(rng.choice(BEDS, p=(0.3, 0.1, 0.1, 0.5))) if bed == "any" else bed
    tone = 1 + log_uniform(0.015, 0.12, rng) * _rough(size, log_uniform(15, 120, rng), rng)
    if bed == "ripples":
        tone += rng.uniform(0.03, 0.15) * _bands(size, log_uniform(3, 18, rng), rng)
    colour = colour_among(MUD if bed == "mud" else SAND, rng, 0.1) * tone
    ground = Ground(colour, _depth(size, rng, shore), np.ones(size, bool), _sun(rng), _water(rng))
    if pattern is not None:
        field = pattern.mean(axis=0)
        field = (field - field.mean()) / (field.std() + 1e-3) * float(rng.choice((-1, 1)))
        _overgrow(ground, WEED + ROCK, field + 0.5, rng)
        ground.colour[:] *= 1 - rng.uniform(0, 0.25) * np.tanh(field)
    for palette in (ROCK, WEED + ROCK, WEED) if bed == "rock" else (WEED,):
        if rng.random() < 0.7:
            _overgrow(ground, palette, _rough(size, log_uniform(7, 110, rng), rng), rng)
    if rng.random() < 0.2:  # scars of propellers and anchors, cables, and cracks
        lines = np.zeros(size, np.uint8)
        for _ in range(rng.integers(1, 6)):
            steps = rng.normal(0, 14, 2) + rng.normal(0, 1.5, (rng.integers(4, 25), 2)).cumsum(axis=0)
            track = rng.random(2) * size[::-1] + steps.cumsum(axis=0)
            cv2.polylines(lines, [track.astype(np.int32)], False, 1, int(rng.integers(1, 4)))
        paint(ground.colour, colour_among(SAND + WEED, rng), blurred(lines, 0.7) * rng.uniform(0.3, 0.9))
    if shore:
        _plant(ground, rng)
    return ground


def real_ground(photo: Array, rng: Generator) -> Ground:
    """A photo, which has its own water. Wrecks go where it is even, as water and sand are and woods and towns not."""
    grey = photo.mean(axis=0)
    roughness = blurred(np.abs(grey - blurred(grey, 3)), 6)
    return Ground(photo.copy(), np.zeros_like(grey), (roughness < 0.024) & (grey > 0.03), _sun(rng), _water(rng))
