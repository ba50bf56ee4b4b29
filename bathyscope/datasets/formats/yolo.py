"""YOLO labels: boxes, oriented boxes, polygons and poses, in shares of the upright picture."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.core.text import read_text
from bathyscope.datasets.exact import ExactLabels
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.formats.classes import ClassList, list_for
from bathyscope.datasets.formats.common import Entries, around
from bathyscope.errors import DatasetError


def _numbers(line: str, has_keypoints: bool) -> tuple[int, list[float]] | None:
    """The class number and the coordinates, or None if the line is no label."""
    spaced = len(line.split()) > 1 and ", " not in line
    try:
        number, *values = map(float, line.replace(",", "." if spaced else " ").split())
    except ValueError:
        return None
    if has_keypoints or (len(values) == 6 and values[5] > 1.5):  # a tracker adds a score and an id
        values = values[:4]
    values = values[: len(values) // 2 * 2]  # a last odd number is a confidence
    if number < 0 or not number.is_integer() or len(values) < 4 or not all(-0.5 <= value <= 1.5 for value in values):
        return None
    return int(number), values


def read_yolo(file: Path, folder: Folder, lists: list[ClassList], exact: ExactLabels) -> Entries:
    image = folder.image_for(file)
    if image is None:
        if "labels" in folder.folders(file) and file.name.lower() != "classes.txt":
            yield file.stem, []
        return
    frame, classes, labels = folder.frame(image), list_for(file, lists), []
    is_ignored = "ignore" in folder.folders(file)
    for line_number, line in enumerate(read_text(file).splitlines(), 1):
        if not line.strip():
            continue
        if (parsed := _numbers(line, classes.has_keypoints)) is None:
            raise DatasetError(
                t"{file}, line {line_number}: expected a class number and coordinates from 0 to 1, not {line!r}."
            )
        number, values = parsed
        if classes.names and number >= len(classes.names):
            raise DatasetError(
                t"{file}, line {line_number}: class {number}, but {classes.path} names only {len(classes.names)}."
            )
        name = classes.names[number] if classes.names else f"class_{number}"
        points = np.reshape(values, (-1, 2))
        if len(points) == 2:
            points = points[0] + points[1] * [[-0.5], [0.5]]
        whole = exact.get(image.stem, {}).get(line.strip().partition(" ")[2])
        labels.append(replace(whole or around(name, points * frame.upright_size), name=None if is_ignored else name))
    yield image, frame.to_stored(labels)
