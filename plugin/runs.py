"""The layers of one run in the project: they share a group, and a re-run updates them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsDataProvider,
    QgsExpressionContextUtils,
    QgsLayerTreeGroup,
    QgsLayerTreeLayer,
    QgsLayerTreeNode,
    QgsMapLayer,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QObject, pyqtSignal

from .declarations import LAYER_MARK, SOURCE_VARIABLE
from .layers import file_of, holds_candidates, is_on_earth, is_plain_image, open_raster, uri_parts
from .record import Record
from .relief import shaded_relief

# Custom properties, which are saved with the project.
IS_OURS = "bathyscope/run"
ROLE = "bathyscope/role"
NAME_BEFORE_RUN = "bathyscope/name"
# The roles of the layers that are reused: one shows whichever picture is in hand, and one its explanation.
IMAGERY = "imagery"
EXPLANATION = "explanation"
MOST_RASTERS_ADDED = 12


@dataclass(frozen=True)
class Member:
    """One layer of a run."""

    uri: str
    title: str
    is_raster: bool = False
    role: str = ""


@dataclass(frozen=True)
class Run:
    name: str  # of its input
    title: str  # of its group
    files: tuple[Path, ...]  # all that it wrote
    members: tuple[Member, ...]  # from the top down
    source_on_show: str | None = None  # of a set of photos, which all lie in one place


class _Events(QObject):
    written = pyqtSignal(object, bool)  # a Run, and whether to show it. Sent from any thread
    shown = pyqtSignal(object)  # the main layer of a run


def _loaded(member: Member) -> QgsMapLayer | None:
    path, _, name = member.uri.partition(LAYER_MARK)
    file = Path(path).resolve()
    layers = QgsProject.instance().layerTreeRoot().layerOrder()
    on_file = [layer for layer in layers if file_of(layer) == file]
    return next((layer for layer in on_file if not name or uri_parts(layer).get("layerName") == name), None)


def _opened(member: Member) -> QgsMapLayer:
    if member.is_raster:
        return open_raster(member.uri, member.title)
    options = QgsVectorLayer.LayerOptions(QgsProject.instance().transformContext())
    options.skipCrsValidation = True
    return QgsVectorLayer(member.uri, member.title, "ogr", options)


def _holds_points(node: QgsLayerTreeNode) -> bool:
    layer = node.layer() if isinstance(node, QgsLayerTreeLayer) else None
    return isinstance(layer, QgsVectorLayer) and layer.geometryType() == Qgis.GeometryType.Point


def _group_of(run: Run) -> QgsLayerTreeGroup:
    root = QgsProject.instance().layerTreeRoot()
    for node in root.findLayers():
        if node.parent().customProperty(IS_OURS) and node.layer() is not None and file_of(node.layer()) in run.files:
            return node.parent()
    taken = {group.name() for group in root.findGroups()}
    titles = [run.title, *(f"{run.title} {number}" for number in range(2, len(taken) + 2))]
    below_charts = len(list(takewhile(_holds_points, root.children())))  # or the run's imagery would hide them
    group = root.insertGroup(below_charts, next(title for title in titles if title not in taken))
    group.setCustomProperty(IS_OURS, True)
    return group


def _adopt(layer: QgsMapLayer, group: QgsLayerTreeGroup, place: int) -> None:
    """Put a new layer in the group, whether Processing has added it to the project already or not."""
    project = QgsProject.instance()
    earlier = project.layerTreeRoot().findLayer(layer)
    layer.setCustomProperty(IS_OURS, True)
    project.addMapLayer(layer, False)
    group.insertLayer(place, layer).setExpanded(False)
    if earlier is not None:
        earlier.parent().removeChildNode(earlier)


def _show_member(member: Member, run: Run, group: QgsLayerTreeGroup, place: int) -> QgsMapLayer | None:
    layer = _loaded(member)
    if layer is not None and (name := layer.customProperty(NAME_BEFORE_RUN)):
        layer.setName(name)  # Processing renames a layer that it is asked to load again
        return layer
    if layer is None:
        layer = _opened(member)
    if not layer.isValid():
        return None
    layer.loadDefaultStyle()  # Processing loads a layer without the style that is stored with it
    if layer.crs().description().startswith("Undefined"):  # GDAL before 3.9 takes that for a CRS
        layer.setCrs(QgsCoordinateReferenceSystem())
    layer.setName(member.title if run.name in member.title else f"{member.title} ({run.name})")
    _adopt(layer, group, place)
    return layer


def _add_relief(result: QgsMapLayer, group: QgsLayerTreeGroup) -> None:
    """Of each depth grid that was searched, where they are few and the group lacks it."""
    record = Record(file_of(result))
    shown = {file_of(node.layer()) for node in group.findLayers() if node.layer() is not None}
    for source in record.inputs if len(record.inputs) <= MOST_RASTERS_ADDED else ():
        path = record.imagery(source)
        if path and path not in shown and (relief := shaded_relief(path, record, source)) is not None:
            _adopt(relief, group, -1)


def show(run: Run) -> None:
    """Load what is missing. A layer that the user already has keeps its name, style and place."""
    group = _group_of(run)
    if group.children() and run.title == run.name:  # a search again, perhaps given its inputs in another way
        run = replace(run, name=group.name())
    main = _show_member(run.members[0], run, group, 0)
    for member in run.members[1:]:
        if member.role and main is not None:
            show_picture(main, Path(member.uri), member.title, member.role)
        elif _loaded(member) is None:
            above_pictures = sum(isinstance(node.layer(), QgsVectorLayer) for node in group.findLayers())
            _show_member(member, run, group, -1 if member.is_raster else above_pictures)
    if holds_candidates(main):
        _add_relief(main, group)
    if not group.children():
        group.parent().removeChildNode(group)
    if main is not None:
        name_source_on_show(main, run.source_on_show)
        events.shown.emit(main)


def name_source_on_show(layer: QgsMapLayer, source: str | None) -> None:
    """The styles of a result and of its coverage draw only the rows of that photo."""
    for other in QgsProject.instance().mapLayers().values():
        if other is layer or (file_of(other) is not None and file_of(other) == file_of(layer)):
            QgsExpressionContextUtils.setLayerVariable(other, SOURCE_VARIABLE, source)
            other.triggerRepaint()


def show_picture(beside: QgsMapLayer, path: Path, title: str, role: str) -> QgsRasterLayer:
    """In the one layer that the result `beside` has for that role, which is made on first use."""
    project = QgsProject.instance()
    owner = f"{role} of {beside.id()}"
    layers = project.layerTreeRoot().layerOrder()
    picture = next((layer for layer in layers if layer.customProperty(ROLE) == owner), None)
    if picture is not None:
        picture.setDataSource(str(path), title, "gdal", QgsDataProvider.ProviderOptions(), True)
        picture.triggerRepaint()
        return picture
    picture = open_raster(path, title)
    picture.setCustomProperty(ROLE, owner)
    node = project.layerTreeRoot().findLayer(beside)
    group = project.layerTreeRoot() if node is None else node.parent()
    at_the_bottom = node is None or (role == IMAGERY and group.customProperty(IS_OURS))
    _adopt(picture, group, -1 if at_the_bottom else group.children().index(node) + 1)
    return picture


def layer_in(file: Path, name: str) -> QgsVectorLayer | None:
    """The project's layer on that table of a GeoPackage."""
    return _loaded(Member(f"{file}{LAYER_MARK}{name}", ""))


def candidates_in(file: Path) -> QgsVectorLayer | None:
    return layer_in(file, "candidates")


def add_imagery(result: QgsVectorLayer) -> None:
    """Put the rasters that were searched under their result, where they are few, on the map, and not loaded yet."""
    record = Record(file_of(result))
    paths = {path for source in record.inputs if (path := record.imagery(source)) is not None}
    group = QgsProject.instance().layerTreeRoot().findLayer(result).parent()
    for path in sorted(paths) if len(paths) <= MOST_RASTERS_ADDED else ():
        if _loaded(Member(str(path), "")) is None:
            raster = open_raster(path, path.stem)
            if raster.isValid() and (not is_plain_image(raster) or (len(paths) == 1 and not is_on_earth(result))):
                _adopt(raster, group, -1)


def zoom_to_run(canvas: QgsMapCanvas, result_id: str) -> None:
    """To all that was searched."""
    if (result := QgsProject.instance().layerTreeRoot().findLayer(result_id)) is None:
        return
    extent, settings = QgsRectangle(), canvas.mapSettings()
    for node in result.parent().findLayers():
        if node.layer() is not None and node.layer().customProperty(IS_OURS):
            extent.combineExtentWith(settings.layerExtentToOutputExtent(node.layer(), node.layer().extent()))
    if not extent.isEmpty():
        canvas.setExtent(extent.scaled(1.05))
        canvas.refresh()


def _refresh(run: Run, show_now: bool) -> None:
    """A layer that is open on a file that has just been written again must not go on with the old rows."""
    pictures = [Path(member.uri).resolve() for member in run.members if member.is_raster and not member.role]
    for layer in QgsProject.instance().mapLayers().values():
        if file_of(layer) not in (*run.files, *pictures):
            continue
        layer.setCustomProperty(NAME_BEFORE_RUN, layer.name())
        if isinstance(layer, QgsVectorLayer):
            layer.reload()
            layer.updateExtents()
        else:  # its size may have changed too
            layer.setDataSource(layer.source(), layer.name(), "gdal", QgsDataProvider.ProviderOptions())
        layer.triggerRepaint()
    if show_now:
        show(run)


events = _Events()
events.written.connect(_refresh)
