"""What the name of a column says about the coordinate in it."""

import re
from dataclasses import dataclass
from typing import Literal

from bathyscope.vector.delimited import folded

type Axis = Literal["lon", "lat", "x", "y", "wkt"]
type Part = Literal["degrees", "minutes", "seconds", "side", "degrees minutes", "degrees minutes seconds"]

SYMBOLS = str.maketrans(
    {**dict.fromkeys("°º˚", "deg "), **dict.fromkeys("'′’", "min "), **dict.fromkeys('"″”', "sec ")}
)
PLURAL = r"(?:s(?!outh|ec))?"
# Once the spaces are gone, the S of "deg S" would pass for a plural, and that of "ddmm S" for seconds.
SOUTH_AFTER_UNIT = re.compile(
    r"((?i:deg(?:ree)?|min(?:ute)?|sec(?:ond)?|coordinate|[dms]{2}))(?:\.?[\s_,()\[\]]+|(?<=[a-z]))S(?![a-zA-Z])"
    r"|(deg(?:ree)?)[\s_]+s(?![a-z])"
)
DATUMS = r"nad27|nad83|ed50|etrs89|gda94|gda2020|osgb36"
FILLERS = rf"decimal|dec|wgs84|wgs1984|gps|coordinate{PLURAL}|coord|point|position|pos|in|{DATUMS}"
SIDE_WORDS = r"hemisphere|hemis?|hem|direction|dir|ref|ns|ew|we(?!st)|northsouth|eastwest"
UNIT_WORDS = rf"(?:degree|deg|minute|min|second|sec){PLURAL}"
WORDS = rf"{SIDE_WORDS}|{UNIT_WORDS}|north|south|east|west|{FILLERS}|[dmnsew]"
ANGLE_NAMES = {
    "lon": r"longitude|longitud|long|lon|lng|längengrad|długośćgeogr(?:aficzna)?",
    "lat": r"latitude|latitud|lat|breitengrad|szerokośćgeogr(?:aficzna)?",
}
PLANE_UNITS = r"(?:metres|meters|feet|ft|m|utm|coordinate|coord|point|deg|degrees|dd|wgs84)*"
PLAIN_NAMES: dict[Axis, str] = {
    "wkt": r"wkt|wktgeom|geometry|geom|thegeom",
    "x": rf"(?:point|utm)?(?:x|e|east|easting){PLANE_UNITS}",
    "y": rf"(?:point|utm)?(?:y|n|north|northing){PLANE_UNITS}",
}
UNITS: dict[str, Part] = {
    "d*": "degrees",
    "m+": "minutes",
    "s+": "seconds",
    "d+m+": "degrees minutes",
    "d+m+s+": "degrees minutes seconds",
}


@dataclass(frozen=True)
class Heading:
    axis: Axis | None  # None for a bare "min" or "N/S", which belongs to a column beside it
    part: Part = "degrees"
    side: str = ""  # the W of "Longitude (W)"
    datum: str = ""  # one other than WGS 84


def _qualified(axis: Axis | None, qualifiers: str) -> Heading | None:
    """Reads the words around the name of the axis."""
    if not re.fullmatch(rf"(?:{WORDS})*+", qualifiers):
        return None
    words = re.findall(WORDS, qualifiers)
    datum = next((word.upper() for word in words if re.fullmatch(DATUMS, word)), "")
    if any(re.fullmatch(SIDE_WORDS, word) for word in words):
        return Heading(axis, "side", datum=datum)
    words = [word for word in words if not re.fullmatch(FILLERS, word)]
    side, units = "", ""
    for word in words:
        is_south = word == "s" and axis == "lat" and "m" not in units
        if is_south or word in ("n", "e", "w", "north", "south", "east", "west"):
            side = word[0].upper()
        else:
            units += word[0]
    part = next((part for pattern, part in UNITS.items() if re.fullmatch(pattern, units)), None)
    return Heading(axis, part, side, datum) if part else None


def heading(name: str) -> Heading | None:
    """None for a column that has nothing to do with the position."""
    for axis, pattern in PLAIN_NAMES.items():
        if re.fullmatch(pattern, folded(name)):
            return Heading(axis)
    spelt_out = (name.strip("'\"") or name).translate(SYMBOLS)
    text = folded(SOUTH_AFTER_UNIT.sub(r"\1\2 south", spelt_out))
    for axis in ("lon", "lat"):
        if found := re.fullmatch(rf"(.*?)(?:{ANGLE_NAMES[axis]})(.*)", text):
            return _qualified(axis, found[1] + found[2])
    bare = _qualified(None, text) if len(text) > 1 else None
    return bare if bare and bare.part in ("minutes", "seconds", "side") else None


def position_columns(header: list[str]) -> dict[Axis, list[int]]:
    """The columns of each axis, for each way of giving a position that the header has in full."""
    headings = [heading(name) for name in header]
    found: dict[Axis, list[int]] = {}
    groups: tuple[tuple[Axis, ...], ...] = (("wkt",), ("lon", "lat"), ("x", "y"))
    for group in groups:
        columns = {
            axis: [
                column
                for column, said in enumerate(headings)
                if said and said.axis == axis and said.part not in ("minutes", "seconds")
            ]
            for axis in group
        }
        if all(columns.values()):
            found |= columns
    return found
