"""Deformable DETR, through transformers. deformable-detr-small is for a CPU: a ResNet-18 and three layers."""

import transformers
from torch import Tensor
from transformers import DeformableDetrConfig, DeformableDetrForObjectDetection, TimmBackboneConfig

from bathyscope.inference.card import Card
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import (
    Blueprint,
    Network,
    as_imagenet,
    as_shares,
    resnet18_weights,
    without_ignored,
)

HUB_NAME, REVISION = "SenseTime/deformable-detr", "main"
SMALL = {
    "d_model": 128, "encoder_layers": 1, "decoder_layers": 2, "encoder_ffn_dim": 256, "decoder_ffn_dim": 256,
    "num_feature_levels": 3, "with_box_refine": True, "auxiliary_loss": True, "dropout": 0.0, "num_queries": 100,
}  # fmt: skip

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class DeformableDetr(Network):
    card = Card("detr-sigmoid")
    outputs = ("logits", "pred_boxes")
    learning_rate = 5e-5
    batch = 4

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        small, source = blueprint.name.endswith("-small"), blueprint.pretrained
        labels = {
            "id2label": dict(enumerate(blueprint.classes)),
            "label2id": {name: i for i, name in enumerate(blueprint.classes)},
        }
        if small or source == "none":
            backbone = TimmBackboneConfig(backbone="resnet18" if small else "resnet50", out_indices=[2, 3, 4])
            self.detector = DeformableDetrForObjectDetection(
                DeformableDetrConfig(backbone_config=backbone, **labels, **(SMALL if small else {}))
            )
            self.learning_rate, self.batch = 4e-4, 8
            if source != "none":
                resnet = next(module for module in self.detector.modules() if hasattr(module, "layer4"))
                resnet.load_state_dict(resnet18_weights(source), strict=False)
        else:
            self.detector = DeformableDetrForObjectDetection.from_pretrained(
                HUB_NAME if source == "hub" else source, revision=REVISION, ignore_mismatched_sizes=True, **labels
            )

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        found = self.detector(as_imagenet(self.enhance(images)))
        return found.logits, found.pred_boxes

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        labels = [dict(zip(("class_labels", "boxes"), as_shares(crop, images.device), strict=True)) for crop in crops]
        return self.detector(as_imagenet(self.enhance(without_ignored(images, crops))), labels=labels).loss
