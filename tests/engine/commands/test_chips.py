import json
from pathlib import Path

import cv2
import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from kit import NORTH, WEST, on_map, painted, shade, write_raster, write_vector

from bathyscope import api
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import DatasetError


@pytest.mark.parametrize("south_up", [False, True])
def test_chips_hold_their_labels_and_never_straddle_a_split(south_up):
    boxes = [(30 + 95 * (i % 8), 20 + 120 * (i // 8), 60 + 95 * (i % 8), 40 + 120 * (i // 8)) for i in range(40)]
    image = painted((800, 800), boxes)
    raster = (
        write_raster("r.tif", image[::-1], transform=Affine(0.1, 0, WEST, 0, 0.1, NORTH - 80))
        if south_up
        else write_raster("r.tif", image)
    )
    api.chips(
        raster,
        labels=write_vector("l.geojson", on_map(boxes), label=["a"] * 40),
        size=100,
        overlap=0.5,
        test=0.2,
        output="set",
    )
    dataset = read_datasets(["set"])
    for sample in dataset.samples:
        chip = cv2.imread(str(sample.path))
        assert all(chip[y0:y1, x0:x1].min() >= shade(0) for x0, y0, x1, y1 in sample.boxes.round().astype(int))
        assert (chip[..., 0] >= shade(0)).sum() == pytest.approx(
            sum((b.box[2] - b.box[0]) * (b.box[3] - b.box[1]) for b in sample.labels), abs=1
        )
    windows = {s.source: (shapely.box(*json.loads(s.source[6:])), s.split) for s in dataset.samples}
    assert not any((a & b).area for a, one in windows.values() for b, other in windows.values() if one != other)
    assert (
        dataset.samples[0].gsd_m == pytest.approx(0.1, rel=0.001)
        and 0 < np.mean([not s.names for s in dataset.samples]) <= 0.2
    )


def test_chips_around_an_inventory_are_placed_and_unlabelled():
    raster = write_raster("r.tif", painted((900, 900), [(500, 300, 510, 310)]))
    known = write_vector(
        "known.csv", shapely.points([(WEST + 50.5, NORTH - 30.5), (WEST + 9000, NORTH)]), id=["../W 1", "far"]
    )
    api.chips(raster, inventory=known, size=200, output="set")
    (chip,) = Path("set/images").glob("*.png")
    with rasterio.open(chip) as file:
        assert file.xy(100, 100, offset="ul") == pytest.approx((WEST + 50.5, NORTH - 30.5)) and file.read(1)[
            100, 100
        ] == shade(0)
    with pytest.raises(DatasetError, match="no labels"):
        read_datasets(["set"])


@pytest.mark.parametrize("angle", [0, 30])
def test_chips_keep_oriented_boxes(angle):
    hull = shapely.affinity.rotate(on_map([(60, 90, 140, 110)])[0], angle)
    raster = write_raster("r.tif", painted((200, 200), [(90, 90, 110, 110)]))
    api.chips(raster, labels=write_vector("l.geojson", [hull], label=["a"]), size=200, validation=0, output="set")
    dataset = read_datasets(["set"])
    assert dataset.oriented == bool(angle)
    if angle:
        on_chip = shapely.Polygon(dataset.samples[0].corners[0] * (0.1, -0.1) + (WEST, NORTH))
        assert on_chip.hausdorff_distance(hull) < 0.01
