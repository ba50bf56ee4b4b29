"""Fetch parts of an XYZ, WMS or WMTS layer through QGIS. What does not load stays transparent, and so unsearched."""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring  # XML is only written here  # nosec B405

from qgis.core import (
    QgsDistanceArea,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRasterBlockFeedback,
    QgsRectangle,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QImage

from ..plugin.child import Cancelled
from ..plugin.resources import tr
from .sources import DetachedRaster, copy_failed

BLOCK_PX = 1024
MAX_BLOCKS = 10_000
MARGIN_PX = 64  # around an area, so that an object on its edge is seen whole
FAST_PNG = 80
HALF_WEB_MERCATOR = 20037508.342789244


@dataclass(frozen=True)
class WebRequest:
    """The places to fetch, in the layer's CRS: areas to search, or else labels to cut chips around."""

    raster: DetachedRaster
    places: list[QgsGeometry]
    are_labels: bool


@dataclass(frozen=True)
class _Window:
    """A rectangle of whole pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def within_block(self, column: int, row: int) -> _Window:
        return _Window(
            max(self.left, column * BLOCK_PX),
            max(self.top, row * BLOCK_PX),
            min(self.right, (column + 1) * BLOCK_PX),
            min(self.bottom, (row + 1) * BLOCK_PX),
        )


def _around(*windows: _Window) -> _Window:
    return _Window(
        min(window.left for window in windows),
        min(window.top for window in windows),
        max(window.right for window in windows),
        max(window.bottom for window in windows),
    )


class _Lattice:
    """The pixels of the layer's own tiles, so that nothing is resampled. `step` is in the layer's units."""

    def __init__(self, raster: DetachedRaster, step: float) -> None:
        self.step = step
        if raster.crs.authid() == "EPSG:3857":
            self._west, self._north = -HALF_WEB_MERCATOR, HALF_WEB_MERCATOR
        else:
            self._west, self._north = raster.provider.extent().xMinimum(), raster.provider.extent().yMaximum()

    def window(self, box: QgsRectangle) -> _Window:
        return _Window(
            math.floor((box.xMinimum() - self._west) / self.step),
            math.floor((self._north - box.yMaximum()) / self.step),
            math.ceil((box.xMaximum() - self._west) / self.step),
            math.ceil((self._north - box.yMinimum()) / self.step),
        )

    def on_map(self, window: _Window) -> QgsRectangle:
        return QgsRectangle(
            self._west + window.left * self.step,
            self._north - window.bottom * self.step,
            self._west + window.right * self.step,
            self._north - window.top * self.step,
        )


def _resolution(raster: DetachedRaster, near: QgsPointXY, gsd_m: float | None) -> float:
    """In the layer's units: the coarsest of its zoom levels that is fine enough, or else the finest."""
    levels = sorted(raster.provider.nativeResolutions())
    if gsd_m is None:
        if not levels:
            raise QgsProcessingException(
                tr("{layer} has no pixel size of its own. Give one under Advanced.").format(layer=raster.name)
            )
        return float(levels[0])
    ruler = QgsDistanceArea()
    ruler.setSourceCrs(raster.crs, raster.transforms)
    ruler.setEllipsoid("WGS84")
    step = 1e-5 if raster.crs.isGeographic() else 1.0
    wanted = gsd_m * step / ruler.measureLine(near, QgsPointXY(near.x(), near.y() + step))
    if not levels:
        return float(wanted)
    return float(max((level for level in levels if level <= 1.02 * wanted), default=levels[0]))


def _windows_to_fetch(areas: list[QgsGeometry], lattice: _Lattice) -> dict[str, _Window]:
    """By the name of its file, the part of each block that the areas touch."""
    wanted: dict[str, _Window] = {}
    for area in areas:
        whole = lattice.window(area.boundingBox())
        columns = range(whole.left // BLOCK_PX, math.ceil(whole.right / BLOCK_PX))
        rows = range(whole.top // BLOCK_PX, math.ceil(whole.bottom / BLOCK_PX))
        if len(wanted) + len(columns) * len(rows) > MAX_BLOCKS:
            raise QgsProcessingException(
                tr(
                    "That is over the limit of 10 Gpx from a web layer. Choose a smaller extent, or a larger pixel "
                    "size."
                )
            )
        for row, column in product(rows, columns):
            part = whole.within_block(column, row)
            if area.intersects(lattice.on_map(part)):
                name = f"{column}_{row}.png"
                wanted[name] = _around(part, wanted.get(name, part))
    return wanted


def _write_mosaic(path: Path, raster: DetachedRaster, lattice: _Lattice, files: dict[str, _Window]) -> None:
    whole = _around(*files.values())
    box, step = lattice.on_map(whole), lattice.step
    root = Element("VRTDataset", rasterXSize=str(whole.size[0]), rasterYSize=str(whole.size[1]))
    SubElement(root, "SRS").text = raster.crs.toWkt()
    SubElement(root, "GeoTransform").text = f"{box.xMinimum()!r}, {step!r}, 0, {box.yMaximum()!r}, 0, {-step!r}"
    for number, colour in enumerate(("Red", "Green", "Blue", "Alpha"), 1):
        band = SubElement(root, "VRTRasterBand", dataType="Byte", band=str(number))
        SubElement(band, "ColorInterp").text = colour
        for name, window in files.items():
            size = {"xSize": str(window.size[0]), "ySize": str(window.size[1])}
            source = SubElement(band, "SimpleSource")
            SubElement(source, "SourceFilename", relativeToVRT="1").text = name
            SubElement(source, "SourceBand").text = str(number)
            SubElement(source, "SrcRect", size, xOff="0", yOff="0")
            SubElement(source, "DstRect", size, xOff=str(window.left - whole.left), yOff=str(window.top - whole.top))
    path.write_bytes(tostring(root))


def _download(
    raster: DetachedRaster, lattice: _Lattice, wanted: dict[str, _Window], folder: Path, feedback: QgsProcessingFeedback
) -> tuple[dict[str, _Window], int]:
    """The files that were written, and how many of their pixels hold imagery."""
    loading = QgsRasterBlockFeedback()
    feedback.canceled.connect(loading.cancel, Qt.ConnectionType.DirectConnection)
    feedback.pushInfo(tr("Fetching {layer}.").format(layer=raster.name))
    written = {}
    loaded_px = 0
    for name, window in wanted.items():
        block = raster.provider.block(1, lattice.on_map(window), *window.size, loading)
        image = block.image().convertToFormat(QImage.Format.Format_RGBA8888)
        if feedback.isCanceled():
            raise Cancelled
        if not image.isNull():
            alphas = image.constBits().asstring(image.sizeInBytes())[3::4]
            loaded_px += len(alphas) - alphas.count(0)
            if not image.save(str(folder / name), "PNG", FAST_PNG):
                raise copy_failed(raster.name)
            written[name] = window
        feedback.setProgress(100 * len(written) / len(wanted))
    return written, loaded_px


def fetch(request: WebRequest, gsd_m: float | None, chip_px: int, parent: Path, feedback: QgsProcessingFeedback) -> str:
    """Writes the imagery in a folder below `parent`, and returns the path of its mosaic."""
    raster = request.raster
    step = _resolution(raster, request.places[0].boundingBox().center(), gsd_m)
    if request.are_labels:
        half_chip = step * (chip_px / 2 + 2)
        areas = [QgsGeometry.fromRect(place.boundingBox().buffered(half_chip)) for place in request.places]
    else:
        areas = [place.buffer(step * MARGIN_PX, 2) for place in request.places]
    lattice = _Lattice(raster, step)
    wanted = _windows_to_fetch(areas, lattice)
    identity = repr((raster.provider.dataSourceUri(), step, wanted))
    folder = parent / hashlib.sha256(identity.encode()).hexdigest()[:8]
    folder.mkdir(parents=True, exist_ok=True)
    written, loaded_px = _download(raster, lattice, wanted, folder, feedback)
    if not loaded_px:
        raise QgsProcessingException(
            tr("Nothing of {layer} loaded there. Check the network, the extent and the pixel size.").format(
                layer=raster.name
            )
        )
    if missing := 1 - loaded_px / sum(math.prod(window.size) for window in wanted.values()):
        warning = tr(
            "{share:.1%} of {layer} did not load or is empty. That part is NOT searched, and is left out of the "
            "coverage."
        )
        feedback.pushWarning(warning.format(share=missing, layer=raster.name))
    _write_mosaic(folder / "web.vrt", raster, lattice, written)
    return str(folder / "web.vrt")
