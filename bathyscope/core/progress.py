"""How a job says how far it has come: a callback that takes a fraction from 0 to 1."""

from collections.abc import Callable

type Progress = Callable[[float], object]


def quiet(fraction: float) -> None:
    """The progress callback of a caller that shows none."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The callback for one of several equal steps."""
    return lambda fraction: progress((index + fraction) / count)
