"""The jobs that say how far to trust a model."""

from dataclasses import dataclass, replace
from typing import Annotated, TypedDict

from bathyscope.core.conventions import VECTOR_ENDINGS
from bathyscope.jobs.common import (
    CANDIDATES,
    DATASET,
    IMAGERY,
    LABEL_FIELD,
    MODEL,
    SEED,
    TABLE_CRS,
    LabelReading,
    ModelFacts,
    Overwriting,
    ReadingSettings,
    SearchSettings,
)
from bathyscope.jobs.spec import Advanced, Job, Option, Result, Written

JSON_FILE = Option("Figures", "Every figure, for programs.", "output", choices=(".json",))
REPORT_PAGE = Option("Report", "One page that needs nothing beside it.", "output", choices=(".html",))


@dataclass(frozen=True, kw_only=True)
class Matching:
    """What counts as a hit."""

    confidence: Annotated[
        float | None,
        Option(
            "Confidence",
            "The operating point; mAP and the sweep use every candidate. Default: the model's, or all of a layer.",
            minimum=0,
            maximum=1,
        ),
    ] = None
    iou: Annotated[
        float | None,
        Option("IoU of a hit", "The least overlap with the truth. Default: 0.5.", minimum=0.001, maximum=1),
    ] = None
    distance: Annotated[
        float | None,
        Advanced(
            "Distance of a hit",
            "Match by the distance of the centres: metres, or pixels for images with no scale.",
            minimum=0,
        ),
    ] = None
    loose: Annotated[bool, Advanced("Loose labels", "A hit is a centre inside the true box.")] = False


@dataclass(frozen=True, kw_only=True)
class Explaining(ModelFacts, Overwriting):
    """Which candidates are explained, and where the heat map goes."""

    candidates: Annotated[str, CANDIDATES]
    names: Annotated[
        str | None, Option("Names", "The candidates to explain, with commas between. Default: the most confident.")
    ] = None
    count: Annotated[int, Advanced("How many", "Where no names are given.", minimum=1, maximum=1000)] = 3
    model: Annotated[str | None, replace(MODEL, help="Default: the model that found them.", advanced=True)] = None
    imagery: Annotated[tuple[str, ...], IMAGERY] = ()
    seed: Annotated[int, SEED] = 0
    output: Annotated[
        str, Option("Heat map", "From 0 to 1, to lay over the imagery.", "output", choices=(".tif", ".tiff"))
    ]


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(SearchSettings, Matching, LabelReading, Overwriting):
    candidates: Annotated[
        str | None, replace(CANDIDATES, help="Any layer of candidates. Leave it out to run a model.")
    ] = None
    truth: Annotated[str, Option("Truth", "Boxes, polygons or points in any CRS, or labelled images.", "truth")]
    model: Annotated[str | None, replace(MODEL, help="A model to run on the imagery or the labelled images.")] = None
    imagery: Annotated[
        tuple[str, ...], replace(IMAGERY, help="What the model is run on, where the truth is a layer.", advanced=False)
    ] = ()
    baseline: Annotated[
        str | None, Advanced("Baseline", "Another model or layer of candidates, for a paired comparison.")
    ] = None
    label_field: Annotated[str | None, LABEL_FIELD] = None
    site_field: Annotated[
        str | None, Advanced("Site field", "Intervals draw whole sites. Default: site, or else map squares.")
    ] = None
    table_crs: Annotated[str | None, TABLE_CRS] = None
    seed: Annotated[int, SEED] = 0
    output: Annotated[
        str | None,
        Option(
            "Hits and errors", "Hits, false alarms and misses.", "output", choices=VECTOR_ENDINGS, layers=("outcomes",)
        ),
    ] = None
    report: Annotated[str | None, REPORT_PAGE] = None
    json: Annotated[str | None, JSON_FILE] = None


class OperatingPoint(TypedDict):
    """The counts and rates at one confidence. A rate that is undefined is None."""

    confidence: float
    tp: int
    fp: int
    fn: int
    precision: float | None
    recall: float | None
    f1: float | None


class MeanPrecision(TypedDict):
    map50: float | None
    map50_95: float | None


class Scores(OperatingPoint, MeanPrecision):
    pass


class ClassScores(Scores):
    truth: int


class Deviation(TypedDict):
    """How far the centres of the hits lie from the true ones."""

    unit: str
    count: int
    mean: float
    median: float
    rmse: float
    radius_95: float
    shift_east: float
    shift_north: float
    inside_pos_err: float | None


class ShapeErrors(TypedDict):
    """The median errors of oriented hits. Those of length and width are shares of the true size."""

    count: int
    length_share: float
    width_share: float
    axis_deg: float | None


class Confusion(TypedDict):
    labels: list[str]
    matrix: list[list[int]]


class Difference(TypedDict):
    value: float | None  # the baseline's
    difference: float | None
    interval: list[float] | None


class Figures(Scores):
    """What --json holds."""

    dev_mean_m: float | None
    hit: str
    best_f1: OperatingPoint
    deviation: Deviation | None
    shape_errors: ShapeErrors | None
    by_class: dict[str, ClassScores]
    by_size: dict[str, MeanPrecision]
    commonest: MeanPrecision
    sweep: list[OperatingPoint]
    confusion: Confusion
    sites: int
    intervals: dict[str, list[float] | None] | None
    cut_at: float | None
    map_is_lower_bound: bool
    baseline: dict[str, Difference] | None


class EvaluateResult(Result, Figures):
    output: str | None
    report: str | None
    json: str | None


EVALUATE = Job(
    "evaluate",
    "Evaluate against truth",
    "Compares candidates, or a model, with a layer of true objects or a set of labelled images.",
    EvaluateSettings,
    EvaluateResult,
    figures=("tp", "fp", "fn", "precision", "recall", "f1", "map50", "map50_95", "dev_mean_m"),
)


@dataclass(frozen=True, kw_only=True)
class StressSettings(SearchSettings, Matching, LabelReading, Overwriting):
    dataset: Annotated[tuple[str, ...], DATASET] = ()
    model: Annotated[str, MODEL]
    empty: Annotated[
        tuple[str, ...], Option("Empty imagery", "Rasters or folders that hold none of the objects.", "raster")
    ] = ()
    seed: Annotated[int, SEED] = 0
    report: Annotated[str | None, REPORT_PAGE] = None
    json: Annotated[str | None, JSON_FILE] = None


class LevelScores(Scores):
    visibility: dict[str, float]  # the share of the area in each grade


class FalseAlarms(TypedDict):
    images: int
    total: int
    mean: float
    median: float
    maximum: int
    share_affected: float
    per_km2: float | None
    by_image: dict[str, int]


class StressFigures(TypedDict):
    confidence: float
    levels: dict[str, LevelScores] | None
    false_alarms: FalseAlarms | None


class StressResult(Result, StressFigures):
    report: str | None
    json: str | None


STRESS = Job(
    "stress",
    "Stress-test a model",
    "Scores a model on labelled images at five levels of degradation, and counts its false alarms on empty imagery.",
    StressSettings,
    StressResult,
)


@dataclass(frozen=True, kw_only=True)
class QualitySettings(ReadingSettings, Overwriting):
    input: Annotated[tuple[str, ...], Option("Imagery", "Rasters or folders of images.", "raster", positional=True)]
    gsd: Annotated[
        float | None, Advanced("Pixel size to grade at (m)", "Default: the raster's own.", minimum=1e-06)
    ] = None
    output: Annotated[
        str, Option("Visibility", "The graded areas.", "output", choices=VECTOR_ENDINGS, layers=("coverage",))
    ]


class QualityResult(Written):
    clear: float
    fair: float
    poor: float
    severe: float
    unknown: float


QUALITY = Job(
    "quality",
    "Grade visibility",
    "Grades each part of the imagery as clear, fair, poor, severe or unknown. detect does so too, as it searches.",
    QualitySettings,
    QualityResult,
)


@dataclass(frozen=True, kw_only=True)
class ExplainSettings(Explaining):
    masks: Annotated[int, Advanced("Masks", "More give a steadier map.", minimum=50, maximum=100000)] = 5000


class DeletionCheck(TypedDict):
    """A candidate's score, and its mean as the hottest pixels are hidden and as random ones are."""

    name: str
    score: float
    salient_hidden: float
    random_hidden: float


class ExplainResult(Written):
    deletion: list[DeletionCheck]


EXPLAIN = Job(
    "explain",
    "Explain candidates",
    "Shows which pixels a model's score rests on, by hiding random parts of the picture (D-RISE).",
    ExplainSettings,
    ExplainResult,
)
