"""Numbers and angles as people type them. Each parser raises a ValueError that says what is wrong."""

import re
from collections.abc import Iterable

from bathyscope.core.messages import message

PLAIN_SIGNS = str.maketrans(
    {
        **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}", "-"),
        **dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " "),
        **dict.fromkeys("\N{ZERO WIDTH SPACE}\N{LEFT-TO-RIGHT MARK}"),
        **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},  # the full-width forms of East Asian keyboards
    }
)
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
SPACED = re.compile(r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d*)?")
GROUPED = re.compile(r"(?P<whole>[-+]?\d{1,3}(?P<mark>[.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](?P<fraction>\d+))?")
DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")  # 500,020 is five hundred, or half a million
OTHER_MARK = {".": ",", ",": "."}

PART = r"\d+(?:[.,]\d*)?"
GAP = r"(?:\s*(?:deg|min|[°º˚d'′’´m:-])\s*|\s+)"
SIDE = r"north|south|east|west|[NSEW]"
ANGLE = re.compile(
    rf"(?P<before>{SIDE})?\s*(?P<sign>[-+])?\s*"
    rf"(?P<degrees>{PART})(?:{GAP}(?P<minutes>{PART})(?:{GAP}(?P<seconds>{PART}))?)?"
    rf"\s*(?:deg|min|sec|[°º˚'′’´\"″”]{{1,2}})?\s*(?P<after>{SIDE})?",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """Without typographic signs, and without what a spreadsheet puts around a number to keep it as text."""
    text = text.translate(PLAIN_SIGNS).strip().lstrip("'")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these numbers show beyond doubt: 2.5 and 6,649,980 both show a point."""
    marks = set()
    for text in map(plain, cells):
        if DOUBTFUL.fullmatch(text):
            continue
        if grouped := GROUPED.fullmatch(text.lstrip("-+0")):
            marks.add(OTHER_MARK[grouped["mark"]])
        else:
            marks.update(re.findall(r"[.,]", text)[-1:])
    return marks


def parse_number(text: str, decimal: str = ".,", grouping: str = "") -> float:
    """A number with a decimal point or comma, and any grouping of thousands.

    In a number such as 500,020 the mark must be one of `decimal` or of `grouping`.
    """
    text = plain(text)
    if SPACED.fullmatch(text):
        text = re.sub(r"[ '’]", "", text)
    elif doubtful := DOUBTFUL.fullmatch(text):
        if doubtful["mark"] in grouping:
            text = text.replace(doubtful["mark"], "")
        elif doubtful["mark"] not in decimal:
            raise ValueError(message(t"it could have three decimals, or be in thousands"))
    elif not NUMBER.fullmatch(text) and (grouped := GROUPED.fullmatch(text)):
        text = f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['fraction'] or 0}"
    if not NUMBER.fullmatch(text):
        raise ValueError(message(t"it is not a number"))
    return float(text.replace(",", "."))


def _angle(found: re.Match[str], hemispheres: str) -> float:
    positive, negative = hemispheres[0], hemispheres[1]
    numbers = [float(found[name].replace(",", ".")) for name in ("degrees", "minutes", "seconds") if found[name]]
    if any(number >= 60 for number in numbers[1:]) or not all(number.is_integer() for number in numbers[:-1]):
        raise ValueError(message(t"its minutes or seconds are impossible"))
    letters = {side[0].upper() for side in (found["before"], found["after"]) if side}
    if letters not in (set(), {positive}, {negative}) or (found["sign"] == "-" and positive in letters):
        raise ValueError(message(t"its hemisphere must be {positive} or {negative}, and agree with its sign"))
    size = sum(number / 60.0**place for place, number in enumerate(numbers))
    return -size if found["sign"] == "-" or negative in letters else size


def parse_degrees(text: str, hemispheres: str) -> float:
    """Decimal degrees, or degrees with minutes and seconds. `hemispheres` is NS or EW."""
    text = plain(text)
    if NUMBER.fullmatch(text):
        value = float(text.replace(",", "."))
    elif found := ANGLE.fullmatch(text):
        value = _angle(found, hemispheres)
    else:
        raise ValueError(message(t"it is not a number"))
    if abs(value) > (90 if hemispheres == "NS" else 360):
        raise ValueError(message(t"it is out of range for degrees"))
    return value


def degrees_minutes(value: float, hemispheres: str) -> str:
    """As 48 26.7420 N, which is what a plotter asks for."""
    degrees, minutes = divmod(round(abs(value) * 600_000), 600_000)
    return f"{degrees:0{2 if hemispheres == 'NS' else 3}d} {minutes / 10_000:07.4f} {hemispheres[int(value < 0)]}"
