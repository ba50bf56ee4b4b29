"""A plan for a boat: waypoints and lines, each in the order in which they are run."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import GEOD, WGS84, near_meridian
from bathyscope.errors import SettingsError
from bathyscope.followup.order import visiting_order
from bathyscope.jobs.followup import Sailing
from bathyscope.vector.layer import Layer

NOTICE = "Lines are not checked against depth or hazards."
KNOT_M_S = 1852 / 3600


@dataclass(frozen=True)
class SailingPlan:
    waypoints: Layer
    lines: Layer
    launch: Array | None
    speed_kn: float
    pictures: dict[str, Array] = field(default_factory=dict)

    @property
    def ends(self) -> Array:
        return near_meridian(shapely.get_coordinates(self.lines.geometry)).reshape(-1, 2, 2)

    def distance_m(self, lonlat: Array) -> float:
        lonlat = lonlat.reshape(-1, 2) if self.launch is None else np.r_[self.launch[None], lonlat.reshape(-1, 2)]
        return float(GEOD.line_length(*lonlat.T))

    def hours(self, distance_m: float) -> float:
        return distance_m / (self.speed_kn * KNOT_M_S) / 3600

    def takes(self, distance_m: float) -> str:
        hours, minutes = divmod(round(60 * self.hours(distance_m)), 60)
        return f"{distance_m / 1000:.2f} km, {hours} h {minutes:02d} min at {self.speed_kn:g} kn"


def launch_point(settings: Sailing) -> Array | None:
    if settings.launch and not (abs(settings.launch[0]) <= 180 and abs(settings.launch[1]) <= 90):
        raise SettingsError(t"--launch is a longitude and a latitude, in degrees.")
    return np.array(settings.launch) if settings.launch else None


def lines_in_order(ends: Array, targets: list[str | None], launch: Array | None) -> Layer:
    order, backwards = visiting_order(ends, launch)
    ends = np.where(backwards[:, None, None], ends[order, ::-1], ends[order])
    heading, _, length = GEOD.inv(*ends.reshape(-1, 4).T)
    columns = {
        "name": np.array([f"L{number:04d}" for number in range(1, len(ends) + 1)], object),
        "targets": np.array(targets, object)[order],
        "heading": np.round(heading, 1) % 360,
        "length_m": np.round(length, 1),
        "notice": np.full(len(ends), NOTICE, object),
    }
    return Layer(np.asarray(shapely.linestrings(near_meridian(ends, ends[:, :1, 0]))), columns, WGS84)
