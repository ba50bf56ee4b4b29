"""Fill the Jinja2 templates. Every value is escaped, so a user's text stays text in HTML and XML alike."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import jinja2

from bathyscope.core.files import write_errors
from bathyscope.reports.tables import Table, cell_text

# XML has no way to write these, and UTF-8 has none for the surrogates that stand for a file name's stray bytes.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bathyscope.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["cell"] = cell_text
    return environment


def rendered(template: str, **values: object) -> Iterator[str]:
    """The text piece by piece, so that a page of many pictures is never in memory whole."""
    for piece in _environment().get_template(f"{template}.jinja").generate(values):
        yield UNWRITABLE.sub("", piece)


def write_template(path: Path, template: str, **values: object) -> None:
    with write_errors(path), path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(rendered(template, **values))


def write_tables(path: Path, title: str, tables: Sequence[Table], remarks: Sequence[str] = ()) -> None:
    """A page of remarks and tables, such as that of a stress test or a study."""
    write_template(path, "tables.html", title=title, tables=tables, remarks=remarks)
