"""BIIGLE's CSV report of image annotations. Its coordinates are in stored pixels, whatever the EXIF tag says."""

import json
from collections import Counter, defaultdict

import numpy as np

from bathyscope.core.messages import get_logger, plural
from bathyscope.datasets.formats.common import around
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import DatasetError
from bathyscope.vector.delimited import Table, column_named

log = get_logger(__name__)

COLUMNS = ("shapename", "points")


def _label(shape: str, numbers: list[float], name: str, point_px: float) -> Label:
    if shape in ("point", "circle"):
        radius = numbers[2] if shape == "circle" else point_px / 2
        return around(name, np.add(numbers[:2], [[-radius], [radius]]))
    points = np.reshape(numbers, (-1, 2))
    if shape == "ellipse":  # the four points are the ends of its axes
        centre, one, other = points.mean(axis=0), (points[0] - points[2]) / 2, (points[1] - points[3]) / 2
        half = np.hypot(one, other)
        return label(name, centre + [-half, half], centre + [one + other, one - other, -one - other, other - one])
    return around(name, points)


def biigle_labels(table: Table, images: list[str], names: list[str], point_px: float | None) -> dict[str, list[Label]]:
    """The report has a row for each label of an annotation. The label given most often, or else first, stands."""
    shapes, points = (table.cells(column_named(table.header, name) or 0) for name in COLUMNS)
    id_column = column_named(table.header, "annotationid")
    identifiers = points if id_column is None else table.cells(id_column)
    rows_of: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, shape in enumerate(shapes):
        if shape.lower() != "wholeframe":
            rows_of[images[row], identifiers[row] or points[row]].append(row)
    by_image: dict[str, list[Label]] = {image: [] for image in images if image}
    disputed = 0
    for (image, _), rows in rows_of.items():
        votes, shape, line = Counter(names[row] for row in rows), shapes[rows[0]].lower(), table.rows[rows[0]].line
        disputed += len(votes) > 1
        if shape == "point" and point_px is None:
            raise DatasetError(t"{table.path} holds points, which have no size. Pass --point-size, in pixels.")
        try:
            numbers = json.loads(points[rows[0]])
            by_image[image].append(_label(shape, numbers, votes.most_common(1)[0][0], point_px or 0))
        except (ValueError, LookupError, TypeError) as error:
            raise DatasetError(t"{table.path}, line {line}: the image or the points are missing or damaged.") from error
    if disputed:
        log.warning(
            plural(
                disputed,
                t"{table.path}: {disputed:,} annotation has several labels. It gets its commonest, or else its first.",
                t"{table.path}: {disputed:,} annotations have several labels. Each gets its commonest, or its first.",
            )
        )
    return by_image
