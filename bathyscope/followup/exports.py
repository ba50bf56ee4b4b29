"""A voyage in the formats that boats take. To add one, add a row to EXPORTS and its ending to the job."""

import re
import unicodedata
import zipfile
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring  # XML is only written here  # nosec B405

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors, write_json
from bathyscope.core.geodesy import WGS84, parse_crs, project
from bathyscope.core.pictures import encode
from bathyscope.errors import SettingsError
from bathyscope.followup.sailing import KNOT_M_S, NOTICE, SailingPlan
from bathyscope.reports.page import tag
from bathyscope.results.fields import WHOLE_FIELDS, lonlat
from bathyscope.results.store import write_styled
from bathyscope.results.style import candidate_style, line_style
from bathyscope.vector import geopackage
from bathyscope.vector.coordinates import degrees_minutes
from bathyscope.vector.layer import Layer
from bathyscope.vector.tables import write_csv

NAME_LENGTH, ROUTE_POINTS = 10, 50
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
WAYPOINT_COMMAND, RELATIVE_FRAME, ARDUPILOT, SURFACE_BOAT = 16, 3, 3, 11  # MAVLink's numbers


def plotter_names(names: Array) -> Array:
    """Each name as it is if a plotter can show it, and otherwise shortened; none twice."""
    taken: dict[str, None] = {}
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().upper()
        short = stem = re.sub(r"[^A-Z0-9 _.-]", "", plain).strip()[:NAME_LENGTH] or "WP"
        number = len(taken)
        while short in taken:
            number += 1
            short = f"{stem[: NAME_LENGTH - 1 - len(str(number))]}-{number}"
        taken[short] = None
    return np.array(list(taken), object)


def _child(parent: Element, kind: str, **children: object) -> Element:
    element = SubElement(parent, kind)
    for key, text in children.items():
        SubElement(element, key).text = NOT_XML.sub("", str(text))
    return element


def _described(waypoints: Layer, row: int) -> str:
    numbers = (("confidence", "confidence {:.2f}"), ("length_m", "{:.1f} m long"), ("pos_err_m", "within {:.1f} m"))
    facts = [form.format(waypoints[name][row]) for name, form in numbers if np.isfinite(waypoints[name][row])]
    return ", ".join(filter(None, (waypoints["label"][row], waypoints["status"][row], *facts, waypoints["note"][row])))


def _gpx(path: Path, voyage: SailingPlan, crs: str | None) -> None:
    root = Element("gpx", version="1.1", creator="Bathyscope", xmlns="http://www.topografix.com/GPX/1/1")
    _child(root, "metadata", desc=NOTICE)

    def point(parent: Element, kind: str, position: Array, **children: object) -> None:
        _child(parent, kind, **children).attrib.update(lat=f"{position[1]:.8f}", lon=f"{position[0]:.8f}")

    def route(name: str, points: list[tuple[str, Array]]) -> None:
        element = _child(root, "rte", name=name, desc=NOTICE)
        for point_name, position in points:
            point(element, "rtept", position, name=point_name)

    visits = list(zip(plotter_names(voyage.waypoints["name"]), lonlat(voyage.waypoints), strict=True))
    for row, (name, position) in enumerate(visits):
        point(root, "wpt", position, name=name, desc=_described(voyage.waypoints, row))
    visits = visits if voyage.launch is None or not visits else [("LAUNCH", voyage.launch), *visits]
    for number, first in enumerate(range(0, len(visits) - 1, ROUTE_POINTS - 1), 1):
        route(f"VISITS {number}", visits[first : first + ROUTE_POINTS])
    for name, (start, end) in zip(voyage.lines["name"], voyage.ends, strict=True):
        route(name, [(f"{name}A", start), (f"{name}B", end)])
    path.write_bytes(tostring(root, "utf-8", xml_declaration=True))


def _kmz(path: Path, voyage: SailingPlan, crs: str | None) -> None:
    root, files = Element("kml", xmlns="http://www.opengis.net/kml/2.2"), {}
    document = _child(root, "Document", name=path.stem, description=NOTICE)
    waypoints, lines = (_child(document, "Folder", name=name) for name in ("waypoints", "lines"))
    for row, (name, (lon, lat)) in enumerate(zip(voyage.waypoints["name"], lonlat(voyage.waypoints), strict=True)):
        balloon: str = tag("p", _described(voyage.waypoints, row))
        if name in voyage.pictures:
            files[f"files/{row}.jpg"] = encode(voyage.pictures[name], ".jpg")
            balloon += tag("img", src=f"files/{row}.jpg")
        _child(
            _child(waypoints, "Placemark", name=name, description=balloon), "Point", coordinates=f"{lon:.8f},{lat:.8f}"
        )
    for name, ends in zip(voyage.lines["name"], voyage.ends, strict=True):
        coordinates = " ".join(f"{lon:.8f},{lat:.8f}" for lon, lat in ends)
        _child(
            _child(lines, "Placemark", name=name, description=NOTICE),
            "LineString",
            tessellate=1,
            coordinates=coordinates,
        )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"doc.kml": tostring(root, "utf-8", xml_declaration=True), **files}.items():
            archive.writestr(name, content)


def _csv(path: Path, voyage: SailingPlan, crs: str | None) -> None:
    waypoints, lines = voyage.waypoints, voyage.lines
    if len(waypoints):
        minutes = {
            f"{k}_ddm": [degrees_minutes(v, sides) for v in waypoints[k].tolist()]
            for k, sides in (("lat", "NS"), ("lon", "EW"))
        }
        write_csv(path, waypoints.columns | minutes, whole=(*WHOLE_FIELDS, "visit"))
        path = path.with_name(f"{path.stem}_lines.csv")
    ends = dict(
        zip(("start_lon", "start_lat", "end_lon", "end_lat"), voyage.ends.reshape(-1, 4).round(8).T, strict=True)
    )
    write_csv(path, lines.columns | ends | {"WKT": shapely.to_wkt(lines.geometry, 8)})


def _lnw(path: Path, voyage: SailingPlan, crs: str | None) -> None:
    if not crs or not parse_crs(crs).is_projected:
        raise SettingsError(t"A .lnw file stores no CRS. Pass --crs with the projected CRS of the HYPACK project.")
    ends = project(voyage.ends, WGS84, parse_crs(crs))
    if np.isnan(ends).any():
        raise SettingsError(t"The lines have no place in {parse_crs(crs).name}. Check --crs.")
    rows = [f"LNS {len(ends)}"]
    for name, points in zip(voyage.lines["name"], ends, strict=True):
        rows += ["LIN 2", *(f"PTS {x:.2f} {y:.2f}" for x, y in points), f"LNN {name}", "EOL"]
    path.write_text("\n".join(rows) + "\n", newline="\r\n")


def _plan(path: Path, voyage: SailingPlan, crs: str | None) -> None:
    points = voyage.ends.reshape(-1, 2).round(8).tolist()
    common = {"type": "SimpleItem", "command": WAYPOINT_COMMAND, "frame": RELATIVE_FRAME, "autoContinue": True}
    common |= {"Altitude": 0, "AltitudeMode": 1, "AMSLAltAboveTerrain": None}
    home, speed = points[0] if voyage.launch is None else voyage.launch.tolist(), round(voyage.speed_kn * KNOT_M_S, 2)
    items = [
        common | {"doJumpId": number, "params": [0, 0, 0, None, lat, lon, 0]}
        for number, (lon, lat) in enumerate(points, 1)
    ]
    mission = {
        "version": 2, "firmwareType": ARDUPILOT, "vehicleType": SURFACE_BOAT, "cruiseSpeed": speed, "hoverSpeed": speed,
        "plannedHomePosition": [home[1], home[0], 0], "items": items,
    }  # fmt: skip
    empty = {"geoFence": {"version": 2, "circles": [], "polygons": []}, "rallyPoints": {"version": 2, "points": []}}
    head = {"fileType": "Plan", "version": 1, "groundStation": "Bathyscope", "notice": NOTICE}
    write_json(path, {**head, "mission": mission, **empty})


def _layers(path: Path, voyage: SailingPlan, crs: str | None) -> None:
    write_styled(path, voyage.lines, "lines", line_style(), kind="LineString")
    if len(waypoints := voyage.waypoints):
        points = Layer(np.asarray(shapely.points(lonlat(waypoints))), waypoints.columns, WGS84)
        qml = candidate_style(sorted(set(points["label"].tolist()) - {None}), as_points=True)
        write_styled(path, points, "waypoints", qml, kind="Point", whole=(*WHOLE_FIELDS, "visit"))


EXPORTS: dict[str, Callable[[Path, SailingPlan, str | None], None]] = {
    ".gpx": _gpx,
    ".kmz": _kmz,
    ".csv": _csv,
    ".lnw": _lnw,
    ".plan": _plan,
    ".gpkg": _layers,
}


def export(output: Path, draft: Path, voyage: SailingPlan, crs: str | None) -> None:
    with geopackage.updating(output, draft), write_errors(output):
        EXPORTS[output.suffix.lower()](draft, voyage, crs)
