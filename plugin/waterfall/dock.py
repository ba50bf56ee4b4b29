"""The dock that shows the lines of the result under review, linked to the map and to the review."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsCoordinateReferenceSystem, QgsGeometry, QgsPointXY
from qgis.gui import QgsDockWidget, QgsMapToolEmitPoint, QgsRubberBand
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QButtonGroup, QSlider, QToolButton, QVBoxLayout, QWidget

from .. import tasks
from ..layers import number_in, open_raster, value
from ..resources import tr
from ..review import mapping
from ..review.decisions import Decisions
from ..review.ground import reprojected, wgs84
from ..review.preview import UNCERTAINTY
from ..review.views import passes_of
from ..widgets import DropDown, button, paragraph, row
from ..words import metres, position
from ..workspace import Workspace
from .line import Line, Pixel
from .strip import Mark, Strip

MOST_GAIN_DB = 12


def _tool_button(icon_name: str, title: str) -> QToolButton:
    """With one of QGIS's own icons, as words would not fit beside the other docks on a small screen."""
    made = QToolButton()
    made.setIcon(QgsApplication.getThemeIcon(f"{icon_name}.svg"))
    made.setText(title)
    made.setToolTip(title)
    made.setAutoRaise(True)
    return made


class WaterfallDock(QgsDockWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(tr("Waterfall"))
        self.setObjectName("BathyscopeWaterfall")
        self.workspace = workspace
        self._canvas = workspace.iface.mapCanvas()
        self._drawn: dict[tuple[Any, ...], dict[str, Any]] = {}  # the job's results, by `_wanted`
        self._shown: tuple[Any, ...] | None = None
        self._drawing: tasks.BackgroundRun | None = None
        self._measured: dict[str, float] = {}
        self._pixels: dict[tuple[float, float], Pixel | None] = {}  # of the candidates in this line, by lon and lat
        self.swath = QgsRubberBand(self._canvas, Qgis.GeometryType.Line)
        self.swath.setColor(UNCERTAINTY)
        self.swath.setWidth(2)
        self.picking = QgsMapToolEmitPoint(self._canvas)
        self._make_widgets()
        self._lay_out()
        self._connect()

    def _make_widgets(self) -> None:
        self.strip = Strip()
        self.lines = DropDown()
        self.colours = DropDown()
        self.colours.offer([(tr("Grey"), "grey"), (tr("Amber"), "amber"), (tr("Inverted"), "inverted")])
        self.gain = QSlider(Qt.Orientation.Horizontal)
        self.gain.setRange(-MOST_GAIN_DB, MOST_GAIN_DB)
        self.gain.setFixedWidth(70)
        self.gain.setToolTip(tr("Gain"))
        self._hints = {
            "select": tr("Click a ring to review it, or elsewhere to move the map there."),
            "length": tr("Drag from one end of the object to the other."),
            "height": tr("Drag along the shadow, from where it starts to where it ends."),
            "mark": tr("Drag a box around the object, without its shadow."),
        }
        self.tools = {
            "select": _tool_button("mActionSelect", tr("Select")),
            "length": _tool_button("mActionMeasure", tr("Measure a length")),
            "height": _tool_button("mActionMeasureAngle", tr("Measure a height by its shadow")),
            "mark": _tool_button("mActionAddBasicRectangle", tr("Mark a contact")),
        }
        self._tool_group = QButtonGroup(self)
        for tool in self.tools.values():
            tool.setCheckable(True)
            self._tool_group.addButton(tool)
        self.tools["select"].setChecked(True)
        self.pick_button = _tool_button("mActionIdentify", tr("Click the map to scroll to that place"))
        self.zoom_in = _tool_button("mActionZoomIn", tr("Zoom in (Ctrl and the wheel)"))
        self.zoom_out = _tool_button("mActionZoomOut", tr("Zoom out (Ctrl and the wheel)"))
        self.readout = paragraph()
        self.store_button = button("", self._store_measure)
        self.store_button.hide()

    def _lay_out(self) -> None:
        self.setWidget(QWidget())
        layout = QVBoxLayout(self.widget())
        layout.setContentsMargins(4, 0, 4, 2)
        layout.setSpacing(2)
        buttons = (*self.tools.values(), self.pick_button, self.zoom_out, self.zoom_in)
        top = row(self.lines, *buttons, self.colours, self.gain)
        top.setStretchFactor(self.lines, 1)
        layout.addLayout(top)
        layout.addWidget(self.strip, 1)
        bottom = row(self.readout, self.store_button)
        bottom.setStretchFactor(self.readout, 1)
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing())  # or the picture would move under the mouse
        layout.addLayout(bottom)

    def _connect(self) -> None:
        self.lines.currentIndexChanged.connect(self._show_chosen_line)
        self.colours.currentIndexChanged.connect(self._recolour)
        self.gain.valueChanged.connect(self._recolour)
        self.zoom_in.clicked.connect(lambda: self.strip.zoom_by(1.5))
        self.zoom_out.clicked.connect(lambda: self.strip.zoom_by(1 / 1.5))
        self.pick_button.clicked.connect(lambda: self._canvas.setMapTool(self.picking))
        for tool in self.tools.values():
            tool.clicked.connect(self._change_tool)
        self.picking.canvasClicked.connect(self.scroll_to_place)
        self.strip.scrolled.connect(self._show_swath)
        self.strip.hovered.connect(self._describe)
        self.strip.clicked.connect(self._select)
        self.strip.dragged.connect(self._use_tool)
        self.visibilityChanged.connect(self._show_swath)
        self.workspace.result_changed.connect(self._list_lines)
        self.workspace.decided.connect(self._place_marks)
        self.workspace.candidate_shown.connect(self._follow)

    def showEvent(self, event: Any) -> None:
        """It does not follow the review while it is hidden."""
        super().showEvent(event)
        self.show_source("")
        self._place_marks()

    def close_down(self) -> None:
        self.strip.show_line(None, None)
        self._canvas.unsetMapTool(self.picking)
        self.picking.deleteLater()
        self._canvas.scene().removeItem(self.swath)

    def _tool(self) -> str:
        return next(name for name, tool in self.tools.items() if tool.isChecked())

    def _change_tool(self) -> None:
        self.strip.drags_a_box = self._tool() == "mark"
        self._forget_measure()
        self.readout.setText(self._hints[self._tool()])

    def _forget_measure(self) -> None:
        self.strip.drag = None
        self._measured = {}
        self.store_button.hide()
        self.strip.viewport().update()

    def _recolour(self) -> None:
        self.strip.set_colours(self.colours.currentData(), self.gain.value())

    def show_source(self, source: str) -> None:
        """Empty for that of the candidate under review."""
        self._list_lines(source or self._source_of(self.workspace.current_id))
        self._scroll_to_current()

    def _source_of(self, feature_id: int | None) -> str:
        if self.workspace.decisions is None or feature_id is None:
            return ""
        return str(value(self.workspace.decisions.layer.getFeature(feature_id), "source") or "")

    def _list_lines(self, chosen: str = "") -> None:
        record = self.workspace.decisions and self.workspace.decisions.imagery.record
        sources = [source for source in record.inputs if record.is_recording(source)] if record else []
        self.lines.offer(list(zip(sources, sources)))
        if chosen in sources:
            self.lines.blockSignals(True)
            self.lines.setCurrentIndex(sources.index(chosen))
            self.lines.blockSignals(False)
        self._show_chosen_line()

    def _wanted(self) -> tuple[Any, ...] | None:
        """The chosen recording, with all that decides how it is drawn and placed."""
        if self.workspace.decisions is None or (source := self.lines.currentData()) is None:
            return None
        record = self.workspace.decisions.imagery.record
        return record.recording(source), str(record.inputs[source])

    def _show_chosen_line(self) -> None:
        wanted = self._wanted() if self.isVisible() else None
        if wanted is not None and wanted == self._shown:
            return
        if self._drawing is not None:
            self._drawing.cancel()
        self._shown, self._drawing = wanted, None
        self._forget_measure()
        self.strip.show_line(None, None)
        if wanted is None or self.workspace.decisions is None:
            self.readout.setText(tr("Review a search of sonar recordings to see its lines here."))
        elif wanted[0] is None:
            self.readout.setText(tr("The recording is not where it was. Press I in the Review tab to find it."))
        elif wanted in self._drawn:
            self._take_line(self._drawn[wanted])
        else:
            self.readout.setText(tr("Drawing the line…"))
            result = self.workspace.decisions.layer.source()
            given = {"INPUT": str(wanted[0]), "CANDIDATES": result, "OUTPUT": "TEMPORARY_OUTPUT"}
            self._drawing = tasks.BackgroundRun("waterfall", given, is_quiet=True)
            self._drawing.succeeded.connect(self._take_line)
            self._drawing.failed.connect(self._take_refusal)

    def _take_refusal(self, error: str) -> None:
        self._shown = self._drawing = None
        self.readout.setText(error)

    def _take_line(self, results: dict[str, Any]) -> None:
        self._drawing = None
        if self._shown is not None:
            self._drawn[self._shown] = results
        picture = Path(results["OUTPUT"])
        self._pixels = {}
        self.strip.show_line(Line(picture.with_suffix(".json")), open_raster(picture, ""))
        self.readout.setText(self._hints[self._tool()])
        self._place_marks()
        self._scroll_to_current()

    def _line_crs(self, line: Line) -> QgsCoordinateReferenceSystem:
        return QgsCoordinateReferenceSystem(line.crs)

    def _on_line(self, line: Line, point: QgsPointXY, crs: QgsCoordinateReferenceSystem, ping: Any) -> Pixel | None:
        place = reprojected(QgsGeometry.fromPointXY(point), crs, self._line_crs(line)).asPoint()
        return line.pixel((place.x(), place.y()), ping)

    def _sightings(self, decisions: Decisions) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each candidate that the chosen line showed, with its fields in that pass."""
        names = ("lon", "lat", "ping", "length_m")
        for feature in decisions.layer.getFeatures():
            own = {"source": value(feature, "source"), **{name: number_in(feature, name) for name in names}}
            passes = [own, *passes_of(feature)]
            seen = next((one for one in passes if one.get("source") == self.lines.currentData()), None)
            if seen is not None and seen.get("lon") is not None and feature.id() in decisions.by_id:
                yield feature.id(), seen

    def _place_marks(self) -> None:
        line, decisions = self.strip.line, self.workspace.decisions
        if line is None or decisions is None or not self.isVisible():
            return
        self.strip.marks = {}
        for feature_id, seen in self._sightings(decisions):
            lonlat = seen["lon"], seen["lat"]
            if lonlat not in self._pixels:
                self._pixels[lonlat] = self._on_line(line, QgsPointXY(*lonlat), wgs84(), seen.get("ping"))
            if (pixel := self._pixels[lonlat]) is not None:
                self.strip.marks[feature_id] = Mark(pixel, seen.get("length_m") or 0, decisions.by_id[feature_id].name)
        self.strip.viewport().update()

    def _follow(self, feature_id: int) -> None:
        """The line stays if it showed this candidate too."""
        if self.isVisible() and feature_id != self.strip.current_id:
            self._forget_measure()
            self._place_marks()
            if feature_id not in self.strip.marks:
                self._list_lines(self._source_of(feature_id))
            self._scroll_to_current()

    def _scroll_to_current(self) -> None:
        self.strip.current_id = feature_id = self.workspace.current_id
        if feature_id in self.strip.marks:
            self.strip.centre_on(self.strip.marks[feature_id].pixel)

    def scroll_to_place(self, point: QgsPointXY) -> None:
        """`point` is in the map's CRS."""
        if (line := self.strip.line) is None:
            return
        if (pixel := self._on_line(line, point, self._canvas.mapSettings().destinationCrs(), None)) is None:
            self.readout.setText(tr("This line did not see that place."))
        else:
            self.strip.centre_on(pixel)

    def _points(self, pixels: list[Pixel], crs: QgsCoordinateReferenceSystem) -> list[QgsPointXY]:
        """Empty if one of their pings has no position."""
        if (line := self.strip.line) is None:
            return []
        places = [place for place in map(line.place, pixels) if place is not None]
        if len(places) < len(pixels):
            return []
        points = QgsGeometry.fromMultiPointXY([QgsPointXY(*place) for place in places])
        return list(reprojected(points, self._line_crs(line), crs).asMultiPoint())

    def _show_swath(self) -> None:
        """On the map, the ping in the middle of the picture."""
        self.swath.reset(Qgis.GeometryType.Line)
        if self.strip.line is not None and self.isVisible():
            ends = [Pixel(column, self.strip.middle().row) for column in (0, 2 * self.strip.line.nadir_px)]
            for point in self._points(ends, self._canvas.mapSettings().destinationCrs()):
                self.swath.addPoint(point)

    def _describe(self, pixel: Pixel) -> None:
        if self.strip.line is None or self._tool() != "select":
            return
        fields = self.strip.line.fields(pixel)
        text = tr("Ping {ping}, {range} from the track").format(ping=fields["ping"], range=metres(fields["range_m"]))
        places = [position(point.x(), point.y()) for point in self._points([pixel], wgs84())]
        self.readout.setText("\n".join([text, *places]))

    def _select(self, pixel: Pixel) -> None:
        if self._tool() != "select":
            return
        if (feature_id := self.strip.mark_at(pixel)) is not None:
            self.workspace.candidate_wanted.emit(feature_id)
        for point in self._points([pixel], self._canvas.mapSettings().destinationCrs()):
            self._canvas.setCenter(point)
            self._canvas.refresh()

    def _use_tool(self, start: Pixel, end: Pixel) -> None:
        if (line := self.strip.line) is None or self._tool() == "select":
            self._forget_measure()
        elif self._tool() == "mark":
            self._forget_measure()
            self._mark(line, start, end)
        elif self._tool() == "length":
            self._offer_measure("length_m", line.length_m(start, end), tr("Length: {size}"), start)
        else:
            self._offer_measure("height_m", line.height_m(start, end), tr("Height: {size}"), start)

    def _offer_measure(self, field: str, size_m: float | None, text: str, start: Pixel) -> None:
        self.store_button.hide()
        if size_m is None:
            self.readout.setText(tr("That cannot be measured: stay on one side, on pings with a position and a bed."))
            return
        self.readout.setText(text.format(size=metres(size_m, digits=3 if field == "length_m" else 2)))
        decisions = self.workspace.decisions
        if decisions is not None and self.strip.current_id in self.strip.marks:
            self._measured = {field: size_m}
            self.store_button.setText(tr("Store in {name}").format(name=self.strip.marks[self.strip.current_id].name))
            self.store_button.show()

    def _store_measure(self) -> None:
        decisions = self.workspace.decisions
        if decisions is not None and (candidate := decisions.by_id.get(self.strip.current_id or -1)) is not None:
            with self.workspace.saving():
                decisions.change([candidate], self._measured)
                self.workspace.candidate_wanted.emit(candidate.id)
        self._forget_measure()

    def _mark(self, line: Line, start: Pixel, end: Pixel) -> None:
        if (decisions := self.workspace.decisions) is None:
            return
        corners = [start, Pixel(end.column, start.row), end, Pixel(start.column, end.row)]
        points = self._points(corners, decisions.layer.crs())
        box = QgsGeometry.fromMultiPointXY(points).convexHull() if points else QgsGeometry()
        if box.isNull() or box.area() <= 0:
            self.readout.setText(tr("That has no place on the bed: it is in the water column, or has no position."))
            return
        geometry, fields = mapping.new_row(decisions, box, self.lines.currentData())
        centre = Pixel((start.column + end.column) / 2, (start.row + end.row) / 2)
        with self.workspace.saving():
            added = decisions.add(geometry, {**fields, **line.fields(centre), "label": decisions.usual_label()})
            self.workspace.candidate_wanted.emit(added.id)
