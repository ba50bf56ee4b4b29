"""From the settings of a search to its candidates and coverage, in memory."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path

import numpy as np

from bathyscope import __version__
from bathyscope.core.boxes import centres
from bathyscope.core.files import fingerprint
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.errors import BathyscopeError, ImageryError, LimitError, SettingsError
from bathyscope.inference import runtimes
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.jobs.common import SearchSettings
from bathyscope.results.coverage import describe_coverage
from bathyscope.results.fields import Origin, describe_boxes
from bathyscope.search.journal import Journal
from bathyscope.search.plan import Plan, check_size, choose_tiling, plan_input
from bathyscope.search.search import Search, SourceResult
from bathyscope.search.settings import reading_for
from bathyscope.sources.inputs import short_names
from bathyscope.sources.placing import as_area
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


class Survey:
    """Make one, `plan` it, then enter `searched`."""

    def __init__(self, settings: SearchSettings, model: Model, confidence: float | None) -> None:
        self.settings, self.model = settings, model
        self.confidence = model.card.threshold if confidence is None else confidence
        self.predictor = Predictor(model, self.confidence, settings.device, settings.precision, settings.tile)
        if not settings.scheduler:
            self.predictor.require_device()
        self.tiling = choose_tiling(model, settings.tile, settings.overlap)
        self.plans: list[Plan] = []
        self.failures: list[BathyscopeError] = []
        self._identity: list[object] = [__version__, model.digest, self.confidence]
        self._identity += [getattr(settings, one.name) for one in fields(SearchSettings)]

    def plan(
        self,
        images: list[Path],
        mask: Layer | None = None,
        extent: Layer | None = None,
        drafts: Converted | None = None,
        gsd_of: dict[Path, float] | None = None,
    ) -> None:
        reading = reading_for(self.settings, self.model.channels)
        areas = [] if mask is None else [as_area(mask)]
        pixels, tiles = 0.0, 0
        for image, name in zip(images, short_names(images), strict=True):
            scaled = replace(reading, image_gsd_m=reading.image_gsd_m or (gsd_of or {}).get(image))
            try:
                with gdal_settings(), self._open(image, scaled, drafts) as raster:
                    if extent is not None:
                        areas.append(replace(extent, crs=extent.crs or raster.georef.crs))
                        extent = None
                    plan = plan_input(raster, name, self.model.card, self.tiling, self.settings.gsd, areas)
                    files = [image] if raster.path != image else raster.files
            except (ImageryError, LimitError) as error:
                self.failures.append(error)
                continue
            self.plans.append(plan)
            region = None if plan.region is None else hashlib.sha256(plan.region.wkb).hexdigest()
            self._identity.append([region, scaled, *map(fingerprint, files)])
            pixels, tiles = (
                pixels + sum(s.pixels for s in plan.tile_sets),
                tiles + sum(len(s.tiles) for s in plan.tile_sets),
            )
            check_size(pixels, tiles)
        if not self.plans:
            raise self.failures[0]
        if not tiles:
            what = " and ".join(area.origin for area in areas)
            raise SettingsError(t"The area to search ({what}) misses the imagery altogether. Check the CRS of both.")
        self._log_remarks()

    def _open(self, image: Path, reading: Reading, drafts: Converted | None) -> Raster:
        if image.suffix.lower() != ".xtf" or drafts is None:
            return Raster(image, reading)
        return Raster(drafts.convert(image, reading.crs), replace(reading, crs=None))

    def _log_remarks(self) -> None:
        about = defaultdict(list)
        for plan in self.plans:
            for remark in plan.remarks:
                about[remark].append(plan.name)
        for (level, text), names in about.items():
            log.log(level, "%s: %s", f"{names[0]} and {len(names) - 1} more inputs" if names[1:] else names[0], text)

    @contextmanager
    def searched(self, progress: Progress, whole: bool = False) -> Iterator[list[SourceResult]]:
        """The work is kept for a later run until the block ends well, so write the result inside it.

        With `whole`, an input that cannot be read is an error.
        """
        with Journal(self._identity) as journal:
            with gdal_settings(runtimes.readers()):
                found, failures = Search(
                    self.plans,
                    self.predictor,
                    self.settings.merge,
                    self.settings.merge_threshold,
                    self.settings.scheduler,
                ).run(journal, progress)
            self.failures += failures
            if not found or (whole and self.failures):
                raise self.failures[0]
            yield found

    def layers(
        self, found: list[SourceResult], accuracy_m: float | None = None, as_points: bool = False
    ) -> tuple[list[Layer], Layer]:
        """The candidates of each input, and the coverage, in the CRS of the first input that has one."""
        crs = next((one.plan.georef.crs for one in found if one.plan.georef.crs is not None), None)
        parts, coverage = [], []
        for one in found:
            plan, georef = one.plan, one.plan.georef
            step = np.multiply(plan.tile_sets[0].step, np.divide(self.tiling.size, self.model.size or self.tiling.size))
            accuracy = georef.accuracy_m if accuracy_m is None else accuracy_m
            origin = Origin(plan.name, georef, self.model.name, self.model.card, tuple(step), accuracy)
            layer = describe_boxes(one.boxes, origin, crs, as_points)
            quality = one.zones.grades_at(centres(one.boxes.xyxy))
            parts.append(
                layer.with_columns(
                    views=one.views.astype(float), truncated=one.truncated.astype(float), quality=quality
                )
            )
            coverage.append(describe_coverage(one.zones.parts(), plan.name, georef, crs))
        return parts, Layer.joined(coverage)


@dataclass
class Converted:
    """Side-scan recordings become GeoTIFFs beside the result, so that the analyst can see what was searched."""

    draft: Path
    images: list[Path] = field(default_factory=list)

    def convert(self, recording: Path, crs: str | None) -> Path:
        from bathyscope.sources.sonar.sidescan import convert

        image = self.draft.with_name(f"{self.draft.stem}.{len(self.images) + 1}.{recording.stem}.xtf.tif")
        convert(recording, image, crs=crs)
        self.images.append(image)
        return image
