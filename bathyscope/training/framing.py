"""Choose the channels, scale and crop size that suit a dataset's objects."""

import numpy as np

from bathyscope.core.boxes import sizes
from bathyscope.datasets.sample import Dataset
from bathyscope.inference.model import Model
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.training.crops import Framing
from bathyscope.training.recipe import FramingChoices

TYPICAL_PX, SMALL_PX, TINY_PX = 28.0, 16.0, 11.0  # what a typical and a small object need; what a small one must have


def _is_grey(dataset: Dataset) -> bool:
    for sample in dataset.samples[:: max(1, len(dataset.samples) // 8)]:
        with gdal_settings(), Raster(sample.path, Reading()) as raster:
            width, height = raster.size
            middle = raster.read(
                (width // 4, height // 4, min(width, width // 4 + 256), min(height, height // 4 + 256))
            )
        if np.ptp(middle.values, axis=2).mean() > 2:
            return False
    return True


def choose_framing(dataset: Dataset, settings: FramingChoices, start: Model | None = None) -> Framing:
    earlier = start.card if start else None
    known = [sample.gsd_m for sample in dataset.samples if sample.gsd_m]
    native_m = float(np.median(known)) if known else None
    native = Framing(1, 0, 1.0, native_m)
    size = np.concatenate([sizes(sample.boxes) * native.scale_of(sample) for sample in dataset.samples])
    small, typical = np.percentile(np.sqrt(size.prod(axis=1)), (10, 50))
    # The smallest scale that leaves objects large enough is the fastest, both to train and to search.
    scale = min(max(TYPICAL_PX / typical, SMALL_PX / small), max(1.0, min(4.0, TINY_PX / small)))
    scale = 1.0 if 0.85 < scale < 1.15 else round(float(scale), 3)
    if earlier:
        scale = native_m / earlier.gsd_m if native_m and earlier.gsd_m else earlier.scale
    scale = settings.scale or (native_m / settings.gsd if settings.gsd and native_m else 1.0 if settings.gsd else scale)
    gsd_m = settings.gsd or (native_m / scale if native_m else earlier and earlier.gsd_m) or None
    crop_px = settings.crop or np.clip(1.5 * scale * np.percentile(size.max(axis=1), 95), 160, 640)
    bands = settings.bands or (earlier.bands if earlier else None)
    if bands:
        channels = len(bands.split(","))
    else:
        channels = (
            (start and start.channels)
            or {"grey": 1, "colour": 3}.get(settings.colour)
            or (1 if _is_grey(dataset) else 3)
        )
    preprocess = settings.preprocess or (earlier.preprocess if earlier else "none")
    return Framing(channels, -int(-crop_px // 32) * 32, scale, gsd_m, preprocess, settings.visibility, bands)
