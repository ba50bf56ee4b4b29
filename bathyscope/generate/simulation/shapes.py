"""The geometry of an object on the bed, whatever sensor looks at it. Lengths and heights are in pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from bathyscope.core.boxes import Array

OUTLYING_PERCENT = 0.3  # of an object's points, on each side of its outline


@dataclass(frozen=True)
class Shape:
    """Planes of one size, seen from above."""

    height: Array  # above the bed, and 0 where there is nothing
    body: Array  # true on the object itself, which its label encloses; scattered debris lies outside
    members: Array  # from 0 to 1: ribs, rails, spars and other thin parts
    lift: float = 0.0  # how far it floats above the bed

    @staticmethod
    def solid(height: Array, lift: float = 0.0) -> Shape:
        """With neither debris nor thin parts."""
        return Shape(height, height > 0, np.zeros_like(height), lift)

    @property
    def corners(self) -> Array:
        """The oriented box of the body."""
        return oriented_box(np.argwhere(self.body)[:, ::-1] + 0.5)

    def turned(self, angle_deg: float, scale: float = 1.0) -> Shape:
        """Turned anticlockwise, scaled, and cropped to what it covers."""
        rows, columns = self.height.shape
        matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), angle_deg, scale)
        size = (np.abs(matrix[:, :2]) @ (columns, rows)).astype(int) + 4
        matrix[:, 2] += (size - (columns, rows)) / 2
        planes = np.stack([self.height * scale, self.height > 0, self.body, self.members], axis=-1, dtype=np.float32)
        if scale < 0.8:
            planes = cv2.GaussianBlur(planes, (0, 0), 0.35 / scale)
        height, cover, body, members = cv2.split(cv2.warpAffine(planes, matrix, size.tolist()))
        covered = cover > 0.3
        x, y, width, depth = cv2.boundingRect(covered.astype(np.uint8))
        crop = np.s_[y : y + max(1, depth), x : x + max(1, width)]
        return Shape((height * covered)[crop], (body > 0.3)[crop], members[crop], self.lift * scale)


def bounds(points: Array) -> Array:
    """The upright box around the pixels with these centres, but for a few stragglers."""
    low, high = np.percentile(points, (OUTLYING_PERCENT, 100 - OUTLYING_PERCENT), axis=0)
    return np.asarray(np.r_[low - 0.5, high + 0.5])


def oriented_box(points: Array) -> Array:
    """Four corners around the pixels with these centres. The sides follow the points' own long axis."""
    offsets = points - points.mean(axis=0)
    axes = np.linalg.eigh(offsets.T @ offsets)[1]
    x0, y0, x1, y1 = bounds(points @ axes)
    return np.asarray(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]) @ axes.T)


def add_bar(height: Array, start: Array, end: Array, radius: float, flatten: float = 1.0, taper: float = 1.0) -> None:
    """Raise `height` to a round bar between two points. `taper` is the radius at its end, as a share of `radius`."""
    x0, y0 = np.maximum(np.minimum(start, end) - radius - 1, 0).astype(int)
    x1, y1 = np.maximum(np.maximum(start, end) + radius + 2, 0).astype(int)
    window = height[y0:y1, x0:x1]
    y, x = np.indices(window.shape, np.float32)
    (dx, dy), x, y = (end - start).tolist(), x + float(x0 - start[0]), y + float(y0 - start[1])
    along = ((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-6)).clip(0, 1)
    radii = radius * (1 + (taper - 1) * along)
    inside = radii**2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
    np.maximum(window, np.where(inside > 0, flatten * (radii + np.sqrt(inside.clip(0))), 0), out=window)
