"""From a pixel of a waterfall to the map and back. It needs nothing of QGIS."""

from __future__ import annotations

import json
import math
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

NEARBY_PINGS = 400


class Pixel(NamedTuple):
    """From the outer corner of the first ping's port end."""

    column: float
    row: float


class Line:
    """The index that the job `waterfall` writes. Places are (x, y) in `crs`, in metres."""

    def __init__(self, index_file: Path) -> None:
        self._index = index = json.loads(index_file.read_bytes())
        self.crs: str = index["crs"]
        self.sample_m: float = index["sample_m"]
        self.nadir_px: int = index["nadir_px"]
        self.rows = len(index["ping"])
        self._row_of_ping = {ping: row for row, ping in enumerate(index["ping"])}
        self._placed_rows = [row for row, x in enumerate(index["x"]) if x is not None]
        places = [(index["x"][row], index["y"][row]) for row in self._placed_rows]
        steps = [math.dist(*pair) for pair in zip(places, places[1:])]
        self.step_m = max(median(steps) if steps else 0, self.sample_m / 4)  # the usual way from ping to ping

    def _at(self, name: str, row: float) -> Any:
        return self._index[name][min(max(int(row), 0), self.rows - 1)]

    def _side(self, pixel: Pixel) -> str:
        return "port" if pixel.column < self.nadir_px else "starboard"

    def _altitude_m(self, pixel: Pixel) -> float:
        return float(self._at(f"altitude_{self._side(pixel)}_m", pixel.row) or 0)

    def _water_column_m(self, pixel: Pixel) -> float:
        return 0.0 if self._index["ground_range"] else self._altitude_m(pixel)

    def range_m(self, pixel: Pixel) -> float:
        """Over the ground from the track: negative to port, and 0 in the water column."""
        slant_m = (pixel.column - self.nadir_px) * self.sample_m
        return math.copysign(math.sqrt(max(slant_m**2 - self._water_column_m(pixel) ** 2, 0)), slant_m)

    def place(self, pixel: Pixel) -> tuple[float, float] | None:
        """None where the ping has no position."""
        x, y, heading_deg = (self._at(name, pixel.row) for name in ("x", "y", "heading_deg"))
        if x is None:
            return None
        range_m, heading = self.range_m(pixel), math.radians(heading_deg)
        return x + range_m * math.cos(heading), y - range_m * math.sin(heading)

    def _ahead_and_abeam(self, place: tuple[float, float], row: int) -> tuple[float, float]:
        east, north = place[0] - self._index["x"][row], place[1] - self._index["y"][row]
        heading = math.radians(self._index["heading_deg"][row])
        sine, cosine = math.sin(heading), math.cos(heading)
        return east * sine + north * cosine, east * cosine - north * sine

    def pixel(self, place: tuple[float, float], near_ping: int | None = None) -> Pixel | None:
        """Where the line passed it closest, or passed it near that ping. None if it never did within range."""
        rows = self._placed_rows
        if (near := self._row_of_ping.get(near_ping)) is not None:
            nearby = range(max(0, near - NEARBY_PINGS), min(self.rows, near + NEARBY_PINGS))
            rows = [row for row in nearby if self._index["x"][row] is not None]
        offsets = [self._ahead_and_abeam(place, row) for row in rows]
        passes = []
        for before in range(len(rows) - 1):
            (ahead_m, _), (next_ahead_m, _) = offsets[before : before + 2]
            if ahead_m * next_ahead_m <= 0:
                closer = before + (abs(next_ahead_m) < abs(ahead_m))
                passes.append((offsets[closer][1], rows[closer]))
        if not passes:
            return None
        range_m, row = min(passes, key=lambda one: abs(one[0]))
        water_m = self._water_column_m(Pixel(self.nadir_px + range_m, row))
        column = self.nadir_px + math.copysign(math.hypot(range_m, water_m), range_m) / self.sample_m
        return Pixel(column, row + 0.5) if 0 <= column <= 2 * self.nadir_px else None

    def length_m(self, start: Pixel, end: Pixel) -> float | None:
        """Over the ground."""
        first, last = self.place(start), self.place(end)
        return None if first is None or last is None else math.dist(first, last)

    def height_m(self, start: Pixel, end: Pixel) -> float | None:
        """Of what throws a shadow between the two, on a flat bed. None if that cannot be a shadow."""
        altitude_m = self._altitude_m(start)
        near_m, far_m = sorted(abs(pixel.column - self.nadir_px) * self.sample_m for pixel in (start, end))
        if self._index["ground_range"]:  # the sonar took every echo for one from the bed
            near_m, far_m = math.hypot(near_m, altitude_m), math.hypot(far_m, altitude_m)
        if self._side(start) != self._side(end) or not 0 < altitude_m < far_m:
            return None
        return altitude_m * (far_m - near_m) / far_m

    def fields(self, pixel: Pixel) -> dict[str, Any]:
        """Of a contact there."""
        recorded = {name: self._at(name, pixel.row) for name in ("ping", "time", "depth_m")}
        return {**recorded, "side": self._side(pixel), "range_m": abs(self.range_m(pixel))}
