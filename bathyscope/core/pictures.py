"""Small pictures for people and datasets: encode them, draw on them, lay them out."""

import base64
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from pyproj import CRS

from bathyscope.core.boxes import Array

MAGENTA, CYAN = (255, 0, 170), (0, 229, 255)


def encode(image: Array, ending: str = ".png") -> bytes:
    if image.ndim == 3 and image.shape[2] == 3:
        image = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return bytes(cv2.imencode(ending, image)[1])


def save(path: Path, image: Array) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".tif":  # any number of bands
        height, width, count = image.shape
        with rasterio.open(path, "w", "GTiff", width, height, count, dtype="uint8", photometric="minisblack") as file:
            file.write(image.transpose(2, 0, 1))
    else:
        path.write_bytes(encode(image, path.suffix))  # OpenCV's own writer fails on some characters in a path
    return path


def lossless_path(stem: Path, image: Array) -> Path:
    return stem.with_suffix(".png" if np.atleast_3d(image).shape[2] in (1, 3) else ".tif")


def save_lossless(stem: Path, image: Array) -> Path:
    return save(lossless_path(stem, image), image)


def save_placed(path: Path, image: Array, corners: Array, crs: CRS | None) -> None:
    """A PNG that labelling tools read and QGIS places. `corners`: the map's (0, 0), (1, 0) and (0, 1) of the pixels."""
    (x, y), ((a, d), (b, e)) = corners[0], corners[1:] - corners[0]
    path.parent.mkdir(parents=True, exist_ok=True)
    with rasterio.open(
        path, "w", "PNG", *image.shape[1::-1], image.shape[2], crs and crs.to_wkt(), Affine(a, b, x, d, e, y), "uint8"
    ) as file:
        file.write(image.transpose(2, 0, 1))


def data_url(image: Array) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(encode(image, ".jpg")).decode()


def with_boxes(image: Array, boxes: Array, colour: tuple[int, int, int] = MAGENTA) -> Array:
    image = np.atleast_3d(image)
    drawn = image[..., [0, 1, 2] if image.shape[2] >= 3 else [0, 0, 0]].copy(order="C")
    for x0, y0, x1, y1 in np.rint(boxes).astype(int).tolist():
        cv2.rectangle(drawn, (x0 - 1, y0 - 1), (x1, y1), colour, 1)
    return drawn


def contact_sheet(images: Sequence[Array], columns: int = 6, side_px: int = 256) -> Array:
    cell = side_px + 4
    sheet = np.full((-(-len(images) // columns) * cell, min(columns, len(images)) * cell, 3), 255, np.uint8)
    for index, image in enumerate(images):
        size = np.maximum(1, np.rint(np.array(image.shape[1::-1]) * side_px / max(image.shape[:2]))).astype(int)
        top, left = index // columns * cell + 2, index % columns * cell + 2
        sheet[top : top + size[1], left : left + size[0]] = cv2.resize(
            image, size.tolist(), interpolation=cv2.INTER_AREA
        )
    return sheet
