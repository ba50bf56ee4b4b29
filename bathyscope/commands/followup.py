"""`followup`: waypoints, lines past them, and the order in which to run both."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bathyscope.core.boxes import Array
from bathyscope.core.files import staged
from bathyscope.core.messages import Message, joined, message, plural
from bathyscope.core.progress import Progress, part_of
from bathyscope.followup.choosing import Choice, Criteria, choose, only_placed
from bathyscope.followup.exports import Extras, export, side_files
from bathyscope.followup.passes import PassRules
from bathyscope.followup.sailing import HAZARD_WARNING, SailingPlan, in_visiting_order, launch_point
from bathyscope.followup.visits import lines_past
from bathyscope.jobs.followup import FollowupResult, FollowupSettings
from bathyscope.results.imagery import snapshots
from bathyscope.results.store import Stored, read_result


def _rules(settings: FollowupSettings) -> PassRules:
    return PassRules(
        range_m=settings.range,
        offset_m=settings.range / 2 if settings.offset is None else settings.offset,
        run_in_m=settings.range / 2 if settings.run_in is None else settings.run_in,
        current_deg=settings.current,
    )


def _pictures(visited: Stored, settings: FollowupSettings, progress: Progress) -> Iterator[tuple[int, Array]]:
    for snapshot in snapshots(visited, settings.candidates, settings.imagery, progress):
        if snapshot.number == 0:
            yield snapshot.row, snapshot.picture


def _summary(plan: SailingPlan, choice: Choice, output: str) -> Message:
    if not (count := len(choice.rows)):
        verdict = t"There is nothing new to visit." if choice.criteria.only_uncharted else t"There is nothing to visit."
        return joined([verdict, choice.left_out_remark(), t"An empty plan is written to {output}"])
    visits = plural(count, t"{count:,} waypoint", t"{count:,} waypoints")
    if plan.visits_m:
        visits = message(t"{visits} ({plan.effort(plan.visits_m)})")
    remarks = [plan.crossing_remark(), choice.unplaced_remark(), choice.left_out_remark(), choice.accuracy_remark()]
    return joined([t"{visits} and {plan.lines_summary()}.", *remarks, HAZARD_WARNING, t"Written to {output}"])


def run(settings: FollowupSettings, progress: Progress) -> FollowupResult:
    output, launch = Path(settings.output), launch_point(settings.launch)
    criteria = Criteria(settings.status, settings.confidence, settings.count, settings.uncharted)
    with staged(output, settings.overwrite, inputs=[settings.candidates], side_files=side_files(output)) as draft:
        stored = read_result(settings.candidates, settings.table_crs)
        choice = only_placed(choose(stored, criteria, settings.accuracy))
        waypoints = in_visiting_order(choice.chosen, launch)
        lines = lines_past(waypoints, choice.others, settings.passes, _rules(settings), launch, part_of(progress, 0, 2))
        plan = SailingPlan(waypoints, lines, launch, settings.speed)
        pictures = _pictures(replace(stored, candidates=waypoints), settings, part_of(progress, 1, 2))
        export(output, draft, plan, Extras(settings.crs, pictures))
    return {
        "message": _summary(plan, choice, settings.output),
        "output": settings.output,
        "waypoints": len(waypoints),
        "lines": len(lines),
        "lines_over_contacts": len(plan.lines_over_contacts),
        "visits_m": plan.visits_m,
        "lines_m": plan.lines_m,
        "hours": plan.hours(plan.lines_m),
    }
