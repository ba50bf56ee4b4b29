"""A user's table with a row for each photo: its scale, and whatever else is known of it."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.text import match_key
from bathyscope.errors import TableError
from bathyscope.vector.delimited import Table, column_named, folded, read_table

log = get_logger(__name__)

PHOTO_COLUMNS = ("image", "photo", "imagename", "photoname", "filename", "file", "imagefile", "source", "frame", "name")
METRES = {"": 1.0, "m": 1.0, "metres": 1.0, "meters": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "feet": 0.3048}
UNIT = rf"(?:in)?({'|'.join(METRES)})"
# The folded names of the columns that can give a scale, the most direct first.
SCALE_COLUMNS = {
    "area": rf"(?:image|photo)?(?:area|footprint){UNIT}2?",
    "pixel": rf"(?:gsd|pixelsize|resolution|scale|(?=\w+(?:px|pixel)$)){UNIT}(?:(?:per)?(?:px|pixel))?",
    "width": rf"(?:image|photo|frame|field)?width{UNIT}(?<=[mst])",
    "altitude": rf"(?:camera)?(?:altitude|alt|heightaboveseabed){UNIT}",
}


@dataclass(frozen=True)
class PhotoTable:
    pixel_m: dict[str, float]  # by source, where the table gives it
    columns: dict[str, dict[str, str]]  # each column's cells, by source


def _photo_column(header: list[str]) -> list[int]:
    column = column_named(header, *PHOTO_COLUMNS)
    return [] if column is None else [column]


def _keys(name: str) -> list[str]:
    """The ways to name a file, from its whole path to its stem."""
    path = PurePosixPath(match_key(name).replace("\\", "/"))
    return [*("/".join(path.parts[first:]) for first in range(len(path.parts))), path.stem]


def _rows_of(table: Table, sources: Sequence[str]) -> dict[str, int]:
    named = defaultdict[str, set[str]](set)
    for source in sources:
        for key in _keys(source):
            named[key].add(source)
    rows: dict[str, int] = {}
    known = set(sources)
    for index, cell in enumerate(table.cells(_photo_column(table.header)[0])):
        meant = {cell} & known or next((named[key] for key in _keys(cell) if key in named), set())
        line = table.rows[index].line
        if len(meant) > 1:
            first, second = sorted(meant)[:2]
            raise TableError(t"{table.path}, line {line}: {cell} could mean {first} or {second}. Add its folder.")
        for source in meant:
            if rows.setdefault(source, index) != index:
                raise TableError(t"{table.path}, line {line}: {source} has a row already. Keep one of them.")
    return rows


def _scale_column(table: Table, has_fov: bool) -> tuple[str, Array] | None:
    """Which kind of scale the table gives, and its values in metres or square metres."""
    for kind, pattern in SCALE_COLUMNS.items():
        for column, name in enumerate(table.header):
            if not (found := re.fullmatch(pattern, folded(name).replace("²", "2"))):
                continue
            if kind != "altitude" and not found[1]:
                continue  # "area" may be a place, and "scale" may be in any unit
            if kind == "altitude" and not has_fov:
                raise TableError(t"{table.path} gives altitudes. Pass the camera's field of view as --fov.")
            (values,) = table.numbers([column])
            if len(bad := np.flatnonzero(values <= 0)):
                raise TableError(t"{table.path}, line {table.rows[bad[0]].line}: {name} must be above 0, or empty.")
            return kind, values * METRES[found[1]] ** (2 if kind == "area" else 1)
    return None


def _pixel_m(kind: str, value: float, size_px: Sequence[int], fov_deg: float | None) -> float:
    if kind == "area":
        return math.sqrt(value / math.prod(size_px))
    if kind == "width":
        return value / size_px[0]
    if kind == "altitude" and fov_deg:
        return 2 * value * math.tan(math.radians(fov_deg) / 2) / max(size_px)
    return value


def read_photo_table(path: Path, sizes_px: Mapping[str, Sequence[int]], fov_deg: float | None) -> PhotoTable:
    """`sizes_px` has the width and height of each source. `fov_deg` is the view along a photo's longer side."""
    if (table := read_table(path, _photo_column)) is None:
        raise TableError(t"{path} has no column called image, photo or file. Give that name to the photos' column.")
    if not (rows := _rows_of(table, list(sizes_px))):
        raise TableError(t"{path} names none of the photos, such as {next(iter(sizes_px))}. Check its photos' column.")
    if missing := [source for source in sizes_px if source not in rows]:
        count, first = len(missing), missing[0]
        log.warning(
            plural(
                count, t"{path} has no row for {first}.", t"{path} has no row for {count:,} photos, such as {first}."
            )
        )
    others = [column for column in range(len(table.header)) if column not in _photo_column(table.header)]
    columns = {
        table.header[column] or f"column_{column + 1}": {
            source: table.rows[row].cell(column) for source, row in rows.items()
        }
        for column in others
    }
    if (scale := _scale_column(table, fov_deg is not None)) is None:
        log.warning(
            t"{path} gives no scale. That takes a column such as pixel_size_mm, width_m, area_m2 or altitude_m."
        )
        return PhotoTable({}, columns)
    kind, values = scale
    known = {source: values[row] for source, row in rows.items() if np.isfinite(values[row])}
    return PhotoTable({name: _pixel_m(kind, value, sizes_px[name], fov_deg) for name, value in known.items()}, columns)
