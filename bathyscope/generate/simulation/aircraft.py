"""The shapes of sunken aircraft: fighters, airliners and bombers, whole or with parts torn off."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise
from bathyscope.generate.simulation.shapes import Shape, add_bar

SPAN_PX, CANVAS_PX = 120, 168  # drawn at this size with the nose along +x, then scaled


def _wing(root: Array, reach: float, chord: float, taper: float, sweep: float, rng: Generator) -> Array:
    """From 0 to 1: the thickness of one wing. `root` is where it joins the fuselage, and `reach` has a sign."""
    y, x = np.ogrid[:CANVAS_PX, :CANVAS_PX]
    outward = (y - root[1]) / reach
    rounded_tip = (1 - outward.clip(0, 1) ** rng.uniform(6, 30)) ** 0.5
    half_chord = chord / 2 * (1 - (1 - taper) * outward.clip(0, 1)) * rounded_tip
    off_spar = np.abs(x - root[0] + sweep * outward * abs(reach)) / np.maximum(half_chord, 1e-3)
    return np.asarray((1 - off_spar**2).clip(0) ** 0.35 * (outward >= 0), np.float32)


def aircraft(span_px: float, rng: Generator) -> Shape:
    height = np.zeros((CANVAS_PX, CANVAS_PX), np.float32)
    jet = rng.random() < 0.15
    length = SPAN_PX * (rng.uniform(0.95, 1.2) if jet else rng.uniform(0.62, 0.9))
    radius, chord = length * rng.uniform(0.04, 0.075), SPAN_PX * rng.uniform(0.12, 0.25)
    nose, tail = (np.array([CANVAS_PX + side * length, CANVAS_PX]) / 2 for side in (1, -1))
    root = nose + (tail - nose) * (rng.uniform(0.4, 0.55) if jet else rng.uniform(0.2, 0.4))
    taper, sweep = rng.uniform(0.35, 1), rng.uniform(0.3, 0.7) if jet else rng.normal(0.03, 0.06)
    wing_level = radius * rng.uniform(0.4, 1.5)
    engines = ((), (0.3,), (0.25, 0.5))[rng.choice(3, p=(0.5, 0.35, 0.15))]
    has_tail, tail_span = rng.random() < 0.8, rng.uniform(0.13, 0.22) * SPAN_PX
    for side in (-1, 1):
        wing = _wing(root, side * SPAN_PX / 2, chord, taper, sweep, rng)
        kept = rng.uniform(0.35, 0.8) if rng.random() < 0.12 else 1.1
        wing *= np.abs(np.arange(CANVAS_PX) - root[1])[:, None] < kept * SPAN_PX / 2
        np.maximum(height, wing_level * wing, out=height)
        if has_tail:
            tailplane = _wing(tail + (chord / 4, 0), side * tail_span, 0.55 * chord, taper, sweep + 0.1, rng)
            np.maximum(height, wing_level * tailplane, out=height)
        for outward in engines:
            mount = root + np.array([-sweep, side]) * outward * SPAN_PX / 2
            add_bar(height, mount + (0.7 * chord, 0), mount - (0.2 * chord, 0), 0.7 * radius, 1.2, taper=0.6)
    add_bar(height, root, nose, radius, taper=rng.uniform(0.5, 1))
    add_bar(height, root, tail if has_tail else root + (tail - root) * rng.uniform(0.5, 0.9), radius, taper=0.4)
    covered = height > 0
    if has_tail and rng.random() < 0.75:
        add_bar(height, tail, tail + (chord / 2, 0), 1.2, flatten=radius * rng.uniform(1, 2))
    if rng.random() < 0.4:  # the cockpit is open
        cv2.circle(height, root.astype(int).tolist(), int(0.6 * radius), 0.8 * radius, -1)
    height *= np.exp(log_uniform(0.02, 0.2, rng) * fractal(height.shape, 10, rng, 2))
    members = np.zeros_like(height)
    if rng.random() < 0.35:  # the skin has rotted off the ribs
        ribs = np.arange(CANVAS_PX)[:, None] % rng.integers(4, 8) == 0
        members += ribs & covered & (noise(height.shape, 25, rng) > 0)
    lift = radius * rng.uniform(0.3, 2) * (rng.random() < 0.4)
    return Shape(height, covered, members, lift).turned(rng.uniform(0, 360), span_px / max(SPAN_PX, length))
