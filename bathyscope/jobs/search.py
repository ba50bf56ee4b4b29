"""The jobs that read imagery and search it."""

from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired

from bathyscope.core.conventions import VECTOR_ENDINGS
from bathyscope.jobs.common import (
    MASK,
    MODEL,
    TABLE_CRS,
    ModelFacts,
    Overwriting,
    ReadingSettings,
    SearchSettings,
    SonarSettings,
)
from bathyscope.jobs.spec import Advanced, Job, Option, Result, Written


@dataclass(frozen=True, kw_only=True)
class DetectSettings(SearchSettings, SonarSettings, Overwriting):
    input: Annotated[
        tuple[str, ...],
        Option("Imagery", "Rasters, side-scan recordings, or folders of either.", "raster", positional=True),
    ]
    model: Annotated[str, MODEL]
    mask: Annotated[str | None, MASK] = None
    reference: Annotated[
        str | None,
        Option(
            "Known objects",
            "Surveyed points or charted objects. Each is matched to at most one candidate, to give its deviation.",
            "vector",
        ),
    ] = None
    confidence: Annotated[
        float | None,
        Advanced("Lowest confidence", "Weaker candidates are left out. Default: the model's.", minimum=0, maximum=1),
    ] = None
    earlier: Annotated[
        str | None,
        Advanced(
            "Earlier result",
            "A result of another date. Where both saw the place, each object is marked as new, still there or gone.",
            "result",
        ),
    ] = None
    extent: Annotated[
        tuple[float, float, float, float] | None,
        Advanced("Extent", "Search only this rectangle: xmin,ymin,xmax,ymax.", "extent"),
    ] = None
    extent_crs: Annotated[str | None, Advanced("CRS of the extent", "Default: that of the first input.", "crs")] = None
    accuracy: Annotated[
        float | None,
        Option(
            "Accuracy of the imagery (m)",
            "The 95% radius of the imagery's own position error, which is part of pos_err_m. "
            "Default: what the file records, or else a cautious figure for its kind.",
            minimum=0,
        ),
    ] = None
    match_radius: Annotated[
        float | None,
        Advanced(
            "Radius for known objects (m)",
            "How far a known object may lie from its candidate. "
            "Default: the candidate's length (at least 2 m) plus its pos_err_m.",
            minimum=0,
        ),
    ] = None
    table_crs: Annotated[str | None, TABLE_CRS] = None
    pass_distance: Annotated[
        float | None,
        Advanced(
            "Distance between passes (m)",
            "Candidates from different inputs within this distance are one object; 0 keeps them apart. Default: what "
            "their pos_err_m and their size allow.",
            minimum=0,
        ),
    ] = None
    min_passes: Annotated[
        int, Advanced("Fewest passes", "Keep only the objects that this many inputs show.", minimum=1)
    ] = 1
    geometry: Annotated[
        Literal["box", "point"], Advanced("Geometry", "Write each candidate as its outline or as its centre.")
    ] = "box"
    output: Annotated[
        str,
        Option(
            "Candidates",
            "The result. A GeoPackage holds the coverage and the style too.",
            "output",
            choices=VECTOR_ENDINGS,
            layers=("candidates",),
        ),
    ]
    coverage: Annotated[
        str | None,
        Advanced(
            "Area searched",
            "A file of its own for the coverage.",
            "output",
            choices=VECTOR_ENDINGS,
            layers=("coverage",),
        ),
    ] = None
    counts: Annotated[
        str | None, Advanced("Counts", "A table of counts by image and class.", "output", choices=(".csv",))
    ] = None


class DetectResult(Written):
    coverage: str
    count: int  # without those that were rejected in review
    rejected: int
    area_km2: float | None
    dev_mean_m: float | None
    device: str
    failed: list[str]
    pictures: list[str]
    track: NotRequired[str]
    gone: NotRequired[str]
    source_on_show: NotRequired[str]


DETECT = Job(
    "detect",
    "Detect objects",
    "Searches imagery with a model. Writes the candidates, with their positions and uncertainty, and the area that "
    "was searched.",
    DetectSettings,
    DetectResult,
    figures=("count", "area_km2", "dev_mean_m"),
)


@dataclass(frozen=True, kw_only=True)
class InspectSettings(ReadingSettings, ModelFacts):
    input: Annotated[str | None, Option("Imagery", "A raster, or a model.", "raster", positional=True)] = None
    model: Annotated[str | None, MODEL] = None


class InspectResult(Result, total=False):
    model: dict[str, object]
    raster: dict[str, object]
    search: dict[str, object]


INSPECT = Job(
    "inspect",
    "Inspect a model or raster",
    "Shows how a model or a raster will be read, without searching anything.",
    InspectSettings,
    InspectResult,
)
