"""From a review to a new model: by correcting the old one, or by teaching afresh."""

import tempfile
import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.sample import Dataset
from bathyscope.generate.review import Review
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.results.imagery import Sources
from bathyscope.sources.bands import channels_of
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading, Source
from bathyscope.training import contest, corrections
from bathyscope.training.export import write_card
from bathyscope.training.measuring import accuracy_of
from bathyscope.training.outcome import Trained
from bathyscope.training.pipeline import restore_start, train
from bathyscope.training.places import record_places
from bathyscope.training.recipe import Recipe
from bathyscope.training.teaching.allowance import Allowance
from bathyscope.training.teaching.lesson import as_partly_boxed, has_few_boxes, teach

# The boxes of a review are the model's own, so they cannot show how far off it is.
KEPT_FROM_OLD_CARD = ("error_px", "error_share", "levels", "unscaled_levels", "overlap", "notes")


def _is_worth_teaching_again(old: Card, examples: Dataset, recipe: Recipe) -> bool:
    """A teacher knows only the classes that it is shown, and a hurried one undoes what a thorough one has taught."""
    shown = {name for sample in examples.samples for name in sample.names}
    if not old.training.get("taught") or not shown.issuperset(old.classes):
        return False
    return shown != set(old.classes) or Allowance.of(recipe).effort >= old.training.get("lesson_effort", 0) / 2


@dataclass(frozen=True)
class Retraining:
    sources: Sources
    old: Model | None  # None where the examples were drawn with no model
    more: Dataset  # labelled images beside the review
    recipe: Recipe
    search_gsd_m: float | None

    def _examples(self, review: Review) -> Dataset:
        """A few boxes beside the review are taken for examples, as `train` takes them."""
        more = self.more.only([replace(sample, split=sample.split or "train") for sample in self.more.samples])
        reviewed = review.as_dataset(self.old.card.classes if self.old else ())
        reviewed = reviewed.only([replace(sample, split="train") for sample in reviewed.samples])
        return Dataset.joined([reviewed, as_partly_boxed(more) if has_few_boxes(more) else more])

    def _taught(self, examples: Dataset, path: Path, progress: Progress) -> Trained:
        name_of = {file: name for name, file in self.sources.paths.items()}
        reading = Reading(self.old.channels if self.old else channels_of(self.recipe.bands), self.recipe.bands)

        def open_image(file: Path) -> AbstractContextManager[Source]:
            return nullcontext(self.sources.raster(name_of[file])) if file in name_of else open_source(file, reading)

        return teach(examples, list(name_of), self.recipe, path, progress, open_image)

    def _corrected(self, review: Review, old: Model, examples: Dataset, path: Path, progress: Progress) -> Trained:
        more = {sample.path for sample in self.more.samples}
        with tempfile.TemporaryDirectory() as folder:
            chips = corrections.review_chips(review, self.sources, old, self.search_gsd_m, Path(folder))
            dataset = examples.only([*chips, *(sample for sample in examples.samples if sample.path in more)])
            trained = train(dataset, corrections.gently(self.recipe, old), path, progress)
        card = replace(trained.card, **{name: getattr(old.card, name) for name in KEPT_FROM_OLD_CARD})
        if card.classes == old.card.classes:
            card = replace(card, title=old.card.title or card.title)
        return replace(trained, card=replace(card, training=old.card.training | card.training))

    def _trained(self, review: Review, path: Path, progress: Progress) -> Trained:
        examples, old = self._examples(review), self.old
        if old is None or _is_worth_teaching_again(old.card, examples, self.recipe):
            trained = self._taught(examples, path, progress)
        else:
            trained = self._corrected(review, old, examples, path, progress)
        write_card(path, trained.card)
        record_places(path, splits.part(examples, "train").samples, self.recipe.start)
        return trained

    def run(self, review: Review, path: Path, progress: Progress) -> Trained:
        """The old model is written again unless the new one beats it.

        Where no decisions can be held out, the new one must at least agree better with those that it has learnt.
        """
        if self.old is None:
            return self._trained(review, path, progress)
        held = contest.hold_out(review, self.old, self.recipe.seed)
        decisions, began = held or review.decisions, time.monotonic()
        old = contest.showing_of(self.old, decisions, self.sources, self.search_gsd_m)
        # The new model's showing takes as long again.
        minutes = max(self.recipe.minutes / 2, self.recipe.minutes - 2 * (time.monotonic() - began) / 60)
        shortened = replace(self, recipe=replace(self.recipe, minutes=minutes))
        trained = shortened._trained(review.without(held), path, progress)
        new = contest.showing_of(Model(str(path)), decisions, self.sources, self.search_gsd_m)
        trained = replace(trained, score=new.score if held else None, start_score=old.score if held else None)
        trained = replace(trained, card=replace(trained.card, accuracy=accuracy_of(trained.score)))
        write_card(path, trained.card)
        return trained if new.beats(old) else restore_start(trained, self.old, path)
