"""The images in which the user has boxed every object. They are the rows of the table `checked` in the result."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import QgsProviderConnectionException, QgsSqliteUtils

from ..record import run_sql
from ..resources import tr
from ..review.decisions import NotSaved


def can_hold_done(result: Path | None) -> bool:
    return result is not None and result.suffix.lower() == ".gpkg"


def done_sources(result: Path | None) -> set[str]:
    if result is None or not can_hold_done(result):
        return set()
    rows: list[Any] = []
    if run_sql(result, "SELECT 1 FROM pragma_table_info('checked') WHERE name = 'source'"):
        rows = run_sql(result, "SELECT source FROM checked")
    return {source for (source,) in rows}


def set_done(result: Path, source: str, is_done: bool) -> None:
    quoted = QgsSqliteUtils.quotedString(source)
    try:
        run_sql(result, "CREATE TABLE IF NOT EXISTS checked (fid INTEGER PRIMARY KEY, source TEXT UNIQUE)")
        if is_done:
            run_sql(result, f"INSERT OR IGNORE INTO checked (source) VALUES ({quoted})")  # nosec B608
        else:
            run_sql(result, f"DELETE FROM checked WHERE source = {quoted}")  # nosec B608
    except QgsProviderConnectionException as error:
        raise NotSaved(tr("Cannot write {path}: {cause}").format(path=result, cause=error)) from error
