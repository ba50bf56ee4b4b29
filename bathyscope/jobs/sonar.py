"""The job that draws side-scan recordings."""

from dataclasses import dataclass
from typing import Annotated

from bathyscope.jobs.common import Overwriting
from bathyscope.jobs.spec import Advanced, Job, Option, Written


@dataclass(frozen=True, kw_only=True)
class XtfSettings(Overwriting):
    input: Annotated[str, Option("Recording", "A side-scan line in XTF.", "file", positional=True)]
    gsd: Annotated[
        float | None, Option("Pixel size (m)", "Default: the spacing of the samples, at least 3 cm.", minimum=0.005)
    ] = None
    layback: Annotated[
        float | None,
        Option(
            "Layback (m)",
            "How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.",
            minimum=0,
        ),
    ] = None
    crs: Annotated[
        str | None, Advanced("CRS of the positions", "Needed where the recording holds eastings and northings.", "crs")
    ] = None
    output: Annotated[str, Option("GeoTIFF", "The image to write.", "output", choices=(".tif", ".tiff"))]


XTF = Job(
    "xtf",
    "Convert a side-scan line (XTF)",
    "Turns one side-scan line into a slant-corrected, gain-levelled GeoTIFF, placed at the towfish. To mosaic many "
    "lines, use PINGMapper.",
    XtfSettings,
    Written,
    module="bathyscope.sources.sonar.sidescan",
)
