"""`detect` beside its peers, and as the job grows."""

import os
import sys
import time
from pathlib import Path

import inputs
import numpy as np
import shapely
from measure import HERE, WORK, Command, heading, in_turn, median, show, timed

from bathyscope.core.boxes import Boxes, intersection, touching
from bathyscope.core.geodesy import parse_crs
from bathyscope.inference.card import Card
from bathyscope.results.fields import Origin, describe_boxes, named
from bathyscope.results.store import Stored, write_result
from bathyscope.search.merge import merge
from bathyscope.search.tiling import Tiling, cross
from bathyscope.sources.georef import Georef, affine_mappings
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

SIDE, ROUNDS = 10_000, int(os.environ.get("ROUNDS", 3))
PEERS = {
    "SAHI, PyTorch": ("sahi", "yolo11n.pt"),
    "SAHI, ONNX Runtime": ("sahi", "yolo11n.onnx"),
    "SAHI, OpenVINO": ("sahi", "yolo11n_openvino_model"),
    "supervision, ONNX Runtime": ("supervision", "yolo11n.onnx"),
    "supervision, OpenVINO": ("supervision", "yolo11n_openvino_model"),
    "supervision, OpenVINO, one thread": ("supervision_one_thread", "yolo11n_openvino_model"),
}
THEN_RUN = "import runpy, sys; sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
ALL_BOXES = f"from bathyscope.inference import predictor; predictor.BOXES_FROM = 0; {THEN_RUN}"
ON_AVX2 = (
    "env",
    "ONEDNN_MAX_CPU_ISA=AVX2",
    "BATHYSCOPE_CACHE=cache-avx2",
)  # holds OpenVINO to an ordinary laptop's CPU
MAIN, PEER = HERE.parent / "bathyscope" / "__main__.py", HERE / "peers.py"


def _detect(source: Path, *more: object, model: object = "bottom-disc", prefix: Command = ()) -> Command:
    words = ("detect", source, "--model", model, "--output", f"{Path(str(model)).stem}.gpkg", "--overwrite", *more)
    return (sys.executable, *((*prefix, MAIN) if prefix else ("-m", "bathyscope")), *words)


def _compare(title: str, peer: Command, ours: dict[str, Command]) -> None:
    runs = {name: median(its) for name, its in in_turn({"the fastest peer": peer, **ours}, ROUNDS).items()}
    heading(title, ("seconds", "MB", "x peer"))
    for name, run in runs.items():
        show(name, run.seconds, run.megabytes, runs["the fastest peer"].seconds / run.seconds)


def peers() -> None:
    """Each setting of each peer runs once. The fastest then runs in turn with Bathyscope."""
    river, side_scan, yolo = inputs.geotiff(SIDE, SIDE), inputs.side_scan(SIDE), inputs.yolo11n()
    heading("100 Mpx, each peer", ("seconds", "MB"))
    seconds = {}
    for name, words in PEERS.items():
        run = timed(sys.executable, PEER, *words, river)
        seconds[words] = run.seconds
        show(name, run.seconds, run.megabytes)
    fastest = (sys.executable, PEER, *min(seconds, key=lambda words: seconds[words]))
    in_colour = {
        "YOLO11n": _detect(river, model=yolo),
        "YOLO11n as if every tile held an object": _detect(river, model=yolo, prefix=("-c", ALL_BOXES)),
        "YOLO11n with --precision int8": _detect(river, "--precision", "int8", model=yolo),
        "bottom-disc": _detect(river),
        "aerial-wreck, as if at 0.25 m": _detect(inputs.rescaled(river, 0.25), model="aerial-wreck"),
    }
    _compare("river photos", (*fastest, river), in_colour)
    in_grey = {
        "sonar-wreck at 0.1 m": _detect(side_scan, model="sonar-wreck"),
        "sonar-person on the raster's own pixels": _detect(side_scan, "--gsd", 0.1, model="sonar-person"),
        "bathy-wreck on a depth grid of that size at 0.5 m": _detect(inputs.depth_grid(SIDE), model="bathy-wreck"),
    }
    _compare("side-scan", (*fastest, side_scan), in_grey)
    held_back = {
        "YOLO11n": (*ON_AVX2, *_detect(river, model=yolo)),
        "YOLO11n with --precision int8": (*ON_AVX2, *_detect(river, "--precision", "int8", model=yolo)),
    }
    if "avx512" in Path("/proc/cpuinfo").read_text():
        _compare("river photos, OpenVINO held to AVX2", (*ON_AVX2, *fastest, river), held_back)


def _sizes(width: int, height: int) -> None:
    for tiled in (True, False):
        raster, pixels = inputs.geotiff(width, height, tiled), width * height
        run = timed(*_detect(raster))
        show(
            f"{pixels / 1e9:g} Gpx, {'tiled' if tiled else 'striped'}",
            run.seconds,
            run.megabytes,
            pixels / 1e6 / run.seconds,
        )
        raster.unlink()


def scale() -> None:
    heading("bottom-disc", ("seconds", "MB", "Mpx/s"))
    _sizes(4 * SIDE, SIDE * 5 // 2)


def huge() -> None:
    heading("bottom-disc", ("seconds", "MB", "Mpx/s"))
    _sizes(10 * SIDE, 10 * SIDE)


def small() -> None:
    raster, crs = inputs.geotiff(SIDE, SIDE), parse_crs(inputs.CRS)
    masks = {
        "a round lake": shapely.Point(4000, 6000).buffer(1262),
        "a strip": shapely.box(4700, 0, 5200, SIDE),
        "a slanting river": shapely.LineString([(0, 0), (SIDE, SIDE)]).buffer(179),
    }
    for name, pixels in masks.items():
        shapes = shapely.transform([pixels], lambda xy: np.column_stack(inputs.TRANSFORM @ xy.T))
        write_layer(WORK / f"{name}.gpkg", Layer(shapes, {}, crs), "mask")
    for model in ("bottom-disc", inputs.yolo11n()):
        commands = {"small": _detect(inputs.geotiff(512, 512), model=model), "whole": _detect(raster, model=model)}
        commands |= {name: _detect(raster, "--mask", f"{name}.gpkg", model=model) for name in masks}
        commands |= {"photos": _detect(inputs.small_photos(1000))} if model == "bottom-disc" else {}
        seconds = {name: median(runs).seconds for name, runs in in_turn(commands, ROUNDS + 2).items()}
        heading(Path(model).stem, ("seconds", "%"))
        show("one small image", start_up := seconds["small"])
        for name in masks:
            share = (seconds[name] - start_up) / (seconds["whole"] - start_up)
            show(f"a mask of 5%, {name}: time after start-up", seconds[name], 100 * share)
        if "photos" in seconds:
            share = 1000 * 640 * 480 / seconds["photos"] / (SIDE**2 / seconds["whole"])
            show("1,000 photos: share of the raster's pixel rate", seconds["photos"], 100 * share)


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
