"""What the teacher is given: the examples and a sample of the survey, in pieces of a size that suits the objects."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from bathyscope.core.files import cache_folder, forget_old
from bathyscope.core.messages import get_logger
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import ImageryError
from bathyscope.generate.pieces import labelled_pieces, random_pieces
from bathyscope.sources.source import Source
from bathyscope.training.crops import Framing
from bathyscope.training.framing import native_sizes
from bathyscope.training.teaching.backbone import PATCH_PX

log = get_logger(__name__)

type Opener = Callable[[Path], AbstractContextManager[Source]]

TYPICAL_PX, SMALL_PX, LARGEST_PX = 60, 30, 320  # what the teacher needs of objects, and the most that it can take
PIECE_PX = 640
COMPARABLE_SCALES = 8  # imagery that is more times coarser or finer than the examples cannot show the same things


def _pixel_m(source: Source) -> float | None:
    return min(source.georef.pixel_m) if source.georef.pixel_m else None


def with_own_pixel_sizes(examples: Dataset, open_image: Opener) -> Dataset:
    samples = []
    for sample in examples.samples:
        with open_image(sample.path) as source:
            samples.append(replace(sample, gsd_m=sample.gsd_m or _pixel_m(source)))
    return examples.only(samples)


def teacher_framing(examples: Dataset, channels: int, bands: str | None) -> Framing:
    """The class with the smallest objects has the most say in the scale."""
    native_m, size_px = native_sizes(examples)
    sides, labels = np.sqrt(size_px.prod(axis=1)), np.concatenate(list(map(examples.class_ids, examples.samples)))
    of_smallest_class = min(np.median(sides[labels == one]) for one in np.unique(labels))
    small, typical = np.percentile(sides, 10), math.sqrt(np.median(sides) * of_smallest_class)
    longest = np.percentile(size_px.max(axis=1), 95)
    wanted = min(max(TYPICAL_PX / typical, SMALL_PX / small), LARGEST_PX / longest, 4)
    # In steps, so that a few more examples leave the scale, and with it the cached features, as they were.
    scale = 2 ** (round(3 * math.log2(wanted)) / 3)
    crop_px = PATCH_PX * math.ceil(max(256, 1.25 * scale * longest) / PATCH_PX)
    return Framing(channels, crop_px, scale, native_m and native_m / scale, visibility=0.8, bands=bands)


def _folder() -> Path:
    return cache_folder("pieces")


def example_pieces(examples: Dataset, framing: Framing, open_image: Opener) -> Dataset:
    forget_old(_folder())
    pieces = []
    for sample in examples.samples:
        with open_image(sample.path) as source:
            pieces += labelled_pieces(source, sample, round(PIECE_PX / framing.scale_of(sample)), _folder())
    return examples.only(pieces)


def survey_pieces(
    images: Sequence[Path], framing: Framing, open_image: Opener, wanted: int, seed: int
) -> Iterator[Sample]:
    """About `wanted` pieces, from all of the images alike. An image that cannot be read is passed over."""
    rng = np.random.default_rng(seed)
    for index in rng.permutation(len(images)):
        try:
            with open_image(images[index]) as source:
                scale = framing.scale_of(Sample(source.path, (), gsd_m=_pixel_m(source)))
                if not 1 / COMPARABLE_SCALES <= scale / framing.scale <= COMPARABLE_SCALES:
                    raise ImageryError(t"The pixels of {source.path} are far from the size of the examples'.")
                pieces = random_pieces(source, round(PIECE_PX / scale), _folder(), rng)
                yield from islice(pieces, math.ceil(wanted / len(images)))
        except ImageryError as error:
            log.warning(t"{error} It is not learnt from.")
