"""`stress`: a model on degraded imagery, and its false alarms on empty imagery."""

import tempfile
from dataclasses import replace
from pathlib import Path

from bathyscope.core.files import staged_together, write_json
from bathyscope.core.messages import joined, message
from bathyscope.core.progress import Progress, part_of
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import SettingsError
from bathyscope.evaluation import stress
from bathyscope.evaluation.degradation import LEVELS
from bathyscope.evaluation.imagesets import LOWEST_CONFIDENCE, search_samples
from bathyscope.evaluation.matching import chosen_rule
from bathyscope.inference.model import Model, load_model
from bathyscope.jobs.evaluation import LevelScores, StressFigures, StressResult, StressSettings
from bathyscope.reports.rendering import write_tables
from bathyscope.reports.tables import text_table
from bathyscope.search.plan import reading_for
from bathyscope.search.survey import Survey, without_search_log
from bathyscope.sources.inputs import list_images


def _at_each_level(
    dataset: Dataset, model: Model, confidence: float, settings: StressSettings, progress: Progress
) -> dict[str, LevelScores]:
    rule, reading = chosen_rule(settings.iou, settings.distance, settings.loose), reading_for(model, settings)
    # A degraded copy is a plain image that holds only the model's bands, in the model's order.
    in_order = ",".join(map(str, range(1, model.channels + 1)))
    for_copies = replace(settings, bands=in_order if reading.bands else None, crs=None)
    levels = {}
    for index, (name, level) in enumerate(LEVELS.items()):
        with tempfile.TemporaryDirectory() as folder, without_search_log():
            images = stress.degraded(dataset, level, reading, Path(folder), settings.seed) if index else dataset
            survey = Survey(for_copies if index else settings, model, LOWEST_CONFIDENCE)
            found = search_samples(survey, images, part_of(progress, index, len(LEVELS)))
        levels[name] = stress.level_scores(dataset, found, model.card, rule, confidence)
    return levels


def run(settings: StressSettings, progress: Progress) -> StressResult:
    if not settings.dataset and not settings.empty:
        raise SettingsError(t"Give labelled images, or --empty imagery, or both.")
    with staged_together((settings.report, settings.json), settings.overwrite, inputs=settings.dataset) as drafts:
        model = load_model(settings.model, settings)
        confidence = model.card.threshold if settings.confidence is None else settings.confidence
        dataset = read_datasets(settings.dataset, settings.unlabelled, settings.point_size)
        dataset = with_pixel_sizes(dataset, settings.image_gsd)
        empty = [Sample(path, ()) for path in list_images(settings.empty)]
        empty = empty or [sample for sample in dataset.samples if not sample.labels]
        figures: StressFigures = {"confidence": confidence, "levels": None, "false_alarms": None}
        if any(sample.labels for sample in dataset.samples):
            figures["levels"] = _at_each_level(dataset, model, confidence, settings, progress)
        if empty:
            found = search_samples(Survey(settings, model, confidence), dataset.only(empty), progress)
            figures["false_alarms"] = stress.false_alarms(found)
        tables = stress.as_tables(figures)
        if settings.json:
            write_json(drafts[settings.json], figures)
        if settings.report:
            write_tables(drafts[settings.report], message(t"Stress test of {model.name}"), tables)
    texts = [joined([table.title, text_table(table.header, table.rows)], ":\n") for table in tables]
    return {"message": joined(texts, "\n\n"), "report": settings.report, "json": settings.json, **figures}
