"""A QGIS project that shows some layers in their stored styles."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring  # XML is only written here  # nosec B405

from defusedxml.ElementTree import fromstring
from pyproj import CRS


@dataclass(frozen=True)
class ProjectLayer:
    title: str
    source: str  # relative to the project
    qml: str | None = None  # None for a raster
    crs: CRS | None = None  # None for the project's


def _add_texts(parent: Element, **texts: object) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = str(text)


def _add_crs(parent: Element, name: str, crs: CRS) -> None:
    system = SubElement(SubElement(parent, name), "spatialrefsys")
    _add_texts(system, wkt=crs.to_wkt(), authid=":".join(crs.to_authority()))


def _map_layer(layer: ProjectLayer, identity: str, crs: CRS) -> Element:
    """A project holds a layer's style as a QML file does, with the layer's source added."""
    element = Element("maplayer", type="vector" if layer.qml else "raster")
    if layer.qml:
        style = fromstring(layer.qml)
        element.set("labelsEnabled", style.get("labelsEnabled", "0"))
        element.extend(style)
    provider = "ogr" if layer.qml else "gdal"
    _add_texts(element, id=identity, datasource=f"./{layer.source}", layername=layer.title, provider=provider)
    _add_crs(element, "srs", layer.crs or crs)
    return element


def write_project(path: Path, layers: Sequence[ProjectLayer], crs: CRS, bounds: tuple[float, ...]) -> None:
    """The first layer is drawn on top."""
    root = Element("qgis", version="3.34.0", projectname=path.stem)
    _add_crs(root, "projectCrs", crs)
    SubElement(SubElement(SubElement(root, "properties"), "SpatialRefSys"), "ProjectionsEnabled", type="int").text = "1"
    canvas = SubElement(root, "mapcanvas", name="theMapCanvas")
    west, south, east, north = bounds
    _add_texts(SubElement(canvas, "extent"), xmin=west, ymin=south, xmax=east, ymax=north)
    _add_crs(canvas, "destinationsrs", crs)
    tree = SubElement(root, "layer-tree-group")
    listed = SubElement(root, "projectlayers")
    for index, layer in enumerate(layers):
        identity = f"bathyscope_layer_{index}"
        SubElement(tree, "layer-tree-layer", id=identity, name=layer.title, checked="Qt::Checked", expanded="0")
        listed.append(_map_layer(layer, identity, crs))
    path.write_bytes(tostring(root, "utf-8", xml_declaration=True))
