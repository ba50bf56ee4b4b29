"""The jobs that draw side-scan recordings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from bathyscope.jobs.common import Overwriting, SonarSettings
from bathyscope.jobs.spec import Advanced, Job, Option, Written

POSITIONS_CRS = Advanced("CRS of the positions", "Needed where a recording holds eastings and northings.", "crs")


@dataclass(frozen=True, kw_only=True)
class MosaicSettings(SonarSettings, Overwriting):
    input: Annotated[
        tuple[str, ...],
        Option(
            "Recordings",
            "Humminbird DAT, SL2, SL3, JSF or XTF files, or a folder such as the sonar's card.",
            "raster",
            positional=True,
        ),
    ]
    gsd: Annotated[
        float | None, Option("Pixel size (m)", "Default: the spacing of the samples, at least 5 cm.", minimum=0.005)
    ] = None
    palette: Annotated[Literal["grey", "amber"], Option("Palette", "The colours. The pixel values are the same.")] = (
        "grey"
    )
    crs: Annotated[str | None, POSITIONS_CRS] = None
    output: Annotated[
        str,
        Option(
            "Mosaic", "The GeoTIFF. Its track goes beside it as NAME.track.gpkg.", "output", choices=(".tif", ".tiff")
        ),
    ]


class MosaicResult(Written):
    track: str
    gsd_m: float
    failed: list[str]


MOSAIC = Job(
    "mosaic",
    "Make a side-scan mosaic",
    "Draws side-scan recordings as one GeoTIFF, in which the better view wins each place, and writes their track.",
    MosaicSettings,
    MosaicResult,
)


@dataclass(frozen=True, kw_only=True)
class WaterfallSettings(SonarSettings, Overwriting):
    input: Annotated[str, Option("Recording", "A Humminbird DAT, SL2, SL3, JSF or XTF file.", "file", positional=True)]
    candidates: Annotated[
        str | None,
        Option("Candidates", "A result of detect. The recording is read with the settings of that search.", "result"),
    ] = None
    crs: Annotated[str | None, POSITIONS_CRS] = None
    output: Annotated[
        str,
        Option(
            "Waterfall",
            "The picture. The time and place of each row go beside it as NAME.json.",
            "output",
            choices=(".tif", ".tiff", ".png"),
        ),
    ]


class WaterfallResult(Written):
    index: str


WATERFALL = Job(
    "waterfall",
    "Draw a side-scan line as recorded",
    "Draws one recording as the sonar's screen shows it: a row for each ping, in slant range, with the water column.",
    WaterfallSettings,
    WaterfallResult,
)
