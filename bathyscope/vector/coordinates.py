"""Numbers and angles as people type them."""

import re

SIGNS = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{NO-BREAK SPACE}": " ", "\N{NARROW NO-BREAK SPACE}": " "}
)
PART = r"\d+(?:[.,]\d*)?"
GAP = r"(?:\s*(?:deg|[°º˚d'′’m:-])\s*|\s+)"
ANGLE = re.compile(
    rf"(?P<before>[NSEW])?\s*(?P<sign>[-+])?\s*(?P<degrees>{PART})(?:{GAP}(?P<minutes>{PART})(?:{GAP}(?P<seconds>{PART}))?)?"
    r"\s*(?:deg|[°º˚'′’\"″”]{1,2})?\s*(?P<after>[NSEW])?",
    re.IGNORECASE,
)


def parse_number(text: str) -> float:
    """With a decimal point or comma, and any grouping that leaves no doubt. Raises ValueError."""
    text = re.sub(r"[ '’]", "", text.translate(SIGNS).strip())
    marks = re.findall(r"[.,]", text)
    if len(marks) > 1:
        grouped = re.fullmatch(r"([-+]?\d{1,3}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?", text)
        if not grouped:
            raise ValueError("it is not a number")
        text = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text):
        raise ValueError("it is not a number")
    return float(text.replace(",", "."))


def parse_degrees(text: str, hemispheres: str) -> float:
    """Decimal degrees, or degrees with minutes and seconds. `hemispheres` is NS or EW. Raises ValueError."""
    text = text.translate(SIGNS).strip().lstrip("'")
    if found := ANGLE.fullmatch(text):
        parts = [found[name] for name in ("degrees", "minutes", "seconds") if found[name]]
        numbers = [float(part.replace(",", ".")) for part in parts]
        letter = ((found["before"] or "") + (found["after"] or "")).upper()
        if any(number >= 60 for number in numbers[1:]) or not all(part.isdigit() for part in parts[:-1]):
            raise ValueError("its minutes or seconds are impossible")
        if letter not in ("", *hemispheres) or (found["sign"] == "-" and letter == hemispheres[0]):
            raise ValueError(f"its hemisphere must be {hemispheres[0]} or {hemispheres[1]}, and agree with its sign")
        value = sum(number / 60**place for place, number in enumerate(numbers))
        value = -value if found["sign"] == "-" or letter == hemispheres[1] else value
    else:
        value = parse_number(text)
    if abs(value) > (90 if hemispheres == "NS" else 360):
        raise ValueError("it is out of range for degrees")
    return value


def degrees_minutes(value: float, hemispheres: str) -> str:
    """As 48 26.7420 N, which is what a plotter asks for."""
    degrees, minutes = divmod(round(abs(value) * 600_000), 600_000)
    return f"{degrees:0{2 if hemispheres == 'NS' else 3}d} {minutes / 10_000:07.4f} {hemispheres[int(value < 0)]}"
