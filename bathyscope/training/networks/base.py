"""What the training loop needs from a network."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from bathyscope.training.crops import Crop


@dataclass(frozen=True)
class Blueprint:
    name: str
    classes: tuple[str, ...]
    channels: int
    crop_px: int
    pretrained: str  # hub, none, or a folder or file
    enhance: bool = False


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

    card: dict[str, Any]  # at least the layout
    outputs: tuple[str, ...]
    free_size = False  # exported for any size and batch; otherwise for one crop
    learning_rate = 1e-3
    batch = 16

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.false_scores: list[float] = []  # `loss` may leave here each crop's highest score away from any label
        self.enhance = Enhancement(blueprint.channels) if blueprint.enhance else nn.Identity()

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        raise NotImplementedError

    def metadata(self) -> dict[str, str]:
        """ONNX metadata by which other tools know the model."""
        return {}


def as_tensor(images: list[Any], device: Any = "cpu") -> Tensor:
    return torch.stack([torch.from_numpy(image) for image in images]).to(device).permute(0, 3, 1, 2).float() / 255
