"""A layer of QGIS as a file that the engine can read."""

from __future__ import annotations

from dataclasses import dataclass

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeatureSource,
    QgsMapLayer,
    QgsProcessingException,
    QgsProcessingUtils,
    QgsRasterDataProvider,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ..plugin.declarations import LAYER_MARK, SELECTION_MARK
from ..plugin.layers import file_of, is_plain_image, uri_parts
from ..plugin.resources import tr


@dataclass(frozen=True)
class DetachedRaster:
    """The pixels of a layer, which stay readable in the background if the user removes that layer."""

    name: str
    crs: QgsCoordinateReferenceSystem
    provider: QgsRasterDataProvider
    transforms: QgsCoordinateTransformContext

    @classmethod
    def of(cls, layer: QgsRasterLayer, transforms: QgsCoordinateTransformContext) -> DetachedRaster:
        return cls(layer.name(), layer.crs(), layer.dataProvider().clone(), transforms)


def copy_failed(layer_name: str, cause: str = "") -> QgsProcessingException:
    text = tr("Cannot copy {layer} for the engine.").format(layer=layer_name)
    return QgsProcessingException(f"{text} {cause}".strip())


def crs_set_by_user(layer: QgsMapLayer) -> str | None:
    if not layer.crs().isValid() or layer.crs() == layer.dataProvider().crs():
        return None
    if isinstance(layer, QgsRasterLayer) and is_plain_image(layer):
        return None  # QGIS may give an image with no georeference the project's CRS, which does not put it anywhere
    return str(layer.crs().toWkt())


def raster_copy(raster: DetachedRaster) -> str:
    """A GeoTIFF of a layer that is no file of its own, such as a table in a database or a file in an archive."""
    path = QgsProcessingUtils.generateTempFilename("raster.tif")
    provider = raster.provider
    pipe = QgsRasterPipe()
    pipe.set(provider.clone())
    error = QgsRasterFileWriter(path).writeRaster(
        pipe, provider.xSize(), provider.ySize(), provider.extent(), raster.crs, raster.transforms
    )
    if error:
        raise copy_failed(raster.name)
    return str(path)


def own_file(layer: QgsVectorLayer | None) -> str | None:
    """The layer's file, with its name in that file, as the engine spells the two."""
    if layer is None or (file := file_of(layer)) is None or uri_parts(layer).get("layerId"):
        return None
    name = uri_parts(layer).get("layerName")
    return f"{file}{LAYER_MARK}{name}" if name else str(file)


def differs_from_its_file(layer: QgsVectorLayer) -> bool:
    has_other_fields = layer.fields().names() != layer.dataProvider().fields().names()
    return bool(has_other_fields or layer.isModified() or layer.subsetString() or crs_set_by_user(layer))


def vector_copy(source: QgsFeatureSource, transforms: QgsCoordinateTransformContext, of_result: str | None) -> str:
    """A GeoPackage of the features as the user sees them. `of_result` names the result that they were taken from."""
    path = QgsProcessingUtils.generateTempFilename("layer.gpkg")
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerOptions = ["FID=bathyscope_row"]  # a field called fid may hold a value twice
    writer = QgsVectorFileWriter.create(
        path, source.fields(), source.wkbType(), source.sourceCrs(), transforms, options
    )
    if not all(writer.addFeature(feature) for feature in source.getFeatures()):
        raise copy_failed(source.sourceName(), writer.errorMessage())
    del writer  # closes the file
    return f"{path}{SELECTION_MARK}{of_result}" if of_result else str(path)
