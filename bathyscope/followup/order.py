"""A short order in which to run legs, in a time that grows with their number and no faster.

A leg is a line, or a point given as both of its ends. Places are complex numbers on a flat map.
"""

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, lengths, offsets_m, project
from bathyscope.errors import SettingsError
from bathyscope.followup.geometry import mercator_around

MOST_COMPARED = 512  # legs that are weighed against each other at once
MOST_ROUNDS = 8
LEAST_GAIN = 0.01
WITHIN_REACH_M = 200_000  # of a boat from its launch point


def _districts(ends: Array, legs: Array) -> list[Array]:
    """The legs in compact groups of at most MOST_COMPARED."""
    if len(legs) <= MOST_COMPARED:
        return [legs]
    middles = ends[legs].mean(axis=1)
    lengthwise = max(middles.real, middles.imag, key=np.ptp)
    halves = np.array_split(legs[np.argsort(lengthwise, kind="stable")], 2)
    return [district for half in halves for district in _districts(ends, half)]


def _nearest_first(ends: Array, here: complex) -> tuple[Array, Array]:
    """Go each time to the nearest end of a leg that is not yet run."""
    order, backwards = np.empty((2, len(ends)), int)
    waiting = ends.copy()
    for step in range(len(ends)):
        leg, end = divmod(int(np.abs(waiting - here).argmin()), 2)
        order[step], backwards[step] = leg, end
        here = ends[leg, 1 - end]
        waiting[leg] = np.inf
    return order, backwards.astype(bool)


def _untangle(ends: Array, order: Array, backwards: Array, start: complex | None) -> None:
    """Reverse stretches of the order, in place, for as long as that shortens the way. This is known as 2-opt."""
    path = np.where(backwards[:, None], ends[order, ::-1], ends[order])
    for _ in range(MOST_ROUNDS):
        shortened = False
        for first in range(len(path)):
            before = path[first - 1, 1] if first else start
            entry = path[first, 0]
            exits = path[first : first + MOST_COMPARED, 1]
            onward = path[first + 1 : first + MOST_COMPARED + 1, 0]
            gain = np.zeros(len(exits)) if before is None else abs(before - entry) - np.abs(before - exits)
            gain[: len(onward)] += np.abs(exits[: len(onward)] - onward) - np.abs(entry - onward)
            if gain[last := gain.argmax()] > LEAST_GAIN:
                stretch = slice(first, first + last + 1)
                path[stretch] = path[stretch][::-1, ::-1]
                order[stretch] = order[stretch][::-1]
                backwards[stretch] = ~backwards[stretch][::-1]
                shortened = True
        if not shortened:
            return


def _short_order(ends: Array, start: complex | None) -> tuple[Array, Array]:
    districts = _districts(ends, np.arange(len(ends)))
    if len(districts) > 1:
        middles = np.array([ends[legs].mean() for legs in districts])
        districts = [districts[index] for index in _short_order(np.c_[middles, middles], start)[0]]
    outermost = ends.flat[np.abs(ends - ends.mean()).argmax()]
    here = outermost if start is None else start
    orders, directions = [], []
    for legs in districts:
        order, backwards = _nearest_first(ends[legs], here)
        here = ends[legs[order[-1]], 0 if backwards[-1] else 1]
        orders.append(legs[order])
        directions.append(backwards)
    order, backwards = np.concatenate(orders), np.concatenate(directions)
    _untangle(ends, order, backwards, start)
    return order, backwards


def _refuse_swapped(launch: Array, places: Array) -> None:
    as_given_m, swapped_m = (lengths(offsets_m(point, places)).min() for point in (launch, launch[::-1]))
    if as_given_m > WITHIN_REACH_M > swapped_m:
        lat, lon = launch.tolist()
        raise SettingsError(t"--launch seems to have its latitude first. Give the longitude first: {lon},{lat}.")


def visiting_order(ends: Array, launch: Array | None) -> tuple[Array, Array]:
    """For legs of shape (leg, end, lon and lat): their order, and whether each is then run backwards."""
    if not len(ends):
        return np.zeros(0, int), np.zeros(0, bool)
    places = ends.reshape(-1, 2)
    if launch is not None:
        _refuse_swapped(launch, places)
        places = np.r_[places, launch[None]]
    flat = project(places, WGS84, mercator_around(places)) @ np.array([1, 1j])
    return _short_order(flat[: 2 * len(ends)].reshape(-1, 2), None if launch is None else flat[-1])
