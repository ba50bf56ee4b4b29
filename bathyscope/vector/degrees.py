"""Longitudes and latitudes from a table, however they are spread over its header and its columns."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import message
from bathyscope.errors import TableError
from bathyscope.vector.coordinates import SIDE, parse_degrees, plain
from bathyscope.vector.delimited import NO_VALUE, Table, folded
from bathyscope.vector.headings import Heading, heading

type Axis = Literal["lon", "lat"]

HEMISPHERES: dict[Axis, str] = {"lon": "EW", "lat": "NS"}
AGREE_DEG = 1e-3  # two columns for one axis may be rounded differently
SIDES = re.compile(rf"({SIDE}|[NS][EW])\.?", re.IGNORECASE)
WHOLE = re.compile(r"\D*\d+([.,]0*)?\D*")
ONE_NUMBER = re.compile(r"(?P<before>\D*)(?P<whole>\d+)(?:[.,](?P<fraction>\d*))?(?P<after>\D*)")


@dataclass
class AxisColumns:
    """The columns that make up one axis."""

    degrees: dict[int, Heading] = field(default_factory=dict)
    minutes: list[int] = field(default_factory=list)
    seconds: list[int] = field(default_factory=list)
    sides: list[int] = field(default_factory=list)

    @property
    def parts(self) -> list[int]:
        return [*self.minutes, *self.seconds, *self.sides]


def _filled(table: Table, column: int) -> list[str]:
    return [cell for cell in table.cells(column) if cell.casefold() not in NO_VALUE]


def _letters(cell: str) -> set[str]:
    """The hemispheres in a cell such as "West" or "NW"."""
    return set(cell.upper()[: 2 if len(cell) == 2 else 1]) & set("NSEW")


def _holds_sides(table: Table, column: int, axis: Axis) -> bool:
    cells = set(_filled(table, column))
    return bool(cells) and all(SIDES.fullmatch(cell) and _letters(cell) & set(HEMISPHERES[axis]) for cell in cells)


def _all_whole(table: Table, column: int) -> bool:
    return all(WHOLE.fullmatch(cell) for cell in _filled(table, column))


def _named_columns(table: Table, axis: Axis) -> AxisColumns:
    """Those whose names tie them to the axis. A bare "min" or "sec" belongs to the degrees on its left."""
    found, owner = AxisColumns(), None
    is_range = any(re.search(rf"{axis}.*max|max.*{axis}", folded(name)) for name in table.header)
    for column, name in enumerate(table.header):
        said = heading(name)
        owner = (said.axis or owner) if said else None
        if said is None:
            continue
        if said.part == "side" and said.axis is None:
            letters = re.sub("[^NSEW]", "", name.upper()) if len(folded(name)) == 2 else ""
            is_named = set(letters) == set(HEMISPHERES[axis])
            is_heading = folded(name).startswith("dir") and owner != axis
            if is_named or (_holds_sides(table, column, axis) and not is_heading):
                found.sides.append(column)
        elif owner != axis:
            continue
        elif said.part == "side" and not any(char.isdigit() for cell in table.cells(column) for char in cell):
            found.sides.append(column)
        elif said.part == "minutes":
            found.minutes += [] if is_range else [column]
        elif said.part == "seconds" or (said.side == "S" and found.minutes and not found.seconds):
            found.seconds.append(column)
        else:
            found.degrees[column] = said
        if said.part in ("minutes", "seconds") and said.side == HEMISPHERES[axis][1]:  # as in "Lon deg,Lon min W"
            found.degrees = {at: replace(one, side=one.side or said.side) for at, one in found.degrees.items()}
    return found


def axis_columns(table: Table) -> dict[Axis, AxisColumns]:
    """Columns with other names, or with none, count only where both axes have the like beside them."""
    axes: dict[Axis, AxisColumns] = {"lon": _named_columns(table, "lon"), "lat": _named_columns(table, "lat")}
    if not all(columns.degrees for columns in axes.values()):
        raise TableError(t"{table.path} has no column with the degrees of longitude, or none with those of latitude.")
    taken = {column for columns in axes.values() for column in (*columns.degrees, *columns.parts)}
    following = {axis: max([*columns.degrees, *columns.parts]) + 1 for axis, columns in axes.items()}
    if taken.isdisjoint(following.values()) and not any(columns.parts for columns in axes.values()):
        _refuse_unnamed_minutes(table, list(following.values()))
    leading = {axis: min(columns.degrees) - 1 for axis, columns in axes.items()}
    for beside in (following, leading):
        if all(column >= 0 and _holds_sides(table, column, axis) for axis, column in beside.items()):
            for axis, column in beside.items():
                axes[axis].sides = axes[axis].sides or [column]
    return axes


def _refuse_unnamed_minutes(table: Table, following: list[int]) -> None:
    def could_be_minutes(column: int) -> bool:
        cells = _filled(table, column)
        return bool(cells) and all(re.fullmatch(r"[0-5]?\d([.,]\d*)?\W*", cell) for cell in cells)

    if all(_all_whole(table, column - 1) and could_be_minutes(column) for column in following):
        raise TableError(
            t"{table.path} has whole degrees, and what may be minutes in the columns after them. "
            t"Name those columns lat_min and lon_min, or move them elsewhere."
        )


def _unpacked(cell: str, name: str, said: Heading) -> str:
    """Puts spaces into 4826.742 or 48.26742, where the header says that such a number holds minutes."""
    found = ONE_NUMBER.fullmatch(plain(cell))
    if found is None or not said.part.startswith("degrees minutes"):
        return cell
    whole, fraction, places = found["whole"], found["fraction"] or "", 2 * said.part.count(" ")
    if re.search(r"d[.,]m", name, re.IGNORECASE):
        fraction = fraction.ljust(places, "0")
        whole, fraction = whole + fraction[:places], fraction[places:]
    elif len(whole) < places + 2 and "ddmm" not in name.casefold():
        if fraction.strip("0"):
            raise ValueError(message(t"by its header it could be decimal degrees, or hold minutes"))
        return cell
    whole = whole.zfill(places + 1)
    pairs = " ".join(re.findall("..", whole[-places:]))
    return f"{found['before']}{whole[:-places]} {pairs}.{fraction}{found['after']}"


def _joined(table: Table, column: int, columns: AxisColumns) -> list[str]:
    """Each cell of degrees with the minutes and seconds of its row."""
    cells = table.cells(column)
    for part in (*columns.minutes[:1], *columns.seconds[:1]):
        if (table.parsed(part, lambda cell: -1 if plain(cell).startswith("-") else 1) < 0).any():
            raise TableError(t"{table.path}: {table.header[part]} has a minus sign. Put it before the degrees only.")
    for index, row in enumerate(table.rows):
        minutes, seconds = (row.cell(parts[0]) if parts else "" for parts in (columns.minutes, columns.seconds))
        if cells[index].casefold() not in NO_VALUE and (minutes or seconds):
            cells[index] = f"{cells[index]} {minutes or 0} {seconds}".strip()
    return cells


def _side_of_header(table: Table, column: int, said: Heading, values: Array) -> Array:
    """Under "Longitude (W)", a cell with no letter of its own is west."""
    name = table.header[column]
    if said.side not in ("S", "W") or re.search(r"[( ]-[SW]", name, re.IGNORECASE):
        return values
    bare = np.array([not re.search(r"^[NSEW]|[NSEW]$|st$|th$", cell, re.IGNORECASE) for cell in table.cells(column)])
    if "+" in name:
        return np.where(bare, -values, values)
    if (values[bare] > 0).any() and (values[bare] < 0).any():
        raise TableError(t"{table.path}: {name} names a hemisphere, but its numbers have both signs. Rename it.")
    return np.where(bare, -np.abs(values), values)


def _side_of_rows(table: Table, column: int, axis: Axis, values: Array) -> Array:
    positive, negative = HEMISPHERES[axis][0], HEMISPHERES[axis][1]

    def sign(cell: str) -> float:
        if not SIDES.fullmatch(cell) or not _letters(cell) & {positive, negative}:
            raise ValueError(message(t"it must be {positive} or {negative}"))
        return -1 if negative in _letters(cell) else 1

    signs = table.parsed(column, sign)
    unsaid = np.isnan(signs) & (values > 0) & (signs < 0).any()
    for index in np.flatnonzero(unsaid | ((signs > 0) & (values < 0)))[:1]:
        line, name = table.rows[index].line, table.header[column]
        raise TableError(t"{table.path}, line {line}: the hemisphere in {name} is missing, or at odds with the sign.")
    return np.where(signs < 0, -np.abs(values), values)


def _read_column(table: Table, column: int, axis: Axis, columns: AxisColumns, with_parts: bool) -> Array:
    said, parse = columns.degrees[column], partial(parse_degrees, hemispheres=HEMISPHERES[axis])
    if with_parts:
        values = table.parsed(column, parse, _joined(table, column, columns))
    else:
        values = table.parsed(column, lambda cell: parse(_unpacked(cell, table.header[column], said)))
    values = _side_of_header(table, column, said, values)
    for side in columns.sides:
        values = _side_of_rows(table, side, axis, values)
    return np.where(np.abs(values) > 180, values - np.copysign(360, values), values)


def read_degrees(table: Table, axis: Axis, columns: AxisColumns) -> Array:
    """Decimal degrees. Where the table gives the axis twice, the two must agree, and each fills the other's gaps."""
    split = None
    if columns.minutes or columns.seconds:
        split = next((column for column in columns.degrees if _all_whole(table, column)), min(columns.degrees))
    first, *others = columns.degrees
    values = _read_column(table, first, axis, columns, first == split)
    for other in others:
        again = _read_column(table, other, axis, columns, other == split)
        for index in np.flatnonzero(np.abs(np.abs(again) - np.abs(values)) > AGREE_DEG)[:1]:
            line, one, two = table.rows[index].line, table.header[first], table.header[other]
            raise TableError(t"{table.path}, line {line}: {one} and {two} disagree. Keep one of them.")
        values = np.where(np.isnan(values), again, values)
        values = np.where(again < 0, -np.abs(values), values)  # often only one of the two has a sign
    return values
