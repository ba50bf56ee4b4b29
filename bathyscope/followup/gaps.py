"""What an earlier search left unseen in an area, and side-scan lines that show just that."""

import numpy as np
import shapely

from bathyscope.core.boxes import Array, polygon_parts
from bathyscope.core.geodesy import lengths, on_earth
from bathyscope.core.messages import Message, area_text, joined, message
from bathyscope.errors import TableError
from bathyscope.followup.area import USED_RANGE, SearchArea, lengthwise_deg, refuse_too_many, stretches, turned
from bathyscope.followup.geometry import axes
from bathyscope.followup.surroundings import BAND
from bathyscope.results.coverage import UNRELIABLE
from bathyscope.results.store import Stored
from bathyscope.vector.layer import Layer

NARROWEST_GAP_M = 0.3  # a narrower one is a seam between two outlines
HEADINGS_TRIED = 4
PLACES_IN_BAND = np.array([0.5, 0.25, 0.75, 0, 1])  # where a gap may lie across the band, the best first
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


def _track_beside(
    gap: shapely.Geometry, area: shapely.Geometry, avoided: shapely.STRtree, range_m: float, run_in_m: float
) -> float:
    """The y of a track that has the gap in its band, avoids what it can, and lies as much inside the area as it can.

    The right is preferred: from there the other side of the sonar sees ground that the sweep has still to reach.
    """
    near_m, far_m = BAND[0] * range_m, USED_RANGE * range_m
    start, left, end, right = gap.bounds
    on_the_right = right + near_m + PLACES_IN_BAND * (left + far_m - right - near_m)
    options = np.c_[on_the_right, left + right - on_the_right].ravel()
    tracks = shapely.linestrings([[(start, y), (end, y)] for y in options])
    share_outside = shapely.length(shapely.difference(tracks, area)) / (end - start)
    with_run_in = shapely.linestrings([[(start - run_in_m, y), (end + run_in_m, y)] for y in options])
    crossings = np.bincount(avoided.query(with_run_in, "intersects")[0], minlength=len(options))
    return float(options[np.lexsort((share_outside.round(2), crossings))[0]])


def _sweep(
    gaps: shapely.Geometry, area: shapely.Geometry, avoided: shapely.STRtree, range_m: float, run_in_m: float
) -> Array:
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
            y = _track_beside(gap, area, avoided, range_m, run_in_m)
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
    gaps: shapely.Geometry,
    area: shapely.Geometry,
    avoided: Array,
    heading_deg: float | None,
    range_m: float,
    run_in_m: float,
) -> Array:
    """Ends of shape (line, end, xy), in the area's metres. No gap is left under a new track.

    With no heading given, those of the area and of the largest gaps are tried. The plan that crosses the fewest of
    the `avoided` shapes is taken, and among equals the shortest.
    """
    if heading_deg is None:
        largest = sorted(polygon_parts(gaps), key=shapely.area, reverse=True)[: HEADINGS_TRIED - 1]
        headings_deg = {round(lengthwise_deg(shape), 1) % 180 for shape in (area, *largest)}
    else:
        headings_deg = {heading_deg}

    def plan(heading: float) -> Array:
        tree = shapely.STRtree(turned(avoided, heading))
        return _sweep(turned(gaps, heading), turned(area, heading), tree, range_m, run_in_m) @ axes(heading)

    def cost(ends: Array) -> tuple[int, float]:
        crossings = shapely.STRtree(avoided).query(shapely.linestrings(ends), "intersects").shape[1]
        return crossings, (lengths(ends[:, 1] - ends[:, 0]) + TURN_LENGTH * range_m).sum()

    return min(map(plan, sorted(headings_deg)), key=cost)
