"""The record of a run, which the engine stores with a result, and the files that it names."""

from __future__ import annotations

import html
import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from qgis.core import QgsProviderConnectionException, QgsProviderRegistry

from .declarations import RECORD_KEY

IN_METADATA = re.compile(rf'(?<=key="{RECORD_KEY}">).*?(?=</MDI>)', re.DOTALL)


def _side_file(result: Path) -> Path:
    return result.with_name(f"{result.name}.run.json")


def run_sql(geopackage: Path, statement: str) -> list[Any]:
    """Returns its rows. Raises QgsProviderConnectionException."""
    connection = QgsProviderRegistry.instance().providerMetadata("ogr").createConnection(str(geopackage), {})
    return list(connection.executeSql(statement))


def _stored_text(result: Path) -> str:
    if result.suffix.lower() != ".gpkg":
        return _side_file(result).read_text(encoding="utf-8") if _side_file(result).is_file() else ""
    try:
        rows = run_sql(result, "SELECT metadata FROM gpkg_metadata")
    except QgsProviderConnectionException:  # a layer that another program made
        return ""
    found = IN_METADATA.findall("".join(str(row[0]) for row in rows))
    return html.unescape(found[-1]) if found else ""


class Record:
    """Empty for a layer that has none."""

    def __init__(self, result: Path | None) -> None:
        self._result = result or Path()
        self._facts = json.loads((result and _stored_text(result)) or "{}")
        self.inputs: dict[str, dict[str, Any]] = {
            **self._facts.get("earlier_inputs", {}),
            **self._facts.get("inputs", {}),
        }
        self.settings: dict[str, Any] = self._facts.get("settings", {})

    def _find(self, entry: dict[str, Any] | None) -> Path | None:
        """The first of the entry's places that holds a file of the recorded size."""
        if not entry:
            return None
        places = [entry["path"], entry.get("was")]
        if "bytes" not in entry:  # format 1 knew no sizes, and looked beside the result
            places.append(Path(entry["path"]).name)
        for place in filter(None, places):
            path = Path(self._result.parent, os.path.expanduser(place))
            if path.is_file() and entry.get("bytes") in (None, path.stat().st_size):
                return path.resolve()
        return None

    def file(self, source: str | None) -> Path | None:
        return self._find(self.inputs.get(source or ""))

    def is_recording(self, source: str | None) -> bool:
        return bool((self.inputs.get(source or "", {}).get("sensor") or {}).get("kind") == "side-scan")

    def recording(self, source: str | None) -> Path | None:
        """The file of a source that is a side-scan recording."""
        return self.file(source) if self.is_recording(source) else None

    def imagery(self, source: str | None) -> Path | None:
        """The raster that shows a source. All the recordings of a search share one mosaic, beside the result."""
        entry = self.inputs.get(source or "", {})
        if self.is_recording(source):
            return self._find({"path": entry["picture"]}) if "picture" in entry else None
        return self._find(entry)

    def accuracy_m(self, source: str | None) -> float | None:
        """Of the source's positions, or of the worst of all sources if it is not known."""
        entries = [self.inputs[source]] if source in self.inputs else self.inputs.values()
        recorded = [entry["accuracy_m"] for entry in entries if entry.get("accuracy_m")]
        return self.settings.get("accuracy") or max(recorded, default=None)

    def classes(self) -> list[str]:
        """Of the model that searched."""
        return [name for name in self._facts.get("model", {}).get("classes", ()) if name]

    def source_of(self, path: Path | None) -> str | None:
        """The name that candidates give to the raster in this file."""
        return next((source for source in self.inputs if path is not None and path == self.imagery(source)), None)

    def write_to_copy(self, copy: Path, project_folder: Path) -> None:
        """Give a copy of the result relative paths to the files in the project's folder, so all can move together."""
        for entry in self.inputs.values():
            if (path := self._find(entry)) is None:
                continue
            if self._result.parent in path.parents:  # it was copied along, and lies beside the copy as it did before
                entry["path"] = path.relative_to(self._result.parent).as_posix()
            elif project_folder in path.parents:
                entry["path"] = Path(os.path.relpath(path, copy.parent)).as_posix()
        text = json.dumps(self._facts)
        if copy.suffix.lower() != ".gpkg":
            _side_file(copy).write_text(text, encoding="utf-8")
            return
        with closing(sqlite3.connect(copy)) as database, database:
            for row, metadata in database.execute("SELECT id, metadata FROM gpkg_metadata").fetchall():
                changed = IN_METADATA.sub(lambda _: html.escape(text, quote=False), metadata)
                database.execute("UPDATE gpkg_metadata SET metadata = ? WHERE id = ?", (changed, row))
