"""`followup`: waypoints, lines past them, and the order in which to run both."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.core.files import staged_outputs
from bathyscope.core.messages import get_logger, message
from bathyscope.core.progress import Progress
from bathyscope.followup.choosing import choose, on_the_map
from bathyscope.followup.exports import export, plotter_names
from bathyscope.followup.lines import Rules, plan_lines
from bathyscope.followup.order import visiting_order
from bathyscope.followup.sailing import NOTICE, SailingPlan, launch_point, lines_in_order
from bathyscope.jobs.followup import FollowupResult, FollowupSettings
from bathyscope.results.fields import lonlat
from bathyscope.results.imagery import snapshots

log = get_logger(__name__)

ALLOWANCE_M = 10.0


def run(settings: FollowupSettings, progress: Progress) -> FollowupResult:
    output, launch, half_range = Path(settings.output), launch_point(settings), settings.range / 2
    with staged_outputs(settings, ("output",), ("candidates",)) as drafts:
        stored = choose(settings)
        candidates = on_the_map(stored, settings)
        assumed = settings.accuracy is None and not stored.record.get("accuracy_known")
        candidates = candidates.rows(visiting_order(np.repeat(lonlat(candidates)[:, None], 2, axis=1), launch)[0])
        candidates = candidates.with_columns(visit=np.arange(1.0, len(candidates) + 1))
        if (
            output.suffix.lower() == ".gpx"
            and (renamed := plotter_names(candidates["name"]) != candidates["name"]).any()
        ):
            log.warning(
                t"{renamed.sum()} names, such as {candidates['name'][renamed][0]}, are changed to fit a plotter."
            )
        offset_m, run_in_m = (half_range if value is None else value for value in (settings.offset, settings.run_in))
        rules = Rules(
            settings.range,
            offset_m,
            run_in_m,
            ALLOWANCE_M if assumed else settings.accuracy or 0,
            settings.passes,
            settings.current,
        )
        lines = plan_lines(candidates, rules)
        progress(0.3)
        in_order = lines_in_order(
            np.array([line.ends() for line in lines]), [" ".join(line.targets) for line in lines], launch
        )
        voyage = SailingPlan(candidates, in_order, launch, settings.speed)
        if output.suffix.lower() == ".kmz":
            voyage = replace(voyage, pictures=snapshots(stored, settings.candidates, settings.imagery, progress))
        export(output, drafts["output"], voyage, settings.crs)
    visits_m, lines_m = voyage.distance_m(lonlat(candidates)), voyage.distance_m(voyage.ends)
    allowed = f"The imagery's own accuracy was not given, so {ALLOWANCE_M:g} m is allowed for it. " if assumed else ""
    return {
        "message": message(
            t"{len(candidates):,} waypoints ({voyage.takes(visits_m)}) and {len(lines):,} lines "
            t"({voyage.takes(lines_m)}). "
            t"{allowed}{NOTICE} Written to {settings.output}"
        ),
        "output": settings.output,
        "waypoints": len(candidates),
        "lines": len(lines),
        "visits_m": visits_m,
        "lines_m": lines_m,
        "hours": voyage.hours(lines_m),
    }
