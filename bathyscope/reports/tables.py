"""Tables of figures, which look the same in a terminal and on a page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""

    def as_text(self) -> str:
        text = text_table(self.header, self.rows)
        return f"{self.title}:\n{text}" if self.title else text


def cell_text(value: object) -> str:
    """A float has three decimals, and an unknown value is a dash."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def interval_text(interval: Sequence[float] | None) -> str | None:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else None


def text_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """The cells in aligned columns, for a terminal."""
    lines = [[cell_text(value) for value in line] for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)
