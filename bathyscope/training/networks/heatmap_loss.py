"""What the compact networks should give for a crop, and how far they are from it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from bathyscope.core.boxes import Array, centres
from bathyscope.inference.decoders.compact import CELL_PX, LARGEST_LOG, UNIT_PX
from bathyscope.training.crops import Crop

MAYBE_REAL = 0.3  # a score above which a find in an unchecked background is not penalised
CLEARLY_LONG = 1.6  # length over width, from which an object's angle counts in full


class Targets[T](NamedTuple):
    """Maps of cells, for one crop as arrays or for a batch as tensors."""

    heat: T  # for each class
    heat_weight: T
    objects: T  # of the object that a cell answers for: its box, its length, width and angle, and 1 if oriented
    object_weight: T  # adds up to about 1 for each object


def _bumps(middles: Array, shapes: Array, at: Array) -> Array:
    """A Gaussian over the cells for each object, drawn out along its length."""
    spread_along, spread_across = np.maximum(shapes[:, :2] / 8, 0.45 * CELL_PX).T[..., None, None]
    cos, sin = (function(shapes[:, 2, None, None]) for function in (np.cos, np.sin))
    x, y = at - middles[:, 0, None, None], at[:, None] - middles[:, 1, None, None]
    bumps = np.exp(-(((x * cos + y * sin) / spread_along) ** 2 + ((y * cos - x * sin) / spread_across) ** 2) / 2)
    # The nearest cell always reaches 1, and so may its neighbour: which of two holds a centre is a toss-up.
    return np.asarray(np.minimum(bumps / bumps.max(axis=(1, 2), keepdims=True) / 0.8, 1), np.float32)


def _targets_of(crop: Crop, classes: int, cells: int) -> Targets[Array]:
    heat, weight = np.zeros((classes, cells, cells), np.float32), np.ones((cells, cells), np.float32)
    at = (np.arange(cells) + 0.5) * CELL_PX
    for x0, y0, x1, y1 in crop.objects.ignored.boxes:
        weight[np.ix_((at > y0 - CELL_PX) & (at < y1 + CELL_PX), (at > x0 - CELL_PX) & (at < x1 + CELL_PX))] = 0
    if not len(wanted := crop.objects.wanted):
        return Targets(heat, weight[None], np.zeros((cells, cells, 8)), np.zeros((cells, cells)))
    shapes = wanted.shapes()
    bumps = _bumps(centres(wanted.boxes), shapes, at)
    for label in np.unique(wanted.labels):
        heat[label] = bumps[wanted.labels == label].max(axis=0)
    owner, best, mass = bumps.argmax(axis=0), bumps.max(axis=0), bumps.sum(axis=(1, 2))
    weight = np.where(best > 0.05, np.minimum(1, 4 / mass)[owner] ** 0.5, weight)
    objects = np.c_[wanted.boxes, shapes, wanted.oriented]
    return Targets(heat, weight[None], objects[owner], np.where(best > 0.1, best / mass[owner], 0))


def targets_for(crops: list[Crop], logits: Tensor) -> Targets[Tensor]:
    maps = zip(*(_targets_of(crop, *logits.shape[1:3]) for crop in crops), strict=True)
    return Targets(*(torch.from_numpy(np.stack(part, dtype=np.float32)).to(logits.device) for part in maps))


def false_scores(logits: Tensor, targets: Targets[Tensor]) -> Tensor:
    """The network's scores where there is no label, and zero elsewhere."""
    return logits.detach().sigmoid() * (targets.heat < 0.001) * targets.heat_weight


def _heat_loss(logits: Tensor, targets: Targets[Tensor], crops: list[Crop]) -> Tensor:
    weight = targets.heat_weight
    if any(crop.unchecked for crop in crops):
        # What looks like the object in a background that nobody has checked may be the very one that is sought.
        unchecked = torch.tensor([crop.unchecked for crop in crops], device=logits.device)[:, None, None, None]
        maybe_real = functional.max_pool2d(false_scores(logits, targets), 5, 1, 2) > MAYBE_REAL
        weight = weight * ~(unchecked & maybe_real & (targets.heat < 0.001))
    entropy = functional.binary_cross_entropy_with_logits(logits, targets.heat, reduction="none")
    return (entropy * (logits.sigmoid() - targets.heat).square() * weight).sum()


def _box_loss(geometry: Tensor, cells: Tensor, boxes: Tensor) -> Tensor:
    centre = (cells + 0.5 + geometry[:, :2]) * CELL_PX
    half = geometry[:, 2:].clamp(-LARGEST_LOG, LARGEST_LOG).exp() * UNIT_PX / 2
    overlap: Tensor = generalized_box_iou_loss(torch.cat([centre - half, centre + half], 1), boxes)
    off_centre = (centre - (boxes[:, :2] + boxes[:, 2:]) / 2).abs() / (boxes[:, 2:] - boxes[:, :2] + CELL_PX)
    return overlap + off_centre.sum(1)


def _misfit_to_bounds(logs: Tensor, doubled_angle: Tensor, bounds_logs: Tensor) -> Tensor:
    """How far upright bounds are from fitting a shape: they lie between those of its ellipse and its corners."""
    doubled_cos = functional.normalize(doubled_angle.detach(), dim=1)[:, :1]
    cos_sin = (torch.cat([1 + doubled_cos, 1 - doubled_cos], 1) / 2).clamp(min=0).sqrt()
    length, width = logs.clamp(-LARGEST_LOG, LARGEST_LOG).exp().split(1, dim=1)
    of_length, of_width = length * cos_sin, width * cos_sin.flip(1)
    too_large = torch.hypot(of_length, of_width).log() - bounds_logs
    too_small = bounds_logs - (of_length + of_width).log()
    return (too_large.relu() + too_small.relu()).sum(1)


def _shape_loss(shape: Tensor, objects: Tensor) -> Tensor:
    """An oriented label teaches length, width and angle. An upright one only keeps them true to its bounds."""
    logs, doubled_angle = shape[:, :2], shape[:, 2:]
    true_logs, angle, oriented = (objects[:, 4:6].clamp(min=1) / UNIT_PX).log(), objects[:, 6], objects[:, 7] > 0
    elongation = ((true_logs[:, 0] - true_logs[:, 1]) / np.log(CLEARLY_LONG)).clamp(0.1, 1)
    off_angle = (doubled_angle - torch.stack([(2 * angle).cos(), (2 * angle).sin()], 1)).norm(dim=1)
    taught = (logs - true_logs).abs().sum(1) + elongation * off_angle
    return torch.where(oriented, taught, _misfit_to_bounds(logs, doubled_angle, true_logs))


def heatmap_loss(outputs: list[Tensor], targets: Targets[Tensor], crops: list[Crop]) -> Tensor:
    """`outputs` are the logits of the heat, the geometry and, from an oriented network, the shape."""
    logits, geometry, *shapes = outputs
    image, row, column = targets.object_weight.nonzero(as_tuple=True)
    objects = targets.objects[image, row, column]
    placing = 2 * _box_loss(geometry[image, :, row, column], torch.stack([column, row], 1), objects[:, :4])
    for shape in shapes:
        placing = placing + _shape_loss(shape[image, :, row, column], objects)
    total = _heat_loss(logits, targets, crops) + (placing * targets.object_weight[image, row, column]).sum()
    return total / targets.object_weight.sum().clamp(min=len(crops) / 4)
