"""A plan for a boat: waypoints and lines, each in the order in which they are run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import GEOD, WGS84, near_meridian
from bathyscope.core.messages import Message, message, plural
from bathyscope.errors import SettingsError
from bathyscope.followup.contacts import Contacts
from bathyscope.followup.order import visiting_order
from bathyscope.results.fields import lonlat
from bathyscope.vector.layer import Layer

HAZARD_WARNING = message(t"Lines are not checked against depth or hazards.")
KNOT_M_S = 1852 / 3600


@dataclass(frozen=True)
class SailingPlan:
    waypoints: Layer | None  # None in a plan that searches an area
    lines: Layer
    launch: Array | None
    speed_kn: float

    @property
    def ends(self) -> Array:
        """Of shape (line, start and end, lon and lat)."""
        return near_meridian(shapely.get_coordinates(self.lines.geometry)).reshape(-1, 2, 2)

    @property
    def visits_m(self) -> float:
        return 0.0 if self.waypoints is None else self._distance_m(lonlat(self.waypoints))

    @property
    def lines_m(self) -> float:
        """With the straight ways between the lines."""
        return self._distance_m(self.ends.reshape(-1, 2))

    def _distance_m(self, places: Array) -> float:
        if self.launch is not None:
            places = np.r_[self.launch[None], places]
        return float(GEOD.line_length(*places.T)) if len(places) > 1 else 0.0

    def hours(self, distance_m: float) -> float:
        return distance_m / (self.speed_kn * KNOT_M_S) / 3600

    def effort(self, distance_m: float) -> Message:
        """A distance and the time that it takes."""
        distance = f"{distance_m:.0f} m" if distance_m < 1000 else f"{distance_m / 1000:,.1f} km"
        hours, minutes = divmod(int(np.ceil(60 * self.hours(distance_m))), 60)
        time = f"{hours:,} h {minutes:02d} min" if hours else f"{minutes} min"
        return message(t"{distance}, {time} at {self.speed_kn:g} kn")

    def lines_summary(self) -> Message:
        count, effort = len(self.lines), self.effort(self.lines_m)
        return plural(count, t"{count:,} line ({effort})", t"{count:,} lines ({effort})")

    @property
    def lines_over_contacts(self) -> Array:
        """Their names."""
        return np.asarray(self.lines["name"][self.lines["passes_over"].astype(bool)])

    def crossing_remark(self) -> Message | None:
        names = self.lines_over_contacts
        if not (count := len(names)):
            return None
        return plural(
            count,
            t"Take care: {count:,} line, {names[0]}, passes over a contact or within its uncertainty.",
            t"Take care: {count:,} lines, such as {names[0]}, pass over a contact or within its uncertainty.",
        )


def launch_point(given: tuple[float, float] | None) -> Array | None:
    if given is None:
        return None
    if abs(given[0]) > 180 or abs(given[1]) > 90:
        raise SettingsError(t"--launch is a longitude and a latitude, in degrees.")
    return np.array(given)


def in_visiting_order(candidates: Layer, launch: Array | None) -> Layer:
    """With each one's number in the field `visit`."""
    order, _ = visiting_order(np.repeat(lonlat(candidates)[:, None], 2, axis=1), launch)
    return candidates.rows(order).with_columns(visit=np.arange(1.0, len(order) + 1))


def _listed(names: Sequence[Sequence[str]]) -> Array:
    return np.array([" ".join(own) or None for own in names], object)


def line_layer(ends: Array, targets: Sequence[Sequence[str]], contacts: Contacts | None, launch: Array | None) -> Layer:
    """The lines in the order in which they are run, each with the names of the contacts that it passes over."""
    order, backwards = visiting_order(ends, launch)
    ends = np.where(backwards[:, None, None], ends[order, ::-1], ends[order])
    heading_deg, _, length_m = GEOD.inv(*ends.reshape(-1, 4).T)
    columns = {
        "name": np.array([f"L{number:04d}" for number in range(1, len(ends) + 1)], object),
        "targets": _listed(targets)[order],
        "heading": np.round(heading_deg, 1) % 360,
        "length_m": np.round(length_m, 1),
        "passes_over": _listed(contacts.passed_over(ends) if contacts else [()] * len(ends)),
        "notice": np.full(len(ends), str(HAZARD_WARNING), object),
    }
    return Layer(np.asarray(shapely.linestrings(near_meridian(ends, ends[:, :1, 0]))), columns, WGS84)
