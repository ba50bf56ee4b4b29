"""The labels of a training crop, and how they follow the picture when it is turned and cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, centres, from_centres, intersection, polygons, share_inside, sizes

IGNORED = -1  # the class of a region that counts neither as an object nor as background
REJECTED = -2  # the class of a region that is known to be background


@dataclass(frozen=True)
class Objects:
    """Parallel arrays, with a row for each label."""

    boxes: Array  # upright bounds
    labels: Array  # class numbers, IGNORED or REJECTED
    outlines: Array  # a polygon around each object that has an oriented label, and None for the others
    axes: Array  # a vector along a side of each oriented label, and NaN for the others

    @staticmethod
    def of(boxes: Array, labels: Array, corners: Array | None = None) -> Objects:
        """`corners` has the shape (labels, 4, 2), with NaN for an upright label."""
        corners = np.full((len(boxes), 4, 2), np.nan) if corners is None else corners
        outlines, sides = np.full(len(boxes), None), np.diff(corners[:, :3], axis=1)
        oriented = np.isfinite(corners).all(axis=(1, 2))
        if oriented.any():  # the object lies inside both of its boxes
            rectangles = shapely.convex_hull(shapely.multipoints(corners[oriented]))
            outlines[oriented] = shapely.intersection(rectangles, polygons(boxes[oriented]))
            outlines[~(shapely.area(outlines) > 0)] = None
        longer = np.linalg.norm(sides, axis=2).argmax(axis=1)
        return Objects(boxes, labels, outlines, sides[np.arange(len(boxes)), longer])

    @staticmethod
    def joined(parts: Sequence[Objects]) -> Objects:
        return Objects(*(np.concatenate(column) for column in zip(*(vars(p).values() for p in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Array) -> Objects:
        return Objects(self.boxes[rows], self.labels[rows], self.outlines[rows], self.axes[rows])

    @property
    def wanted(self) -> Objects:
        return self[self.labels >= 0]

    @property
    def ignored(self) -> Objects:
        return self[self.labels == IGNORED]

    @property
    def oriented(self) -> Array:
        """Which rows have an oriented label."""
        return np.asarray(shapely.is_geometry(self.outlines))

    def moved(self, linear: Array, shift: Array) -> Objects:
        """After an affine change of the picture."""
        # An upright label turns as the ellipse inside it does, which is nearer to most objects than its corners are.
        turned_sizes = np.sqrt(sizes(self.boxes) ** 2 @ (linear**2).T)
        boxes = from_centres(np.c_[centres(self.boxes) @ linear.T + shift, turned_sizes])
        if not (oriented := self.oriented).any():
            return replace(self, boxes=boxes)
        outlines = shapely.transform(self.outlines, lambda points: points @ linear.T + shift)
        boxes[oriented] = shapely.bounds(outlines[oriented])
        return Objects(boxes, self.labels, outlines, self.axes @ linear.T)

    def within(self, frame: Sequence[float], visibility: float) -> Objects:
        """Cut to a frame. An object with less than the share `visibility` of it inside becomes a region to ignore."""
        bounds = np.array(frame, float)
        share, boxes = share_inside(self.boxes, bounds), intersection(self.boxes, bounds)
        outlines = self.outlines.copy()
        if (cut := self.oriented & (share > 0) & (areas(boxes) < areas(self.boxes))).any():
            outlines[cut] = shapely.intersection(outlines[cut], shapely.box(*bounds))
            share[cut] = shapely.area(outlines[cut]) / shapely.area(self.outlines[cut])
            boxes[cut] = shapely.bounds(outlines[cut])
        labels = np.where((share < visibility) & (self.labels >= 0), IGNORED, self.labels)
        return Objects(boxes, labels, outlines, self.axes)[share > 0]

    def shapes(self) -> Array:
        """Rows of length, width and the angle of the length from the x axis. An upright label has its box's sides."""
        shapes, oriented = np.c_[sizes(self.boxes), np.zeros(len(self))], self.oriented
        if oriented.any():
            angle = np.arctan2(self.axes[oriented, 1], self.axes[oriented, 0])
            points, row = shapely.get_coordinates(self.outlines[oriented], return_index=True)
            (x, y), cos, sin = points.T, np.cos(angle)[row], np.sin(angle)[row]
            upright, starts = np.c_[x * cos + y * sin, y * cos - x * sin], np.flatnonzero(np.diff(row, prepend=-1))
            extent = np.maximum.reduceat(upright, starts) - np.minimum.reduceat(upright, starts)
            crosswise = extent[:, 1] > extent[:, 0]
            shapes[oriented] = np.c_[extent.max(axis=1), extent.min(axis=1), angle + crosswise * np.pi / 2]
        return np.asarray(shapes)
