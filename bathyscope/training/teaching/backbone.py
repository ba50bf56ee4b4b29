"""DINOv2, frozen: it describes each patch of a picture so well that a few examples are enough to tell objects apart."""

import hashlib
from contextlib import suppress
from functools import cached_property

import cv2
import numpy as np
import torch
from torch import nn

from bathyscope.core.boxes import Array
from bathyscope.core.files import cache_folder, forget_old, key_of
from bathyscope.errors import ModelError, SettingsError
from bathyscope.training.networks.base import as_imagenet, as_tensor, has_bfloat16
from bathyscope.training.networks.weights import DINOV2, NoWeightsError, from_timm

CREDIT = "Taught with DINOv2, by Meta AI (Apache-2.0)."
LAYERS = (5, 8, 11)
PATCH_PX = 16  # of a picture, which is resampled so that this becomes the backbone's own 14
OWN_PATCH_PX = 14
STEPS_A_UNIT = 16  # features are kept as bytes


class NoTeacherError(ModelError):
    """The weights cannot be had."""


def pretrained(name: str, source: str, **options: object) -> nn.Module:
    """A network that teaching needs, be it the teacher's or the student's."""
    if source == "none":
        raise SettingsError(t"This job cannot do without DINOv2. Leave out --teacher none.")
    try:
        return from_timm(name, source, **options)
    except NoWeightsError as error:
        raise NoTeacherError(t"{error} Then pass --teacher FOLDER. Your examples are unchanged.") from error


class _AttentionByHead(nn.Module):
    """The same attention, one head at a time. In bfloat16 on a CPU that is twice as fast as PyTorch's fused kernel."""

    def __init__(self, fused: nn.Module) -> None:
        super().__init__()
        self.fused = fused

    def forward(self, tokens: torch.Tensor, **unused_masks: object) -> torch.Tensor:
        queries, keys, values = (
            self.fused.qkv(tokens).unflatten(2, (3, self.fused.num_heads, -1)).permute(2, 3, 0, 1, 4)
        )
        heads = [
            (query @ key.mT).softmax(dim=2) @ value
            for query, key, value in zip(queries * self.fused.scale, keys, values, strict=True)
        ]
        return self.fused.proj(torch.cat(heads, dim=2))


class Backbone:
    """`weights` is hub, or a folder or file. They are loaded when a picture comes that the cache does not hold."""

    def __init__(self, weights: str = "hub", device: str = "cpu") -> None:
        self.weights, self.device = weights, device
        self._dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        self._folder = cache_folder("features")
        forget_old(self._folder)

    @cached_property
    def _network(self) -> nn.Module:
        network = pretrained(DINOV2, self.weights, dynamic_img_size=True)
        if self._dtype == torch.bfloat16:
            for block in network.blocks:
                block.attn = _AttentionByHead(block.attn)
        return network.eval().to(self.device, self._dtype)

    def describe(self, images: list[Array]) -> Array:
        """Features of shape (image, row, column, channel) for pictures of one size, which is a multiple of PATCH_PX."""
        size = [side // PATCH_PX * OWN_PATCH_PX for side in images[0].shape[1::-1]]
        in_colour = [image[..., [0, 1, 2] if image.shape[2] >= 3 else [0, 0, 0]] for image in images]
        batch = as_imagenet(as_tensor([cv2.resize(image, size) for image in in_colour], self.device))
        with torch.no_grad():
            layers = self._network.forward_intermediates(
                batch.to(self._dtype), list(LAYERS), intermediates_only=True, output_fmt="NLC"
            )
            features = torch.cat([nn.functional.layer_norm(layer.float(), layer.shape[-1:]) for layer in layers], 2)
        as_bytes = (features * STEPS_A_UNIT).round().clamp(-127, 127).to("cpu", torch.int8)
        return np.asarray(as_bytes.unflatten(1, (size[1] // OWN_PATCH_PX, -1)))

    def remembered(self, image: Array) -> Array:
        """The features of a picture of any size, from the cache if it was described before."""
        file = self._folder / f"{key_of(DINOV2, LAYERS, image.shape, hashlib.sha256(image.tobytes()).digest())}.npy"
        with suppress(OSError, ValueError, EOFError):  # absent, or cut off by a run that was killed
            return np.asarray(np.load(file))
        padding = [(0, -side % PATCH_PX) for side in image.shape[:2]]
        (features,) = self.describe([np.pad(image, [*padding, (0, 0)], "edge")])
        with suppress(OSError):  # a full disk costs only time
            np.save(file, features)
        return np.asarray(features)
