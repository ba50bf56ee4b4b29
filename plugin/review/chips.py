"""Pictures of candidates, rendered in the background and only for what is on the screen."""

from __future__ import annotations

from collections import OrderedDict, deque

from qgis.core import QgsGeometry, QgsMapRendererSequentialJob, QgsMapSettings, QgsProject, QgsRectangle
from qgis.PyQt.QtCore import QObject, QSize, QTimer, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPainter, QPixmap, QPolygonF, QTransform

from .decisions import Decisions
from .ground import middle
from .views import View

CHIP_PX = 84
SURROUNDINGS = 2.2  # the side of a chip, in sizes of its object
KEPT = 1500
WAITING = 200  # what was scrolled past drops out
AT_ONCE = 2
BACKGROUND = QColor(40, 40, 40)
OUTLINE = QColor(255, 0, 170)


def render_job(view: View, extent: QgsRectangle, size: QSize) -> QgsMapRendererSequentialJob:
    """Not yet started. Keep the view for as long as the job, since it holds the raster."""
    settings = QgsMapSettings()
    settings.setDestinationCrs(view.crs)
    settings.setTransformContext(QgsProject.instance().transformContext())
    settings.setLayers(view.rasters())
    settings.setOutputSize(size)
    settings.setBackgroundColor(BACKGROUND)
    settings.setExtent(extent)
    return QgsMapRendererSequentialJob(settings)


def to_screen(extent: QgsRectangle, width_px: float) -> QTransform:
    """From a view's coordinates to the pixels of a picture of that extent."""
    scale = width_px / extent.width()
    return QTransform(scale, 0, 0, -scale, -scale * extent.xMinimum(), scale * extent.yMaximum())


def as_polygon(outline: QgsGeometry) -> QPolygonF:
    return QPolygonF([vertex.toQPointF() for vertex in outline.vertices()])


class Chips(QObject):
    ready = pyqtSignal()

    def __init__(self, decisions: Decisions) -> None:
        super().__init__()
        self._decisions = decisions
        self._done: OrderedDict[int, QPixmap] = OrderedDict()
        self._waiting: deque[int] = deque(maxlen=WAITING)
        self._jobs: dict[int, tuple[QgsMapRendererSequentialJob, View]] = {}
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._go_on)

    def get(self, feature_id: int) -> QPixmap | None:
        """None while it is being made."""
        if feature_id in self._done:
            self._done.move_to_end(feature_id)
            return self._done[feature_id]
        if feature_id not in self._jobs and feature_id not in self._waiting:
            self._waiting.append(feature_id)
            self._timer.start()
        return None

    def forget(self, feature_id: int) -> None:
        self._done.pop(feature_id, None)
        if feature_id in self._jobs:
            self._jobs[feature_id][0].cancel()
            del self._jobs[feature_id]

    def stop(self) -> None:
        self._waiting.clear()
        for feature_id in list(self._jobs):
            self.forget(feature_id)
        self._timer.stop()

    def _go_on(self) -> None:
        for feature_id in [key for key, (job, _) in self._jobs.items() if not job.isActive()]:
            self._finish(feature_id)
        while self._waiting and len(self._jobs) < AT_ONCE:
            self._start(self._waiting.popleft())

    def _start(self, feature_id: int) -> None:
        view = self._decisions.imagery.view(self._decisions.layer.getFeature(feature_id))
        if view.outline().isNull():
            self._done[feature_id] = QPixmap()
            return
        side = SURROUNDINGS * view.size()
        extent = QgsRectangle.fromCenterAndSize(middle(view.outline()), side, side)
        job = render_job(view, extent, QSize(CHIP_PX, CHIP_PX))
        job.finished.connect(self._timer.start)
        self._jobs[feature_id] = (job, view)
        job.start()

    def _finish(self, feature_id: int) -> None:
        job, view = self._jobs.pop(feature_id)
        picture = QPixmap.fromImage(job.renderedImage())
        painter = QPainter(picture)
        painter.setOpacity(0.6)
        painter.setPen(OUTLINE)
        painter.drawPolygon(to_screen(job.mapSettings().extent(), CHIP_PX).map(as_polygon(view.outline())))
        painter.end()
        self._done[feature_id] = picture
        if len(self._done) > KEPT:
            self._done.popitem(last=False)
        self.ready.emit()
