from pathlib import Path

import numpy as np
import pytest
import rasterio
from analyst import edit, mark_done
from kit import GROUND, detect, on_map, painted, write_raster

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.datasets.reading import read_datasets
from bathyscope.errors import DatasetError

BOXES = [(10, 10, 30, 30), (60, 10, 80, 30), (120, 50, 150, 70)]


@pytest.mark.parametrize("style", ["coco", "yolo"])
def test_reviewed_photos_are_written_with_what_was_confirmed(style):
    for name, boxes in (("a", BOXES), ("b", []), ("c", BOXES[:1])):
        save(Path(f"dive/{name}.png"), painted((200, 100), boxes))
    found = detect("dive").candidates
    with pytest.raises(DatasetError, match="Nothing in"):
        api.labels("out.gpkg", output="set")
    first, second, _ = np.flatnonzero(found["source"] == "a.png").tolist()
    edit("out.gpkg", first + 1, status="confirmed", label="crab")
    edit("out.gpkg", second + 1, status="rejected")
    mark_done("out.gpkg", "b.png")
    assert "1 image is not marked as done" in api.labels("out.gpkg", format=style, output="set")["message"]
    a, b = read_datasets(["set"]).samples
    assert (a.path.read_bytes(), a.names, b.labels) == (Path("dive/a.png").read_bytes(), ["crab"], ())
    assert np.r_[a.boxes, a.ignored] == pytest.approx(np.array(BOXES[::2]), abs=0.01)


def test_a_large_raster_is_cut_around_the_box_as_the_analyst_left_it():
    image = painted((4000, 300), [(3000, 100, 3040, 130)])
    image[200:240, 3100:3120] = 250
    detect(write_raster("a.tif", image))
    edit("out.gpkg", 1, status="confirmed", geom=on_map((3100, 200, 3120, 240))[0])
    api.labels("out.gpkg", output="set")
    samples = read_datasets(["set"]).samples
    assert 1 <= len(samples) <= 2
    for sample in samples:
        x0, y0, x1, y1 = np.rint(sample.boxes[0]).astype(int)
        with rasterio.open(sample.path) as file:
            pixels = file.read(1)
        assert (pixels[y0:y1, x0:x1] == 250).all() and pixels[y0 - 1, x0 - 1] == pixels[y1, x1] == GROUND
