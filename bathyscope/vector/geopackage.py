"""Write layers into a GeoPackage without harming what else it holds, even while QGIS has it open."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bathyscope.core.files import write_errors
from bathyscope.errors import OutputError

BUSY_S = 30
STYLES = """CREATE TABLE IF NOT EXISTS layer_styles (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT, f_table_schema TEXT, f_table_name TEXT,
    f_geometry_column TEXT, styleName TEXT, styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN, description TEXT,
    owner TEXT, ui TEXT, update_time DATETIME)"""


def is_geopackage(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and header[68:70] == b"GP"


def _copy(source: Path, target: Path) -> None:
    deadline = time.monotonic() + BUSY_S

    def give_up_if_locked(status: int, *pages: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED) and time.monotonic() > deadline:
            raise OutputError(t"Another program keeps {source.name} locked. Close it there, and run again.")

    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target, timeout=1)) as new:
        old.backup(new, progress=give_up_if_locked)


@contextmanager
def updating(output: Path, draft: Path) -> Iterator[None]:
    """The draft starts as a copy of an existing GeoPackage, and goes back into it in one transaction.

    Renaming it into place would corrupt a file that QGIS has open, and fails on Windows.
    """
    if not is_geopackage(output):
        yield
        return
    with write_errors(output):
        _copy(output, draft)
    yield
    with write_errors(output):
        _copy(draft, output)
        draft.unlink()


def store_style(path: Path, layer: str, qml: str) -> None:
    """As the default, unless the user has saved a default of their own."""
    with write_errors(path), closing(sqlite3.connect(path)) as database, database:
        database.execute(STYLES)
        database.execute(
            "INSERT OR IGNORE INTO gpkg_contents (table_name, data_type, identifier) VALUES ('layer_styles', "
            "'attributes', 'layer_styles')"
        )
        database.execute("DELETE FROM layer_styles WHERE f_table_name = ? AND styleName = 'Bathyscope'", (layer,))
        database.execute(
            "INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name, f_geometry_column, styleName, "
            "styleQML, useAsDefault) "
            "SELECT '', '', :layer, 'geom', 'Bathyscope', :qml, "
            "NOT EXISTS (SELECT 1 FROM layer_styles WHERE f_table_name = :layer AND useAsDefault)",
            {"layer": layer, "qml": qml},
        )
