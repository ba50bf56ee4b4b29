"""From pings to a levelled picture in ground range, evenly spaced along the track. It takes and gives plain arrays.

The picture is the bed from above, with the boat heading down its middle: starboard is on the left.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.sources.sonar import gain, grading
from bathyscope.sources.sonar.bottom import first_returns, without_boulders
from bathyscope.sources.sonar.echoes import Echoes
from bathyscope.sources.sonar.series import running_median

CELL_M, MOST_CELLS = 0.3, 128  # gain and grades are worked out in square cells, at most this many to a side
SHORTEST_GAP_M, GAP_STEPS = 0.5, 3.0  # a step between pings that is over both, in metres and in usual steps, is a gap
GAIN_CHANGE_M, STEADY_ALTITUDE_M = 4.0, 40.0


@dataclass(frozen=True)
class Side:
    """The pings of one side, in the order of their distance along the track."""

    echoes: Echoes
    along_m: Array  # from the top edge of the picture
    altitude_m: Array
    stretch: Array  # nothing is drawn between two pings that differ in this


@dataclass(frozen=True)
class SideGrid:
    """The pixels of one side of a picture, which is a whole number of cells."""

    pixel_m: float
    cell_px: int
    rows: int
    columns: int

    @staticmethod
    def covering(length_m: float, reach_m: float, pixel_m: float) -> SideGrid:
        cell_px = max(1, round(max(CELL_M, reach_m / MOST_CELLS) / pixel_m))
        rows, columns = (cell_px * max(1, int(np.ceil(metres / pixel_m / cell_px))) for metres in (length_m, reach_m))
        return SideGrid(pixel_m, cell_px, rows, columns)

    @property
    def cell_m(self) -> float:
        return self.cell_px * self.pixel_m

    @property
    def cells(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.columns // self.cell_px, self.rows // self.cell_px


@dataclass(frozen=True)
class _Heard:
    """One side before its gain is levelled. All but the amplitudes are in cells, and levels are logarithms."""

    amplitudes: Array
    known: Array
    noise: Array
    excess: Array
    bed: Array
    altitude_cells: Array


def draw(port: Side | None, starboard: Side | None, grid: SideGrid) -> tuple[Array, Array]:
    """The grey of each pixel, with 0 for no data, and the grade of each cell."""
    heard = {half: _hear(side, grid) for half, side in enumerate((starboard, port)) if side is not None}
    greys = [np.zeros((grid.rows, grid.columns), np.uint8)] * 2
    grades = [np.zeros(grid.cells[::-1], np.uint8)] * 2
    if heard:
        change = gain.gain_changes(
            [one.excess for one in heard.values()],
            [one.known & ~one.noise for one in heard.values()],
            max(1, round(GAIN_CHANGE_M / grid.cell_m)),
        )[:, None]
    for half, one in heard.items():
        greys[half] = gain.as_grey(one.amplitudes * cv2.resize(np.exp(-one.bed - change), (grid.columns, grid.rows)))
        # Pings that fell silent are brightened with the rest, but they have still seen nothing.
        excess = one.excess - np.maximum(change, -1)
        grades[half] = grading.grade_echoes(excess, one.noise, one.known, one.altitude_cells)
    return np.hstack([greys[0][:, ::-1], greys[1]]), np.hstack([grades[0][:, ::-1], grades[1]])


def draw_straight(port: Array, starboard: Array, sample_m: float, step_m: float, pixel_m: float) -> tuple[Array, Array]:
    """A straight, steady line as the product draws it, and the altitude that was tracked on each side in each ping.

    `port` and `starboard` are amplitudes by ping and slant range, nearest first, with the water column in.
    """
    echoes = [Echoes.evenly(values, sample_m, pixel_m) for values in (port, starboard)]
    altitude_m = without_boulders(first_returns(echoes, np.zeros(len(port))), step_m)
    along_m = (np.arange(len(port)) + 0.5) * step_m
    grid = SideGrid.covering(len(port) * step_m, port.shape[1] * sample_m, pixel_m)
    sides = [
        Side(one, along_m, altitude, np.zeros(len(port))) for one, altitude in zip(echoes, altitude_m, strict=True)
    ]
    return draw(sides[0], sides[1], grid)[0], altitude_m


def _hear(side: Side, grid: SideGrid) -> _Heard:
    by_ping = side.echoes.on_the_ground(side.altitude_m, grid.pixel_m, grid.columns)
    cell_columns = grid.cells[0]
    level, known = cell_levels(by_ping, (min(grid.columns, 2 * cell_columns), len(by_ping)))
    stripes = gain.stripes(level, known)
    by_ping *= np.exp(-stripes, dtype=np.float32)[:, None]
    amplitudes = _evenly_spaced(by_ping, side, grid)

    ping_of_cell = np.searchsorted(side.along_m, (np.arange(grid.cells[1]) + 0.5) * grid.cell_m).clip(0, len(level) - 1)
    alike = cv2.resize(grading.likeness(level, known)[ping_of_cell], grid.cells, interpolation=cv2.INTER_AREA)
    level, known = cell_levels(amplitudes, grid.cells)
    noise = grading.only_noise(level, alike, known, _water_level(side)[ping_of_cell])
    noise |= known & grading.stuck(side.echoes.values)[ping_of_cell, None]
    altitude_cells = side.altitude_m[ping_of_cell] / grid.cell_m
    usable = known & ~noise
    fitted = usable if usable.sum() > 0.05 * known.sum() else known
    # A ledge under the boat does not change the angle at which the bed beside it is seen.
    steady_cells = running_median(altitude_cells, min(round(STEADY_ALTITUDE_M / 2 / grid.cell_m), len(level) // 8))
    bed = gain.bed_level(level, fitted, steady_cells, np.arange(0.5, cell_columns, dtype=np.float32))
    return _Heard(amplitudes, known, noise, level - bed, bed, altitude_cells)


def cell_levels(amplitudes: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """The logarithm of the mean amplitude in coarser cells, and which of them are mostly data."""
    share = cv2.resize(cv2.compare(amplitudes, 0.0, cv2.CMP_GT), size, interpolation=cv2.INTER_AREA)
    means = cv2.resize(amplitudes, size, interpolation=cv2.INTER_AREA) * 255 / np.maximum(share, 1)
    return np.log(means + 1e-3 * means.mean() + 1e-20), share > 127


def _water_level(side: Side) -> Array:
    """The level of the water column in each ping, or minus infinity where none was recorded."""
    if side.echoes.ground_range:
        return np.full(len(side.along_m), -np.inf)
    water = side.echoes.at(side.altitude_m[:, None] * np.linspace(0.5, 0.85, 16))
    recorded = (water > 0).all(axis=1) & (side.altitude_m > 0)
    return running_median(np.where(recorded, np.log(water.mean(axis=1) + 1e-20), -np.inf), 20)


def _evenly_spaced(by_ping: Array, side: Side, grid: SideGrid) -> Array:
    """Rows at even steps along the track. Those in a gap between pings, or beyond them, are 0."""
    along_m, steps_m = side.along_m, np.diff(side.along_m)
    usual_m = running_median(steps_m, 15)
    in_data = by_ping > 0
    if (merged := int(grid.pixel_m / np.median(steps_m) / 2 + 0.25)) >= 1:
        by_ping = cv2.blur(by_ping, (1, 2 * merged + 1)) * in_data
    row_m = (np.arange(grid.rows) + 0.5) * grid.pixel_m
    at = np.interp(row_m, along_m, np.arange(len(along_m)))
    before = at.astype(int).clip(0, len(steps_m) - 1)
    nearest = np.rint(at).astype(int)
    bridged = (steps_m <= np.maximum(SHORTEST_GAP_M, GAP_STEPS * usual_m))[before]
    bridged &= (np.diff(side.stretch) == 0)[before] & (row_m >= along_m[0]) & (row_m <= along_m[-1])
    seen = bridged | (np.abs(row_m - along_m[nearest]) <= usual_m[before] / 2)
    share = np.where(bridged, at - before, nearest - before).astype(np.float32)[:, None]
    rows = by_ping[before] * ((1 - share) * seen[:, None])
    rows += by_ping[before + 1] * (share * seen[:, None])
    rows *= in_data[nearest]
    return np.asarray(rows)
