"""CSV as people save it, and CSV that a spreadsheet cannot mistake for formulas."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84
from bathyscope.core.messages import get_logger
from bathyscope.errors import TableError
from bathyscope.vector.coordinates import parse_degrees, parse_number
from bathyscope.vector.layer import Layer

log = get_logger(__name__)
csv.field_size_limit(2**30)  # a shoreline as WKT is one long cell

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
UNITS = r"(?:d?ddm?|dms?|dec|decimal|deg|degrees|wgs84|gps|m|ft|utm|coord|coordinate|point|[nsew])*"
ROLES = {
    "wkt": r"wkt|wktgeom|geometry|geom|thegeom",
    "lon": rf"{UNITS}(?:lon|lng|long|longitude){UNITS}",
    "lat": rf"{UNITS}(?:lat|latitude){UNITS}",
    "x": rf"(?:point|utm)?(?:x|e|east|easting){UNITS}",
    "y": rf"(?:point|utm)?(?:y|n|north|northing){UNITS}",
}


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def numbers(self, column: int, parse: Callable[[str], float] = parse_number) -> Array:
        """NaN for an empty cell."""
        values = np.full(len(self.rows), np.nan)
        for index, cell in enumerate(self.cells(column)):
            try:
                values[index] = parse(cell) if cell.casefold() not in ("", "na", "n/a", "null", "nan", "-") else np.nan
            except ValueError as error:
                raise TableError(
                    t"{self.path}, line {self.lines[index]}: {self.header[column]} is {cell!r}, and {error}. "
                    t"Correct that cell."
                ) from None
        return values


def folded(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The separator and the header row are those that give the wanted columns. `is_header` gets folded names."""
    from ftfy import guess_bytes  # slow to import, and most runs read no table

    text = guess_bytes(path.read_bytes())[0].removeprefix("\N{BYTE ORDER MARK}")
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != "\t")
        header = next((row for row in islice(reader, 100) if is_header([folded(cell) for cell in row])), None)
        if header is None:
            continue
        header, rows, lines = [cell.strip() for cell in header], [], []
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise TableError(
                    t"{path}, line {reader.line_num} has more cells than the header. "
                    t"Put quotes around a cell that holds {separator!r}."
                )
            if any(cells) and cells != header and not cells[0].startswith("# "):
                rows.append(cells)
                lines.append(reader.line_num)
        return Table(path, header, rows, lines)
    return None


def _roles(names: list[str]) -> dict[str, list[int]]:
    found = {
        role: [i for i, name in enumerate(names) if re.fullmatch(pattern, name)] for role, pattern in ROLES.items()
    }
    pairs = [group for group in (("wkt",), ("lon", "lat"), ("x", "y")) if all(found[role] for role in group)]
    return {role: found[role] for group in pairs for role in group}


def _coordinate(table: Table, columns: list[int], parse: Callable[[str], float]) -> Array:
    values = table.numbers(columns[0], parse)
    if re.search(r"[\W_][SW]\W*$", table.header[columns[0]]):  # as in "Longitude (W)"
        values = -np.abs(values)
    for other in columns[1:]:
        if (np.abs(np.abs(table.numbers(other, parse)) - np.abs(values)) > 1e-3).any():
            raise TableError(
                t"{table.path}: {table.header[columns[0]]} and {table.header[other]} disagree. Keep one of them."
            )
    return values


def read_csv_layer(path: Path) -> Layer:
    table = read_table(path, lambda names: bool(_roles(names)))
    if table is None:
        raise TableError(t"{path} has no header row with longitude and latitude, x and y, or WKT.")
    roles = _roles([folded(name) for name in table.header])
    if "wkt" in roles:
        cells = table.cells(roles["wkt"][0])
        geometry = shapely.from_wkt([cell or None for cell in cells], on_invalid="ignore")
        if broken := [
            line for line, cell, shape in zip(table.lines, cells, geometry, strict=True) if cell and shape is None
        ]:
            raise TableError(t"{path}, line {broken[0]}: the geometry is not valid WKT.")
    else:
        if "lon" in roles:
            x = _coordinate(table, roles["lon"], partial(parse_degrees, hemispheres="EW"))
            y = _coordinate(table, roles["lat"], partial(parse_degrees, hemispheres="NS"))
        else:
            x, y = (_coordinate(table, roles[role], parse_number) for role in ("x", "y"))
        geometry = np.where(np.isnan(x + y), None, shapely.points(x, y))
    columns = {
        name or f"column_{index + 1}": np.array([_unguarded(cell) or None for cell in table.cells(index)], object)
        for index, name in enumerate(table.header)
        if index not in roles.get("wkt", ())
    }
    return Layer(geometry, columns, WGS84 if "lon" in roles and "wkt" not in roles else None, str(path))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        return "'" + value if value.startswith(FORMULA_STARTS) else value
    return "" if value is None or value != value else int(value) if isinstance(value, bool) else value


def write_csv(path: Path, columns: Mapping[str, Iterable[Any]], whole: tuple[str, ...] = ()) -> None:
    """`whole` names number columns to be written as integers."""
    columns = {**columns, **{name: [None if v != v else int(v) for v in columns[name]] for name in whole}}
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        lists = [values.tolist() if isinstance(values, np.ndarray) else values for values in columns.values()]
        writer.writerows(map(_cell, row) for row in zip(*lists, strict=True))
