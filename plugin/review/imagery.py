"""The raster that shows a candidate, and where in it the candidate is."""

from __future__ import annotations

import html
import json
import re
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsProject,
    QgsProviderConnectionException,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)  # fmt: skip

from ..declarations import RECORD_KEY
from ..layers import file_of, is_plain_image

KEPT_OPEN = 64


def read_record(path: Path) -> dict[str, Any]:
    if path.suffix.lower() != ".gpkg":
        beside = path.with_name(f"{path.name}.run.json")
        return json.loads(beside.read_text(encoding="utf-8")) if beside.is_file() else {}
    try:
        rows = (
            QgsProviderRegistry.instance()
            .providerMetadata("ogr")
            .createConnection(str(path), {})
            .executeSql("SELECT metadata FROM gpkg_metadata")
        )
    except QgsProviderConnectionException:
        return {}
    found = re.findall(rf'key="{RECORD_KEY}">(.*?)</MDI>', "".join(str(row[0]) for row in rows), re.DOTALL)
    return json.loads(html.unescape(found[-1])) if found else {}


def value(feature: QgsFeature, name: str) -> Any:
    column = feature.fields().lookupField(name)
    held = feature.attribute(column) if column >= 0 else None
    return held if isinstance(held, (str, int, float)) else None


class Imagery:
    def __init__(self, layer: QgsVectorLayer) -> None:
        self._file = file_of(layer)
        self._inputs = read_record(self._file).get("inputs", {}) if self._file else {}
        self._open: dict[str, QgsRasterLayer] = {}

    def path(self, source: str | None) -> Path | None:
        """Where it was when it was searched, or else beside the result."""
        if self._file is None or not source:
            return None
        was = Path(self._inputs.get(source, {}).get("path", source))
        return next(
            (path for path in (was, self._file.parent / source, self._file.with_name(was.name)) if path.is_file()), None
        )

    def in_project(self, source: str | None) -> QgsRasterLayer | None:
        path = self.path(source)
        rasters = (layer for layer in QgsProject.instance().mapLayers().values() if isinstance(layer, QgsRasterLayer))
        return next((layer for layer in rasters if path is not None and file_of(layer) == path), None)

    def raster(self, source: str | None) -> QgsRasterLayer | None:
        """The project's own layer if it has one, so that a chip has the colours that the user chose."""
        if (shown := self.in_project(source)) is not None or source is None or (path := self.path(source)) is None:
            return shown
        if source not in self._open:
            if len(self._open) > KEPT_OPEN:
                del self._open[next(iter(self._open))]
            options = QgsRasterLayer.LayerOptions()
            options.skipCrsValidation = True
            self._open[source] = QgsRasterLayer(str(path), source, "gdal", options)
        return self._open[source]


def pixel_box(feature: QgsFeature, raster: QgsRasterLayer | None) -> QgsRectangle | None:
    """Where QGIS draws the candidate's pixels, in a raster that to QGIS has no georeference."""
    x0, y0, x1, y1 = (value(feature, name) for name in ("px_xmin", "px_ymin", "px_xmax", "px_ymax"))
    if raster is None or x0 is None or not is_plain_image(raster):
        return None
    return QgsRectangle(float(x0), -float(y1), float(x1), -float(y0))
