"""`lines`: parallel side-scan lines that cover an area."""

from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.files import staged_outputs
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.errors import LimitError
from bathyscope.followup.exports import export
from bathyscope.followup.lines import axes, long_axis
from bathyscope.followup.sailing import NOTICE, SailingPlan, launch_point, lines_in_order
from bathyscope.jobs.followup import LinesResult, LinesSettings
from bathyscope.results.fields import blank
from bathyscope.sources.placing import as_area, comparable, polygon_parts
from bathyscope.vector.files import read_layer
from bathyscope.vector.layer import Layer, unknown

SPACING = 1.6  # times the range
MAX_LINES = 10_000


def covering_lines(area: shapely.Geometry, heading_deg: float, spacing_m: float, sets: int, run_in_m: float) -> Array:
    """Ends of shape (line, end, xy), in the area's metres. A line stops where its strip leaves the area."""
    turn = axes(heading_deg)
    area = shapely.transform(area, lambda xy: xy @ turn.T)
    start, left, end, right = area.bounds
    count = max(1, int(np.ceil((right - left) / spacing_m - 1e-9)))
    if count * sets > MAX_LINES:
        raise LimitError(
            t"The area needs {count * sets:,} lines, and the limit is {MAX_LINES:,}. Check its CRS and --range."
        )
    steps = np.arange(count) + 0.5 if sets == 1 else np.arange(2 * count + 1) / 2
    lines = []
    for across in (left + right - count * spacing_m) / 2 + steps * spacing_m:
        strip = polygon_parts(area & shapely.box(start, across - spacing_m / 2, end, across + spacing_m / 2))
        stretches: list[list[float]] = []
        for low, high in sorted((shapely.bounds(strip)[:, ::2] + (-run_in_m, run_in_m)).tolist()):
            if stretches and low <= stretches[-1][1]:
                stretches[-1][1] = max(high, stretches[-1][1])
            else:
                stretches.append([low, high])
        lines += [[(low, across), (high, across)] for low, high in stretches]
    return np.asarray(np.array(lines) @ turn)


def run(settings: LinesSettings, progress: Progress) -> LinesResult:
    launch = launch_point(settings)
    with staged_outputs(settings, ("output",), ("area",)) as drafts:
        area = as_area(comparable(read_layer(settings.area, settings.table_crs), True, "The map"))
        lon, lat = area.in_crs(WGS84).centres()[0]
        plane = parse_crs(f"+proj=aeqd +lon_0={lon} +lat_0={lat} +datum=WGS84")
        whole = shapely.union_all(shapely.make_valid(area.in_crs(plane).geometry))
        heading = (
            long_axis(shapely.get_coordinates(whole.convex_hull))[0] if settings.current is None else settings.current
        )
        run_in_m = settings.range / 2 if settings.run_in is None else settings.run_in
        ends = covering_lines(whole, heading, SPACING * settings.range, int(settings.coverage) // 100, run_in_m)
        lines = lines_in_order(project(ends, plane, WGS84), [None] * len(ends), launch)
        voyage = SailingPlan(Layer(unknown(0, object), blank(0), WGS84), lines, launch, settings.speed)
        export(Path(settings.output), drafts["output"], voyage, settings.crs)
    distance_m = voyage.distance_m(voyage.ends)
    return {
        "message": message(t"{len(lines):,} lines ({voyage.takes(distance_m)}). {NOTICE} Written to {settings.output}"),
        "output": settings.output,
        "lines": len(lines),
        "lines_m": distance_m,
        "hours": voyage.hours(distance_m),
    }
