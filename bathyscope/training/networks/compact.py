"""A small, fully convolutional detector: MobileNetV4, a top-down neck, and a heat map of centres at stride 8."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from bathyscope.boxes import Array, centres, sizes
from bathyscope.detectors.decoders.compact import CELL_PX, UNIT_PX
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import Blueprint, Network, from_timm

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
WIDTH = 48
MAYBE_REAL = 0.3


def _block(inputs: int, kernel: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, WIDTH, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(WIDTH), nn.ReLU()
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

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        backbone = from_timm(BACKBONE, blueprint.pretrained, in_chans=blueprint.channels)
        self.stem = nn.Sequential(backbone.conv_stem, backbone.bn1, backbone.blocks[0])
        self.stages = nn.ModuleList(backbone.blocks[1:4])
        self.laterals = nn.ModuleList(_block(width, 1) for width in (64, 96, 128))
        self.blends = nn.ModuleList(_block(WIDTH) for _ in range(2))
        self.heat = nn.Sequential(_block(WIDTH), nn.Conv2d(WIDTH, len(blueprint.classes), 1))
        self.geometry = nn.Sequential(_block(WIDTH), nn.Conv2d(WIDTH, 4, 1))
        nn.init.constant_(self.heat[-1].bias, -4.0)
        nn.init.normal_(self.geometry[-1].weight, std=0.01)
        # The first layers cost the most to train, and what they learnt from photographs serves as it is.
        self.stem.requires_grad_(blueprint.pretrained == "none")

    def _logits(self, images: Tensor) -> tuple[Tensor, Tensor]:
        levels, features = [], self.stem((self.enhance(images) - 0.45) / 0.225)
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
