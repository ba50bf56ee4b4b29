"""The shapes of drowned people: jointed figures of any build, on the bed or floating just above it."""

import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import log_uniform, noise
from bathyscope.generate.simulation.shapes import Shape, add_bar

STATURE_PX = 72  # drawn at this size with the feet along +x, then scaled
# The length and radius of each bone, in statures.
LEG, ARM = ((0.24, 0.052), (0.25, 0.038)), ((0.17, 0.034), (0.19, 0.027))


def _add_limb(
    height: Array, joint: Array, angles_deg: Array, bones: tuple[tuple[float, float], ...], build: float, rng: Generator
) -> None:
    """A bone that points up or down looks shorter from above, and stands higher."""
    for angle, (length, radius) in zip(np.radians(np.cumsum(angles_deg)), bones, strict=True):
        raised = rng.uniform(0.3, 1.1) * (rng.random() < 0.25)
        end = joint + STATURE_PX * length * np.cos(raised) * np.array([np.cos(angle), np.sin(angle)])
        add_bar(height, joint, end, STATURE_PX * radius * build, flatten=1 + 1.5 * raised, taper=0.8)
        joint = end


def _limb_angles(on_side: bool, side: int, rng: Generator) -> tuple[Array, Array]:
    """Those of the hip and knee, and of the shoulder and elbow."""
    if on_side:
        return rng.uniform((0, -90), (70, -5)), rng.uniform((20, 0), (130, 70))
    leg = np.array([side * rng.uniform(0, 30), rng.normal(0, 20)])
    arm = rng.uniform((5, -30), (40, 30)) if rng.random() < 0.35 else rng.uniform((25, -60), (155, 80))
    return leg, side * arm


def person(length_px: float, rng: Generator) -> Shape:
    """On the back or front with the limbs spread or at rest, or curled on one side."""
    height = np.zeros((int(1.2 * STATURE_PX), int(1.5 * STATURE_PX)), np.float32)
    hips, build = np.array([0.85, 0.6]) * STATURE_PX, rng.uniform(0.75, 1.3)
    on_side, bend = rng.random() < 0.2, rng.normal(0, 0.2)
    spine = STATURE_PX * np.array([-np.cos(bend), np.sin(bend)])
    girth, flatten = (0.075, 1.2) if on_side else (0.095, 0.8)
    add_bar(height, hips + 0.25 * spine, hips, STATURE_PX * build * girth, flatten, taper=0.88)
    add_bar(height, hips + 0.4 * spine, hips + 0.42 * spine, STATURE_PX * 0.058, rng.uniform(0.8, 1.4))
    for side in (-1, 1):
        across = np.array([0, side * STATURE_PX * (0.01 if on_side else 0.05)])
        leg, arm = _limb_angles(on_side, side, rng)
        _add_limb(height, hips + across, leg, LEG, build, rng)
        _add_limb(height, hips + 0.28 * spine + 2 * across, arm, ARM, build, rng)
    height *= np.exp(rng.uniform(0, 0.2) * noise(height.shape, 6, rng))  # clothes
    lift = STATURE_PX * log_uniform(0.02, 0.25, rng) * (rng.random() < 0.35)
    return Shape.solid(height[:: rng.choice((-1, 1))], lift).turned(rng.uniform(0, 360), length_px / STATURE_PX)
