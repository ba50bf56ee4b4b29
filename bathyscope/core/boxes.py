"""Detections as parallel arrays, and the arithmetic of boxes given as (xmin, ymin, xmax, ymax)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

Array = NDArray[Any]
Rect = tuple[int, int, int, int]


@dataclass(frozen=True)
class Boxes:
    xyxy: Array
    score: Array
    label: Array
    shape: Array | None = None  # polygons, from models that give oriented boxes or masks
    spread: Array | None = None  # the 95% radius by which the views of a second look place each centre apart

    def __post_init__(self) -> None:
        object.__setattr__(self, "xyxy", np.asarray(self.xyxy, np.float64).reshape(-1, 4))
        object.__setattr__(self, "score", np.asarray(self.score, np.float64))
        object.__setattr__(self, "label", np.asarray(self.label, np.int64))
        if not len(self.xyxy) == len(self.score) == len(self.label):
            raise ValueError("boxes, scores and labels differ in number")

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, rows: Array | slice | list[int]) -> Boxes:
        shape = None if self.shape is None else self.shape[rows]
        spread = None if self.spread is None else self.spread[rows]
        return Boxes(self.xyxy[rows], self.score[rows], self.label[rows], shape, spread)

    @staticmethod
    def empty() -> Boxes:
        return Boxes(np.empty((0, 4)), np.empty(0), np.empty(0))

    @staticmethod
    def joined(parts: Sequence[Boxes]) -> Boxes:
        parts = [part for part in parts if len(part)] or [Boxes.empty()]
        shapes = [part.shape for part in parts if part.shape is not None]
        spreads = [part.spread for part in parts if part.spread is not None]
        return Boxes(
            np.concatenate([part.xyxy for part in parts]),
            np.concatenate([part.score for part in parts]),
            np.concatenate([part.label for part in parts]),
            np.concatenate(shapes) if shapes else None,
            np.concatenate(spreads) if spreads else None,
        )

    def moved(self, scale: Sequence[float] = (1, 1), shift: Sequence[float] = (0, 0)) -> Boxes:
        """Scaled, then shifted. A negative scale mirrors."""
        corners = self.xyxy.reshape(-1, 2, 2) * scale + shift
        shape = None if self.shape is None else shapely.transform(self.shape, lambda xy: xy * scale + shift)
        spread = None if self.spread is None else self.spread * max(map(abs, scale))
        return replace(self, xyxy=np.sort(corners, axis=1), shape=shape, spread=spread)

    def transposed(self) -> Boxes:
        shape = None if self.shape is None else shapely.transform(self.shape, lambda xy: xy[:, ::-1])
        return replace(self, xyxy=self.xyxy[:, [1, 0, 3, 2]], shape=shape)

    def strongest_first(self) -> Boxes:
        return self[np.argsort(-self.score, kind="stable")]

    def outlines(self) -> Array:
        return polygons(self.xyxy) if self.shape is None else self.shape


def from_centres(cxcywh: Array) -> Array:
    return np.concatenate([cxcywh[:, :2] - cxcywh[:, 2:4] / 2, cxcywh[:, :2] + cxcywh[:, 2:4] / 2], axis=1)


def centres(xyxy: Array) -> Array:
    return np.asarray((xyxy[..., :2] + xyxy[..., 2:]) / 2)


def sizes(xyxy: Array) -> Array:
    return np.asarray(np.maximum(xyxy[..., 2:] - xyxy[..., :2], 0))


def areas(xyxy: Array) -> Array:
    size = sizes(xyxy)
    return size[..., 0] * size[..., 1]


def intersection(a: Array, b: Array) -> Array:
    return np.concatenate([np.maximum(a[..., :2], b[..., :2]), np.minimum(a[..., 2:], b[..., 2:])], axis=-1)


def iou(a: Array, b: Array) -> Array:
    shared = areas(intersection(a, b))
    return np.asarray(shared / np.maximum(areas(a) + areas(b) - shared, 1e-30))


def share_inside(a: Array, b: Array) -> Array:
    """The share of `a` that lies in `b`."""
    return areas(intersection(a, b)) / np.maximum(areas(a), 1e-30)


def overlap(a: Boxes, b: Boxes) -> Array:
    """Row by row, the intersection over the union: of the shapes where both have them, and else of the boxes."""
    if a.shape is None or b.shape is None:
        return iou(a.xyxy, b.xyxy)
    shared = shapely.area(shapely.intersection(a.shape, b.shape))
    return np.asarray(shared / np.maximum(shapely.area(a.shape) + shapely.area(b.shape) - shared, 1e-30))


def polygons(xyxy: Array) -> Array:
    return np.asarray(shapely.box(*xyxy.T))


def polygon_parts(geometry: Array | shapely.Geometry) -> Array:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return np.asarray(parts[(shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(parts)])


def touching(a: Array, b: Array) -> tuple[Array, Array]:
    """The rows of `a` and of `b` for every pair of boxes that touch, without trying all pairs."""
    if len(a) * len(b) <= 20_000:
        shared = intersection(a[:, None], b[None])
        rows, columns = np.nonzero((shared[..., 2:] >= shared[..., :2]).all(-1))
        return rows, columns
    diagonals = shapely.linestrings(a.reshape(-1, 2, 2))  # the same envelopes as polygons, at less cost
    rows, columns = shapely.STRtree(diagonals if b is a else shapely.linestrings(b.reshape(-1, 2, 2))).query(diagonals)
    return rows, columns


def one_to_one(rows: Array, columns: Array, cost: Array) -> Array:
    """Which of the offered pairs are taken when the cheapest go first and nothing is used twice."""
    order = np.lexsort((columns, rows, cost))
    taken, used_rows, used_columns = [], set(), set()
    for pair, row, column in zip(order.tolist(), rows[order].tolist(), columns[order].tolist(), strict=True):
        if row not in used_rows and column not in used_columns:
            taken.append(pair)
            used_rows.add(row)
            used_columns.add(column)
    return np.array(taken, int)


def suppress(boxes: Boxes, threshold: float, by_shape: bool = False, across_classes: bool = False) -> Array:
    """Non-maximum suppression within each class, or else only between classes: the rows kept, strongest first."""
    order = np.argsort(-boxes.score, kind="stable")
    ranked = boxes[order] if by_shape else replace(boxes, shape=None)[order]
    strong, weak = touching(ranked.xyxy, ranked.xyxy)
    rivals = (strong < weak) & ((ranked.label[strong] != ranked.label[weak]) == across_classes)
    strong, weak = strong[rivals], weak[rivals]
    beaten = overlap(ranked[strong], ranked[weak]) > threshold
    alive = [True] * len(order)
    for winner, loser in zip(strong[beaten].tolist(), weak[beaten].tolist(), strict=True):  # winners come in order
        if alive[winner]:
            alive[loser] = False
    return np.asarray(order[np.array(alive, bool)])


def components(count: int, first: Array, second: Array, kinds: Array) -> Array:
    """Join the pairs in the order given, unless that would put two items of one kind in a group.

    Returns each item's group, named by its lowest item.
    """
    parent = list(range(count))
    members: dict[int, set[int]] = {}
    kind = kinds.tolist()

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = item = parent[parent[item]]
        return item

    for a, b in zip(first.tolist(), second.tolist(), strict=True):
        a, b = sorted((root(a), root(b)))
        in_a, in_b = members.get(a) or {kind[a]}, members.get(b) or {kind[b]}
        if in_a.isdisjoint(in_b):
            parent[b] = a
            in_a |= in_b
            members[a] = in_a
            members.pop(b, None)
    group = np.array(parent, int)
    while ((higher := group[group]) != group).any():
        group = higher
    return group
