"""Track the bed from the echoes. A logged depth is only a hint: sounders lock on to second echoes, or log nothing."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.sources.sonar.echoes import Echoes
from bathyscope.sources.sonar.series import running_median

PROFILE_BINS = 768
GROUP_PINGS = 4  # are averaged and given one altitude
BOULDER_M, MOST_BOULDER_PINGS = 5.0, 200
NEAREST_M, FARTHEST_SHARE = 0.3, 0.9
STEP = 0.012  # from one altitude that is tried to the next, as a share of it
# Scores are natural logarithms of amplitude.
CLEAR_RISE, HINT_BONUS, MOVE_COST = 0.5, 0.3, 0.08


def first_returns(sides: list[Echoes], logged_m: Array) -> Array:
    """The slant range at which the bed begins, of shape (side, ping). On a slope the sides differ.

    Where the echoes show no bed it is `logged_m`, in which 0 means unknown.
    """
    count = len(logged_m)
    reach_m = max(float(np.percentile(side.reach_m, 99, method="higher")) for side in sides)
    if reach_m < 4 * NEAREST_M or any(side.ground_range for side in sides):
        return np.tile(logged_m, (len(sides), 1))
    tried_m = np.exp(np.arange(np.log(max(NEAREST_M, reach_m / 200)), np.log(FARTHEST_SHARE * reach_m), STEP))
    groups = -(-count // GROUP_PINGS)
    centres = (np.arange(groups) + 0.5) * count / groups - 0.5
    rises = np.array([_rises(side, reach_m, tried_m, groups) for side in sides])
    rise = rises.sum(axis=0) / max(1, sum(side.reach_m.any() for side in sides))
    hint_m = logged_m[np.rint(centres).astype(int)]
    near_hint = np.exp(-0.5 * (np.log(tried_m / np.maximum(hint_m, 1e-3)[:, None]) / 0.15) ** 2)
    path = _best_path(rise + HINT_BONUS * near_hint)
    unclear = running_median(rise[np.arange(groups), path], 8) < CLEAR_RISE
    found = []
    for own_rise in rises:
        range_m = np.where(unclear, hint_m, tried_m[_nearby_peak(own_rise, path)])
        found.append(np.interp(np.arange(count), centres, cv2.blur(range_m[:, None], (1, 3))[:, 0]))
    return np.array(found)


def without_boulders(range_m: Array, step_m: float) -> Array:
    """The altitude, from first returns by side and ping. A boulder is heard first, but does not lift the bed by it."""
    reach = int(min(BOULDER_M / step_m, MOST_BOULDER_PINGS) / 2)
    closed = cv2.morphologyEx(range_m.astype(np.float32), cv2.MORPH_CLOSE, np.ones((1, 2 * reach + 1), np.uint8))
    return np.asarray(cv2.blur(closed, (2 * (reach // 2) + 1, 1), borderType=cv2.BORDER_REPLICATE))


def _rises(echoes: Echoes, reach_m: float, tried_m: Array, groups: int) -> Array:
    """How much louder it is just beyond each range than just before it, of shape (group, range).

    A short look finds the edge, and a long one tells the bed from a fish or the surface, after which it is quiet again.
    """
    bin_m = reach_m / PROFILE_BINS
    values = echoes.at((np.arange(PROFILE_BINS) + 0.5) * bin_m)
    heard = cv2.resize((values > 0).astype(np.float32), (PROFILE_BINS, groups), interpolation=cv2.INTER_AREA)
    values = cv2.resize(values, (PROFILE_BINS, groups), interpolation=cv2.INTER_AREA) / np.maximum(heard, 1e-3)
    level = np.log(values + 0.05 * values.mean(axis=1, keepdims=True) + 1e-20)
    sums = np.pad(np.cumsum(level, axis=1), ((0, 0), (1, 0)))
    at = np.rint(tried_m / bin_m).astype(int)

    def mean(start: Array, stop: Array) -> Array:
        start, stop = start.astype(int).clip(0, PROFILE_BINS - 1), stop.astype(int).clip(1, PROFILE_BINS)
        return np.asarray((sums[:, stop] - sums[:, start]) / (stop - start))

    short = np.maximum(at // 25, 2)
    edge = mean(at, at + short) - mean(at - short, at)
    lasting = mean(at, 1.4 * at + 3) - mean(0.55 * at - 1, at)
    recorded = (heard[:, np.maximum(at - short - 1, 0)] > 0) & (heard[:, np.minimum(at + short, PROFILE_BINS - 1)] > 0)
    return np.where(recorded, edge + lasting, 0)


def _best_path(score: Array) -> Array:
    """The column in each row that gives the highest total, when each column moved costs MOVE_COST (Viterbi)."""
    slope = MOVE_COST * np.arange(score.shape[1])
    total = score.copy()
    for before, row in zip(total, total[1:], strict=False):
        from_nearer = np.maximum.accumulate(before + slope) - slope
        from_farther = np.maximum.accumulate((before - slope)[::-1])[::-1] + slope
        row += np.maximum(from_nearer, from_farther)
    path = [int(total[-1].argmax())]
    for row in total[-2::-1]:
        path.append(int((row - np.abs(slope - slope[path[-1]])).argmax()))
    return np.array(path[::-1])


def _nearby_peak(rise: Array, path: Array) -> Array:
    """One side's own edge, close to the one that both sides agree on."""
    shifts = np.arange(-8, 17)
    nearby = np.take_along_axis(rise, (path[:, None] + shifts).clip(0, rise.shape[1] - 1), axis=1)
    best = (cv2.blur(nearby, (1, 3)) - 0.01 * np.abs(shifts)).argmax(axis=1)
    return np.asarray((path + running_median(shifts[best], 2)).clip(0, rise.shape[1] - 1))
