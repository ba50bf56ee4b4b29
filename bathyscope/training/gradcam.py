"""Grad-CAM: where a convolutional network looks, from the gradient of a candidate's score."""

from functools import cache

import cv2
import numpy as np
import torch

from bathyscope.core.boxes import Array, iou
from bathyscope.core.progress import Progress
from bathyscope.errors import ModelError
from bathyscope.evaluation.views import View
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.training import export, networks
from bathyscope.training.networks.base import Blueprint, Network, as_tensor


@cache
def _rebuilt(model: Model) -> Network:
    card = model.card
    if "network" in card.training:
        name, crop_px = card.training["network"], card.training["crop_px"]
        enhance = card.preprocess == "learned"
        network = networks.build(
            Blueprint(name, card.classes, model.channels, crop_px, "none", enhance, model.oriented)
        )
        if network.looking_layers() and export.load_weights(network, model) > export.SAME_NETWORK:
            network.eval()
            return network
    raise ModelError(
        t"{model.name} is not a convolutional network that Bathyscope trained. Use explain, which takes any model."
    )


def gradcam(view: View, predictor: Predictor, progress: Progress) -> Array:
    model, network, image = predictor.model, _rebuilt(predictor.model), predictor.fitted(view.image)[0]
    features: list[torch.Tensor] = []
    hooks = [
        layer.register_forward_hook(lambda _, given, output: features.append(output))
        for layer in network.looking_layers()
    ]
    outputs = network(as_tensor([image]).requires_grad_())
    for hook in hooks:
        hook.remove()
    found = model.decode([output.detach().numpy() for output in outputs], 0, image.shape[1::-1], 0.001, raw=True)
    heat = np.zeros(image.shape[:2])
    if len(found):
        # Whatever the layout, the score of the best response is one of the network's output values.
        best = found.score[
            (iou(found.xyxy, view.box) * found.score * (view.label is None or found.label == view.label)).argmax()
        ]
        score = sum(output[output == best].sum() for output in outputs if output.requires_grad)
        for level, gradient in zip(features, torch.autograd.grad(score, features, materialize_grads=True), strict=True):
            # Each place keeps its own gradient: pooled over the picture, it would mark every object of the class.
            weighted = (gradient * level).relu().sum(dim=1)[0]
            heat += cv2.resize(weighted.detach().numpy(), image.shape[1::-1])
    return heat[: view.image.shape[0], : view.image.shape[1]]
