"""The demo's generated imagery: a bay with wrecks from the air, a lake bed with discs, and a side-scan survey."""

from pathlib import Path

import numpy as np
import rasterio
import rasterio.features
import shapely
from affine import Affine

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.generate.simulation.aerial import bay
from bathyscope.generate.synthesis.lake import GSD_M, lake_with_discs
from bathyscope.jobs import JOBS
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

CRS = parse_crs("EPSG:32634")
WEST, NORTH = 545_000.0, 5_958_000.0
BAY_NORTH = NORTH + 5 + bay.SIDE_PX * bay.GSD_M
BOUNDS = (WEST - 5, NORTH - 108, WEST + 260, BAY_NORTH + 5)  # of all scenes
CHART_ERRORS_M = ((5, -3), (-4, 6))  # only this many of the bay's wrecks are charted
LAKE_SIDE_PX = 2048
DISCS = 24


def _write_orthophoto(path: Path, image: Array, transform: Affine) -> None:
    size, layout = image.shape[1::-1], {"tiled": True, "compress": "deflate"}
    with rasterio.open(path, "w", "GTiff", *size, 3, CRS.to_wkt(), transform, "uint8", **layout) as file:
        file.write(image.transpose(2, 0, 1))


def _write_points(path: Path, positions: Array, prefix: str) -> None:
    names = np.array([f"{prefix}{number + 1}" for number in range(len(positions))], object)
    write_layer(path, Layer(np.asarray(shapely.points(positions)), {"name": names}, CRS), path.stem)


def write_bay(imagery: Path, chart: Path) -> None:
    """An orthophoto just north of the lake, and a chart that has some of its wrecks, a few metres off."""
    frame = bay.bay()
    _write_orthophoto(imagery, frame.image, Affine(bay.GSD_M, 0, WEST, 0, -bay.GSD_M, BAY_NORTH))
    centres_px = np.array([target.points.mean(axis=0) for target in frame.targets[: len(CHART_ERRORS_M)]])
    _write_points(chart, centres_px * (bay.GSD_M, -bay.GSD_M) + (WEST, BAY_NORTH) + CHART_ERRORS_M, "Wk")


def write_lake(imagery: Path, water: Path, discs: Path) -> None:
    """An orthophoto, the outline of its water, and the true position of each disc."""
    size = (LAKE_SIDE_PX, LAKE_SIDE_PX)
    image, is_water, centres_px = lake_with_discs(size, DISCS, seed=3)
    transform = Affine(GSD_M, 0, WEST, 0, -GSD_M, NORTH)
    _write_orthophoto(imagery, image, transform)

    outlines = rasterio.features.shapes(is_water.astype(np.uint8), is_water, transform=transform)
    shore = max((shapely.geometry.shape(outline) for outline, _ in outlines), key=shapely.area)
    write_layer(water, Layer(np.array([shore.simplify(0.1)]), {}, CRS), water.stem)

    _write_points(discs, centres_px * (GSD_M, -GSD_M) + (WEST, NORTH), "P")


def write_survey(folder: Path) -> None:
    """A dataset of `simulate`, with images/mosaic.tif and truth.gpkg. It lies just east of the lake."""
    corner = np.array([[WEST + LAKE_SIDE_PX * GSD_M + 5, NORTH]])
    origin = project(corner, CRS, WGS84)[0].tolist()
    JOBS["simulate"]({"view": "mosaic", "count": 4, "bed": "sand", "origin": origin, "seed": 1, "output": folder})
