"""Tell a search again, which updates its result, from another search, which must not replace one.

A path does not tell: tomorrow's card is mounted where today's was, and a project's folder may move.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import QgsMapLayer, QgsProject

from .layers import file_of
from .record import Record

# Custom properties of a result, which are saved with the project.
ASKED = "bathyscope/search"
SEARCHED = "bathyscope/searched"


def _files_searched(result: QgsMapLayer) -> list[Path | None]:
    record = Record(file_of(result))
    return [record.file(source) for source in sorted(record.inputs)]


def _times(files: list[Path | None]) -> str:
    """A formatted card gives its new recordings the names of the old, and Humminbird's are all of one size."""
    return json.dumps([file and int(file.stat().st_mtime) for file in files])


class Search:
    """What is searched, where, and for what. With no `files`, the input among the parameters is a layer."""

    def __init__(self, files: list[str], parameters: dict[str, Any]) -> None:
        layer: Any = parameters.get("INPUT")
        self._paths = {Path(file).resolve() for file in files} or set(filter(None, [file_of(layer)]))
        names = sorted(path.name for path in self._paths) or layer.source()
        area = parameters["MASK"].id() if "MASK" in parameters else None
        self.key = json.dumps([names, parameters.get("MODEL"), area, str(parameters.get("EXTENT"))])

    def made(self, result: QgsMapLayer) -> bool:
        """Whether all that the result was made from is still among this imagery, unchanged. There may be more now."""
        if result.customProperty(ASKED) != self.key or file_of(result) is None:
            return False
        if not self._paths:
            return True
        files = _files_searched(result)
        are_chosen = all(file is not None and self._paths & {file, *file.parents} for file in files)
        return are_chosen and bool(result.customProperty(SEARCHED) == _times(files))

    def results(self) -> list[QgsMapLayer]:
        return list(filter(self.made, QgsProject.instance().mapLayers().values()))

    def mark(self, result: QgsMapLayer) -> None:
        result.setCustomProperty(ASKED, self.key)
        result.setCustomProperty(SEARCHED, _times(_files_searched(result)))
