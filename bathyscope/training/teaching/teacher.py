"""Small heads on frozen features. They learn from the examples, and then once more with what they have found."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from bathyscope.core.boxes import Array, Boxes, centres, iou, suppress
from bathyscope.core.progress import Progress, between
from bathyscope.datasets.oriented import quadrilaterals
from bathyscope.datasets.sample import Dataset
from bathyscope.inference.card import Card
from bathyscope.inference.decoders import compact
from bathyscope.inference.decoders.request import Request
from bathyscope.training.crops import Crop
from bathyscope.training.networks.base import has_bfloat16
from bathyscope.training.networks.compact import PRIOR_LOGIT
from bathyscope.training.networks.heatmap_loss import heatmap_loss, targets_for
from bathyscope.training.objects import IGNORED, Objects
from bathyscope.training.teaching.allowance import Allowance
from bathyscope.training.teaching.backbone import PATCH_PX
from bathyscope.training.teaching.scenes import COMPONENTS, Encoding, Picture, Scene

WIDTH, DROPOUT = 48, 0.3
BATCH, LEARNING_RATE, WARM_UP, FEWEST_STEPS = 12, 4e-3, 0.1, 60
CELLS_A_PATCH = PATCH_PX // compact.CELL_PX
SAME_OBJECT_IOU = 0.3
SCORE_OF_AN_EXAMPLE, PICTURES_FOR_BOLDNESS = 0.6, 20
SHARE_OF_TIME = 0.15  # of the run: the most that the heads may take to learn


@dataclass(frozen=True)
class Round:
    steps: int
    from_survey: int  # windows of each batch; the rest are views of the examples
    survey_box_weight: float  # its own boxes tend to the average size, and would teach it more of that
    sure: float  # after the round, a find that scores this is taken for an object,
    doubtful: float  # and one that scores this for neither an object nor background


# A further round only confirms its own mistakes.
ROUNDS = (Round(450, 4, 1.0, sure=0.22, doubtful=0.1), Round(200, 6, 0.15, sure=0.27, doubtful=0.1))


@dataclass(frozen=True)
class Finds:
    boxes: Boxes
    sure: Array

    def as_objects(self) -> Objects:
        corners = None if self.boxes.shape is None else quadrilaterals(self.boxes.shape)
        return Objects.of(self.boxes.xyxy, np.where(self.sure, self.boxes.label, IGNORED), corners)


class _Branch(nn.Module):
    """From patches to cells of half their side."""

    def __init__(self, inputs: int, outputs: int, bias: float) -> None:
        super().__init__()
        self.mix = nn.Conv2d(inputs, WIDTH, 1)
        self.around = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=reach, dilation=reach) for reach in (1, 2))
        self.finer = nn.Sequential(
            nn.Conv2d(WIDTH, 16 * CELLS_A_PATCH**2, 1), nn.ReLU(), nn.PixelShuffle(CELLS_A_PATCH)
        )
        self.last = nn.Conv2d(16, outputs, 3, padding=1)
        nn.init.normal_(self.last.weight, std=0.01)
        nn.init.constant_(self.last.bias, bias)

    def forward(self, features: Tensor) -> Tensor:
        fast = has_bfloat16("cpu")
        features = features.to(torch.bfloat16 if fast else torch.float32)
        dropped = functional.dropout2d(features[:, :COMPONENTS], DROPOUT, self.training)
        with torch.autocast("cpu", torch.bfloat16, enabled=fast):
            features = self.mix(torch.cat([dropped, features[:, COMPONENTS:]], dim=1)).relu()
            for layer in self.around:
                features = features + layer(features).relu()
            features = self.finer(features)
        return self.last(features.float())


class Head(nn.Module):
    """Its outputs are those of the compact networks, whose loss and decoder it shares."""

    def __init__(self, inputs: int, classes: int, oriented: bool) -> None:
        super().__init__()
        self.heat, self.geometry = _Branch(inputs, classes, PRIOR_LOGIT), _Branch(inputs, 8 if oriented else 4, 0)
        self.geometry.last.bias.data[2:6] = 0.7  # the log of the size at which it is shown a typical object
        self.to(memory_format=torch.channels_last)

    def forward(self, features: Tensor) -> list[Tensor]:
        features = features.permute(0, 3, 1, 2)
        return [self.heat(features), *self.geometry(features).split(4, dim=1)]


def _window(scene: Scene, side: int, rng: Generator) -> Scene:
    """A square of patches, more often than not around a label. What lies outside the scene does not count."""
    size = np.array(scene.features.shape[1::-1])
    middle = rng.random(2) * size
    if len(scene.objects) and rng.random() < 0.6:
        middle = centres(rng.choice(scene.objects.boxes)) / PATCH_PX + rng.uniform(-0.4, 0.4, 2) * side
    x, y = (middle - side / 2).astype(int).clip(0, np.maximum(size - side, 0))
    features, counts = scene.features[y : y + side, x : x + side], scene.counts[y : y + side, x : x + side]
    rows, columns = counts.shape
    objects = scene.objects.moved(np.eye(2), -PATCH_PX * np.array([x, y]))
    return Scene(
        functional.pad(features, (0, 0, 0, side - columns, 0, side - rows)),
        objects.within((0, 0, columns * PATCH_PX, rows * PATCH_PX), 0.85),
        np.pad(counts, ((0, side - rows), (0, side - columns))),
    )


def _loss(head: Head, windows: list[Scene], plan: Round) -> Tensor:
    outputs = head(torch.stack([window.features for window in windows]))
    crops = [Crop(np.empty(0), window.objects) for window in windows]
    targets = targets_for(crops, outputs[0])
    counts = np.stack([window.counts for window in windows]).repeat(CELLS_A_PATCH, 1).repeat(CELLS_A_PATCH, 2)
    targets.heat_weight.mul_((torch.from_numpy(counts) | (targets.object_weight > 0))[:, None])
    targets.object_weight[: plan.from_survey] *= plan.survey_box_weight
    return heatmap_loss(outputs, targets, crops)


def _fit(
    head: Head, views: list[Scene], survey: list[Scene], plan: Round, seconds: float, rng: Generator, progress: Progress
) -> None:
    """For the round's steps, or for as many as fit into the seconds."""
    optimizer = torch.optim.AdamW(head.parameters(), LEARNING_RATE, weight_decay=0.1, fused=True)
    side, area = min(len(view.features) for view in views), np.array([view.counts.size for view in views])
    began, step, done = time.monotonic(), 0, 0.0
    head.train()
    while done < 1:
        rate = min(0.04 + done / WARM_UP, (1 + math.cos(math.pi * done)) / 2)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate
        scenes = [survey[index] for index in rng.integers(len(survey), size=plan.from_survey)]
        scenes += [views[index] for index in rng.choice(len(views), BATCH - plan.from_survey, p=area / area.sum())]
        optimizer.zero_grad()
        _loss(head, [_window(scene, side, rng) for scene in scenes], plan).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 5.0, foreach=True)
        optimizer.step()
        step += 1
        done = max(step / plan.steps, min(step / FEWEST_STEPS, (time.monotonic() - began) / seconds))
        progress(min(1.0, done))
    head.eval()


def _boldness(heads: Sequence[Head], scenes: Sequence[Scene]) -> float:
    """What to multiply scores by. Heads that had few steps are timid even about the examples themselves."""
    scores: list[float] = []
    for scene in islice((scene for scene in scenes if len(scene.objects.wanted)), PICTURES_FOR_BOLDNESS):
        with torch.no_grad():
            heat = torch.cat([head(scene.features[None])[0] for head in heads]).sigmoid().mean(dim=0)
        wanted = scene.objects.wanted
        for (x, y), label in zip((centres(wanted.boxes) // compact.CELL_PX).astype(int), wanted.labels, strict=True):
            if (around := heat[label, max(0, y - 1) : y + 2, max(0, x - 1) : x + 2]).numel():
                scores.append(float(around.max()))
    return float(np.clip(SCORE_OF_AN_EXAMPLE / np.median(scores), 1, 3)) if scores else 1.0


def _finds(heads: Sequence[Head], scene: Scene, plan: Round, boldness: float) -> Finds:
    """What the heads see together, without what the analyst has boxed or rejected already."""
    with torch.no_grad():
        logits, *others = map(torch.cat, zip(*(head(scene.features[None]) for head in heads), strict=True))
    heat = logits.sigmoid()
    say = heat.amax(dim=1, keepdim=True) + 1e-6  # a head that sees nothing there knows nothing of its box
    maps = [boldness * heat.mean(dim=0).numpy(), *((part * say / say.sum(dim=0)).sum(dim=0).numpy() for part in others)]
    outputs = dict(zip(("heat", "geometry", "shape"), maps, strict=False))
    boxes = compact.decode(Request(outputs, (0, 0), plan.doubtful, Card("compact", nms_iou=0.4)), "shape" in outputs)
    boxes = boxes[suppress(boxes, 0.5, by_shape=True, across_classes=True)]
    decided = scene.objects.boxes[scene.objects.labels != IGNORED]
    boxes = boxes[iou(boxes.xyxy[:, None], decided[None]).max(axis=1, initial=0) < SAME_OBJECT_IOU]
    return Finds(boxes, boxes.score >= plan.sure)


def label_pictures(
    view_sets: Sequence[Sequence[Picture]],
    pictures: Sequence[Picture],
    examples: Dataset,
    allowance: Allowance,
    seed: int,
    progress: Progress,
) -> list[Finds]:
    """What each picture holds beside its labels. Each set of views teaches a head, and their mistakes differ."""
    torch.manual_seed(seed)
    rng, encoding = np.random.default_rng(seed), Encoding(pictures, view_sets[0], len(examples.classes))
    scene_sets = [list(map(encoding.scene, views)) for views in view_sets]
    survey = as_given = list(map(encoding.scene, pictures))
    heads = [Head(as_given[0].features.shape[2], len(examples.classes), examples.oriented) for _ in view_sets]
    nothing, done = Finds(Boxes.empty(), np.zeros(0, bool)), 0.0
    for plan in ROUNDS:
        share = plan.steps / sum(one.steps for one in ROUNDS) / len(heads)
        shortened = replace(plan, steps=max(FEWEST_STEPS, round(allowance.teacher_effort * plan.steps)))
        for head, views in zip(heads, scene_sets, strict=True):
            seconds = share * SHARE_OF_TIME * allowance.seconds
            _fit(head, views, survey, shortened, seconds, rng, between(progress, done, done + share))
            done += share
        boldness = _boldness(heads, as_given)
        finds = [
            _finds(heads, scene, plan, boldness) if picture.unchecked else nothing
            for picture, scene in zip(pictures, as_given, strict=True)
        ]
        survey = [
            replace(scene, objects=Objects.joined([scene.objects, found.as_objects()]))
            for scene, found in zip(as_given, finds, strict=True)
        ]
    return finds
