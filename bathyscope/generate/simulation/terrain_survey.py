"""What a multibeam or lidar survey adds to the bed, and what it leaves out."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import log_uniform
from bathyscope.generate.simulation.terrain_beds import Ground


def _line_errors(ground: Ground, along: Array, lines: Array) -> Array:
    """Each line has its own tide, curls up or down at its edges, and rolls. `lines` counts across them."""
    rng = ground.rng
    number = np.floor(lines)
    outward = 2 * (lines - number) - 1
    tide = rng.normal(0, log_uniform(0.005, 0.12, rng), 64).astype(np.float32)[number.astype(int) % 64]
    curl = rng.normal(0, 0.1) * outward**2 + rng.normal(0, 0.04) * outward
    roll = log_uniform(0.003, 0.1, rng) * outward * np.sin(along * log_uniform(0.4, 2, rng) + 2 * number)
    outer_beams = log_uniform(0.003, 0.1, rng) * np.square(outward**2) * ground.noise(0)
    return np.asarray(tide + curl + roll + outer_beams)


def _holes(ground: Ground, lines: Array) -> Array:
    rng, holes = ground.rng, np.zeros(ground.height.shape, bool)
    if rng.random() < 0.1:  # between lines
        holes |= np.abs(lines % 1 - 0.5) + 0.04 * ground.fractal(15) > rng.uniform(0.46, 0.56)
    if rng.random() < 0.12:  # the shore, and what lidar did not reach
        holes |= ground.fractal(log_uniform(8, 150, rng)) > rng.uniform(0.7, 2)
    if rng.random() < 0.12:  # cells with no sounding
        holes |= rng.random(holes.shape) < log_uniform(0.003, 0.25, rng)
    return holes


def survey(ground: Ground, has_lines: bool) -> Array:
    """Change the ground to what is measured of it. Gives the holes."""
    rng, height = ground.rng, ground.height
    if rng.random() < 0.15:  # a grid that keeps the shoalest sounding of each cell
        height[:] = (height + cv2.dilate(height, np.ones((2, 2), np.uint8))) / 2
    height += log_uniform(0.002, 0.05, rng) * ground.noise(0) + log_uniform(0.002, 0.03, rng) * ground.fractal(3)
    if rng.random() < 0.1:  # false soundings
        height += (rng.random(height.shape) < log_uniform(1e-4, 3e-3, rng)) * rng.normal(0.3, 0.8)
    along, across = ground.axes_m()
    lines = (across + rng.uniform(0, 3) * ground.noise(90)) / log_uniform(10, 90, rng)
    if has_lines:
        height += _line_errors(ground, along, lines)
    if rng.random() < 0.35:  # the footprint of a beam
        height[:] = cv2.GaussianBlur(height, (0, 0), rng.uniform(0.4, 1.0))
    return _holes(ground, lines)
