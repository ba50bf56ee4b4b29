"""Train CSC-YOLO and YOLOv8n on the same simulated wrecks, and score both on the real ones.

python models/recipes/compare_yolo.py DATA_FOLDER [--effort 10]
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import score
import split
from common import Round, Workshop

from bathyscope.datasets.sample import Sample
from bathyscope.evaluation.matching import Rule
from bathyscope.inference.model import Model
from bathyscope.search.survey import without_search_log

GSD_M, LEVELS = 0.2, (0.25, 0.18, 0.125)
ROUNDS = (Round(1, 800, None),)
CHOICES = {"pretrained": "none", "augment": "sonar-long", "colour": "grey", "gsd": GSD_M, "crop": 128}


def _frames(workshop: Workshop, amount: float) -> list[Sample]:
    training = workshop.simulate(amount * 1000, 60, 1, GSD_M, view="close-up")
    return training + workshop.simulate(40, 60, 1, GSD_M, "val", view="close-up")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public datasets")
    parser.add_argument("--effort", type=float, default=1.0, help="a factor on the frames and the steps")
    arguments = parser.parse_args()
    pictures = split.targets(arguments.data, "wreck", "test")
    with tempfile.TemporaryDirectory() as scratch, without_search_log():
        for network in ("yolov8n", "csc-yolo"):
            workshop = Workshop(arguments.data, Path(scratch), arguments.effort)
            card = workshop.train(network, _frames, ("wreck",), ROUNDS, network=network, **CHOICES)
            model = Model(str(workshop.model))
            model.card = replace(card, scale=1, unscaled_levels=LEVELS)
            print(f"{network}, simulated: AP {card.accuracy['map50']}")
            print(f"{network}, real: {score.precision_on(pictures, model, Rule('iou', 0.5))}", flush=True)


if __name__ == "__main__":
    main()
