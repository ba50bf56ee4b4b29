"""What is known about a candidate, in a few short lines."""

from __future__ import annotations

from qgis.core import QgsFeature

from ..layers import number_in, value
from ..resources import tr
from ..words import metres, number, position
from .views import View


def _size(feature: QgsFeature) -> str:
    length_m, width_m, height_m = (number_in(feature, name) for name in ("length_m", "width_m", "height_m"))
    parts = []
    if length_m and width_m:
        parts.append(f"{number(length_m)} \N{MULTIPLICATION SIGN} {metres(width_m)}")
    if height_m:
        parts.append(tr("{height} high").format(height=metres(height_m)))
    return ", ".join(parts)


def _depths(feature: QgsFeature) -> str:
    parts = []
    if depth_m := number_in(feature, "depth_m"):
        parts.append(tr("{depth} deep").format(depth=metres(depth_m)))
    if (least_m := number_in(feature, "shoalest_m")) is not None:
        parts.append(tr("least depth {depth}").format(depth=metres(least_m, digits=3)))
    return ", ".join(parts)


def _place(feature: QgsFeature) -> str:
    lon, lat, error_m = (number_in(feature, name) for name in ("lon", "lat", "pos_err_m"))
    if lon is None or lat is None:
        return str(value(feature, "source") or "")
    return position(lon, lat) + (f" ±\N{NO-BREAK SPACE}{metres(error_m)}" if error_m else "")


def _recording(feature: QgsFeature) -> str:
    sides = {"port": tr("{range} to port, ping {ping}"), "starboard": tr("{range} to starboard, ping {ping}")}
    text, range_m = sides.get(value(feature, "side")), number_in(feature, "range_m")
    return text.format(range=metres(range_m), ping=value(feature, "ping")) if text and range_m else ""


def _reference(feature: QgsFeature) -> str:
    if (deviation_m := number_in(feature, "dev_m")) is None:
        return ""
    text = tr("{distance} from the known object {name}")
    return text.format(distance=metres(deviation_m), name=value(feature, "ref_id") or "")


def _change(feature: QgsFeature) -> str:
    changes = {"new": tr("New since the earlier search"), "still_there": tr("Still there since the earlier search")}
    return changes.get(value(feature, "change"), "")


def describe(view: View) -> str:
    lines = [line(view.feature) for line in (_size, _depths, _place, _recording, _reference, _change)]
    if view.is_lost and view.rasters():
        lines.append(tr("⚠ Shown on the map's imagery, as its own is not where it was. Press I to find it."))
    return "\n".join(filter(None, lines))
