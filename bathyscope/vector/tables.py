"""A CSV of positions as a layer, and CSV that a spreadsheet cannot mistake for formulas."""

import csv
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84
from bathyscope.core.text import match_key
from bathyscope.errors import TableError
from bathyscope.vector.degrees import axis_columns, read_degrees
from bathyscope.vector.delimited import NO_VALUE, Table, column_named, folded, read_table
from bathyscope.vector.headings import position_columns
from bathyscope.vector.layer import Layer

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _key_columns(header: list[str]) -> list[int]:
    found = position_columns(header)
    for group in (("lon", "lat"), ("x", "y"), ("wkt",)):
        if keys := [columns[0] for axis, columns in found.items() if axis in group]:
            return keys
    return []


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _attributes(table: Table, without: Iterable[int] = ()) -> dict[str, Array]:
    """The columns as text. One with no name, or with the name of another, is told apart by its number."""
    columns: dict[str, Array] = {}
    for index in sorted(set(range(len(table.header))) - set(without)):
        name = table.header[index]
        if not name or match_key(name) in map(match_key, columns):
            name = f"{name or 'column'}_{index + 1}"
        columns[name] = np.array([_unguarded(cell) or None for cell in table.cells(index)], object)
    return columns


def _points(x: Array, y: Array) -> Array:
    geometry = np.asarray(shapely.points(x, y), object)
    geometry[np.isnan(x + y)] = None
    return geometry


def wkt_shapes(table: Table, column: int) -> Array:
    """None for an empty cell."""
    cells = np.array([None if cell.casefold() in NO_VALUE else cell for cell in table.cells(column)], object)
    shapes = np.asarray(shapely.force_2d(shapely.from_wkt(cells, on_invalid="ignore")), object)
    for row, cell, shape in zip(table.rows, cells, shapes, strict=True):
        if cell and shape is None:
            raise TableError(t"{table.path}, line {row.line}: the geometry is not valid WKT. Correct that cell.")
    return shapes


def _in_degrees(table: Table, crs: CRS | None) -> Layer:
    axes = axis_columns(table)
    degrees = {axis: read_degrees(table, axis, columns) for axis, columns in axes.items()}
    datums = {said.datum for columns in axes.values() for said in columns.degrees.values()} - {""}
    if crs is None or not crs.is_geographic:
        crs = WGS84
        if datums:
            raise TableError(t"{table.path} gives its positions in {min(datums)}. Pass that CRS as --table-crs.")
    # A later reader of the columns must not take a part of a position for the whole.
    replaced: list[int] = []
    decimal: dict[str, Array] = {}
    for axis, columns in axes.items():
        if columns.parts or any(folded(table.header[column]) == axis for column in columns.degrees):
            replaced += [*columns.degrees, *columns.parts]
            decimal[axis] = np.array(
                [None if np.isnan(value) else repr(value) for value in degrees[axis].tolist()], object
            )
    geometry = _points(degrees["lon"], degrees["lat"])
    layer = Layer(geometry, _attributes(table, replaced), crs, str(table.path))
    return layer.with_columns(**decimal) if crs == WGS84 else layer


def _check_plane(table: Table, columns: list[int], crs: CRS | None) -> None:
    """Refuses a table that says that one CRS cannot hold for all its numbers."""
    zone = column_named(table.header, "utmzone", "zoneutm", "zone")
    zones = {re.sub(r"\D", "", cell) for cell in table.cells(zone) if cell} if zone is not None else set()
    if len(zones) > 1 and crs is not None and crs.utm_zone and crs.utm_zone[:-1] in zones:
        raise TableError(t"{table.path} has positions in several UTM zones. Save a table for each zone.")
    in_feet = [table.header[column] for column in columns if folded(table.header[column]).endswith(("ft", "feet"))]
    if in_feet and crs is not None and crs.axis_info[0].unit_name == "metre":
        raise TableError(t"{table.path}: {in_feet[0]} is in feet, but --table-crs is in metres. Pass the CRS in feet.")


def _in_plane(table: Table, x_columns: list[int], y_columns: list[int], crs: CRS | None) -> Layer:
    _check_plane(table, x_columns + y_columns, crs)
    values = dict(zip(x_columns + y_columns, table.numbers(x_columns + y_columns), strict=True))
    for first, *others in (x_columns, y_columns):
        for other in others:
            if (np.abs(values[other] - values[first]) > 1e-3).any():
                one, two = table.header[first], table.header[other]
                raise TableError(t"{table.path}: {one} and {two} disagree. Keep one of them.")
    return Layer(_points(values[x_columns[0]], values[y_columns[0]]), _attributes(table), None, str(table.path))


def read_csv_layer(path: Path, crs: CRS | None = None) -> Layer:
    """Positions come from WKT, or else from longitude and latitude, or else from x and y.

    `crs` is the one that the user gives for tables. Longitude and latitude are in it if it is geographic.
    """
    table = read_table(path, _key_columns)
    found = position_columns(table.header) if table else {}
    if table is None or not found:
        raise TableError(
            t"{path} has no header row with longitude and latitude, x and y, or WKT. Name its columns so, "
            t"as in name,lon,lat."
        )
    if "wkt" in found and (len(found) == 1 or any("(" in cell for cell in table.cells(found["wkt"][0]))):
        return Layer(wkt_shapes(table, found["wkt"][0]), _attributes(table, found["wkt"]), None, str(path))
    if "lon" in found:
        return _in_degrees(table, crs)
    return _in_plane(table, found["x"], found["y"], crs)


def _cell(value: object, whole: bool = False) -> object:
    if isinstance(value, str):
        return "'" + value if value.startswith(FORMULA_STARTS) else value
    if value is None or value != value:
        return ""
    if isinstance(value, bool) or (whole and isinstance(value, float)):
        return int(value)
    return value


def write_csv(path: Path, columns: Mapping[str, Iterable[object]], whole: tuple[str, ...] = ()) -> None:
    """`whole` names number columns to be written as integers."""
    cells = [
        [_cell(value, name in whole) for value in (values.tolist() if isinstance(values, np.ndarray) else values)]
        for name, values in columns.items()
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows(zip(*cells, strict=True))
