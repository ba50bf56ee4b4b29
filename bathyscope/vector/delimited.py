"""Find the header and the rows of data in a CSV as people save it. Any other row is named in the log."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.text import match_key, read_text
from bathyscope.errors import TableError
from bathyscope.vector.coordinates import OTHER_MARK, decimal_marks, parse_number

log = get_logger(__name__)
csv.field_size_limit(2**30)  # a shoreline as WKT is one long cell

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 100
NO_VALUE = {"", "na", "n/a", "#n/a", "null", "none", "nan", "-", "--", "—", "?", "unknown"}
SUMMARY = re.compile(
    r"(grand |sub ?)?(totals?|totale|sum|suma|summe|razem|gesamt|average|mean|średnia|count)\b.{0,20}", re.IGNORECASE
)
UNIT = re.compile(r"(deg(rees?)?|dd|min(utes?)?|sec(onds?)?|m|ft|px|north|south|east|west|[nsew]|hemisphere)*")
DIGIT = re.compile(r"\d")

type KeyColumns = Callable[[list[str]], Sequence[int]]
"""Gives the columns that a row of data must fill, if the cells are the wanted header, and otherwise none."""


class Row(NamedTuple):
    line: int
    last_line: int  # a quoted cell may hold line breaks
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    separator: str
    header: list[str]
    rows: list[Row]

    def cells(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def parsed(self, column: int, parse: Callable[[str], float], cells: Sequence[str] | None = None) -> Array:
        """The numbers in a column, or in `cells` that stand for it, with NaN for an empty cell."""
        values = np.full(len(self.rows), np.nan)
        for index, cell in enumerate(self.cells(column) if cells is None else cells):
            if cell.casefold() in NO_VALUE:
                continue
            try:
                values[index] = parse(cell)
            except ValueError as error:
                line, name = self.rows[index].line, self.header[column]
                raise TableError(
                    t"{self.path}, line {line}: {name} is {cell!r}, and {error}. Correct that cell."
                ) from None
        return values

    def numbers(self, columns: Sequence[int]) -> Array:
        """One array for each column. The columns together show whether a comma is a decimal mark or groups digits."""
        marks = decimal_marks(cell for column in columns for cell in self.cells(column))
        if len(marks) == 1:
            decimal = marks.pop()
            parse = partial(parse_number, decimal=decimal, grouping=OTHER_MARK[decimal])
        else:
            parse = partial(parse_number, decimal="," if self.separator == ";" else ".")
        return np.array([self.parsed(column, parse) for column in columns])


def folded(name: str) -> str:
    """The letters and digits of a column's name, so that "Image Path" is "image_path"."""
    return re.sub(r"[\W_]+", "", match_key(name))


def column_named(header: Sequence[str], *names: str) -> int | None:
    """The column with the first of these folded names that the header has."""
    known = [folded(name) for name in header]
    return next((known.index(name) for name in names if name in known), None)


def _rows(lines: list[str], separator: str, strict: bool = False) -> Iterator[Row]:
    """Those that are not blank."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=strict)
    line = 1
    for cells in reader:
        stripped = [cell.strip() for cell in cells]
        if any(stripped):
            yield Row(line, reader.line_num, stripped)
        line = reader.line_num + 1


def _lines(path: Path) -> list[str]:
    # With a blank line at the end, a quote that is never closed always makes a cell of several lines.
    return io.StringIO(read_text(path) + "\n\n", newline=None).readlines()


def _find_header(lines: list[str], key_columns: KeyColumns) -> tuple[str, int] | None:
    """The separator, and the number of rows above the header. A title may name the columns too, so the later counts."""
    for separator in SEPARATORS:
        fits = [bool(key_columns(row.cells)) for row in islice(_rows(lines, separator), HEADER_WITHIN_ROWS)]
        for index, (this, following) in enumerate(pairwise([*fits, False])):
            if this and not following:
                return separator, index
    return None


def _swallows_rows(lines: list[str], separator: str, width: int, keys: Sequence[int]) -> bool:
    """Whether the lines of one row are really several rows, joined by a stray quotation mark."""
    try:
        list(_rows(lines, separator, strict=True))
    except csv.Error:
        return True
    apart = [line.split(separator) for line in lines if line.strip()]
    return len(apart) > 1 and all(len(cells) == width and _has_digits(Row(0, 0, cells), keys) for cells in apart)


def _has_digits(row: Row, keys: Sequence[int]) -> bool:
    return all(DIGIT.search(row.cell(column)) for column in keys)


def _is_units(row: Row, keys: Sequence[int]) -> bool:
    return any(row.cell(column) not in NO_VALUE for column in keys) and all(
        UNIT.fullmatch(folded(row.cell(column))) for column in keys
    )


def _with_units(header: list[str], units: Row) -> list[str]:
    """A header of two rows as one. A name that was merged over several columns holds for each of them."""
    names, above = [], ""
    for column in range(max(len(header), len(units.cells))):
        own, unit = header[column] if column < len(header) else "", units.cell(column)
        above = own or above
        names.append(f"{above} ({unit})" if unit and UNIT.fullmatch(folded(unit)) else own or unit)
    return names


def _is_total(row: Row, above: list[Row], keys: Sequence[int]) -> bool:
    """Whether a row holds the sum or the mean of the last rows above it, however many those are."""
    try:
        *values, stated = np.array([[parse_number(other.cell(key) or "0") for key in keys] for other in (*above, row)])
    except ValueError:
        return False
    sums = np.cumsum(np.reshape(values, (-1, len(keys)))[::-1], axis=0)
    means = sums / np.arange(1, len(sums) + 1)[:, None]
    last_digit = np.array([10.0 ** -len(re.sub(r"^[^.,]*.?", "", row.cell(key))) for key in keys])
    totals = np.concatenate([sums, means[1:]])
    return bool((np.abs(totals - stated) <= last_digit * 0.51).all(axis=1).any())


def _is_remark(row: Row, above: list[Row], keys: Sequence[int]) -> bool:
    """A comment or a total. A wreck may be called "# 1" or "Total" too, and then it has a position of its own."""
    first = next(cell for cell in row.cells if cell)
    if SUMMARY.fullmatch(first):
        return not _has_digits(row, keys) or _is_total(row, above, keys)
    return first.startswith(("#", "//")) and not _has_digits(row, keys)


def _report(path: Path, left_out: list[Row], separator: str) -> None:
    if left_out:
        count, line, text = len(left_out), left_out[0].line, separator.join(left_out[0].cells).strip(separator)[:60]
        log.warning(
            plural(
                count,
                t"{path}: line {line} is a title, a comment or a total, and is not read: {text!r}.",
                t"{path}: {count:,} lines are titles, comments or totals, and are not read. "
                t"The first is line {line}: {text!r}.",
            )
        )


def read_table(path: Path, key_columns: KeyColumns) -> Table | None:
    """None if the file has no such header."""
    lines = _lines(path)
    if (found := _find_header(lines, key_columns)) is None:
        return None
    separator, titles = found
    rows = list(_rows(lines, separator))
    left_out, header, body = rows[:titles], rows[titles].cells, rows[titles + 1 :]
    keys, repeated = key_columns(header), [folded(name) for name in header]
    if body and _is_units(body[0], keys):
        header = _with_units(header, body.pop(0))
        keys = key_columns(header) or keys
    data: list[Row] = []
    for row in body:
        if row.last_line > row.line and _swallows_rows(
            lines[row.line - 1 : row.last_line], separator, len(header), keys
        ):
            raise TableError(t"{path}, line {row.line}: a quotation mark is not closed. Close it, or take it out.")
        is_header = not _has_digits(row, keys) and [folded(cell) for cell in row.cells] == repeated
        if is_header or _is_remark(row, data, keys):
            left_out.append(row)
        elif any(row.cells[len(header) :]):
            raise TableError(
                t"{path}, line {row.line} has more cells than the header. "
                t"Put quotes around a cell that holds {separator!r}."
            )
        else:
            data.append(row)
    _report(path, left_out, separator)
    return Table(path, separator, header, data)
