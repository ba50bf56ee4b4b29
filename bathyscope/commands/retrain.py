"""`retrain`: go on training a model on an analyst's review of its candidates."""

import tempfile
from dataclasses import replace
from pathlib import Path

from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import DatasetError, ModelError
from bathyscope.evaluation.views import model_of
from bathyscope.jobs.training import RetrainSettings, TrainResult
from bathyscope.results.fields import statuses
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import read_result
from bathyscope.training.export import write_card
from bathyscope.training.pipeline import train
from bathyscope.training.recipe import Recipe
from bathyscope.training.review import review_chips
from bathyscope.training.saving import staged_model

log = get_logger(__name__)

GENTLE_RATE = 4e-4  # a few corrections must not make it forget what it knew
FEWEST_TO_VALIDATE = 60


def run(settings: RetrainSettings, progress: Progress) -> TrainResult:
    with (
        staged_model(settings.output, settings.name, settings.overwrite) as (draft, output),
        tempfile.TemporaryDirectory() as folder,
    ):
        stored = read_result(settings.candidates)
        model, status = model_of(stored.record, settings.model), statuses(stored.candidates)
        if "network" not in model.card.training:
            raise ModelError(
                t"{model.name} was not trained by Bathyscope, so it cannot be trained further. Use chips and train."
            )
        confirmed, rejected = (int((status == name).sum()) for name in ("confirmed", "rejected"))
        if not confirmed:
            raise DatasetError(
                t"Nothing in {settings.candidates} is confirmed. A model that is only shown mistakes learns to find "
                t"nothing."
            )
        log.info(t"Training on {confirmed} confirmed and {rejected} rejected candidates.")
        with Sources(
            source_paths(stored.record, settings.candidates, settings.imagery), stored.record, model.channels
        ) as sources:
            samples = review_chips(stored, sources, model, Path(folder), settings.seed)
        classes = tuple(
            dict.fromkeys([*model.card.classes, *sorted({name for sample in samples for name in sample.names})])
        )
        dataset = Dataset.joined([Dataset(samples, classes), read_datasets(settings.dataset)])
        facts = model.card.training
        recipe = Recipe(
            start=str(model.path),
            minutes=settings.minutes,
            steps=settings.steps,
            seed=settings.seed,
            learning_rate=GENTLE_RATE,
            patience=0,
            augment=facts["augment"],
            crop=facts["crop_px"],
            scale=model.card.scale,
            gsd=model.card.gsd_m,
            keep_better=False,
        )
        parted = splits.split(dataset, 0.2 if confirmed >= FEWEST_TO_VALIDATE else 0, seed=settings.seed)
        trained = train(parted, recipe, draft, progress)
        # The boxes of a review are the model's own, so they cannot show how far off it is.
        kept = {name: getattr(model.card, name) for name in ("error_px", "error_share", "levels", "overlap", "notes")}
        write_card(draft, replace(trained.card, **kept))
    return trained.as_result(output)
