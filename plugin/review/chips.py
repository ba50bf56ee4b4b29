"""Small pictures of candidates, rendered in the background and only for what is on the screen."""

from __future__ import annotations

from collections import OrderedDict, deque
from typing import Any

from qgis.core import (
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProject,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QObject, QRectF, QSize, QTimer, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPainter, QPixmap

from .imagery import Imagery, pixel_box, value

CHIP_PX = 128
KEPT, WAITING, AT_ONCE = 1500, 120, 2


class Chips(QObject):
    ready = pyqtSignal()

    def __init__(self, layer: QgsVectorLayer) -> None:
        super().__init__()
        self._layer, self.imagery = layer, Imagery(layer)
        self._done: OrderedDict[int, QPixmap] = OrderedDict()
        self._waiting: deque[int] = deque(maxlen=WAITING)  # what was scrolled past drops out
        self._jobs: dict[int, tuple[Any, ...]] = {}
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._go_on)

    def get(self, identity: int) -> QPixmap | None:
        if identity in self._done:
            self._done.move_to_end(identity)
            return self._done[identity]
        if identity not in self._jobs and identity not in self._waiting:
            self._waiting.append(identity)
            self._timer.start(0)
        return None

    def stop(self) -> None:
        self._waiting.clear()
        for job, *_ in self._jobs.values():
            job.cancel()
        self._jobs.clear()
        self._timer.stop()

    def _go_on(self) -> None:
        for identity in [identity for identity, (job, *_) in self._jobs.items() if not job.isActive()]:
            self._finish(identity)
        while self._waiting and len(self._jobs) < AT_ONCE:
            self._start(self._waiting.pop())

    def _start(self, identity: int) -> None:
        feature = self._layer.getFeature(identity)
        raster, settings = self.imagery.raster(value(feature, "source")), QgsMapSettings()
        box = pixel_box(feature, raster)
        if box is None:
            box = feature.geometry().boundingBox()
            settings.setDestinationCrs(self._layer.crs())
            settings.setTransformContext(QgsProject.instance().transformContext())
        shown = [
            layer
            for layer in QgsProject.instance().layerTreeRoot().checkedLayers()
            if isinstance(layer, QgsRasterLayer)
        ]
        metre = 1e-5 if settings.destinationCrs().isGeographic() else 1.0
        half = 1.25 * (max(box.width(), box.height()) or float(value(feature, "length_m") or 10) * metre)
        settings.setLayers(shown if raster is None else [raster])
        settings.setOutputSize(QSize(CHIP_PX, CHIP_PX))
        settings.setBackgroundColor(QColor(40, 40, 40))
        settings.setExtent(QgsRectangle.fromCenterAndSize(box.center(), 2 * half, 2 * half))
        job = QgsMapRendererSequentialJob(settings)
        job.finished.connect(lambda: self._timer.start(0))
        self._jobs[identity] = (job, box.width() / half / 2, box.height() / half / 2, raster)
        job.start()

    def _finish(self, identity: int) -> None:
        job, width, height, _ = self._jobs.pop(identity)
        picture = QPixmap.fromImage(job.renderedImage())
        painter = QPainter(picture)
        painter.setPen(QColor(255, 0, 170, 150))
        painter.drawRect(
            QRectF(*(CHIP_PX * side for side in ((1 - width) / 2, (1 - height) / 2, width, height))).adjusted(
                -2, -2, 2, 2
            )
        )
        painter.end()
        self._done[identity] = picture
        if len(self._done) > KEPT:
            self._done.popitem(last=False)
        self.ready.emit()
