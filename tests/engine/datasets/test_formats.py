import json
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from kit import faultless, painted
from PIL import Image, ImageOps
from pycocotools import mask as coco_mask

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.datasets.reading import is_dataset, read_datasets
from bathyscope.errors import DatasetError

SIZE, BOX = (100, 50), (20, 10, 60, 40)
SIDES = "<xmin>20</xmin><ymin>10</ymin><xmax>60</xmax><ymax>40</ymax>"
BIIGLE = "label_name,filename,shape_name,points,annotation_id\n"


def coco(image=(), **annotation):
    item = {"image_id": 7, "category_id": 3, "bbox": [20, 10, 40, 30]} | annotation
    images = [{"id": 7, "file_name": "a.png", **dict(image)}]
    return json.dumps({"images": images, "categories": [{"id": 3, "name": "crab"}], "annotations": [item]})


def voc(inside=f"<bndbox>{SIDES}</bndbox>", size=""):
    return f"<annotation><filename>a.png</filename>{size}<object><name>crab</name>{inside}</object></annotation>"


def mask(*patches, size=SIZE):
    pixels = np.zeros((*size[::-1], np.size(patches[0][1])), np.uint8)
    for (x0, y0, x1, y1), value in patches:
        pixels[y0:y1, x0:x1] = value
    return pixels


def write_set(files):
    save(Path("set/images/a.png"), painted(SIZE, [BOX]))
    for name, content in files.items():
        path = Path("set", name)
        path.parent.mkdir(exist_ok=True, parents=True)
        if isinstance(content, np.ndarray):
            save(path, content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def labels_in(files, **options):
    write_set(files)
    (sample,) = read_datasets(["set"], **options).samples
    return [(item.name, tuple(np.round(item.box, 3))) for item in sample.labels]


YOLO = {"labels/a.txt": "0 0.4 0.5 0.4 0.6\r\n\r\n"}
SAME_LABEL = {
    "yolo": YOLO | {"data.yaml": "names: [crab]"},
    "names in one string": YOLO | {"data.yaml": "names: crab, star"},
    "numbers in quotes": YOLO | {"data.yaml": "names: {'0': crab}"},
    "names in utf-16": YOLO | {"classes.txt": "crab\r\nstar".encode("utf-16")},
    "labels in utf-16": {"labels/a.txt": "0 0,4 0,5 0,4 0,6".encode("utf-16"), "classes.txt": "crab"},
    "the nearest names": YOLO | {"aside/classes.txt": "star", "classes.txt": "crab"},
    "polygon": {"labels/a.txt": "0 0.2 0.2 0.6 0.2 0.6 0.8", "classes.txt": "crab"},
    "pose": {"labels/a.txt": "0 0.4 0.5 0.4 0.6 0.1 0.1 0.9 0.9", "data.yaml": "names: [crab]\nkpt_shape: [2, 2]"},
    "coco": {"annotations/all.json": coco()},
    "coco as text": {"a.json": coco(image_id="7", category_id="3", iscrowd="0", bbox=["20", "10", "40", "30"])},
    "cvat's mask": {"a.json": coco(iscrowd=1, segmentation={"counts": []}, attributes={"occluded": False})},
    "a list of attributes": {"a.json": coco(attributes=["small"])},
    "cvat's rotation": {"a.json": coco(bbox=[25, 5, 30, 40], attributes={"rotation": 90})},
    "coco of a larger copy": {"a.json": coco({"width": 200, "height": 100}, bbox=[40, 20, 80, 60])},
    "detectron2's corners": {"a.json": coco(bbox=list(BOX), bbox_mode=0)},
    "voc": {"Annotations/a.xml": voc()},
    "voc with a part": {"a.xml": voc(f"<part><bndbox><xmin>1</xmin></bndbox></part><bndbox>{SIDES}</bndbox>")},
    "turned voc": {"a.xml": voc("<robndbox><cx>40</cx><cy>25</cy><w>30</w><h>40</h><angle>1.5708</angle></robndbox>")},
    "csv": {"b.csv": "Survey 3\nImage Path;XMIN;YMIN;XMAX;YMAX;Label\nimages\\a.png;20,0;10;60;40;crab\n;;;;;\n"},
    "species": {"b.csv": "image,xmin,ymin,xmax,ymax,species\na.png,20,10,60,40,crab"},
    "open images": {"b.csv": "ImageID,LabelName,XMin,XMax,YMin,YMax\na,crab,0.2,0.6,0.2,0.8"},
    "tensorflow": {"b.csv": "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,200,100,crab,40,20,120,80"},
    "the box's own width": {"b.csv": "image,width,height,class,xmin,ymin,xmax,ymax\na.png,40,30,crab,20,10,60,40"},
    "wkt": {"b.csv": 'image_path,label,geometry\na.png,crab,"POLYGON ((20 10, 60 10, 60 40, 20 40, 20 10))"'},
    "biigle": {"b.csv": BIIGLE + 'crab,a.png,Rectangle,"[20,10,60,10,60,40,20,40]",1'},
    "ellipse": {"b.csv": BIIGLE + 'crab,a.png,Ellipse,"[20,25,40,10,60,25,40,40]",1'},
    "votes": {"b.csv": BIIGLE + "".join(f'{n},a.png,LineString,"[20,10,60,40]",1\n' for n in ("star", "crab", "crab"))},
    "mask": {"masks/a.png": mask((BOX, 255)), "classes.txt": "crab"},
    "half-size mask": {"masks/a.png": mask(((10, 5, 30, 20), 255), size=(50, 25)), "classes.txt": "crab"},
    "numbered mask": {"masks/a.png": mask((BOX, 2)), "classes.txt": "background\nstar\ncrab"},
    "dark mask": {"masks/a.png": mask((BOX, (40, 100, 60))), "labelmap.txt": "background:0,0,0::\ncrab:40,100,60::"},
}  # fmt: skip


@pytest.mark.parametrize("case", SAME_LABEL)
def test_every_format_gives_the_same_label(case):
    assert labels_in(SAME_LABEL[case]) == [("crab", BOX)]
    assert not read_datasets(["set"]).oriented


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": coco(iscrowd="1")},
        {"a.json": coco(iscrowd=1, segmentation={"counts": []})},
        {"a.json": coco(ignore=1)},
        {"a.xml": voc(f"<difficult>1</difficult><bndbox>{SIDES}</bndbox>")},
        {"b.csv": "image,xmin,ymin,xmax,ymax,label,IsGroupOf\na.png,20,10,60,40,crab,1"},
    ],
)
def test_a_crowd_is_a_region_to_ignore(files):
    assert labels_in(files) == [(None, BOX)]


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"labels/a.txt": "0 40 50 20 20"}, r"a.txt, line 1"),
        ({"a.json": coco({"width": 100, "height": 100})}, "100 x 50 pixels, but its labels are for 100 x 100"),
        ({"a.json": coco(bbox=[40, 25, 9, 9, 30])}, "not x, y, width and height"),
        ({"a.json": coco(bbox=[0.2, 0.2, 0.4, 0.6])}, "shares of the image"),
        ({"a.json": coco()[:-9]}, "a.json: the file is cut off"),
        ({"b.csv": "image,xmin,ymin,xmax,ymax\na.png,500020,6000,500030,6010"}, "in pixels"),
        ({"masks/a.png": mask((BOX, (1, 2, 3))), "labelmap.txt": "crab:40,100,60::"}, "#010203"),
    ],
)
def test_doubtful_labels_are_refused(files, cause):
    with pytest.raises(DatasetError, match=cause):
        labels_in(files)


@pytest.mark.parametrize("seed", range(4))
def test_the_bounds_of_a_run_length_mask_equal_pycocotools(seed):
    rng, pixels = np.random.default_rng(seed), np.zeros(SIZE[::-1], np.uint8, order="F")
    pixels[5 : 20 + seed, 30:70] = rng.random((15 + seed, 40)) < 0.1 + 0.25 * seed
    runs = coco_mask.encode(pixels)
    x, y, width, height = coco_mask.toBbox(runs)
    stored = {"size": runs["size"], "counts": runs["counts"].decode()}
    assert labels_in({"a.json": coco(bbox=None, segmentation=stored)}) == [("crab", (x, y, x + width, y + height))]


def test_a_rotation_is_clockwise_on_the_screen():
    write_set({"a.json": coco(bbox=[30, 24, 40, 2], attributes={"rotation": 30})})
    corners = read_datasets(["set"]).samples[0].corners[0]
    assert (corners[1] + corners[2]) / 2 == pytest.approx((50 + 20 * 3**0.5 / 2, 35))


def test_colours_are_classes_and_instances_part_neighbours():
    left, right = (10, 10, 30, 40), (30, 10, 60, 40)
    colours = mask((left, (40, 100, 60)), (right, (200, 120, 40)))
    assert labels_in({"SegmentationClass/a.png": colours}) == [("colour_28643c", left), ("colour_c87828", right)]
    files = {"SegmentationClass/a.png": mask(((10, 10, 60, 40), (9, 9, 0))), "SegmentationObject/a.png": colours}
    assert labels_in(files | {"labelmap.txt": "crab:9,9,0::"}) == [("crab", left), ("crab", right)]


def test_names_are_one_class_in_any_form_and_encoding():
    name = "Żółć łąka"
    rows = [
        f"a.png,1,1,9,{9 + row},{text}" for row, text in enumerate([unicodedata.normalize("NFD", name), name.upper()])
    ]
    table = "\n".join(["image,xmin,ymin,xmax,ymax,label", *rows])
    write_set({"b.csv": table, "classes.txt": f"{name}\nwrak żaglowca\nłódź śmiała".encode("cp1250")})
    assert read_datasets(["set"]).samples[0].names == [name, name]


def test_a_layer_with_a_column_of_photos_is_no_dataset():
    for point, expected in (("21.68 53.76", False), ("500020 6649980", False), ("150 20", True)):
        Path("t.csv").write_text(f"image,WKT\na.png,POINT ({point})")
        assert is_dataset(Path("t.csv")) == expected


def turned_photo(orientation):
    """Returns the box and the size as a viewer shows them."""
    exif = Image.Exif()
    exif[0x0112] = orientation
    Path("set").mkdir()
    Image.fromarray(painted((96, 64), [(8, 16, 32, 56)])).save("set/a.jpg", quality=100, exif=exif)
    with Image.open("set/a.jpg") as photo:
        shown = ImageOps.exif_transpose(photo)
    return shown.point(lambda value: value > 60).getbbox(), shown.size


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("style", ["yolo", "coco"])
def test_labels_of_a_turned_photo_lie_on_their_object(orientation, style):
    (x0, y0, x1, y1), (width, height) = turned_photo(orientation)
    line = f"0 {(x0 + x1) / 2 / width} {(y0 + y1) / 2 / height} {(x1 - x0) / width} {(y1 - y0) / height}"
    Path("set/a.txt").write_text(line)
    api.split("set", validation=0, format=style, output="copy")
    for folder in ("set", "copy"):
        assert read_datasets([folder]).samples[0].boxes[0] == pytest.approx((8, 16, 32, 56), abs=1e-3)


@pytest.mark.parametrize(
    "name, text",
    [
        ("b.csv", BIIGLE + 'crab,a.jpg,Rectangle,"[8,16,32,16,32,56,8,56]",1'),
        ("b.json", coco({"width": 96, "height": 64}, bbox=[8, 16, 24, 40])),
        ("b.json", coco({"width": 64, "height": 96}, bbox=[8, 8, 40, 24])),
    ],
)
def test_a_turned_photo_is_scored_in_the_frame_of_its_labels(name, text):
    turned_photo(6)
    Path("set", name).write_text(text)
    assert api.evaluate(model=faultless(), truth="set", iou=0.95)["tp"] == 1
