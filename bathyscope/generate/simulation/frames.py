"""A simulated picture, and where its targets appear in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.datasets.sample import Label, label
from bathyscope.generate.simulation.shapes import bounds, oriented_box

LEAST_VISIBLE = 0.65  # of a target. With less of it in the picture, it is a region to ignore.


@dataclass(frozen=True)
class Target:
    label: str
    points: Array  # x and y of each pixel of the object itself, without its shadow


@dataclass(frozen=True)
class Frame:
    image: Array
    targets: list[Target]

    @staticmethod
    def of_sides(left: Frame, right: Frame) -> Frame:
        """Two sides of one width, each with its nearest range first, joined at the track."""
        width = left.image.shape[1]
        on_left = left.redrawn(left.image, lambda points: points * (-1, 1) + (width, 0))
        on_right = right.redrawn(right.image, lambda points: points + (width, 0))
        return Frame(np.hstack([left.image[:, ::-1], right.image]), on_left.targets + on_right.targets)

    def redrawn(self, image: Array, move: Callable[[Array], Array]) -> Frame:
        """The same targets in another image, given where each point has gone."""
        return Frame(image, [replace(target, points=move(target.points)) for target in self.targets])

    def warped(self, matrix: Array, size: tuple[int, int], fill: float = 0.0) -> Frame:
        """`matrix` is affine, and counts from the pixel's centre as OpenCV does."""
        image = cv2.warpAffine(self.image, matrix, size, borderValue=fill)
        return self.redrawn(image, lambda points: (points - 0.5) @ matrix[:, :2].T + matrix[:, 2] + 0.5)

    def cropped(self, x0: int, y0: int, x1: int, y1: int) -> Frame:
        """What is cut off a target stays known, so that a small remnant is not labelled as a whole."""
        return self.redrawn(self.image[y0:y1, x0:x1], lambda points: points - (x0, y0))

    def labels(self) -> list[Label]:
        labels = []
        for target in self.targets:
            inside = ((target.points >= 0.5) & (target.points <= np.array(self.image.shape[1::-1]) - 0.5)).all(axis=1)
            points = target.points[inside]
            if inside.mean() >= LEAST_VISIBLE:
                labels.append(label(target.label, bounds(points), oriented_box(points)))
            elif inside.any():
                labels.append(label(None, bounds(points)))
        return labels
