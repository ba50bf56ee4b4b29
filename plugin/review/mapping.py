"""What the review does on the map: show a candidate, explain it, and measure a box that was drawn."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDistanceArea,
    QgsExpressionContextUtils,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
    QgsWkbTypes,
)  # fmt: skip
from qgis.gui import QgisInterface

from .. import tasks
from ..layers import is_plain_image
from ..resources import tr
from .imagery import Imagery, pixel_box, value

SURROUNDINGS = 8


def _add_below(layer: QgsVectorLayer, raster: QgsRasterLayer) -> None:
    node = QgsProject.instance().layerTreeRoot().findLayer(layer)
    node.parent().insertLayer(
        node.parent().children().index(node) + 1, QgsProject.instance().addMapLayer(raster, False)
    )


def show_on_map(iface: QgisInterface, layer: QgsVectorLayer, feature: QgsFeature, imagery: Imagery) -> None:
    source, canvas = value(feature, "source"), iface.mapCanvas()
    raster = imagery.raster(source)
    plain = raster is not None and is_plain_image(raster)
    # A drone photo has its place only in its tags, so QGIS cannot draw it under its candidates.
    if raster is not None and not (plain and value(feature, "lon") is not None):
        QgsExpressionContextUtils.setLayerVariable(layer, "bathyscope_source", source if plain else None)
        if imagery.in_project(source) is None:
            _add_below(layer, raster := raster.clone())
        for node in QgsProject.instance().layerTreeRoot().findLayers():
            if node.layer() is raster or (
                plain and isinstance(node.layer(), QgsRasterLayer) and is_plain_image(node.layer())
            ):
                node.setItemVisibilityChecked(node.layer() is raster)  # plain images all lie in one place
    box = feature.geometry().boundingBox() if feature.hasGeometry() else pixel_box(feature, raster) or QgsRectangle()
    box = canvas.mapSettings().layerExtentToOutputExtent(layer, box)
    if box.width() > 0:
        box.scale(SURROUNDINGS)
        canvas.setExtent(box)
    else:
        canvas.setCenter(box.center())
    canvas.refresh()
    canvas.flashFeatureIds(layer, [feature.id()])


def explain(iface: QgisInterface, layer: QgsVectorLayer, name: str) -> None:
    title = tr("Explanation of {name}").format(name=name)
    parameters = {"CANDIDATES": layer, "NAMES": name, "OUTPUT": "TEMPORARY_OUTPUT"}
    tasks.start(
        iface, "explain", parameters, lambda results: _add_below(layer, QgsRasterLayer(results["OUTPUT"], title))
    )


def drawn(iface: QgisInterface, layer: QgsVectorLayer, box: QgsRectangle) -> tuple[QgsGeometry, dict[str, Any]]:
    """A box of the map as the layer holds it, and the fields that follow from it."""
    box = iface.mapCanvas().mapSettings().outputExtentToLayerExtent(layer, box)
    geometry = (
        QgsGeometry.fromPointXY(box.center())
        if layer.geometryType() == QgsWkbTypes.GeometryType.PointGeometry
        else QgsGeometry.fromRect(box)
    )
    if not layer.crs().isValid() or not layer.crs().ellipsoidAcronym():
        return geometry, {
            "px_xmin": box.xMinimum(),
            "px_ymin": -box.yMaximum(),
            "px_xmax": box.xMaximum(),
            "px_ymax": -box.yMinimum(),
        }
    context, ruler = QgsProject.instance().transformContext(), QgsDistanceArea()
    ruler.setSourceCrs(layer.crs(), context)
    ruler.setEllipsoid("WGS84")
    corner = QgsPointXY(box.xMinimum(), box.yMinimum())
    width, length = sorted(
        ruler.measureLine(corner, QgsPointXY(*end))
        for end in ((box.xMaximum(), corner.y()), (corner.x(), box.yMaximum()))
    )
    centre = QgsCoordinateTransform(layer.crs(), QgsCoordinateReferenceSystem("EPSG:4326"), context).transform(
        box.center()
    )
    return geometry, {"lon": centre.x(), "lat": centre.y(), "length_m": length, "width_m": width}
