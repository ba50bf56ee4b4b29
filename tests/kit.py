"""Rasters, layers and models for tests."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import rasterio
import shapely
from affine import Affine
from hypothesis import settings
from onnx import numpy_helper, parser

from bathyscope import api
from bathyscope.core.boxes import iou, one_to_one
from bathyscope.core.geodesy import parse_crs
from bathyscope.inference.card import Card
from bathyscope.inference.runners.base import Runner
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import read_result
from bathyscope.vector.files import write_layer
from bathyscope.vector.layer import Layer

ROOT = Path(__file__).parents[1]
UTM, WEST, NORTH = "EPSG:32633", 500_000.0, 6_000_000.0
TRANSFORM = Affine(0.1, 0, WEST, 0, -0.1, NORTH)
GROUND, FIRST_SHADE, SHADES = 20, 100, 60
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)

BOUNDS = """<ir_version: 8, opset_import: ["" : 13]>
bounds (float[1, 1, {side}, {side}] images) => (float[1, {count}, 6] found) {{
    scaled = Mul(images, full)
    grey = Round(scaled)
    same = Equal(grey, shades)
    mask = Cast<to = 1>(same)
    columns = ReduceMax<axes = [2], keepdims = 0>(mask)
    rows = ReduceMax<axes = [3], keepdims = 0>(mask)
    a = Mul(columns, falling)
    b = Mul(rows, falling)
    c = Mul(columns, rising)
    d = Mul(rows, rising)
    from_right = ReduceMax<axes = [2]>(a)
    from_bottom = ReduceMax<axes = [2]>(b)
    left = Sub(side, from_right)
    top = Sub(side, from_bottom)
    right = ReduceMax<axes = [2]>(c)
    bottom = ReduceMax<axes = [2]>(d)
    present = ReduceMax<axes = [2]>(columns)
    score = Mul(present, scores)
    label = Sub(present, present)
    found = Concat<axis = 2>(left, top, right, bottom, score, label)
}}"""


def save_model(text, constants, path, metadata):
    model = parser.parse_model(text)
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items())
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return str(path)


def faultless(path="bounds.onnx", side=128, **card):
    """A detector that reports the bounds of each shade from FIRST_SHADE on. A lighter shade scores lower."""
    shades = np.setdiff1d(np.arange(FIRST_SHADE, FIRST_SHADE + SHADES + 1), [114])  # 114 is the padding
    constants = {"full": 255, "side": side, "rising": np.arange(1, side + 1), "falling": np.arange(side, 0, -1)}
    constants |= {"shades": shades.reshape(1, -1, 1, 1), "scores": np.linspace(0.95, 0.5, SHADES).reshape(1, -1, 1)}
    metadata = {"bathyscope": Card("yolo-end2end", ("shape",), **card).to_json()}
    return save_model(
        BOUNDS.format(side=side, count=SHADES), {k: np.float32(v) for k, v in constants.items()}, path, metadata
    )


def shade(index):
    return FIRST_SHADE + index + (FIRST_SHADE + index >= 114)


def painted(size, boxes):
    image = np.full(size[::-1], GROUND, np.uint8)
    for index, (x0, y0, x1, y1) in enumerate(boxes):
        image[y0:y1, x0:x1] = shade(index)
    return image


def write_raster(path, image, crs=UTM, transform=TRANSFORM, driver="GTiff", **options):
    bands = np.atleast_3d(image).transpose(2, 0, 1)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with rasterio.open(
        path, "w", driver, *bands.shape[:0:-1], len(bands), crs, transform, bands.dtype, **options
    ) as file:
        file.write(bands)
    return str(path)


def on_map(boxes):
    x0, y0, x1, y1 = np.reshape(boxes, (-1, 4)).T
    return shapely.box(WEST + 0.1 * x0, NORTH - 0.1 * y1, WEST + 0.1 * x1, NORTH - 0.1 * y0)


def write_vector(path, shapes, crs=UTM, to=None, **columns):
    values = {k: np.array(v, object if isinstance(v[0], str) else None) for k, v in columns.items()}
    write_layer(
        Path(path), Layer(np.array(shapes), values, crs and parse_crs(crs)).in_crs(to and parse_crs(to)), "layer"
    )
    return str(path)


def detect(inputs, model=None, output="out.gpkg", **options):
    api.detect(inputs, model=model or faultless(), output=output, overwrite=True, **options)
    return read_result(output)


def f1(stored, truth, least=0.75):
    found, truth = pixel_boxes(stored.candidates), np.reshape(truth, (-1, 4))
    overlap = iou(found[:, None], truth[None])
    rows, columns = np.nonzero(overlap >= least)
    return 2 * len(one_to_one(rows, columns, -overlap[rows, columns])) / (len(found) + len(truth))


def command(*words, **options):
    return subprocess.run(
        [sys.executable, "-m", "bathyscope", *map(str, words)], capture_output=True, text=True, **options
    )


def read_json(path):
    return json.loads(Path(path).read_text())


def easy_set(folder="easy", count=40, side=128):
    """Red and cyan blocks on grey, as YOLO labels."""
    from bathyscope.core.pictures import save

    rng, folder = np.random.default_rng(0), Path(folder)
    (folder / "labels").mkdir(parents=True)
    (folder / "classes.txt").write_text("red\ncyan\n")
    for index in range(count):
        image, lines = rng.normal(90, 8, (side, side, 3)).astype(np.uint8), ""
        for quarter in rng.choice(4, rng.integers(1, 4), replace=False):
            (width, height), label = rng.integers(22, 44, 2), rng.integers(2)
            x, y = (
                quarter % 2 * 64 + rng.integers(2, 62 - width),
                quarter // 2 * 64 + rng.integers(2, 62 - height),
            )
            image[y : y + height, x : x + width] = ((230, 40, 40), (60, 220, 230))[label]
            lines += f"{label} {(x + width / 2) / side} {(y + height / 2) / side} {width / side} {height / side}\n"
        save(folder / "images" / f"frame{index}.png", image)
        (folder / "labels" / f"frame{index}.txt").write_text(lines)
    return folder


class Shifting(Runner):
    def __call__(self, images, floor=0):
        return [super().__call__(images)[0] + np.float32([1, 0, 1, 0, 0, 0])]


def slanted_set(folder="slanted", count=40, seed=0):
    """One bright plank at any angle in each picture, as oriented YOLO labels that begin with a long side."""
    import cv2

    from bathyscope.core.pictures import save

    rng, folder = np.random.default_rng(seed), Path(folder)
    (folder / "labels").mkdir(parents=True)
    (folder / "classes.txt").write_text("plank\n")
    for index in range(count):
        image, angle = rng.normal(90, 8, (128, 128, 3)).astype(np.uint8), rng.uniform(0, np.pi)
        axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        half_size = rng.uniform((20, 6), (30, 9))
        corners = rng.uniform(40, 88, 2) + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half_size @ axes
        cv2.fillConvexPoly(image, np.rint((corners - 0.5) * 16).astype(np.int32), (230, 220, 200), shift=4)
        save(folder / "images" / f"frame{index}.png", image)
        (folder / "labels" / f"frame{index}.txt").write_text(f"0 {' '.join(map(str, corners.ravel() / 128))}\n")
    return folder
