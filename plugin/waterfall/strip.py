"""The scrolling picture of a line. Only the part on the screen is ever read."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from qgis.core import QgsRasterLayer, QgsRectangle
from qgis.PyQt.QtCore import QPointF, QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPen, qRgb
from qgis.PyQt.QtWidgets import QAbstractScrollArea

from ..review.chips import BACKGROUND, OUTLINE
from ..review.preview import UNCERTAINTY, round_length
from ..words import metres
from .line import Line, Pixel

MOST_ZOOM = 16.0
LEAST_RADIUS_PX = 10
LEAST_DRAG_PX = 4
# How fast red, green and blue rise with the echo, as exponents.
PALETTES = {"grey": (1.0, 1.0, 1.0), "amber": (0.6, 1.1, 3.0), "inverted": (1.0, 1.0, 1.0)}


class Mark(NamedTuple):
    """A candidate in this line."""

    pixel: Pixel
    length_m: float
    name: str


def colour_table(palette: str, gain_db: float) -> list[int]:
    table = []
    for level in range(256):
        echo = min(1.0, level / 255 * 10 ** (gain_db / 20))
        brightness = 1 - echo if palette == "inverted" else echo
        table.append(qRgb(*(round(255 * brightness**exponent) for exponent in PALETTES[palette])))
    return table


class Strip(QAbstractScrollArea):
    """A metre along the track is as long as a metre of slant range."""

    clicked = pyqtSignal(object)  # a Pixel
    dragged = pyqtSignal(object, object)  # from one Pixel to another
    hovered = pyqtSignal(object)
    scrolled = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.line: Line | None = None
        self.marks: dict[int, Mark] = {}  # by feature id
        self.current_id: int | None = None
        self.drags_a_box = False
        self.drag: tuple[Pixel, Pixel] | None = None
        self.raster: QgsRasterLayer | None = None
        self._colours = colour_table("grey", 0)
        self._zoom = 1.0
        self._pressed_at: QPointF | None = None
        self._centre = Pixel(0, 0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def show_line(self, line: Line | None, raster: QgsRasterLayer | None) -> None:
        self.line, self.raster = line, raster
        self.marks, self.drag, self._pressed_at = {}, None, None
        self._fit_scroll_bars()
        self.centre_on(Pixel(line.nadir_px if line else 0, 0))

    def set_colours(self, palette: str, gain_db: float) -> None:
        self._colours = colour_table(palette, gain_db)
        self.viewport().update()

    def _scale(self) -> tuple[float, float]:
        """The screen's pixels in a column, and in a row."""
        if self.line is None:
            return 1.0, 1.0
        across = self._zoom * max(1, self.viewport().width()) / (2 * self.line.nadir_px)
        return across, across * self.line.step_m / self.line.sample_m

    def on_screen(self, pixel: Pixel) -> QPointF:
        across, along = self._scale()
        left, top = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return QPointF(pixel.column * across - left, pixel.row * along - top)

    def pixel_at(self, point: QPointF) -> Pixel:
        across, along = self._scale()
        left, top = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return Pixel((point.x() + left) / across, (point.y() + top) / along)

    def middle(self) -> Pixel:
        return self.pixel_at(QRectF(self.viewport().rect()).center())

    def _fit_scroll_bars(self) -> None:
        across, along = self._scale()
        columns, rows = (2 * self.line.nadir_px, self.line.rows) if self.line else (0, 0)
        for bar, whole, shown in (
            (self.horizontalScrollBar(), columns * across, self.viewport().width()),
            (self.verticalScrollBar(), rows * along, self.viewport().height()),
        ):
            bar.setRange(0, max(0, round(whole - shown)))
            bar.setPageStep(shown)
            bar.setSingleStep(20)

    def _put(self, pixel: Pixel, point: QPointF) -> None:
        across, along = self._scale()
        self.horizontalScrollBar().setValue(round(pixel.column * across - point.x()))
        self.verticalScrollBar().setValue(round(pixel.row * along - point.y()))
        self.scrollContentsBy(0, 0)

    def centre_on(self, pixel: Pixel) -> None:
        self._put(pixel, QRectF(self.viewport().rect()).center())
        self._centre = pixel

    def zoom_by(self, factor: float, point: QPointF | None = None) -> None:
        """What lies at that point of the screen stays there. Default: the middle."""
        point = QRectF(self.viewport().rect()).center() if point is None else point
        fixed = self.pixel_at(point)
        self._zoom = min(max(self._zoom * factor, 1.0), MOST_ZOOM)
        self._fit_scroll_bars()
        self._put(fixed, point)

    def _radius_px(self, mark: Mark) -> float:
        metre_px = self._scale()[0] / self.line.sample_m if self.line else 0
        return max(LEAST_RADIUS_PX, 0.55 * mark.length_m * metre_px)

    def mark_at(self, pixel: Pixel) -> int | None:
        """The feature id of the nearest candidate whose ring holds the pixel."""
        offsets = {key: self.on_screen(mark.pixel) - self.on_screen(pixel) for key, mark in self.marks.items()}
        distances = {key: math.hypot(offset.x(), offset.y()) for key, offset in offsets.items()}
        inside = [key for key, distance in distances.items() if distance <= self._radius_px(self.marks[key])]
        return min(inside, key=distances.__getitem__, default=None)

    def resizeEvent(self, event: Any) -> None:
        centre = self._centre
        self._fit_scroll_bars()
        self.centre_on(centre)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._centre = self.middle()
        self.viewport().update()
        self.scrolled.emit()

    def wheelEvent(self, event: Any) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: Any) -> None:
        if self.line is not None and event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at, self.drag = QPointF(event.pos()), None

    def mouseMoveEvent(self, event: Any) -> None:
        point = QPointF(event.pos())
        if self._pressed_at is not None and (point - self._pressed_at).manhattanLength() >= LEAST_DRAG_PX:
            self.drag = (self.drag[0] if self.drag else self.pixel_at(self._pressed_at), self.pixel_at(point))
            self.viewport().update()
        elif self.line is not None:
            self.hovered.emit(self.pixel_at(point))

    def mouseReleaseEvent(self, event: Any) -> None:
        if self._pressed_at is None:
            return
        self.mouseMoveEvent(event)
        self._pressed_at = None
        if self.drag is None:
            self.clicked.emit(self.pixel_at(QPointF(event.pos())))
        else:
            self.dragged.emit(*self.drag)
        self.viewport().update()

    def paintEvent(self, event: Any) -> None:
        painter = QPainter(self.viewport())
        painter.fillRect(self.viewport().rect(), BACKGROUND)
        if self.line is None or self.raster is None:
            return
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
        self._paint_echoes(painter, self.raster)
        self._paint_ranges(painter, self.line)
        for feature_id, mark in self.marks.items():
            centre, radius = self.on_screen(mark.pixel), self._radius_px(mark)
            painter.setPen(QPen(OUTLINE, 2.5 if feature_id == self.current_id else 1))
            painter.drawEllipse(centre, radius, radius)
            name_px = painter.fontMetrics().horizontalAdvance(mark.name) + 4
            fits_right = centre.x() + radius + 4 + name_px <= self.viewport().width()
            _write_on_dark(painter, centre + QPointF(radius + 4 if fits_right else -radius - 4 - name_px, 0), mark.name)
        if self.drag is not None:
            start, end = map(self.on_screen, self.drag)
            painter.setPen(QPen(UNCERTAINTY, 2))
            if self.drags_a_box:
                painter.drawRect(QRectF(start, end))
            else:
                painter.drawLine(start, end)

    def _paint_echoes(self, painter: QPainter, raster: QgsRasterLayer) -> None:
        first, last = self.pixel_at(QPointF(0, 0)), self.pixel_at(QRectF(self.viewport().rect()).bottomRight())
        left, top = int(first.column), int(first.row)
        right, bottom = min(raster.width(), math.ceil(last.column)), min(raster.height(), math.ceil(last.row))
        if right <= left or bottom <= top:
            return
        target = QRectF(self.on_screen(Pixel(left, top)), self.on_screen(Pixel(right, bottom)))
        width, height = right - left, min(bottom - top, math.ceil(4 * target.height()))
        block = raster.dataProvider().block(1, QgsRectangle(left, -bottom, right, -top), width, height)
        levels = bytes(block.data())  # which points into the block
        if len(levels) == width * height:
            image = QImage(levels, width, height, width, QImage.Format.Format_Indexed8)
            image.setColorTable(self._colours)
            painter.drawImage(target, image)

    def _paint_ranges(self, painter: QPainter, line: Line) -> None:
        reach_m = line.nadir_px * line.sample_m
        step_m = round_length(reach_m / self._zoom / 2)
        for number in range(-int(reach_m / step_m), int(reach_m / step_m) + 1):
            x = self.on_screen(Pixel(line.nadir_px + number * step_m / line.sample_m, 0)).x()
            _write_on_dark(painter, QPointF(x + 2, painter.fontMetrics().height() / 2), metres(abs(number) * step_m, 1))
            painter.drawLine(QPointF(x, 0), QPointF(x, painter.fontMetrics().height()))


def _write_on_dark(painter: QPainter, left_middle: QPointF, text: str) -> None:
    metrics = painter.fontMetrics()
    box = QRectF(left_middle.x(), left_middle.y(), metrics.horizontalAdvance(text) + 4, metrics.height())
    box.translate(0, -metrics.height() / 2)
    painter.fillRect(box, QColor(0, 0, 0, 140))
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
