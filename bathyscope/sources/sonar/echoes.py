"""The samples of a run of pings on one side, and how to look them up by range."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.readers.records import COMPLEX_INT16, FLOAT32, LOG_BYTES, UINT8, UINT16, UINT32

STORED_AS = {LOG_BYTES: "u1", UINT8: "u1", UINT16: "<u2", UINT32: "<u4", FLOAT32: "<f4", COMPLEX_INT16: "(2,)<i2"}
# Fish finders store the logarithm of the echo, and do not say at what scale. This one gives the contrast of a towfish.
AMPLITUDE_OF_LOG_BYTE = np.exp(np.arange(256, dtype=np.float32) / 40)
EDGE_SHARE = 0.03  # of the altitude
MAX_COLUMNS, PINGS_AT_ONCE = 8192, 256


@dataclass(frozen=True)
class Echoes:
    """Rows are pings, and columns lead away from the sonar. The other arrays have one value for each ping."""

    values: Array  # amplitudes, float32
    first_m: Array  # the range at which column 0 begins
    sample_m: Array
    reach_m: Array  # the range at which the samples end; 0 where this side missed the ping
    ground_range: bool = False  # the ranges are along the bed already, not slant

    @staticmethod
    def evenly(values: Array, sample_m: float, detail_m: float) -> Echoes:
        """Pings that all begin at the sonar and have one sample size, averaged as far as `detail_m` allows."""
        reach = np.full(len(values), sample_m * values.shape[1], np.float32)
        columns = values.shape[1] // _merged(sample_m, detail_m)
        values = cv2.resize(values.astype(np.float32), (columns, len(values)), interpolation=cv2.INTER_AREA)
        return Echoes(values, np.zeros_like(reach), reach / columns, reach)

    def at(self, range_m: Array) -> Array:
        """The amplitudes at ranges of shape (column,) or (ping, column). They are 0 where nothing was recorded."""
        range_m = range_m.astype(np.float32, copy=False)
        columns = (range_m - self.first_m[:, None]) / self.sample_m[:, None] - 0.5
        rows = np.repeat(np.arange(len(columns), dtype=np.float32)[:, None], columns.shape[1], axis=1)
        values: Array = cv2.remap(self.values, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        np.maximum(values, 1e-20, out=values)  # silence is data too
        values *= (columns >= -0.5) & (range_m < self.reach_m[:, None])
        return values

    def on_the_ground(self, altitude_m: Array, pixel_m: float, columns: int) -> Array:
        """The amplitudes by distance from the track over a flat bed."""
        ground_m = (np.arange(columns, dtype=np.float32) + 0.5) * pixel_m
        if self.ground_range:
            return self.at(ground_m)
        altitude_m2 = altitude_m.astype(np.float32)[:, None] ** 2
        # The very first echo is half water, and would be drawn out to a dark seam. Start just behind it.
        edge_m2 = EDGE_SHARE * 2 * altitude_m2 + 1e-6
        return self.at(np.sqrt(ground_m**2 + altitude_m2 + edge_m2**2 / (edge_m2 + ground_m**2)))


def _merged(sample_m: float, detail_m: float) -> int:
    """How many samples are averaged to one."""
    return max(1, int(detail_m / sample_m + 0.4))


def reach_m(rows: Array) -> Array:
    """The range at which each row of ECHO ends."""
    return np.where(rows["count"] > 0, rows["first_m"] + rows["count"] * rows["sample_m"], 0).astype(np.float32)


def read_echoes(files: Sequence[Path], rows: Array, detail_m: float) -> Echoes:
    """Load the samples of rows of ECHO. Neighbouring samples are averaged as far as `detail_m` allows."""
    heard = rows[rows["count"] > 0]
    longest = int(rows["count"].max(initial=1))
    merged = _merged(float(np.median(heard["sample_m"])), detail_m) if len(heard) else 1
    merged = min(max(merged, -(-longest // MAX_COLUMNS)), longest)
    columns = -(-longest // merged)
    values = np.zeros((len(rows), columns), np.float32)
    for start in range(0, len(rows), PINGS_AT_ONCE):
        samples = _amplitudes(files, rows[start : start + PINGS_AT_ONCE], columns * merged)
        values[start : start + PINGS_AT_ONCE] = cv2.resize(
            samples, (columns, len(samples)), interpolation=cv2.INTER_AREA
        )
    sample_m = np.where(rows["count"] > 0, rows["sample_m"] * merged, 1).astype(np.float32)
    # The last column may be averaged with padding, and interpolation would carry that inwards.
    whole_m = np.maximum(rows["first_m"] + (rows["count"] // merged - 0.5) * sample_m, 0) * (rows["count"] > 0)
    return Echoes(values, rows["first_m"], sample_m, whole_m.astype(np.float32), bool(heard["ground_range"].any()))


def _amplitudes(files: Sequence[Path], rows: Array, width: int) -> Array:
    """Nearest first, and padded with 0."""
    amplitudes = np.zeros((len(rows), width), np.float32)
    heard = rows["count"] > 0
    for storage in np.unique(rows["storage"][heard]).tolist():
        chosen = heard & (rows["storage"] == storage)
        stored = _stored(files, rows[chosen], np.dtype(STORED_AS[storage]), width)
        if storage == LOG_BYTES:
            stored = cv2.LUT(stored, AMPLITUDE_OF_LOG_BYTE)
        elif storage == COMPLEX_INT16:
            stored = np.hypot(stored[..., 0], stored[..., 1], dtype=np.float32)
        elif storage == FLOAT32:
            stored = np.abs(np.nan_to_num(stored)).clip(max=1e15)
        amplitudes[chosen] = stored
    if rows["exponent"].any():
        amplitudes *= np.exp2(rows["exponent"].clip(-40, 40), dtype=np.float32)[:, None]
    return amplitudes


def _stored(files: Sequence[Path], rows: Array, kind: np.dtype[np.generic], width: int) -> Array:
    stored = np.zeros((len(rows), width), kind)
    places = zip(stored, *(rows[name].tolist() for name in ("file", "offset", "count", "far_first")), strict=True)
    try:
        with ExitStack() as stack:
            opened = [stack.enter_context(file.open("rb", buffering=0)) for file in files]
            for samples, file, offset, count, far_first in places:
                opened[file].seek(offset)
                opened[file].readinto(samples[:count])
                if far_first:
                    samples[:count] = samples[:count][::-1]
    except OSError as error:
        raise ImageryError(t"Cannot read {files[0]}: {error.strerror}. Check that its disk is there.") from error
    return stored
