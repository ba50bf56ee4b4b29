"""A side-scan recording as imagery to search: one line on its own, drawn straight, so that its shadows are whole."""

from collections.abc import Callable, Mapping
from pathlib import Path

import cv2
import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, Rect
from bathyscope.sources.sonar.contacts import describe_contacts
from bathyscope.sources.sonar.grading import CLEAR, FAIR
from bathyscope.sources.sonar.placement import SwathGeoref, outline_of_cells
from bathyscope.sources.sonar.recording import sample_files
from bathyscope.sources.sonar.swath import DrawingRequest
from bathyscope.sources.source import Pixels, Reading, Source, SourceRecord


def request_for(path: Path, reading: Reading) -> DrawingRequest:
    return DrawingRequest(path, reading.crs, reading.sonar, reading.model_gsd_m)


class SideScan(Source):
    def __init__(self, path: Path, reading: Reading) -> None:
        self.path, self.reading = path, reading
        self._request = request_for(path, reading)
        self._swath = self._request.open()
        self.size = self._swath.size
        self.block = (self.size[0], 1)
        self.georef = SwathGeoref.of(self._swath)

    def read(self, window: Rect, reduce: int = 1) -> Pixels:
        x0, y0, x1, y1 = window
        grey = self._swath.grey(y0, y1)[:, x0:x1]
        valid = grey > 0
        if reduce > 1:
            size = ((x1 - x0) // reduce, (y1 - y0) // reduce)
            share = cv2.resize(valid.view(np.uint8) * np.uint8(255), size, interpolation=cv2.INTER_AREA)
            grey = cv2.divide(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), share, scale=255)
            valid = share > 127
        return Pixels(np.repeat(grey[..., None], self.reading.channels, axis=2), None if valid.all() else valid)

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys([self.path, *sample_files(self.path)]))

    def own_grades(self) -> Mapping[str, shapely.Geometry]:
        grid = self._swath.grid
        grades = self._swath.grades(0, grid.cells[1])
        return {
            "poor": shapely.box(0, 0, *self.size),
            "fair": outline_of_cells(grades == FAIR, grid.cell_px),
            "clear": outline_of_cells(grades == CLEAR, grid.cell_px),
        }

    def measurer(self) -> Callable[[Boxes], Mapping[str, Array]]:
        request = self._request
        return lambda boxes: describe_contacts(request.open(), boxes.xyxy)

    def description(self) -> SourceRecord:
        record = super().description()
        record["sensor"] = {
            "kind": "side-scan",
            "format": self._swath.format,
            "frequency_khz": self._swath.khz,
            "pings": len(self._swath.pings),
        }
        return record
