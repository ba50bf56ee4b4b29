"""Write the heat maps of several candidates as one raster that lies over the imagery."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from pyproj import CRS
from rasterio.errors import RasterioError
from rasterio.windows import Window

from bathyscope.core.boxes import Array, centres
from bathyscope.core.files import write_errors
from bathyscope.core.geodesy import lengths, project
from bathyscope.errors import LimitError
from bathyscope.evaluation.views import View
from bathyscope.results.style import heat_style
from bathyscope.sources.georef import Georef
from bathyscope.sources.raster import MADE_FROM_TAG
from bathyscope.sources.stamps import stamp

MAX_PIXELS = 1e11
PACKING = {"tiled": True, "sparse_ok": True, "compress": "deflate", "bigtiff": "if_safer", "nodata": np.nan}


@dataclass(frozen=True)
class HeatPatch:
    """The heat around one candidate."""

    heat: Array
    to_map: Array  # an affine matrix of 2 x 3, from its pixels
    imagery: Path

    @property
    def corners(self) -> Array:
        """On the map."""
        height, width = self.heat.shape
        return np.asarray(np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ self.to_map.T)


def view_to_map(view: View, georef: Georef, crs: CRS | None) -> Array:
    """The affine matrix from the view's pixels to the map, as it is at the candidate."""
    middle = centres(view.box)
    xy = georef.to_map((middle + np.array([[0, 0], [1, 0], [0, 1]])) * view.scale + view.shift)
    if crs is not None and georef.crs is not None:
        xy = project(xy, georef.crs, crs)
    linear = (xy[1:] - xy[0]).T
    return np.asarray(np.c_[linear, xy[0] - linear @ middle])


def _on_grid(patch: HeatPatch, transform: Affine, size: tuple[int, int]) -> tuple[Array, Window]:
    """The patch resampled to the pixels of the raster, and where it goes."""
    to_grid = np.array(~transform).reshape(3, 3)
    corners = patch.corners @ to_grid[:2, :2].T + to_grid[:2, 2]
    low = np.rint(corners.min(axis=0)).clip(0).astype(int)
    shape = (np.rint(corners.max(axis=0)).clip(1, size).astype(int) - low).tolist()
    matrix = (to_grid @ np.r_[patch.to_map, [[0, 0, 1]]])[:2]
    matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5 - low  # OpenCV counts from the centres of pixels
    heat = cv2.warpAffine(patch.heat.astype(np.float32), matrix, shape, flags=cv2.INTER_NEAREST, borderValue=np.nan)
    return heat, Window(*low, *shape)


def write_heat_map(path: Path, patches: list[HeatPatch], crs: CRS | None) -> None:
    """With its style for QGIS beside it."""
    corners = np.concatenate([patch.corners for patch in patches])
    (west, south), (east, north) = corners.min(axis=0), corners.max(axis=0)
    dx, dy = np.min([lengths(patch.to_map[:, :2]) for patch in patches], axis=0)
    size = (round((east - west) / dx), round((north - south) / dy))
    if size[0] * size[1] > MAX_PIXELS:
        raise LimitError(t"These candidates lie too far apart for one heat map. Explain them in groups, with --names.")
    transform = Affine(dx, 0, west, 0, -dy, north)
    with (
        write_errors(path, RasterioError),
        rasterio.open(path, "w+", "GTiff", *size, 1, crs and crs.to_wkt(), transform, "float32", **PACKING) as file,
    ):
        file.update_tags(**{MADE_FROM_TAG: " ".join(map(stamp, sorted({patch.imagery for patch in patches})))})
        for patch in patches:
            heat, window = _on_grid(patch, transform, size)
            file.write(np.fmax(file.read(1, window=window), heat), 1, window=window)
        path.with_suffix(".qml").write_text(heat_style(), encoding="utf-8")
