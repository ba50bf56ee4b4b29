"""From a list of inputs and a model to candidates and coverage, in memory."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from bathyscope import __version__
from bathyscope.core.boxes import centres
from bathyscope.core.files import fingerprint
from bathyscope.core.messages import get_logger, joined, plural
from bathyscope.core.progress import Progress, part_of, quiet
from bathyscope.errors import BathyscopeError, ImageryError, LimitError, SettingsError
from bathyscope.inference import runtimes
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.jobs.common import SearchSettings
from bathyscope.results.coverage import describe_coverage
from bathyscope.results.fields import Origin, describe_boxes
from bathyscope.search.int8 import use_int8
from bathyscope.search.journal import Journal
from bathyscope.search.plan import Plan, check_size, choose_tiling, plan_input, reading_for
from bathyscope.search.results import Merging, SourceResult
from bathyscope.search.run import Search
from bathyscope.search.second_look import lowest_score
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.inputs import short_names
from bathyscope.sources.placing import as_area
from bathyscope.sources.sensors import open_source, prepare_source
from bathyscope.sources.stamps import stamp
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


@contextmanager
def without_search_log() -> Iterator[None]:
    """For a search that is only a step of another job."""
    loggers = [logging.getLogger(f"bathyscope.{name}") for name in ("search", "inference", "commands.detect")]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger in loggers:
            logger.setLevel(logging.NOTSET)


def _without_mere_pictures(plans: list[Plan], made_from: Mapping[str, Sequence[str]]) -> list[Plan]:
    """A mosaic or a VRT shows nothing new if all that it was made from is searched too. It would be a second pass."""
    if not made_from:
        return plans
    placed = {stamp(plan.path): plan.georef.placed for plan in plans if plan.name not in made_from}

    def is_repeat(plan: Plan) -> bool:
        """A VRT that puts plain images on the map adds something."""
        return all(one in placed and placed[one] >= plan.georef.placed for one in made_from[plan.name])

    repeats = [plan.name for plan in plans if plan.name in made_from and is_repeat(plan)]
    for name in repeats:
        log.info(t"{name} is left out: it is a picture of other inputs, which are searched.")
    return [plan for plan in plans if plan.name not in repeats]


def _log_remarks(plans: list[Plan]) -> None:
    names_by_remark = defaultdict(list)
    for plan in plans:
        for remark in plan.remarks:
            names_by_remark[remark].append(plan.name)
    for remark, (subject, *others) in names_by_remark.items():
        if more := len(others):
            subject = plural(more, t"{subject} and {more:,} more input", t"{subject} and {more:,} more inputs")
        log.log(remark.level, t"{subject}: {remark.text}")


class Survey:
    """Make one, `plan` it, then enter `searched`."""

    def __init__(self, settings: SearchSettings, model: Model, confidence: float | None) -> None:
        self.settings, self.model = settings, model
        card = model.card
        self.confidence = card.threshold if confidence is None else confidence
        if self.confidence < (floor := model.limits.least_score):
            log.warning(
                t"The graph of {model.name} drops every score under {floor:g}, so a confidence of "
                t"{self.confidence:g} finds nothing more. Export the model with a lower threshold, or without NMS."
            )
            self.confidence = floor
        lowest = lowest_score(card, self.confidence)
        self.predictor = Predictor(model, lowest, settings.device, settings.precision, settings.tile)
        if not settings.scheduler:
            self.predictor.require_device()
        self.tiling = choose_tiling(model, settings.tile, settings.overlap)
        self.reading = reading_for(model, settings, settings.gsd)
        self.plans: list[Plan] = []
        self.failures: list[BathyscopeError] = []
        self._identity: list[object] = [__version__, model.digest, self.confidence]  # all that decides the result
        self._identity += [getattr(settings, one.name) for one in fields(SearchSettings)]

    def plan(
        self,
        images: list[Path],
        mask: Layer | None = None,
        extent: Layer | None = None,
        gsd_of: Mapping[Path, float] | None = None,
        progress: Progress = quiet,
    ) -> None:
        """`gsd_of` gives the pixel size of plain images. An extent with no CRS is in that of the first input."""
        areas = [] if mask is None else [as_area(mask)]
        made_from: dict[str, Sequence[str]] = {}
        pixels, tiles = 0.0, 0
        for index, (image, name) in enumerate(zip(images, short_names(images), strict=True)):
            reading = replace(self.reading, image_gsd_m=self.reading.image_gsd_m or (gsd_of or {}).get(image))
            progress(index / len(images))
            try:
                prepare_source(image, reading, part_of(progress, index, len(images)))
                with gdal_settings(), open_source(image, reading) as source:
                    if extent is not None:
                        areas.append(replace(extent, crs=extent.crs or source.georef.crs))
                        extent = None
                    plan = plan_input(source, name, self.model.card, self.tiling, self.settings.gsd, areas)
                    files = source.files
                    if stamps := source.made_from:
                        made_from[name] = stamps
            except (ImageryError, LimitError) as error:
                self.failures.append(error)
                continue
            self.plans.append(plan)
            region = None if plan.region is None else hashlib.sha256(plan.region.wkb).hexdigest()
            self._identity.append([region, reading, *map(fingerprint, files)])
            pixels += sum(tile_set.pixels for tile_set in plan.tile_sets)
            tiles += sum(len(tile_set.tiles) for tile_set in plan.tile_sets)
            check_size(pixels, tiles)
        if not self.plans:
            raise self.failures[0]
        if not tiles:
            what = joined((area.origin for area in areas), ", ")
            raise SettingsError(t"The area to search ({what}) misses the imagery altogether. Check the CRS of both.")
        self.plans = _without_mere_pictures(self.plans, made_from)
        _log_remarks(self.plans)

    @contextmanager
    def searched(self, progress: Progress, whole: bool = False) -> Iterator[list[SourceResult]]:
        """The work is kept for a later run until the block ends well, so write the result inside it.

        With `whole`, an input that cannot be read is an error.
        """
        merging = Merging(self.settings.merge, self.settings.merge_threshold, self.model.oriented, self.confidence)
        if self.model.card.confirm_across_scales:
            merging = replace(merging, confirm_from=self.predictor.threshold)
        if self.settings.precision == "int8":
            if self.settings.scheduler or self.settings.device == "gpu":
                raise SettingsError(t"--precision int8 runs only on this machine's CPU.")
            use_int8(self.predictor, self.plans)
        with Journal(self._identity) as journal:
            with gdal_settings(runtimes.readers()):
                outcomes = Search(self.plans, self.predictor, merging, self.settings.scheduler).run(journal, progress)
            found = [outcome for outcome in outcomes if isinstance(outcome, SourceResult)]
            self.failures += [outcome for outcome in outcomes if isinstance(outcome, BathyscopeError)]
            if not found or (whole and self.failures):
                raise self.failures[0]
            yield found

    def layers(self, found: list[SourceResult], accuracy_m: float | None = None) -> tuple[list[Layer], Layer]:
        """The candidates of each input, and the coverage, in the CRS of the first input that has one."""
        crs = next((one.plan.georef.crs for one in found if one.plan.georef.crs is not None), None)
        resized = np.divide(self.tiling.size, self.model.size or self.tiling.size)
        parts, coverage = [], []
        for one in found:
            plan, boxes = one.plan, one.boxes
            step_x, step_y = plan.tile_sets[0].step * resized
            origin = Origin(plan.name, plan.georef, self.model.name, self.model.card, (step_x, step_y), accuracy_m)
            extra = {
                "views": one.views.astype(float),
                "truncated": one.truncated.astype(float),
                "quality": one.zones.grades_at(centres(boxes.xyxy)),
            }
            if plan.measure and len(boxes):
                extra |= plan.measure(boxes)
            parts.append(describe_boxes(boxes, origin, crs, spread_px=boxes.spread, extra=extra))
            coverage.append(describe_coverage(one.zones.parts(), plan.name, plan.georef, crs))
        return parts, Layer.joined(coverage)
