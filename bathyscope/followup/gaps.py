"""What an earlier search left unseen in an area, and side-scan lines that show just that."""

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import lengths, on_earth
from bathyscope.core.messages import Message, joined, message
from bathyscope.errors import TableError
from bathyscope.followup.area import USED_RANGE, SearchArea, lengthwise_deg, refuse_too_many, stretches, turned
from bathyscope.followup.geometry import axes
from bathyscope.followup.surroundings import BAND
from bathyscope.followup.wording import area_text
from bathyscope.results.coverage import UNRELIABLE
from bathyscope.results.store import Stored
from bathyscope.sources.placing import polygon_parts
from bathyscope.vector.layer import Layer

NARROWEST_GAP_M = 0.3  # a narrower one is a seam between two outlines
HEADINGS_TRIED = 4
TURN_LENGTH = 3.0  # times the range: about the way that a boat makes in turning onto a line
OVERLAP_M = 0.01  # so that rounding leaves no hair between two strips


def _covered(area: SearchArea, coverage: Layer) -> shapely.Geometry:
    parts = polygon_parts(shapely.make_valid(coverage.in_crs(area.crs).geometry))
    return area.shape & shapely.union_all(parts[shapely.intersects(area.shape.envelope, parts)])


def unseen_in(area: SearchArea, earlier: Stored) -> tuple[shapely.Geometry, Message]:
    """What a result did not see of the area, or saw poorly, and how much that is in words."""
    coverage = earlier.coverage
    if coverage is None or not on_earth(coverage.crs):
        raise TableError(
            t"{earlier.candidates.origin} does not say where on the map it searched. Give --searched a result of "
            t"detect on imagery that has a CRS, with its coverage."
        )
    reliable = coverage.rows(~np.isin(coverage["quality"], UNRELIABLE))
    seen = _covered(area, reliable)
    cores = (area.shape - seen).buffer(-NARROWEST_GAP_M / 2, join_style="mitre")
    gaps = cores.buffer(NARROWEST_GAP_M / 2, join_style="mitre")
    if gaps.is_empty:
        remark = message(t"The earlier search saw all of the area.")
    else:
        unseen, whole = area_text(min(gaps.area, area.shape.area)), area_text(area.shape.area)
        remark = message(t"Of {whole}, the earlier search left {unseen} unseen or poorly seen.")
    graded = _covered(area, reliable.rows(reliable["quality"] != "unknown"))
    if (share := (seen.area - graded.area) / area.shape.area) >= 0.01:
        remark = joined([remark, t"{share:.0%} of the area counts as seen, though its visibility is unknown."])
    return gaps, remark


def _track_beside(gap: shapely.Geometry, area: shapely.Geometry, near_m: float, far_m: float) -> float:
    """The y of a track that has the gap in its band, and that lies as much inside the area as can be.

    The right is preferred: from there the other side of the sonar sees ground that the sweep has still to reach.
    """
    start, left, end, right = gap.bounds
    middle, to_middle_m = (left + right) / 2, (near_m + far_m) / 2
    options = np.array([middle + to_middle_m, middle - to_middle_m, right + near_m, left - near_m])
    tracks = shapely.linestrings([[(start, y), (end, y)] for y in options])
    share_outside = shapely.length(shapely.difference(tracks, area)) / (end - start)
    return float(options[share_outside.round(2).argmin()])


def _sweep(gaps: shapely.Geometry, area: shapely.Geometry, range_m: float, run_in_m: float) -> Array:
    """Lines along x. From the left, each takes the next strip of the gaps that one side of the sonar can show."""
    near_m, far_m = BAND[0] * range_m, USED_RANGE * range_m
    pieces = polygon_parts(gaps)
    start, left, end, right = gaps.bounds
    refuse_too_many(int(min(right - left, gaps.length) / (2 * (far_m - near_m))))
    lines = []
    while len(pieces):
        left = shapely.bounds(pieces)[:, 1].min()
        edge = left + far_m - near_m
        strip = polygon_parts(shapely.intersection(pieces, shapely.box(start, left, end, edge)))
        shown = [shapely.box(start - 1, left - 1, end + 1, edge)]
        piece_starts = shapely.bounds(strip)[:, 0]
        for low, high in stretches(strip, run_in_m):
            gap = shapely.multipolygons(strip[(piece_starts >= low) & (piece_starts <= high)])
            y = _track_beside(gap, area, near_m, far_m)
            lines.append([(low - run_in_m, y), (high + run_in_m, y)])
            for side in (-1, 1):
                inner, outer = y + side * (near_m - OVERLAP_M), y + side * (far_m + OVERLAP_M)
                shown.append(shapely.box(low - OVERLAP_M, inner, high + OVERLAP_M, outer))
        refuse_too_many(len(lines))
        all_shown = shapely.union_all(shown)
        touched = shapely.intersects(all_shown.envelope, pieces)
        pieces = np.r_[pieces[~touched], polygon_parts(shapely.difference(pieces[touched], all_shown))]
    return np.array(lines)


def gap_lines(
    gaps: shapely.Geometry, area: shapely.Geometry, heading_deg: float | None, range_m: float, run_in_m: float
) -> Array:
    """Ends of shape (line, end, xy), in the area's metres. No gap is left under a new track.

    With no heading given, those of the area and of the largest gaps are tried, and the shortest plan is taken.
    """
    if heading_deg is None:
        largest = sorted(polygon_parts(gaps), key=shapely.area, reverse=True)[: HEADINGS_TRIED - 1]
        headings_deg = {round(lengthwise_deg(shape), 1) % 180 for shape in (area, *largest)}
    else:
        headings_deg = {heading_deg}
    plans: list[Array] = [
        _sweep(turned(gaps, heading), turned(area, heading), range_m, run_in_m) @ axes(heading)
        for heading in sorted(headings_deg)
    ]
    return min(plans, key=lambda ends: (lengths(ends[:, 1] - ends[:, 0]) + TURN_LENGTH * range_m).sum())
