"""The networks by name. To add one, subclass `Network` and add a row here."""

import importlib

from bathyscope.errors import ModelError, SettingsError
from bathyscope.training.networks.base import Blueprint, Network
from bathyscope.training.networks.weights import NoWeightsError, limit_waiting

# By how the name begins: the module, which is imported only when asked for, and the class.
FAMILIES = {
    "compact-light": ("compact", "CompactLight"),
    "compact": ("compact", "Compact"),
    "csc-yolo": ("csc_yolo", "CscYolo"),
    "yolo": ("yolo", "Yolo"),
    "rtdetr": ("yolo", "Yolo"),
    "deformable-detr": ("deformable_detr", "DeformableDetr"),
    "faster-rcnn": ("faster_rcnn", "FasterRcnn"),
}


def build(blueprint: Blueprint) -> Network:
    family = next((where for start, where in FAMILIES.items() if blueprint.name.startswith(start)), None)
    if family is None:
        raise SettingsError(
            t"There is no network called {blueprint.name!r}. Choose compact, compact-light, csc-yolo, "
            t"deformable-detr, faster-rcnn, or an Ultralytics detector such as yolo11n or rtdetr-l."
        )
    kind = getattr(importlib.import_module(f"{__name__}.{family[0]}"), family[1])
    limit_waiting()
    try:
        network: Network = kind(blueprint)
    except NoWeightsError as error:
        raise ModelError(t"{error} Then pass --pretrained FOLDER. With --pretrained none, it needs none.") from error
    except (OSError, RuntimeError) as error:
        if blueprint.pretrained == "none":
            raise
        raise ModelError(
            t"The pretrained weights of {blueprint.name} cannot be had from {blueprint.pretrained} "
            t"({str(error).strip().splitlines()[0]}). Pass --pretrained with a folder that holds them, or "
            t"--pretrained none."
        ) from error
    return network
