import pytest
import torch

from bathyscope.errors import ModelError, SettingsError
from bathyscope.training import networks
from bathyscope.training.networks.base import Blueprint


def test_pretrained_weights_come_from_a_folder():
    def build(name, source):
        return networks.build(Blueprint(name, ("a", "b"), 3, 128, source))

    yolo = build("yolo11n", "none")
    torch.save({"model": yolo.detector}, "yolo11n.pt")
    detr = build("deformable-detr-small", "none")
    detr.detector.save_pretrained("detr")
    for before, after in ((yolo, build("yolo11n", ".")), (detr, build("deformable-detr", "detr"))):
        assert all(torch.equal(a, b) for a, b in zip(before.parameters(), after.parameters(), strict=True))
    with pytest.raises(ModelError, match="--pretrained none"):
        build("yolov8n", ".")
    with pytest.raises(SettingsError, match="no network"):
        build("resnet", "none")
