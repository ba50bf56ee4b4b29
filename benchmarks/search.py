"""`detect` beside its peers, and as the job grows."""

import sys
import time
from pathlib import Path

import inputs
import numpy as np
import shapely
from measure import HERE, WORK, bathyscope, heading, show, timed

from bathyscope.boxes import Boxes, intersection, touching
from bathyscope.candidates.fields import Origin, describe_boxes, named
from bathyscope.candidates.layer import Layer
from bathyscope.candidates.store import Stored, write_result
from bathyscope.candidates.vectors import write_layer
from bathyscope.detection.merge import merge
from bathyscope.detection.tiling import Tiling, cross
from bathyscope.detectors.card import Card
from bathyscope.geodesy import parse_crs
from bathyscope.imagery.georef import Georef, affine_mappings

SIDE = 10_000
PEERS = {
    "SAHI, PyTorch": ("sahi", "yolo11n.pt"),
    "SAHI, ONNX Runtime": ("sahi", "yolo11n.onnx"),
    "SAHI, OpenVINO": ("sahi", "yolo11n_openvino_model"),
    "supervision, OpenVINO": ("supervision", "yolo11n_openvino_model"),
}
# The same command on a machine that has only ONNX Runtime.
WITHOUT_OPENVINO = (
    "import runpy, sys; sys.modules['openvino'] = None; sys.argv.pop(0); "
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)
MAIN = HERE.parent / "bathyscope" / "__main__.py"


def _detect(source: Path, model: object = "bottom-disc", *more: object, repeats: int = 1) -> tuple[float, float]:
    run = bathyscope("detect", source, "--model", model, "--output", "out.gpkg", *more, repeats=repeats)
    return run.seconds, run.megabytes


def peers() -> None:
    raster, model, seconds = inputs.geotiff(SIDE, SIDE), inputs.yolo11n(), dict[str, float]()
    heading("100 Mpx, whole commands", ("seconds", "MB", "x best peer", "% of bare"))
    for name, arguments in PEERS.items():
        run = timed(sys.executable, HERE / "peers.py", *arguments, raster)
        show(name, seconds.setdefault(name, run.seconds), run.megabytes)
    for title, prefix, precision in (
        ("default", (), "auto"),
        ("float32 on ONNX Runtime", ("-c", WITHOUT_OPENVINO), "fp32"),
    ):
        bare = float(
            timed(sys.executable, *prefix, HERE / "peers.py", "bare", model, raster, precision).output.split()[-1]
        )
        for chosen in (model, "bottom-disc"):
            words = ("detect", raster, "--model", chosen, "--output", "out.gpkg", "--overwrite")
            run = timed(
                sys.executable, *((*prefix, MAIN) if prefix else ("-m", "bathyscope")), *words, repeats=2 - bool(prefix)
            )
            show(
                f"Bathyscope, {Path(chosen).stem}, {title}",
                run.seconds,
                run.megabytes,
                min(seconds.values()) / run.seconds,
                *[100 * bare / run.seconds] * (chosen == model),
            )


def scale() -> None:
    heading("bottom-disc", ("seconds", "MB", "Mpx/s"))
    one = inputs.geotiff(SIDE, SIDE)
    rasters = {
        "100 Mpx, tiled": (one, 1),
        "1 Gpx, tiled": (inputs.geotiff(4 * SIDE, SIDE * 5 // 2), 10),
        "1 Gpx, striped": (inputs.geotiff(4 * SIDE, SIDE * 5 // 2, False), 10),
    }
    for name, (raster, hundreds) in rasters.items():
        seconds, megabytes = _detect(raster)
        show(name, seconds, megabytes, 100 * hundreds / seconds)


def huge() -> None:
    seconds, megabytes = _detect(inputs.repeated(inputs.geotiff(SIDE, SIDE), 10, 10))
    show("10 Gpx, a VRT of tiled files", seconds, megabytes, 10_000 / seconds)


def small() -> None:
    raster, crs = inputs.geotiff(SIDE, SIDE), parse_crs(inputs.CRS)
    write_layer(
        WORK / "mask.gpkg",
        Layer(np.array([shapely.Point(inputs.TRANSFORM @ (4000, 6000)).buffer(63.1)]), {}, crs),
        "mask",
    )
    start_up, whole = _detect(inputs.geotiff(512, 512), repeats=3)[0], _detect(raster, repeats=2)[0]
    masked, photos = (
        _detect(raster, "bottom-disc", "--mask", "mask.gpkg", repeats=2)[0],
        _detect(inputs.small_photos(1000))[0],
    )
    heading("bottom-disc", ("seconds", "%"))
    show("one small image", start_up)
    show("a mask of 5%: share of the time after start-up", masked, 100 * (masked - start_up) / (whole - start_up))
    show(
        "1,000 photos: share of the raster's pixel rate", photos, 100 * (1000 * 640 * 480 / photos) / (SIDE**2 / whole)
    )


def merging() -> None:
    heading("merging and writing", ("seconds", "boxes"))
    for count in (65_000, 650_000):
        side, rng, tiling = int(60 * count**0.5), np.random.default_rng(0), Tiling((640, 640), 0.2)
        tiles, corner = (
            cross(tiling.spans(side, 0), tiling.spans(side, 1), side)[0],
            rng.uniform(0, side - 30, (count, 2)),
        )
        objects = np.c_[corner, corner + rng.uniform(10, 30, (count, 2))]
        tile, row = touching(tiles.astype(float), objects)
        views = Boxes(intersection(objects[row], tiles[tile]), rng.random(len(row)), row * 0)
        georef = Georef("affine", (side, side), *affine_mappings(inputs.TRANSFORM), parse_crs(inputs.CRS))
        (WORK / "many.gpkg").unlink(missing_ok=True)
        start = time.perf_counter()
        layer = describe_boxes(
            merge("nmm", views, tile, tiles, 0.5).boxes,
            Origin("a", georef, "m", Card("yolo"), (1, 1), None),
            georef.crs,
        )
        write_result(WORK / "many.gpkg", Stored(named(layer)), as_points=False)
        show(f"{len(layer):,} candidates", time.perf_counter() - start, f"{len(views):,}".rjust(10))
