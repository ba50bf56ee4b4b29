"""`evaluate`: candidates, or a model, against the truth."""

from dataclasses import replace
from pathlib import Path

from bathyscope.core.files import staged_outputs, write_json
from bathyscope.core.progress import Progress
from bathyscope.datasets.reading import is_dataset, read_datasets
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import SettingsError
from bathyscope.evaluation import report, summary, trial
from bathyscope.evaluation.image_trial import of_images
from bathyscope.evaluation.imagesets import LOWEST_CONFIDENCE, planned_for
from bathyscope.evaluation.layer_trial import of_layers
from bathyscope.inference.library import is_model
from bathyscope.inference.model import Model
from bathyscope.jobs.evaluation import EvaluateSettings
from bathyscope.jobs.spec import Result
from bathyscope.results.imagery import Sources, source_paths
from bathyscope.results.passes import one_list
from bathyscope.results.store import Stored, read_result, write_styled
from bathyscope.results.style import coloured_by
from bathyscope.search.survey import Survey
from bathyscope.sources.inputs import list_images
from bathyscope.vector import geopackage
from bathyscope.vector.files import read_layer, with_positions
from bathyscope.vector.layer import Layer

COLOURS = {"hit": "0,200,120", "false alarm": "255,0,170", "miss": "0,229,255"}


def _detected(model: Model, truth: Dataset | Layer, settings: EvaluateSettings, progress: Progress) -> Stored:
    if isinstance(truth, Dataset):
        survey = planned_for(truth, model, vars(settings))
    elif not settings.imagery:
        raise SettingsError(t"The truth is a layer, so give the imagery to run the model on, with --imagery.")
    else:
        survey = Survey(settings, model, LOWEST_CONFIDENCE)
        survey.plan(list_images(settings.imagery))
    with survey.searched(progress, whole=True) as found:
        parts, coverage = survey.layers(found)
    record = {
        "settings": vars(settings) | {"confidence": 0},
        "model": {"classes": model.card.classes},
        "inputs": {one.plan.name: dict(one.record) for one in found},
    }
    return Stored(one_list(parts, coverage, 0 if isinstance(truth, Dataset) else None), coverage, record)


def _tried(
    subject: str, truth: Dataset | Layer, settings: EvaluateSettings, progress: Progress
) -> tuple[trial.Trial, float, Stored, dict[str, Path]]:
    """A model or a layer beside the truth; its operating point; its candidates; and their imagery."""
    if subject == settings.model or is_model(subject):
        model = Model(subject, settings.layout, settings.classes, settings.normalize)
        stored, confidence = _detected(model, truth, settings, progress), model.card.threshold
    else:
        stored = read_result(subject, settings.table_crs)
        confidence = stored.record.get("settings", {}).get("confidence", 0.0)
    if isinstance(truth, Dataset):
        tried, paths = of_images(stored, truth, settings)
    else:
        tried, paths = of_layers(stored, truth, settings), source_paths(stored.record, subject, settings.imagery)
    return tried, confidence if settings.confidence is None else settings.confidence, stored, paths


def _cut_at(stored: Stored, tried: trial.Trial) -> float | None:
    """A layer from elsewhere does not say, but its weakest candidate tells."""
    if "settings" in stored.record:
        cut = stored.record["settings"]["confidence"]
        return float(cut) if cut > LOWEST_CONFIDENCE else None
    weakest = float(tried.comparison.found.score.min(initial=1))
    return weakest if 0.05 <= weakest < 1 else None


def run(settings: EvaluateSettings, progress: Progress) -> Result:
    if settings.model and settings.candidates and not settings.imagery:  # as in: evaluate survey.tif --model ...
        settings = replace(settings, imagery=(settings.candidates,), candidates=None)
    if bool(settings.model) == bool(settings.candidates):
        raise SettingsError(t"Give either a layer of candidates or --model.")
    trial.chosen_rule(settings)
    with staged_outputs(settings, ("output", "report", "json"), ("candidates", "truth", "baseline")) as drafts:
        if is_dataset(Path(settings.truth)):
            truth: Dataset | Layer = read_datasets([settings.truth], settings.unlabelled, settings.point_size)
        else:
            truth = with_positions(read_layer(settings.truth, settings.table_crs, prefer="truth"))
        tried, confidence, stored, paths = _tried(settings.model or settings.candidates, truth, settings, progress)
        baseline = _tried(settings.baseline, truth, settings, progress)[:2] if settings.baseline else None
        if baseline and (baseline[0].comparison.sites, len(baseline[0].truth)) != (
            tried.comparison.sites,
            len(tried.truth),
        ):
            raise SettingsError(t"The baseline searched another area, so the two cannot be paired.")
        figures = summary.summarise(tried, confidence, settings.seed, baseline)
        figures |= {"cut_at": (cut := _cut_at(stored, tried)), "map_is_lower_bound": cut is not None}
        outcomes = summary.outcomes(tried, confidence) if settings.output or settings.report else tried.found
        if settings.json:
            write_json(drafts["json"], figures)
        if settings.report:
            with Sources(paths, stored.record) as sources:
                report.write_report(drafts["report"], tried, figures, outcomes, sources)
        if settings.output:
            with geopackage.updating(Path(settings.output), drafts["output"]):
                write_styled(drafts["output"], outcomes, "outcomes", coloured_by("outcome", COLOURS, 30, outcomes))
    return {"message": report.as_text(figures), **{name: getattr(settings, name) for name in drafts}, **figures}
