"""A short order of visits."""

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import GEOD

ROUNDS = 30


def _in_space(lonlat: Array) -> Array:
    lon, lat = np.radians(lonlat[..., 0]), np.radians(lonlat[..., 1])
    return GEOD.a * np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def _apart(a: Array, b: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i", a - b, a - b)))


def visiting_order(ends: Array, launch: Array | None) -> tuple[Array, Array]:
    """For legs of shape (leg, end, lon and lat): their order, and whether each is then run backwards.

    The nearest is taken each time, and then stretches are reversed for as long as that shortens the way (2-opt).
    """
    ends, count = _in_space(ends), len(ends)
    here = start = ends[_apart(ends[:, 0], ends.mean(axis=(0, 1))).argmax(), 0] if launch is None else _in_space(launch)
    left, order, backwards = np.arange(count), np.empty(count, int), np.empty(count, bool)
    for step in range(count):
        nearest, end = divmod(int(_apart(ends[left], here).argmin()), 2)
        order[step], backwards[step], here = left[nearest], end, ends[left[nearest], 1 - end]
        left = np.delete(left, nearest)
    path = np.where(backwards[:, None, None], ends[order, ::-1], ends[order])
    for _ in range(ROUNDS if count <= 2000 else 1):
        shortened = False
        for first in range(count):
            before, entry, exits, onward = (
                path[first - 1, 1] if first else start,
                path[first, 0],
                path[first:, 1],
                path[first + 1 :, 0],
            )
            gain = (_apart(before, entry) - _apart(before, exits)) * (first > 0 or launch is not None)
            gain[:-1] += _apart(exits[:-1], onward) - _apart(entry, onward)
            if gain.max() > 0.01:
                stretch, shortened = slice(first, first + gain.argmax() + 1), True
                path[stretch], order[stretch], backwards[stretch] = (
                    path[stretch][::-1, ::-1].copy(),
                    order[stretch][::-1].copy(),
                    ~backwards[stretch][::-1],
                )
        if not shortened:
            break
    return order, backwards
