"""`quality`: the visibility of imagery, with no model."""

from pathlib import Path

from bathyscope.core.files import staged
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.errors import OutputError
from bathyscope.jobs.evaluation import QualityResult, QualitySettings
from bathyscope.results.coverage import grade_shares
from bathyscope.results.saving import holds_result
from bathyscope.results.store import write_coverage
from bathyscope.search.grading import graded_coverage
from bathyscope.sources.inputs import list_images
from bathyscope.sources.source import Reading
from bathyscope.vector import geopackage


def run(settings: QualitySettings, progress: Progress) -> QualityResult:
    with staged(settings.output, settings.overwrite, inputs=settings.input) as draft:
        if holds_result(Path(settings.output)):
            raise OutputError(
                t"{settings.output} holds the result of a search, which this would spoil. Choose another output."
            )
        coverage = graded_coverage(list_images(settings.input), Reading.of(settings, 1), settings.gsd, progress)
        with geopackage.updating(Path(settings.output), draft):
            write_coverage(draft, coverage)
    shares = grade_shares(coverage)
    listed = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    return {
        "message": message(t"Visibility: {listed}. Written to {settings.output}"),
        "output": settings.output,
        "clear": shares["clear"],
        "fair": shares["fair"],
        "poor": shares["poor"],
        "severe": shares["severe"],
        "unknown": shares["unknown"],
    }
