"""From heights to pictures: local relief for a model, and shading for people."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from bathyscope.core.boxes import Array

# Models are trained on these three, so a change to any needs new models.
SURROUNDINGS_M = 6.0  # the deviation of the Gaussian over which the bed is averaged
CELL_M = 3.0  # the bed varies slowly, so it is worked out on cells of about this size
HALF_WHITE_M = 0.6  # relief of this height lies halfway between middle grey and white

REACH = 2.5  # of the Gaussian, in deviations
EXAGGERATION = 4.0  # of slopes in a shaded picture
SUN_HEIGHT_DEG = 45


@dataclass(frozen=True)
class Heights:
    metres: Array  # float32, upward, and 0 in holes
    valid: Array | None = None  # None where there is no hole

    def reduced(self, by: int) -> Heights:
        """The mean of each square of that side. One that is mostly a hole stays a hole."""
        if by == 1:
            return self
        mean = _cell_means(self.metres, (by, by))
        if self.valid is None:
            return Heights(mean)
        share = _cell_means(self.valid.astype(np.float32), (by, by))
        valid = share >= 0.5
        return Heights(mean / np.maximum(share, 0.5) * valid, valid)


@dataclass(frozen=True)
class Smoothing:
    """How the bed is averaged, for one pixel size. Each pair is along a row and down a column."""

    cell_px: tuple[int, int]
    sigma_cells: tuple[float, float]

    @classmethod
    def of(cls, pixel_m: tuple[float, float]) -> Self:
        across, down = (max(1, int(CELL_M / side_m + 0.6)) for side_m in pixel_m)
        sigmas = max(1.0, SURROUNDINGS_M / (across * pixel_m[0])), max(1.0, SURROUNDINGS_M / (down * pixel_m[1]))
        return cls((across, down), sigmas)

    @property
    def reach_cells(self) -> Array:
        return np.rint(np.multiply(REACH, self.sigma_cells)).astype(int)

    def __call__(self, cells: Array) -> Array:
        kernel = (2 * self.reach_cells + 1).tolist()
        sigma_x, sigma_y = self.sigma_cells
        return np.asarray(cv2.GaussianBlur(cells, kernel, sigma_x, sigmaY=sigma_y, borderType=cv2.BORDER_CONSTANT))


def _cell_means(values: Array, cell_px: tuple[int, int]) -> Array:
    cells = (values.shape[1] // cell_px[0], values.shape[0] // cell_px[1])
    return np.asarray(cv2.resize(values, cells, interpolation=cv2.INTER_AREA))


def _fitted_planes(heights: Heights, valid: Array, smooth: Smoothing) -> Array:
    """At each cell, the plane that best fits the data around it. A mean would turn a slope beside a hole to a ridge."""
    weight = valid.astype(np.float32)
    rows, columns = (np.arange(side, dtype=np.float32) + 0.5 for side in valid.shape)
    planes = (weight, weight * (columns / smooth.cell_px[0]), weight * (rows / smooth.cell_px[1])[:, None])
    share, *sums = (_cell_means(plane, smooth.cell_px).astype(float) for plane in (*planes, heights.metres))
    x, y, z = (total / np.maximum(share, 1e-9) for total in sums)
    total_share = np.maximum(smooth(share), 1e-12)

    def mean(values: Array) -> Array:
        return np.asarray(smooth(share * values) / total_share)

    mean_x, mean_y, mean_z = mean(x), mean(y), mean(z)
    steadying = 1e-3  # data along one line fixes no slope across it
    xx, yy = mean(x * x) - mean_x**2 + steadying, mean(y * y) - mean_y**2 + steadying
    xy, xz, yz = mean(x * y) - mean_x * mean_y, mean(x * z) - mean_x * mean_z, mean(y * z) - mean_y * mean_z
    centre_y, centre_x = np.indices(share.shape) + 0.5
    rise = (yy * xz - xy * yz) * (centre_x - mean_x) + (xx * yz - xy * xz) * (centre_y - mean_y)
    return np.asarray(mean_z + rise / (xx * yy - xy**2), np.float32)


def local_relief(heights: Heights, smooth: Smoothing) -> Heights:
    """The height above the bed around. The sides are whole cells, and the outer `reach_cells` + 1 are of no use."""
    valid = heights.valid
    bed = (
        smooth(_cell_means(heights.metres, smooth.cell_px)) if valid is None else _fitted_planes(heights, valid, smooth)
    )
    relief = cv2.subtract(heights.metres, cv2.resize(bed, heights.metres.shape[::-1]))
    return Heights(relief if valid is None else relief * valid, valid)


def without_pinholes(heights: Heights) -> Heights:
    """A hole one or two pixels wide takes the mean of its neighbours: nothing that is sought could hide in it."""
    if heights.valid is None:
        return heights
    mask = heights.valid.view(np.uint8)
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)).view(bool)
    if not (pinholes := closed & ~heights.valid).any():
        return heights
    total, count = (cv2.boxFilter(plane, cv2.CV_32F, (3, 3), normalize=False) for plane in (heights.metres, mask))
    metres = heights.metres.copy()
    metres[pinholes] = total[pinholes] / count[pinholes]
    return Heights(metres, closed)


def as_grey(relief_m: Array) -> Array:
    """Level ground is middle grey. The scale is steepest there, so that low timbers and a tall hull both show."""
    squeezed = np.abs(relief_m)
    squeezed += HALF_WHITE_M
    np.divide(relief_m, squeezed, out=squeezed)
    return np.asarray(cv2.convertScaleAbs(squeezed, alpha=127, beta=128))


def _slope(heights: Heights, axis: int, pixel_m: float) -> Array:
    """The mean of the steps on both sides of each pixel, or the one step that there is beside a hole."""
    metres = heights.metres if heights.valid is None else np.where(heights.valid, heights.metres, np.nan)
    before, after = np.diff(metres, axis=axis, prepend=np.nan), np.diff(metres, axis=axis, append=np.nan)
    return np.asarray(np.nan_to_num(np.fmin(before, after) + np.fmax(before, after)) / (2 * pixel_m))


def shaded(heights: Heights, pixel_m: tuple[float, float]) -> Array:
    """Lit from the picture's upper left. Holes are black."""
    right, down = EXAGGERATION * _slope(heights, 1, pixel_m[0]), EXAGGERATION * _slope(heights, 0, pixel_m[1])
    sun = math.radians(SUN_HEIGHT_DEG)
    light = (math.sin(sun) + math.cos(sun) * (right + down) / math.sqrt(2)) / np.sqrt(1 + right**2 + down**2)
    grey = (30 + 225 * light.clip(0)).astype(np.uint8)
    return np.asarray(grey if heights.valid is None else grey * heights.valid)
