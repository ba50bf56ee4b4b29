"""A recording with everything that is worked out for each ping: its place, its heading and its height over the bed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.sources.sonar.bottom import PROFILE_BINS, first_returns, without_boulders
from bathyscope.sources.sonar.navigation import navigate
from bathyscope.sources.sonar.readers.records import PORT, STARBOARD
from bathyscope.sources.sonar.recording import Recording, read_recording
from bathyscope.sources.sonar.series import even_parts
from bathyscope.sources.source import SonarReading

TRACKED_AT_ONCE, TRACKING_OVERLAP = 4096, 128  # pings
HULL_MOUNTED = ("Humminbird", "SL2", "SL3")
FINEST_M = 0.05


@dataclass(frozen=True)
class Line:
    recording: Recording
    crs: CRS
    places: Array  # PLACE

    @property
    def natural_pixel_m(self) -> float:
        """The pixel size to draw at when nobody asks for one."""
        return max(FINEST_M, round(self.recording.sample_m, 2))

    @cached_property
    def altitude_m(self) -> Array:
        """By side and by ping of the recording; 0 where it is unknown."""
        return without_boulders(track_bottom(self.recording), float(np.median(np.diff(self.places["along_m"]))))

    @property
    def depth_m(self) -> Array:
        """Of the water at each ping of the recording. It is NaN for a towfish that does not record its own depth."""
        altitude_m = self.altitude_m.min(axis=0)
        sensor_m = self.recording.pings["sensor_depth_m"].clip(0)
        known = (altitude_m > 0) & ((sensor_m > 0) | (self.recording.format in HULL_MOUNTED))
        return np.where(known, altitude_m + sensor_m, np.nan)


def read_line(path: Path, crs: str | None, sonar: SonarReading) -> Line:
    """`crs` is that of positions that are recorded as plain eastings and northings."""
    recording = read_recording(path, sonar)
    return Line(recording, *navigate(recording, crs, sonar))


def track_bottom(recording: Recording) -> Array:
    """The range of the first echo of the bed, by side and ping."""
    altitude_m = np.zeros((2, len(recording)), np.float32)
    for part in even_parts(len(recording), TRACKED_AT_ONCE):
        wider = slice(max(0, part.start - TRACKING_OVERLAP), part.stop + TRACKING_OVERLAP)
        sides = [recording.echoes(side, wider, recording.reach_m / PROFILE_BINS) for side in (PORT, STARBOARD)]
        found_m = first_returns(sides, recording.pings["altitude_m"][wider].clip(0))
        altitude_m[:, part] = found_m[:, part.start - wider.start : part.stop - wider.start]
    return altitude_m
