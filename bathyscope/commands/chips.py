"""`chips`: a dataset from a raster and a layer of labels, or around the positions of an inventory."""

from pathlib import Path

from bathyscope.core.messages import message, plural
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import making, replacing_dataset
from bathyscope.errors import SettingsError
from bathyscope.generate import chips
from bathyscope.generate.cutting import CHIP_PX, features_on, region_on, square_grid
from bathyscope.generate.inventory import write_chips_around
from bathyscope.jobs.datasets import ChipsResult, ChipsSettings
from bathyscope.sources.bands import channels_of
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.placing import as_area
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.vector.files import read_layer, with_positions


def _around_inventory(inventory: str, grid: Grid, settings: ChipsSettings, progress: Progress) -> ChipsResult:
    layer, shapes = features_on(grid, with_positions(read_layer(inventory, settings.table_crs)))
    with replacing_dataset(Path(settings.output), settings.overwrite) as draft:
        count = write_chips_around(draft, layer, shapes, grid, settings.size or CHIP_PX, progress)
    made = plural(count, t"{count:,} chip is ready to be labelled.", t"{count:,} chips are ready to be labelled.")
    return {"message": message(t"{made} Written to {settings.output}"), "output": settings.output, "images": count}


def _labelled(labels: str, grid: Grid, settings: ChipsSettings, progress: Progress) -> ChipsResult:
    layer = with_positions(read_layer(labels, settings.table_crs, prefer="candidates"))
    marks = chips.marks_on(grid, layer, settings.label_field, settings.point_size)
    region = region_on(grid, as_area(read_layer(settings.mask, settings.table_crs))) if settings.mask else None
    if region is not None and not region.area:
        raise SettingsError(t"The labelled area misses {grid.source.path.name} altogether. Check the CRS of both.")
    cutter = chips.Cutter(grid, marks, region, settings.visibility)
    rects, blocks = cutter.choose(settings.size, settings.overlap, settings.empty, settings.seed)
    with making(
        settings.output,
        marks.classes,
        grid.gsd_m,
        overwrite=settings.overwrite,
        style=settings.format,
        validation=settings.validation,
        test=settings.test,
        seed=settings.seed,
    ) as maker:
        cutter.cut(maker, rects, blocks, progress)
    return {**maker.result()}


def run(settings: ChipsSettings, progress: Progress) -> ChipsResult:
    layer = settings.labels or settings.inventory
    if not layer or (settings.labels and settings.inventory):
        raise SettingsError(t"Give either --labels or --inventory.")
    channels = channels_of(settings.bands, default=1 if settings.vertical else 3)
    with gdal_settings(), open_source(settings.input, Reading.of(settings, channels)) as source:
        cut = _labelled if settings.labels else _around_inventory
        return cut(layer, square_grid(source, settings.gsd), settings, progress)
