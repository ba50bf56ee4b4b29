"""Write a large, mostly empty picture of one band as a cloud-optimised GeoTIFF, at the cost of its filled tiles."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import rasterio
import rasterio.shutil
from affine import Affine
from pyproj import CRS
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.windows import Window

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors
from bathyscope.sources.gdal import gdal_settings

TILE_PX = 512
SCRATCH_LAYOUT = {"tiled": True, "blockxsize": TILE_PX, "blockysize": TILE_PX, "sparse_ok": True, "bigtiff": "yes"}
COG_LAYOUT = {"compress": "deflate", "level": 1, "sparse_ok": True, "bigtiff": "if_safer", "blocksize": TILE_PX}

type Tile = tuple[int, int, Array]  # its row and column among the tiles, and its pixels, in which 0 is no data


def write_tiled(
    path: Path,
    size: tuple[int, int],
    tiles: Iterable[Tile],
    colours: Array | None = None,
    tags: Mapping[str, str] | None = None,
    place: tuple[CRS, Affine] | None = None,
) -> None:
    """`colours` holds red, green and blue for each value."""
    with (
        write_errors(path, RasterioError, CPLE_BaseError),
        gdal_settings(),
        TemporaryDirectory(dir=path.parent) as scratch,
    ):
        whole = level = Path(scratch, "picture.tif")
        filled = _write_level(level, size, tiles)
        # GDAL would read all the empty space to make overviews. It finds ours as NAME.ovr, NAME.ovr.ovr, ...
        while max(size) > TILE_PX:
            finer, level = level, level.with_name(f"{level.name}.ovr")
            size = (-(-size[0] // 2), -(-size[1] // 2))
            filled = _write_level(level, size, _halved(finer, filled))
        with rasterio.open(whole, "r+") as picture:
            picture.update_tags(**tags or {})
            if place:
                picture.crs, picture.transform = place[0].to_wkt(), place[1]
            if colours is not None:
                picture.write_colormap(1, dict(enumerate(map(tuple, colours.tolist()))))
        rasterio.shutil.copy(whole, path, driver="COG", **COG_LAYOUT)


def _write_level(path: Path, size: tuple[int, int], tiles: Iterable[Tile]) -> set[tuple[int, int]]:
    """Gives the row and column of each tile that holds data."""
    filled = set()
    with rasterio.open(path, "w", "GTiff", *size, 1, dtype="uint8", nodata=0, **SCRATCH_LAYOUT) as picture:
        for row, column, pixels in tiles:
            pixels = pixels[: size[1] - row * TILE_PX, : size[0] - column * TILE_PX]
            if pixels.any():
                picture.write(pixels, 1, window=Window(column * TILE_PX, row * TILE_PX, *pixels.shape[::-1]))
                filled.add((row, column))
    return filled


def _halved(path: Path, filled: set[tuple[int, int]]) -> Iterator[Tile]:
    side = 2 * TILE_PX
    with rasterio.open(path) as finer:
        for row, column in sorted({(row // 2, column // 2) for row, column in filled}):
            pixels = finer.read(1, window=Window(column * side, row * side, side, side))
            pixels = np.pad(pixels, [(0, length % 2) for length in pixels.shape])
            means, share = (
                cv2.resize(values, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
                for values in (pixels, cv2.compare(pixels, 0, cv2.CMP_GT))
            )
            yield row, column, cv2.divide(means, share, scale=255)
