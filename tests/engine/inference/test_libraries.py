"""Each family of models against its own library's predictions on the same image."""

from pathlib import Path

import numpy as np
import pytest
import shapely
import torch
from kit import detect

import bathyscope.training.networks.yolo  # noqa: F401  (it turns Ultralytics' statistics off)
from bathyscope.core.boxes import iou
from bathyscope.core.pictures import save
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.inference.model import Model
from bathyscope.inference.runners.base import Runner
from bathyscope.inference.runners.openvino_cpu import OpenVinoRunner
from bathyscope.results.fields import pixel_boxes
from bathyscope.search import tiles

SIDE = 160
IMAGE = lake_with_discs((SIDE, SIDE), 4, seed=5)[0]


@pytest.fixture(autouse=True)
def every_guess(monkeypatch):
    """The libraries keep a box for each class that an object may be, where a search keeps only the likeliest."""
    monkeypatch.setattr(tiles, "SAME_OBJECT_IOU", 1.1)


def lively(name):
    """Random weights give the same faint answer everywhere, until their statistics are those of a picture."""
    import ultralytics

    torch.manual_seed(0)
    model = (ultralytics.RTDETR if "rtdetr" in name else ultralytics.YOLO)(f"{name}.yaml")
    for module in model.model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1.0
            torch.nn.init.constant_(module.weight, 0.3)
    for key, parameter in model.model.named_parameters():
        if "cv3" in key and key.endswith(".2.bias"):
            torch.nn.init.constant_(parameter, -1.0)
    with torch.no_grad():
        model.model.train()(torch.from_numpy(IMAGE).permute(2, 0, 1)[None] / 255)
    return model


@pytest.mark.parametrize(
    "name, options",
    [("yolo11n", {}), ("yolo11n", {"nms": True, "conf": 0.01}), ("yolo26n", {"nms": False}),
     ("yolov8n", {"dynamic": True}), ("yolo11n-obb", {}), ("yolo11n-seg", {}), ("rtdetr-l", {})],
)  # fmt: skip
def test_ultralytics(name, options):
    import ultralytics

    path = lively(name).export(format="onnx", imgsz=SIDE, simplify=False, **options)
    picture = save(Path("lake.png"), IMAGE)
    theirs = (ultralytics.RTDETR if "rtdetr" in name else ultralytics.YOLO)(path)(
        picture, imgsz=SIDE, conf=0.01, retina_masks=True
    )[0]
    boxes = theirs.obb if "obb" in name else theirs.boxes
    ours = detect(picture, path, confidence=float(boxes.conf[:8].min()) - 1e-5).candidates
    assert len(boxes) >= 8 and np.ptp(boxes.conf.numpy()) > 1e-3
    for row in range(5):
        same = np.flatnonzero(np.abs(ours["confidence"] - float(boxes.conf[row])) < 2e-5)
        if "obb" in name:
            outline = shapely.Polygon(boxes.xyxyxyxy[row].numpy() * (1, -1)) & shapely.box(0, -SIDE, SIDE, 0)
            assert shapely.area(shapely.symmetric_difference(ours.geometry[same], outline)).min() < 0.01 * outline.area
            continue
        overlap = iou(pixel_boxes(ours)[same], boxes.xyxy[row].numpy().clip(0, SIDE))
        assert overlap.max() > 0.99
        assert ours["label"][same[overlap.argmax()]] == theirs.names[int(boxes.cls[row])]
        if "seg" in name and (mask := theirs.masks.data[row].numpy() > 0).sum() > 200:
            y, x = np.nonzero(mask)
            assert shapely.contains_xy(ours.geometry[same[overlap.argmax()]], x + 0.5, -y - 0.5).mean() > 0.9


@pytest.mark.parametrize(
    "name, options, skips",
    [("yolo11n", {}, True), ("yolov8n", {"simplify": False}, True), ("yolov8n", {"dynamic": True}, False)],
)
def test_yolo_on_openvino_skips_only_boxes_that_nobody_wants(name, options, skips):
    model, image = Model(lively(name).export(format="onnx", imgsz=SIDE, **options)), IMAGE[None]
    fast, plain = OpenVinoRunner(model, "f32"), Runner(model)(image)[0]
    best = float(plain[0, 4:].max())
    assert fast(image, best - 1e-3)[0] == pytest.approx(plain, abs=0.01)
    above = fast(image, best + 1e-3)[0]
    assert above[0, 4:] == pytest.approx(plain[0, 4:], abs=1e-4) and above[0, :4].any() != skips


def test_detr_with_real_weights(data):
    from transformers import DetrForObjectDetection, DetrImageProcessor

    try:
        model, processor = (
            kind.from_pretrained("facebook/detr-resnet-50") for kind in (DetrForObjectDetection, DetrImageProcessor)
        )
    except OSError:
        pytest.skip("the weights cannot be downloaded here")
    import cv2

    photo = max(
        sorted((data / "aerial-maritime" / "train").glob("*.xml")), key=lambda path: path.read_text().count(">car<")
    )
    image = cv2.resize(cv2.imread(str(photo.with_suffix(".jpg")))[..., ::-1], (512, 384))
    pixels = processor(image, do_resize=False, return_tensors="pt")["pixel_values"]
    with torch.no_grad():
        theirs = processor.post_process_object_detection(model(pixels), 0.1, [(384, 512)])[0]
    torch.onnx.export(
        model, (pixels,), "detr.onnx", input_names=["pixel_values"], output_names=["logits", "pred_boxes"], dynamo=False
    )
    model.config.save_pretrained(".")
    processor.save_pretrained(".")
    ours, order = (
        detect(save(Path("photo.png"), image), "detr.onnx", confidence=0.1).candidates,
        theirs["scores"].argsort(descending=True),
    )
    assert len(ours) == len(order) > 0
    assert pixel_boxes(ours) == pytest.approx(theirs["boxes"][order].numpy().clip(0, (512, 384, 512, 384)), abs=0.1)
    assert ours["label"].tolist() == [model.config.id2label[int(label)] for label in theirs["labels"][order]]
