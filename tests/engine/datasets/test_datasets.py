import json
from pathlib import Path

import cv2
import numpy as np
import pytest
import rasterio
import shapely
from affine import Affine
from kit import NORTH, WEST, easy_set, on_map, painted, shade, write_raster, write_vector

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import DatasetError
from bathyscope.training.augment import POLICIES
from bathyscope.training.crops import Crops, Framing

BOX = (20, 10, 60, 40)
COCO = {"images": [{"id": 7, "file_name": "a.png"}], "categories": [{"id": 3, "name": "crab"}],
        "annotations": [{"image_id": 7, "category_id": 3, "bbox": [20, 10, 40, 30]}]}  # fmt: skip
VOC = """<annotation><filename>a.png</filename><object><name>crab</name>
<bndbox><xmin>20</xmin><ymin>10</ymin><xmax>60</xmax><ymax>40</ymax></bndbox></object></annotation>"""


@pytest.mark.parametrize(
    "files",
    [
        {"labels/a.txt": "0 0.4 0.5 0.4 0.6\r\n\r\n", "data.yaml": "names: [crab]"},
        {"labels/a.txt": "0 0.2 0.2 0.6 0.2 0.6 0.8", "classes.txt": "crab"},
        {"annotations/all.json": json.dumps(COCO)},
        {"Annotations/a.xml": VOC},
        {"boxes.csv": "Survey 3\nImage Path;XMIN;YMIN;XMAX;YMAX;Label\nimages\\a.png;20,0;10;60;40;crab\n;;;;;\n"},
        {"biigle.csv": 'id,label_name,filename,shape_name,points\n1,crab,a.png,Rectangle,"[20,10,60,10,60,40,20,40]"'},
        {"masks/a.png": None, "classes.txt": "crab"},
    ],
)
def test_every_format_gives_the_same_label(files):
    save(Path("set/images/a.png"), painted((100, 50), [BOX]))
    save(Path("set/images/unseen.png"), painted((100, 50), []))
    for name, text in files.items():
        Path("set", name).parent.mkdir(exist_ok=True)
        save(Path("set", name), (painted((100, 50), [BOX]) > 50) * np.uint8(255)) if text is None else Path(
            "set", name
        ).write_text(text)
    (sample,) = read_datasets(["set"]).samples
    assert sample.names == ["crab"] and sample.boxes[0] == pytest.approx(BOX)
    assert len(read_datasets(["set"], unlabelled="empty").samples) == 2


def test_a_damaged_label_is_named():
    easy_set(count=2)
    Path("easy/labels/frame1.txt").write_text("0 40 50 20 20")
    with pytest.raises(DatasetError, match=r"frame1.txt, line 1"):
        read_datasets(["easy"])


def test_splits_keep_sites_whole_and_balance_labels():
    rng = np.random.default_rng(0)
    samples = [
        Sample(Path(str(i)), (("a", *BOX),) * int(rng.pareto(1.5) * 10), f"site {i // 4}", stratum="xy"[i < 60])
        for i in range(240)
    ]
    parted = splits.split(Dataset(samples, ("a",)), 0.2, 0.2)
    assert len({(s.site, s.split) for s in parted.samples}) == 60
    for name in ("val", "test"):
        part = splits.part(parted, name).samples
        assert sum(len(s.labels) for s in part) / sum(len(s.labels) for s in samples) == pytest.approx(0.2, abs=0.04)
        assert np.mean([s.stratum == "y" for s in part]) == pytest.approx(0.25, abs=0.1)
    tested = [s.path for index in range(5) for s in splits.part(splits.fold(parted, 5, index, 0.1), "test").samples]
    assert sorted(tested) == sorted(s.path for s in samples)


@pytest.mark.parametrize("style", ["yolo", "coco"])
def test_a_written_dataset_reads_back(style):
    before = read_datasets([easy_set(count=12)])
    api.split("easy", test=0.2, format=style, output="parted")
    api.split("easy", test=0.3, seed=4, format=style, output="parted", overwrite=True)
    after = {sample.path.name: sample for sample in read_datasets(["parted"], unlabelled="empty").samples}
    assert len(list(Path("parted").rglob("*.png"))) == 12 and {s.split for s in after.values()} == {
        "train",
        "val",
        "test",
    }
    for sample in before.samples:
        assert after[sample.path.name].names == sample.names and after[sample.path.name].boxes == pytest.approx(
            sample.boxes, abs=1e-3
        )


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


@pytest.mark.parametrize("name", POLICIES)
def test_a_policy_is_seeded_and_keeps_labels_on_their_objects(name):
    from dataclasses import replace

    dataset = read_datasets([easy_set(count=4)])
    first, again = (Crops(dataset, Framing(3, 96, 1, None), POLICIES[name]).batch(8, (1,)) for _ in range(2))
    assert all((a.image == b.image).all() for a, b in zip(first, again, strict=True))
    for crop in Crops(dataset, Framing(3, 96, 1, None, visibility=0.9), replace(POLICIES[name], effects=())).batch(
        12, (1,)
    ):
        for (x0, y0, x1, y1), label in zip(crop.boxes, crop.labels, strict=True):
            assert label < 0 or (crop.image[int((y0 + y1) / 2), int((x0 + x1) / 2), 0] > 200) == (label == 0)


def test_the_real_sets_are_read(data):
    counts = {
        name: len(read_datasets([data / name]).samples)
        for name in ("aerial-maritime", "seabed-burrows", "sonar-person-sdvd", "sonar-wreck-klsg")
    }
    assert counts == {"aerial-maritime": 223, "seabed-burrows": 230, "sonar-person-sdvd": 289, "sonar-wreck-klsg": 20}
