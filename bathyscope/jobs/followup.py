"""The jobs that send a boat."""

from dataclasses import replace

from .detection import TABLE_CRS, Advanced
from .evaluation import CANDIDATES, IMAGERY
from .spec import OVERWRITE, Job, Parameter

CHOOSING = (
    replace(CANDIDATES, help="A result of detect, or any layer of points or boxes on the map."),
    Parameter("status", "text", "Statuses", "With commas between, as in confirmed,unsure. Default: all but rejected."),
    Parameter(
        "confidence", "float", "Lowest confidence", "Confirmed candidates are always kept.", minimum=0,
        maximum=1,
    ),
    Advanced("count", "int", "Most candidates", "Keep this many: the confirmed, then the most confident.", minimum=1),
    Advanced("uncharted", "bool", "Only uncharted", "Leave out those matched to a known object.", default=False),
    IMAGERY,
)  # fmt: skip
SAILING = (
    Parameter("range", "float", "Range of the sonar (m)", "To each side.", default=50, minimum=1, maximum=5000),
    Parameter("launch", "point", "Launch point", "Longitude,latitude. The order of visits begins here."),
    Advanced("speed", "float", "Speed (kn)", "For the time that the plan takes.", default=4, minimum=0.1, maximum=100),
    Advanced(
        "current", "float", "Direction of the current (degrees)", "From true north. Lines run with or against it.",
        minimum=0, maximum=360,
    ),
    Advanced(
        "run_in", "float", "Run-in (m)", "The straight run at each end of a line. Default: half the range.",
        minimum=0,
    ),
    Advanced("crs", "crs", "CRS of a HYPACK file", "A .lnw stores none, so it must be that of the HYPACK project."),
    TABLE_CRS,
)  # fmt: skip
PLAN = Parameter(
    "output", "output", "Plan", "Layers, GPX for a plotter, KMZ, CSV, HYPACK lines or a QGroundControl plan.",
    required=True, choices=(".gpkg", ".gpx", ".kmz", ".csv", ".lnw", ".plan"), layers=("lines", "waypoints"),
)  # fmt: skip

FOLLOWUP = Job(
    "followup",
    "Plan the follow-up",
    "Writes waypoints, side-scan lines past each candidate, and a short order of visits. "
    "Lines are not checked against depth or hazards.",
    "bathyscope.followup.job",
    (
        *CHOOSING,
        *SAILING,
        Advanced("offset", "float", "Offset (m)", "From a line to its target. Default: half the range.", minimum=0),
        Advanced(
            "passes", "choice", "Passes",
            "One on each side (2), or two more at right angles (4). With auto, 4 for wrecks.",
            default="auto", choices=("auto", "2", "4"),
        ),
        Advanced(
            "accuracy", "float", "Accuracy of the imagery (m)",
            "Allowed for on top of pos_err_m. Default: 0 if detect was given it, and otherwise 10.", minimum=0,
        ),
        PLAN,
        OVERWRITE,
    ),
)  # fmt: skip

LINES = Job(
    "lines",
    "Plan search lines",
    "Writes side-scan lines that cover an area. Lines are not checked against depth or hazards.",
    "bathyscope.followup.area",
    (
        Parameter("area", "vector", "Area", "Polygons in any CRS.", required=True, positional=True),
        Parameter(
            "coverage", "choice", "Coverage (%)", "With 200, a second set of lines looks under the first.",
            default="100", choices=("100", "200"),
        ),
        *SAILING,
        replace(PLAN, layers=("lines",)),
        OVERWRITE,
    ),
)  # fmt: skip

REPORT = Job(
    "report",
    "Write the contact report",
    "One page to print: a map, the area searched with its visibility, and each candidate with its picture.",
    "bathyscope.followup.report",
    (
        *CHOOSING,
        TABLE_CRS,
        Parameter(
            "output", "output", "Report", "One page that needs nothing beside it.", required=True,
            choices=(".html",),
        ),
        OVERWRITE,
    ),
)  # fmt: skip
