"""What the recipes share. Run one as: python models/recipes/NAME.py DATA_FOLDER"""

import argparse
import logging
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bathyscope.core.progress import quiet
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.inference.card import Card
from bathyscope.jobs import JOBS
from bathyscope.training.export import write_card
from bathyscope.training.pipeline import train
from bathyscope.training.recipe import Recipe

BACKBONE = "Backbone: MobileNetV4 weights from timm, by Ross Wightman (Apache-2.0)."
AALTONEN = "Side-scan frames and labels by Toni Aaltonen, 2023, github.com/tonaalt/sonar_human_dataset (MIT)."


@dataclass
class Kitchen:
    data: Path
    scratch: Path
    steps: int

    @property
    def model(self) -> Path:
        return self.scratch / "model.onnx"

    def generate(self, job: str, split: str = "train", /, **settings: Any) -> list[Sample]:
        """Each call gets a seed of its own. These backgrounds are known to hold no real object."""
        seed = len(list(self.scratch.iterdir()))
        JOBS[job]({"seed": seed, "output": self.scratch / str(seed), **settings})
        return [
            replace(sample, split=split, unchecked=False)
            for sample in read_datasets([self.scratch / str(seed)]).samples
        ]

    def train(self, samples: list[Sample], label: str, **settings: Any) -> Card:
        given = {"dataset": self.data, "output": self.model, "steps": self.steps, "patience": 0, **settings}
        return train(
            Dataset(samples, (label,)), Recipe.taken_from(JOBS["train"].settings(given)), self.model, quiet
        ).card


def cook(name: str, recipe: Callable[[Kitchen], Card], steps: int) -> None:
    parser = argparse.ArgumentParser(description=f"Rebuild {name}. docs/models.md lists the data.")
    parser.add_argument("data", type=Path, help="the folder that holds the public datasets")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / f"{name}.onnx")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bathyscope.training").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as scratch:
        kitchen = Kitchen(arguments.data, Path(scratch), arguments.steps)
        card = recipe(kitchen)
        pretrained = [BACKBONE] if card.training["network"] == "compact" else []
        write_card(kitchen.model, replace(card, credits=(*card.credits, *pretrained)))
        shutil.copyfile(kitchen.model, arguments.output)
    print(f"Threshold {card.threshold}, {card.accuracy}. Written to {arguments.output}")
