"""What the readers of label files share."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bathyscope.datasets.sample import Label, label

type Entries = Iterator[tuple[Path | str, list[Label]]]
"""Each image with its labels. An image that is missing is given by its name."""


def is_set(flag: object) -> bool:
    """Tools write a flag as a number, as a boolean or as text."""
    return str(flag).strip().lower() in ("1", "1.0", "true", "yes")


def around(name: str | None, points: ArrayLike) -> Label:
    """The label that holds these points. Four of them are also an oriented box."""
    xy = np.asarray(points, float).reshape(-1, 2)
    return label(name, (xy.min(axis=0), xy.max(axis=0)), xy if len(xy) == 4 else None)


def turned_box(name: str | None, box: ArrayLike, clockwise_deg: float) -> Label:
    """A box of xmin, ymin, xmax and ymax that is turned about its centre."""
    if not clockwise_deg:
        return around(name, box)
    x0, y0, x1, y1 = np.asarray(box, float).ravel()
    corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    centre, cos, sin = corners.mean(axis=0), np.cos(np.radians(clockwise_deg)), np.sin(np.radians(clockwise_deg))
    return around(name, (corners - centre) @ np.array([[cos, sin], [-sin, cos]]) + centre)
