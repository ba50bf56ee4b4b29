"""What the benchmarks run on. Each is made once, from real river photos with three discs drawn on each Mpx."""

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


def geotiff(width: int, height: int, tiled: bool = True) -> Path:
    path = WORK / f"{width}x{height}-{'tiled' if tiled else 'striped'}.tif"
    if not path.exists():
        photos, options = (
            _photos(),
            {"compress": "deflate", "zlevel": 1, "tiled": tiled, "bigtiff": "if_safer", "num_threads": "all_cpus"},
        )
        with rasterio.open(
            path.with_suffix(".part"), "w", "GTiff", width, height, 3, CRS, TRANSFORM, "uint8", **options
        ) as file:
            for top in range(0, height, 512):
                rows = np.arange(top, min(height, top + 512)) % len(photos)
                band = photos[rows].take(np.arange(width), axis=1, mode="wrap")
                file.write(band.transpose(2, 0, 1), window=Window(0, top, width, len(rows)))
        path.with_suffix(".part").rename(path)
    return path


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
