"""What a line past one target would see of it, and how near it would come to the target's neighbours.

A line is given as metres from the target's centre: its offset to the right of a heading, and where it starts and
stops along it. Both questions are answered as a cost, so that the planner can take the cheapest of many lines.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths
from bathyscope.followup.contacts import Contacts

BAND = (0.2, 0.9)  # the shares of the range between which side-scan shows an object well
LEAST_CLEARANCE_M = 0.2  # beyond a contact's uncertainty; it covers rounding and the curve of a line on the map
ROOM_TO_STEER_M = 5.0

# From the worst down. The planner adds the costs of leaving the wanted heading and offset, which are lower still.
OVER_OUTLINE_COST = 1000.0
OVER_UNCERTAINTY_COST = 100.0  # up to twice that, deep inside it
OUT_OF_BAND_COST = 30.0
UNSEEN_COST = 200.0  # times the share of the target that leaves the band
TIGHT_COST = 2.0


def view_cost(offset_m: Array, reach_m: Array, range_m: float) -> Array:
    """0 where as much of the target lies in the band as can. Infinite over it, or where half of that is lost."""
    near_m, far_m = BAND[0] * range_m, BAND[1] * range_m
    seen_m = np.minimum(offset_m + reach_m, far_m) - np.maximum(offset_m - reach_m, near_m)
    lost = 1 - seen_m / np.minimum(2 * reach_m, far_m - near_m)
    cost = np.where(lost > 1e-6, OUT_OF_BAND_COST + UNSEEN_COST * lost, 0)
    return np.where((lost > 0.5) | (offset_m < reach_m + LEAST_CLEARANCE_M), np.inf, cost)


@dataclass(frozen=True)
class Surroundings:
    contacts: Contacts
    target: int
    neighbours: Array  # rows of `contacts`

    @cached_property
    def _neighbour_corners_m(self) -> Array:
        contacts = self.contacts
        centres_m = (contacts.centres[self.neighbours] - contacts.centres[self.target]) / contacts.scale[self.target]
        return np.asarray(centres_m[:, None] + contacts.corners_m[self.neighbours])

    def within(self, distance_m: float) -> Surroundings:
        """With only the neighbours that a line no farther than this from the target could come near."""
        contacts, corners_m = self.contacts, self._neighbour_corners_m
        to_bounds_m = lengths(np.clip(0, corners_m.min(axis=1), corners_m.max(axis=1)))
        margin_m = contacts.padding_m[self.neighbours] + contacts.error_m[self.neighbours] + ROOM_TO_STEER_M
        return Surroundings(contacts, self.target, self.neighbours[to_bounds_m < distance_m + margin_m])

    def reach_m(self, frames: Array) -> Array:
        """For each frame from `axes`: how far the target and its uncertainty reach along it, and across it."""
        contacts, row = self.contacts, self.target
        outline_m = np.abs(frames @ contacts.corners_m[row].T).max(axis=-1)
        return np.asarray(outline_m + contacts.padding_m[row] + contacts.error_m[row])

    def hazard_cost(self, frames: Array, offset_m: Array, from_m: Array, to_m: Array) -> Array:
        """Of lines of shape (frame, line). Each neighbour counts as its bounds in the frame, which errs to safety."""
        if not len(self.neighbours):
            return np.zeros(offset_m.shape)
        corners = frames[:, None] @ self._neighbour_corners_m.transpose(1, 2, 0)  # frame, corner, axis, neighbour
        low, high = corners.min(axis=1), corners.max(axis=1)
        ahead = np.maximum(low[:, :1] - to_m[..., None], from_m[..., None] - high[:, :1]).clip(0)
        beside = np.maximum(low[:, 1:] - offset_m[..., None], offset_m[..., None] - high[:, 1:]).clip(0)
        gap_m = np.sqrt(ahead**2 + beside**2) - self.contacts.padding_m[self.neighbours]
        needed_m = self.contacts.error_m[self.neighbours] + LEAST_CLEARANCE_M
        too_near = OVER_UNCERTAINTY_COST * (2 - gap_m.clip(0) / needed_m)
        too_near += OVER_OUTLINE_COST * (gap_m < LEAST_CLEARANCE_M)
        tight = TIGHT_COST * (1 - (gap_m - needed_m) / ROOM_TO_STEER_M).clip(0)
        return np.asarray(np.where(gap_m < needed_m, too_near, tight).sum(axis=-1))
