"""`synthesize`: a dataset of pasted objects in the user's own imagery."""

import numpy as np

from bathyscope.core.progress import Progress
from bathyscope.datasets.making import making
from bathyscope.errors import SettingsError
from bathyscope.generate.synthesis.backgrounds import Backgrounds, chip_pixel_m
from bathyscope.generate.synthesis.motifs import Motif, choose_motif
from bathyscope.jobs.datasets import DatasetResult, SynthesizeSettings
from bathyscope.sources.inputs import list_images
from bathyscope.sources.placing import as_area
from bathyscope.sources.source import Reading
from bathyscope.vector.files import read_layer


def _motifs(settings: SynthesizeSettings) -> list[Motif]:
    pictures = settings.picture
    if len(settings.size) not in (0, 1, len(pictures)):
        raise SettingsError(t"Give --size once, or once for each --picture.")
    sizes_m: list[float | None] = [*settings.size] or [None]
    return [
        choose_motif(picture, sizes_m[index % len(sizes_m)], settings.label, varied=settings.type == "mixed")
        for index, picture in enumerate(pictures)
    ]


def run(settings: SynthesizeSettings, progress: Progress) -> DatasetResult:
    images, motifs, reading = list_images(settings.input), _motifs(settings), Reading.of(settings, 3)
    gsd_m = chip_pixel_m(images[0], reading, motifs, settings.chip, settings.gsd)
    water = as_area(read_layer(settings.mask, settings.table_crs)) if settings.mask else None
    backgrounds = Backgrounds(images, reading, gsd_m, settings.chip, water)
    classes = tuple(dict.fromkeys(motif.name for motif in motifs))
    with making(
        settings.output,
        classes,
        gsd_m,
        overwrite=settings.overwrite,
        style=settings.format,
        generated=True,
        unchecked=True,
    ) as maker:
        backgrounds.paste(maker, motifs, settings.count, settings.type, np.random.default_rng(settings.seed), progress)
    return maker.result()
