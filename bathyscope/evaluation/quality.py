"""`quality`: the visibility of imagery, with no model."""

from pathlib import Path

from bathyscope.boxes import Boxes
from bathyscope.candidates import geopackage
from bathyscope.candidates.coverage import describe_coverage, grade_shares
from bathyscope.candidates.layer import Layer
from bathyscope.candidates.store import write_coverage
from bathyscope.detection.plan import plan_input
from bathyscope.detection.reading import Reader
from bathyscope.detection.settings import reading_for
from bathyscope.detection.tiles import Tile, seen_in
from bathyscope.detection.tiling import Tiling
from bathyscope.detection.zones import zones_of
from bathyscope.detectors.card import Card
from bathyscope.files import staged
from bathyscope.imagery.inputs import list_images, short_names
from bathyscope.imagery.raster import Raster, gdal_settings
from bathyscope.jobs.spec import Progress, Result, Settings

TILING = Tiling((1024, 1024), 0)


def run(settings: Settings, progress: Progress) -> Result:
    images, plans, parts = list_images(settings.input), [], []
    with staged(settings.output, settings.overwrite) as draft, gdal_settings():
        for image, name in zip(images, short_names(images), strict=True):
            with Raster(image, reading_for(settings, 1)) as raster:
                plans.append(plan_input(raster, name, Card(""), TILING, settings.gsd, []))
        crs = next((plan.georef.crs for plan in plans if plan.georef.crs is not None), None)
        for index, plan in enumerate(plans):
            sweep, seen = plan.sweeps[0], []
            for _, item in Reader().tiles(0, sweep):
                if isinstance(item, Exception):
                    raise item
                if isinstance(item, Tile):
                    seen.append(seen_in(item, Boxes.empty()))
                    progress((index + len(seen) / len(sweep.tiles)) / len(plans))
            parts.append(describe_coverage(zones_of(sweep, seen).parts(), plan.name, plan.georef, crs))
        coverage = Layer.joined(parts)
        with geopackage.updating(Path(settings.output), draft):
            write_coverage(draft, coverage)
    shares = grade_shares(coverage)
    listed = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    return {"message": f"Visibility: {listed}. Written to {settings.output}", "output": settings.output, **shares}
