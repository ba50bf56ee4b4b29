"""Put a trained model in the user's library."""

from __future__ import annotations

import re
from itertools import count

from qgis.core import QgsProcessingFeedback

from ..plugin import engine, models
from ..plugin.declarations import JOBS, Job

MAX_NAME_LENGTH = 70


def writes_a_model(job: Job) -> bool:
    return any(parameter.name == "output" and ".onnx" in parameter.choices for parameter in job.parameters)


def add_to_library(file: str, wanted_name: str, feedback: QgsProcessingFeedback) -> None:
    """Under the nearest name that is allowed and free, so that no training is lost to a refusal at its end."""
    listed = engine.run(JOBS["models"], {}, feedback)[0]
    taken = {entry["name"].casefold() for entry in listed["models"]}
    stem = re.sub(r"[^\w -]+", "-", wanted_name)[:MAX_NAME_LENGTH].strip(" -") or "model"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    models.remember(engine.run(JOBS["models"], {"add": file, "name": name}, feedback)[0]["models"])
