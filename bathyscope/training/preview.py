"""A contact sheet of what a network is shown."""

from pathlib import Path

import cv2
import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors
from bathyscope.core.pictures import MAGENTA, contact_sheet, save, with_boxes
from bathyscope.training.crops import Crop, Crops


def _with_labels(crop: Crop) -> Array:
    objects = crop.objects.wanted
    picture = with_boxes(crop.image, objects.boxes[~objects.oriented])
    rings = [shapely.get_coordinates(outline) for outline in objects.outlines[objects.oriented]]
    cv2.polylines(picture, [np.rint(ring).astype(np.int32) for ring in rings], True, MAGENTA)
    return picture


def write_sheet(path: Path, crops: Crops, seed: int) -> None:
    with write_errors(path):
        save(path, contact_sheet([_with_labels(crop) for crop in crops.batch(24, (seed,))]))
