"""The jobs around teaching a new object: start from nothing, sort candidates, and take counts and labels home."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from bathyscope.jobs.common import CANDIDATES, IMAGERY, Overwriting, ReadingSettings
from bathyscope.jobs.spec import Advanced, Job, Option, Result, Written

WEIGHTS = Advanced("Weights of DINOv2", "hub (88 MB, fetched once when first needed), or a folder or file.")
REVIEWED = replace(CANDIDATES, help="A reviewed result of detect or examples.")


@dataclass(frozen=True, kw_only=True)
class ExamplesSettings(ReadingSettings, Overwriting):
    input: Annotated[
        tuple[str, ...], Option("Imagery", "Rasters, photos, or folders of them.", "raster", positional=True)
    ]
    output: Annotated[
        str, Option("Examples", "The GeoPackage to draw in.", "output", choices=(".gpkg",), layers=("candidates",))
    ]


class ExamplesResult(Written):
    sources: dict[str, str]  # the file of each image, by the name that the field `source` gives it


EXAMPLES = Job(
    "examples",
    "Start drawing examples",
    "Writes a result with no candidates. Draw examples of a new object in it, and retrain makes a model from them.",
    ExamplesSettings,
    ExamplesResult,
)


@dataclass(frozen=True, kw_only=True)
class LikenessSettings:
    candidates: Annotated[str, CANDIDATES]
    like: Annotated[str, Option("Like", "The names of one or more candidates, with commas between.")]
    imagery: Annotated[tuple[str, ...], IMAGERY] = ()
    teacher: Annotated[str, WEIGHTS] = "hub"


class LikenessResult(Result):
    likeness: dict[str, float]  # from -1 to 1, by name, the most alike first


LIKENESS = Job(
    "likeness",
    "Sort by likeness",
    "Orders candidates by how like the chosen ones they look, so that a kind of false alarm can be rejected at once.",
    LikenessSettings,
    LikenessResult,
    extra="train",
)


@dataclass(frozen=True, kw_only=True)
class CountsSettings(Overwriting):
    candidates: Annotated[str, REVIEWED]
    image_gsd: Annotated[
        float | None,
        Option("Pixel size of plain images (m)", "One size for all that have no scale of their own.", minimum=1e-06),
    ] = None
    scales: Annotated[
        str | None,
        Option(
            "Table of photos",
            "A CSV with a row for each image, and its pixel_size_mm, width_m, area_m2 or altitude_m. Its other "
            "columns come along.",
            "file",
        ),
    ] = None
    fov: Annotated[
        float | None,
        Option(
            "Field of view (degrees)",
            "For altitudes: the camera's angle under water, along the longer side of a photo.",
            minimum=1,
            maximum=170,
        ),
    ] = None
    only_confirmed: Annotated[bool, Option("Only confirmed", "Leave out what has not been reviewed.")] = False
    output: Annotated[str, Option("Counts", "The table to write.", "output", choices=(".csv",))]


class CountsResult(Written):
    count: int


COUNTS = Job(
    "counts",
    "Count by image and class",
    "Counts what was not rejected in each image, with its area and the density where the scale is known.",
    CountsSettings,
    CountsResult,
    figures=("count",),
)


@dataclass(frozen=True, kw_only=True)
class LabelsSettings(Overwriting):
    candidates: Annotated[str, REVIEWED]
    format: Annotated[Literal["coco", "yolo"], Option("Format", "How the labels are written.")] = "coco"
    imagery: Annotated[tuple[str, ...], IMAGERY] = ()
    output: Annotated[str, Option("Dataset", "The folder to write.", "output_folder")]


class LabelsResult(Written):
    images: int
    labels: int


LABELS = Job(
    "labels",
    "Export reviewed labels",
    "Writes the confirmed and drawn boxes, with their images, as a COCO or YOLO dataset.",
    LabelsSettings,
    LabelsResult,
    figures=("images", "labels"),
)
