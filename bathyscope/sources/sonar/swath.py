"""A line drawn straight, in ground range, and kept in the cache: what is searched, and what a mosaic is made from.

Rows lead along the track. Starboard is on the left, so the picture is the bed from above and not its mirror image.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

import numpy as np
from pyproj import CRS

from bathyscope import __version__
from bathyscope.core.boxes import Array
from bathyscope.core.files import cache_folder, fingerprint, forget_old, key_of, write_errors
from bathyscope.core.geodesy import parse_crs
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress, quiet
from bathyscope.errors import ImageryError, LimitError
from bathyscope.sources.sonar.drawing import Side, SideGrid, draw
from bathyscope.sources.sonar.grading import grade_motion
from bathyscope.sources.sonar.line import Line, read_line
from bathyscope.sources.sonar.navigation import PLACE, gps_error_m
from bathyscope.sources.sonar.readers.records import PORT, STARBOARD
from bathyscope.sources.sonar.recording import Recording, sample_files
from bathyscope.sources.sonar.series import even_parts, running_median, smoothed
from bathyscope.sources.source import SonarReading

log = get_logger(__name__)

MAX_PIXELS, MAX_COLUMNS = 2e10, 8000  # of a line, and of one side of it
# The gain is fitted anew in each block. It must be long enough that no wreck fills half of it.
BLOCK_M, BLOCK_PIXELS, MOST_BLOCK_ROWS = 300.0, 4_000_000, 6000
BLEND_CELLS = 16  # on either side of the border between two blocks
PINGS_A_ROW = 3  # more than these add nothing to the picture
KEPT_FOR_S = 2 * 86_400
ALIKE_DEPTHS = 0.12  # the share by which a logged depth and a tracked one may differ
SHALLOWEST_COMPARED_M = 2.0  # in less water, the depth of the transducer itself makes them differ by more

FACTS = np.dtype(
    [
        ("format", "U16"),
        ("epsg", "i4"),
        ("khz", "f4"),
        ("gps_error_m", "f4"),
        ("pixel_m", "f8"),
        ("cell_px", "i4"),
        ("rows", "i8"),
        ("columns", "i4"),
    ]
)
# A row of PLACE, with what a contact is told of its ping. The altitude is by side.
PING = np.dtype([*PLACE.descr, ("number", "i8"), ("unix_s", "f8"), ("altitude_m", "f4", 2), ("depth_m", "f4")])


class Swath:
    """Its file holds FACTS and the pings as NumPy saves them, then the raw pixels, then the raw grades."""

    def __init__(self, path: Path, file: Path) -> None:
        """`path` is the recording, and `file` its drawing."""
        self.path, self._file = path, file
        with file.open("rb") as stream:
            facts = np.load(stream)
            self.pings: Array = np.load(stream)
            self._pixels_at = stream.tell()
        self.format = str(facts["format"])
        self.crs: CRS = parse_crs(f"EPSG:{facts['epsg']}")
        self.khz = float(facts["khz"]) or None
        self.gps_error_m = float(facts["gps_error_m"])
        self.grid = SideGrid(*facts[["pixel_m", "cell_px", "rows", "columns"]].item())
        self.size = (2 * self.grid.columns, self.grid.rows)

    @cached_property
    def reach_m(self) -> float:
        return self.grid.columns * self.grid.pixel_m

    def grey(self, first: int, stop: int) -> Array:
        """Rows of pixels, with 0 for no data."""
        return self._rows(self._pixels_at, self.size[0], first, stop)

    def grades(self, first: int, stop: int) -> Array:
        """Rows of cells."""
        return self._rows(self._pixels_at + self.size[0] * self.size[1], 2 * self.grid.cells[0], first, stop)

    def _rows(self, start: int, width: int, first: int, stop: int) -> Array:
        try:
            rows = np.fromfile(self._file, np.uint8, (stop - first) * width, offset=start + first * width)
            return rows.reshape(stop - first, width)
        except (OSError, ValueError) as error:
            self._file.unlink(missing_ok=True)
            raise ImageryError(t"The drawing of {self.path} in the cache is gone or damaged. Run again.") from error


@dataclass(frozen=True)
class DrawingRequest:
    """All that decides how a recording is drawn."""

    path: Path
    crs: str | None
    sonar: SonarReading
    pixel_m: float | None  # None for the recording's own

    def prepare(self, progress: Progress = quiet) -> Swath:
        """Read the recording, with its warnings, and draw it unless an earlier run did."""
        line = read_line(self.path, self.crs, self.sonar)
        swath = self._cached() or self._drawn(line, progress)
        if line.recording.format == "Humminbird" and self.sonar.humminbird_sample_m is None:
            _warn_of_other_sample_size(line.recording, swath)
        return swath

    def open(self) -> Swath:
        return self._cached() or self.prepare()

    @cached_property
    def _file(self) -> Path:
        files = map(fingerprint, [self.path, *sample_files(self.path)])
        return cache_folder("sonar") / key_of(__version__, self.crs, self.sonar, self.pixel_m, *files)

    def _cached(self) -> Swath | None:
        file = self._file
        with suppress(OSError, ValueError, EOFError):
            os.utime(file)  # what is in use is not forgotten
            return Swath(self.path, file)
        return None

    def _drawn(self, line: Line, progress: Progress) -> Swath:
        grid = _grid(line, self.pixel_m or line.natural_pixel_m)
        file = self._file
        forget_old(file.parent, KEPT_FOR_S)
        with write_errors(file), NamedTemporaryFile(dir=file.parent, delete_on_close=False) as draft:
            _write(draft, line, grid, progress)
            draft.close()
            with suppress(PermissionError):  # on Windows, where another run drew the same line and is reading it
                Path(draft.name).replace(file)
        return Swath(self.path, file)


def _warn_of_other_sample_size(recording: Recording, swath: Swath) -> None:
    """A Humminbird's sample size is assumed. If it is wrong, the logged depth is a steady multiple of the tracked one.

    A whole multiple is no sign of that: the sounder may follow the bed's second or third echo.
    """
    logged_m, tracked_m = recording.pings["altitude_m"][swath.pings["ping"]], swath.pings["altitude_m"].min(axis=1)
    comparable = (logged_m > 0) & (tracked_m > SHALLOWEST_COMPARED_M)
    if comparable.mean() < 0.25:
        return
    ratios = logged_m[comparable] / tracked_m[comparable]
    ratio = float(np.median(ratios))
    is_steady = np.mean(np.abs(np.log(ratios / ratio)) < ALIKE_DEPTHS) > 0.7
    if is_steady and abs(ratio - max(1, round(ratio))) > 2 * ALIKE_DEPTHS:
        log.warning(
            t"{recording.path.name}: the logged depth is {ratio:.2g} times that in the echoes, so ranges and sizes may "
            t"be wrong by as much. If the swath is not as wide as the range that was set, pass "
            t"--sample-size {ratio * recording.sample_m:.3g}."
        )


def _grid(line: Line, pixel_m: float) -> SideGrid:
    grid = SideGrid.covering(line.places["along_m"][-1], line.recording.reach_m, pixel_m)
    path = line.recording.path
    if grid.columns > MAX_COLUMNS or 2 * grid.columns * grid.rows > MAX_PIXELS:
        raise LimitError(
            t"At {pixel_m:g} m a pixel, {path} is over the limit of {MAX_COLUMNS:,} pixels a side or "
            t"{MAX_PIXELS:.0e} in all. Pass a larger --gsd."
        )
    if grid.cells[0] < 4:
        raise LimitError(t"The range of {path} is too short to draw at {pixel_m:g} m a pixel. Pass a smaller --gsd.")
    return grid


def _write(stream: IO[bytes], line: Line, grid: SideGrid, progress: Progress) -> None:
    recording, rows = line.recording, line.places["ping"]
    khz = np.median(recording.pings["khz"])
    np.save(
        stream, np.array((recording.format, line.crs.to_epsg(), khz, gps_error_m(recording), *astuple(grid)), FACTS)
    )
    pings = np.zeros(len(rows), PING)
    pings[list(PLACE.names or ())] = line.places
    pings["number"], pings["unix_s"] = recording.numbers[rows], recording.unix_s[rows]
    pings["altitude_m"], pings["depth_m"] = line.altitude_m.T[rows], line.depth_m[rows]
    np.save(stream, pings)
    grades = []
    for grey, block_grades in _blocks(line, grid, progress):
        stream.write(grey.tobytes())
        grades.append(block_grades)
    if not any(block.any() for block in grades):
        raise ImageryError(t"{recording.path} shows no bed. Record with a range that is several times the depth.")
    stream.writelines(block.tobytes() for block in grades)


def _blocks(line: Line, grid: SideGrid, progress: Progress) -> Iterator[tuple[Array, Array]]:
    """Successive rows of pixels, and of grades. Neighbouring blocks overlap, and fade into one another."""
    cell_rows, cell_px = grid.cells[1], grid.cell_px
    block_rows = min(BLOCK_M / grid.pixel_m, BLOCK_PIXELS / grid.columns, MOST_BLOCK_ROWS)
    tail = np.zeros((0, 2 * grid.columns), np.uint8)
    for part in even_parts(cell_rows, max(4 * BLEND_CELLS, int(block_rows / cell_px))):
        first, stop = max(0, part.start - BLEND_CELLS), min(cell_rows, part.stop + BLEND_CELLS)
        block = SideGrid(grid.pixel_m, cell_px, (stop - first) * cell_px, grid.columns)
        grey, grades = _block(line, block, first * grid.cell_m)
        grey[: len(tail)] = _faded(tail, grey[: len(tail)])
        done = len(grey) if part.stop == cell_rows else len(grey) - 2 * BLEND_CELLS * cell_px
        tail = grey[done:]
        yield grey[:done], grades[part.start - first : part.stop - first]
        progress(part.stop / cell_rows)


def _faded(earlier: Array, later: Array) -> Array:
    share = np.linspace(0, 1, len(earlier), dtype=np.float32)[:, None]
    mixed = np.rint(earlier * (1 - share) + later * share)
    return np.where((earlier > 0) & (later > 0), mixed, np.maximum(earlier, later))


def _block(line: Line, grid: SideGrid, start_m: float) -> tuple[Array, Array]:
    first, stop = np.searchsorted(line.places["along_m"], [start_m, start_m + grid.rows * grid.pixel_m])
    places = line.places[max(0, first - 2) : stop + 2]
    # A boat that lies still pings the same ground over and over.
    places = places[np.diff(np.floor(places["along_m"] * PINGS_A_ROW / grid.pixel_m), prepend=-1) > 0]
    along_m = places["along_m"] - start_m

    def side(which: int) -> Side | None:
        heard = line.recording.sides["count"][which, places["ping"]] > 0
        if heard.sum() < 2:
            return None
        pings = places["ping"][heard]
        echoes = line.recording.echoes(which, pings, grid.pixel_m)
        return Side(echoes, along_m[heard], line.altitude_m[which, pings], places["stretch"][heard])

    grey, grades = draw(side(PORT), side(STARBOARD), grid)
    return grey, np.minimum(grades, _motion_grades(places, along_m, grid)) if len(places) > 1 else grades


def _motion_grades(places: Array, along_m: Array, grid: SideGrid) -> Array:
    columns, rows = grid.cells
    row_m = (np.arange(rows + 1)) * grid.cell_m
    heading = np.interp(row_m, along_m, np.unwrap(np.arctan2(*places["ahead"].T)))
    turn_per_m = smoothed(np.diff(heading) / grid.cell_m, 1 / grid.cell_m)
    ping = (np.searchsorted(along_m, row_m[:-1] + grid.cell_m / 2) - 1).clip(0, len(along_m) - 2)
    step_m = running_median(np.diff(along_m), 2)[ping]
    to_starboard_m = (columns - np.arange(0.5, 2 * columns)) * grid.cell_m
    return grade_motion(turn_per_m, step_m, places["doubtful"][ping], to_starboard_m)
