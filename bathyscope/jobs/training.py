"""The jobs that make datasets and models."""

from .detection import READING, Advanced
from .spec import OVERWRITE, SEED, Job, Parameter

CRS, BANDS, IMAGE_GSD = READING

DATASET = Parameter(
    "dataset", "dataset", "Labelled images",
    "Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.", required=True, positional=True, many=True,
)  # fmt: skip

LABEL_READING = (
    Advanced(
        "unlabelled", "choice", "Images with no labels",
        "Leave them out with a warning, or take them as known to be empty.", default="skip", choices=("skip", "empty"),
    ),
    Advanced("point_size", "float", "Size of point labels (px)", "The side of the box around a BIIGLE point.", minimum=1),
)  # fmt: skip

VALIDATION = Advanced(
    "validation", "float", "Share for validation", "Whole sites are held out, to about this share of the labels.",
    default=0.15, minimum=0, maximum=0.9,
)  # fmt: skip

AUGMENT = Advanced(
    "augment", "text", "Augmentation",
    "One policy, or several joined with +: none, default, overhead, generic, water, sonar, benthic-spatial, "
    "benthic-pixel, benthic, partial, full.", default="default",
)  # fmt: skip

TRAIN = Job(
    "train",
    "Train a model",
    "Trains a detector on labelled images, and writes an ONNX model that detects with no further settings.",
    "bathyscope.training.job",
    (
        DATASET,
        Parameter("minutes", "float", "Minutes", "The time that the run may take.", default=10, minimum=0.05, maximum=1e5),
        Parameter("start", "model", "Start from", "An earlier result or a shipped model, to go on training."),
        Advanced(
            "network", "text", "Network",
            "compact (the default), csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics detector such as yolo11n.",
        ),
        Advanced(
            "pretrained", "text", "Pretrained weights", "From the network's hub, none, or a folder or file.", default="hub"
        ),
        AUGMENT,
        Advanced(
            "preprocess", "choice", "Preprocessing", "It travels with the model. Default: none.",
            choices=("none", "clahe", "otsu", "learned"),
        ),
        Advanced(
            "colour", "choice", "Colour", "Choose grey for sonar in a false-colour palette.",
            default="auto", choices=("auto", "grey", "colour"),
        ),
        BANDS,
        IMAGE_GSD,
        Advanced("gsd", "float", "Pixel size of the model (m)", "Default: from the size of the objects.", minimum=1e-6),
        Advanced(
            "scale", "float", "Enlargement", "Images are resampled by this factor. Default: from the size of the objects.",
            minimum=0.01, maximum=8,
        ),
        Advanced("crop", "int", "Crop size (px)", "Default: from the size of the objects.", minimum=64, maximum=2048),
        Advanced(
            "visibility", "float", "Least visible share", "A label of which less is inside a crop is ignored there.",
            default=0.3, minimum=0.01, maximum=1,
        ),
        VALIDATION,
        *LABEL_READING,
        Advanced("steps", "int", "Steps", "Train this many steps, however long they take.", minimum=1),
        Advanced("batch", "int", "Batch size", "Default: the network's.", minimum=2, maximum=1024),
        Advanced("learning_rate", "float", "Learning rate", "Default: the network's.", minimum=1e-8, maximum=1),
        Advanced(
            "patience", "int", "Patience", "Stop after this many of the ten validations fall below the best; 0 never stops.",
            default=4, minimum=0,
        ),
        Advanced("device", "choice", "Device", "With auto, a GPU is used if there is one.", default="auto", choices=("auto", "cpu", "gpu")),
        SEED,
        Parameter("output", "output", "Model", "The ONNX file to write.", required=True, choices=(".onnx",)),
        OVERWRITE,
    ),
    extra="train",
)  # fmt: skip
