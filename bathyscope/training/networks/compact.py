"""Small, fully convolutional detectors: a backbone, a top-down neck, and a heat map of centres at stride 8."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.inference.decoders.compact import CELL_PX, UNIT_PX
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import Blueprint, Network, from_timm

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
MAYBE_REAL = 0.3


def _block(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    padding = (kernel - stride + 1) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()
    )


def _targets(crop: Crop, classes: int, cells: int) -> tuple[Array, Array, Array, Array]:
    """The wanted heat and its weight, and for each cell the box that it answers for and that box's weight."""
    heat, weight = np.zeros((classes, cells, cells), np.float32), np.ones((cells, cells), np.float32)
    box, box_weight = np.zeros((cells, cells, 4), np.float32), np.zeros((cells, cells), np.float32)
    at = (np.arange(cells) + 0.5) * CELL_PX
    for x0, y0, x1, y1 in crop.boxes[crop.labels < 0]:
        weight[np.ix_((at > y0 - CELL_PX) & (at < y1 + CELL_PX), (at > x0 - CELL_PX) & (at < x1 + CELL_PX))] = 0
    boxes, labels = crop.boxes[crop.labels >= 0], crop.labels[crop.labels >= 0]
    if len(boxes):
        spread = np.maximum(sizes(boxes) / 8, 0.45 * CELL_PX)
        along = np.exp(-(((at - centres(boxes)[..., None]) / spread[..., None]) ** 2) / 2)
        bumps = along[:, 1, :, None] * along[:, 0, None, :]
        # The nearest cell always reaches 1, and so may its neighbour: which of two holds a centre is a toss-up.
        bumps = np.minimum(bumps / bumps.max(axis=(1, 2), keepdims=True) / 0.8, 1)
        np.maximum.at(heat, labels, bumps)
        owner, best = bumps.argmax(axis=0), bumps.max(axis=0)
        mass = bumps.sum(axis=(1, 2))
        box, box_weight = boxes[owner], np.where(best > 0.1, best / mass[owner], 0)
        weight = np.where(best > 0.05, np.minimum(1, 4 / mass)[owner] ** 0.5, weight)
    return heat, weight[None], box, box_weight


class Compact(Network):
    card = {"layout": "compact", "nms_iou": 0.5}
    outputs = ("heat", "geometry")
    free_size = True
    learning_rate = 2.5e-3
    stage_widths, neck_width, head_kernel = (64, 96, 128), 48, 3

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.stem, self.stages = self._backbone()
        width = self.neck_width
        self.laterals = nn.ModuleList(_block(inputs, width, 1) for inputs in self.stage_widths)
        self.blends = nn.ModuleList(_block(width, width) for _ in range(2))
        self.heat, self.geometry = (
            nn.Sequential(_block(width, width, self.head_kernel), nn.Conv2d(width, outputs, 1))
            for outputs in (len(blueprint.classes), 4)
        )
        nn.init.constant_(self.heat[-1].bias, -4.0)
        nn.init.normal_(self.geometry[-1].weight, std=0.01)

    def _backbone(self) -> tuple[nn.Module, nn.ModuleList]:
        """What leads to stride 4, and the three stages that each halve the size again."""
        backbone = from_timm(BACKBONE, self.blueprint.pretrained, in_chans=self.blueprint.channels)
        stem = nn.Sequential(backbone.conv_stem, backbone.bn1, backbone.blocks[0])
        # The first layers cost the most to train, and what they learnt from photographs serves as it is.
        return stem.requires_grad_(self.blueprint.pretrained == "none"), nn.ModuleList(backbone.blocks[1:4])

    def _normalised(self, images: Tensor) -> Tensor:
        return (images - 0.45) / 0.225

    def _logits(self, images: Tensor) -> tuple[Tensor, Tensor]:
        levels, features = [], self.stem(self._normalised(self.enhance(images)))
        for stage, lateral in zip(self.stages, self.laterals, strict=True):
            features = stage(features)
            levels.append(lateral(features))
        features = levels.pop()
        for blend in self.blends:
            features = blend(levels.pop() + functional.interpolate(features, scale_factor=2.0))
        return self.heat(features), self.geometry(features)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        logits, geometry = self._logits(images)
        return logits.sigmoid(), geometry

    def looking_layers(self) -> list[nn.Module]:
        return [self.laterals[0], self.blends[0]]

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        logits, geometry = self._logits(images)
        parts = zip(*(_targets(crop, *logits.shape[1:3]) for crop in crops), strict=True)
        heat, weight, box, box_weight = (torch.from_numpy(np.stack(part)).float().to(images.device) for part in parts)
        unlabelled = logits.detach().sigmoid() * (heat < 0.001) * weight
        self.false_scores = unlabelled.amax(dim=(1, 2, 3)).tolist()
        # What looks like the object in a background that nobody has checked may be the very one that is sought.
        unchecked = torch.tensor([crop.unchecked for crop in crops], device=images.device)[:, None, None, None]
        weight = weight * ~(unchecked & (functional.max_pool2d(unlabelled, 5, 1, 2) > MAYBE_REAL) & (heat < 0.001))
        objects = box_weight.sum().clamp(min=len(crops) / 4)
        entropy = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
        finding = (entropy * (logits.sigmoid() - heat).square() * weight).sum() / objects

        image, row, column = box_weight.nonzero(as_tuple=True)
        values, wanted = geometry[image, :, row, column], box[image, row, column]
        centre = (torch.stack([column, row], 1) + 0.5 + values[:, :2]) * CELL_PX
        half = values[:, 2:].clamp(-5, 5).exp() * UNIT_PX / 2
        overlap = generalized_box_iou_loss(torch.cat([centre - half, centre + half], 1), wanted)
        off_centre = (centre - (wanted[:, :2] + wanted[:, 2:]) / 2).abs() / (wanted[:, 2:] - wanted[:, :2] + CELL_PX)
        return finding + 2 * ((overlap + off_centre.sum(1)) * box_weight[image, row, column]).sum() / objects


class CompactLight(Compact):
    """A quarter of the work, and no pretrained weights: for plain objects of which there are many examples."""

    learning_rate, batch = 5e-3, 32
    stage_widths, neck_width, head_kernel = (32, 64, 96), 32, 1

    def _backbone(self) -> tuple[nn.Module, nn.ModuleList]:
        widths = (16, *self.stage_widths)
        stages = nn.ModuleList(nn.Sequential(_block(a, b, stride=2), _block(b, b)) for a, b in pairwise(widths))
        return _block(self.blueprint.channels, widths[0], kernel=6, stride=4), stages

    def _normalised(self, images: Tensor) -> Tensor:
        """The stem's batch norm does it, which saves two passes over every pixel."""
        return images
