"""From a raster's bands and depth to the 8-bit channels that a model takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader
from rasterio.windows import Window

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError, SettingsError
from bathyscope.sources.bands import bands_fit, parse_bands

MASK_SAMPLE_ROWS = 24
STRETCH_PERCENTILES = (0.1, 99.9)
# Ramps whose brightness does not rise with the value, so that plain grey would turn echoes into shadows.
RAMPS = {"jet": cv2.COLORMAP_JET, "turbo": cv2.COLORMAP_TURBO, "rainbow": cv2.COLORMAP_RAINBOW}


@dataclass(frozen=True)
class Colouring:
    channels: int
    palette: Array | None = None
    stretch: tuple[float, float] | None = None
    ramp: str | None = None

    def apply(self, bands: Array) -> Array:
        """Bands of shape (band, row, column) as uint8 of shape (row, column, channel)."""
        if self.palette is not None:
            pixels = np.take(self.palette, bands[0], axis=0, mode="clip")
        else:
            if self.stretch is not None:
                low, high = self.stretch
                scaled = (bands.astype(np.float32) - low) * np.float32(255 / (high - low))
                bands = (np.nan_to_num(scaled.clip(0, 255), copy=False) + 0.5).astype(np.uint8)
            planar = 1 < len(bands) <= 4 and bands.strides[0] > 1
            pixels = cv2.merge(list(bands)) if planar else bands.transpose(1, 2, 0)
        if pixels.shape[2] == self.channels:
            return np.asarray(pixels)
        if pixels.shape[2] == 1:
            return np.repeat(pixels, self.channels, axis=2)
        if self.ramp:
            return _ramp_table(self.ramp)[0][_colour_index(pixels)][..., None]
        return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))[..., None]


def alpha_band(dataset: DatasetReader) -> int | None:
    return next((band for band in dataset.indexes if dataset.colorinterp[band - 1] == ColorInterp.alpha), None)


def is_mask(dataset: DatasetReader, band: int) -> bool:
    """Programs tag any fourth band as alpha, near infrared too. A true mask has one value over most of its data."""
    rows = np.linspace(0, dataset.height - 1, min(dataset.height, MASK_SAMPLE_ROWS)).astype(int)
    values = np.concatenate([dataset.read(band, window=Window(0, row, dataset.width, 1))[0] for row in rows])
    values = values[values > 0]
    return not values.size or bool(np.mean(values == values.max()) > 0.3)


def choose_bands(dataset: DatasetReader, channels: int, wanted: str | None, name: str) -> list[int]:
    if wanted:
        bands = list(parse_bands(wanted))
        if max(bands) > dataset.count:
            raise SettingsError(t"--bands {wanted}: {name} has bands 1 to {dataset.count}.")
        if not bands_fit(wanted, channels):
            raise SettingsError(t"--bands names {len(bands)} bands, and the model takes {channels}.")
        return bands
    meaning, alpha = list(dataset.colorinterp), alpha_band(dataset)
    if alpha is not None and channels == dataset.count > 3 and not is_mask(dataset, alpha):
        return list(dataset.indexes)
    data = [band for band in dataset.indexes if meaning[band - 1] != ColorInterp.alpha]
    primaries = (ColorInterp.red, ColorInterp.green, ColorInterp.blue)
    if channels in (1, 3):
        if all(colour in meaning for colour in primaries):
            return [meaning.index(colour) + 1 for colour in primaries]
        return data[:3] if len(data) >= 3 else data[:1] or [1]
    if len(data) < channels:
        raise ImageryError(
            t"The model takes {channels} bands and {name} has {len(data)}, not counting alpha. "
            t"Use other imagery, or name the bands with --bands."
        )
    return data[:channels]


def robust_stretch(values: Array) -> tuple[float, float]:
    """The values that become 0 and 255. Zero stays black where the data reaches down near it."""
    if not values.size:
        return 0.0, 1.0
    low, high = (float(value) for value in np.percentile(values, STRETCH_PERCENTILES))
    if high <= low:  # a flat picture with a few marks
        low, high = float(values.min()), float(values.max())
    if 0 <= low < high / 2:
        low = 0.0
    return (low, high) if high > low else (low - 1, low + 1)


def _colour_index(rgb: Array) -> Array:
    coarse = rgb.astype(np.int32) >> 2
    return coarse[..., 0] << 12 | coarse[..., 1] << 6 | coarse[..., 2]


def _ramp_colours(name: str) -> Array:
    ramp = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[None], RAMPS[name])
    colours = np.asarray(ramp, np.float32)[0, :, ::-1]
    return colours[::-1] if name == "rainbow" else colours  # OpenCV's starts at red, a sonar's at violet


def _nearest_on_ramp(rgb: Array, name: str) -> tuple[Array, Array]:
    distance, step = cv2.batchDistance(rgb.astype(np.float32), _ramp_colours(name), cv2.CV_32F, K=1)
    return step[:, 0].astype(np.uint8), distance[:, 0]


@cache
def _ramp_table(name: str) -> tuple[Array, Array]:
    return _nearest_on_ramp(np.indices((64, 64, 64)).reshape(3, -1).T * 4 + 2, name)


def _find_ramp(rgb: Array) -> str | None:
    rgb = rgb[:: max(1, len(rgb) // 400)]
    rgb = rgb[np.ptp(rgb, axis=1) > 30]  # greys belong to no ramp: background and burnt-in text
    # Amber and copper, the usual sonar palettes, lie on the hot end of every ramp but have no cold end.
    if len(rgb) < 50 or np.mean(rgb[:, 0] < rgb[:, 1:].max(1) - 30.0) < 0.1:
        return None
    misfit = {name: float(np.median(_nearest_on_ramp(rgb, name)[1])) for name in RAMPS}
    best = min(misfit, key=lambda name: misfit[name])
    return best if misfit[best] < 20 else None


def choose_colouring(dataset: DatasetReader, bands: list[int], channels: int, sample: Callable[[], Array]) -> Colouring:
    """`sample` gives valid pixels from across the raster, as (band, n); it is called only where needed."""
    colouring = Colouring(channels)
    paletted = dataset.colorinterp[bands[0] - 1] == ColorInterp.palette
    if paletted:
        entries = dataset.colormap(bands[0])
        palette = np.array([entries.get(i, (0, 0, 0))[:3] for i in range(max(entries) + 1)], np.uint8)
        colouring = Colouring(channels, palette=palette)
    elif dataset.dtypes[bands[0] - 1] != "uint8":
        return Colouring(channels, stretch=robust_stretch(sample()))
    if channels == 1 and (paletted or len(bands) == 3) and (values := sample()).size:
        return replace(colouring, ramp=_find_ramp(replace(colouring, channels=3).apply(values[:, None])[0]))
    return colouring
