"""`detect`: search imagery, and write the candidates."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from bathyscope import __version__
from bathyscope.core.files import staged_together
from bathyscope.core.geodesy import lengths, on_earth
from bathyscope.core.messages import get_logger, joined, message, plural
from bathyscope.core.progress import Progress, between, quiet
from bathyscope.errors import IncompleteError, SettingsError
from bathyscope.inference.model import load_model
from bathyscope.jobs.search import DetectResult, DetectSettings
from bathyscope.results.coverage import searched_km2
from bathyscope.results.dates import compared, read_earlier
from bathyscope.results.deviation import with_deviation
from bathyscope.results.fields import position_error_basis
from bathyscope.results.passes import one_list
from bathyscope.results.record import RunRecord, input_record
from bathyscope.results.saving import holds_result, save_result
from bathyscope.results.store import Stored, layer_file, layer_source, side_files, styled_files, write_coverage
from bathyscope.results.summary import counted, mean_deviation_m, summary, write_counts
from bathyscope.search.overview import draw_overview, is_recording, mosaic_file
from bathyscope.search.plan import Plan
from bathyscope.search.results import SourceResult
from bathyscope.search.survey import Survey
from bathyscope.sources.inputs import list_images
from bathyscope.sources.placing import comparable, rectangle
from bathyscope.vector import geopackage
from bathyscope.vector.files import read_layer, with_positions
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

MANY_IMAGES = 100


def _side_files(settings: DetectSettings, has_recording: bool) -> list[Path]:
    output = Path(settings.output)
    files = side_files(output)
    if has_recording:
        files.append(mosaic_file(output))
    if has_recording and (track := layer_file(output, "track")) != output:
        files += styled_files(track)
    if settings.coverage:
        files += styled_files(Path(settings.coverage))[1:]
    if settings.earlier and (gone := layer_file(output, "gone")) != output:
        files += styled_files(gone)
    return files


def _stages(progress: Progress, images: list[Path]) -> tuple[Progress, Progress, Progress]:
    """For opening or drawing the inputs, for the search, and for the mosaic."""
    if any(map(is_recording, images)):
        return between(progress, 0, 0.25), between(progress, 0.25, 0.875), between(progress, 0.875, 1)
    opening = 0.2 if len(images) > MANY_IMAGES else 0
    return between(progress, 0, opening), between(progress, opening, 1), quiet


def _planned(settings: DetectSettings, images: list[Path], progress: Progress) -> Survey:
    survey = Survey(settings, load_model(settings.model, settings), settings.confidence)
    mask = read_layer(settings.mask, settings.table_crs) if settings.mask else None
    extent = rectangle(settings.extent, settings.extent_crs) if settings.extent else None
    survey.plan(images, mask, extent, progress=progress)
    has_recording = any(map(is_recording, images))  # which may pass a place many times
    if settings.min_passes > (count := len(survey.plans)) and not has_recording:
        inputs = plural(count, t"there is only {count} input", t"there are only {count} inputs")
        raise SettingsError(t"--min-passes is {settings.min_passes}, but {inputs}.")
    return survey


def _read_reference(source: str, crs: str | None, plans: list[Plan]) -> tuple[Layer, float | None]:
    """The known objects and, off the map, the metres in a unit of their coordinates."""
    plan = next((plan for plan in plans if plan.georef.placed), plans[0])
    georef = plan.georef
    reference = comparable(with_positions(read_layer(source, crs)), georef.placed, plan.name)
    if georef.placed:
        return reference, None
    if georef.pixel_m is None or len(plans) > 1:
        raise SettingsError(
            t"--reference needs imagery on the map, or one image with a scale. Pass --crs or --image-gsd."
        )
    first, second = georef.to_map(np.array([[0.0, 0], [1, 0]]))
    return reference, georef.pixel_m[0] / float(lengths(second - first))


def _record(survey: Survey, found: list[SourceResult], settings: DetectSettings, candidates: Layer) -> RunRecord:
    model = survey.model
    accuracy_known = settings.accuracy is not None or not any(one.plan.georef.accuracy_assumed for one in found)
    basis = position_error_basis(model.card, accuracy_known)
    if np.isfinite(candidates["pos_err_m"]).any():
        log.info(basis if accuracy_known else joined([basis, t"Give the real one with --accuracy."]))
    inputs = {one.plan.name: input_record(one.record, one.plan.tile_sets[0].reading) for one in found}
    return {
        "version": __version__,
        "settings": asdict(settings) | {"confidence": survey.confidence},
        "model": {
            "name": model.name,
            "path": str(model.path.absolute()),
            "sha256": model.digest,
            "classes": model.card.classes,
        },
        "device": survey.predictor.way,
        "on_map": on_earth(candidates.crs),
        "accuracy_known": accuracy_known,
        "pos_err_basis": basis,
        "inputs": inputs,
        "failed": [error.message for error in survey.failures],
    }


def _with_overview(stored: Stored, recordings: list[Plan], mosaic: Path, progress: Progress) -> Stored:
    track = draw_overview(recordings, mosaic, stored.candidates.crs, progress)
    for plan in recordings if mosaic.exists() else ():
        stored.record["inputs"][plan.name]["picture"] = mosaic.name
    return replace(stored, track=track)


def _outcome(saved: Stored, coverage: Layer, settings: DetectSettings) -> DetectResult:
    output, candidates, inputs = Path(settings.output), counted(saved.candidates), saved.record["inputs"]
    result: DetectResult = {
        "message": message(t"{summary(saved)} Written to {settings.output}"),
        "output": settings.output,
        "coverage": settings.coverage or layer_source(output, "coverage"),
        "count": len(candidates),
        "rejected": len(saved.candidates) - len(candidates),
        "area_km2": searched_km2(coverage),
        "dev_mean_m": mean_deviation_m(candidates),
        "device": saved.record["device"],
        "failed": saved.record["failed"],
        "pictures": [str(mosaic_file(output))] if any("picture" in facts for facts in inputs.values()) else [],
    }
    if saved.track is not None:
        result["track"] = layer_source(output, "track")
    if saved.gone is not None:
        result["gone"] = layer_source(output, "gone")
    if candidates.crs is None and len(inputs) > 1:  # plain images all lie in one place, so QGIS shows only one
        best_first = candidates["source"][np.argsort(-candidates["confidence"], kind="stable")]
        shown = next(name for name in (*best_first, *inputs) if name in inputs)
        result["pictures"], result["source_on_show"] = [inputs[shown]["path"]], shown
    return result


def run(settings: DetectSettings, progress: Progress) -> DetectResult:
    output, images = Path(settings.output), list_images(settings.input)
    has_recording = any(map(is_recording, images))
    opening, searching, mosaicking = _stages(progress, images)
    with staged_together(
        (settings.output, settings.coverage, settings.counts),
        settings.overwrite,
        inputs=(settings.mask, settings.reference, settings.earlier),
        side_files=_side_files(settings, has_recording),
    ) as drafts:
        holds_result(output)  # one that cannot be read is refused before the work
        earlier = read_earlier(settings.earlier) if settings.earlier else None
        survey = _planned(settings, images, opening)
        known = _read_reference(settings.reference, settings.table_crs, survey.plans) if settings.reference else None
        with survey.searched(searching) as found:
            parts, coverage = survey.layers(found, settings.accuracy)
            candidates = one_list(parts, coverage, settings.pass_distance)
            candidates = candidates.rows(candidates["passes"] >= settings.min_passes)
            if known:
                candidates = with_deviation(candidates, known[0], settings.match_radius, known[1])
            stored = Stored(candidates, coverage, _record(survey, found, settings, candidates))
            if recordings := [one.plan for one in found if is_recording(one.plan.path)]:
                stored = _with_overview(stored, recordings, mosaic_file(drafts[settings.output]), mosaicking)
            if earlier:
                stored = compared(stored, earlier)
            saved = save_result(output, drafts[settings.output], stored, settings.geometry == "point")
            if settings.counts:
                write_counts(drafts[settings.counts], saved)
            if settings.coverage:
                with geopackage.updating(Path(settings.coverage), drafts[settings.coverage]):
                    write_coverage(drafts[settings.coverage], saved.coverage or coverage)
    result = _outcome(saved, coverage, settings)
    if count := len(survey.failures):
        total, listed = count + len(found), joined(result["failed"], "\n")
        failure = plural(
            count, t"{count} of {total} inputs was NOT searched:", t"{count} of {total} inputs were NOT searched:"
        )
        raise IncompleteError(joined([failure, listed], "\n"), result)
    return result
