"""`evaluate`: candidates, or a model, against the truth."""

from dataclasses import dataclass, replace
from pathlib import Path

from bathyscope.core.files import staged_together, write_json
from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import is_dataset, read_datasets
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import SettingsError
from bathyscope.evaluation import report, summary
from bathyscope.evaluation.image_trial import of_images
from bathyscope.evaluation.imagesets import LOWEST_CONFIDENCE, plan_samples, search_in_memory
from bathyscope.evaluation.layer_trial import of_layers
from bathyscope.evaluation.matching import Rule, chosen_rule
from bathyscope.evaluation.trial import Trial
from bathyscope.inference.library import is_model
from bathyscope.inference.model import load_model
from bathyscope.jobs.evaluation import EvaluateResult, EvaluateSettings
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.store import Stored, read_result, styled_files, write_styled
from bathyscope.results.style import coloured_by
from bathyscope.search.survey import Survey
from bathyscope.sources.inputs import list_images
from bathyscope.vector import geopackage
from bathyscope.vector.files import read_layer, with_positions
from bathyscope.vector.layer import Layer

COLOURS = {"hit": "0,200,120", "false alarm": "255,0,170", "miss": "0,229,255"}


@dataclass(frozen=True)
class Evaluated:
    """A model or a layer, set beside the truth."""

    trial: Trial
    confidence: float  # the operating point
    stored: Stored
    imagery: dict[str, Path]


def _read_truth(settings: EvaluateSettings) -> Dataset | Layer:
    if is_dataset(Path(settings.truth)):
        return read_datasets([settings.truth], settings.unlabelled, settings.point_size)
    return with_positions(read_layer(settings.truth, settings.table_crs, prefer="truth"))


def _candidates(
    name: str, truth: Dataset | Layer, settings: EvaluateSettings, progress: Progress
) -> tuple[Stored, float]:
    """Those of a layer, or those that a model finds; and the confidence that they are meant to be cut at."""
    if name != settings.model and not is_model(name):
        stored = read_result(name, settings.table_crs)
        return stored, stored.record.get("settings", {}).get("confidence", 0.0)
    model = load_model(name, settings)
    survey = Survey(settings, model, LOWEST_CONFIDENCE)
    if isinstance(truth, Dataset):
        plan_samples(survey, truth)
    elif settings.imagery:
        survey.plan(list_images(settings.imagery))
    else:
        raise SettingsError(t"The truth is a layer, so give the imagery to run the model on, with --imagery.")
    return search_in_memory(survey, progress, join_passes=isinstance(truth, Layer)), model.card.threshold


def _evaluated(
    name: str, truth: Dataset | Layer, rule: Rule | None, settings: EvaluateSettings, progress: Progress
) -> Evaluated:
    stored, confidence = _candidates(name, truth, settings, progress)
    imagery = source_paths(stored.record, name, settings.imagery)
    if isinstance(truth, Dataset):
        trial, imagery = of_images(stored, truth, rule)
    else:
        trial = of_layers(stored, truth, rule, settings.label_field, settings.site_field)
    return Evaluated(trial, confidence if settings.confidence is None else settings.confidence, stored, imagery)


def run(settings: EvaluateSettings, progress: Progress) -> EvaluateResult:
    if settings.model and settings.candidates and not settings.imagery:  # as in: evaluate survey.tif --model ...
        settings = replace(settings, imagery=(settings.candidates,), candidates=None)
    subject = settings.model or settings.candidates
    if not subject or (settings.model and settings.candidates):
        raise SettingsError(t"Give either a layer of candidates or --model.")
    rule = chosen_rule(settings.iou, settings.distance, settings.loose)
    outputs, inputs = (settings.output, settings.report, settings.json), (subject, settings.truth, settings.baseline)
    side_files = styled_files(Path(settings.output))[1:] if settings.output else []
    with staged_together(outputs, settings.overwrite, inputs=inputs, side_files=side_files) as drafts:
        truth = _read_truth(settings)
        own = _evaluated(subject, truth, rule, settings, progress)
        figures = summary.summarise(own.trial, own.confidence, settings.seed, summary.cut_at(own.stored, own.trial))
        if settings.baseline:
            other = _evaluated(settings.baseline, truth, rule, settings, progress)
            figures["baseline"] = summary.differences(
                own.trial.comparison, own.confidence, other.trial.comparison, other.confidence, settings.seed
            )
        if settings.json:
            write_json(drafts[settings.json], figures)
        if settings.report:
            with Sources(own.imagery, own.stored.record) as sources:
                report.write_report(drafts[settings.report], own.trial, figures, sources)
        if settings.output:
            outcomes, draft = summary.outcomes(own.trial, own.confidence), drafts[settings.output]
            with geopackage.updating(Path(settings.output), draft):
                write_styled(draft, outcomes, "outcomes", coloured_by("outcome", COLOURS, 30, outcomes))
    return {
        "message": report.as_text(figures),
        "output": settings.output,
        "report": settings.report,
        "json": settings.json,
        **figures,
    }
