"""Move labels between the picture that a labelling tool showed and the pixels that the file stores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rasterio.errors import RasterioError

from bathyscope.core.boxes import Array
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import DatasetError
from bathyscope.sources.gdal import gdal_settings, open_dataset

type Size = tuple[float, float]

# For each EXIF orientation, what makes stored pixels upright: mirror x, mirror y, and then swap the axes.
TURNS = {
    "2": (True, False, False),
    "3": (True, True, False),
    "4": (False, True, False),
    "5": (False, False, True),
    "6": (False, True, True),
    "7": (True, True, True),
    "8": (True, False, True),
}
SAME_SHAPE = 0.02


def _moved(labels: Sequence[Label], move: Callable[[Array], Array]) -> list[Label]:
    moved = []
    for item in labels:
        box = np.sort(move(np.reshape(item.box, (2, 2))), axis=0)
        moved.append(label(item.name, box, move(np.reshape(item.corners, (4, 2))) if item.corners else None))
    return moved


def _same_shape(one: Size, other: Size) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) <= SAME_SHAPE


@dataclass(frozen=True)
class Frame:
    """The stored size of an image, and how its EXIF tag turns it for display."""

    path: Path
    size: tuple[int, int]
    mirror_x: bool = False
    mirror_y: bool = False
    swapped: bool = False

    @property
    def turned(self) -> bool:
        return self.mirror_x or self.mirror_y or self.swapped

    @property
    def upright_size(self) -> tuple[int, int]:
        return (self.size[1], self.size[0]) if self.swapped else self.size

    def _mirrored(self, xy: Array) -> Array:
        return np.where((self.mirror_x, self.mirror_y), self.size - xy, xy)

    def _swapped(self, xy: Array) -> Array:
        return xy[:, ::-1] if self.swapped else xy

    def to_upright(self, labels: Sequence[Label]) -> list[Label]:
        return _moved(labels, lambda xy: self._swapped(self._mirrored(xy))) if self.turned else list(labels)

    def to_stored(self, labels: Sequence[Label], drawn_on: Size | None = None) -> list[Label]:
        """From the upright picture. `drawn_on` is the size that the label file states, if it states one.

        That size shows labels that were drawn on stored pixels after all, or on a larger or smaller copy.
        """
        if drawn_on is None or not min(drawn_on) > 0:
            drawn_on = self.upright_size
        is_upright = _same_shape(drawn_on, self.upright_size)
        if labels and not is_upright and not _same_shape(drawn_on, self.size):
            raise DatasetError(
                t"{self.path} has {self.size[0]} x {self.size[1]} pixels, but its labels are for {drawn_on[0]:g} x "
                t"{drawn_on[1]:g}. Use the image that was labelled, or correct the size in the label file."
            )
        scale = np.divide(self.upright_size if is_upright else self.size, drawn_on)
        scaled = list(labels) if (scale == 1).all() else _moved(labels, lambda xy: xy * scale)
        return _moved(scaled, lambda xy: self._mirrored(self._swapped(xy))) if is_upright and self.turned else scaled

    def from_shares(self, labels: Sequence[Label]) -> list[Label]:
        """From coordinates that run from 0 to 1 across the upright picture."""
        return self.to_stored(_moved(labels, lambda xy: xy * self.upright_size))


def frame_of(path: Path) -> Frame:
    try:
        with gdal_settings(), open_dataset(path) as image:
            tags = image.tags() | image.tags(ns="EXIF") if image.driver in ("JPEG", "WEBP") else {}
            return Frame(path, (image.width, image.height), *TURNS.get(tags.get("EXIF_Orientation", "1").strip(), ()))
    except RasterioError as error:
        raise DatasetError(t"Cannot read {path}: it is cut off, damaged or not an image.") from error
