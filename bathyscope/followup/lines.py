"""Side-scan lines past each candidate, so that it lies neither under the track nor at the end of the range."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths, moved_m, offsets_m
from bathyscope.core.messages import get_logger
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

BAND = (0.2, 0.9)  # the usable shares of the range
SAME_HEADING_DEG = 20.0
ELONGATED = 1.3
LONGEST_SHARED_M = 2000.0


@dataclass(frozen=True)
class Rules:
    range_m: float
    offset_m: float
    run_in_m: float
    allowance_m: float
    passes: str = "auto"
    current_deg: float | None = None


@dataclass(frozen=True)
class Target:
    name: str
    position: Array
    outline_m: Array  # east and north of the position
    error_m: float
    heading_deg: float | None  # of the long axis, if it has one
    crossed: bool

    def reach_m(self, direction: Array) -> float:
        return float(np.abs(self.outline_m @ direction).max() + self.error_m)


@dataclass
class Line:
    """Measured along and to the right of its heading, from its anchor."""

    anchor: Array
    heading_deg: float
    right_m: float
    from_m: float
    to_m: float
    targets: list[str] = field(default_factory=list)

    def ends(self) -> Array:
        along, right = axes(self.heading_deg)
        return moved_m(self.anchor, np.outer((self.from_m, self.to_m), along) + self.right_m * right)


def axes(heading_deg: float) -> Array:
    sin, cos = np.sin(np.radians(heading_deg)), np.cos(np.radians(heading_deg))
    return np.array([[sin, cos], [cos, -sin]])


def long_axis(points_m: Array) -> tuple[float, float]:
    """The heading of the least rectangle around the points, from 0 to 180, and its length over its width."""
    corners = shapely.get_coordinates(shapely.MultiPoint(points_m).buffer(1e-3, cap_style="square").oriented_envelope)
    short, long = sorted(np.diff(corners[:3], axis=0), key=lambda side: float(lengths(side)))
    return float(np.degrees(np.arctan2(*long)) % 180), float(lengths(long) / lengths(short))


def _target(candidates: Layer, row: int, rules: Rules) -> Target:
    position = np.array([candidates["lon"][row], candidates["lat"][row]])
    outline = offsets_m(position, shapely.get_coordinates(shapely.convex_hull(candidates.geometry[row])))
    heading, elongation = long_axis(outline)
    if len(outline) == 1:  # a point may lie any way round
        outline = (
            np.nan_to_num(candidates["length_m"][row]) / 2 * np.concatenate([axes(turn) for turn in range(0, 90, 10)])
        )
    error_m = float(np.hypot(np.nan_to_num(candidates["pos_err_m"][row]), rules.allowance_m))
    wreck = "wreck" in (candidates["label"][row] or "").lower() and rules.current_deg is None
    return Target(
        candidates["name"][row],
        position,
        outline,
        error_m,
        heading if elongation > ELONGATED else None,
        rules.passes == "4" or (rules.passes == "auto" and wreck),
    )


def _offsets_allowed_m(reach_m: float, rules: Rules) -> tuple[float, float]:
    """From a line to its target's centre. One too wide for the band is kept clear of the track."""
    near, far = BAND[0] * rules.range_m + reach_m, BAND[1] * rules.range_m - reach_m
    if near <= far:
        return near, far
    offset = min(near, BAND[1] * rules.range_m) if reach_m < 0.8 * rules.range_m else near
    return offset, offset


def _shared(line: Line, target: Target, heading_deg: float, side: int, rules: Rules) -> bool:
    """Lengthen the line to pass this target too, if it runs at the right distance on that side of it."""
    turn = (line.heading_deg - heading_deg + 90) % 180 - 90
    along, right = axes(line.heading_deg)
    at, across = axes(line.heading_deg) @ offsets_m(line.anchor, target.position)
    near, far = _offsets_allowed_m(target.reach_m(right), rules)
    half = target.reach_m(along) + rules.run_in_m
    gap = max(at - half - line.to_m, line.from_m - at - half)
    offset = (line.right_m - across) * side * np.sign(right @ axes(heading_deg)[1])
    if abs(turn) > SAME_HEADING_DEG or not near <= offset <= far or gap > 2 * rules.range_m:
        return False
    line.from_m, line.to_m = min(line.from_m, at - half), max(line.to_m, at + half)
    line.targets.append(target.name)
    return True


def plan_lines(candidates: Layer, rules: Rules) -> list[Line]:
    """`candidates` are in WGS 84, in the order of their visits."""
    lines: list[Line] = []
    anchors, too_wide = np.empty((4 * len(candidates), 2)), dict[str, float]()
    for target in (_target(candidates, row, rules) for row in range(len(candidates))):
        distance = lengths(offsets_m(anchors[: len(lines)], target.position))
        nearby = [lines[index] for index in np.argsort(distance)[:60] if distance[index] < LONGEST_SHARED_M]
        first = (target.heading_deg or 0.0) if rules.current_deg is None else rules.current_deg % 180
        for heading in (first, (first + 90) % 180)[: 1 + target.crossed]:
            along, right = axes(heading)
            reach_m, half = target.reach_m(right), target.reach_m(along) + rules.run_in_m
            if (needed_m := 2 * reach_m / (BAND[1] - BAND[0])) > rules.range_m:
                too_wide[target.name] = max(needed_m, too_wide.get(target.name, 0))
            for side in (-1, 1):
                if not any(_shared(line, target, heading, side, rules) for line in nearby):
                    anchors[len(lines)] = target.position
                    offset = float(np.clip(rules.offset_m, *_offsets_allowed_m(reach_m, rules)))
                    lines.append(Line(target.position, heading, side * offset, -half, half, [target.name]))
    if too_wide:
        log.warning(
            t"{len(too_wide)} candidates, such as {next(iter(too_wide))}, are with their uncertainty too wide for one "
            t"pass at a range of {rules.range_m:g} m. "
            t"Their lines keep clear of them and see one part each. A range of {np.ceil(max(too_wide.values())):.0f} "
            t"m would show each whole.",
        )  # fmt: skip
    return lines
