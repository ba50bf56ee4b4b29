"""Side-scan lines on each side of each target, which show it well and keep clear of every contact."""

from dataclasses import dataclass

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, lengths, project
from bathyscope.core.progress import Progress
from bathyscope.followup.contacts import Contacts
from bathyscope.followup.geometry import axes, turn_deg
from bathyscope.followup.surroundings import BAND, ROOM_TO_STEER_M, Surroundings, view_cost

SAME_HEADING_DEG = 10.0
ANY_TURN_DEG = np.array([0, 5, -5, *range(10, 91, 10), *range(-10, -90, -10)], float)
CROSSING_TURN_DEG = ANY_TURN_DEG[np.abs(ANY_TURN_DEG) <= 30]
NO_TURN_DEG = np.zeros(1)
TURN_COST = 0.1  # for each degree
OFF_AXIS_COST = 20.0
HARMLESS_COST = 10.0  # below this, a line is clear, in the band and along the axis
OFFSETS_TRIED = 16
LONGEST_SHARED_M = 2000.0
LONGEST_BRIDGE = 2.0  # times the range: how far a shared line may run on between two targets
MOST_NEIGHBOURS = 256
MOST_NEIGHBOURS_TO_TURN = 64  # in a denser field no heading is clear, and parallel lines can at least be shared
SIDES = (-1, 1)


@dataclass(frozen=True)
class PassRules:
    range_m: float
    offset_m: float
    run_in_m: float
    current_deg: float | None = None


@dataclass(frozen=True)
class Passes:
    ends: Array  # line, end, lon and lat
    targets: list[list[int]]  # the contacts that each line is there to see
    needed_range_m: Array  # for each target, the least range that would show it whole
    out_of_band: Array  # for each target, whether a line shows less of it in order to keep clear of another contact
    off_axis: Array  # for each target, whether its lines leave its long axis for that reason


@dataclass(frozen=True)
class _Option:
    """A line as `surroundings` measures it. `line` is the number of the planned line that it would lengthen."""

    cost: float
    heading_deg: float
    offset_m: float
    from_m: float
    to_m: float
    reach_m: float
    line: int | None = None


def _offsets_to_try(reach_m: Array, rules: PassRules) -> Array:
    """For each reach across the track: the wanted offset, then others in the band, then others out of it."""
    near_m, far_m = BAND[0] * rules.range_m + reach_m, BAND[1] * rules.range_m - reach_m
    # A target too wide for the band is passed closely enough to see its centre, where that keeps clear of it.
    too_wide_m = np.minimum(near_m, np.maximum(BAND[1] * rules.range_m, reach_m + 0.1 * rules.range_m))
    wanted_m = np.where(near_m <= far_m, np.clip(rules.offset_m, near_m, far_m), too_wide_m)
    in_band_m = np.linspace(near_m, far_m, OFFSETS_TRIED, axis=1)
    anywhere_m = np.linspace(reach_m, near_m + (BAND[1] - BAND[0]) * rules.range_m, 2 * OFFSETS_TRIED, axis=1)
    return np.column_stack([np.maximum(wanted_m, reach_m + 1), in_band_m, anywhere_m])


def _new_pair(around: Surroundings, headings_deg: Array, heading_costs: Array, rules: PassRules) -> list[_Option]:
    """The cheapest two parallel lines, one on each side of the target."""
    frames = axes(headings_deg)
    along_m, across_m = around.reach_m(frames).T
    half_m = (along_m + rules.run_in_m)[:, None]
    offsets_m = _offsets_to_try(across_m, rules)
    around = around.within(np.hypot(offsets_m.max(), half_m.max()))
    own_cost = view_cost(offsets_m, across_m[:, None], rules.range_m)
    own_cost += np.abs(offsets_m - offsets_m[:, :1]) / rules.range_m + heading_costs[:, None] / 2
    costs = np.array([own_cost + around.hazard_cost(frames, side * offsets_m, -half_m, half_m) for side in SIDES])
    best = costs.min(axis=2).sum(axis=0).argmin()
    half = half_m[best, 0]
    return [
        _Option(cost.min(), headings_deg[best], side * offsets_m[best, cost.argmin()], -half, half, across_m[best])
        for side, cost in zip(SIDES, costs[:, best], strict=True)
    ]


class _Planner:
    """Plans target by target, and lengthens a line that is already there where that serves as well as a new one."""

    def __init__(self, contacts: Contacts, count: int, rules: PassRules) -> None:
        self.contacts = contacts
        self.rules = rules
        self.ends = np.empty((4 * count, 2, 2))  # on the contacts' map
        self.headings_deg = np.empty(4 * count)
        self.targets: list[list[int]] = []
        self._lines_of = np.full((len(contacts.names), 4), -1)
        self._radius_m = lengths(contacts.corners_m).max(axis=1) + contacts.padding_m + contacts.error_m
        self._tree = shapely.STRtree(self._squares(slice(None), ROOM_TO_STEER_M))

    def _squares(self, rows: int | slice, margin_m: float) -> Array:
        half = (self._radius_m[rows] + margin_m) * self.contacts.scale[rows]
        x, y = self.contacts.centres[rows].T
        return np.asarray(shapely.box(x - half, y - half, x + half, y + half))

    def surroundings(self, target: int) -> Surroundings:
        farthest_m = self._radius_m[target] + (1 + LONGEST_BRIDGE) * self.rules.range_m + 2 * self.rules.run_in_m
        rows = self._tree.query(self._squares(target, farthest_m).item())
        rows = rows[rows != target]
        if len(rows) > MOST_NEIGHBOURS:
            distance = lengths(self.contacts.centres[rows] - self.contacts.centres[target])
            to_edge_m = distance / self.contacts.scale[target] - self._radius_m[rows]
            rows = rows[np.argpartition(to_edge_m, MOST_NEIGHBOURS)[:MOST_NEIGHBOURS]]
        return Surroundings(self.contacts, target, rows)

    def _shared_pair(self, around: Surroundings, heading_deg: float) -> list[_Option | None]:
        """On each side, the best of the neighbours' lines that shows the target well. Only what is added costs."""
        lines = np.unique(self._lines_of[around.neighbours])
        lines = lines[lines >= 0]
        lines = lines[turn_deg(self.headings_deg[lines], heading_deg) <= SAME_HEADING_DEG]
        if not len(lines):
            return [None, None]
        frames = axes(self.headings_deg[lines])
        ends_m = (self.ends[lines] - self.contacts.centres[around.target]) / self.contacts.scale[around.target]
        (old_from_m, old_to_m), (offset_m, _) = (frames @ ends_m.transpose(0, 2, 1)).transpose(1, 2, 0)
        along_m, across_m = around.reach_m(frames).T
        half_m = along_m + self.rules.run_in_m
        from_m, to_m = np.minimum(old_from_m, -half_m), np.maximum(old_to_m, half_m)
        usable = view_cost(np.abs(offset_m), across_m, self.rules.range_m) == 0
        usable &= np.maximum(old_from_m - half_m, -half_m - old_to_m) <= LONGEST_BRIDGE * self.rules.range_m
        usable &= to_m - from_m <= LONGEST_SHARED_M
        added_from_m, added_to_m = np.c_[from_m, old_to_m][usable], np.c_[old_from_m, to_m][usable]
        hazards = around.hazard_cost(frames[usable], np.c_[offset_m, offset_m][usable], added_from_m, added_to_m)
        added_m = added_to_m - added_from_m
        costs = np.full(len(lines), np.inf)
        costs[usable] = (hazards * (added_m > 0) + added_m / LONGEST_SHARED_M).sum(axis=1)
        sides = np.sign(offset_m * np.cos(np.radians(self.headings_deg[lines] - heading_deg)))
        pair: list[_Option | None] = []
        for side in SIDES:
            k = np.where(sides == side, costs, np.inf).argmin()
            option = _Option(
                costs[k], self.headings_deg[lines[k]], offset_m[k], from_m[k], to_m[k], across_m[k], lines[k]
            )
            pair.append(option if usable[k] and sides[k] == side else None)
        return pair

    def best_pair(self, around: Surroundings, heading_deg: float, turns_deg: Array, is_axis: bool) -> list[_Option]:
        shared = self._shared_pair(around, heading_deg)
        if len(harmless := [option for option in shared if option and option.cost < HARMLESS_COST]) == 2:
            return harmless
        new = _new_pair(around, np.array([heading_deg]), np.zeros(1), self.rules)
        pair = list(map(_cheaper, shared, new, strict=True))
        if _cost(pair) < HARMLESS_COST or len(turns_deg) == 1:
            return pair
        if len(around.within(self.rules.range_m).neighbours) > MOST_NEIGHBOURS_TO_TURN:
            return pair
        turn_costs = TURN_COST * np.abs(turns_deg) + OFF_AXIS_COST * (is_axis & (np.abs(turns_deg) > SAME_HEADING_DEG))
        return min(pair, _new_pair(around, heading_deg + turns_deg, turn_costs, self.rules), key=_cost)

    def take(self, target: int, option: _Option) -> None:
        line = option.line
        if line is None:
            line = len(self.targets)
            self.targets.append([])
        ends_m = np.array([[option.from_m, option.offset_m], [option.to_m, option.offset_m]]) @ axes(option.heading_deg)
        self.ends[line] = self.contacts.centres[target] + self.contacts.scale[target] * ends_m
        self.headings_deg[line] = option.heading_deg
        self.targets[line].append(target)
        self._lines_of[target, self._lines_of[target].argmin()] = line


def _cheaper(shared: _Option | None, new: _Option) -> _Option:
    """Sharing saves a line and a turn, which is worth any harmless cost."""
    return shared if shared and shared.cost < max(new.cost, HARMLESS_COST) else new


def _cost(pair: list[_Option]) -> float:
    return sum(option.cost for option in pair)


def plan_passes(contacts: Contacts, crossed: Array, rules: PassRules, progress: Progress) -> Passes:
    """The first contacts are the targets. `crossed` says for each whether it gets two more lines at right angles."""
    count = len(crossed)
    planner = _Planner(contacts, count, rules)
    needed_range_m = np.zeros(count)
    out_of_band, off_axis = np.zeros((2, count), bool)
    may_turn = rules.current_deg is None
    for target in range(count):
        around = planner.surroundings(target)
        axis_deg = contacts.axis_deg[target]
        follows_axis = may_turn and bool(np.isfinite(axis_deg))
        heading_deg = axis_deg if follows_axis else rules.current_deg or 0.0
        options = planner.best_pair(around, heading_deg, ANY_TURN_DEG if may_turn else NO_TURN_DEG, follows_axis)
        off_axis[target] = follows_axis and turn_deg(options[0].heading_deg, axis_deg) > SAME_HEADING_DEG + 1e-6
        if crossed[target]:
            turns_deg = CROSSING_TURN_DEG if may_turn else NO_TURN_DEG
            options += planner.best_pair(around, options[0].heading_deg + 90, turns_deg, is_axis=False)
        for option in options:
            planner.take(target, option)
        offsets_m, reaches_m = np.array([(abs(option.offset_m), option.reach_m) for option in options]).T
        needed_range_m[target] = 2 * reaches_m.max() / (BAND[1] - BAND[0])
        out_of_band[target] = view_cost(offsets_m, reaches_m, rules.range_m).any()
        progress(target / count)
    ends = project(planner.ends[: len(planner.targets)], contacts.crs, WGS84)
    return Passes(ends, planner.targets, needed_range_m, out_of_band, off_axis)
