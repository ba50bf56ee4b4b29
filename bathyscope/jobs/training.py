"""The jobs that make models."""

from dataclasses import replace

from .datasets import DATASET, LABEL_READING, VALIDATION, VISIBILITY
from .detection import DEVICE, READING, Advanced
from .evaluation import CANDIDATES, EXPLAINING, IMAGERY
from .spec import OVERWRITE, SEED, Job, Parameter

AUGMENTATION = Advanced(
    "augment", "text", "Augmentation",
    "One policy, or several joined with +: none, default, overhead, generic, water, both, sonar, sonar-long, "
    "benthic-spatial, benthic-pixel, benthic, partial, full.", default="default",
)  # fmt: skip
FRAMING = (
    Advanced(
        "preprocess", "choice", "Preprocessing", "It travels with the model. Default: none.",
        choices=("none", "clahe", "otsu", "learned"),
    ),
    Advanced(
        "colour", "choice", "Colour", "Choose grey for sonar in a false-colour palette.",
        default="auto", choices=("auto", "grey", "colour"),
    ),
    *READING[1:],
    Advanced("gsd", "float", "Pixel size of the model (m)", "Default: from the size of the objects.", minimum=1e-6),
    Advanced(
        "scale", "float", "Enlargement", "Images are resampled by this factor. Default: from the size of the objects.",
        minimum=0.01, maximum=8,
    ),
    Advanced("crop", "int", "Crop size (px)", "Default: from the size of the objects.", minimum=64, maximum=2048),
    VISIBILITY,
)  # fmt: skip
MINUTES = Parameter(
    "minutes", "float", "Minutes", "The time that the run may take.", default=10, minimum=0.05, maximum=1e5
)
STEPS = Advanced("steps", "int", "Steps", "Train this many steps, however long they take.", minimum=1)
NEW_MODEL = Parameter("output", "output", "Model", "The ONNX file to write.", required=True, choices=(".onnx",))

TRAIN = Job(
    "train",
    "Train a model",
    "Trains a detector on labelled images, and writes an ONNX model that detects with no further settings.",
    "bathyscope.training.job",
    (
        DATASET,
        MINUTES,
        Parameter("start", "model", "Start from", "An earlier result or a shipped model, to go on training."),
        Advanced(
            "network", "text", "Network",
            "compact (the default), compact-light, csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics "
            "detector, as in yolo11n.",
        ),
        Advanced("pretrained", "text", "Pretrained weights", "hub, none, or a folder or file.", default="hub"),
        AUGMENTATION,
        *FRAMING,
        VALIDATION,
        *LABEL_READING,
        STEPS,
        Advanced("batch", "int", "Batch size", "Default: the network's.", minimum=2, maximum=1024),
        Advanced("learning_rate", "float", "Learning rate", "Default: the network's.", minimum=1e-8, maximum=1),
        Advanced(
            "patience", "int", "Patience", "Stop after this many of the ten validations fall short; 0 never stops.",
            default=4, minimum=0,
        ),
        DEVICE,
        SEED,
        NEW_MODEL,
        OVERWRITE,
    ),
    figures=("map50", "f1", "threshold"),
    extra="train",
)  # fmt: skip

RETRAIN = Job(
    "retrain",
    "Train on my review",
    "Trains a model further: confirmed and added objects are labels, rejected ones are hard negatives, "
    "and the rest are ignored.",
    "bathyscope.training.retrain",
    (
        replace(CANDIDATES, help="A reviewed result of detect."),
        replace(MINUTES, default=2),
        Advanced("model", "model", "Start from", "Default: the model that found them."),
        replace(DATASET, required=False, positional=False, advanced=True, help="More labelled images to train on."),
        IMAGERY,
        STEPS,
        SEED,
        NEW_MODEL,
        OVERWRITE,
    ),
    extra="train",
)

AUGMENT = Job(
    "augment",
    "Preview an augmentation",
    "Writes a contact sheet of the crops that training would show a network.",
    "bathyscope.training.preview",
    (
        DATASET,
        replace(AUGMENTATION, advanced=False),
        *FRAMING,
        *LABEL_READING,
        SEED,
        Parameter(
            "output", "output", "Contact sheet", "The picture to write.", required=True, choices=(".png", ".jpg")
        ),
        OVERWRITE,
    ),
)

GRADCAM = Job(
    "gradcam",
    "Explain by gradients",
    "Shows where a convolutional network that Bathyscope trained looks (Grad-CAM).",
    "bathyscope.training.gradcam",
    EXPLAINING,
    extra="train",
)

STUDY = Job(
    "study",
    "Run a study",
    "Trains and scores every combination of the settings in a TOML file, and compares them. Run it again to resume.",
    "bathyscope.training.study.job",
    (
        Parameter(
            "study", "file", "Study file", "The values to try, with seeds and folds.", required=True,
            positional=True,
        ),
        Parameter("data", "folder", "Data folder", "The paths in the file start here. Default: the file's folder."),
        Parameter("output", "output_folder", "Folder", "For the models and the tables.", required=True),
    ),
    extra="train",
)  # fmt: skip
