"""How a job says how far it has come: a callback that takes a fraction from 0 to 1."""

from collections.abc import Callable

type Progress = Callable[[float], object]


def quiet(fraction: float) -> None:
    """The progress callback of a caller that shows none."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that takes the job from one fraction to another."""
    return lambda fraction: progress(start + (end - start) * fraction)


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The callback for one of several equal steps."""
    return between(progress, index / count, (index + 1) / count)
