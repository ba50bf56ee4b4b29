"""A line as the sonar's screen shows it: a row for each ping, port on the left, in slant range."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import rasterio.shutil
from rasterio._err import CPLE_BaseError

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors
from bathyscope.core.progress import Progress
from bathyscope.sources.sonar import gain
from bathyscope.sources.sonar.drawing import cell_levels
from bathyscope.sources.sonar.line import Line
from bathyscope.sources.sonar.readers.records import PORT, STARBOARD
from bathyscope.sources.sonar.recording import as_time
from bathyscope.sources.sonar.tiled_picture import TILE_PX, Tile, write_tiled
from bathyscope.vector.layer import texts

MOST_COLUMNS = 1024  # of one side
BLOCK_PINGS, CELL_PX = 8 * TILE_PX, 4


@dataclass(frozen=True)
class Waterfall:
    line: Line

    @cached_property
    def sample_m(self) -> float:
        """The range that one column spans."""
        recording = self.line.recording
        return max(recording.sample_m, recording.reach_m / MOST_COLUMNS)

    @cached_property
    def columns(self) -> int:
        """Of one side."""
        return max(CELL_PX, round(self.line.recording.reach_m / self.sample_m))

    def write(self, path: Path, progress: Progress) -> None:
        tiff = path.with_suffix(".tif") if path.suffix.lower() == ".png" else path
        write_tiled(tiff, (2 * self.columns, len(self.line.recording)), self._tiles(progress))
        if tiff != path:
            with write_errors(path, CPLE_BaseError), rasterio.Env(GDAL_PAM_ENABLED=False):
                rasterio.shutil.copy(tiff, path, driver="PNG", zlevel=1)
            tiff.unlink()

    def index(self) -> dict[str, object]:
        """What leads from a pixel to the map and back. Each list has a value for each row, or None."""
        line, recording = self.line, self.line.recording
        x, y, heading = np.full((3, len(recording)), np.nan)
        rows = line.places["ping"]
        x[rows], y[rows] = line.places["position"].T
        heading[rows] = np.degrees(np.arctan2(*line.places["ahead"].T)) % 360
        measures = {
            "x": x,
            "y": y,
            "heading_deg": heading,
            "altitude_port_m": line.altitude_m[PORT],
            "altitude_starboard_m": line.altitude_m[STARBOARD],
            "depth_m": line.depth_m,
        }
        return {
            "sample_m": self.sample_m,
            "nadir_px": self.columns,
            "ground_range": bool(recording.pings["ground_range"].any()),
            "crs": line.crs.to_string(),
            "ping": recording.numbers.tolist(),
            "time": texts(as_time(recording.unix_s)).tolist(),
            **{name: _listed(values) for name, values in measures.items()},
        }

    def _tiles(self, progress: Progress) -> Iterator[Tile]:
        count = len(self.line.recording)
        for first in range(0, count, BLOCK_PINGS):
            # A short last block has too few pings to fit the gain to, so it borrows earlier ones.
            pings = slice(max(0, min(first, count - BLOCK_PINGS)), first + BLOCK_PINGS)
            grey = np.hstack([self._side(PORT, pings)[:, ::-1], self._side(STARBOARD, pings)])[first - pings.start :]
            for top in range(0, len(grey), TILE_PX):
                for left in range(0, grey.shape[1], TILE_PX):
                    yield (first + top) // TILE_PX, left // TILE_PX, grey[top : top + TILE_PX, left : left + TILE_PX]
            progress(min(1, (first + BLOCK_PINGS) / count))

    def _side(self, side: int, pings: slice) -> Array:
        echoes = self.line.recording.echoes(side, pings, self.sample_m)
        amplitudes = echoes.at(np.arange(0.5, self.columns) * self.sample_m)
        cells = self.columns // CELL_PX
        cell_m = self.columns * self.sample_m / cells
        level, known = cell_levels(amplitudes, (cells, len(amplitudes)))
        altitude = self.line.altitude_m[side, pings] / cell_m * (not echoes.ground_range)
        slant = np.arange(0.5, cells, dtype=np.float32)
        # The water column gets the gain of the first echo of the bed, and so stays as dark as it is.
        ground = np.sqrt(np.maximum(slant**2 - altitude[:, None] ** 2, 0))
        bed = gain.bed_level(level, known & (ground > 0), altitude, ground)
        return gain.as_grey(amplitudes * cv2.resize(np.exp(-bed), amplitudes.shape[::-1]))


def _listed(values: Array) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.astype(float).round(3).tolist()]
