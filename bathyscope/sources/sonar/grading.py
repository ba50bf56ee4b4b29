"""Which parts of one side of a line were seen well. It works on cells, by row along the track and range."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.sources.sonar.gain import SHADOW, mean_where

UNSEEN, POOR, FAIR, CLEAR = range(4)  # a better view has a higher number

NADIR_SHARE = 0.36  # of the altitude: 20 degrees, within which nothing casts a shadow and samples are smeared
GRAZING_SHARE = 15.0  # of the altitude: beyond it, every bump hides what is behind it
FEATURELESS = 0.1  # correlation between neighbouring pings
DIM, DIM_REACH_CELLS = np.log(0.7), 12
ABOVE_WATER = np.log(1.4)
# How far the ground that a ping sees moves on, as a share of how far the boat does.
SQUEEZED, SMEARED = 0.4, 2.0
PATCH_CELLS = 7  # the side of the smallest patch that is graded on its own


def likeness(level: Array, known: Array) -> Array:
    """For each ping and range, how well the fine detail agrees with the ping before. In noise it does not."""
    detail = (level - mean_where(level, known, (15, 1))) * known
    before = np.roll(detail, 1, axis=0)
    window = (21, 41)
    return np.asarray(cv2.blur(detail * before, window) / (cv2.blur((detail**2 + before**2) / 2, window) + 1e-6))


def stuck(samples: Array) -> Array:
    """Which pings are copies of the two before, and so show no new ground."""
    repeats = np.r_[False, (samples[1:] == samples[:-1]).all(axis=1)]
    return np.asarray(repeats & np.r_[False, repeats[:-1]])


def only_noise(level: Array, alike: Array, known: Array, water_level: Array) -> Array:
    """Cells with no sign of the bed: no detail, and either as quiet as the water or past the last detail in range."""
    featureless = alike < FEATURELESS
    quiet = mean_where(level, known, (5, 5)) < water_level[:, None] + ABOVE_WATER
    near = np.s_[:, : max(1, level.shape[1] // 3)]
    # Where even the near bed shows no detail, as on smooth mud, its absence farther out says nothing.
    detail_shows = known[near].any() and np.mean(~featureless[near][known[near]]) > 0.6
    detailed = _without_specks(known & ~featureless)
    past_detail = np.cumsum(detailed[:, ::-1], axis=1)[:, ::-1] == 0
    return _without_specks((featureless & quiet) | (past_detail & detail_shows) | ~known) & known


def _without_specks(flags: Array) -> Array:
    return np.asarray(cv2.medianBlur(flags.astype(np.uint8), PATCH_CELLS) > 0)


def grade_echoes(excess: Array, noise: Array, known: Array, altitude_cells: Array) -> Array:
    """The grade of each cell, from its echoes and its angle. `excess` is its level above that of a plain bed."""
    ground = np.arange(0.5, excess.shape[1])
    altitude = altitude_cells[:, None]
    dark = cv2.morphologyEx(
        _without_specks(noise | (known & (excess < SHADOW))).astype(np.uint8),
        cv2.MORPH_OPEN,
        np.ones((PATCH_CELLS, PATCH_CELLS), np.uint8),
    )
    # Detail is measured in a window, and so seems to reach half of that into the noise.
    noise = cv2.dilate(noise.astype(np.uint8), np.ones((PATCH_CELLS, 11), np.uint8))
    dim = mean_where(excess, known, (3, 3)) < DIM
    for _ in range(DIM_REACH_CELLS):  # the dim strip between a bank and the noise is its shadow
        noise |= cv2.dilate(noise, np.ones((3, 3), np.uint8)) & dim
    noise = noise > 0
    under_track = ground < np.maximum(NADIR_SHARE * altitude, 1)
    grazing = (ground > GRAZING_SHARE * altitude) & (altitude > 0)
    return np.select([~known, (dark > 0) | noise | under_track, grazing], [UNSEEN, POOR, FAIR], CLEAR).astype(np.uint8)


def grade_motion(turn_per_m: Array, step_m: Array, doubtful: Array, across_m: Array) -> Array:
    """The best grade that the boat's motion allows, by row and by distance to starboard.

    In a turn the inner side sees the same ground again and again, and the outer side skips some.
    """
    advance = 1 - turn_per_m[:, None] * across_m
    spacing_m = advance * step_m[:, None]
    poor = (advance < SQUEEZED) | (advance > SMEARED) | (spacing_m > 1.0) | doubtful[:, None]
    return np.select([poor, spacing_m > 0.5], [POOR, FAIR], CLEAR).astype(np.uint8)
