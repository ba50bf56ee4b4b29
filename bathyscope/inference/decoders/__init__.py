"""From a model's outputs for one image to boxes in that image's pixels. To add a family, add a row here."""

from functools import partial

from bathyscope.inference.decoders import compact, queries, yolo
from bathyscope.inference.decoders.request import Decoder

DECODERS: dict[str, Decoder] = {
    "compact": compact.decode,
    "compact-obb": partial(compact.decode, oriented=True),
    "yolo": yolo.dense,
    "yolo-obb": partial(yolo.dense, oriented=True),
    "yolo-seg": partial(yolo.dense, masks=True),
    "yolo-end2end": yolo.end_to_end,
    "yolo-obb-end2end": partial(yolo.end_to_end, oriented=True),
    "yolo-seg-end2end": partial(yolo.end_to_end, masks=True),
    "yolov5": yolo.with_objectness,
    "yolov7-end2end": yolo.numbered_rows,
    "rtdetr": queries.rtdetr,
    "rtdetr-scores": queries.rtdetr_scores,
    "dfine": queries.finished,
    "torchvision": queries.finished,
    "rfdetr": partial(queries.sigmoid, boxes="dets", logits="labels"),
    "detr-sigmoid": partial(queries.sigmoid, boxes="pred_boxes", logits="logits"),
    "detr": queries.softmax,
}
