"""`train`: from labelled images to a model that `detect` runs with no further settings."""

from bathyscope.core.files import staged
from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import read_datasets
from bathyscope.jobs.training import TrainResult, TrainSettings
from bathyscope.training.measuring import split_for_scoring
from bathyscope.training.outcome import side_files
from bathyscope.training.pipeline import train
from bathyscope.training.recipe import Recipe


def run(settings: TrainSettings, progress: Progress) -> TrainResult:
    with staged(settings.output, settings.overwrite, side_files=side_files(settings.output)) as draft:
        dataset = read_datasets(settings.dataset, settings.unlabelled, settings.point_size)
        dataset = split_for_scoring(dataset, settings.validation, settings.seed)
        trained = train(dataset, Recipe.taken_from(settings), draft, progress)
    return trained.as_result(settings.output)
