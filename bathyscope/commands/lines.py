"""`lines`: side-scan lines that cover an area, or what an earlier search left unseen in it."""

from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.files import staged
from bathyscope.core.messages import joined, message
from bathyscope.core.progress import Progress
from bathyscope.followup.area import SearchArea, covering_lines, lengthwise_deg, search_area
from bathyscope.followup.choosing import standing_contacts
from bathyscope.followup.contacts import Contacts, locate_contacts
from bathyscope.followup.exports import Extras, export
from bathyscope.followup.gaps import gap_lines, unseen_in
from bathyscope.followup.sailing import HAZARD_WARNING, SailingPlan, launch_point, line_layer
from bathyscope.jobs.followup import LinesResult, LinesSettings
from bathyscope.results.store import read_result
from bathyscope.vector.files import read_layer


def _line_ends(
    area: SearchArea, to_cover: shapely.Geometry, contacts: Contacts | None, settings: LinesSettings
) -> Array:
    run_in_m = settings.range / 2 if settings.run_in is None else settings.run_in
    twice = settings.coverage == "200"
    if to_cover.is_empty:
        return np.zeros((0, 2, 2))
    if settings.searched and not twice:
        avoided = contacts.grounds(area.crs) if contacts else np.zeros(0, object)
        return gap_lines(to_cover, area.shape, avoided, settings.current, settings.range, run_in_m)
    heading_deg = lengthwise_deg(to_cover) if settings.current is None else settings.current
    return covering_lines(to_cover, heading_deg, settings.range, twice, run_in_m)


def run(settings: LinesSettings, progress: Progress) -> LinesResult:
    output, launch = Path(settings.output), launch_point(settings.launch)
    with staged(output, settings.overwrite, inputs=[settings.area, settings.searched]) as draft:
        area = search_area(read_layer(settings.area, settings.table_crs))
        to_cover, unseen_remark, contacts = area.shape, None, None
        if settings.searched:
            earlier = read_result(settings.searched, settings.table_crs)
            to_cover, unseen_remark = unseen_in(area, earlier)
            if len(standing := standing_contacts(earlier)):
                contacts = locate_contacts(standing)
        ends = _line_ends(area, to_cover, contacts, settings)
        lines = line_layer(area.to_lonlat(ends), [()] * len(ends), contacts, launch)
        plan = SailingPlan(None, lines, launch, settings.speed)
        export(output, draft, plan, Extras(settings.crs))
    if len(lines):
        summary = joined(
            [t"{plan.lines_summary()}.", plan.crossing_remark(), HAZARD_WARNING, t"Written to {settings.output}"]
        )
    else:
        summary = message(t"An empty plan is written to {settings.output}")
    return {
        "message": joined([unseen_remark, summary]),
        "output": settings.output,
        "lines": len(lines),
        "lines_over_contacts": len(plan.lines_over_contacts),
        "lines_m": plan.lines_m,
        "hours": plan.hours(plan.lines_m),
    }
