"""Masks of two values, of class numbers or of class colours. Each connected patch is an object."""

import re
from pathlib import Path

import cv2
import numpy as np
from rasterio.enums import ColorInterp
from rasterio.errors import RasterioError

from bathyscope.core.boxes import Array
from bathyscope.core.text import match_key, normalised, read_text
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.formats.classes import ClassList, list_for
from bathyscope.datasets.formats.common import Entries
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import DatasetError
from bathyscope.sources.gdal import gdal_settings, open_dataset
from bathyscope.vector.labels import UNNAMED

type Colours = dict[int, str]  # the class of each colour, which is packed as 0xRRGGBB

BACKGROUNDS = {"background", "_background_", "__background__", "void", "unlabeled", "unlabelled"}
COLOUR_LINES = {
    "labelmap.txt": re.compile(r"(?P<name>[^#].*?):(?P<rgb>\d+, *\d+, *\d+)(:.*)?"),  # CVAT
    "label_colors.txt": re.compile(r"(?P<rgb>\d+\s+\d+\s+\d+)\s+(?P<name>.+)"),  # CamVid
}
BORDER_NUMBER, BORDER_COLOUR = 255, 0xE0E0C0  # Pascal VOC draws these around its objects
MOST_CLASSES, LEAST_AREA_PX = 64, 4


def _packed(rgb: Array) -> Array:
    return np.asarray(np.tensordot((1 << 16, 1 << 8, 1), rgb.astype(int), 1))


def class_colours(folder: Folder) -> Colours:
    colours: Colours = {}
    for file in folder.ending_in(".txt"):
        if pattern := COLOUR_LINES.get(file.name.lower()):
            for found in filter(None, map(pattern.fullmatch, map(str.strip, read_text(file).splitlines()))):
                colours[int(_packed(np.array(re.findall(r"\d+", found["rgb"]))))] = normalised(found["name"])
    return colours


def _read(file: Path, as_colours: bool) -> tuple[Array, bool]:
    """A number for each pixel, and whether it is a packed colour. A colour table is applied only `as_colours`."""
    try:
        with gdal_settings(), open_dataset(file) as picture:
            bands = picture.read(picture.indexes[:3] if picture.count >= 3 else [1])
            if as_colours and picture.colorinterp[0] == ColorInterp.palette:
                table = np.array([rgba[:3] for rgba in picture.colormap(1).values()])
                return _packed(table.T)[bands[0]], True
    except RasterioError as error:
        raise DatasetError(t"Cannot read {file}: it is cut off, damaged or not an image.") from error
    if len(bands) == 3 and (as_colours or (bands != bands[0]).any()):
        return _packed(bands), True
    return np.nan_to_num(bands[0]).astype(int), False


def _is_flat(mask: Array, values: list[int]) -> bool:
    """Whether each value fills an area. Smoothing and JPEG leave many values that only line an edge."""
    if len(values) > MOST_CLASSES:
        return False
    corner = mask[1:, 1:]
    solid = corner[(corner == mask[:-1, :-1]) & (corner == mask[1:, :-1]) & (corner == mask[:-1, 1:])]
    return bool(np.isin(values, solid).all())


def _by_colour(file: Path, values: list[int], colours: Colours) -> dict[int, str]:
    if unknown := [value for value in values if value not in colours and value not in (0, BORDER_COLOUR)]:
        raise DatasetError(
            t"{file} has the colour #{unknown[0]:06x}, which the list of class colours lacks. "
            t"Add it there, or export the masks as PNG without smoothing."
        )
    return {value: colours[value] for value in values if value in colours}


def _classes(file: Path, names: tuple[str, ...], colours: Colours) -> tuple[Array, dict[int, str]]:
    """The mask as numbers, and the class of each number that is one."""
    mask, is_coloured = _read(file, as_colours=bool(colours))
    values: list[int] = np.unique(mask).tolist()
    if is_coloured and colours:
        return mask, _by_colour(file, values, colours)
    names = names or tuple(colours.values())
    names = names[1:] if names and match_key(names[0]) in BACKGROUNDS else names
    values = [value for value in values if value > 0]
    is_lossless = file.suffix.lower() not in (".jpg", ".jpeg")
    numbers = [value for value in values if value != (BORDER_COLOUR if is_coloured else BORDER_NUMBER)]
    if is_lossless and numbers and not is_coloured and max(numbers) < max(MOST_CLASSES, len(names) + 1):
        return mask, {n: names[n - 1] if n <= len(names) else f"class_{n}" for n in numbers}
    if is_lossless and numbers and _is_flat(mask, numbers):
        if len(names) == 1:
            return mask, dict.fromkeys(numbers, names[0])
        if is_coloured:
            return mask, {value: f"colour_{value:06x}" for value in numbers}
        return mask, {value: f"class_{value}" for value in values}
    brightness = np.maximum.reduce([mask >> 16, mask >> 8 & 255, mask & 255]) if is_coloured else mask
    return (brightness > 127).astype(int), {1: names[0] if names else UNNAMED}


def _patches(mask: Array, name: str) -> list[Label]:
    stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:]
    return [label(name, (x, y, x + w, y + h)) for x, y, w, h, area in stats if area >= LEAST_AREA_PX]


def _instances(instances: Array, of_class: Array, name: str) -> list[Label]:
    labels = []
    for number in np.unique(instances[of_class]):
        x, y, width, height = cv2.boundingRect((of_class & (instances == number)).astype(np.uint8))
        labels.append(label(name, (x, y, x + width, y + height)))
    return labels


def _twin(file: Path, own: str, other: str) -> Path | None:
    """Pascal VOC keeps the classes and the instances of an image in two folders."""
    twin = file.parent.parent / other / file.name
    return twin if file.parent.name.lower() == own.lower() and twin.is_file() else None


def read_mask(file: Path, folder: Folder, lists: list[ClassList], colours: Colours) -> Entries:
    if _twin(file, "SegmentationObject", "SegmentationClass"):
        return
    if (image := folder.image_for(file)) is None:
        yield file.name, []
        return
    if file.parent.name.lower() == "segmentationobject":
        instances, is_coloured = _read(file, as_colours=False)
        objects = ~np.isin(instances, (0, BORDER_COLOUR if is_coloured else BORDER_NUMBER))
        mask, classes = objects.astype(int), {1: UNNAMED}
    else:
        twin = _twin(file, "SegmentationClass", "SegmentationObject")
        instances = _read(twin, as_colours=False)[0] if twin else np.empty(0)
        mask, classes = _classes(file, list_for(file, lists).names, colours)
    labels: list[Label] = []
    for value, name in classes.items():
        if match_key(name) not in BACKGROUNDS:
            labels += _instances(instances, mask == value, name) if instances.size else _patches(mask == value, name)
    yield image, folder.frame(image).to_stored(labels, (mask.shape[1], mask.shape[0]))
