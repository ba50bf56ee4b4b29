"""A QGIS project that shows some layers in their stored styles."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring  # XML is only written here  # nosec B405

from defusedxml.ElementTree import fromstring
from pyproj import CRS


@dataclass(frozen=True)
class Shown:
    title: str
    source: str  # relative to the project
    qml: str | None = None  # None for a raster


def _crs(parent: Element, name: str, crs: CRS) -> None:
    system = SubElement(SubElement(parent, name), "spatialrefsys")
    SubElement(system, "wkt").text, SubElement(system, "authid").text = crs.to_wkt(), ":".join(crs.to_authority())


def write_project(path: Path, layers: list[Shown], crs: CRS, bounds: tuple[float, ...]) -> None:
    """The first layer is drawn on top."""
    root = Element("qgis", version="3.34.0", projectname=path.stem)
    _crs(root, "projectCrs", crs)
    SubElement(SubElement(SubElement(root, "properties"), "SpatialRefSys"), "ProjectionsEnabled", type="int").text = "1"
    tree, listed, canvas = (
        SubElement(root, "layer-tree-group"),
        SubElement(root, "projectlayers"),
        SubElement(root, "mapcanvas", name="theMapCanvas"),
    )
    extent = SubElement(canvas, "extent")
    for name, value in zip(("xmin", "ymin", "xmax", "ymax"), bounds, strict=True):
        SubElement(extent, name).text = str(value)
    _crs(canvas, "destinationsrs", crs)
    for index, layer in enumerate(layers):
        identity, provider = f"bathyscope_layer_{index}", "ogr" if layer.qml else "gdal"
        SubElement(tree, "layer-tree-layer", id=identity, name=layer.title, checked="Qt::Checked", expanded="0")
        element = fromstring(layer.qml) if layer.qml else Element("qgis")
        element.tag, element.attrib = (
            "maplayer",
            {"type": "vector" if layer.qml else "raster", "labelsEnabled": element.get("labelsEnabled", "0")},
        )
        for name, text in (
            ("id", identity),
            ("datasource", f"./{layer.source}"),
            ("layername", layer.title),
            ("provider", provider),
        ):
            SubElement(element, name).text = text
        _crs(element, "srs", crs)
        listed.append(element)
    path.write_bytes(tostring(root, "utf-8", xml_declaration=True))
