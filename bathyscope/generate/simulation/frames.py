"""A simulated picture, and where its targets appear in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.datasets.sample import Label, label
from bathyscope.generate.simulation.shapes import bounds, oriented_box

LEAST_VISIBLE = 0.65  # of a target. With less of it in the picture, it is a region to ignore.
LEAST_CONTRAST = 1.5  # of a target and its edges, against that of the bed around it


@dataclass(frozen=True)
class Target:
    label: str | None  # None for one that counts neither as an object nor as background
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

    def _stands_out(self, target: Target) -> bool:
        box = bounds(target.points)
        reach = max(6, int((box[2:] - box[:2]).max() / 3))
        x0, y0, x1, y1 = (box + np.array([-1, -1, 1, 1]) * reach).clip(0).astype(int)
        around = self.image[y0:y1, x0:x1].astype(np.float32)
        points = (target.points - (x0, y0)).astype(int)
        x, y = points[((points >= 0) & (points < around.shape[::-1])).all(axis=1)].T
        if not len(x):
            return False
        mask = np.zeros(around.shape, np.uint8)
        mask[y, x] = 1
        on_target = cv2.dilate(mask, None, iterations=2) > 0
        if on_target.all():
            return True
        around = cv2.GaussianBlur(around, (0, 0), max(0.8, reach / 20))
        deviation = np.abs(around - np.median(around[~on_target]))
        return bool(deviation[on_target].mean() > LEAST_CONTRAST * np.median(deviation[~on_target]) + 3)

    def ignoring_hidden_targets(self) -> Frame:
        """A network that must find what is lost in noise or rubble learns to guess."""
        targets = [target if self._stands_out(target) else replace(target, label=None) for target in self.targets]
        return replace(self, targets=targets)

    def labels(self) -> list[Label]:
        labels = []
        for target in self.targets:
            inside = ((target.points >= 0.5) & (target.points <= np.array(self.image.shape[1::-1]) - 0.5)).all(axis=1)
            points = target.points[inside]
            if target.label and inside.mean() >= LEAST_VISIBLE:
                labels.append(label(target.label, bounds(points), oriented_box(points)))
            elif inside.any():
                labels.append(label(None, bounds(points)))
        return labels
