"""`likeness`: how like some chosen candidates each of the others looks."""

import numpy as np

from bathyscope.core.files import file_named_by
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.errors import ImageryError, SettingsError
from bathyscope.jobs.teaching import LikenessResult, LikenessSettings
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result
from bathyscope.training.teaching.likeness import appearances, likeness_to


def run(settings: LikenessSettings, progress: Progress) -> LikenessResult:
    result = read_result(settings.candidates)
    names = [str(name) for name in result.candidates["name"]]
    chosen = settings.like.replace(",", " ").split()
    if unknown := set(chosen) - set(names):
        raise SettingsError(t"{settings.candidates} has no candidate called {min(unknown)}.")
    with Sources(source_paths(result.record, settings.candidates, settings.imagery), result.record) as sources:
        looks = appearances(result.candidates, sources, file_named_by(settings.candidates), settings.teacher, progress)
    rows = [names.index(name) for name in chosen]
    if np.isnan(looks[rows]).any():
        raise ImageryError(t"The imagery of {settings.like} is not to be found. Give it with --imagery.")
    likeness = likeness_to(looks, rows)
    order = [row for row in np.argsort(-likeness, kind="stable").tolist() if np.isfinite(likeness[row])]
    nearest = ", ".join([names[row] for row in order if row not in rows][:10]) or "-"
    return {
        "message": message(t"Most like {settings.like}: {nearest}"),
        "likeness": {names[row]: round(float(likeness[row]), 4) for row in order},
    }
