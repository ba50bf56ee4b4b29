"""The examples, set into other pictures: a few objects are then seen in every water and on every ground."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array, areas, centres, intersection, sizes
from bathyscope.datasets.sample import Dataset
from bathyscope.sources.grid import warped
from bathyscope.training.augment import Policy
from bathyscope.training.crops import AROUND_AN_OBJECT, Crop, Crops, Framing
from bathyscope.training.objects import IGNORED, Objects

MARGIN = 0.25  # of a box's sides, on each side: the surroundings that fade into the new picture
DARKEST = 8.0  # added to every value, so that black surroundings give no endless gain
PLACES_TRIED = 8
CUTOUT_POLICY = Policy(flip=True, rotate_deg=25, zoom=(0.6, 1.5), stretch=1.4)


def _weights(width: int, height: int) -> Array:
    """1 on the box in the middle, except its very corners, and 0 at the rim."""
    x, y = (np.abs(np.linspace(-1, 1, side, dtype=np.float32)) * (1 + 2 * MARGIN) for side in (width, height))
    distance = (x**4 + y[:, None] ** 4) ** 0.25
    return np.asarray(np.clip((1 + 2 * MARGIN - distance) / (1.6 * MARGIN), 0, 1)[..., None])


def _blended(ground: Array, patch: Array) -> Array:
    """The patch on the ground, in the light that the ground has around it."""
    weights = _weights(*patch.shape[1::-1])
    rim = weights[..., 0] < 0.5
    gain = (np.median(ground[rim], axis=0) + DARKEST) / (np.median(patch[rim], axis=0) + DARKEST)
    lit = (patch.astype(np.float32) + DARKEST) * gain.clip(0.25, 4).astype(np.float32) - DARKEST
    return np.asarray((weights * lit + (1 - weights) * ground).clip(0, 255))


class Cutouts(Crops):
    """Single examples with a little of their surroundings. Every class comes up equally often."""

    def __init__(self, examples: Dataset, framing: Framing) -> None:
        super().__init__(examples, framing, CUTOUT_POLICY)
        labels = np.concatenate([examples.class_ids(sample) for sample in examples.samples])
        self._chance = np.cumsum(1 / np.bincount(labels)[labels])

    def cut(self, rng: Generator) -> Crop:
        index, row = self._objects[np.searchsorted(self._chance, rng.random() * self._chance[-1])]
        source, linear = self.whole(index), self._turn(rng)
        turned = source.objects[np.array([row])].moved(linear, np.zeros(2))
        size = np.ceil(sizes(turned.boxes[0]) * (1 + 2 * MARGIN)).astype(int).clip(4)
        shift = size / 2 - centres(turned.boxes[0])
        matrix = np.c_[linear, shift + linear.sum(axis=1) / 2 - 0.5]  # OpenCV counts from the pixel's centre
        patch = warped(source.image, matrix, (size[0], size[1]), borderMode=cv2.BORDER_REPLICATE)
        objects = turned.moved(np.eye(2), shift)
        if objects.oriented[0]:  # the corners of its upright bounds may show its neighbours
            objects = Objects.joined([objects, Objects.of(objects.boxes, np.array([IGNORED]))])
        return Crop(patch, objects)


class PastedCrops(Crops):
    """Crops of a dataset, into which `pastes` examples are set on average, where they cover no label."""

    def __init__(
        self,
        dataset: Dataset,
        framing: Framing,
        policy: Policy,
        examples: Dataset,
        pastes: float,
        on_objects: float = AROUND_AN_OBJECT,
    ) -> None:
        super().__init__(dataset, framing, policy, on_objects)
        self._cutouts, self._pastes = Cutouts(examples, framing), pastes

    def _one(self, rng: Generator) -> Crop:
        crop, side = super()._one(rng), self.framing.crop_px
        for _ in range(rng.poisson(self._pastes)):
            cutout = self._cutouts.cut(rng)
            size = np.array(cutout.image.shape[1::-1])
            if size.max() > side:
                continue
            for corner in rng.integers(0, side - size + 1, (PLACES_TRIED, 2)):
                x0, y0, x1, y1 = rect = np.r_[corner, corner + size]
                if not areas(intersection(crop.objects.boxes, rect)).any():
                    crop.image[y0:y1, x0:x1] = _blended(crop.image[y0:y1, x0:x1], cutout.image)
                    placed = cutout.objects.moved(np.eye(2), corner)
                    crop = replace(crop, objects=Objects.joined([crop.objects, placed]))
                    break
        return crop
