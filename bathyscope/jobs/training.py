"""The jobs that make models."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypedDict

from bathyscope.jobs.common import (
    DATASET,
    DEVICE,
    IMAGERY,
    SEED,
    VALIDATION,
    VISIBILITY,
    ImageSettings,
    LabelReading,
    Overwriting,
)
from bathyscope.jobs.evaluation import Explaining
from bathyscope.jobs.spec import Advanced, Job, Option, Written
from bathyscope.jobs.teaching import REVIEWED, WEIGHTS

AUGMENTATION = Advanced(
    "Augmentation",
    "One policy, or several joined with +: none, default, overhead, aerial, terrain, generic, water, both, sonar, "
    "sonar-long, benthic-spatial, benthic-pixel, benthic, partial, full, few-boxes.",
)
MINUTES = Option("Minutes", "The time that the run may take.", minimum=0.05, maximum=100000.0)
STEPS = Advanced("Steps", "Train this many steps, however long they take.", minimum=1)
TEACHER = Advanced(
    "Weights of the teacher",
    "DINOv2, which learns from few boxes: hub (88 MB, fetched once), a folder or file, or none.",
)
NAME = Option("Name in the library", "Keeps the model under this name, by which every job then knows it.")
NEW_MODEL = Option("Model", "The ONNX file to write.", "output", choices=(".onnx",))


@dataclass(frozen=True, kw_only=True)
class FramingSettings(ImageSettings):
    """How images become the crops that a network sees."""

    preprocess: Annotated[
        Literal["none", "clahe", "otsu", "even", "learned"] | None,
        Advanced("Preprocessing", "It travels with the model. Default: none."),
    ] = None
    colour: Annotated[
        Literal["auto", "grey", "colour"], Advanced("Colour", "Choose grey for sonar in a false-colour palette.")
    ] = "auto"
    gsd: Annotated[
        float | None, Advanced("Pixel size of the model (m)", "Default: from the size of the objects.", minimum=1e-06)
    ] = None
    scale: Annotated[
        float | None,
        Advanced(
            "Enlargement",
            "Images are resampled by this factor. Default: from the size of the objects.",
            minimum=0.01,
            maximum=8,
        ),
    ] = None
    crop: Annotated[
        int | None, Advanced("Crop size (px)", "Default: from the size of the objects.", minimum=64, maximum=2048)
    ] = None
    visibility: Annotated[float, VISIBILITY] = 0.3


@dataclass(frozen=True, kw_only=True)
class GradcamSettings(Explaining):
    pass


GRADCAM = Job(
    "gradcam",
    "Explain by gradients",
    "Shows where a convolutional network that Bathyscope trained looks (Grad-CAM).",
    GradcamSettings,
    Written,
    extra="train",
)


@dataclass(frozen=True, kw_only=True)
class AugmentSettings(FramingSettings, LabelReading, Overwriting):
    dataset: Annotated[tuple[str, ...], DATASET]
    augment: Annotated[str, replace(AUGMENTATION, advanced=False)] = "default"
    seed: Annotated[int, SEED] = 0
    output: Annotated[str, Option("Contact sheet", "The picture to write.", "output", choices=(".png", ".jpg"))]


AUGMENT = Job(
    "augment",
    "Preview an augmentation",
    "Writes a contact sheet of the crops that training would show a network.",
    AugmentSettings,
    Written,
)


@dataclass(frozen=True, kw_only=True)
class TrainSettings(FramingSettings, LabelReading, Overwriting):
    dataset: Annotated[tuple[str, ...], DATASET]
    partial: Annotated[
        bool, Option("Not every object is boxed", "Look-alikes that have no box are not learnt as background.")
    ] = False
    survey: Annotated[
        tuple[str, ...],
        Option("Imagery with no labels", "More of the same kind of imagery, to learn from too.", "raster"),
    ] = ()
    minutes: Annotated[float, MINUTES] = 10
    start: Annotated[
        str | None, Option("Start from", "An earlier result or a shipped model, to go on training.", "model")
    ] = None
    network: Annotated[
        str | None,
        Advanced(
            "Network",
            "compact (the default), compact-light, csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics "
            "detector, as in yolo11n.",
        ),
    ] = None
    pretrained: Annotated[str, Advanced("Pretrained weights", "hub, none, or a folder or file.")] = "hub"
    teacher: Annotated[str, TEACHER] = "hub"
    augment: Annotated[str, AUGMENTATION] = "default"
    validation: Annotated[float, VALIDATION] = 0.15
    steps: Annotated[int | None, STEPS] = None
    batch: Annotated[int | None, Advanced("Batch size", "Default: the network's.", minimum=2, maximum=1024)] = None
    learning_rate: Annotated[
        float | None, Advanced("Learning rate", "Default: the network's.", minimum=1e-08, maximum=1)
    ] = None
    patience: Annotated[
        int, Advanced("Patience", "Stop after this many of the ten validations fall short; 0 never stops.", minimum=0)
    ] = 4
    device: Annotated[Literal["auto", "cpu", "gpu"], DEVICE] = "auto"
    seed: Annotated[int, SEED] = 0
    name: Annotated[str | None, NAME] = None
    output: Annotated[str | None, NEW_MODEL] = None


class TrainResult(Written):
    """The figures are None where too few objects could be held out."""

    report: str
    threshold: float
    measured_on: str
    hit: str
    map50: float | None
    map50_95: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    start_map50: float | None  # of the model that it started from, on the same images
    start_f1: float | None
    kept_start: bool  # that model was better, and is the one that was written
    warnings: list[str]


TRAIN = Job(
    "train",
    "Train a model",
    "Trains a detector on labelled images, and writes an ONNX model that detects with no further settings.",
    TrainSettings,
    TrainResult,
    extra="train",
    figures=("map50", "f1", "threshold"),
)


@dataclass(frozen=True, kw_only=True)
class RetrainSettings(Overwriting):
    candidates: Annotated[str, REVIEWED]
    minutes: Annotated[float, MINUTES] = 2
    model: Annotated[str | None, Advanced("Start from", "Default: the model that found them.", "model")] = None
    dataset: Annotated[
        tuple[str, ...], replace(DATASET, help="More labelled images to train on.", advanced=True, positional=False)
    ] = ()
    imagery: Annotated[tuple[str, ...], IMAGERY] = ()
    teacher: Annotated[str, WEIGHTS] = "hub"
    steps: Annotated[int | None, STEPS] = None
    seed: Annotated[int, SEED] = 0
    name: Annotated[str | None, NAME] = None
    output: Annotated[str | None, NEW_MODEL] = None


RETRAIN = Job(
    "retrain",
    "Train on my review",
    "Trains a model further: confirmed and added objects are labels, rejected ones are hard negatives, and the rest "
    "are ignored. The old model is kept unless the new one is better. With no model, it learns from drawn examples.",
    RetrainSettings,
    TrainResult,
    extra="train",
)


@dataclass(frozen=True, kw_only=True)
class StudySettings:
    study: Annotated[str, Option("Study file", "The values to try, with seeds and folds.", "file", positional=True)]
    data: Annotated[
        str | None, Option("Data folder", "The paths in the file start here. Default: the file's folder.", "folder")
    ] = None
    output: Annotated[str, Option("Folder", "For the models and the tables.", "output_folder")]


class VariantScore(TypedDict):
    map50: float | None
    interval: list[float] | None
    seed_deviation: float | None
    difference: float | None  # from the first variant
    difference_interval: list[float] | None
    map50_95: float | None
    f1: float | None
    settings: dict[str, dict[str, object]]


class StudyResult(Written):
    report: str
    results: dict[str, VariantScore]


STUDY = Job(
    "study",
    "Run a study",
    "Trains and scores every combination of the settings in a TOML file, and compares them. Run it again to resume.",
    StudySettings,
    StudyResult,
    extra="train",
)
