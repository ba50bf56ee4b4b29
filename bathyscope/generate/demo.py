"""The demo's generated imagery: a lake bed with discs, and beside it a side-scan survey with wrecks."""

from pathlib import Path

import numpy as np
import rasterio
import rasterio.features
import shapely
from affine import Affine

from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.generate.synthesis.lake import GSD_M, lake_with_discs
from bathyscope.jobs import JOBS
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

CRS = parse_crs("EPSG:32634")
WEST, NORTH = 545_000.0, 5_958_000.0
BOUNDS = (WEST - 5, NORTH - 108, WEST + 215, NORTH + 5)  # of both scenes
LAKE_SIDE_PX = 2048
DISCS = 24


def write_lake(imagery: Path, water: Path, discs: Path) -> None:
    """An orthophoto, the outline of its water, and the true position of each disc."""
    size = (LAKE_SIDE_PX, LAKE_SIDE_PX)
    image, is_water, centres_px = lake_with_discs(size, DISCS, seed=3)
    transform = Affine(GSD_M, 0, WEST, 0, -GSD_M, NORTH)
    layout = {"tiled": True, "compress": "deflate"}
    with rasterio.open(imagery, "w", "GTiff", *size, 3, CRS.to_wkt(), transform, "uint8", **layout) as file:
        file.write(image.transpose(2, 0, 1))

    outlines = rasterio.features.shapes(is_water.astype(np.uint8), is_water, transform=transform)
    shore = max((shapely.geometry.shape(outline) for outline, _ in outlines), key=shapely.area)
    write_layer(water, Layer(np.array([shore.simplify(0.1)]), {}, CRS), water.stem)

    points = shapely.points(centres_px * (GSD_M, -GSD_M) + (WEST, NORTH))
    names = np.array([f"P{number + 1}" for number in range(len(points))], object)
    write_layer(discs, Layer(points, {"name": names}, CRS), discs.stem)


def write_survey(folder: Path) -> None:
    """A dataset of `simulate`, with images/mosaic.tif and truth.gpkg. It lies just east of the lake."""
    corner = np.array([[WEST + LAKE_SIDE_PX * GSD_M + 5, NORTH]])
    origin = project(corner, CRS, WGS84)[0].tolist()
    JOBS["simulate"]({"view": "mosaic", "count": 4, "bed": "sand", "origin": origin, "seed": 1, "output": folder})
