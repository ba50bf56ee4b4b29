"""The jobs that send a boat."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from bathyscope.jobs.common import CANDIDATES, IMAGERY, TABLE_CRS, Overwriting
from bathyscope.jobs.spec import Advanced, Job, Option, Written

PLAN = Option(
    "Plan",
    "Layers, GPX for a plotter, KMZ, CSV, HYPACK lines or a QGroundControl plan.",
    "output",
    choices=(".gpkg", ".gpx", ".kmz", ".csv", ".lnw", ".plan"),
    layers=("lines", "waypoints"),
)


@dataclass(frozen=True, kw_only=True)
class ChoosingSettings:
    """Which candidates are worth a visit."""

    candidates: Annotated[
        str, replace(CANDIDATES, help="A result of detect, or any layer of points or boxes on the map.")
    ]
    status: Annotated[
        str | None,
        Option(
            "Statuses",
            "With commas between, as in confirmed,unsure. Default: all but rejected.",
            choices=("new", "confirmed", "rejected", "unsure"),
        ),
    ] = None
    confidence: Annotated[
        float | None, Option("Lowest confidence", "Confirmed candidates are always kept.", minimum=0, maximum=1)
    ] = None
    count: Annotated[
        int | None, Advanced("Most candidates", "Keep this many: the confirmed, then the most confident.", minimum=1)
    ] = None
    uncharted: Annotated[bool, Advanced("Only uncharted", "Leave out those matched to a known object.")] = False
    accuracy: Annotated[
        float | None,
        Advanced(
            "Accuracy of the imagery (m)",
            "Allowed for on top of pos_err_m. Default: 0 where pos_err_m already holds it, and otherwise 10.",
            minimum=0,
        ),
    ] = None
    imagery: Annotated[tuple[str, ...], IMAGERY] = ()
    table_crs: Annotated[str | None, TABLE_CRS] = None


@dataclass(frozen=True, kw_only=True)
class SailingSettings:
    """The boat and its sonar."""

    range: Annotated[float, Option("Range of the sonar (m)", "To each side.", minimum=1, maximum=5000)] = 50
    launch: Annotated[
        tuple[float, float] | None,
        Option("Launch point", "Longitude,latitude. The order of visits begins here.", "point"),
    ] = None
    speed: Annotated[float, Advanced("Speed (kn)", "For the time that the plan takes.", minimum=0.1, maximum=100)] = 4
    current: Annotated[
        float | None,
        Advanced(
            "Direction of the current (degrees)",
            "From true north. Lines run with or against it.",
            minimum=0,
            maximum=360,
        ),
    ] = None
    run_in: Annotated[
        float | None,
        Advanced("Run-in (m)", "The straight run at each end of a line. Default: half the range.", minimum=0),
    ] = None
    crs: Annotated[
        str | None,
        Advanced("CRS of a HYPACK file", "A .lnw stores none, so it must be that of the HYPACK project.", "crs"),
    ] = None
    table_crs: Annotated[str | None, TABLE_CRS] = None


@dataclass(frozen=True, kw_only=True)
class FollowupSettings(ChoosingSettings, SailingSettings, Overwriting):
    offset: Annotated[
        float | None, Advanced("Offset (m)", "From a line to its target. Default: half the range.", minimum=0)
    ] = None
    passes: Annotated[
        Literal["auto", "2", "4"],
        Advanced("Passes", "One on each side (2), or two more at right angles (4). With auto, 4 for wrecks."),
    ] = "auto"
    output: Annotated[str, PLAN]


class FollowupResult(Written):
    waypoints: int
    lines: int
    lines_over_contacts: int
    visits_m: float
    lines_m: float
    hours: float


FOLLOWUP = Job(
    "followup",
    "Plan the follow-up",
    "Writes waypoints, side-scan lines past each candidate, and a short order of visits. Lines are not checked "
    "against depth or hazards.",
    FollowupSettings,
    FollowupResult,
)


@dataclass(frozen=True, kw_only=True)
class LinesSettings(SailingSettings, Overwriting):
    area: Annotated[str, Option("Area", "Polygons in any CRS.", "vector", positional=True)]
    searched: Annotated[
        str | None,
        Option("Earlier result", "Plan only over what this result of detect did not see, or saw poorly.", "result"),
    ] = None
    coverage: Annotated[
        Literal["100", "200"], Option("Coverage (%)", "With 200, a second set of lines looks under the first.")
    ] = "100"
    output: Annotated[str, replace(PLAN, layers=("lines",))]


class LinesResult(Written):
    lines: int
    lines_over_contacts: int
    lines_m: float
    hours: float


LINES = Job(
    "lines",
    "Plan search lines",
    "Writes side-scan lines that cover an area, or what an earlier search left unseen in it. Lines are not checked "
    "against depth or hazards.",
    LinesSettings,
    LinesResult,
)


@dataclass(frozen=True, kw_only=True)
class ReportSettings(ChoosingSettings, Overwriting):
    vessel: Annotated[str | None, Option("Vessel", "The boat that made the search.")] = None
    operator: Annotated[str | None, Option("Operator", "Who ran the sonar or the search.")] = None
    date: Annotated[str | None, Option("Date of the search", "In any form. Default: that of the recordings.")] = None
    output: Annotated[str, Option("Report", "One page that needs nothing beside it.", "output", choices=(".html",))]


class ReportResult(Written):
    count: int


REPORT = Job(
    "report",
    "Write the contact report",
    "One page to print: a map, the area searched with its visibility, and each candidate with its picture.",
    ReportSettings,
    ReportResult,
)
