"""`quality`: the visibility of imagery, with no model."""

from pathlib import Path

from bathyscope.core.boxes import Boxes
from bathyscope.core.files import staged
from bathyscope.core.messages import message
from bathyscope.core.progress import Progress
from bathyscope.inference.card import Card
from bathyscope.jobs.evaluation import QualityResult, QualitySettings
from bathyscope.results.coverage import describe_coverage, grade_shares
from bathyscope.results.store import write_coverage
from bathyscope.search.plan import plan_input
from bathyscope.search.reading import Reader
from bathyscope.search.settings import reading_for
from bathyscope.search.tiles import Tile, seen_in
from bathyscope.search.tiling import Tiling
from bathyscope.search.zones import zones_of
from bathyscope.sources.inputs import list_images, short_names
from bathyscope.sources.raster import Raster, gdal_settings
from bathyscope.vector import geopackage
from bathyscope.vector.layer import Layer

TILING = Tiling((1024, 1024), 0)


def run(settings: QualitySettings, progress: Progress) -> QualityResult:
    images, plans, parts = list_images(settings.input), [], []
    with staged(settings.output, settings.overwrite) as draft, gdal_settings():
        for image, name in zip(images, short_names(images), strict=True):
            with Raster(image, reading_for(settings, 1)) as raster:
                plans.append(plan_input(raster, name, Card(""), TILING, settings.gsd, []))
        crs = next((plan.georef.crs for plan in plans if plan.georef.crs is not None), None)
        for index, plan in enumerate(plans):
            tile_set, seen = plan.tile_sets[0], []
            for _, item in Reader().tiles(0, tile_set):
                if isinstance(item, Exception):
                    raise item
                if isinstance(item, Tile):
                    seen.append(seen_in(item, Boxes.empty()))
                    progress((index + len(seen) / len(tile_set.tiles)) / len(plans))
            parts.append(describe_coverage(zones_of(tile_set, seen).parts(), plan.name, plan.georef, crs))
        coverage = Layer.joined(parts)
        with geopackage.updating(Path(settings.output), draft):
            write_coverage(draft, coverage)
    shares = grade_shares(coverage)
    listed = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    return {
        "message": message(t"Visibility: {listed}. Written to {settings.output}"),
        "output": settings.output,
        **shares,
    }
