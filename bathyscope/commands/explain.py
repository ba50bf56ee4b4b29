"""`explain`: a heat map of the pixels that a model's scores rest on."""

from functools import partial
from pathlib import Path

import numpy as np

from bathyscope.core.files import staged
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress, part_of
from bathyscope.evaluation.drise import drise
from bathyscope.evaluation.explaining import Explainer, Method, chosen_rows
from bathyscope.evaluation.heatmaps import write_heat_map
from bathyscope.evaluation.views import model_of
from bathyscope.jobs.evaluation import DeletionCheck, Explaining, ExplainResult, ExplainSettings
from bathyscope.reports.tables import text_table
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result


def explain(settings: Explaining, method: Method, progress: Progress) -> ExplainResult:
    """The whole job, by any method of making a map."""
    style = Path(settings.output).with_suffix(".qml")
    stored = read_result(settings.candidates)
    paths = source_paths(stored.record, settings.candidates, settings.imagery)
    with staged(settings.output, settings.overwrite, inputs=paths.values(), side_files=[style]) as draft:
        model = model_of(stored.record, settings.model, settings)
        rows = chosen_rows(stored.candidates, settings.names, settings.count)
        with Sources(paths, stored.record, model.channels) as sources:
            gsd_m = stored.record.get("settings", {}).get("gsd")
            explainer = Explainer(stored.candidates, sources, model, gsd_m, np.random.default_rng(settings.seed))
            explained = [
                explainer.explain(row, method, part_of(progress, index, len(rows))) for index, row in enumerate(rows)
            ]
        write_heat_map(draft, [patch for patch, _ in explained], stored.candidates.crs)
    checks = [check for _, check in explained]
    table = text_table(list(DeletionCheck.__annotations__), [list(check.values()) for check in checks])
    return {
        "message": message(
            t"{table}\nThe last two are the mean score as up to half of the pixels are hidden. "
            t"Written to {settings.output}"
        ),
        "output": settings.output,
        "deletion": checks,
    }


def run(settings: ExplainSettings, progress: Progress) -> ExplainResult:
    return explain(settings, partial(drise, masks=settings.masks, seed=settings.seed), progress)
