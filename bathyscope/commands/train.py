"""`train`: from labelled images to a model that `detect` runs with no further settings."""

from dataclasses import replace
from pathlib import Path

from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import SettingsError
from bathyscope.jobs.training import TrainResult, TrainSettings
from bathyscope.sources.inputs import list_images
from bathyscope.sources.kinds import usual_kind
from bathyscope.training.measuring import split_for_scoring
from bathyscope.training.outcome import Trained
from bathyscope.training.pipeline import train
from bathyscope.training.places import record_places
from bathyscope.training.recipe import Recipe
from bathyscope.training.saving import staged_model
from bathyscope.training.teaching.backbone import NoTeacherError
from bathyscope.training.teaching.lesson import as_partly_boxed, has_few_boxes, teach

log = get_logger(__name__)


def _read(settings: TrainSettings) -> Dataset:
    """With its split. Images that are boxed only in part cannot give a score, so none are held out for one."""
    dataset = read_datasets(settings.dataset, settings.unlabelled, settings.point_size)
    if not settings.partial:
        return split_for_scoring(dataset, settings.validation, settings.seed)
    samples = [
        replace(sample, split="train" if sample.split in ("", "train") else "test") for sample in dataset.samples
    ]
    return as_partly_boxed(dataset.only(samples))


def _is_left_to_us(settings: TrainSettings, dataset: Dataset) -> bool:
    """The user has chosen no network or weights, and the images are pictures, which is all that the teacher knows."""
    chosen = settings.pretrained != "hub" or settings.start or settings.network
    return not chosen and usual_kind([sample.path for sample in dataset.samples]) != "terrain"


def _trained(settings: TrainSettings, dataset: Dataset, draft: Path, progress: Progress) -> Trained:
    recipe, few = Recipe.taken_from(settings), has_few_boxes(dataset)
    asked = settings.partial or bool(settings.survey)
    if settings.teacher == "none" or not (asked or (few and _is_left_to_us(settings, dataset))):
        return train(dataset, recipe, draft, progress)
    survey = list_images(settings.survey) or list(dataset.unlabelled)
    try:
        return teach(as_partly_boxed(dataset) if few else dataset, survey, recipe, draft, progress)
    except NoTeacherError as error:
        if asked:
            raise
        log.warning(t"{error} Training goes on without it.")
        return train(dataset, recipe, draft, progress)


def run(settings: TrainSettings, progress: Progress) -> TrainResult:
    if settings.survey and settings.teacher == "none":
        raise SettingsError(t"--survey needs a teacher to label it. Leave out --teacher none.")
    with staged_model(settings.output, settings.name, settings.overwrite) as (draft, output):
        dataset = _read(settings)
        trained = _trained(settings, dataset, draft, progress)
        if not trained.kept_start:
            record_places(draft, splits.part(dataset, "train").samples, settings.start)
    return trained.as_result(output)
