"""Numbers and field values as the user reads them."""

from __future__ import annotations

import math

from qgis.PyQt.QtCore import QLocale

from .resources import tr

STATUS_COLOURS = {"confirmed": "#1b7f45", "rejected": "#b3261e", "unsure": "#9a6700"}


def number(value: float, digits: int = 2) -> str:
    """With at least that many significant digits, and never with an exponent."""
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    return str(QLocale().toString(float(value), "f", min(decimals, 3)))


def metres(value: float, digits: int = 2) -> str:
    return f"{number(value, digits)}\N{NO-BREAK SPACE}m"


def percent(share: float) -> str:
    return f"{share:.0%}"


def _angle(degrees: float, hemispheres: str) -> str:
    whole, thousandths = divmod(round(abs(degrees) * 60_000), 60_000)
    return f"{whole}°{thousandths / 1000:06.3f}\N{PRIME}{hemispheres[degrees < 0]}"


def position(lon: float, lat: float) -> str:
    """In degrees and decimal minutes, as a boat's plotter takes it."""
    return f"{_angle(lat, 'NS')} {_angle(lon, 'EW')}"


def status_names() -> dict[str, str]:
    return {"new": tr("new"), "confirmed": tr("confirmed"), "rejected": tr("rejected"), "unsure": tr("unsure")}
