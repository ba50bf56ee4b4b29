"""Small, fully convolutional detectors: a backbone, a top-down neck, and a heat map of centres at stride 8."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from bathyscope.inference.card import Card
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import Blueprint, Network, has_bfloat16
from bathyscope.training.networks.depthwise import speed_up_depthwise
from bathyscope.training.networks.heatmap_loss import false_scores, heatmap_loss, targets_for
from bathyscope.training.networks.weights import MOBILENET, from_timm

PRIOR_LOGIT = -4.0  # an untrained class scores 0.02 everywhere


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    padding = (kernel - stride + 1) // 2
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _last_layer(inputs: int, outputs: int, bias: float = 0.0) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, 1)
    nn.init.normal_(layer.weight, std=0.01)
    layer.bias = nn.Parameter(torch.full((outputs,), bias))
    return layer


class Compact(Network):
    """MobileNetV4 as the backbone. Given oriented labels, it also learns each object's length, width and angle."""

    free_size = True
    learning_rate = 2.5e-3
    class_weights = ("heat.1.weight", "heat.1.bias")
    stage_widths = (64, 96, 128)
    neck_width = 48
    head_kernel = 3

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.card = Card("compact-obb" if blueprint.oriented else "compact", nms_iou=0.5)
        self.outputs = ("heat", "geometry", "shape") if blueprint.oriented else ("heat", "geometry")
        self.stem, self.stages = self._backbone()
        width = self.neck_width
        self.laterals = nn.ModuleList(_block(inputs, width, 1) for inputs in self.stage_widths)
        self.blends = nn.ModuleList(_block(width, width) for _ in range(2))
        classes = len(blueprint.classes)
        self.heat = nn.Sequential(_block(width, width, self.head_kernel), _last_layer(width, classes, PRIOR_LOGIT))
        self.geometry = nn.Sequential(_block(width, width, self.head_kernel), _last_layer(width, 4))
        self.shape = _last_layer(width, 4) if blueprint.oriented else None

    def _backbone(self) -> tuple[nn.Module, nn.ModuleList]:
        """What leads to stride 4, and the three stages that each halve the size again."""
        backbone = from_timm(MOBILENET, self.blueprint.pretrained, in_chans=self.blueprint.channels)
        speed_up_depthwise(backbone)
        stem = nn.Sequential(*map(backbone.get_submodule, ("conv_stem", "bn1", "blocks.0")))
        # The first layers cost the most to train, and what they have learnt serves as it is.
        stem.requires_grad_(self.blueprint.from_scratch)
        return stem, nn.ModuleList(backbone.get_submodule(f"blocks.{stage}") for stage in (1, 2, 3))

    def _normalised(self, images: Tensor) -> Tensor:
        return (images - 0.45) / 0.225

    def _features(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """What the last layers see: those for the heat, and those for the geometry and the shape."""
        levels, features = [], self.stem(self._normalised(self.enhance(images)))
        for stage, lateral in zip(self.stages, self.laterals, strict=True):
            features = stage(features)
            levels.append(lateral(features))
        features = levels.pop()
        for blend in self.blends:
            features = blend(levels.pop() + functional.interpolate(features, scale_factor=2.0))
        return self.heat[0](features), self.geometry[0](features)

    def _heads(self, for_heat: Tensor, for_geometry: Tensor) -> list[Tensor]:
        shape = [] if self.shape is None else [self.shape(for_geometry)]
        return [self.heat[1](for_heat), self.geometry[1](for_geometry), *shape]

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        logits, *others = self._heads(*self._features(images))
        return logits.sigmoid(), *others

    def looking_layers(self) -> list[nn.Module]:
        return [self.laterals[0], self.blends[0]]

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(images.device.type)):
            features = self._features(images)
        outputs = self._heads(*(part.float() for part in features))
        targets = targets_for(crops, outputs[0])
        self.false_scores = false_scores(outputs[0], targets).amax(dim=(1, 2, 3)).tolist()
        return heatmap_loss(outputs, targets, crops)


class CompactLight(Compact):
    """A quarter of the work, and no pretrained weights: for plain objects of which there are many examples."""

    learning_rate = 5e-3
    batch = 32
    stage_widths = (32, 64, 96)
    neck_width = 32
    head_kernel = 1

    def _backbone(self) -> tuple[nn.Module, nn.ModuleList]:
        widths = (16, *self.stage_widths)
        stages = nn.ModuleList(nn.Sequential(_block(a, b, stride=2), _block(b, b)) for a, b in pairwise(widths))
        return _block(self.blueprint.channels, widths[0], kernel=6, stride=4), stages

    def _normalised(self, images: Tensor) -> Tensor:
        """The stem's batch norm does it, which saves two passes over every pixel."""
        return images
