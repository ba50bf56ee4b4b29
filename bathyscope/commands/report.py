"""`report`: the contacts on one page that can be printed."""

from dataclasses import replace

from bathyscope.core.files import staged
from bathyscope.core.messages import joined, plural
from bathyscope.core.progress import Progress
from bathyscope.followup.choosing import Criteria, choose
from bathyscope.followup.report import Outing, write_contact_report
from bathyscope.jobs.followup import ReportResult, ReportSettings
from bathyscope.results.imagery import snapshots
from bathyscope.results.store import read_result


def run(settings: ReportSettings, progress: Progress) -> ReportResult:
    criteria = Criteria(settings.status, settings.confidence, settings.count, settings.uncharted)
    with staged(settings.output, settings.overwrite, inputs=[settings.candidates]) as draft:
        stored = read_result(settings.candidates, settings.table_crs)
        choice = choose(stored, criteria, settings.accuracy)
        pictures = snapshots(replace(stored, candidates=choice.chosen), settings.candidates, settings.imagery, progress)
        write_contact_report(draft, stored, choice, pictures, Outing(settings.date, settings.vessel, settings.operator))
    count = len(choice.rows)
    listed = plural(count, t"{count:,} contact.", t"{count:,} contacts.")
    return {
        "message": joined([listed, choice.left_out_remark(), t"Written to {settings.output}"]),
        "output": settings.output,
        "count": count,
    }
