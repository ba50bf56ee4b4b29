"""Random, augmented crops of a dataset, at the scale that the network works at."""

from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import psutil
from numpy.random import Generator

from bathyscope.core.boxes import Array, centres, from_centres, sizes
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.inference.predictor import PADDING
from bathyscope.inference.preprocess import preprocess
from bathyscope.search.tiles import Tile, model_view
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid, warped
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.training.augment import Policy
from bathyscope.training.objects import IGNORED, REJECTED, Objects

MEMORY_BYTES = max(2 * 2**30, psutil.virtual_memory().total // 5)
# The shares of crops that are placed on a label, and where the network lately raised a false alarm.
AROUND_AN_OBJECT, AROUND_A_MISTAKE = 0.55, 0.2
MISTAKE_SCORE, MISTAKES_KEPT = 0.2, 400


@dataclass(frozen=True)
class Framing:
    """How images become the network's input."""

    channels: int
    crop_px: int
    scale: float  # for images whose pixel size is unknown, or where the model has none
    gsd_m: float | None
    preprocess: str = "none"
    visibility: float = 0.3
    bands: str | None = None
    imagery: str = ""  # as a card names it

    def scale_of(self, sample: Sample) -> float:
        return sample.gsd_m / self.gsd_m if sample.gsd_m and self.gsd_m else self.scale


@dataclass(frozen=True)
class Crop:
    image: Array
    objects: Objects
    origin: tuple[int, Array] | None = None  # the image and the point in it that it was cut around
    unchecked: bool = False  # its background may hold real objects, which nobody has labelled


def _objects_of(sample: Sample, class_ids: Array) -> Objects:
    if sample.loose:  # nearer to the object's own extent
        wanted = Objects.of(from_centres(np.c_[centres(sample.boxes), 0.75 * sizes(sample.boxes)]), class_ids)
    else:
        wanted = Objects.of(sample.boxes, class_ids, sample.corners)
    ignored = Objects.of(sample.ignored, np.full(len(sample.ignored), IGNORED))
    rejected = Objects.of(np.reshape(sample.rejected, (-1, 4)), np.full(len(sample.rejected), REJECTED))
    return Objects.joined([wanted, ignored, rejected])


def whole_image(sample: Sample, class_ids: Array, framing: Framing) -> Crop:
    """An image as the engine would show it to the model, so with the same stretch and resampling."""
    reading = Reading(framing.channels, framing.bands, terrain=framing.imagery == "terrain")
    with gdal_settings(), open_source(sample.path, reading) as source:
        grid = Grid(source, (framing.scale_of(sample),) * 2)
        tile = Tile((0, 0, *grid.size), (0, 0, *grid.size), grid.whole())
    image = model_view(tile) if tile.has_data else tile.pixels.values
    return Crop(image, _objects_of(sample, class_ids).moved(np.diag(np.divide(1, grid.step)), np.zeros(2)))


class Crops:
    """`on_objects` is the share of crops that are placed on a label."""

    def __init__(
        self, dataset: Dataset, framing: Framing, policy: Policy, on_objects: float = AROUND_AN_OBJECT
    ) -> None:
        self.on_objects = on_objects
        self.dataset, self.framing, self.policy = dataset, framing, policy
        self._loaded: OrderedDict[int, Crop] = OrderedDict()
        self._bytes = 0
        self.mistakes: deque[tuple[int, float, float]] = deque(maxlen=MISTAKES_KEPT)  # an image, and a point in it
        labels = [dataset.class_ids(sample) for sample in dataset.samples]
        self._objects = [(index, row) for index, ids in enumerate(labels) for row in range(len(ids))]
        every = np.concatenate(labels)
        self._chance = np.cumsum(np.bincount(every)[every] ** -0.5)  # rare classes come up more often

    def load(self, index: int) -> Crop:
        sample = self.dataset.samples[index]
        return whole_image(sample, self.dataset.class_ids(sample), self.framing)

    def _keep(self, index: int, image: Crop) -> None:
        self._loaded[index] = image
        self._bytes += image.image.nbytes
        while self._bytes > MEMORY_BYTES and len(self._loaded) > 1:
            self._bytes -= self._loaded.popitem(last=False)[1].image.nbytes

    def fill_memory(self, images: Iterable[Crop]) -> None:
        """With what `load` gives for each index in turn, until there is no room for more."""
        for index, image in enumerate(images):
            if self._bytes + image.image.nbytes > MEMORY_BYTES:
                break
            if index not in self._loaded:
                self._keep(index, image)

    def whole(self, index: int) -> Crop:
        if index not in self._loaded:
            self._keep(index, self.load(index))
        return self._loaded[index]

    def _turn(self, rng: Generator) -> Array:
        policy = self.policy
        angle = np.radians(rng.uniform(-1, 1) * policy.rotate_deg * (rng.random() < 0.5))
        angle += np.pi / 2 * rng.integers(4) * policy.quarter_turns
        zoom = np.exp(rng.uniform(*np.log(policy.zoom))) * policy.stretch ** (
            rng.uniform(-0.5, 0.5) * np.array([1, -1])
        )
        flips = rng.choice((-1, 1), 2) if policy.flip else 1
        rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        return np.asarray(rotation * zoom * flips)

    def _one(self, rng: Generator) -> Crop:
        side, linear = self.framing.crop_px, self._turn(rng)
        reach = side / 2 / np.abs(linear).max(axis=0)
        draw = rng.random()
        if draw > 1 - AROUND_A_MISTAKE and len(self.mistakes) > MISTAKES_KEPT / 10:
            number, *point = self.mistakes[rng.integers(len(self.mistakes))]
            source, middle = self.whole(index := int(number)), point + rng.uniform(-0.3, 0.3, 2) * reach
        elif self._objects and draw < self.on_objects:
            index, row = self._objects[np.searchsorted(self._chance, rng.random() * self._chance[-1])]
            source = self.whole(index)
            middle = centres(source.objects.boxes[row]) + rng.uniform(-0.9, 0.9, 2) * reach
        else:
            source = self.whole(index := int(rng.integers(len(self.dataset.samples))))
            middle = rng.random(2) * source.image.shape[1::-1]
        size = np.array(source.image.shape[1::-1])
        # Mostly inside the image, but with enough padding for the network to know it.
        margin = np.minimum(reach * (1 if rng.random() < 0.8 else 0.7), size / 2)
        shift = np.rint(side / 2 - linear @ middle.clip(margin, size - margin))
        matrix = np.c_[linear, shift + linear.sum(axis=1) / 2 - 0.5]  # OpenCV counts from the pixel's centre
        fill = PADDING if rng.random() < 0.5 else int(source.image[::16, ::16].mean())
        image = warped(source.image, matrix, (side, side), borderValue=(fill,) * 4)
        return Crop(image, source.objects.moved(linear, shift), (index, middle), self.dataset.samples[index].unchecked)

    def _mosaic(self, first: Crop, rng: Generator) -> Crop:
        """One corner of `first`, and the other three from other crops."""
        side, visibility = self.framing.crop_px, self.framing.visibility
        x, y = rng.integers(side // 4, side * 3 // 4, 2)
        objects, unchecked = [first.objects.within((0, 0, x, y), visibility)], first.unchecked
        for x0, y0, x1, y1 in ((x, 0, side, y), (0, y, x, side), (x, y, side, side)):
            other = self._one(rng)
            first.image[y0:y1, x0:x1] = other.image[y0:y1, x0:x1]
            objects.append(other.objects.within((x0, y0, x1, y1), visibility))
            unchecked |= other.unchecked
        return Crop(first.image, Objects.joined(objects), unchecked=unchecked)

    def draw(self, rng: Generator) -> Crop:
        crop, side = self._one(rng), self.framing.crop_px
        if rng.random() < self.policy.mosaic:
            crop = self._mosaic(crop, rng)
        else:
            crop = replace(crop, objects=crop.objects.within((0, 0, side, side), self.framing.visibility))
        return replace(crop, image=preprocess(self.policy.recolour(crop.image, rng), self.framing.preprocess))

    def note_mistakes(self, crops: list[Crop], false_scores: list[float]) -> None:
        """What fools a network is rare in most imagery, so it is shown again."""
        for crop, score in zip(crops, false_scores, strict=False):
            if crop.origin and not crop.unchecked and score > MISTAKE_SCORE:
                index, (x, y) = crop.origin
                self.mistakes.append((index, x, y))

    def batch(self, size: int, seed: tuple[int, ...]) -> list[Crop]:
        rng = np.random.default_rng(seed)
        return [self.draw(rng) for _ in range(size)]
