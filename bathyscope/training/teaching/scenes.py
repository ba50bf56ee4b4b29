"""Pictures as the teacher's head is given them: a few hundred numbers for each patch, and labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bathyscope.core.boxes import Array, centres, from_centres, sizes
from bathyscope.training.objects import IGNORED, Objects
from bathyscope.training.teaching.backbone import PATCH_PX

COMPONENTS = 192
PATCHES_FOR_COMPONENTS = 8000
REACH = 3  # patches: how far around it a patch is compared with its neighbours
CORE = 0.6  # of a box's sides: the part that is taken to show the object
LOOKS_ALIKE = 0.5  # where the average patch has a likeness of 0 to a class, and its average example 1


@dataclass(frozen=True)
class Picture:
    """The backbone's features of shape (row, column, channel), and labels in pixels, of which a patch has PATCH_PX."""

    features: Array
    objects: Objects
    unchecked: bool  # it may hold objects that have no label


@dataclass(frozen=True)
class Scene:
    features: Tensor  # (row, column, channel): the components, and then what `Encoding` adds
    objects: Objects
    counts: Array  # for each patch, whether a find there that has no label is a mistake


def _patches_in(boxes: Array, shape: Sequence[int]) -> Array:
    mask = np.zeros(shape[:2], bool)
    for x0, y0, x1, y1 in np.rint(boxes / PATCH_PX).clip(0).astype(int):
        mask[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)] = True
    return mask


def _likeness_to_neighbours(features: Tensor) -> Tensor:
    """It shows where a thing ends, whatever the thing is, which a few examples alone cannot teach."""
    own = functional.normalize(features, dim=2)
    padded, (rows, columns) = functional.pad(own, (0, 0, REACH, REACH, REACH, REACH)), own.shape[:2]
    steps = [step for step in np.ndindex(2 * REACH + 1, 2 * REACH + 1) if step != (REACH, REACH)]
    return torch.stack([(own * padded[y : y + rows, x : x + columns]).sum(dim=2) for y, x in steps], dim=2)


class Encoding:
    """The survey's principal components, half whitened, and the direction among them in which each class lies."""

    def __init__(self, survey: Sequence[Picture], views: Sequence[Picture], classes: int) -> None:
        rng, each = np.random.default_rng(0), math.ceil(PATCHES_FOR_COMPONENTS / len(survey))
        drawn = [rng.choice(picture.features.reshape(-1, picture.features.shape[2]), each) for picture in survey]
        patches = torch.from_numpy(np.concatenate(drawn)).float()
        self._mean = patches.mean(dim=0)
        variance, axes = torch.linalg.eigh(patches.T.cov())
        spread = variance[-COMPONENTS:].clamp(min=1).sqrt()
        self._axes = axes[:, -COMPONENTS:] / (spread * spread.mean()).sqrt()
        # Linear discriminants against the survey as a whole need no patch that is known to be background.
        means = self._class_means(views, classes)
        directions = means / spread
        self._directions = directions / (directions * means).sum(dim=1, keepdim=True).clamp(min=1e-6)

    def _components(self, features: Array) -> Tensor:
        return (torch.from_numpy(features) - self._mean) @ self._axes

    def _class_means(self, views: Sequence[Picture], classes: int) -> Tensor:
        total, count = torch.zeros(classes, COMPONENTS), torch.zeros(classes, 1)
        for view in views:
            wanted = view.objects.wanted
            cores = from_centres(np.c_[centres(wanted.boxes), CORE * sizes(wanted.boxes)])
            for core, label in zip(cores, wanted.labels, strict=True):
                if len(inside := view.features[_patches_in(core[None], view.features.shape)]):
                    total[label] += self._components(inside).mean(dim=0)
                    count[label] += 1
        return total / count.clamp(min=1)

    def scene(self, picture: Picture) -> Scene:
        """In an unchecked picture, what looks like an example and has no label does not count as background."""
        components = self._components(picture.features)
        by_class = components @ self._directions.T
        likeness = by_class.amax(dim=2, keepdim=True)
        added = [4 * _likeness_to_neighbours(components) - 1, 4 * by_class, 4 * likeness]
        decided = _patches_in(picture.objects.boxes[picture.objects.labels != IGNORED], components.shape)
        counts = decided | (likeness[..., 0].numpy() < LOOKS_ALIKE) | (not picture.unchecked)
        return Scene(torch.cat([components, *added], dim=2).half(), picture.objects, counts)
