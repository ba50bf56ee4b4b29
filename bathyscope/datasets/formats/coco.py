"""COCO's JSON, with what CVAT and Detectron2 add to it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bathyscope.core.text import normalised, read_text
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.formats.common import Entries, around, is_set, turned_box
from bathyscope.datasets.sample import Label, label
from bathyscope.errors import DatasetError

type JsonObject = dict[str, Any]

XYXY_ABS, XYWH_ABS, XYWHA_ABS = 0, 1, 4  # Detectron2's values of bbox_mode


def _key(identifier: object) -> str:
    """7, 7.0 and "7" are one id."""
    return str(identifier).strip().removesuffix(".0")


def _run_lengths(counts: str) -> list[int]:
    """Unpacks COCO's text form: signed numbers in groups of five bits, each relative to the last but one."""
    runs: list[int] = []
    value = shift = 0
    for character in counts:
        bits = ord(character) - 48
        value, shift = value | (bits & 0x1F) << shift, shift + 5
        if not bits & 0x20:
            value -= (1 << shift) if bits & 0x10 else 0
            runs.append(value + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs


def _mask_bounds(mask: JsonObject) -> tuple[int, int, int, int]:
    """The runs go down each column, and begin with background."""
    counts, height = mask["counts"], int(mask["size"][0])
    edges = np.cumsum(_run_lengths(counts) if isinstance(counts, str) else counts)
    runs = edges[: len(edges) // 2 * 2].reshape(-1, 2)
    columns, rows = np.divmod(runs[runs[:, 1] > runs[:, 0]] - (0, 1), height)
    if not len(columns):
        return 0, 0, 0, 0
    spans_columns = (columns[:, 0] != columns[:, 1]).any()
    top, bottom = (0, height) if spans_columns else (rows.min(), rows.max() + 1)
    return columns.min(), top, columns.max() + 1, bottom


def _attributes(item: JsonObject) -> JsonObject:
    """CVAT's. Other programs keep a list under this name."""
    attributes = item.get("attributes")
    return attributes if isinstance(attributes, dict) else {}


def _is_ignored(item: JsonObject) -> bool:
    """CVAT sets iscrowd on every object that it stores as a mask, and always writes the attribute `occluded`."""
    is_cvat_mask = isinstance(item.get("segmentation"), dict) and "occluded" in _attributes(item)
    return is_set(item.get("ignore")) or (is_set(item.get("iscrowd")) and not is_cvat_mask)


def _label(item: JsonObject, name: str | None, file: Path) -> Label:
    outline, numbers = item.get("segmentation"), [float(value) for value in item.get("bbox") or ()]
    rings = outline if isinstance(outline, list) else []
    rings = [rings] if rings and not isinstance(rings[0], list) else rings
    if not any(numbers):
        if isinstance(outline, dict):
            return label(name, _mask_bounds(outline))
        return around(name, np.concatenate(rings)) if rings else label(name, (0, 0, 0, 0))
    mode = int(item.get("bbox_mode", XYWH_ABS))
    if (mode, len(numbers)) not in ((XYXY_ABS, 4), (XYWH_ABS, 4), (XYWHA_ABS, 5)):
        raise DatasetError(t"{file}: the bbox {numbers} is not x, y, width and height. Export it as plain COCO.")
    x, y, width, height = numbers[:4]
    if mode == XYWHA_ABS:
        return turned_box(name, (x - width / 2, y - height / 2, x + width / 2, y + height / 2), -numbers[4])
    box = numbers if mode == XYXY_ABS else [x, y, x + width, y + height]
    if rotation_deg := float(_attributes(item).get("rotation") or 0):
        return turned_box(name, box, rotation_deg)
    is_quadrilateral = len(rings) == 1 and len(rings[0]) == 8
    return label(name, around(name, box).box, np.array(rings[0], float) if is_quadrilateral else None)


def _objects(annotations: list[JsonObject]) -> Iterator[JsonObject]:
    """A panoptic annotation holds all the objects of its image."""
    for item in annotations:
        for segment in item.get("segments_info", [item]):
            yield segment | {"image_id": item["image_id"]}


def read_coco(file: Path, folder: Folder, classes: list[str]) -> Entries:
    """Adds the categories that are used to `classes`."""
    stored = json.loads(read_text(file))
    if not isinstance(stored, dict) or not {"images", "annotations"} <= set(stored):
        return
    names = {_key(category["id"]): normalised(str(category["name"])) for category in stored.get("categories", ())}
    by_image: dict[str, list[Label]] = defaultdict(list)
    for item in _objects(stored["annotations"]):
        category = _key(item["category_id"])
        name = None if _is_ignored(item) else names.get(category, f"class_{category}")
        by_image[_key(item["image_id"])].append(_label(item, name, file))
    farthest = max((max(item.box) for labels in by_image.values() for item in labels), default=0)
    if 0 < farthest < 2:
        raise DatasetError(t"{file} gives its boxes as shares of the image. Export it as plain COCO, in pixels.")
    used = {item.name for labels in by_image.values() for item in labels}
    classes += [name for name in dict.fromkeys(names.values()) if name in used and name not in classes]
    listed = {_key(entry["id"]): entry for entry in stored["images"]}
    if len(listed) < len(stored["images"]):
        raise DatasetError(t"{file} gives one id to several images, so their labels cannot be told apart.")
    for key in by_image.keys() - listed.keys():
        yield f"id {key}", []
    for key, entry in listed.items():
        named = entry.get("file_name") or entry["coco_url"]
        if image := folder.image_for(file, named):
            size = (float(entry.get("width") or 0), float(entry.get("height") or 0))
            yield image, folder.frame(image).to_stored(by_image[key], size)
        else:
            yield named, []
