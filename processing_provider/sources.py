"""A layer of QGIS as a file that the engine can read."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    QgsFeatureSource,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingUtils,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsRectangle,
    QgsVectorFileWriter,
    QgsVectorLayer,
)  # fmt: skip

from ..plugin.declarations import LAYER_MARK, SELECTION_MARK
from ..plugin.resources import tr


def _parts(layer: QgsMapLayer) -> dict[str, Any]:
    return QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())


def file_of(layer: QgsMapLayer) -> Path | None:
    path = Path(_parts(layer).get("path") or "")
    return path.resolve() if layer.providerType() in ("ogr", "gdal") and path.is_file() else None


def likeliest_candidates(*preferred: QgsMapLayer | None) -> QgsVectorLayer | None:
    """The first of these layers, or else of the project's, that has confidences."""
    layers = [*preferred, *QgsProject.instance().layerTreeRoot().layerOrder()]
    vectors = (layer for layer in layers if isinstance(layer, QgsVectorLayer))
    return next((layer for layer in vectors if layer.fields().lookupField("confidence") >= 0), None)


def is_plain_image(layer: QgsRasterLayer) -> bool:
    return bool(layer.extent() == QgsRectangle(0, -layer.height(), layer.width(), 0))


def crs_set_by_user(layer: QgsMapLayer) -> str | None:
    if not layer.crs().isValid() or layer.crs() == layer.dataProvider().crs():
        return None
    # QGIS may give an image with no georeference the project's CRS, which does not put it anywhere.
    return None if isinstance(layer, QgsRasterLayer) and is_plain_image(layer) else layer.crs().toWkt()


def raster_file(layer: QgsRasterLayer, context: QgsProcessingContext) -> str:
    """Its own file, or else a copy: of one table in a database, say, or of a file in an archive."""
    if Path(layer.source()).is_file():
        return str(layer.source())
    path, pipe = QgsProcessingUtils.generateTempFilename("raster.tif"), QgsRasterPipe()
    pipe.set(layer.dataProvider().clone())
    if QgsRasterFileWriter(path).writeRaster(
        pipe, layer.width(), layer.height(), layer.extent(), layer.crs(), context.transformContext()
    ):
        raise QgsProcessingException(tr("Cannot copy {layer} for the engine.").format(layer=layer.name()))
    return str(path)


def vector_file(
    layer: QgsVectorLayer | None, source: QgsFeatureSource, whole: bool, result: bool, context: QgsProcessingContext
) -> str:
    """Its own file if that holds just what the user sees, and otherwise a copy."""
    own = None
    if layer is not None and (file := file_of(layer)) is not None and not _parts(layer).get("layerId"):
        name = _parts(layer).get("layerName")
        own = f"{file}{LAYER_MARK}{name}" if name else str(file)
        same_fields = layer.fields().names() == layer.dataProvider().fields().names()
        if whole and same_fields and not (layer.isModified() or layer.subsetString() or crs_set_by_user(layer)):
            return own
    path = QgsProcessingUtils.generateTempFilename("layer.gpkg")
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerOptions = ["FID=bathyscope_row"]  # a field called fid may hold a value twice
    writer = QgsVectorFileWriter.create(
        path, source.fields(), source.wkbType(), source.sourceCrs(), context.transformContext(), options
    )
    if not all(writer.addFeature(feature) for feature in source.getFeatures()):
        raise QgsProcessingException(
            tr("Cannot copy {layer} for the engine.").format(layer=source.sourceName()) + f" {writer.errorMessage()}"
        )
    del writer
    return f"{path}{SELECTION_MARK}{own}" if result and own else str(path)
