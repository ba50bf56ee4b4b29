"""Choose the channels, scale and crop size that suit a dataset's objects."""

import math

import numpy as np

from bathyscope.core.boxes import Array, sizes
from bathyscope.datasets.sample import Dataset
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.sources.bands import channels_of
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.kinds import opens_as_terrain, usual_kind
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.training.crops import Framing
from bathyscope.training.recipe import FramingChoices

TYPICAL_PX, SMALL_PX, TINY_PX = 28.0, 16.0, 11.0  # what a typical and a small object need; what a small one must have


def _is_grey(dataset: Dataset) -> bool:
    for sample in dataset.samples[:: max(1, len(dataset.samples) // 8)]:
        with gdal_settings(), open_source(sample.path, Reading()) as source:
            width, height = source.size
            middle = source.read(
                (width // 4, height // 4, min(width, width // 4 + 256), min(height, height // 4 + 256))
            )
        if np.ptp(middle.values, axis=2).mean() > 2:
            return False
    return True


def _suitable_scale(size_px: Array) -> float:
    """The smallest scale that leaves objects large enough, which is the fastest both to train and to search."""
    small, typical = np.percentile(np.sqrt(size_px.prod(axis=1)), (10, 50))
    wanted = max(TYPICAL_PX / typical, SMALL_PX / small)
    scale = min(wanted, np.clip(TINY_PX / small, 1, 4))  # enlarging adds no detail, so only tiny objects get it
    return 1.0 if 0.85 < scale < 1.15 else round(float(scale), 3)


def _scale(choices: FramingChoices, size_px: Array, native_m: float | None, start: Model | None) -> float:
    if choices.scale:
        return choices.scale
    if choices.gsd:
        return native_m / choices.gsd if native_m else 1.0
    if start:
        return native_m / start.card.gsd_m if native_m and start.card.gsd_m else start.card.scale
    return _suitable_scale(size_px)


def _channels(dataset: Dataset, choices: FramingChoices, start: Model | None) -> int:
    if start:
        return start.channels
    if choices.colour != "auto":
        return 1 if choices.colour == "grey" else channels_of(choices.bands)
    if choices.bands:
        return channels_of(choices.bands)
    return 1 if _is_grey(dataset) else 3


def _imagery(dataset: Dataset, start: Model | None) -> str:
    """A model for terrain is shown relief, in training and in every search. Other numbers are stretched to grey."""
    if start and start.card.imagery:
        return start.card.imagery
    paths = [sample.path for sample in dataset.samples]
    kind = usual_kind(paths)
    return "" if kind == "terrain" and (start or not opens_as_terrain(paths[0])) else kind


def native_sizes(dataset: Dataset) -> tuple[float | None, Array]:
    """The usual pixel size of the images, and the width and height of every object in such pixels."""
    known = [sample.gsd_m for sample in dataset.samples if sample.gsd_m]
    native = Framing(1, 0, 1.0, float(np.median(known)) if known else None)
    return native.gsd_m, np.concatenate([sizes(sample.boxes) * native.scale_of(sample) for sample in dataset.samples])


def choose_framing(dataset: Dataset, choices: FramingChoices, start: Model | None = None) -> Framing:
    """What is not chosen comes from the model to start from, or else from the dataset."""
    earlier = start.card if start else Card("compact")
    native_m, size_px = native_sizes(dataset)
    scale = _scale(choices, size_px, native_m, start)
    crop_px = choices.crop or np.clip(1.5 * scale * np.percentile(size_px.max(axis=1), 95), 160, 640)
    return Framing(
        channels=_channels(dataset, choices, start),
        crop_px=math.ceil(crop_px / 32) * 32,
        scale=scale,
        gsd_m=choices.gsd or (native_m / scale if native_m else earlier.gsd_m),
        preprocess=choices.preprocess or earlier.preprocess,
        visibility=choices.visibility,
        bands=choices.bands or earlier.bands,
        imagery=_imagery(dataset, start),
    )
