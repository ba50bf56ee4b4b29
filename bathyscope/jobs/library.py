"""The job that keeps the library of models."""

from dataclasses import dataclass
from typing import Annotated, NotRequired, TypedDict

from bathyscope.jobs.common import MASK, Overwriting
from bathyscope.jobs.spec import Advanced, Job, Option, Result


@dataclass(frozen=True, kw_only=True)
class ModelsSettings(Overwriting):
    input: Annotated[
        tuple[str, ...], Option("Imagery", "Puts the models that suit it first.", "raster", positional=True)
    ] = ()
    mask: Annotated[str | None, MASK] = None
    add: Annotated[str | None, Option("Model to add", "An ONNX file to copy into your library.", "file")] = None
    name: Annotated[str | None, Option("Name", "The name of the added model. Default: that of its file.")] = None
    remove: Annotated[str | None, Advanced("Model to delete", "The name of a model in your library.")] = None


class ModelEntry(TypedDict):
    """A model's card, in words."""

    name: str
    path: str
    own: bool  # False for a shipped model
    finds: str
    classes: list[str]
    imagery: str
    gsd_m: float | None
    scores: str
    limits: str
    credits: list[str]
    licence: str
    suits: NotRequired[bool]
    forecast: NotRequired[str]


class ModelsResult(Result):
    folder: str
    models: list[ModelEntry]


MODELS = Job(
    "models",
    "List or add models",
    "Lists the shipped models and those in your library, with what each finds. Given imagery, it puts the models "
    "that suit it first, and says what a search would take.",
    ModelsSettings,
    ModelsResult,
)
