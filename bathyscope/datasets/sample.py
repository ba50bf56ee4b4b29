"""A set of labelled images."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bathyscope.core.boxes import Array


@dataclass(frozen=True, slots=True)
class Label:
    """One object, or one region to ignore, in the pixels of its image."""

    name: str | None  # the class; None for a region to ignore
    box: tuple[float, ...]  # the upright bounds: xmin, ymin, xmax, ymax
    corners: tuple[float, ...] | None = None  # an oriented box: x and y of four corners, in order around it

    def __getitem__(self, index: slice) -> tuple[str | float | None, ...]:
        return (self.name, *self.box)[index]


def label(name: str | None, box: ArrayLike, corners: ArrayLike | None = None) -> Label:
    """A label from arrays of any shape. Corners that hold NaN count as none."""
    bounds = tuple(np.asarray(box, float).ravel().tolist())
    if corners is None or np.isnan(corners).any():
        return Label(name, bounds)
    return Label(name, bounds, tuple(np.asarray(corners, float).ravel().tolist()))


def corners_of(labels: Sequence[Label]) -> Array:
    """The oriented boxes, of shape (labels, 4, 2), with NaN for a label that has none."""
    return np.array([item.corners or (np.nan,) * 8 for item in labels], float).reshape(-1, 4, 2)


@dataclass(frozen=True)
class Sample:
    """One image with its labels."""

    path: Path
    labels: tuple[Label, ...]
    site: str = ""
    split: str = ""  # train, val or test, where the dataset fixes it
    stratum: str = ""
    source: str = ""
    gsd_m: float | None = None
    loose: bool = False  # the boxes hold their objects but are not tight around them
    generated: bool = False
    unchecked: bool = False  # its background may hold real objects, which nobody has labelled
    rejected: tuple[tuple[float, ...], ...] = ()  # the bounds of what an analyst has said is no object

    def __post_init__(self) -> None:
        labels = tuple(item if isinstance(item, Label) else label(item[0], item[1:]) for item in self.labels)
        object.__setattr__(self, "labels", labels)

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.labels if item.name is not None]

    @property
    def boxes(self) -> Array:
        """The upright bounds of the objects, in the order of `names`."""
        return np.array([item.box for item in self.labels if item.name is not None], float).reshape(-1, 4)

    @property
    def corners(self) -> Array:
        """The oriented boxes of the objects, of shape (objects, 4, 2), with NaN for an object that has none."""
        return corners_of([item for item in self.labels if item.name is not None])

    @property
    def ignored(self) -> Array:
        """The bounds of the regions that count neither as objects nor as background."""
        return np.array([item.box for item in self.labels if item.name is None], float).reshape(-1, 4)


@dataclass(frozen=True)
class Dataset:
    samples: list[Sample]
    classes: tuple[str, ...]
    credits: tuple[str, ...] = ()
    unlabelled: tuple[Path, ...] = ()  # the images beside the samples that have no labels, except those for testing

    @property
    def oriented(self) -> bool:
        """Whether any object has an oriented box."""
        return any(item.corners and item.name is not None for sample in self.samples for item in sample.labels)

    def only(self, samples: Sequence[Sample]) -> Dataset:
        return replace(self, samples=list(samples))

    def class_ids(self, sample: Sample) -> Array:
        return np.array([self.classes.index(name) for name in sample.names], int)

    @staticmethod
    def joined(parts: Sequence[Dataset]) -> Dataset:
        return Dataset(
            list({sample.path.resolve(): sample for part in parts for sample in part.samples}.values()),
            tuple(dict.fromkeys(name for part in parts for name in part.classes)),
            tuple(dict.fromkeys(credit for part in parts for credit in part.credits)),
            tuple(dict.fromkeys(image for part in parts for image in part.unlabelled)),
        )
