"""A candidate's fields in words, as the report and the files for a plotter give them."""

import math
from datetime import UTC, datetime

from bathyscope.vector.coordinates import degrees_minutes
from bathyscope.vector.layer import Layer


def _number(value: float | None, form: str) -> str | None:
    return form.format(value) if value is not None and math.isfinite(value) else None


def _metres(value: float) -> str | None:
    return _number(value, "{:.2f} m" if abs(value) < 1 else "{:,.1f} m")


def _error(value: float) -> str | None:
    """Rounded up, so that it never promises more than is known."""
    return _metres(math.ceil(round(value * 10, 6)) / 10) if math.isfinite(value) else None


def _listed(*parts: str | None, separator: str = ", ") -> str | None:
    return separator.join(filter(None, parts)) or None


def _prefixed(prefix: str, text: str | None) -> str | None:
    return f"{prefix} {text}" if text else None


def utc_moment(time: str | None) -> datetime | None:
    """None for any text but an ISO 8601 time with its zone."""
    try:
        moment = datetime.fromisoformat(time or "")
    except ValueError:
        return None
    return moment.astimezone(UTC) if moment.tzinfo else None


def time_text(time: str | None) -> str | None:
    moment = utc_moment(time)
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC" if moment else time


def sighting_text(ping: float | None, side: str | None, range_m: float | None) -> str | None:
    return _listed(_number(ping, "ping {:.0f}"), side, _number(range_m, "range {:.1f}\N{NO-BREAK SPACE}m"))


def short_description(candidates: Layer, row: int) -> str:
    """One line, for the small screen of a plotter."""
    field = {name: values[row] for name, values in candidates.columns.items()}
    description = _listed(
        field["label"],
        field["status"],
        _number(field["confidence"], "confidence {:.2f}"),
        _number(field["length_m"], "{:.1f} m long"),
        _number(field["height_m"], "{:.1f} m high"),
        _prefixed("depth", _metres(field["depth_m"])),
        _number(field["shoalest_m"], "least depth {:.2f} m"),
        _prefixed("within", _error(field["pos_err_m"])),
        field["note"],
    )
    return description or ""


def contact_facts(candidates: Layer, row: int, placed: bool) -> dict[str, str | None]:
    """For the report. An unknown fact is None."""
    field = {name: values[row] for name, values in candidates.columns.items()}
    lon, lat = field["lon"], field["lat"]
    position: dict[str, str | None] = {"Position": "not on the map"}
    if placed:
        position = {
            "Latitude": f"{degrees_minutes(lat, 'NS')} ({lat:.6f})",
            "Longitude": f"{degrees_minutes(lon, 'EW')} ({lon:.6f})",
            "95% within": _error(field["pos_err_m"]),
        }
    return {
        "Class": _listed(field["label"], _number(field["confidence"], "({:.2f})"), separator=" "),
        "Status": field["status"],
        **position,
        "Size": _listed(_metres(field["length_m"]), _metres(field["width_m"]), separator=" × "),
        "Long axis": _number(field["axis_deg"], "{:03.0f}° true"),
        "Height": _metres(field["height_m"]),
        "Water depth": _metres(field["depth_m"]),
        "Least depth": _number(field["shoalest_m"], "{:.2f} m"),
        "Time": time_text(field["time"]),
        "Seen at": sighting_text(field["ping"], field["side"], field["range_m"]),
        "Visibility": field["quality"],
        "Known as": _listed(field["ref_id"], _number(field["dev_m"], "{:.1f} m away")),
        "Source": field["source"],
        "Note": field["note"],
    }
