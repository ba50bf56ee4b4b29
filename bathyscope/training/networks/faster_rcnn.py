"""Faster R-CNN, through torchvision. faster-rcnn-small is for a CPU: a ResNet-18 and a narrow pyramid."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torchvision.models import resnet18
from torchvision.models.detection import FasterRCNN, FasterRCNN_ResNet50_FPN_Weights, fasterrcnn_resnet50_fpn
from torchvision.models.detection.backbone_utils import BackboneWithFPN
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor

from bathyscope.inference.card import Card
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import Blueprint, Network, as_imagenet, resnet18_weights, without_ignored

SMALL = {"rpn_post_nms_top_n_train": 200, "rpn_post_nms_top_n_test": 200, "box_batch_size_per_image": 64}


def _small(source: str, options: dict[str, Any]) -> FasterRCNN:
    resnet = resnet18()
    if source != "none":
        resnet.load_state_dict(resnet18_weights(source))
    pyramid = BackboneWithFPN(resnet, {f"layer{level + 1}": str(level) for level in range(4)}, [64, 128, 256, 512], 48)
    return FasterRCNN(pyramid, 2, **SMALL, **options)


def _full(source: str, options: dict[str, Any]) -> FasterRCNN:
    detector = fasterrcnn_resnet50_fpn(weights=None, weights_backbone=None, **options)
    if source == "hub":
        detector.load_state_dict(
            FasterRCNN_ResNet50_FPN_Weights.COCO_V1.get_state_dict(progress=False, check_hash=True)
        )
    elif source != "none":
        files = sorted(Path(source).glob("fasterrcnn_resnet50_fpn*.pth")) or [Path(source)]
        detector.load_state_dict(torch.load(files[0], weights_only=True))
    return detector


class FasterRcnn(Network):
    card = Card("torchvision")
    outputs = ("boxes", "labels", "scores")
    learning_rate = 3e-4
    batch = 4

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        options = {
            "min_size": blueprint.crop_px,
            "max_size": blueprint.crop_px,
            "image_mean": [0] * 3,
            "image_std": [1] * 3,
        }
        options |= {"box_score_thresh": 0.001, "box_detections_per_img": 300}
        self.detector = (_small if blueprint.name.endswith("-small") else _full)(blueprint.pretrained, options)
        heads = self.detector.roi_heads
        heads.box_predictor = FastRCNNPredictor(heads.box_predictor.cls_score.in_features, len(blueprint.classes) + 1)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        found = self.detector([as_imagenet(self.enhance(images))[0]])[0]
        return found["boxes"], found["labels"] - 1, found["scores"]  # its class 0 is the background

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        targets = []
        for crop in crops:
            wanted = crop.objects.wanted
            boxes, labels = torch.from_numpy(wanted.boxes).float(), torch.from_numpy(wanted.labels).long()
            kept = (boxes[:, 2:] > boxes[:, :2]).all(1)
            targets.append({"boxes": boxes[kept].to(images.device), "labels": labels[kept].to(images.device) + 1})
        return sum(self.detector(list(as_imagenet(self.enhance(without_ignored(images, crops)))), targets).values())

    def looking_layers(self) -> list[nn.Module]:
        return list(self.detector.backbone.fpn.layer_blocks)
