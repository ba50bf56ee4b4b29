"""What the review does on the map: show a candidate, explain it, and take a box that was drawn."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsExpressionContextUtils,
    QgsFeature,
    QgsFeatureRequest,
    QgsGeometry,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.gui import QgisInterface

from .. import runs, tasks
from ..declarations import LAYER_MARK, SOURCE_VARIABLE
from ..layers import file_of, is_on_earth, is_plain_image, value, visible_rasters
from ..resources import tr
from . import ground
from .decisions import Candidate, Decisions

SURROUNDINGS = 8  # the map's side, in sizes of the object


def _show_imagery(decisions: Decisions, source: str | None) -> QgsRasterLayer | None:
    """Returns the project's layer that now shows it."""
    layer, raster = decisions.layer, decisions.imagery.raster(source)
    if raster is None or (path := file_of(raster)) is None:
        return None
    is_plain = is_plain_image(raster)
    if is_plain and is_on_earth(layer):
        return None  # a drone's photo has its place only in its tags, so QGIS cannot draw it under its candidates
    nodes = QgsProject.instance().layerTreeRoot().findLayers()
    shown = next((node.layer() for node in nodes if node.layer() and file_of(node.layer()) == path), None)
    if shown is None:
        shown = runs.show_picture(layer, path, path.stem, runs.IMAGERY)
        shown.setCrs(raster.crs())
    for node in QgsProject.instance().layerTreeRoot().findLayers():
        if node.layer() is shown:
            node.setItemVisibilityCheckedParentRecursive(True)
        elif is_plain and isinstance(node.layer(), QgsRasterLayer) and is_plain_image(node.layer()):
            node.setItemVisibilityChecked(False)  # plain images all lie in one place
    runs.name_source_on_show(layer, source if is_plain else None)
    return shown


def show_whole_image(iface: QgisInterface, decisions: Decisions, source: str) -> None:
    if (shown := _show_imagery(decisions, source)) is not None:
        canvas = iface.mapCanvas()
        canvas.setExtent(canvas.mapSettings().layerExtentToOutputExtent(shown, shown.extent()))
        canvas.refresh()


def show_on_map(iface: QgisInterface, decisions: Decisions, candidate: Candidate) -> None:
    layer, canvas = decisions.layer, iface.mapCanvas()
    feature = layer.getFeature(candidate.id)
    if not feature.hasGeometry():
        tasks.tell(iface, tr("{name} has no place on the map.").format(name=candidate.name))
        return
    _show_imagery(decisions, value(feature, "source"))
    box = canvas.mapSettings().layerExtentToOutputExtent(layer, feature.geometry().boundingBox())
    if box.width() > 0:
        box.scale(SURROUNDINGS)
        canvas.setExtent(box)
    else:
        canvas.setCenter(box.center())
    canvas.refresh()
    canvas.flashFeatureIds(layer, [candidate.id])


def explain(iface: QgisInterface, layer: QgsVectorLayer, name: str) -> None:
    layer_id = layer.id()

    def show(results: dict[str, Any]) -> None:
        if (explained := QgsProject.instance().mapLayer(layer_id)) is not None:
            title = tr("Explanation of {name}").format(name=name)
            runs.show_picture(explained, Path(results["OUTPUT"]), title, runs.EXPLANATION)

    tasks.tell(iface, tr("Explaining {name}. It takes up to a minute.").format(name=name))
    tasks.start(iface, "explain", {"CANDIDATES": layer, "NAMES": name, "OUTPUT": "TEMPORARY_OUTPUT"}, show)


def _photo_on_screen(decisions: Decisions) -> str | None:
    """Of the result's plain images, the one that the map shows on top."""
    record = decisions.imagery.record
    for raster in visible_rasters():
        if is_plain_image(raster):
            return record.source_of(file_of(raster))
    return QgsExpressionContextUtils.layerScope(decisions.layer).variable(SOURCE_VARIABLE) or None


def _source_under(decisions: Decisions, box: QgsRectangle) -> str | None:
    layer, sources = decisions.layer, list(decisions.imagery.record.inputs)
    if len(sources) == 1:
        return sources[0]
    if not is_on_earth(layer):
        return _photo_on_screen(decisions)
    coverage = QgsVectorLayer(f"{file_of(layer)}{LAYER_MARK}coverage", "", "ogr")
    centre = QgsGeometry.fromPointXY(box.center())
    parts = coverage.getFeatures(QgsFeatureRequest(box)) if coverage.isValid() else []
    return next((value(part, "source") for part in parts if part.geometry().intersects(centre)), None)


def new_row(decisions: Decisions, box: QgsGeometry, source: str | None) -> tuple[QgsGeometry, dict[str, Any]]:
    """The geometry and fields of a candidate that the user marked. `box` is in the layer's CRS."""
    layer = decisions.layer
    feature = QgsFeature(layer.fields())
    feature.setGeometry(box)
    if layer.fields().lookupField("source") >= 0:
        feature["source"] = source
    return with_source(decisions, box, decisions.imagery.view(feature).fields_for_geometry(box), source)


def with_source(
    decisions: Decisions, box: QgsGeometry, measures: dict[str, Any], source: str | None
) -> tuple[QgsGeometry, dict[str, Any]]:
    """The same, for a box that is measured already."""
    layer, fields = decisions.layer, {**measures, "source": source}
    if is_on_earth(layer):
        fields["pos_err_m"] = decisions.imagery.record.accuracy_m(source)
    return (box.centroid() if layer.geometryType() == Qgis.GeometryType.Point else box), fields


def drawn_row(iface: QgisInterface, decisions: Decisions, box: QgsRectangle) -> tuple[QgsGeometry, dict[str, Any]]:
    """`box` is in the map's CRS, against which the layer's may be turned."""
    map_crs = iface.mapCanvas().mapSettings().destinationCrs()
    outline = ground.reprojected(QgsGeometry.fromRect(box), map_crs, decisions.layer.crs())
    return new_row(decisions, outline, _source_under(decisions, outline.boundingBox()))
