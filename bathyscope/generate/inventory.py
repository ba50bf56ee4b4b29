"""Unlabelled chips around the positions of an inventory."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import (
    Array,
    centres,
    components,
    from_centres,
    touching,
)
from bathyscope.core.messages import message
from bathyscope.core.pictures import contact_sheet, save, save_placed, with_boxes
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import PREVIEW_FILE, PREVIEWED, replacing_dataset
from bathyscope.datasets.reading import MANIFEST_FILE
from bathyscope.datasets.writing import write_facts
from bathyscope.errors import TableError
from bathyscope.generate.cutting import CHIP_PX, Chip, read_chips
from bathyscope.jobs.datasets import ChipsSettings
from bathyscope.jobs.spec import Result
from bathyscope.results.deviation import identifiers
from bathyscope.sources.grid import Grid
from bathyscope.vector.layer import Layer
from bathyscope.vector.tables import write_csv


def _around(grid: Grid, middles: Array, size_px: int) -> Iterator[tuple[int, Chip]]:
    low = np.rint(middles - size_px / 2).astype(int).clip(0, np.maximum(np.subtract(grid.size, size_px), 0))
    rects = np.c_[low, np.minimum(low + size_px, grid.size)]
    for row in np.lexsort(low.T).tolist():
        for chip in read_chips(grid, rects[row : row + 1], np.zeros((1, 2), int)):
            yield row, chip


def chips_around(layer: Layer, bounds: Array, grid: Grid, settings: ChipsSettings, progress: Progress) -> Result:
    """With no label files: an image that has none is never taken for empty."""
    size_px, names, middles = settings.size or CHIP_PX, identifiers(layer), centres(bounds)
    windows = from_centres(np.c_[middles, np.full(middles.shape, 2 * size_px)])  # room for a chip that moves inward
    site = components(len(layer), *touching(windows, windows), kinds=np.arange(len(layer)))
    manifest: dict[str, list[object]] = {"image": [], "source": [], "site": []}
    previews: list[Array] = []
    with replacing_dataset(Path(settings.output), settings.overwrite) as root:
        for row, chip in _around(grid, middles, size_px):
            name = f"images/{row:05d}_{re.sub(r'[^A-Za-z0-9-]', '_', names[row])[:40]}.png"
            corners = np.array([[0, 0], [1, 0], [0, 1]]) * ((1, -1) if chip.mirrored else 1) + (
                chip.rect[0],
                chip.rect[3 if chip.mirrored else 1],
            )
            save_placed(root / name, chip.image, grid.raster.georef.to_map(corners * grid.step), grid.raster.georef.crs)
            for column, value in zip(
                manifest.values(),
                (name, f"{grid.raster.path.name} {names[row]}", f"around {names[site[row]]}"),
                strict=True,
            ):
                column.append(value)
            previews += [with_boxes(chip.image, np.empty((0, 4)))][: len(previews) < PREVIEWED]
            progress(len(manifest["image"]) / len(layer))
        if not previews:
            raise TableError(t"{grid.raster.path.name} holds no data at the positions in {layer.origin}.")
        write_csv(root / MANIFEST_FILE, manifest)
        write_facts(root, grid.gsd_m)
        save(root / PREVIEW_FILE, contact_sheet(previews))
    count = len(manifest["image"])
    return {
        "message": message(t"{count:,} chips, ready to be labelled. Written to {settings.output}"),
        "output": settings.output,
        "images": count,
    }
