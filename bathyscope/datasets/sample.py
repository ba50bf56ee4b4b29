"""A set of labelled images."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array

Label = tuple[str | None, float, float, float, float]  # class, or None for a region to ignore; then the box in pixels


def label(name: str | None, box: Array) -> Label:
    x0, y0, x1, y1 = box.ravel().tolist()
    return name, x0, y0, x1, y1


@dataclass(frozen=True)
class Sample:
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

    @property
    def names(self) -> list[str]:
        return [label[0] for label in self.labels if label[0] is not None]

    @property
    def boxes(self) -> Array:
        return np.array([label[1:] for label in self.labels if label[0] is not None], float).reshape(-1, 4)

    @property
    def ignored(self) -> Array:
        return np.array([label[1:] for label in self.labels if label[0] is None], float).reshape(-1, 4)


@dataclass(frozen=True)
class Dataset:
    samples: list[Sample]
    classes: tuple[str, ...]
    credits: tuple[str, ...] = field(default=())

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
        )
