"""A sailing plan in the formats that boats take. To add one, add a row to WRITERS and its ending to the job."""

import re
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from anyascii import anyascii

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors, write_json
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.pictures import encode
from bathyscope.errors import SettingsError
from bathyscope.followup.sailing import HAZARD_WARNING, KNOT_M_S, SailingPlan
from bathyscope.followup.wording import short_description
from bathyscope.reports.rendering import rendered, write_template
from bathyscope.results.fields import WHOLE_FIELDS, lonlat
from bathyscope.results.store import write_styled
from bathyscope.results.style import candidate_style, line_style
from bathyscope.vector import geopackage
from bathyscope.vector.coordinates import degrees_minutes
from bathyscope.vector.layer import Layer
from bathyscope.vector.tables import write_csv

log = get_logger(__name__)

NAME_LENGTH, ROUTE_POINTS = 10, 50  # what older plotters take
WAYPOINT_COMMAND, RELATIVE_FRAME, ARDUPILOT, SURFACE_BOAT = 16, 3, 3, 11  # MAVLink's numbers
INTERNAL_FIELDS = ("also_seen", "as_found")
WHOLE_WAYPOINT_FIELDS = (*WHOLE_FIELDS, "visit")


@dataclass(frozen=True)
class Extras:
    """What only some formats need."""

    crs: str | None = None
    pictures: Iterable[tuple[int, Array]] = ()  # with the row of each one's waypoint; read only if they are needed


@dataclass(frozen=True)
class Mark:
    """A waypoint, a line or a route, as the templates take it. `points` holds name, longitude and latitude."""

    name: str
    description: str
    points: list[tuple[str, float, float]]


def plotter_names(names: Iterable[str]) -> list[str]:
    """Each name as it is if a plotter can show it, and otherwise shortened. None comes twice."""
    taken: dict[str, None] = {}
    for name in names:
        stem = re.sub(r"[^A-Z0-9 _.-]", "", anyascii(name).upper()).strip()[:NAME_LENGTH] or "WP"
        short, number = stem, len(taken)
        while short in taken:
            number += 1
            short = f"{stem[: NAME_LENGTH - 1 - len(str(number))]}-{number}"
        taken[short] = None
    return list(taken)


def _waypoint_marks(waypoints: Layer | None) -> list[Mark]:
    if waypoints is None:
        return []
    places = zip(waypoints["name"], waypoints["lon"], waypoints["lat"], strict=True)
    return [Mark(place[0], short_description(waypoints, row), [place]) for row, place in enumerate(places)]


def _line_marks(plan: SailingPlan) -> list[Mark]:
    marks = []
    for name, crossed, (start, end) in zip(plan.lines["name"], plan.lines["passes_over"], plan.ends, strict=True):
        description = f"NOT clear of {crossed}. {HAZARD_WARNING}" if crossed else HAZARD_WARNING
        marks.append(Mark(name, description, [(f"{name}A", start[0], start[1]), (f"{name}B", end[0], end[1])]))
    return marks


def _for_a_plotter(marks: list[Mark]) -> list[Mark]:
    """Under short names. A name that had to change stands whole in the description."""
    fitted, changed = [], []
    for mark, name in zip(marks, plotter_names(mark.name for mark in marks), strict=True):
        description = mark.description
        if name != mark.name:
            changed.append(mark.name)
            description = f"{mark.name}: {description}"
        fitted.append(Mark(name, description, [(name, lon, lat) for _, lon, lat in mark.points]))
    if count := len(changed):
        log.warning(
            plural(
                count,
                t"{count:,} name, {changed[0]}, is changed to fit a plotter.",
                t"{count:,} names, such as {changed[0]}, are changed to fit a plotter.",
            )
        )
    return fitted


def _write_gpx(path: Path, plan: SailingPlan, extras: Extras) -> None:
    waypoints = _for_a_plotter(_waypoint_marks(plan.waypoints))
    visits = [mark.points[0] for mark in waypoints]
    if plan.launch is not None:
        visits.insert(0, ("LAUNCH", plan.launch[0], plan.launch[1]))
    starts = range(0, len(visits) - 1, ROUTE_POINTS - 1)  # each route begins where the last one ended
    routes = [
        Mark(f"VISITS {n}", HAZARD_WARNING, visits[start : start + ROUTE_POINTS]) for n, start in enumerate(starts, 1)
    ]
    write_template(path, "plan.gpx", notice=HAZARD_WARNING, waypoints=waypoints, routes=routes + _line_marks(plan))


def _write_kmz(path: Path, plan: SailingPlan, extras: Extras) -> None:
    """Readers take the first KML file in the archive, wherever it stands among the pictures."""
    pictures = {}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for row, picture in extras.pictures:
            pictures[row] = f"files/{row}.jpg"
            archive.writestr(pictures[row], encode(picture, ".jpg"), zipfile.ZIP_STORED)
        marks = {"waypoints": _waypoint_marks(plan.waypoints), "lines": _line_marks(plan)}
        archive.writestr(
            "doc.kml", "".join(rendered("plan.kml", title=path.stem, notice=HAZARD_WARNING, pictures=pictures, **marks))
        )


def _lines_file(path: Path) -> Path:
    return path.with_name(f"{path.stem}_lines.csv")


def _waypoint_fields(waypoints: Layer) -> dict[str, Array]:
    return {name: values for name, values in waypoints.columns.items() if name not in INTERNAL_FIELDS}


def _write_csv(path: Path, plan: SailingPlan, extras: Extras) -> None:
    if (waypoints := plan.waypoints) is not None:
        in_minutes = {
            "lat_ddm": [degrees_minutes(lat, "NS") for lat in waypoints["lat"].tolist()],
            "lon_ddm": [degrees_minutes(lon, "EW") for lon in waypoints["lon"].tolist()],
        }
        write_csv(path, _waypoint_fields(waypoints) | in_minutes, whole=WHOLE_WAYPOINT_FIELDS)
        path = _lines_file(path)
    ends = zip(("start_lon", "start_lat", "end_lon", "end_lat"), plan.ends.reshape(-1, 4).round(8).T, strict=True)
    write_csv(path, plan.lines.columns | dict(ends) | {"WKT": shapely.to_wkt(plan.lines.geometry, 8)})


def _write_hypack(path: Path, plan: SailingPlan, extras: Extras) -> None:
    if not extras.crs or not (crs := parse_crs(extras.crs)).is_projected:
        raise SettingsError(t"A .lnw file stores no CRS. Pass --crs with the projected CRS of the HYPACK project.")
    ends = project(plan.ends, WGS84, crs)
    if np.isnan(ends).any():
        raise SettingsError(t"The lines have no place in {crs.name}. Check --crs.")
    rows = [f"LNS {len(ends)}"]
    for name, points in zip(plan.lines["name"], ends, strict=True):
        rows += ["LIN 2", *(f"PTS {x:.2f} {y:.2f}" for x, y in points), f"LNN {name}", "EOL"]
    path.write_text("\n".join(rows) + "\n", encoding="ascii", newline="\r\n")


def _mission_item(number: int, lon: float, lat: float) -> dict[str, object]:
    return {
        "type": "SimpleItem",
        "command": WAYPOINT_COMMAND,
        "frame": RELATIVE_FRAME,
        "autoContinue": True,
        "Altitude": 0,
        "AltitudeMode": 1,
        "AMSLAltAboveTerrain": None,
        "doJumpId": number,
        "params": [0, 0, 0, None, lat, lon, 0],
    }


def _write_qgroundcontrol(path: Path, plan: SailingPlan, extras: Extras) -> None:
    points = plan.ends.reshape(-1, 2).round(8).tolist()
    home_lon, home_lat = next(iter(points), (0, 0)) if plan.launch is None else plan.launch.tolist()
    speed_m_s = round(plan.speed_kn * KNOT_M_S, 2)
    mission = {
        "version": 2,
        "firmwareType": ARDUPILOT,
        "vehicleType": SURFACE_BOAT,
        "cruiseSpeed": speed_m_s,
        "hoverSpeed": speed_m_s,
        "plannedHomePosition": [home_lat, home_lon, 0],
        "items": [_mission_item(number, lon, lat) for number, (lon, lat) in enumerate(points, 1)],
    }
    head = {"fileType": "Plan", "version": 1, "groundStation": "Bathyscope", "notice": HAZARD_WARNING}
    empty = {"geoFence": {"version": 2, "circles": [], "polygons": []}, "rallyPoints": {"version": 2, "points": []}}
    write_json(path, {**head, "mission": mission, **empty})


def _write_layers(path: Path, plan: SailingPlan, extras: Extras) -> None:
    write_styled(path, plan.lines, "lines", line_style(), kind="LineString")
    if (waypoints := plan.waypoints) is not None:
        points = Layer(np.asarray(shapely.points(lonlat(waypoints))), _waypoint_fields(waypoints), WGS84)
        style = candidate_style(sorted(set(points["label"].tolist()) - {None}), as_points=True)
        write_styled(path, points, "waypoints", style, kind="Point", whole=WHOLE_WAYPOINT_FIELDS)


WRITERS: dict[str, Callable[[Path, SailingPlan, Extras], None]] = {
    ".gpx": _write_gpx,
    ".kmz": _write_kmz,
    ".csv": _write_csv,
    ".lnw": _write_hypack,
    ".plan": _write_qgroundcontrol,
    ".gpkg": _write_layers,
}


def side_files(output: Path) -> list[Path]:
    """What a plan with waypoints writes beside its output."""
    return [_lines_file(output)] if output.suffix.lower() == ".csv" else []


def export(output: Path, draft: Path, plan: SailingPlan, extras: Extras) -> None:
    with geopackage.updating(output, draft), write_errors(output):
        WRITERS[output.suffix.lower()](draft, plan, extras)
