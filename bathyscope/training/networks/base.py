"""What the training loop needs from a network."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bathyscope.core.boxes import centres, sizes
from bathyscope.errors import SettingsError
from bathyscope.inference.card import IMAGENET, Card
from bathyscope.training.crops import Crop
from bathyscope.training.networks.weights import RESNET, from_timm


@dataclass(frozen=True)
class Blueprint:
    name: str
    classes: tuple[str, ...]
    channels: int
    crop_px: int
    pretrained: str  # hub, none, or a folder or file
    enhance: bool = False
    oriented: bool = False  # the networks that can then learn oriented boxes
    continued: bool = False  # its weights will come from an earlier model

    @property
    def from_scratch(self) -> bool:
        return self.pretrained == "none" and not self.continued


class Enhancement(nn.Module):
    """A small learned correction of the picture, which starts as none. The detection loss trains it."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(channels, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, channels, 3, padding=2, dilation=2)
        )
        for parameter in self.layers[-1].parameters():
            nn.init.zeros_(parameter)

    def forward(self, images: Tensor) -> Tensor:
        return images + self.layers(images)


class Network(nn.Module):
    """Takes images from 0 to 1. `forward` gives the outputs that are exported."""

    card: Card  # at least the layout
    outputs: tuple[str, ...]
    free_size = False  # exported for any size and batch; otherwise for one crop
    learning_rate = 1e-3
    batch = 16
    class_weights: tuple[str, ...] = ()  # the names of the weights that have a row for each class

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.false_scores: list[float] = []  # `loss` may leave here each crop's highest score away from any label
        self.enhance = Enhancement(blueprint.channels) if blueprint.enhance else nn.Identity()

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        raise NotImplementedError

    def looking_layers(self) -> list[nn.Module]:
        """The layers whose outputs Grad-CAM weighs; none if the network is not convolutional."""
        return []

    def metadata(self) -> dict[str, str]:
        """ONNX metadata by which other tools know the model."""
        return {}


def has_bfloat16(device: str) -> bool:
    """Whether it is a CPU that computes in bfloat16 itself. Emulated, that is slower than float32."""
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def as_tensor(images: list[Any], device: Any = "cpu") -> Tensor:
    return torch.stack([torch.from_numpy(image) for image in images]).to(device).permute(0, 3, 1, 2).float() / 255


def as_shares(crop: Crop, device: Any) -> tuple[Tensor, Tensor]:
    """The classes, and the centres and sizes as shares of the crop."""
    wanted = crop.objects.wanted
    boxes = wanted.boxes / len(crop.image)
    shares = torch.from_numpy(np.c_[centres(boxes), sizes(boxes)]).float()
    return torch.from_numpy(wanted.labels).long().to(device), shares.to(device)


def as_imagenet(images: Tensor) -> Tensor:
    if images.shape[1] not in (1, 3):
        raise SettingsError(t"This network takes one band or three. Pass --bands, or use the compact network.")
    mean, std = (images.new_tensor(IMAGENET[name])[:, None, None] for name in ("mean", "std"))
    return (images - mean) / std


def without_ignored(images: Tensor, crops: list[Crop]) -> Tensor:
    """For a loss that cannot leave a region out: it is painted over, so that it is not learnt as background."""
    painted = torch.zeros_like(images[:, :1], dtype=torch.bool)
    for index, crop in enumerate(crops):
        for objects, paint in ((crop.objects.ignored, True), (crop.objects.wanted, False)):
            for x0, y0, x1, y1 in np.rint(objects.boxes).astype(int):
                painted[index, :, y0:y1, x0:x1] = paint
    return torch.where(painted, images.mean(dim=(2, 3), keepdim=True), images)


def resnet18_weights(source: str) -> dict[str, Tensor]:
    return dict(from_timm(RESNET, source).state_dict())
