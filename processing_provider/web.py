"""Fetch parts of an XYZ, WMS or WMTS layer through QGIS. What does not load stays transparent, and so unsearched."""

from __future__ import annotations

import math
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring  # XML is only written here  # nosec B405

from qgis.core import (
    QgsDistanceArea,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProject,
    QgsRasterBlockFeedback,
    QgsRasterLayer,
    QgsRectangle,
)  # fmt: skip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QImage

from ..plugin.child import Cancelled
from ..plugin.resources import tr

BLOCK_PX = 1024
MAX_BLOCKS = 10_000
FAST_PNG = 80


def is_web(layer: QgsRasterLayer) -> bool:
    return layer.providerType() in ("wms", "arcgismapserver")


def resolution(layer: QgsRasterLayer, near: QgsPointXY, gsd_m: float | None) -> float:
    """In the layer's units: the coarsest of its zoom levels that is fine enough, or else the finest."""
    levels = sorted(layer.dataProvider().nativeResolutions())
    if gsd_m is None:
        if not levels:
            raise QgsProcessingException(
                tr("{layer} has no pixel size of its own. Give one under Advanced.").format(layer=layer.name())
            )
        return float(levels[0])
    ruler, step = QgsDistanceArea(), 1e-5 if layer.crs().isGeographic() else 1.0
    ruler.setSourceCrs(layer.crs(), QgsProject.instance().transformContext())
    ruler.setEllipsoid("WGS84")
    wanted = gsd_m * step / ruler.measureLine(near, QgsPointXY(near.x(), near.y() + step))
    return float(max((level for level in levels if level <= 1.02 * wanted), default=levels[0] if levels else wanted))


def _write_mosaic(
    path: Path, layer: QgsRasterLayer, corner: QgsPointXY, step: float, blocks: dict[str, tuple[int, int, int, int]]
) -> None:
    width, height = (max(block[axis] + block[axis + 2] for block in blocks.values()) for axis in (0, 1))
    root = Element("VRTDataset", rasterXSize=str(width), rasterYSize=str(height))
    SubElement(root, "SRS").text = layer.crs().toWkt()
    SubElement(root, "GeoTransform").text = f"{corner.x()!r}, {step!r}, 0, {corner.y()!r}, 0, {-step!r}"
    for number, colour in enumerate(("Red", "Green", "Blue", "Alpha"), 1):
        band = SubElement(root, "VRTRasterBand", dataType="Byte", band=str(number))
        SubElement(band, "ColorInterp").text = colour
        for name, block in blocks.items():
            source, place = (
                SubElement(band, "SimpleSource"),
                dict(zip(("xOff", "yOff", "xSize", "ySize"), map(str, block))),
            )
            SubElement(source, "SourceFilename", relativeToVRT="1").text = name
            SubElement(source, "SourceBand").text = str(number)
            SubElement(source, "SrcRect", {**place, "xOff": "0", "yOff": "0"})
            SubElement(source, "DstRect", place)
    path.write_bytes(tostring(root))


def fetch(
    layer: QgsRasterLayer, areas: list[QgsGeometry], step: float, folder: Path, feedback: QgsProcessingFeedback
) -> str:
    """`areas` and `step` are in the layer's CRS. The pixels lie on the lattice of the layer's own tiles."""
    provider, world = layer.dataProvider().clone(), layer.extent()
    west, north = (
        (-20037508.342789244, 20037508.342789244)
        if layer.crs().authid() == "EPSG:3857"
        else (world.xMinimum(), world.yMaximum())
    )

    def pixels(box: QgsRectangle) -> tuple[int, int, int, int]:
        x0, y0, x1, y1 = (
            v / step
            for v in (box.xMinimum() - west, north - box.yMaximum(), box.xMaximum() - west, north - box.yMinimum())
        )
        return math.floor(x0), math.floor(y0), math.ceil(x1), math.ceil(y1)

    def on_map(x0: int, y0: int, x1: int, y1: int) -> QgsRectangle:
        return QgsRectangle(west + x0 * step, north - y1 * step, west + x1 * step, north - y0 * step)

    wanted: dict[tuple[int, int], tuple[int, int, int, int]] = {}
    for area in areas:
        x0, y0, x1, y1 = pixels(area.boundingBox())
        columns, rows = (range(low // BLOCK_PX, -(-high // BLOCK_PX)) for low, high in ((x0, x1), (y0, y1)))
        if len(wanted) + len(columns) * len(rows) > MAX_BLOCKS:
            raise QgsProcessingException(
                tr(
                    "That is over the limit of 10 Gpx from a web layer. Choose a smaller extent, or a larger pixel "
                    "size."
                )
            )
        for column, row in ((column, row) for row in rows for column in columns):
            part = (
                max(x0, column * BLOCK_PX),
                max(y0, row * BLOCK_PX),
                min(x1, (column + 1) * BLOCK_PX),
                min(y1, (row + 1) * BLOCK_PX),
            )
            if area.intersects(on_map(*part)):
                had = wanted.get((column, row), part)
                wanted[column, row] = (
                    min(had[0], part[0]),
                    min(had[1], part[1]),
                    max(had[2], part[2]),
                    max(had[3], part[3]),
                )
    left, top = (min((part[axis] for part in wanted.values()), default=0) for axis in (0, 1))
    folder.mkdir(parents=True, exist_ok=True)
    blocks, asked, missing, loading = {}, 0, 0, QgsRasterBlockFeedback()
    feedback.canceled.connect(loading.cancel, Qt.ConnectionType.DirectConnection)
    feedback.pushInfo(tr("Fetching {layer}.").format(layer=layer.name()))
    for (column, row), (x0, y0, x1, y1) in wanted.items():
        image = (
            provider.block(1, on_map(x0, y0, x1, y1), x1 - x0, y1 - y0, loading)
            .image()
            .convertToFormat(QImage.Format.Format_RGBA8888)
        )
        if feedback.isCanceled():
            raise Cancelled
        asked += (x1 - x0) * (y1 - y0)
        missing += (
            (x1 - x0) * (y1 - y0) if image.isNull() else image.constBits().asstring(image.sizeInBytes())[3::4].count(0)
        )
        if not image.isNull():
            if not image.save(str(folder / f"{column}_{row}.png"), "PNG", FAST_PNG):
                raise QgsProcessingException(tr("Cannot copy {layer} for the engine.").format(layer=layer.name()))
            blocks[f"{column}_{row}.png"] = (x0 - left, y0 - top, x1 - x0, y1 - y0)
        feedback.setProgress(100 * len(blocks) / len(wanted))
    if missing == asked:
        raise QgsProcessingException(
            tr("Nothing of {layer} loaded there. Check the network, the extent and the pixel size.").format(
                layer=layer.name()
            )
        )
    if missing:
        warning = tr(
            "{share:.1%} of {layer} did not load or is empty. That part is NOT searched, and is left out of the "
            "coverage."
        )
        feedback.pushWarning(warning.format(share=missing / asked, layer=layer.name()))
    _write_mosaic(folder / "web.vrt", layer, QgsPointXY(west + left * step, north - top * step), step, blocks)
    return str(folder / "web.vrt")
