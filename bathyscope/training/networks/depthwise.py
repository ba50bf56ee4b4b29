"""Depthwise convolutions that learn quickly on a CPU.

PyTorch has no fast CPU kernel for the gradients of one with a 5 x 5 kernel or a stride, and such layers then take more
than half of a training step. Both gradients are themselves depthwise convolutions, for which it has.
"""

from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional


class _Context(Protocol):
    stride: int
    saved_tensors: tuple[Tensor, ...]

    def save_for_backward(self, *tensors: Tensor) -> None: ...


def _convolved(features: Tensor, weight: Tensor, stride: int = 1) -> Tensor:
    return functional.conv2d(features, weight, stride=stride, padding=weight.shape[-1] // 2, groups=len(weight))


def _feature_gradient(gradient: Tensor, features: Tensor, weight: Tensor, stride: int) -> Tensor:
    if stride > 1:
        spread = torch.zeros_like(features)
        spread[..., ::stride, ::stride] = gradient
        gradient = spread
    return _convolved(gradient, weight.flip(2, 3))


def _weight_gradient(gradient: Tensor, features: Tensor, weight: Tensor, stride: int) -> Tensor:
    channels, side = len(weight), weight.shape[-1]
    if side == 3:
        return nn.grad.conv2d_weight(features, weight.shape, gradient, stride, 1, groups=channels)
    # Every channel of every image becomes a channel of one image, and its gradient becomes its kernel.
    as_one = features.permute(2, 3, 0, 1).reshape(1, *features.shape[2:], -1).permute(0, 3, 1, 2)
    kernels = gradient.reshape(-1, 1, *gradient.shape[2:])
    of_each = functional.conv2d(as_one, kernels, padding=side // 2, dilation=stride, groups=len(kernels))
    return of_each[0, :, :side, :side].reshape(-1, *weight.shape).sum(dim=0)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: _Context, features: Tensor, weight: Tensor, stride: int) -> Tensor:
        context.stride = stride
        context.save_for_backward(features, weight)
        return _convolved(features, weight, stride)

    @staticmethod
    def backward(context: _Context, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        features, weight = context.saved_tensors
        given = (gradient, features, weight, context.stride)
        return _feature_gradient(*given), _weight_gradient(*given), None


class Depthwise(nn.Conv2d):
    """Takes the place of a depthwise convolution with no bias that pads by half its kernel, and shares its weight."""

    def __init__(self, plain: nn.Conv2d) -> None:
        side, channels = plain.kernel_size[0], plain.groups
        super().__init__(channels, channels, side, plain.stride[0], side // 2, groups=channels, bias=False)
        self.weight = plain.weight

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu):
            return super().forward(input)
        output: Tensor = _Convolution.apply(input, self.weight.to(input.dtype), self.stride[0])
        return output


def speed_up_depthwise(network: nn.Module) -> None:
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            network.set_submodule(name, Depthwise(layer))
