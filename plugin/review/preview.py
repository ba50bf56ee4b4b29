"""The large picture of one candidate, with its scale, uncertainty and known object. Its box can be dragged."""

from __future__ import annotations

import math
from typing import Any, Callable

from qgis.core import QgsGeometry, QgsMapRendererSequentialJob, QgsPointXY, QgsRectangle
from qgis.PyQt.QtCore import QLineF, QPointF, QRectF, Qt, QTimer, pyqtSignal
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTransform
from qgis.PyQt.QtWidgets import QWidget

from ..layers import number_in
from ..resources import tr
from ..words import metres
from .chips import BACKGROUND, OUTLINE, as_polygon, render_job, to_screen
from .frame import Frame
from .ground import middle, reference_of
from .views import View

SURROUNDINGS = 2.2  # the shorter side of the picture, in sizes of the object
ZOOM_LIMITS = (1.1, 200.0)
GRIP_PX = 8
TURNING_ARM_PX = 22
LEAST_SIDE_PX = 4
LEAST_DRAG_PX = 3
UNCERTAINTY = QColor(255, 214, 0)
REFERENCE = QColor(0, 229, 255)


def round_length(at_most: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(at_most))
    return max(step * power for step in (1, 2, 5) if step == 1 or step * power <= at_most)


class Preview(QWidget):
    reshaped = pyqtSignal(QgsGeometry)  # the new outline, in the view's coordinates

    def __init__(self) -> None:
        super().__init__()
        self.view: View | None = None
        self.frame = Frame(QPointF(), 0, 0, 0)
        self.picture: tuple[QImage, QgsRectangle] | None = None
        self.empty_text = ""
        self._outline = QgsGeometry()
        self._centre = QgsPointXY()
        self._span = 1.0  # the picture's shorter side, in the view's units
        self._dragging: Callable[[QPointF], Frame] | None = None
        self._dragged: Frame | None = None
        self._pressed_at = QPointF()
        self._job: QgsMapRendererSequentialJob | None = None
        self._render_soon = QTimer(self)
        self._render_soon.setSingleShot(True)
        self._render_soon.timeout.connect(self._render)
        self.setMinimumSize(160, 120)
        self.setMouseTracking(True)
        self.setToolTip(tr("Drag the box to move it, a corner to resize it, the knob to turn it. The wheel zooms."))

    def show_view(self, view: View | None, stay: bool = False) -> None:
        """With `stay`, the picture does not move or zoom."""
        self._stop()
        self._outline = QgsGeometry() if view is None else view.outline()
        self.view = None if self._outline.isNull() else view
        self._dragging = self._dragged = None
        if not stay:
            self.picture = None
        if self.view is not None:
            self.frame = Frame.around(self._outline)
            if not stay:
                self._centre, self._span = middle(self._outline), SURROUNDINGS * self.view.size()
            self._render_soon.start()
        self.update()

    def _extent(self) -> QgsRectangle:
        step = self._span / min(self.width(), self.height())
        return QgsRectangle.fromCenterAndSize(self._centre, step * self.width(), step * self.height())

    def to_screen(self) -> QTransform:
        return to_screen(self._extent(), self.width())

    def _unit_px(self) -> float:
        return float(self.width() / self._extent().width())

    def _in_view(self, event: Any) -> QPointF:
        extent, scale = self._extent(), self._unit_px()
        at = event.position() if hasattr(event, "position") else event.pos()  # Qt 5's mouse events lack the first
        return QPointF(extent.xMinimum() + at.x() / scale, extent.yMaximum() - at.y() / scale)

    def _stop(self) -> None:
        self._render_soon.stop()
        if self._job is not None:
            self._job.finished.disconnect(self._take_picture)
            self._job.cancel()
            self._job = None

    def _render(self) -> None:
        self._stop()
        if self.view is not None:
            self._job = render_job(self.view, self._extent(), self.size() * self.devicePixelRatioF())
            self._job.finished.connect(self._take_picture)
            self._job.start()

    def _take_picture(self) -> None:
        if self._job is not None:
            self.picture = (self._job.renderedImage(), self._job.mapSettings().visibleExtent())
            self.update()

    def resizeEvent(self, event: Any) -> None:
        self._render_soon.start()

    def wheelEvent(self, event: Any) -> None:
        if self.view is not None:
            least, most = (limit * self.view.size() for limit in ZOOM_LIMITS)
            self._span = min(max(self._span * 0.8 ** (event.angleDelta().y() / 120), least), most)
            self._render_soon.start()
            self.update()

    def knob(self, frame: Frame) -> QPointF:
        return frame.point(0, frame.height / 2 + TURNING_ARM_PX / self._unit_px())

    def _grip_at(self, start: QPointF) -> tuple[Callable[[QPointF], Frame] | None, Qt.CursorShape]:
        """What a drag from there would do to the frame, and the cursor that says so."""
        if self.view is None or not self.view.can_edit:
            return None, Qt.CursorShape.ArrowCursor
        frame, unit_px = self.frame, self._unit_px()

        def is_near(point: QPointF) -> bool:
            return bool(QLineF(point, start).length() * unit_px <= GRIP_PX)

        if frame.width and is_near(self.knob(frame)):
            return frame.turned, Qt.CursorShape.PointingHandCursor
        near = [place for place, corner in enumerate(frame.corners()) if frame.width and is_near(corner)]
        if near:
            return lambda end: frame.resized(near[0], end, LEAST_SIDE_PX / unit_px), Qt.CursorShape.CrossCursor
        if is_near(frame.centre) or QPolygonF(frame.corners()).containsPoint(start, Qt.FillRule.OddEvenFill):
            return lambda end: frame.moved(end - start), Qt.CursorShape.SizeAllCursor
        return None, Qt.CursorShape.ArrowCursor

    def mousePressEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = self._in_view(event)
            self._dragging = self._grip_at(self._pressed_at)[0]

    def _follow(self, event: Any) -> None:
        """A click that slips by a pixel is no edit."""
        point = self._in_view(event)
        is_far = QLineF(self._pressed_at, point).length() * self._unit_px() >= LEAST_DRAG_PX
        if self._dragging is not None and (is_far or self._dragged is not None):
            self._dragged = self._dragging(point)
            self.update()

    def mouseMoveEvent(self, event: Any) -> None:
        if self._dragging is None:
            self.setCursor(self._grip_at(self._in_view(event))[1])
        self._follow(event)

    def mouseReleaseEvent(self, event: Any) -> None:
        self._follow(event)
        dragged, self._dragged, self._dragging = self._dragged, None, None
        if dragged is not None:
            self.reshaped.emit(self.frame.carry(self._outline, dragged))
            self.update()

    def paintEvent(self, event: Any) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), BACKGROUND)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.view is None:
            self._paint_text(painter, self.empty_text)
            return
        if self.picture is not None:
            image, extent = self.picture
            painter.drawImage(self.to_screen().mapRect(extent.toRectF()), image)
        if self.view.raster is None and not self.view.rasters():
            self._paint_text(painter, tr("The imagery is not where it was. Press I to find it."))
        frame = self._dragged or self.frame
        self._paint_position(painter, self.view, frame)
        self._paint_box(painter, frame, self.view.can_edit)
        self._paint_scale(painter, self.view.metres_per_unit())

    def _paint_text(self, painter: QPainter, text: str) -> None:
        painter.setPen(QColor("white"))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect().adjusted(12, 12, -12, -12), flags, text)

    def _paint_position(self, painter: QPainter, view: View, frame: Frame) -> None:
        centre = self.to_screen().map(frame.centre)
        error_m, unit_m = number_in(view.feature, "pos_err_m"), view.metres_per_unit()
        if error_m and unit_m:
            radius_px = error_m / unit_m * self._unit_px()
            if radius_px < self.width() + self.height():
                painter.setPen(QPen(UNCERTAINTY, 1, Qt.PenStyle.DashLine))
                painter.drawEllipse(centre, radius_px, radius_px)
        reference = reference_of(view.feature)
        if reference is not None and (place := view.place_of(reference)) is not None:
            mark = self.to_screen().map(place.toQPointF())
            painter.setPen(QPen(REFERENCE, 1))
            painter.drawLine(centre, mark)
            painter.setPen(QPen(REFERENCE, 2))
            for arm in (QPointF(5, 0), QPointF(0, 5)):
                painter.drawLine(mark - arm, mark + arm)

    def _box_colour(self) -> QColor:
        return OUTLINE

    def _paint_box(self, painter: QPainter, frame: Frame, has_grips: bool) -> None:
        screen = self.to_screen()
        painter.setPen(QPen(self._box_colour(), 1.5))
        if not frame.width:
            painter.drawEllipse(screen.map(frame.centre), GRIP_PX, GRIP_PX)
            return
        painter.drawPolygon(screen.map(as_polygon(self.frame.carry(self._outline, frame))))
        if has_grips:
            knob = screen.map(self.knob(frame))
            painter.drawLine(screen.map(frame.point(0, frame.height / 2)), knob)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(knob, 4, 4)
            for corner in map(screen.map, frame.corners()):
                painter.drawRect(QRectF(corner.x() - 3, corner.y() - 3, 6, 6))

    def _paint_scale(self, painter: QPainter, unit_m: float | None) -> None:
        pixel = (unit_m or 1) / self._unit_px()
        length = round_length(pixel * self.width() / 3)
        text = metres(length, digits=1) if unit_m else f"{length:g} px"
        bar = QRectF(10, self.height() - 12, length / pixel, 3)
        label = QRectF(bar.left(), bar.top() - painter.fontMetrics().height(), bar.width(), 0)
        label.setBottom(bar.top())
        label.setWidth(max(bar.width(), painter.fontMetrics().horizontalAdvance(text)))
        painter.fillRect(label.adjusted(-4, -1, 4, 7), QColor(0, 0, 0, 150))
        painter.fillRect(bar, QColor("white"))
        painter.setPen(QColor("white"))
        painter.drawText(label, Qt.AlignmentFlag.AlignCenter, text)
