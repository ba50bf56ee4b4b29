"""What the recipes share. Run one as: python models/recipes/NAME.py DATA_FOLDER"""

import argparse
import logging
import math
import os
import tempfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from shutil import copyfile
from typing import Any, NamedTuple

import cv2
import split

from bathyscope.core.pictures import save
from bathyscope.core.progress import quiet
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.inference import runtimes
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.jobs import JOBS
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.training import loop
from bathyscope.training.export import write_card
from bathyscope.training.pipeline import train
from bathyscope.training.recipe import Recipe

BACKBONE = "Backbone: MobileNetV4 weights from timm, by Ross Wightman (Apache-2.0)."
AALTONEN = "Side-scan frames and labels by Toni Aaltonen, 2023, github.com/tonaalt/sonar_human_dataset (MIT)."
BUSCOMBE = "A river recording by Daniel Buscombe, USGS, github.com/dbuscombe-usgs/PyHum (public domain)."
CARBONNEAU = "River photos by Carbonneau and Dietrich, github.com/geojames/CNN-Supervised-Classification (MIT)."


ON_SIMULATED_WRECKS = {"measured_on": "simulated wrecks", "hit": "IoU at least 0.5"}
AT_ONCE = 100  # frames that one process simulates

type Frames = Callable[[Workshop, float], list[Sample]]  # takes a factor on the number of frames


class Round(NamedTuple):
    amount: float
    steps: int
    learning_rate: float | None


def _use_one_core() -> None:
    os.environ["BATHYSCOPE_THREADS"] = "1"
    cv2.setNumThreads(1)


def _generated(job: str, scratch: Path, settings: dict[str, Any]) -> list[Sample]:
    folder = scratch / f"{job}-{zlib.crc32(repr(settings).encode()):08x}"
    if not folder.exists():
        JOBS[job]({"output": folder, **settings})
    return read_datasets([folder]).samples


@dataclass
class Workshop:
    """Makes datasets and models in a scratch folder. What is already there is kept, so a stopped run goes on."""

    data: Path
    scratch: Path
    effort: float = 1.0  # a factor on the frames and the steps of training
    model: Path | None = None  # the last one trained
    generated: int = 0

    def generate(self, job: str, part: str = "train", /, *, count: int, **settings: Any) -> list[Sample]:
        """Each call gets seeds of its own. These backgrounds are known to hold no real object."""
        counts = [min(AT_ONCE, count - first) for first in range(0, count, AT_ONCE)] if job == "simulate" else [count]
        orders = [{"seed": self.generated + n, "count": one, **settings} for n, one in enumerate(counts, 1)]
        self.generated += len(orders)
        with ProcessPoolExecutor(runtimes.cores(), initializer=_use_one_core) as pool:
            made = pool.map(partial(_generated, job, self.scratch), orders)
            return [replace(sample, split=part, unchecked=False) for samples in made for sample in samples]

    def simulate(
        self, count: float, length_px: int, fineness: float, gsd_m: float, part: str = "train", **settings: Any
    ) -> list[Sample]:
        """Targets of about `length_px` for a model with this pixel size, rendered `fineness` times finer."""
        return self.generate(
            "simulate", part, count=math.ceil(count), length=length_px * gsd_m, gsd=gsd_m / fineness, **settings
        )

    def river(self, pixel_m: float) -> Path:
        """The part of the Humminbird recording that may be trained on, as a search draws it."""
        path = self.scratch / f"river-{pixel_m}.png"
        if not path.exists():
            with open_source(self.data / split.RIVER, Reading(1, model_gsd_m=pixel_m)) as source:
                width, height = source.size
                top, bottom = (int(share * height) for share in split.STRETCHES[split.RIVER]["train"])
                save(path, source.read((0, top, width, bottom)).values)
        return path

    def train(
        self, name: str, frames: Frames, classes: tuple[str, ...], rounds: Sequence[Round], **choices: Any
    ) -> Card:
        """Each round has fresh frames, and starts from the model of the round before."""
        for number, (amount, steps, learning_rate) in enumerate(rounds):
            path, draft = self.scratch / f"{name}-{number}.onnx", self.scratch / f"{name}-draft.onnx"
            if not path.exists():
                self.generated = 10_000 * number
                recipe = Recipe(
                    steps=max(1, round(steps * self.effort)),
                    learning_rate=learning_rate,
                    patience=0,
                    keep_better=False,
                    start=str(self.model) if self.model else None,
                    seed=number,
                    **choices,
                )
                train(Dataset(frames(self, amount * self.effort), classes), recipe, draft, quiet)
                draft.rename(path)
            self.model = path
        return Model(str(self.model)).card


def times[T](amount: float, items: list[T]) -> list[T]:
    """Real pictures are repeated, to keep their share as the simulated frames grow in number."""
    return items * max(1, round(amount))


def unlabelled(paths: Iterable[Path], gsd_m: float, scales: tuple[float, ...]) -> list[Sample]:
    """Pictures with no object in them, at each of these scales, for a model with this pixel size."""
    return [Sample(path, (), path.stem, "train", gsd_m=gsd_m * scale) for path in paths for scale in scales]


def build(name: str, recipe: Callable[[Workshop], Card]) -> None:
    parser = argparse.ArgumentParser(description=f"Rebuild {name}. docs/models.md lists the data.")
    parser.add_argument("data", type=Path, help="the folder that holds the public datasets")
    parser.add_argument("--start", type=Path, help="a model to start from, in place of ImageNet's weights")
    parser.add_argument("--effort", type=float, default=1.0, help="a factor on the frames and the steps")
    parser.add_argument("--scratch", type=Path, help="a folder to work in and keep, so that a stopped run goes on")
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / f"{name}.onnx")
    arguments = parser.parse_args()
    loop.AS_GOOD = 1.0  # keep the last state: a round is too short to overfit, and validation is noisier than it gains
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bathyscope.training").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as temporary:
        workshop = Workshop(arguments.data, arguments.scratch or Path(temporary), arguments.effort, arguments.start)
        workshop.scratch.mkdir(parents=True, exist_ok=True)
        card = recipe(workshop)
        pretrained = [BACKBONE] if card.training["network"] == "compact" else []
        copyfile(str(workshop.model), arguments.output)
    write_card(arguments.output, replace(card, credits=(*card.credits, *pretrained)))
    print(f"Threshold {card.threshold}, {card.accuracy}. Written to {arguments.output}")
