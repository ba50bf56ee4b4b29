"""The visibility of imagery, graded as a search grades it, with no model."""

from contextlib import closing
from pathlib import Path

from bathyscope.core.boxes import Boxes
from bathyscope.core.progress import Progress, part_of
from bathyscope.errors import BathyscopeError
from bathyscope.inference.card import Card
from bathyscope.results.coverage import describe_coverage
from bathyscope.search.plan import Plan, plan_input
from bathyscope.search.reading import Reader
from bathyscope.search.tiles import Tile, tile_result
from bathyscope.search.tiling import Tiling
from bathyscope.search.zones import Zones, zones_of
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.inputs import short_names
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.vector.layer import Layer

TILING = Tiling((1024, 1024), 0)


def _zones(plan: Plan, progress: Progress) -> Zones:
    tile_set, results = plan.tile_sets[0], []
    with closing(Reader()) as reader:
        for _, item in reader.tiles(0, tile_set):
            if isinstance(item, BathyscopeError):
                raise item
            if isinstance(item, Tile):
                results.append(tile_result(item, Boxes.empty()))
                progress(len(results) / len(tile_set.tiles))
    return zones_of(plan, results)


def graded_coverage(images: list[Path], reading: Reading, gsd_m: float | None, progress: Progress) -> Layer:
    """In the CRS of the first input that has one."""
    plans, parts = [], []
    with gdal_settings():
        for image, name in zip(images, short_names(images), strict=True):
            with open_source(image, reading) as source:
                plans.append(plan_input(source, name, Card(""), TILING, gsd_m, []))
        crs = next((plan.georef.crs for plan in plans if plan.georef.crs is not None), None)
        for index, plan in enumerate(plans):
            zones = _zones(plan, part_of(progress, index, len(plans)))
            parts.append(describe_coverage(zones.parts(), plan.name, plan.georef, crs))
    return Layer.joined(parts)
