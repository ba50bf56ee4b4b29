"""`bathy-wreck` on a depth grid, beside the peers on an 8-bit picture of it, since they cannot read depths."""

import sys
from pathlib import Path

import inputs
import numpy as np
import rasterio
from affine import Affine
from measure import DATA, WORK, Command, heading, in_turn, median, show
from search import PEER, PEERS, ROUNDS, SIDE

from bathyscope.sources.terrain.relief import Heights, shaded

PIXEL_M = 0.5
OPEN_WATER = np.s_[2400:2912, 2200:2712]  # a square of the Swan River's grid with no hole


def _grid_and_picture() -> tuple[Path, Path]:
    grid, picture = WORK / "depths.tif", WORK / "depths-shaded.tif"
    if not picture.exists():
        with rasterio.open(DATA / "bathymetry" / "swan-river.tif") as file:
            square = file.read(1)[OPEN_WATER].astype(np.float32) / 100
        heights = np.pad(square, (0, SIDE - len(square)), "symmetric")
        grey = np.pad(shaded(Heights(square), (PIXEL_M, PIXEL_M)), (0, SIDE - len(square)), "symmetric")
        place = inputs.CRS, inputs.TRANSFORM * Affine.scale(PIXEL_M / inputs.TRANSFORM.a)
        for path, bands in ((grid, [heights]), (picture, [grey] * 3)):
            options = {"dtype": bands[0].dtype, "compress": "deflate", "zlevel": 1, "tiled": True}
            with rasterio.open(path, "w", "GTiff", SIDE, SIDE, len(bands), *place, **options) as file:
                file.write(np.stack(bands))
    return grid, picture


def terrain() -> None:
    grid, picture = _grid_and_picture()
    inputs.yolo11n()
    commands: dict[str, Command] = {name: (sys.executable, PEER, *words, picture) for name, words in PEERS.items()}
    ours = ("detect", grid, "--model", "bathy-wreck", "--output", "out.gpkg", "--overwrite")
    runs = in_turn(commands | {"bathy-wreck": (sys.executable, "-m", "bathyscope", *ours)}, ROUNDS)
    best = min(median(runs[name]).seconds for name in PEERS)
    heading("100 Mpx of depths at 0.5 m, whole commands", ("seconds", "MB", "x best peer"))
    for name, its in runs.items():
        show(name, median(its).seconds, median(its).megabytes, best / median(its).seconds)
