"""What the benchmarks run on. Each is made once from real imagery. The river photos get three discs on each Mpx."""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from measure import DATA, WORK
from rasterio.windows import Window

from bathyscope.core.boxes import Array
from bathyscope.generate.synthesis.motifs import choose_motif
from bathyscope.generate.synthesis.pasting import TYPES, paste

CRS, TRANSFORM = "EPSG:32633", Affine(0.05, 0, 500_000, 0, -0.05, 6_000_000)


@cache
def _photos() -> Array:
    photos = [cv2.imread(str(path))[..., ::-1] for path in sorted((DATA / "aerial-river").glob("StMarg_*.jpg"))]
    if not photos:
        raise SystemExit(f"The benchmarks need the photos in {DATA / 'aerial-river'}. Set BATHYSCOPE_DATA.")
    height, width = np.min([photo.shape[:2] for photo in photos], axis=0)
    mosaic = np.vstack([np.hstack([photo[:height, :width] for photo in row]) for row in (photos[:4], photos[4:8])])
    rng, disc = np.random.default_rng(0), choose_motif("disc", None, None, varied=False)
    for centre in rng.uniform(30, np.subtract(mosaic.shape[1::-1], 30), (mosaic.size // 1_000_000, 2)):
        paste(mosaic, disc.draw(rng), centre, disc.size_m / TRANSFORM.a, TYPES["c"], rng)
    return mosaic


def _repeated(name: str, pattern: Callable[[], Array], size: tuple[int, int], **options: object) -> Path:
    """A deflate GeoTIFF that is filled with copies of a picture."""
    path, (width, height) = WORK / f"{name}.tif", size
    if not path.exists():
        picture = np.atleast_3d(pattern())
        options = {"compress": "deflate", "zlevel": 1, "tiled": True, "bigtiff": "if_safer", "crs": CRS} | options
        draft = path.with_suffix(".part")
        with rasterio.open(draft, "w", "GTiff", *size, picture.shape[2], dtype=picture.dtype, **options) as file:
            for top in range(0, height, 512):
                rows = np.arange(top, min(height, top + 512)) % len(picture)
                band = picture[rows].take(np.arange(width), axis=1, mode="wrap")
                file.write(band.transpose(2, 0, 1), window=Window(0, top, width, len(rows)))
        draft.rename(path)
    return path


def _with_pixels_of(gsd_m: float) -> Affine:
    return TRANSFORM @ Affine.scale(gsd_m / TRANSFORM.a)


def geotiff(width: int, height: int, tiled: bool = True) -> Path:
    name = f"{width}x{height}-{'tiled' if tiled else 'striped'}"
    return _repeated(name, _photos, (width, height), transform=TRANSFORM, tiled=tiled, num_threads="all_cpus")


def rescaled(raster: Path, gsd_m: float) -> Path:
    """The same pixels, said to be of another size."""
    path = raster.with_stem(f"{raster.stem}-{gsd_m}")
    if not path.exists():
        with rasterio.open(shutil.copy(raster, path), "r+") as file:
            file.transform = _with_pixels_of(gsd_m)
    return path


def side_scan(side: int) -> Path:
    def swaths() -> Array:
        paths = sorted((DATA / "sonar-seabed-santos").glob("*.jpg"))[-30:]
        return np.vstack([cv2.resize(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), (1000, 500)) for path in paths])

    return _repeated(f"side-scan-{side}", swaths, (side, side), transform=_with_pixels_of(0.1))


def depth_grid(side: int) -> Path:
    def heights_m() -> Array:
        """The part of the Swan River that has the fewest holes, mirrored so that its copies meet without a step."""
        with rasterio.open(next((DATA / "bathymetry").glob("*.tif"))) as file:
            grid = file.read(1, masked=True)
        cover = cv2.blur((~grid.mask).astype(np.float32), (256, 256), borderType=cv2.BORDER_CONSTANT)
        row, column = np.unravel_index(cover.argmax(), cover.shape)
        part = grid[row - 128 : row + 128, column - 128 : column + 128]
        fine = cv2.resize(part.filled(part.mean()).astype(np.float32) / 100, None, fx=4, fy=4)
        return np.pad(fine.round(2), ((0, 1024), (0, 1024)), "symmetric")

    return _repeated(f"depths-{side}", heights_m, (side, side), transform=_with_pixels_of(0.5))


def small_photos(count: int) -> Path:
    folder, rng = WORK / f"photos-{count}", np.random.default_rng(0)
    if not folder.exists():
        folder.mkdir()
        for index, (y, x) in enumerate(rng.integers(np.subtract(_photos().shape[:2], (480, 640)), size=(count, 2))):
            cv2.imwrite(str(folder / f"{index:04d}.jpg"), _photos()[y : y + 480, x : x + 640, ::-1])
    return folder


def yolo11n() -> Path:
    """The network with random weights, which cost as much to run as trained ones, in each peer's format."""
    path = WORK / "yolo11n.onnx"
    if not path.exists():
        from ultralytics import YOLO

        import bathyscope.training.networks.yolo  # noqa: F401  (it turns the library's statistics off)
        from bathyscope.inference.runtimes import openvino

        openvino()
        YOLO("yolo11n.yaml").save(path.with_suffix(".pt"))
        YOLO(path.with_suffix(".pt")).export(format="onnx", imgsz=640)
        (WORK / "yolo11n_openvino_model").mkdir(exist_ok=True)
        openvino().save_model(
            openvino().Core().read_model(path), WORK / "yolo11n_openvino_model" / "yolo11n.xml", False
        )
        facts = f"task: detect\nstride: 32\nbatch: 1\nimgsz: [640, 640]\nnames: {YOLO(path.with_suffix('.pt')).names}\n"
        (WORK / "yolo11n_openvino_model" / "metadata.yaml").write_text(facts)
    return path
