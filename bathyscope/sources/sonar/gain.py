"""Level the gain, so that a plain bed has one grey at every angle and range, and in every ping."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.sources.sonar.series import running_median

BED_GREY, GAMMA, KNEE_GREY = 95, 0.7, 160
LEVELS_A_BED, TOP_LEVEL = 1024, 65_535  # the grey is looked up by amplitude, in 16 bits
ANGLE_BINS, RANGE_BINS, FITTED_ROWS = 48, 24, 256
SHADOW = np.log(0.4)  # of the bed's amplitude


def _grey_table() -> Array:
    grey = BED_GREY * (np.arange(TOP_LEVEL + 1) / LEVELS_A_BED) ** GAMMA
    room = 255 - KNEE_GREY
    above = np.maximum(grey - KNEE_GREY, 0)
    return np.asarray(np.rint(np.minimum(grey, KNEE_GREY) + room * above / (room + above)).clip(1, 255), np.uint8)


def _amber() -> Array:
    """From black through copper to a pale yellow, about as bright as the grey that each entry stands for."""
    greys = [0, 95, 170, 255]
    channels = ([0, 150, 238, 255], [0, 86, 164, 252], [0, 14, 52, 215])
    return (
        np.stack([np.interp(np.arange(256), greys, channel) for channel in channels], axis=1).round().astype(np.uint8)
    )


GREY_TABLE = _grey_table()
PALETTES = {"grey": None, "amber": _amber()}


def as_grey(levelled: Array) -> Array:
    """Amplitudes in which the bed is 1, as grey from 1 to 255. An amplitude of 0 is no data, and stays 0."""
    grey = GREY_TABLE.take(cv2.multiply(levelled, LEVELS_A_BED, dtype=cv2.CV_16U))
    grey *= levelled > 0
    return np.asarray(grey)


def mean_where(values: Array, known: Array, size: tuple[int, int]) -> Array:
    """The mean of the known values in a box of (columns, rows) around each value, or 0 if there are none."""
    weight = known.astype(np.float32)
    return np.asarray(cv2.blur(values * weight, size) / np.maximum(cv2.blur(weight, size), 1e-4))


def stripes(level: Array, known: Array) -> Array:
    """How much louder each ping is than its neighbours. `level` is the logarithm of amplitude, by ping and range.

    A stripe shows at every range. The shadow of a mast may fill most of a ping too, but never its nearest part.
    """
    excess = np.where(known, level - mean_where(level, known, (1, 21)), 0)
    whole = np.median(excess, axis=1)
    near = np.median(excess[:, : max(1, excess.shape[1] // 5)], axis=1)
    return np.asarray(whole.clip(2 * np.minimum(near, 0), 2 * np.maximum(near, 0)).clip(-1, 1))


def bed_level(level: Array, usable: Array, altitude_cells: Array, ground: Array) -> Array:
    """The level that a plain bed would have in each cell of one side: a part for the angle and a part for the range.

    Both are medians along the line, which leave an object its contrast. Where no cell is usable, the nearest fit holds.
    `ground` is the distance of each column or cell from the track, in cells.
    """
    altitude = np.maximum(altitude_cells, 0.5).astype(np.float32)[:, None]
    angle = np.arcsinh(4 * ground / altitude)  # fine steps near the nadir, where the level changes fast
    slant = np.sqrt(np.hypot(ground, altitude))
    positions = [angle * ((ANGLE_BINS - 1) / max(angle.max(), 1)), slant * ((RANGE_BINS - 1) / slant.max())]
    sampled = np.zeros_like(usable)
    rows = np.flatnonzero(usable.any(axis=1))
    sampled[rows[:: len(rows) // FITTED_ROWS + 1]] = True
    sampled &= usable
    if not sampled.any():
        return np.zeros_like(level)
    heard, at = level[sampled], [position[sampled] for position in positions]
    parts = [np.zeros_like(heard), np.zeros_like(heard)]
    lit = np.ones(len(heard), bool)
    curves = {}
    for which in (1, 0, 1, 0):
        curves[which] = _median_curve(at[which][lit], (heard - parts[1 - which])[lit])
        parts[which] = np.interp(at[which], *curves[which])
        lit = heard - parts[0] - parts[1] > SHADOW
    return np.asarray(sum(np.interp(positions[which], *curves[which]) for which in (0, 1)), np.float32)


def _median_curve(at: Array, values: Array) -> tuple[Array, Array]:
    """The middle and the median of each whole-numbered bin that holds enough values."""
    bins = np.rint(at).astype(int)
    counts = np.bincount(bins)
    enough = counts >= min(20, int(counts.max()))
    middles = (np.cumsum(counts) - (counts + 1) // 2)[enough]
    return np.bincount(bins, at)[enough] / counts[enough], values[np.lexsort((values, bins))][middles]


def gain_changes(excesses: list[Array], usable: list[Array], reach: int) -> Array:
    """What is left in each row of cells on both sides alike, as when the gain was turned. An object is on one side."""
    by_side = []
    for excess, known in zip(excesses, usable, strict=True):
        rows = np.flatnonzero(known.sum(axis=1) > 4)
        if len(rows):
            ordered = np.sort(np.where(known, excess, np.inf)[rows], axis=1)
            medians = ordered[np.arange(len(rows)), known[rows].sum(axis=1) // 2]
            by_side.append(np.interp(np.arange(len(excess)), rows, medians))
    if not by_side:
        return np.zeros(len(excesses[0]), np.float32)
    if len(by_side) == 1:
        return running_median(by_side[0], 8 * reach).astype(np.float32)
    shared = np.median([*by_side, np.zeros(len(excesses[0]))], axis=0)
    return running_median(shared, reach).astype(np.float32)
