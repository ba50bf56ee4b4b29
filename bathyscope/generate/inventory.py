"""Unlabelled chips around the positions of an inventory."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, components, from_centres, touching
from bathyscope.core.pictures import contact_sheet, save, save_placed, with_boxes
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import PREVIEW_FILE, PREVIEWED
from bathyscope.datasets.reading import MANIFEST_FILE
from bathyscope.datasets.writing import write_facts
from bathyscope.errors import TableError
from bathyscope.generate.cutting import Chip, read_chips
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


def _save_placed(path: Path, chip: Chip, grid: Grid) -> None:
    left, top, _, bottom = chip.rect
    first_row, downward = (bottom, -1) if chip.mirrored else (top, 1)
    corners = np.array([(left, first_row), (left + 1, first_row), (left, first_row + downward)])
    georef = grid.source.georef
    save_placed(path, chip.image, georef.to_map(corners * grid.step), georef.crs)


def write_chips_around(root: Path, layer: Layer, shapes: Array, grid: Grid, size_px: int, progress: Progress) -> int:
    """Returns how many. They get no label files, so that none is taken for an empty image."""
    names, middles, raster = identifiers(layer), centres(shapely.bounds(shapes)), grid.source.path.name
    windows = from_centres(np.c_[middles, np.full(middles.shape, 2 * size_px)])  # room for a chip that moves inward
    site = components(len(layer), *touching(windows, windows), kinds=np.arange(len(layer)))
    manifest: dict[str, list[str]] = {"image": [], "source": [], "site": []}
    previews: list[Array] = []
    for row, chip in _around(grid, middles, size_px):
        image = f"images/{row:05d}_{re.sub(r'[^A-Za-z0-9-]', '_', names[row])[:40]}.png"
        _save_placed(root / image, chip, grid)
        manifest["image"].append(image)
        manifest["source"].append(f"{raster} {names[row]}")
        manifest["site"].append(f"around {names[site[row]]}")
        if len(previews) < PREVIEWED:
            previews.append(with_boxes(chip.image, np.empty((0, 4))))
        progress(len(manifest["image"]) / len(layer))
    if not previews:
        raise TableError(t"{raster} holds no data at the positions in {layer.origin}.")
    write_csv(root / MANIFEST_FILE, manifest)
    write_facts(root, grid.gsd_m)
    save(root / PREVIEW_FILE, contact_sheet(previews))
    return len(manifest["image"])
