"""The jobs that make datasets."""

from dataclasses import replace

from .detection import MASK, READING, TABLE_CRS, Advanced
from .spec import OVERWRITE, SEED, Job, Parameter

DATASET = Parameter(
    "dataset", "dataset", "Labelled images",
    "Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.", required=True, positional=True, many=True,
)  # fmt: skip
LABEL_READING = (
    Advanced(
        "unlabelled", "choice", "Images with no labels",
        "Leave them out with a warning, or take them as known to be empty.", default="skip", choices=("skip", "empty"),
    ),
    Advanced("point_size", "float", "Size of point labels (px)", "The side of a box around a point.", minimum=1),
)  # fmt: skip
LABEL_FIELD = Advanced("label_field", "text", "Class field", "The field that holds the class. Default: label.")
VALIDATION = Advanced(
    "validation", "float", "Share for validation", "Whole sites are held out, to about this share of the labels.",
    default=0.15, minimum=0, maximum=0.9,
)  # fmt: skip
TEST = replace(VALIDATION, name="test", label="Share for testing", default=0)
VISIBILITY = Advanced(
    "visibility", "float", "Least visible share", "A label of which less is in view is ignored there.",
    default=0.3, minimum=0.01, maximum=1,
)  # fmt: skip
WRITING = (
    Advanced("format", "choice", "Format", "How the labels are written.", default="yolo", choices=("yolo", "coco")),
    SEED,
    Parameter("output", "output_folder", "Dataset", "The folder to write.", required=True),
    OVERWRITE,
)

CHIPS = Job(
    "chips",
    "Cut training chips",
    "Cuts a raster into a dataset, with the labels of a layer, or around each position of an inventory.",
    "bathyscope.training.chips",
    (
        Parameter("input", "raster", "Imagery", "The raster to cut.", required=True, positional=True),
        Parameter("labels", "vector", "Labels", "Boxes, polygons or points, in any CRS."),
        Parameter("inventory", "vector", "Inventory", "In place of labels: positions to cut a chip around each."),
        replace(MASK, label="Labelled area", help="Where every object has been labelled. Default: the whole raster."),
        Parameter(
            "size", "int", "Chip size (px)", "Default: 640, or less for a small raster.", minimum=32, maximum=4096
        ),
        Advanced("point_size", "float", "Size of point labels (m)", "Or a field size_m in the layer.", minimum=1e-6),
        LABEL_FIELD,
        Advanced("overlap", "float", "Chip overlap", "As a share of a chip.", default=0.2, minimum=0, maximum=0.9),
        VISIBILITY,
        Advanced(
            "empty", "float", "Share of empty chips", "At most this share of the chips holds no label.",
            default=0.2, minimum=0, maximum=1,
        ),
        Advanced("gsd", "float", "Pixel size of the chips (m)", "Default: the raster's.", minimum=1e-6),
        *READING,
        TABLE_CRS,
        VALIDATION,
        TEST,
        *WRITING,
    ),
)  # fmt: skip

SPLIT = Job(
    "split",
    "Split or convert a dataset",
    "Splits labelled images by site, balanced by labels and strata, and writes them as YOLO or COCO with a manifest.",
    "bathyscope.datasets.job",
    (
        DATASET,
        replace(VALIDATION, advanced=False),
        replace(TEST, advanced=False),
        Advanced(
            "folds", "int", "Folds", "Write this many datasets, each with another part to test on.", minimum=2,
            maximum=20,
        ),
        *LABEL_READING,
        *WRITING,
    ),
)  # fmt: skip

SYNTHESIZE = Job(
    "synthesize",
    "Synthesize objects in imagery",
    "Pastes pictures of an object into your imagery, as they would look through water, and writes a dataset.",
    "bathyscope.training.synthesis.job",
    (
        Parameter(
            "input", "raster", "Imagery", "Rasters or folders of images, to paste into.",
            required=True, positional=True, many=True,
        ),
        Parameter(
            "picture", "picture", "Picture", "A PNG with transparency, or a built-in one: disc or hull.",
            required=True, many=True, choices=("disc", "hull"),
        ),
        Parameter(
            "size", "float", "Size of the object (m)", "Its longer side. Default: 1.1 for disc and 20 for hull.",
            minimum=1e-4, many=True,
        ),
        replace(MASK, help="Polygons in any CRS. Objects are pasted only inside them."),
        Advanced("count", "int", "Objects", "How many to paste.", default=2000, minimum=1, maximum=1e6),
        Advanced(
            "type", "choice", "Look",
            "A mix of opacity, blur, ripple and water colour; or 80% opaque (a), on a sandy patch (b), blurred (c).",
            default="mixed", choices=("mixed", "a", "b", "c"),
        ),
        Advanced("label", "text", "Class name", "Default: the name of each picture."),
        Advanced("chip", "int", "Chip size (px)", "The side of an image.", default=416, minimum=64, maximum=4096),
        Advanced("gsd", "float", "Pixel size of the chips (m)", "Default: from the object's size.", minimum=1e-6),
        *READING,
        TABLE_CRS,
        *WRITING,
    ),
)  # fmt: skip

SIMULATE = Job(
    "simulate",
    "Simulate side-scan sonar",
    "Renders people or wrecks, with their echoes and shadows, among rocks, timber and tyres, and writes a dataset.",
    "bathyscope.training.simulation.job",
    (
        Parameter("target", "choice", "Target", "What is labelled.", default="wreck", choices=("wreck", "person")),
        Parameter("count", "int", "Frames", "How many to render.", default=200, minimum=1, maximum=1e6),
        Parameter(
            "view", "choice", "View",
            "Port and starboard with the water column, single contacts, or one GeoTIFF with its truth.",
            default="waterfall", choices=("waterfall", "close-up", "mosaic"),
        ),
        Parameter(
            "background", "dataset", "Real seabed", "Waterfalls to render into, with the track down the middle.",
            many=True,
        ),
        Advanced(
            "bed", "choice", "Bed", "The kind of bottom.", default="any",
            choices=("any", "sand", "ripples", "mud", "rock")
        ),
        Advanced("length", "float", "Typical length (m)", "Default: 1.7 for a person and 9 for a wreck.", minimum=0.1),
        Advanced("gsd", "float", "Pixel size (m)", "Default: from the typical length.", minimum=1e-4),
        Advanced("size", "int", "Frame size (px)", "The side of a frame.", default=512, minimum=128, maximum=4096),
        Advanced(
            "clipping", "bool", "Dynamic clipping", "Halve the brightness above 100, to soften echoes.",
            default=False,
        ),
        Advanced("origin", "point", "Corner of the mosaic", "Longitude,latitude.", default=(19.5, 55.5)),
        *WRITING,
    ),
)  # fmt: skip
