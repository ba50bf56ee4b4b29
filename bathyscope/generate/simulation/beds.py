"""Beds of sand, ripples, mud and rock, with the banks, piers and scars that a survey passes."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise, patches

BEDS = {"sand": 0.38, "ripples": 0.19, "mud": 0.21, "rock": 0.22}  # how common each is


@dataclass(frozen=True)
class Bed:
    height: Array  # in pixels
    reflectivity: Array  # 1 for plain sand

    @staticmethod
    def flat(size: tuple[int, ...]) -> Bed:
        return Bed(np.zeros(size, np.float32), np.ones(size, np.float32))


def _distance_across(size: tuple[int, ...], angle: float) -> Array:
    """From a line through the corner, in pixels. The angle 0 is a line along the track."""
    y, x = (np.arange(side, dtype=np.float32) for side in size)
    return np.asarray(y[:, None] * float(np.sin(angle)) + x * float(np.cos(angle)))


def _add_ripples(bed: Bed, rng: Generator) -> None:
    size, wavelength = bed.height.shape, log_uniform(4, 70, rng)
    phase = _distance_across(size, rng.uniform(0, np.pi)) * (2 * np.pi / wavelength)
    waves = np.sin(phase + rng.uniform(1, 3) * noise(size, rng.uniform(2.5, 6) * wavelength, rng))
    bed.height[:] += waves * (wavelength * rng.uniform(0.015, 0.07)) * (patches(size, rng) if rng.random() < 0.5 else 1)


def _add_mud(bed: Bed, rng: Generator) -> None:
    bed.height[:] *= 0.5
    bed.reflectivity[:] *= np.exp(-rng.uniform(0.2, 1.2) * patches(bed.height.shape, rng))


def _add_outcrops(bed: Bed, rng: Generator) -> None:
    size, grain = bed.height.shape, log_uniform(8, 60, rng)
    outcrops, crags = patches(size, rng), np.abs(fractal(size, grain, rng))
    if rng.random() < 0.35:  # tilted strata, which crop out as long ridges
        strata = _distance_across(size, rng.uniform(0, np.pi)) / grain + 0.35 * fractal(size, 3 * grain, rng)
        crags = 0.4 * crags + strata % 1
    ledges = np.floor(2 * crags) / 2 if rng.random() < 0.4 else crags
    bed.height[:] += outcrops * (ledges + crags) * (grain * rng.uniform(0.02, 0.12))
    bed.reflectivity[:] *= 1 + outcrops * rng.uniform(0, 1)


def _add_boulders(bed: Bed, rng: Generator) -> None:
    """A field of them, or of pits."""
    size, grain = bed.height.shape, log_uniform(3, 16, rng)
    lumps = (noise(size, grain, rng) - rng.uniform(1, 2.2) - 1.5 * patches(size, rng)).clip(0)
    bed.height[:] += np.sqrt(lumps) * (grain * rng.uniform(0.2, 0.8) * (1 if rng.random() < 0.8 else -0.4))
    bed.reflectivity[lumps > 0] *= log_uniform(0.8, 3, rng)


def _add_scars(bed: Bed, rng: Generator) -> None:
    """Trawl marks, cables and pipes: they run on, where a wreck ends."""
    size = bed.height.shape
    marks, steps = np.zeros(size, np.float32), np.linspace(-1.5, 1.5, 24)[:, None]
    for _ in range(rng.integers(1, 5)):
        angle, rise, thickness = rng.uniform(0, np.pi), rng.uniform(-1.5, 3), int(rng.integers(1, 6))
        along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        path = rng.random(2) * size[::-1] + max(size) * (steps * along + rng.normal(0, 0.2) * steps**2 * across)
        for offset in (0, rng.uniform(6, 30))[: rng.integers(1, 3)]:
            cv2.polylines(marks, [(path + offset * across).astype(np.int32)], False, rise, thickness)
    bed.height[:] += cv2.GaussianBlur(marks, (0, 0), 0.8)
    bed.reflectivity[marks > 1.5] *= log_uniform(1, 4, rng)


def _add_bank(bed: Bed, rng: Generator) -> None:
    """A shore, a quay or the edge of a channel, roughly along the track. Little comes back from beyond it."""
    size, quay = bed.height.shape, rng.random() < 0.25
    inland = _distance_across(size, rng.normal(0, 0.25)) - rng.uniform(0.45, 0.95) * size[1]
    if not quay:
        inland += log_uniform(4, 25, rng) * fractal(size, log_uniform(40, 160, rng), rng, 4)
    width = 2 if quay else log_uniform(6, 50, rng)
    slope = (inland / width).clip(0, 1)
    rubble = 1 + rng.uniform(0, 0.25) * noise(size, log_uniform(3, 14, rng), rng)
    bed.height[:] += slope * rubble * log_uniform(3, 25, rng) * (1 if rng.random() < 0.8 else -1)
    bed.reflectivity[:] *= np.where(slope < 1, 1 + slope * rng.uniform(0, 3), log_uniform(0.03, 1, rng))


def _add_piers(bed: Bed, rng: Generator) -> None:
    """Rows of piles, whose shadows run to the end of the range."""
    size = bed.height.shape
    piles, spacing = np.zeros(size, np.float32), log_uniform(9, 60, rng)
    angle = rng.choice((0, np.pi / 2)) + rng.normal(0, 0.25)
    along, across = spacing * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    start, radius = rng.uniform(0.3, 0.9, 2) * size[::-1], int(1 + spacing * rng.uniform(0, 0.1))
    for row in range(rng.integers(1, 4)):
        for step in range(-rng.integers(20), 20):
            cv2.circle(piles, (start + step * along + row * across).astype(int).tolist(), radius, 1.0, -1)
    bed.height[:] += piles * log_uniform(5, 50, rng)
    bed.reflectivity[piles > 0] *= 3


KINDS = {"ripples": _add_ripples, "mud": _add_mud, "rock": _add_outcrops}
FEATURES = ((0.18, _add_scars), (0.18, _add_boulders), (0.12, _add_bank), (0.04, _add_piers))  # with their chances


def bed(kind: str, size: tuple[int, int], rng: Generator) -> Bed:
    """`kind` is a key of BEDS, or "any" for a random one, which may also have banks, piers, boulders and scars."""
    swell = noise(size, 90, rng) * rng.uniform(0, 1.2)
    roughness = noise(size, log_uniform(2, 12, rng), rng) * log_uniform(0.01, 0.25, rng)
    mottle = noise(size, log_uniform(5, 80, rng), rng) * log_uniform(0.03, 0.35, rng)
    made = Bed(swell + roughness, np.exp(mottle))
    chosen = str(rng.choice(list(BEDS), p=list(BEDS.values()))) if kind == "any" else kind
    if chosen in KINDS:
        KINDS[chosen](made, rng)
    made.height[:] -= np.median(made.height[::8, ::8])
    for chance, add in FEATURES if kind == "any" else ():
        if rng.random() < chance:
            add(made, rng)
    return made
