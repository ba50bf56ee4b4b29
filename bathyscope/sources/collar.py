"""Find the black or white fill around a raster's data, where no flag marks it."""

from dataclasses import dataclass

import cv2
import numpy as np

from bathyscope.core.boxes import Array, Rect

LOSSY_TOLERANCE = 12  # JPEG leaves a fringe of near-fill values
INLET_SHARE = 0.04  # fill narrower than this share of the raster is a shadow or glint that reaches the edge


@dataclass(frozen=True)
class Collar:
    value: int
    tolerance: int
    region: Array  # coarse: where fill-coloured pixels are collar, not data
    size: tuple[int, int]

    def covers(self, bands: Array, window: Rect) -> Array | None:
        """Which pixels of `bands`, read from `window`, are collar; None if the window is far from it."""
        rows, columns = (
            (np.linspace(low, high, 2 * count + 1)[1::2] * coarse / full).astype(int)
            for low, high, count, coarse, full in zip(
                window[1::-1], window[:1:-1], bands.shape[1:], self.region.shape, self.size[::-1], strict=True
            )
        )
        if not self.region[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].any():
            return None
        fill = is_fill(bands, self.value, self.tolerance) & self.region[rows][:, columns]
        return _grown(fill, 2) if self.tolerance else fill


def is_fill(bands: Array, value: int, tolerance: int) -> Array:
    return np.asarray(((bands >= value - tolerance) & (bands <= value + tolerance)).all(axis=0))


def _grown(mask: Array, by_px: int) -> Array:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * by_px + 1,) * 2, np.uint8)), bool)


def _is_drawing(overview: Array, data: Array) -> bool:
    """Flat shapes on a plain ground are the picture itself, not a survey inside a collar."""
    neighbours = data[:, 1:] & data[:, :-1]
    if not neighbours.any():
        return bool(data.any())
    textured = (overview[0, :, 1:] != overview[0, :, :-1])[neighbours].mean() > 0.3
    largest = cv2.connectedComponentsWithStats(data.astype(np.uint8))[2][1:, cv2.CC_STAT_AREA].max()
    return not textured and largest < 0.25 * data.size


def find_collar(overview: Array, value: int, tolerance: int, size: tuple[int, int]) -> Collar | None:
    fill = is_fill(overview, value, tolerance)
    if value == 0 and _is_drawing(overview, ~fill):
        return None
    # With fill all round the raster, even a thin wedge along the border is wide enough to count.
    reach = max(2, round(INLET_SHARE / 2 * min(fill.shape)))
    framed = np.pad(fill, 2 * reach + 1, constant_values=True)
    wide = _grown(~_grown(~framed, reach), reach)
    parts = cv2.connectedComponents(wide.astype(np.uint8), connectivity=4)[1]
    outside = (parts == parts[0, 0])[(slice(2 * reach + 1, -2 * reach - 1),) * 2]
    # Fill that meets only a short stretch of the border is a shadow or a glint cut by the edge.
    count, parts = cv2.connectedComponents(outside.astype(np.uint8))
    border = np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]])
    long_enough = np.bincount(border, minlength=count) >= 0.05 * len(border)
    long_enough[parts[:: max(1, len(parts) - 1), :: max(1, parts.shape[1] - 1)]] = True
    region = long_enough[parts] & outside
    return Collar(value, tolerance, _grown(region, max(2, reach // 2)), size) if region.any() else None
