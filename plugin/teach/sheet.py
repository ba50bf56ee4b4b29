"""A whole image with its boxes, to draw on. The chosen box is edited as in the review's large picture."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsGeometry, QgsPointXY, QgsRectangle
from qgis.PyQt.QtCore import QLineF, QPointF, QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QPainter, QPen

from ..review.chips import OUTLINE, as_polygon
from ..review.decisions import Candidate
from ..review.frame import Frame
from ..review.preview import GRIP_PX, LEAST_DRAG_PX, LEAST_SIDE_PX, UNCERTAINTY, Preview
from ..review.views import View
from .image import Box, Image

COLOURS = {"confirmed": QColor(0, 230, 118), "rejected": QColor(160, 160, 160), "unsure": UNCERTAINTY}
SHADE = QColor(0, 0, 0, 160)
MOST_NAMED = 60  # boxes in view; more names would hide the image
CLOSEST_PX = 16  # of the image, across the sheet


class Sheet(Preview):
    drawn = pyqtSignal(QgsRectangle)
    clicked = pyqtSignal(QgsPointXY)  # where there is no box
    chosen_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.image: Image | None = None
        self.chosen: Candidate | None = None
        self.boxes: list[Box] = []
        self._is_fitted = True
        self._is_panning = False
        self._drawn_to: QPointF | None = None
        self.setToolTip("")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_image(self, image: Image | None, stay: bool = False) -> None:
        """With `stay`, the picture does not move or zoom."""
        self.image, self.boxes, self._drawn_to, self._is_panning = image, [], None, False
        if not stay:
            self.picture = None
        if self._is_fitted or not stay:
            self.fit()
        self.choose(None)

    def choose(self, candidate: Candidate | None) -> None:
        """Also reads the boxes again."""
        self.chosen = candidate
        if self.image is None:
            self.show_view(None)
        else:
            self.show_view(self.image.view_of(candidate) if candidate else self.image.view, stay=True)
        self.chosen_changed.emit()

    def fit(self) -> None:
        self._is_fitted = True
        if self.image is not None:
            self._centre, self._span = self.image.extent.center(), self._whole_span(self.image.extent)
            self._show_moved()

    def _whole_span(self, extent: QgsRectangle) -> float:
        unit_px = min(self.width() / extent.width(), self.height() / extent.height())
        return float(min(self.width(), self.height()) / unit_px)

    def _show_moved(self) -> None:
        self._render_soon.start()
        self.update()

    def _render(self) -> None:
        super()._render()
        self.boxes = self.image.boxes_within(self._extent()) if self.image else []
        self.update()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._is_fitted:
            self.fit()

    def _pan(self, held: QPointF, event: Any) -> None:
        """Bring that place under the mouse."""
        self._centre = QgsPointXY(self._centre.toQPointF() + held - self._in_view(event))
        self._is_fitted = False
        self.update()

    def wheelEvent(self, event: Any) -> None:
        if self.image is None or self.image.view.raster is None:
            return
        held, extent = self._in_view(event), self.image.extent
        closest = CLOSEST_PX * extent.width() / self.image.view.raster.width()
        self._span = max(self._span * 0.8 ** (event.angleDelta().y() / 120), closest)
        self._pan(held, event)
        if self._span >= self._whole_span(extent):
            self.fit()
        self._show_moved()

    def _grip_at(self, start: QPointF) -> tuple[Any, Qt.CursorShape]:
        drag, cursor = super()._grip_at(start)
        return drag, Qt.CursorShape.CrossCursor if self.image and drag is None else cursor

    def mousePressEvent(self, event: Any) -> None:
        if self.image is None:
            return
        super().mousePressEvent(event)
        self._pressed_at = self._in_view(event)
        self._is_panning = event.button() != Qt.MouseButton.LeftButton
        self._drawn_to = None if self._is_panning or self._dragging else self._pressed_at

    def mouseDoubleClickEvent(self, event: Any) -> None:
        """Its first click has done the work."""

    def mouseMoveEvent(self, event: Any) -> None:
        if self._is_panning:
            self._pan(self._pressed_at, event)
        elif self._drawn_to is not None:
            self._drawn_to = self._in_view(event)
            self.update()
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: Any) -> None:
        if self._is_panning:
            self._is_panning = False
            self._pan(self._pressed_at, event)
            self._show_moved()
        elif self._drawn_to is not None:
            self._drawn_to = None
            self._end_stroke(self._pressed_at, self._in_view(event))
            self.update()
        else:
            super().mouseReleaseEvent(event)

    def _end_stroke(self, start: QPointF, end: QPointF) -> None:
        box, unit_px = QgsRectangle(QgsPointXY(start), QgsPointXY(end)), self._unit_px()
        if min(box.width(), box.height()) * unit_px >= LEAST_SIDE_PX:
            self.drawn.emit(box)
        elif QLineF(start, end).length() * unit_px <= 2 * LEAST_DRAG_PX:
            self._click(QgsPointXY(start))

    def _click(self, place: QgsPointXY) -> None:
        point, reach = QgsGeometry.fromPointXY(place), LEAST_DRAG_PX / self._unit_px()
        hit = [box for box in self.boxes if 0 <= box.outline.distance(point) <= reach]
        if hit:
            self.choose(min(hit, key=lambda box: box.outline.area()).candidate)
        else:
            self.clicked.emit(place)

    def _paint_position(self, painter: QPainter, view: View, frame: Frame) -> None:
        """Circles of uncertainty would only be in the way."""

    def _paint_box(self, painter: QPainter, frame: Frame, has_grips: bool) -> None:
        for box in self.boxes:
            self._paint_other(painter, box)
        if self._drawn_to is not None:
            painter.setPen(QPen(COLOURS["confirmed"], 1.5))
            painter.drawRect(self.to_screen().mapRect(QRectF(self._pressed_at, self._drawn_to).normalized()))
        if self.chosen is not None:
            super()._paint_box(painter, frame, has_grips)

    def _box_colour(self) -> QColor:
        return COLOURS.get(self.chosen.status, OUTLINE) if self.chosen else OUTLINE

    def _paint_other(self, painter: QPainter, box: Box) -> None:
        is_rejected, colour = box.candidate.status == "rejected", COLOURS.get(box.candidate.status, OUTLINE)
        outline = self.to_screen().map(as_polygon(box.outline))
        bounds = outline.boundingRect()
        style = Qt.PenStyle.DotLine if is_rejected else Qt.PenStyle.SolidLine
        for pen in (QPen(SHADE, 1.5 if is_rejected else 3.5), QPen(colour, 1.5, style)):  # green must show on green
            painter.setPen(pen)
            if max(bounds.width(), bounds.height()) < LEAST_SIDE_PX:
                painter.drawEllipse(bounds.center(), GRIP_PX / 2, GRIP_PX / 2)
            else:
                painter.drawPolygon(outline)
        if not is_rejected and len(self.boxes) <= MOST_NAMED:
            tag = QRectF(painter.fontMetrics().boundingRect(box.candidate.label)).adjusted(-2, 0, 2, 0)
            tag.moveTopLeft(bounds.bottomLeft() + QPointF(0, 4))
            painter.fillRect(tag, SHADE)
            painter.setPen(QColor("white"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, box.candidate.label)
