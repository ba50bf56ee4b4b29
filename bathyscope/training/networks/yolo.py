"""Any Ultralytics detector: that library's network and loss, in our training loop."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from ultralytics import __version__ as ultralytics_version
from ultralytics.cfg import get_cfg
from ultralytics.nn.tasks import DetectionModel, RTDETRDetectionModel, load_checkpoint
from ultralytics.utils.downloads import attempt_download_asset
from ultralytics.utils.events import events

from bathyscope.core.files import cache_folder
from bathyscope.errors import SettingsError
from bathyscope.inference.card import Card
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import Blueprint, Network, as_shares, without_ignored

events.enabled = False


class Yolo(Network):
    outputs = ("output0",)
    learning_rate = 2e-3

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        by_queries = blueprint.name.startswith("rtdetr")
        self.card = Card("rtdetr" if by_queries else "yolo", licence="AGPL-3.0, as Ultralytics claims")
        self.detector = self._detector(RTDETRDetectionModel if by_queries else DetectionModel)
        self.detector.args, self.detector.nc = get_cfg(), len(blueprint.classes)
        if by_queries:
            self.learning_rate, self.batch = 2e-4, 4
        if (weights := self._weights()) is not None:
            self.detector.load(load_checkpoint(weights)[0], verbose=False)

    def _detector(self, kind: type, name: str | None = None) -> Any:
        blueprint = self.blueprint
        try:
            # The u in yolov5nu marks weights; the network itself has no u in its name.
            return kind(
                f"{(name or blueprint.name).removesuffix('u')}.yaml",
                blueprint.channels,
                len(blueprint.classes),
                verbose=False,
            )
        except FileNotFoundError:
            raise SettingsError(t"Ultralytics {ultralytics_version} has no detector called {blueprint.name}.") from None

    def _weights(self) -> Path | None:
        source, file = self.blueprint.pretrained, f"{self.blueprint.name}.pt"
        if source == "none":
            return None
        path = Path(attempt_download_asset(cache_folder("weights") / file) if source == "hub" else source)
        path = path / file if path.is_dir() else path
        if not path.is_file():
            raise FileNotFoundError(f"there is no {path.name}")
        return path

    def forward(self, images: Tensor) -> tuple[Tensor]:
        return (self.detector(self.enhance(images))[0],)

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        labels, boxes = zip(*(as_shares(crop, images.device) for crop in crops), strict=True)
        batch = {
            "img": self.enhance(without_ignored(images, crops)),
            "batch_idx": torch.cat([torch.full_like(part, index) for index, part in enumerate(labels)]).float(),
            "cls": torch.cat(labels)[:, None].float(),
            "bboxes": torch.cat(boxes),
        }
        return self.detector.loss(batch)[0].sum() / len(crops)

    def looking_layers(self) -> list[nn.Module]:
        return (
            [] if self.card.layout == "rtdetr" else [self.detector.model[index] for index in self.detector.model[-1].f]
        )

    def metadata(self) -> dict[str, str]:
        blueprint = self.blueprint
        facts = {
            "task": "detect",
            "head": type(self.detector.model[-1]).__name__,
            "stride": 32,
            "batch": 1,
            "channels": blueprint.channels,
        }
        facts |= {"imgsz": [blueprint.crop_px] * 2, "names": dict(enumerate(blueprint.classes))}
        return {name: str(value) for name, value in facts.items()}
