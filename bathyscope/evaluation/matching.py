"""Match candidates to truth as COCO does: the most confident first, each to the best truth still free."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from bathyscope.core.boxes import Array, areas, centres, iou, polygons, share_inside, touching
from bathyscope.core.geodesy import lengths
from bathyscope.core.messages import Message, message
from bathyscope.errors import SettingsError


@dataclass(frozen=True)
class Objects:
    """Candidates or truth, in one plane for each image."""

    xyxy: Array
    label: Array
    image: Array
    site: Array
    score: Array
    area_px: Array
    shape: Array | None = None  # oriented outlines; None for an object that has only its upright bounds

    def __len__(self) -> int:
        return len(self.label)

    def __getitem__(self, rows: Array) -> Objects:
        return replace(self, **{name: values[rows] for name, values in vars(self).items() if values is not None})

    def outlines(self) -> Array:
        boxes = polygons(self.xyxy)
        return boxes if self.shape is None else np.where(shapely.is_missing(self.shape), boxes, self.shape)


@dataclass(frozen=True)
class Rule:
    """When a candidate counts as a hit: by iou, by the distance of the centres, or by its centre lying inside."""

    kind: Literal["iou", "distance", "inside"] = "iou"
    limit: float = 0.5

    @property
    def least(self) -> float:
        """The lowest affinity that counts."""
        return self.limit if self.kind == "iou" else 0.0

    @property
    def description(self) -> Message:
        if self.kind == "iou":
            return message(t"IoU at least {self.limit:g}")
        if self.kind == "distance":
            return message(t"centres within {self.limit:g}")
        return message(t"the centre inside the true box")


def chosen_rule(least_iou: float | None, distance: float | None, loose: bool) -> Rule | None:
    """None where the user leaves the choice to the kind of truth."""
    if sum((least_iou is not None, distance is not None, loose)) > 1:
        raise SettingsError(t"Give only one of --iou, --distance and --loose.")
    if distance is not None:
        return Rule("distance", distance)
    if loose:
        return Rule("inside")
    return Rule("iou", least_iou) if least_iou else None


def _touching_in_image(a: Array, a_image: Array, b: Array, b_image: Array) -> tuple[Array, Array]:
    """Images are laid side by side, so that one query serves them all."""
    if not len(a) or not len(b):
        return np.empty(0, int), np.empty(0, int)
    pitch = 2 * (max(a[:, 2].max(), b[:, 2].max()) - min(a[:, 0].min(), b[:, 0].min())) + 1
    return touching(a + np.outer(a_image, (pitch, 0, pitch, 0)), b + np.outer(b_image, (pitch, 0, pitch, 0)))


def _overlaps(found: Objects, truth: Objects, i: Array, j: Array) -> Array:
    """Of the outlines where both objects are oriented, and otherwise of their upright bounds."""
    overlaps = iou(found.xyxy[i], truth.xyxy[j])
    if found.shape is not None and truth.shape is not None:
        both = ~shapely.is_missing(found.shape[i]) & ~shapely.is_missing(truth.shape[j])
        one, other = found.shape[i[both]], truth.shape[j[both]]
        shared = shapely.area(shapely.intersection(one, other))
        overlaps[both] = shared / np.maximum(shapely.area(one) + shapely.area(other) - shared, 1e-30)
    return overlaps


@dataclass(frozen=True)
class Comparison:
    found: Objects  # the most confident first
    truth: Objects
    classes: tuple[str, ...]
    sites: tuple[str, ...]
    rule: Rule = Rule()
    ignored: Objects | None = None  # regions where a candidate that hits nothing is no false alarm

    @cached_property
    def _pairs(self) -> tuple[Array, Array, Array]:
        """Candidate, truth and affinity, by candidate and then best first."""
        found, truth, rule = self.found, self.truth, self.rule
        reach = found.xyxy if rule.kind == "iou" else np.tile(centres(found.xyxy), 2)
        if rule.kind == "distance":
            reach = reach + np.array([-1, -1, 1, 1]) * rule.limit
        i, j = _touching_in_image(reach, found.image, truth.xyxy, truth.image)
        if rule.kind == "iou":
            affinity = _overlaps(found, truth, i, j)
            near = affinity >= min(0.5, rule.limit)
        else:
            distance = lengths(centres(found.xyxy[i]) - centres(truth.xyxy[j]))
            affinity, near = 1 / (1 + distance), (distance <= rule.limit) | (rule.kind == "inside")
        order = np.lexsort((-j, -affinity, i))
        order = order[near[order]]
        return i[order], j[order], affinity[order]

    @cached_property
    def excused(self) -> Array:
        """Which candidates lie mostly in a region to ignore."""
        excused = np.zeros(len(self.found), bool)
        if self.ignored is not None:
            i, j = _touching_in_image(self.found.xyxy, self.found.image, self.ignored.xyxy, self.ignored.image)
            excused[i[share_inside(self.found.xyxy[i], self.ignored.xyxy[j]) >= 0.5]] = True
        return excused

    def match(
        self, least: float | None = None, last: Array | None = None, allowed: tuple[Array, Array] | None = None
    ) -> Array:
        """Each candidate's truth, or -1. `last` marks truth to be taken only if there is no other.

        `allowed` marks the candidates and truth to match regardless of class, in place of all by class.
        """
        i, j, affinity = self._pairs
        offered = affinity >= (self.rule.least if least is None else least)
        offered &= self.found.label[i] == self.truth.label[j] if allowed is None else allowed[0][i] & allowed[1][j]
        i, j = i[offered], j[offered]
        if last is not None:
            order = np.argsort(2 * i + last[j], kind="stable")
            i, j = i[order], j[order]
        matched, taken = np.full(len(self.found), -1), np.zeros(len(self.truth), bool)
        first_asker = np.empty(len(self.truth), int)
        while len(i):  # each round settles the candidates whose first choice no stronger one could still want
            first_asker[j[::-1]] = i[::-1]
            settled = (np.diff(i, prepend=-1) > 0) & (first_asker[j] == i)
            matched[i[settled]], taken[j[settled]] = j[settled], True
            open_pairs = (matched[i] < 0) & ~taken[j]
            i, j = i[open_pairs], j[open_pairs]
        return matched

    @cached_property
    def matched(self) -> Array:
        return self.match()


def in_images(
    boxes: list[Array],
    labels: list[Array],
    sites: Array,
    scores: list[Array] | None = None,
    shapes: list[Array] | None = None,
) -> Objects:
    """From one array for each image."""
    image = np.repeat(np.arange(len(boxes)), [len(part) for part in boxes])
    xyxy = np.concatenate([np.empty((0, 4)), *boxes])
    score = np.ones(len(xyxy)) if scores is None else np.concatenate([np.empty(0), *scores])
    label = np.concatenate([np.empty(0, int), *labels])
    shape = None if shapes is None else np.concatenate([np.empty(0, object), *shapes])
    objects = Objects(xyxy, label, image, sites[image], score, areas(xyxy), shape)
    return objects[np.argsort(-score, kind="stable")]
