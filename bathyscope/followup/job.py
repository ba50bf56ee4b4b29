"""`followup`: waypoints, lines past them, and the order in which to run both."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from bathyscope.candidates.fields import lonlat
from bathyscope.candidates.sources import snapshots
from bathyscope.files import staged_outputs
from bathyscope.followup.choosing import choose, on_the_map
from bathyscope.followup.exports import export, plotter_names
from bathyscope.followup.lines import Rules, plan_lines
from bathyscope.followup.order import visiting_order
from bathyscope.followup.voyage import NOTICE, Voyage, launch_point, lines_in_order
from bathyscope.jobs.spec import Progress, Result, Settings

log = logging.getLogger(__name__)

ALLOWANCE_M = 10.0


def run(settings: Settings, progress: Progress) -> Result:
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
                "%d names, such as %s, are changed to fit a plotter.", renamed.sum(), candidates["name"][renamed][0]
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
        voyage = Voyage(candidates, in_order, launch, settings.speed)
        if output.suffix.lower() == ".kmz":
            voyage = replace(voyage, pictures=snapshots(stored, settings.candidates, settings.imagery, progress))
        export(output, drafts["output"], voyage, settings.crs)
    visits_m, lines_m = voyage.distance_m(lonlat(candidates)), voyage.distance_m(voyage.ends)
    allowed = f"The imagery's own accuracy was not given, so {ALLOWANCE_M:g} m is allowed for it. " if assumed else ""
    return {
        "message": f"{len(candidates):,} waypoints ({voyage.takes(visits_m)}) and {len(lines):,} lines "
        f"({voyage.takes(lines_m)}). "
        f"{allowed}{NOTICE} Written to {settings.output}",
        "output": settings.output,
        "waypoints": len(candidates),
        "lines": len(lines),
        "visits_m": visits_m,
        "lines_m": lines_m,
        "hours": voyage.hours(lines_m),
    }
