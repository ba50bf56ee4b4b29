"""Fit a network within a budget of time or steps, keeping the state that validates best."""

import copy
import math
import time
from contextlib import closing
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

import numpy as np
import torch

from bathyscope.core.boxes import Boxes
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.errors import ModelError
from bathyscope.evaluation import metrics
from bathyscope.evaluation.matching import Comparison, Rule, in_images
from bathyscope.inference.decoders import DECODERS
from bathyscope.inference.decoders.request import Request
from bathyscope.training.crops import Crop, Crops
from bathyscope.training.feeding import batches, workers_for
from bathyscope.training.networks.base import Network, as_tensor

log = get_logger(__name__)

ROUNDS = 10  # validations in a run
WARM_UP = 0.04
SAVE_EVERY_S = 20.0
# A later state that validates this near the best is preferred: validation is noisy, and that state has seen more.
AS_GOOD = 0.01


@dataclass(frozen=True)
class Schedule:
    seconds: float
    steps: int | None  # takes the place of the seconds, and makes the run repeatable
    batch: int
    learning_rate: float
    patience: int
    seed: int


@dataclass
class State:
    step: int = 0
    seconds: float = 0.0
    best: dict[str, torch.Tensor] | None = None
    history: list[dict[str, float]] = field(default_factory=list)


def _boxes_in(network: Network, crops: list[Crop]) -> list[Boxes]:
    card, images = network.card, as_tensor([crop.image for crop in crops], next(network.parameters()).device)
    with torch.no_grad():
        outputs = {name: output.cpu().numpy() for name, output in zip(network.outputs, network(images), strict=True)}
    found = []
    for index in range(len(crops)):
        own = outputs if card.layout == "torchvision" else {name: output[index] for name, output in outputs.items()}
        found.append(DECODERS[card.layout](Request(own, images.shape[:1:-1], 0.05, card)).strongest_first()[:300])
    return found


def validate(network: Network, crops: list[Crop], rule: Rule) -> dict[str, float]:
    groups = batched(crops, 16 if network.free_size else 1, strict=False)
    found = [boxes for batch in groups for boxes in _boxes_in(network, list(batch))]
    sites = np.zeros(len(crops), int)
    truth, ignored = (
        in_images([part.boxes for part in parts], [part.labels for part in parts], sites)
        for parts in ([crop.objects.wanted for crop in crops], [crop.objects.ignored for crop in crops])
    )
    boxes = in_images(
        [part.xyxy for part in found], [part.label for part in found], sites, [part.score for part in found]
    )
    table = metrics.precision_table(Comparison(boxes, truth, network.blueprint.classes, ("",), rule, ignored))
    ap50, ap50_95 = metrics.mean(table[:, 0]) or 0.0, metrics.mean(table) or 0.0
    return {"ap50": ap50, "ap50_95": ap50_95, "fitness": (ap50 + ap50_95) / 2}


def _weights(network: Network) -> list[torch.Tensor]:
    return [tensor for tensor in network.state_dict().values() if tensor.is_floating_point()]


class Trainer:
    """What is validated and kept is a running average of the network's weights."""

    def __init__(self, network: Network, schedule: Schedule, checkpoint: Path, device: str) -> None:
        self.schedule, self.checkpoint, self.device = schedule, checkpoint, device
        self.network = network.to(device, memory_format=torch.channels_last)
        self.average: Network = copy.deepcopy(self.network).eval().requires_grad_(False)
        learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
        groups = [
            {"params": [p for p in learning if p.ndim > 1], "weight_decay": 0.02},
            {"params": [p for p in learning if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, schedule.learning_rate, fused=device != "mps")
        self._averaged, self._learnt = _weights(self.average), _weights(self.network)
        self.state = State()
        if checkpoint.is_file():
            stored = torch.load(checkpoint, map_location=device, weights_only=True)
            for name, part in self._parts().items():
                part.load_state_dict(stored[name])
            self.state = State(**stored["state"])
            log.info(t"Resuming an earlier run at step {self.state.step}.")

    def _parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        return {"network": self.network, "average": self.average, "optimizer": self.optimizer}

    def _save(self) -> None:
        draft = self.checkpoint.with_suffix(".part")
        torch.save(
            {"state": vars(self.state), **{name: part.state_dict() for name, part in self._parts().items()}}, draft
        )
        draft.replace(self.checkpoint)

    @property
    def done(self) -> float:
        schedule = self.schedule
        return self.state.step / schedule.steps if schedule.steps else self.state.seconds / schedule.seconds

    def _step(self, crops: list[Crop]) -> float:
        rate = min(1, (self.done + 1e-3) / WARM_UP) * (0.01 + 0.495 * (1 + math.cos(math.pi * self.done)))
        for group in self.optimizer.param_groups:
            group["lr"] = self.schedule.learning_rate * rate
        loss = self.network.loss(as_tensor([crop.image for crop in crops], self.device), crops)
        if not torch.isfinite(loss):
            raise ModelError(t"Training diverged: the loss is not a number. Lower --learning-rate.")
        self.optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 10.0, foreach=True)
        self.optimizer.step()
        self.state.step += 1
        torch._foreach_lerp_(self._averaged, self._learnt, max(0.002, min(1.0, 20 / (self.state.step + 19))))
        return float(loss.detach())

    def _round(self, losses: list[float], held_out: list[Crop], rule: Rule) -> bool:
        """Validate, and say whether to go on."""
        state = self.state
        loss = float(np.mean(losses))
        entry = {"step": state.step, "seconds": state.seconds, "loss": loss}
        state.history.append(entry)
        if not held_out:
            log.info(t"Step {state.step}, {state.seconds:.0f} s: loss {loss:.3f}.")
            return True
        entry |= validate(self.average, held_out, rule)
        log.info(t"Step {state.step}, {state.seconds:.0f} s: loss {loss:.3f}, validation AP50 {entry['ap50']:.3f}.")
        fitness = np.array([entry["fitness"] for entry in state.history])
        kept = np.flatnonzero(fitness >= fitness.max() - AS_GOOD)[-1]
        if kept == len(fitness) - 1:
            state.best = copy.deepcopy(self.average.state_dict())
        if stop := 0 < self.schedule.patience <= len(fitness) - 1 - kept:
            log.info(t"Stopping early: validation has stayed below its best since step {state.history[kept]['step']}.")
        return not stop

    def fit(self, crops: Crops, held_out: list[Crop], rule: Rule, progress: Progress) -> Network:
        """The state that does best on `held_out`, or the last one if that is empty."""
        state, schedule, losses = self.state, self.schedule, []
        started = saved = time.monotonic()
        started -= state.seconds
        self.network.train()
        with closing(batches(crops, schedule.batch, schedule.seed, state.step, workers_for(self.device))) as feed:
            while self.done < 1:
                losses.append(self._step(batch := next(feed)))
                crops.note_mistakes(batch, self.network.false_scores)
                state.seconds = time.monotonic() - started
                progress(min(1.0, self.done))
                # A slow network gets fewer rounds, so that validation does not eat the budget.
                due = self.done * ROUNDS >= len(state.history) + 1 and len(losses) >= 10
                if due or self.done >= 1:
                    if not self._round(losses, held_out, rule):
                        break
                    losses = []
                if time.monotonic() - saved > SAVE_EVERY_S:
                    self._save()
                    saved = time.monotonic()
        self._save()
        if state.best is not None:
            self.average.load_state_dict(state.best)
        self.average.to("cpu", memory_format=torch.contiguous_format)
        return self.average
