"""`study`: train and score every variant of a study file, and compare each with the first."""

from pathlib import Path

from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.jobs.training import StudyResult, StudySettings
from bathyscope.training.study.design import read_study
from bathyscope.training.study.runs import Runs
from bathyscope.training.study.scoring import method_of, score_variants, table_of, write_results


def run(settings: StudySettings, progress: Progress) -> StudyResult:
    path, folder = Path(settings.study), Path(settings.output)
    runs = Runs(read_study(path), Path(settings.data or path.parent), folder)
    scores = score_variants(runs, progress)
    report = write_results(runs, scores)
    return {
        "message": message(t"{table_of(scores).as_text()}\n{method_of(runs)} Written to {folder}"),
        "output": str(folder),
        "report": str(report),
        "results": scores,
    }
