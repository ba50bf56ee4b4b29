"""Pretrained weights: fetched once from the Hugging Face hub, or taken from a folder."""

from pathlib import Path
from typing import Any

import timm
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from torch import nn

from bathyscope.core.messages import get_logger
from bathyscope.errors import ModelError

log = get_logger(__name__)

DINOV2, MOBILENET, RESNET = (
    "vit_small_patch14_reg4_dinov2.lvd142m",
    "mobilenetv4_conv_small.e2400_r224_in1k",
    "resnet18.a1_in1k",
)
TITLES_AND_MEGABYTES = {DINOV2: ("DINOv2", 88), MOBILENET: ("MobileNetV4", 15), RESNET: ("ResNet-18", 47)}
FILE = "model.safetensors"
LONGEST_WAIT_S = 86_400


class NoWeightsError(ModelError):
    """They cannot be downloaded or read."""


def limit_waiting() -> None:
    """A user may set the hub's timeouts very high to mean "never", and a socket cannot wait that long."""
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT_S)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, LONGEST_WAIT_S)


def _from_hub(name: str) -> str:
    """What was fetched before is used without asking the hub, which takes long on a boat's connection."""
    if isinstance(file := try_to_load_from_cache(f"timm/{name}", FILE), str):
        return file
    title, megabytes = TITLES_AND_MEGABYTES[name]
    log.info(t"Downloading {title} ({megabytes} MB, Apache-2.0) from huggingface.co. This is done once.")
    limit_waiting()
    return str(hf_hub_download(f"timm/{name}", FILE))  # nosec B615: a safetensors file holds no code


def in_own_folder(name: str, folder: str) -> Path | None:
    """One folder can hold several networks, each in a folder of its name."""
    file = Path(folder, name, FILE)
    return file if file.is_file() else None


def _file(name: str, source: str) -> str:
    if source == "hub":
        return _from_hub(name)
    return str(in_own_folder(name, source) or (Path(source, FILE) if Path(source).is_dir() else source))


def from_timm(name: str, source: str, **options: Any) -> nn.Module:
    """`source` is hub, none, or a folder or file."""
    if source == "none":
        return timm.create_model(name, **options)
    try:
        return timm.create_model(name, pretrained=True, pretrained_cfg_overlay={"file": _file(name, source)}, **options)
    except Exception as error:  # those of the hub, of its HTTP client and of the file's reader share no base
        title, cause = TITLES_AND_MEGABYTES[name][0], (str(error).strip() or repr(error)).splitlines()[0]
        raise NoWeightsError(
            t"The weights of {title} cannot be had from {source} ({cause}). Check the connection, or fetch {FILE} "
            t"from huggingface.co/timm/{name} and save it as FOLDER/{name}/{FILE}."
        ) from error
