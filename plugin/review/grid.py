"""The grid of chips. It is a table and not a list, because only a table lays out 50,000 cells in no time."""

from __future__ import annotations

from typing import Any

from qgis.PyQt.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, QRect, Qt
from qgis.PyQt.QtGui import QColor, QPainter, QPalette
from qgis.PyQt.QtWidgets import QAbstractItemView, QHeaderView, QStyle, QStyledItemDelegate, QTableView

from ..words import STATUS_COLOURS, percent, status_names
from .chips import BACKGROUND, CHIP_PX, Chips
from .decisions import Candidate

MARGIN_PX = 4


class Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.candidates: list[Candidate] = []
        self.columns = 1

    def rowCount(self, parent: Any = None) -> int:
        return -(-len(self.candidates) // self.columns)

    def columnCount(self, parent: Any = None) -> int:
        return self.columns

    def data(self, index: QModelIndex, role: int = 0) -> None:
        return None

    def place(self, index: QModelIndex) -> int:
        return int(index.row() * self.columns + index.column())

    def at(self, index: QModelIndex) -> Candidate | None:
        is_filled = index.isValid() and self.place(index) < len(self.candidates)
        return self.candidates[self.place(index)] if is_filled else None


class _Cell(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: QModelIndex) -> None:
        grid = self.parent()
        if (candidate := grid.cells.at(index)) is None or grid.chips is None:
            return
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        line_px = option.fontMetrics.height()

        def write(text: str, top: int) -> None:
            shortened = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, option.rect.width())
            place = QRect(option.rect.left(), top, option.rect.width(), line_px)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, shortened)

        if is_selected:
            painter.fillRect(option.rect, option.palette.highlight())
        frame = QRect(option.rect.center().x() - CHIP_PX // 2, option.rect.top() + MARGIN_PX, CHIP_PX, CHIP_PX)
        painter.fillRect(frame, BACKGROUND)
        if (picture := grid.chips.get(candidate.id)) is not None:
            painter.drawPixmap(frame, picture)
        if candidate.status != "new":
            band = QRect(frame.left(), frame.top(), CHIP_PX, line_px)
            painter.fillRect(band, QColor(STATUS_COLOURS.get(candidate.status, "#555555")))
            painter.setPen(QColor("white"))
            write(status_names().get(candidate.status, candidate.status), frame.top())
        role = QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Text
        painter.setPen(option.palette.color(role))
        score = "" if candidate.confidence is None else f" {percent(candidate.confidence)}"
        write(candidate.name + score, frame.bottom() + 2)
        write(f"{candidate.label} *" if candidate.note else candidate.label, frame.bottom() + 2 + line_px)


class Grid(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = Cells()
        self.chips: Chips | None = None
        self._anchor = 0  # the place from which Shift selects
        self.setModel(self.cells)
        self.setItemDelegate(_Cell(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(CHIP_PX + 2 * MARGIN_PX + 2 * self.fontMetrics().height())
        self.setMinimumWidth(CHIP_PX + 2 * MARGIN_PX + self.verticalScrollBar().sizeHint().width() + 12)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()

    @property
    def current(self) -> Candidate | None:
        return self.cells.at(self.currentIndex())

    def selected(self) -> list[Candidate]:
        return [candidate for index in self.selectedIndexes() if (candidate := self.cells.at(index))]

    def go_to(self, place: int) -> None:
        index = self.cells.index(*divmod(max(0, min(place, len(self.cells.candidates) - 1)), self.cells.columns))
        self._anchor = self.cells.place(index)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def setSelection(self, stroke: QRect, command: Any) -> None:
        """Shift and a drag select in reading order, where a table would select a rectangle."""
        if not (end := self.indexAt(stroke.bottomRight())).isValid():
            return
        if not command & QItemSelectionModel.SelectionFlag.Current:
            self._anchor = self.cells.place(end)
        (first, last), columns = sorted((self._anchor, self.cells.place(end))), self.cells.columns
        selection = QItemSelection()
        for column in range(columns):
            top, bottom = -((column - first) // columns), (last - column) // columns
            if top <= bottom:
                selection.select(self.cells.index(top, column), self.cells.index(bottom, column))
        self.selectionModel().select(selection, command)

    def advance(self) -> None:
        """To the next candidate that is undecided, or else just to the next."""
        after = max(map(self.cells.place, self.selectedIndexes()), default=-1) + 1
        candidates = self.cells.candidates
        self.go_to(next((place for place in range(after, len(candidates)) if candidates[place].status == "new"), after))

    def fill(self, candidates: list[Candidate], current: Candidate | None) -> None:
        self.cells.beginResetModel()
        self.cells.candidates, self.cells.columns = candidates, self._columns()
        self.cells.endResetModel()
        self.go_to(next((place for place, candidate in enumerate(candidates) if candidate is current), 0))

    def _columns(self) -> int:
        return max(1, int(self.viewport().width()) // (CHIP_PX + 2 * MARGIN_PX))

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self._columns() != self.cells.columns:
            self.fill(self.cells.candidates, self.current)
