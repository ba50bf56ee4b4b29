"""Filters for values that follow one another along a line. All work along the first axis."""

import cv2
import numpy as np

from bathyscope.core.boxes import Array


def smoothed(values: Array, sigma: float) -> Array:
    """A Gaussian mean that carries the trend on past the ends, and so does not pull them inward."""
    margin = int(4 * sigma) + 1
    columns = values.reshape(len(values), -1).astype(float)
    padded = np.pad(columns, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    kernel = cv2.getGaussianKernel(2 * margin + 1, sigma)
    return np.asarray(cv2.filter2D(padded, -1, kernel)[margin:-margin].reshape(values.shape))


def running_median(values: Array, reach: int) -> Array:
    """The median of each value and the `reach` values on either side of it."""
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0)
    return np.partition(windows, reach, axis=-1)[..., reach].copy()


def interpolated(at: Array, known_at: Array, points: Array) -> Array:
    """`np.interp` for points of shape (n, 2)."""
    return np.stack([np.interp(at, known_at, axis) for axis in points.T], axis=-1)


def runs(flags: Array) -> list[slice]:
    """Each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def even_parts(count: int, longest: int) -> list[slice]:
    """`range(count)` in the fewest parts of about equal length."""
    edges = np.linspace(0, count, -(-count // longest) + 1).astype(int).tolist()
    return [slice(start, stop) for start, stop in zip(edges, edges[1:], strict=False)]
