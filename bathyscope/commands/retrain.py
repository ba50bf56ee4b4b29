"""`retrain`: a better model from an analyst's review, or a first one from examples that they drew."""

from dataclasses import replace

from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import DatasetError, ModelError
from bathyscope.evaluation.views import model_of
from bathyscope.generate.review import read_review
from bathyscope.inference.model import Model
from bathyscope.jobs.training import RetrainSettings, TrainResult
from bathyscope.results.checked import done_sources
from bathyscope.results.fields import statuses
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.record import RunRecord, all_inputs
from bathyscope.results.store import read_result
from bathyscope.sources.bands import channels_of
from bathyscope.training.recipe import Recipe
from bathyscope.training.retraining import Retraining
from bathyscope.training.saving import staged_model

log = get_logger(__name__)


def _old_model(record: RunRecord, given: str | None) -> Model | None:
    if not given and "model" not in record:
        return None
    model = model_of(record, given)
    if "network" not in model.card.training:
        raise ModelError(
            t"{model.name} was not trained by Bathyscope, so it cannot be trained further. Use labels, and then train."
        )
    return model


def _recipe(settings: RetrainSettings, record: RunRecord, old: Model | None) -> Recipe:
    recipe = replace(Recipe.taken_from(settings), patience=0, keep_better=False)
    if old:
        return replace(recipe, start=str(old.path), bands=old.card.bands)
    first_input = next(iter(all_inputs(record).values()), None)
    return replace(recipe, bands=first_input.get("reading", {}).get("bands") if first_input else None)


def run(settings: RetrainSettings, progress: Progress) -> TrainResult:
    with staged_model(settings.output, settings.name, settings.overwrite) as (draft, output):
        result = read_result(settings.candidates)
        record, status = result.record, statuses(result.candidates).tolist()
        old = _old_model(record, settings.model)
        if "confirmed" not in status:
            raise DatasetError(
                t"Nothing in {settings.candidates} is confirmed. A model that is only shown mistakes learns to find "
                t"nothing. Confirm or draw some objects."
            )
        log.info(t"Confirmed: {status.count('confirmed'):,}. Rejected: {status.count('rejected'):,}.")
        recipe, paths = _recipe(settings, record, old), source_paths(record, settings.candidates, settings.imagery)
        with Sources(paths, record, old.channels if old else channels_of(recipe.bands)) as sources:
            review = read_review(result.candidates, sources, done_sources(settings.candidates))
            search_gsd_m = record.get("settings", {}).get("gsd")
            retraining = Retraining(sources, old, read_datasets(settings.dataset), recipe, search_gsd_m)
            trained = retraining.run(review, draft, progress)
    return trained.as_result(output)
