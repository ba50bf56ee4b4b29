"""CSC-YOLO (Jiao, Xu and Guo, 2025): YOLOv8n with three changes. csc-yolo-no-cgb-no-c2pc switches two off."""

import re
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from ultralytics.nn.modules import C2f, Conv, Detect

from bathyscope.core.messages import get_logger
from bathyscope.errors import SettingsError
from bathyscope.training.networks.yolo import Yolo

log = get_logger(__name__)

DOWNSAMPLING, NECK = (1, 3, 5, 7), range(10, 22)
HEAD_WIDTH = 64


class ContextGuided(nn.Module):
    """CGB: halves the size, joins a local and a dilated view, and reweights the channels from a global pool."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.halve = Conv(inputs, outputs, 3, 2)
        self.local, self.around = (
            nn.Conv2d(outputs, outputs, 3, padding=d, dilation=d, groups=outputs, bias=False) for d in (1, 2)
        )
        self.join = nn.Sequential(nn.BatchNorm2d(2 * outputs), nn.SiLU(), Conv(2 * outputs, outputs))
        narrow = outputs // 2
        self.weights = nn.Sequential(
            nn.AdaptiveAvgPool2d(1),
            nn.Conv2d(outputs, narrow, 1),
            nn.ReLU(),
            nn.Conv2d(narrow, outputs, 1),
            nn.Sigmoid(),
        )

    def forward(self, features: Tensor) -> Tensor:
        features = self.halve(features)
        joined = self.join(torch.cat([self.local(features), self.around(features)], 1))
        return joined * self.weights(joined)


class PartialBlock(nn.Module):
    """In C2PC: a 3 x 3 convolution on a quarter of the channels, and then two that mix them all."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.part = width // 4
        self.spatial = nn.Conv2d(self.part, self.part, 3, padding=1, bias=False)
        self.mix = nn.Sequential(Conv(width, 2 * width), nn.Conv2d(2 * width, width, 1, bias=False))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.mix(torch.cat([self.spatial(features[:, : self.part]), features[:, self.part :]], 1))


def _group_normed(inputs: int, kernel: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, HEAD_WIDTH, kernel, padding=kernel // 2, bias=False), nn.GroupNorm(16, HEAD_WIDTH), nn.SiLU()
    )


class SharedHead(Detect):
    """SCGD: one convolution for each level, two that all levels share, and a learned scale for each level."""

    def __init__(self, plain: Detect) -> None:
        widths = [branch[0].conv.in_channels for branch in plain.cv2]
        super().__init__(plain.nc, ch=widths)
        self.stride = plain.stride
        self.each = nn.ModuleList(_group_normed(width, 1) for width in widths)
        self.shared = nn.Sequential(_group_normed(HEAD_WIDTH, 3), _group_normed(HEAD_WIDTH, 3))
        self.cv2, self.cv3 = nn.Conv2d(HEAD_WIDTH, 4 * self.reg_max, 1), nn.Conv2d(HEAD_WIDTH, self.nc, 1)
        self.scales = nn.Parameter(torch.ones(len(widths)))
        nn.init.constant_(self.cv3.bias, -6.0)

    def forward_head(self, x: list[Tensor], box_head: nn.Module, cls_head: nn.Module) -> dict[str, Any]:
        levels = [self.shared(each(features)) for each, features in zip(self.each, x, strict=True)]
        boxes = [box_head(features).flatten(2) * self.scales[level] for level, features in enumerate(levels)]
        return {
            "boxes": torch.cat(boxes, 2),
            "scores": torch.cat([cls_head(features).flatten(2) for features in levels], 2),
            "feats": x,
        }


def _replace(layers: nn.Sequential, index: int, new: nn.Module) -> None:
    for wiring in ("i", "f", "type"):
        setattr(new, wiring, getattr(layers[index], wiring))
    layers[index] = new


class CscYolo(Yolo):
    def _detector(self, kind: type, name: str | None = None) -> Any:
        name = self.blueprint.name
        if not re.fullmatch(r"csc-yolo(-no-(cgb|scgd|c2pc))*", name):
            raise SettingsError(t"There is no network {name}. After csc-yolo may come -no-cgb, -no-scgd and -no-c2pc.")
        detector = super()._detector(kind, "yolov8n")
        layers = detector.model
        for index in DOWNSAMPLING if "-no-cgb" not in name else ():
            _replace(layers, index, ContextGuided(layers[index].conv.in_channels, layers[index].conv.out_channels))
        for block in (layers[index] for index in NECK if isinstance(layers[index], C2f) and "-no-c2pc" not in name):
            block.m = nn.ModuleList(PartialBlock(block.c) for _ in block.m)
        if "-no-scgd" not in name:
            _replace(layers, len(layers) - 1, SharedHead(layers[-1]))
        return detector

    def _weights(self) -> Path | None:
        if self.blueprint.pretrained != "hub":
            return super()._weights()
        log.info(t"No weights are published for CSC-YOLO, so it starts from random ones.")
        return None
