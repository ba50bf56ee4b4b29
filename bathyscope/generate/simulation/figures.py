"""Jointed human figures, and the things on a bed that are mistaken for them."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.relief import Relief, fractal, limb, log_uniform, solid

STATURE_PX = 56  # drawn at this size, then scaled


def _bent(height: Array, joint: Array, angles_deg: Array, bones: tuple[tuple[float, float], ...]) -> None:
    for angle, (length, radius) in zip(np.radians(np.cumsum(angles_deg)), bones, strict=True):
        end = joint + STATURE_PX * length * np.array([np.cos(angle), np.sin(angle)])
        limb(height, joint, end, STATURE_PX * radius)
        joint = end


def person(length_px: float, rng: Generator) -> Relief:
    """On the back or front with the limbs spread, or curled on one side. The feet point along +x."""
    height = np.zeros((int(1.1 * STATURE_PX), int(1.5 * STATURE_PX)), np.float32)
    hips, build = np.array([0.85, 0.55]) * STATURE_PX, rng.uniform(0.7, 1.15)
    curled, bend = rng.random() < 0.15, rng.normal(0, 0.2)
    spine = STATURE_PX * np.array([-np.cos(bend), np.sin(bend)])
    limb(height, hips, hips + 0.26 * spine, STATURE_PX * build * (0.075 if curled else 0.095), 1.2 if curled else 0.8)
    limb(height, hips + 0.41 * spine, hips + 0.43 * spine, STATURE_PX * 0.058)
    for side in (-1, 1):
        across = np.array([0, side * STATURE_PX * (0.01 if curled else 0.05)])
        leg = (rng.uniform(10, 70), rng.uniform(-90, -10)) if curled else (side * rng.uniform(5, 32), rng.normal(0, 22))
        arm = (
            (rng.uniform(40, 130), rng.uniform(0, 70))
            if curled
            else (side * rng.uniform(25, 155), side * rng.uniform(-50, 70))
        )
        _bent(height, hips + across, np.array(leg), ((0.24, 0.045 * build), (0.25, 0.034 * build)))
        _bent(height, hips + 0.29 * spine + 2 * across, np.array(arm), ((0.17, 0.03 * build), (0.19, 0.025 * build)))
    lift = STATURE_PX * log_uniform(0.08, 1.0, rng) * (rng.random() < 0.7)
    figure = solid(height[:: rng.choice((-1, 1))], log_uniform(0.5, 3, rng), rng, lift)
    # The shadow is often all that shows a figure's shape, and real labels take it in.
    return replace(figure.turned(rng.uniform(0, 360), length_px / STATURE_PX), shadow_px=1.6 * length_px)


def rock(length_px: float, rng: Generator) -> Relief:
    side = max(5, int(1.3 * length_px))
    y, x = np.indices((side, side), np.float32) / side * 2.6 - 1.3
    body = 1 - x**2 - (y * rng.uniform(1, 2.4)) ** 2
    body += rng.uniform(0.1, 0.35) * fractal((side, side), max(2, side / 4), rng) * (body > -0.6)
    height = body.clip(0) ** rng.uniform(0.4, 1) * length_px * rng.uniform(0.08, 0.35)
    lift = length_px * rng.uniform(0.1, 0.5) * (rng.random() < 0.25)  # a stump, or a clump of weed
    return solid(height, log_uniform(0.3, 2.5, rng), rng, lift).turned(rng.uniform(0, 360))


def timber(length_px: float, rng: Generator) -> Relief:
    height = np.zeros((40, 100), np.float32)
    radius, knee = rng.uniform(1.0, 3.2), np.array([rng.uniform(30, 70), rng.normal(20, 2)])
    limb(height, np.array([4.0, 20]), knee, radius)
    limb(height, knee, np.array([95.0, 20]), radius * 0.85)
    if rng.random() < 0.3:
        limb(height, knee, knee + rng.uniform((10, -17), (25, 17)), max(0.8, radius / 2))
    log = solid(height, log_uniform(0.4, 3, rng), rng, rng.uniform(0, 18) * (rng.random() < 0.3))
    return log.turned(rng.uniform(0, 360), max(0.3, length_px / 90))


def tyre(length_px: float, rng: Generator) -> Relief:
    y, x = np.indices((36, 36), np.float32) - 17.5
    height = np.sqrt((16 - (np.hypot(x, y) - 12) ** 2).clip(0)) * 2
    return solid(height, log_uniform(1, 3, rng), rng).turned(0, max(0.2, length_px / 32))
