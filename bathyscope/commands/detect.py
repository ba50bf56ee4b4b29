"""`detect`: search imagery, and write the candidates."""

from collections import Counter
from pathlib import Path

import numpy as np

from bathyscope import __version__
from bathyscope.core.files import staged_outputs, write_errors
from bathyscope.core.geodesy import on_earth
from bathyscope.core.messages import get_logger, message
from bathyscope.core.progress import Progress
from bathyscope.errors import IncompleteError, OutputError, SettingsError, TableError
from bathyscope.jobs.search import DetectResult, DetectSettings
from bathyscope.jobs.spec import Result
from bathyscope.results.coverage import searched_km2, visibility_remark
from bathyscope.results.deviation import with_deviation
from bathyscope.results.fields import ASSUMED_ERROR_PX, ASSUMED_ERROR_SHARE, named
from bathyscope.results.passes import one_list
from bathyscope.results.review import keep_decisions
from bathyscope.results.store import (
    Stored,
    coverage_file,
    coverage_source,
    read_result,
    write_coverage,
    write_result,
)
from bathyscope.search.results import SourceResult
from bathyscope.search.settings import load_model, read_extent, read_mask
from bathyscope.search.survey import Survey
from bathyscope.sources.inputs import list_images
from bathyscope.sources.placing import comparable
from bathyscope.vector import geopackage
from bathyscope.vector.files import layer_names, read_layer, with_positions
from bathyscope.vector.layer import Layer
from bathyscope.vector.tables import write_csv

log = get_logger(__name__)


def _read_reference(settings: DetectSettings, survey: Survey) -> tuple[Layer, float | None]:
    """The known objects and, off the map, the metres in a unit of their coordinates."""
    plan = next((plan for plan in survey.plans if plan.georef.placed), survey.plans[0])
    georef = plan.georef
    reference = comparable(with_positions(read_layer(settings.reference, settings.table_crs)), georef.placed, plan.name)
    if georef.placed:
        return reference, None
    if georef.pixel_m is None or len(survey.plans) > 1:
        raise SettingsError(
            t"--reference needs imagery on the map, or one image with a scale. Pass --crs or --image-gsd."
        )
    return reference, georef.pixel_m[0] / float(
        np.hypot(*np.diff(georef.to_map(np.array([[0.0, 0], [1, 0]])), axis=0)[0])
    )


def _earlier_candidates(output: Path) -> Layer | None:
    if not output.is_file() or (geopackage.is_geopackage(output) and "candidates" not in layer_names(output)):
        return None
    try:
        return read_result(output).candidates
    except TableError as error:
        if geopackage.is_geopackage(output):
            raise OutputError(t"{output} may hold a review that cannot be carried over. {error}") from error
        return None  # not a result at all, and the user asked to overwrite it


def _write_counts(path: Path, parts: list[Layer], found: list[SourceResult], classes: tuple[str, ...]) -> None:
    counts = [Counter(part["label"].tolist()) for part in parts]
    labels = list(dict.fromkeys([*filter(None, classes), *sorted(set().union(*counts))]))
    columns: dict[str, list[object]] = {
        "source": [one.plan.name for one in found],
        "total": [len(part) for part in parts],
    }
    with write_errors(path):
        write_csv(path, columns | {f"{k}_class" if k in columns else k: [count[k] for count in counts] for k in labels})


def _summary(candidates: Layer, coverage: Layer, survey: Survey, settings: DetectSettings) -> Result:
    count, km2 = len(candidates), searched_km2(coverage)
    deviations = candidates["dev_m"][np.isfinite(candidates["dev_m"])]
    found = (
        f"{count:,} candidates"
        if count > 1
        else "1 candidate"
        if count
        else f"No candidates at confidence {survey.confidence:g} or more"
    )
    if not len(coverage):
        summary = "No candidates: the imagery holds no data, so nothing was searched."
    elif km2:
        summary = f"{found} in {km2:.4g} km² searched ({count / km2:,.1f} per km²)."
    else:
        images = len(set(coverage["source"].tolist()))
        searched = f"{images:,} images" if images > 1 else "1 image"
        summary = f"{found} in {searched} searched (the area is unknown)."
    summary += visibility_remark(coverage)
    if len(deviations):
        summary += f" {len(deviations)} matched to known objects, mean deviation {deviations.mean():.3f} m."
    elif settings.reference:
        summary += " 0 matched to known objects."
    return {
        "message": message(t"{summary} Written to {settings.output}"),
        "output": settings.output,
        "coverage": settings.coverage or coverage_source(Path(settings.output)),
        "count": count,
        "area_km2": km2,
        "dev_mean_m": float(deviations.mean()) if len(deviations) else None,
        "device": survey.predictor.way,
        "failed": [str(error) for error in survey.failures],
    }


def _to_show(candidates: Layer, found: list[SourceResult], recordings: list[Path]) -> Result:
    """What QGIS lays under the result. Plain images all lie in one place, so one is chosen: the best candidate's."""
    if candidates.crs is not None or len(found) == 1:
        return {"pictures": list(map(str, recordings))}
    best = next((one.plan for one in found if one.plan.name in candidates["source"][:1]), found[0].plan)
    return {"pictures": [str(best.path.absolute())], "source_on_show": best.name}


def _record(
    survey: Survey, found: list[SourceResult], settings: DetectSettings, candidates: Layer, draft: Path
) -> dict[str, object]:
    card = survey.model.card
    known = settings.accuracy is not None or all(one.plan.georef.accuracy_m is not None for one in found)
    basis = (
        "The model's share of pos_err_m is measured. "
        if card.error_px is not None
        else f"The model's share of pos_err_m is assumed ({ASSUMED_ERROR_PX:g} px and {ASSUMED_ERROR_SHARE:.0%} of "
        "the length), as the model has no measured error. "
    )
    basis += (
        "The imagery's own accuracy is included."
        if known
        else "The imagery's own accuracy is not included: give it with --accuracy."
    )
    if np.isfinite(candidates["pos_err_m"]).any():
        log.info(basis)
    inputs = {one.plan.name: dict(one.record) for one in found}
    for record in inputs.values():
        if (path := Path(str(record["path"]))).parent == draft.parent:
            record["path"] = str(draft.parent.with_name(path.name))
    return {
        "version": __version__,
        "settings": vars(settings) | {"confidence": survey.confidence},
        "model": {
            "name": survey.model.name,
            "path": str(survey.model.path.absolute()),
            "sha256": survey.model.digest,
            "classes": card.classes,
        },
        "device": survey.predictor.way,
        "on_map": on_earth(candidates.crs),
        "accuracy_known": known,
        "pos_err_basis": basis,
        "inputs": inputs,
        "failed": [str(error) for error in survey.failures],
    }


def run(settings: DetectSettings, progress: Progress) -> DetectResult:
    output, as_points = Path(settings.output), settings.geometry == "point"
    with staged_outputs(settings, ("output", "coverage", "counts"), ("mask", "reference")) as drafts:
        draft = drafts["output"]
        if coverage_file(output).exists() and not settings.overwrite:
            raise OutputError(t"{coverage_file(output)} exists. Choose another name, or pass --overwrite.")
        survey = Survey(settings, load_model(settings), settings.confidence)
        images = list_images(settings.input)
        survey.plan(images, read_mask(settings), read_extent(settings))
        if settings.min_passes > len(survey.plans):
            raise SettingsError(
                t"--min-passes is {settings.min_passes}, but there are only {len(survey.plans)} inputs."
            )
        known = _read_reference(settings, survey) if settings.reference else None
        with survey.searched(progress) as found:
            parts, coverage = survey.layers(found, settings.accuracy, as_points)
            candidates = one_list(parts, coverage, settings.pass_distance)
            candidates = candidates.rows(candidates["passes"] >= settings.min_passes)
            if known:
                candidates = with_deviation(candidates, known[0], settings.match_radius, known[1])
            result = _summary(candidates, coverage, survey, settings)
            record = _record(survey, found, settings, candidates, draft)
            result |= _to_show(candidates, found, [])
            if settings.counts:
                _write_counts(drafts["counts"], parts, found, survey.model.card.classes)
            if settings.coverage:
                with geopackage.updating(Path(settings.coverage), drafts["coverage"]):
                    write_coverage(drafts["coverage"], coverage)
            with geopackage.updating(output, draft):
                if (earlier := _earlier_candidates(output)) is not None:
                    candidates = keep_decisions(candidates, earlier, as_points)
                write_result(draft, Stored(named(candidates), coverage, record), as_points)
    if survey.failures:
        listed = "\n".join(result["failed"])
        raise IncompleteError(t"{len(survey.failures)} of {len(images)} inputs were NOT searched:\n{listed}", result)
    return result
