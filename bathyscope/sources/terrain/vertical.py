"""What a grid's numbers mean: heights or depths, and in which unit. Where the file leaves doubt, the user is asked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from rasterio.io import DatasetReader

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import parse_crs
from bathyscope.errors import ImageryError
from bathyscope.sources.gdal import open_dataset

FOOT_M, SURVEY_FOOT_M = 0.3048, 1200 / 3937
UNITS_M = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1.0),
    **dict.fromkeys(("cm", "centimetre", "centimetres", "centimeter", "centimeters"), 0.01),
    **dict.fromkeys(("mm", "millimetre", "millimetres", "millimeter", "millimeters"), 0.001),
    **dict.fromkeys(("ft", "foot", "feet"), FOOT_M),
    **dict.fromkeys(("us survey foot", "ftus", "us-ft"), SURVEY_FOOT_M),
}
CENTIMETRES = (150, 3000)  # the usual depth of a grid that is taken to be in centimetres. More may be millimetres.
# Median slopes, with the numbers read as metres. Centimetres make a bed a hundred times too steep.
SURELY_METRES, TOO_STEEP = 0.15, 1.0
FEWEST_LEVELS = 5  # so few different numbers may be whole by chance


@dataclass(frozen=True)
class Vertical:
    """A number in the file, times `factor`, plus `offset_m`, is a height in metres."""

    factor: float
    offset_m: float = 0.0
    inferred_unit_m: float | None = None  # where the file states none

    @classmethod
    def of(cls, dataset: DatasetReader, band: int, sign: int, unit_m: float, inferred: bool = False) -> Self:
        scale, offset = dataset.scales[band - 1], dataset.offsets[band - 1]
        return cls(sign * unit_m * scale, sign * unit_m * offset, unit_m if inferred else None)


def given_vertical(dataset: DatasetReader, band: int, setting: str) -> Vertical:
    """From --vertical, as in depth-cm. That is the unit after any scale that the file states, as QGIS shows it."""
    direction, unit = setting.split("-")
    return Vertical.of(dataset, band, 1 if direction == "height" else -1, UNITS_M[unit])


def _band_unit_m(dataset: DatasetReader, band: int) -> float | None:
    return UNITS_M.get((dataset.units[band - 1] or "").strip().lower())


def states_unit(path: Path) -> bool:
    """Whether the raster says that its numbers are lengths."""
    with open_dataset(path) as dataset:
        return _band_unit_m(dataset, 1) is not None


def _crs_axes(dataset: DatasetReader) -> dict[str, float]:
    """The metres in a unit of each axis that is a length, by its direction."""
    if not dataset.crs:
        return {}
    axes = parse_crs(dataset.crs.to_wkt()).axis_info
    return {axis.direction: axis.unit_conversion_factor for axis in axes if axis.unit_name != "degree"}


def _stated_sign(dataset: DatasetReader, band: int, axes: dict[str, float]) -> int | None:
    name = (dataset.descriptions[band - 1] or "").lower()
    positive = dataset.tags(band).get("positive")  # of NetCDF's conventions
    if "depth" in name or positive == "down":
        return -1
    if "elevation" in name or "height" in name or positive == "up" or "up" in axes:
        return 1
    return -1 if "down" in axes else None


def _inferred_unit_m(values: Array, pixel_m: float) -> float | None:
    """`values` are a part of the grid at full resolution, with NaN in holes."""
    steps = np.abs(np.r_[np.diff(values, axis=0).ravel(), np.diff(values, axis=1).ravel()])
    slope = np.median(steps[np.isfinite(steps)]) / pixel_m if np.isfinite(steps).any() else 0.0
    data = values[np.isfinite(values)]
    depth = np.median(np.abs(data))
    levels = np.unique(data)
    whole_numbers = len(levels) > FEWEST_LEVELS and (levels == np.rint(levels)).all()
    if whole_numbers or slope > TOO_STEEP:  # whole metres would show no wreck
        return 0.01 if CENTIMETRES[0] <= depth <= CENTIMETRES[1] else None
    return 1.0 if depth < CENTIMETRES[0] or slope < SURELY_METRES else None


def read_vertical(dataset: DatasetReader, band: int, sample: Array, pixel_m: float, path: Path) -> Vertical:
    """From what the file states, and else from `sample`: stored numbers at full resolution, with NaN in holes."""
    if dataset.driver == "BAG" or not np.isfinite(sample).any():
        return Vertical(1.0)
    values, axes = sample * dataset.scales[band - 1] + dataset.offsets[band - 1], _crs_axes(dataset)
    # Many files say "depth" of numbers that are negative under water. None holds negative depths alone.
    sign = 1 if np.nanmedian(values) < 0 else _stated_sign(dataset, band, axes)
    stated_m = _band_unit_m(dataset, band) or axes.get("up") or axes.get("down")
    map_in_metres = all(unit_m == 1 for unit_m in axes.values())
    unit_m = stated_m or (_inferred_unit_m(values, pixel_m) if map_in_metres else None)
    if sign is None or unit_m is None:
        low, high = np.nanpercentile(values, (2, 98))
        doubt = t"whether they are depths or heights" if sign is None else t"their unit"
        raise ImageryError(
            t"{path} holds numbers such as {low:.4g} and {high:.4g}, and does not say {doubt}. Give it with "
            t"--vertical: depth-m for depths that grow downward, height-m for heights that grow upward, or the same "
            t"with cm or ft."
        )
    return Vertical.of(dataset, band, sign, unit_m, inferred=stated_m is None)
