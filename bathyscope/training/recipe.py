"""The choices that decide how a model is trained. They have the names and defaults of the settings of `train`."""

from dataclasses import dataclass, fields
from typing import Self


@dataclass(frozen=True, kw_only=True)
class FramingChoices:
    """How images become crops. What is None is chosen from the dataset, or taken from the model to start from."""

    preprocess: str | None = None
    colour: str = "auto"
    bands: str | None = None
    image_gsd: float | None = None  # the pixel size of images that do not state their own
    gsd: float | None = None  # the pixel size that the network works at
    scale: float | None = None
    crop: int | None = None
    visibility: float = 0.3

    @classmethod
    def taken_from(cls, settings: object) -> Self:
        """From a job's settings, which have most of these fields among others."""
        names = [field.name for field in fields(cls) if hasattr(settings, field.name)]
        return cls(**{name: getattr(settings, name) for name in names})


@dataclass(frozen=True, kw_only=True)
class Recipe(FramingChoices):
    start: str | None = None  # a model's name or file
    keep_better: bool = True  # write that model again if the new one validates worse
    second_look: bool = False  # its card asks for one
    network: str | None = None
    pretrained: str = "hub"
    teacher: str = "hub"
    augment: str = "default"
    minutes: float = 10
    steps: int | None = None  # takes the place of the minutes, and makes the run repeatable
    batch: int | None = None
    learning_rate: float | None = None
    patience: int = 4
    device: str = "auto"
    seed: int = 0
