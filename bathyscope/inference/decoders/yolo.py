"""The YOLO families: raw and end-to-end, with upright boxes, oriented boxes or masks."""

from dataclasses import replace

import cv2
import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, from_centres, suppress
from bathyscope.inference.decoders.request import Request

SAME_BOX_IOU, MASKS_APART_IOU = 0.9, 0.1
CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def _oriented(cxcywh: Array, angle: Array, score: Array, label: Array, raw: bool) -> Boxes:
    along, across = (cxcywh[:, None, 2:4] * CORNERS).transpose(2, 0, 1)
    cos, sin = np.cos(angle)[:, None], np.sin(angle)[:, None]
    corners = cxcywh[:, None, :2] + np.stack([along * cos - across * sin, along * sin + across * cos], axis=-1)
    shape = None if raw else np.asarray(shapely.polygons(corners))
    return Boxes(np.c_[corners.min(axis=1), corners.max(axis=1)], score, label, shape)


def _prototypes(request: Request) -> Array:
    found = [output for output in request.outputs.values() if output.ndim == 3]
    request.expect(len(found), 1, t"sets of mask prototypes")
    return found[0]


def _outline(logits: Array, box: Array, size: tuple[int, int]) -> shapely.Geometry:
    (x0, y0), (x1, y1) = np.rint(box.reshape(2, 2).clip(0, size)).astype(int)
    if x1 > x0 and y1 > y0:
        sx, sy = logits.shape[1] / size[0], logits.shape[0] / size[1]
        matrix = np.array([[sx, 0, (x0 + 0.5) * sx - 0.5], [0, sy, (y0 + 0.5) * sy - 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        mask = cv2.warpAffine(logits, matrix, (x1 - x0, y1 - y0), flags=flags, borderMode=cv2.BORDER_REPLICATE) > 0
        contours = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        parts = [shapely.Polygon(c[:, 0] + (x0 + 0.5, y0 + 0.5)) for c in contours if len(c) >= 3]
        # Contours run through the centres of the outer pixels.
        outline = shapely.union_all(shapely.buffer(parts, 0.5, join_style="mitre")) if parts else shapely.Polygon()
        if not outline.is_empty:
            return outline.simplify(0.5)
    return shapely.box(*box)


def _with_masks(boxes: Boxes, weights: Array, request: Request) -> Boxes:
    prototypes = _prototypes(request)
    shape = np.empty(len(boxes), object)
    shape[:] = [
        _outline(np.tensordot(w, prototypes, 1), box, request.size) for w, box in zip(weights, boxes.xyxy, strict=True)
    ]
    return replace(boxes, shape=shape)


def dense(request: Request, oriented: bool = False, masks: bool = False) -> Boxes:
    output = request.first
    class_count = len(output) - 4 - (len(_prototypes(request)) if masks else oriented)
    request.expect_classes(class_count)
    best = output[4 : 4 + class_count].max(axis=0)
    wanted = np.flatnonzero(best >= request.threshold)
    rows = output[:, wanted].T
    score, label = best[wanted], rows[:, 4 : 4 + class_count].argmax(axis=1)
    boxes = (
        _oriented(rows, rows[:, -1], score, label, request.raw) if oriented else Boxes(from_centres(rows), score, label)
    )
    if request.raw:
        return boxes
    kept = suppress(boxes, request.card.nms_iou, by_shape=True)
    if not masks:
        return boxes[kept]
    # Slanted neighbours have nearly the same box, so one whose mask stands apart is kept too.
    unlike = np.union1d(kept, suppress(boxes, SAME_BOX_IOU))
    outlined = _with_masks(boxes[unlike], rows[unlike, 4 + class_count :], request)
    apart = suppress(outlined, MASKS_APART_IOU, by_shape=True)
    return outlined[np.union1d(apart, np.flatnonzero(np.isin(unlike, kept)))].strongest_first()


def end_to_end(request: Request, oriented: bool = False, masks: bool = False) -> Boxes:
    request.expect(request.first.shape[1], 6 + (len(_prototypes(request)) if masks else oriented), t"columns")
    rows = request.first[request.first[:, 4] >= request.threshold]
    if oriented:
        return _oriented(rows, rows[:, 6], rows[:, 4], np.rint(rows[:, 5]), request.raw)
    boxes = Boxes(rows[:, :4], rows[:, 4], np.rint(rows[:, 5]))
    return _with_masks(boxes, rows[:, 6:], request) if masks and not request.raw else boxes


def numbered_rows(request: Request) -> Boxes:
    """Rows of image, corners, class and score. YOLO-NAS puts the score first: the class is the whole number."""
    request.expect(request.first.shape[1], 7, t"columns")
    rows = request.first[request.first[:, 0] == request.image]
    label, score = rows[:, 5], rows[:, 6]
    if (label != np.rint(label)).any():
        label, score = score, label
    return Boxes(rows[:, 1:5], score, label)[score >= request.threshold]


def with_objectness(request: Request) -> Boxes:
    request.expect_classes(request.first.shape[1] - 5)
    rows = request.first[request.first[:, 4] >= request.threshold]
    return dense(replace(request, outputs={"scored": np.c_[rows[:, :4], rows[:, 5:] * rows[:, 4:5]].T}))
