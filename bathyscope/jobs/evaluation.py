"""The jobs that say how far to trust a model."""

from dataclasses import replace

from .datasets import DATASET, LABEL_FIELD, LABEL_READING
from .detection import MODEL, MODEL_FACTS, READING, SEARCHING, TABLE_CRS, VECTOR_ENDINGS, Advanced
from .spec import OVERWRITE, SEED, Job, Parameter

CANDIDATES = Parameter("candidates", "result", "Candidates", "A result of detect.", required=True, positional=True)
IMAGERY = Advanced(
    "imagery",
    "raster",
    "Imagery",
    "The imagery of the candidates. Default: where it was when it was searched.",
    many=True,
)
MATCHING = (
    Parameter(
        "confidence", "float", "Confidence",
        "The operating point; mAP and the sweep use every candidate. Default: the model's, or all of a layer.",
        minimum=0, maximum=1,
    ),
    Parameter(
        "iou", "float", "IoU of a hit", "The least overlap with the truth. Default: 0.5.", minimum=0.001,
        maximum=1,
    ),
    Advanced(
        "distance", "float", "Distance of a hit",
        "Match by the distance of the centres: metres, or pixels for images with no scale.", minimum=0,
    ),
    Advanced("loose", "bool", "Loose labels", "A hit is a centre inside the true box.", default=False),
)  # fmt: skip
JSON = Parameter("json", "output", "Figures", "Every figure, for programs.", choices=(".json",))
REPORT = Parameter("report", "output", "Report", "One page that needs nothing beside it.", choices=(".html",))

EVALUATE = Job(
    "evaluate",
    "Evaluate against truth",
    "Compares candidates, or a model, with a layer of true objects or a set of labelled images.",
    "bathyscope.evaluation.job",
    (
        replace(CANDIDATES, required=False, help="Any layer of candidates. Leave it out to run a model."),
        Parameter(
            "truth", "truth", "Truth", "Boxes, polygons or points in any CRS, or labelled images.",
            required=True,
        ),
        replace(MODEL, required=False, help="A model to run on the imagery or the labelled images."),
        replace(IMAGERY, advanced=False, help="What the model is run on, where the truth is a layer."),
        *MATCHING,
        Advanced("baseline", "text", "Baseline", "Another model or layer of candidates, for a paired comparison."),
        LABEL_FIELD,
        Advanced("site_field", "text", "Site field", "Intervals draw whole sites. Default: site, or else map squares."),
        *LABEL_READING,
        *SEARCHING,
        TABLE_CRS,
        SEED,
        Parameter(
            "output", "output", "Hits and errors", "Hits, false alarms and misses.", choices=VECTOR_ENDINGS,
            layers=("outcomes",),
        ),
        REPORT,
        JSON,
        OVERWRITE,
    ),
    figures=("tp", "fp", "fn", "precision", "recall", "f1", "map50", "map50_95", "dev_mean_m"),
)  # fmt: skip

STRESS = Job(
    "stress",
    "Stress-test a model",
    "Scores a model on labelled images at five levels of degradation, and counts its false alarms on empty imagery.",
    "bathyscope.evaluation.stress",
    (
        replace(DATASET, required=False),
        MODEL,
        Parameter("empty", "raster", "Empty imagery", "Rasters or folders that hold none of the objects.", many=True),
        *MATCHING,
        *LABEL_READING,
        *SEARCHING,
        SEED,
        REPORT,
        JSON,
        OVERWRITE,
    ),
)

QUALITY = Job(
    "quality",
    "Grade visibility",
    "Grades each part of the imagery as clear, fair, poor, severe or unknown. detect does so too, as it searches.",
    "bathyscope.evaluation.quality",
    (
        Parameter(
            "input", "raster", "Imagery", "Rasters or folders of images.", required=True, positional=True,
            many=True,
        ),
        Advanced("gsd", "float", "Pixel size to grade at (m)", "Default: the raster's own.", minimum=1e-6),
        *READING,
        Parameter(
            "output", "output", "Visibility", "The graded areas.", required=True, choices=VECTOR_ENDINGS,
            layers=("coverage",),
        ),
        OVERWRITE,
    ),
)  # fmt: skip

EXPLAINING = (
    CANDIDATES,
    Parameter("names", "text", "Names", "The candidates to explain, with commas between. Default: the most confident."),
    Advanced("count", "int", "How many", "Where no names are given.", default=3, minimum=1, maximum=1000),
    replace(MODEL, required=False, advanced=True, help="Default: the model that found them."),
    IMAGERY,
    *MODEL_FACTS,
    SEED,
    Parameter(
        "output", "output", "Heat map", "From 0 to 1, to lay over the imagery.", required=True,
        choices=(".tif", ".tiff"),
    ),
    OVERWRITE,
)  # fmt: skip

EXPLAIN = Job(
    "explain",
    "Explain candidates",
    "Shows which pixels a model's score rests on, by hiding random parts of the picture (D-RISE).",
    "bathyscope.evaluation.drise",
    (
        *EXPLAINING,
        Advanced("masks", "int", "Masks", "More give a steadier map.", default=5000, minimum=50, maximum=1e5),
    ),
)
