"""One reader for each label format. Each yields (image, or the name of a missing one, labels)."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import rasterio
import yaml
from defusedxml import ElementTree

from bathyscope.datasets.exact import ExactLabels
from bathyscope.datasets.folder import Folder, image_size
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import DatasetError
from bathyscope.vector.labels import UNNAMED
from bathyscope.vector.tables import Table, folded, read_table

Entries = Iterator[tuple[Path | str, list[Label]]]

IMAGE_COLUMNS = ("image", "imagepath", "filename", "file", "imagename", "imageid", "path")
LABEL_COLUMNS = ("label", "labelname", "class", "classname", "category", "name")
BOX_COLUMNS = (("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"), ("left", "top", "right", "bottom"))


def column(table: Table, *names: str) -> int | None:
    header = [folded(name) for name in table.header]
    return next((header.index(name) for name in names if name in header), None)


def _around(name: str | None, points: np.ndarray) -> Label:
    return label(name, (points.min(axis=0), points.max(axis=0)), points if len(points) == 4 else None)


def yolo_classes(folder: Folder) -> list[str]:
    for file in folder.ending_in(".yaml", ".yml"):
        stored = yaml.safe_load(file.read_bytes())
        if isinstance(stored, dict) and (names := stored.get("names")):
            return (
                [str(names.get(i, f"class_{i}")) for i in range(max(names) + 1)]
                if isinstance(names, dict)
                else list(map(str, names))
            )
    for file in folder.files:
        if file.name.lower() in ("classes.txt", "labels.txt") or file.suffix in (".names", ".labels"):
            return [line.strip() for line in file.read_text("utf-8-sig", "replace").splitlines() if line.strip()]
    return []


def read_yolo(file: Path, folder: Folder, classes: list[str], exact: ExactLabels) -> Entries:
    image = folder.image_for(file)
    if image is None:
        if "labels" in folder.folders(file) and file.name != "classes.txt":
            yield file.stem, []
        return
    size, labels = image_size(image), []
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        try:
            index, *values = map(float, line.replace(",", "." if " " in line.strip() else " ").split())
        except ValueError:
            index, values = -1, []
        if index < 0 or not index.is_integer() or len(values) < 4 or not all(-0.5 <= value <= 1.5 for value in values):
            raise DatasetError(
                t"{file}, line {number}: expected a class number and coordinates from 0 to 1, not {line!r}."
            )
        if classes and index >= len(classes):
            raise DatasetError(t"{file}, line {number}: class {index:g}, but the dataset names only {len(classes)}.")
        name = None if "ignore" in folder.folders(file) else classes[int(index)] if classes else f"class_{index:g}"
        points = np.reshape(values[: len(values) // 2 * 2], (-1, 2))  # a last odd number is a confidence
        if len(points) == 2:
            points = points[0] + points[1] * [[-0.5], [0.5]]
        whole = exact.get(image.stem, {}).get(line.strip().partition(" ")[2])
        labels.append(replace(whole, name=name) if whole else _around(name, points * size))
    yield image, labels


def read_coco(file: Path, folder: Folder, classes: list[str]) -> Entries:
    stored = json.loads(file.read_bytes())
    if not isinstance(stored, dict) or not {"images", "annotations"} <= set(stored):
        return
    names = {category["id"]: str(category["name"]) for category in stored.get("categories", ())}
    by_image: dict[object, list[Label]] = defaultdict(list)
    for item in stored["annotations"]:
        name = None if item.get("iscrowd") else names.get(item["category_id"], f"class_{item['category_id']}")
        if item.get("bbox"):
            outline = item.get("segmentation")
            corners = (
                outline[0] if isinstance(outline, list) and np.size(outline[:1]) == 8 * len(outline) == 8 else None
            )
            x, y, width, height = map(float, item["bbox"])
            by_image[item["image_id"]].append(label(name, (x, y, x + width, y + height), corners))
        else:
            by_image[item["image_id"]].append(_around(name, np.concatenate(item["segmentation"]).reshape(-1, 2)))
    used = {item.name for labels in by_image.values() for item in labels}
    classes += [name for name in names.values() if name in used and name not in classes]
    for image in stored["images"]:
        yield folder.image_for(file, image["file_name"]) or image["file_name"], by_image[image["id"]]


def read_voc(file: Path, folder: Folder, classes: list[str]) -> Entries:
    root = ElementTree.parse(file).getroot()
    if root.tag != "annotation":
        return
    named = root.findtext("filename") or file.stem
    labels: list[Label] = []
    for item in root.findall("object"):
        x0, y0, x1, y1 = (float(item.findtext(f"bndbox/{side}")) for side in BOX_COLUMNS[0])
        labels.append(label((item.findtext("name") or UNNAMED).strip(), (x0, y0, x1, y1)))
    yield folder.image_for(file) or folder.image_for(file, named) or named, labels


def _biigle_box(shape: str, numbers: list[float], name: str, point_px: float | None) -> Label:
    if shape == "Point" and point_px is None:
        raise DatasetError(t"It holds points, which have no size. Pass --point-size, in pixels.")
    if shape in ("Point", "Circle"):
        radius = numbers[2] if shape == "Circle" else (point_px or 0) / 2
        return _around(name, np.add(numbers[:2], [[-radius], [radius]]))
    points = np.reshape(numbers, (-1, 2))
    if shape == "Ellipse":  # the four points are the ends of its axes
        half = np.hypot(points[0] - points[2], points[1] - points[3]) / 2
        points = points.mean(axis=0) + [-half, half]
    return _around(name, points)


def is_header(names: list[str]) -> bool:
    layouts = (*BOX_COLUMNS, ("shapename", "points"))
    return any(name in names for name in IMAGE_COLUMNS) and any(set(group) <= set(names) for group in layouts)


def read_csv(file: Path, folder: Folder, classes: list[str], point_px: float | None = None) -> Entries:
    """A box a row, or BIIGLE's annotation report."""

    table = read_table(file, is_header)
    if table is None:
        return
    images = table.cells(column(table, *IMAGE_COLUMNS) or 0)
    label_column, points_column = column(table, *LABEL_COLUMNS), column(table, "points")
    names = [UNNAMED] * len(images) if label_column is None else [cell or UNNAMED for cell in table.cells(label_column)]
    by_image: dict[str, list[Label]] = {image: [] for image in images if image}
    if points_column is not None:
        shapes = table.cells(column(table, "shapename") or 0)
        for image, name, shape, points in zip(images, names, shapes, table.cells(points_column), strict=True):
            if shape != "WholeFrame":
                by_image[image].append(_biigle_box(shape, json.loads(points), name, point_px))
    else:
        sides = next(group for group in BOX_COLUMNS if all(column(table, side) is not None for side in group))
        boxes = np.column_stack([table.numbers(column(table, side) or 0) for side in sides])
        for image, name, box, line in zip(images, names, boxes, table.lines, strict=True):
            if np.isnan(box).all():  # a row with no box marks an empty image
                continue
            if np.isnan(box).any() or not image:
                raise DatasetError(t"{file}, line {line}: the image or part of the box is missing.")
            by_image[image].append(_around(name, box.reshape(2, 2)))
    for image, labels in by_image.items():
        yield folder.image_for(file, image) or image, labels


def read_mask(file: Path, folder: Folder, classes: list[str]) -> Entries:
    """Each connected patch is an object. Values above 127 are one class; small values are class numbers."""
    with rasterio.open(file) as picture:
        mask = picture.read(picture.indexes[:3]).max(axis=0)
    labels: list[Label] = []
    indexed = (
        np.isin(mask, np.r_[:64, 255]).all()
        and ((mask > 0) & (mask < 255)).any()
        and file.suffix.lower() not in (".jpg", ".jpeg")
    )
    mask = np.where(mask == 255, 0, mask) if indexed else mask > 127  # among class numbers, 255 marks borders
    for value in np.unique(mask[mask > 0]).astype(int).tolist():
        name = classes[value - 1] if value <= len(classes) else f"class_{value}" if indexed else UNNAMED
        stats = cv2.connectedComponentsWithStats((mask == value).astype(np.uint8))[2][1:]
        labels += [label(name, (x, y, x + w, y + h)) for x, y, w, h, area in stats if area >= 4]
    yield folder.image_for(file) or file.name, labels
