"""The record of a run, which the engine stores with a result, and the files that it names."""

from __future__ import annotations

import html
import json
import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from qgis.core import QgsProviderConnectionException, QgsProviderRegistry, QgsSqliteUtils

from .declarations import RECORD_KEY
from .resources import tr

IN_METADATA = re.compile(rf'(?<=key="{RECORD_KEY}">).*?(?=</MDI>)', re.DOTALL)


def _side_file(result: Path) -> Path:
    return result.with_name(f"{result.name}.run.json")


def run_sql(geopackage: Path, statement: str) -> list[Any]:
    """Returns its rows. Raises QgsProviderConnectionException."""
    connection = QgsProviderRegistry.instance().providerMetadata("ogr").createConnection(str(geopackage), {})
    return list(connection.executeSql(statement))


def _records_in(geopackage: Path) -> list[str]:
    rows = run_sql(geopackage, "SELECT metadata FROM gpkg_metadata")
    return IN_METADATA.findall("".join(str(row[0]) for row in rows))


def _stored_text(result: Path) -> str:
    if result.suffix.lower() != ".gpkg":
        return _side_file(result).read_text(encoding="utf-8") if _side_file(result).is_file() else ""
    try:
        found = _records_in(result)
    except QgsProviderConnectionException:  # a layer that another program made
        return ""
    return html.unescape(found[-1]) if found else ""


def _portable(path: Path, folder: Path) -> str:
    """The way from the result's folder, unless that would name the user's home or lead to another drive."""
    home = Path.home().resolve()
    if home in path.parents and home not in folder.parents:
        return f"~/{path.relative_to(home).as_posix()}"
    return Path(os.path.relpath(path, folder)).as_posix() if path.anchor == folder.anchor else str(path)


def _has_its_size(entry: dict[str, Any], path: Path) -> bool:
    return path.is_file() and entry.get("bytes") in (None, path.stat().st_size)


def _fits(entry: dict[str, Any], path: Path) -> bool:
    """A map is the same map after an edit, such as building pyramids. Any other file must have kept its size."""
    is_map = entry.get("crs") is not None and entry.get("georeference") in ("affine", "control points")
    return path.is_file() if is_map else _has_its_size(entry, path)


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
        """The first of the entry's places that holds its file."""
        if not entry:
            return None
        places = [entry["path"], entry.get("was")]
        if "bytes" not in entry:  # format 1 knew no sizes, and looked beside the result
            places.append(Path(entry["path"]).name)
        for place in filter(None, places):
            path = Path(self._result.parent, os.path.expanduser(place))
            if _fits(entry, path):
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
                entry["path"] = _portable(path, copy.parent)
        self._write(copy)

    def lost(self) -> list[str]:
        """The sources whose files cannot be found."""
        return [source for source in self.inputs if self.file(source) is None]

    def look_in(self, folder: Path) -> None:
        """Store the place of each lost file that lies in the folder, at any depth. Raises OSError."""
        by_name = defaultdict(list)
        for path in folder.rglob("*"):
            by_name[path.name].append(path)
        for source in self.lost():
            entry = self.inputs[source]
            fitting = [path for path in by_name[Path(entry["path"]).name] if _has_its_size(entry, path)]
            if len(fitting) > 1 or "/" in source:  # only their folders tell namesakes apart
                fitting = [path for path in fitting if path.as_posix().endswith(f"/{source}")]
            if len(fitting) == 1:
                entry["path"] = _portable(fitting[0].resolve(), self._result.parent)
        self._write(self._result)

    def _write(self, result: Path) -> None:
        text = json.dumps(self._facts)
        if result.suffix.lower() != ".gpkg":
            _side_file(result).write_text(text, encoding="utf-8")
            return
        try:
            for stored in _records_in(result):
                old, new = map(QgsSqliteUtils.quotedString, (stored, html.escape(text, quote=False)))
                run_sql(result, f"UPDATE gpkg_metadata SET metadata = replace(metadata, {old}, {new})")  # nosec B608
        except QgsProviderConnectionException as error:
            raise OSError(tr("Cannot write {path}: {cause}").format(path=result, cause=error)) from error
