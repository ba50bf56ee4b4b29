"""From the fixes of a recording, which are held, rounded and sometimes lost, to a position for each ping."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths
from bathyscope.sources.sonar.series import interpolated, running_median, smoothed

USUAL_INTERVAL_S = 0.1  # between pings, where the file has no clock
LONGEST_PAUSE_S = 2.0  # between pings; after a longer one the path starts afresh
LONGEST_LOSS_S = 60.0  # between fixes; the pings of a longer loss are left out
SLOWEST_M_S = 0.2
LONGEST_STEP_M = 20.0  # between pings, on average; more is a fault of the positions


@dataclass(frozen=True)
class Stretch:
    """Pings that follow one another along an unbroken path."""

    pings: Array
    position: Array
    lost_m: Array  # how far off a position may be because the fix was lost; otherwise 0
    adrift: Array  # the boat hardly moved


def ping_clock(time_s: Array, numbers: Array) -> Array:
    """Seconds from the first ping, always rising. Where the clock is coarse or absent, the pings are counted."""
    pauses = np.diff(np.nan_to_num(time_s, posinf=0, neginf=0)).clip(-1, 3600)
    if np.mean(pauses > 0) > 0.8:
        usual_s = np.median(pauses[pauses > 0])
        return np.asarray(np.r_[0, np.cumsum(np.where(pauses > 0, pauses, usual_s / 10))])
    ticks = pauses[(pauses > 0) & (pauses <= 1)]
    usual_s = ticks.sum() / len(pauses) if len(ticks) > 2 else USUAL_INTERVAL_S
    counted = np.diff(numbers) / np.median(np.diff(numbers))
    return np.asarray(
        np.r_[0, np.cumsum(np.where(pauses > LONGEST_PAUSE_S, pauses, (counted * usual_s).clip(max=3600)))]
    )


def stretches(xy: Array, clock_s: Array) -> Iterator[Stretch]:
    """`xy` is in metres, and NaN where a ping has no fix. Pings that cannot be placed are in no stretch."""
    fixes = _new_fixes(xy)
    if len(fixes) < 2:
        return
    waited_s, moved_m = np.diff(clock_s[fixes]), lengths(np.diff(xy[fixes], axis=0))
    usual_s = float(np.median(waited_s))
    speed = running_median(moved_m / waited_s, 10)
    jumped = moved_m > 2 * speed * waited_s + 2.5
    paused = np.diff(np.r_[0, np.cumsum(np.diff(clock_s) > LONGEST_PAUSE_S)][fixes]) > 0
    # A boat that lies still holds its fix too, but then the next one is close by.
    lost = (waited_s > max(3.0, 4 * usual_s)) & (moved_m > 3)
    breaks = np.flatnonzero(jumped | paused | (lost & (waited_s > LONGEST_LOSS_S))) + 1
    for first, stop in zip([0, *breaks], [*breaks, len(fixes)], strict=True):
        if stop - first < 2:
            continue
        own = fixes[first:stop]
        beyond_s = max(1.5 * usual_s, 1.0)
        start = own[0] if first else np.searchsorted(clock_s, clock_s[own[0]] - beyond_s)
        end = np.searchsorted(clock_s, clock_s[own[-1]] + beyond_s)
        if stop < len(fixes):  # nothing tells at which ping of a held fix a jump came
            end = own[-1] + 1 if jumped[stop - 1] else min(end, fixes[stop])
        pings = np.arange(start, end)
        steady = own[1:] if len(own) > 3 else own  # the first may have been held for a while already
        position = _smooth_path(clock_s[pings], clock_s[steady], xy[steady], max(1.0, usual_s))
        if lengths(np.diff(position, axis=0)).mean() > LONGEST_STEP_M:
            continue
        before = (np.searchsorted(fixes, pings, "right") - 1).clip(first, stop - 2)
        to_fix_s = np.minimum(clock_s[pings] - clock_s[fixes[before]], clock_s[fixes[before + 1]] - clock_s[pings])
        lost_m = lost[before] * (0.5 + 0.5 * speed[before] * np.abs(to_fix_s))
        yield Stretch(pings, position, lost_m, _speed_m_s(clock_s[pings], position) < SLOWEST_M_S)


def _speed_m_s(clock_s: Array, position: Array) -> Array:
    """Over some seconds, in which the wander of a fix cancels out."""
    early_s, late_s = ((clock_s + shift_s).clip(clock_s[0], clock_s[-1]) for shift_s in (-3, 3))
    moved = interpolated(late_s, clock_s, position) - interpolated(early_s, clock_s, position)
    return np.asarray(lengths(moved) / np.maximum(late_s - early_s, 1e-3))


def _new_fixes(xy: Array) -> Array:
    """The pings at which a fix first appears, without those that lie far from their neighbours."""
    pings = np.flatnonzero(np.isfinite(xy).all(axis=1))
    pings = pings[np.diff(xy[pings], axis=0, prepend=np.nan).any(axis=1)]
    if len(pings) < 7:
        return pings
    usual_m = np.median(lengths(np.diff(xy[pings], axis=0)))
    pings = pings[lengths(xy[pings] - running_median(xy[pings], 3)) < 5 + 4 * usual_m]
    return np.asarray(pings[np.diff(xy[pings], axis=0, prepend=np.nan).any(axis=1)])


def _smooth_path(at_s: Array, fix_s: Array, fix_xy: Array, sigma_s: float) -> Array:
    """The position at each time. Before the first fix and after the last, the boat is taken to hold its way."""
    step_s = max(sigma_s / 8, (fix_s[-1] - fix_s[0]) / (4 * len(at_s)))
    grid_s = np.linspace(fix_s[0], fix_s[-1], int((fix_s[-1] - fix_s[0]) / step_s) + 2)
    step_s = grid_s[1] - grid_s[0]
    path = smoothed(interpolated(grid_s, fix_s, fix_xy), min(sigma_s / step_s, len(grid_s)))
    inner = min(len(path) - 1, 16)
    first_velocity = (path[inner] - path[0]) / (inner * step_s)
    last_velocity = (path[-1] - path[-1 - inner]) / (inner * step_s)
    early_s, late_s = np.minimum(at_s - fix_s[0], 0), np.maximum(at_s - fix_s[-1], 0)
    return np.asarray(
        interpolated(at_s, grid_s, path) + np.outer(early_s, first_velocity) + np.outer(late_s, last_velocity)
    )
