"""Questions about the layers of the project."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsMapLayer,
    QgsProcessingUtils,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)

WGS84 = "EPSG:4326"


def uri_parts(layer: QgsMapLayer) -> dict[str, Any]:
    return dict(QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()))


def file_of(layer: QgsMapLayer) -> Path | None:
    if layer.providerType() not in ("ogr", "gdal"):
        return None
    path = Path(uri_parts(layer).get("path") or "")
    return path.resolve() if path.is_file() else None


def temporary_folder() -> Path:
    """Where Processing puts temporary outputs. QGIS deletes it when it closes."""
    return Path(QgsProcessingUtils.tempFolder()).resolve()


def is_in_temporary_folder(path: Path | None) -> bool:
    return path is not None and temporary_folder() in path.resolve().parents


def is_plain_image(layer: QgsRasterLayer) -> bool:
    """Whether QGIS knows no georeference for it, and so draws each pixel at (column, -row)."""
    return bool(layer.extent() == QgsRectangle(0, -layer.height(), layer.width(), 0))


def is_web(layer: QgsRasterLayer) -> bool:
    return layer.providerType() in ("wms", "arcgismapserver")


def is_on_earth(layer: QgsMapLayer) -> bool:
    return bool(layer.crs().isValid() and layer.crs().ellipsoidAcronym())


def holds_candidates(layer: QgsMapLayer | None) -> bool:
    if not isinstance(layer, QgsVectorLayer) or layer.fields().lookupField("confidence") < 0:
        return False
    return uri_parts(layer).get("layerName") not in ("waypoints", "gone")  # those are copies of candidates


def likeliest_candidates(*preferred: QgsMapLayer | None) -> QgsVectorLayer | None:
    """The first of these layers, or else of the project's, that holds candidates."""
    layers = [*preferred, *QgsProject.instance().layerTreeRoot().layerOrder()]
    return next(filter(holds_candidates, layers), None)


def visible_rasters() -> list[QgsRasterLayer]:
    """From the top down."""
    layers = QgsProject.instance().layerTreeRoot().checkedLayers()
    return [layer for layer in layers if isinstance(layer, QgsRasterLayer) and layer.isValid()]


def open_raster(path: Path | str, name: str) -> QgsRasterLayer:
    """Without asking the user for the CRS of a photo."""
    options = QgsRasterLayer.LayerOptions()
    options.skipCrsValidation = True
    return QgsRasterLayer(str(path), name, "gdal", options)


def value(feature: QgsFeature, name: str) -> Any:
    """The field's text or number; None if it is NULL or missing."""
    column = feature.fields().lookupField(name)
    held = feature.attribute(column) if column >= 0 else None
    return held if isinstance(held, (str, int, float)) else None


def number_in(feature: QgsFeature, name: str) -> float | None:
    """Also where the field is text, as every field of a CSV is, and a GeoJSON's that was empty."""
    try:
        return float(value(feature, name))
    except (TypeError, ValueError):
        return None
