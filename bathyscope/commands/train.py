"""`train`: from labelled images to a model that `detect` runs with no further settings."""

from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import read_datasets
from bathyscope.jobs.training import TrainResult, TrainSettings
from bathyscope.training.measuring import split_for_scoring
from bathyscope.training.pipeline import train
from bathyscope.training.recipe import Recipe
from bathyscope.training.saving import staged_model


def run(settings: TrainSettings, progress: Progress) -> TrainResult:
    with staged_model(settings.output, settings.name, settings.overwrite) as (draft, output):
        dataset = read_datasets(settings.dataset, settings.unlabelled, settings.point_size)
        dataset = split_for_scoring(dataset, settings.validation, settings.seed)
        trained = train(dataset, Recipe.taken_from(settings), draft, progress)
    return trained.as_result(output)
