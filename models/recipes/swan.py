"""The Swan River's multibeam grid, divided once into squares for training, for tuning and for the final scores."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
import rasterio.features
import shapely
from affine import Affine

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.vector.files import read_layer

GRID, CHART, CRS = "bathymetry/swan-river.tif", "bathymetry/swan-wrecks.geojson", "EPSG:28350"
CREDIT = "Swan River multibeam by the Western Australian Department of Transport (CC BY 4.0)."
SQUARE_PX, FEWEST_PIXELS = 384, 4000
PARTS = ("train", "train", "test", "train", "tune", "train", "test")  # repeats along each row of squares
AROUND_A_WRECK_M = 40  # is cut out of every part


def charted(data: Path) -> tuple[Array, Array]:
    """The name of each charted wreck, and its position in the grid's CRS."""
    chart = read_layer(str(data / CHART))
    return chart["name"], project(shapely.get_coordinates(chart.geometry), WGS84, parse_crs(CRS))


def bed(data: Path, part: str) -> tuple[Array, Affine]:
    """Heights in metres, with NaN wherever the part is not."""
    with rasterio.open(data / GRID) as file:
        heights, transform = file.read(1, masked=True).astype(np.float32).filled(np.nan) / 100, file.transform
    around = shapely.buffer(shapely.points(charted(data)[1]), AROUND_A_WRECK_M)
    heights[rasterio.features.geometry_mask(around, heights.shape, transform, invert=True)] = np.nan
    for row, column in np.ndindex(*(np.array(heights.shape) // SQUARE_PX + 1)):
        if PARTS[(column + 2 * row) % len(PARTS)] != part:
            heights[row * SQUARE_PX :, column * SQUARE_PX :][:SQUARE_PX, :SQUARE_PX] = np.nan
    return heights, transform


def squares(data: Path, part: str) -> Iterator[tuple[Array, Affine]]:
    heights, transform = bed(data, part)
    for top in range(0, heights.shape[0], SQUARE_PX):
        for left in range(0, heights.shape[1], SQUARE_PX):
            square = heights[top : top + SQUARE_PX, left : left + SQUARE_PX]
            if np.isfinite(square).sum() >= FEWEST_PIXELS:
                yield square, transform * Affine.translation(left, top)


def write_grid(path: Path, heights: Array, transform: Affine) -> Path:
    height, width = heights.shape
    with rasterio.open(path, "w", "GTiff", width, height, 1, CRS, transform, "float32", np.nan, tiled=True) as file:
        file.write(heights, 1)
    return path
