"""Pascal VOC's XML, with the turned boxes of CVAT and roLabelImg and the polygons of LabelMe."""

import math
from pathlib import Path
from xml.etree.ElementTree import Element  # only its type: defusedxml does the reading  # nosec B405

from defusedxml import ElementTree

from bathyscope.core.text import normalised, read_text
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.formats.common import Entries, around, is_set, turned_box
from bathyscope.datasets.sample import Label
from bathyscope.vector.coordinates import parse_number
from bathyscope.vector.labels import UNNAMED


def _numbers(element: Element, *tags: str) -> list[float]:
    return [parse_number(element.findtext(tag) or "") for tag in tags]


def _label(item: Element) -> Label:
    """VOC's own scoring counts a difficult object neither as a hit nor as a miss, so it is a region to ignore."""
    name = None if is_set(item.findtext("difficult")) else normalised(item.findtext("name") or "") or UNNAMED
    if (turned := item.find("robndbox")) is not None:
        x, y, width, height, angle = _numbers(turned, "cx", "cy", "w", "h", "angle")
        return turned_box(name, (x - width / 2, y - height / 2, x + width / 2, y + height / 2), math.degrees(angle))
    if (box := item.find("bndbox")) is None:
        return around(name, [_numbers(point, "x", "y") for point in item.findall("polygon/pt")])
    rotation_deg = item.findtext("attributes/attribute[name='rotation']/value") or "0"
    return turned_box(name, _numbers(box, "xmin", "ymin", "xmax", "ymax"), parse_number(rotation_deg))


def read_voc(file: Path, folder: Folder) -> Entries:
    root = ElementTree.fromstring(read_text(file).lstrip())
    if root.tag != "annotation":
        return
    named = (root.findtext("filename") or file.stem).strip()
    if (image := folder.image_for(file) or folder.image_for(file, named)) is None:
        yield named, []
        return
    labels = [_label(item) for item in root.findall("object") if not is_set(item.findtext("deleted"))]
    width, height = (parse_number(root.findtext(f"size/{side}") or "0") for side in ("width", "height"))
    yield image, folder.frame(image).to_stored(labels, (width, height))
