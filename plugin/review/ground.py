"""Sizes and directions on the ground, and the fields that follow from a candidate's outline."""

from __future__ import annotations

import math
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDistanceArea,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
)

from ..layers import WGS84, number_in

PIXEL_FIELDS = ("px_xmin", "px_ymin", "px_xmax", "px_ymax")


def wgs84() -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem(WGS84)


def reprojected(
    geometry: QgsGeometry, source: QgsCoordinateReferenceSystem, target: QgsCoordinateReferenceSystem
) -> QgsGeometry:
    """A copy. It is unchanged if either CRS is unknown."""
    copy = QgsGeometry(geometry)
    copy.transform(QgsCoordinateTransform(source, target, QgsProject.instance()))
    return copy


def middle(geometry: QgsGeometry) -> QgsPointXY:
    return geometry.boundingBox().center()


def utm_zone_at(lonlat: QgsPointXY) -> QgsCoordinateReferenceSystem:
    zone = int((lonlat.x() + 180) // 6) % 60 + 1
    return QgsCoordinateReferenceSystem(f"EPSG:{(32600 if lonlat.y() >= 0 else 32700) + zone}")


def ruler_in(crs: QgsCoordinateReferenceSystem) -> QgsDistanceArea:
    ruler = QgsDistanceArea()
    ruler.setSourceCrs(crs, QgsProject.instance().transformContext())
    ruler.setEllipsoid("WGS84")
    return ruler


def tight_corners(outline: QgsGeometry) -> list[QgsPointXY]:
    """Of the smallest rectangle around it, at any angle. Empty for a point."""
    rings = outline.orientedMinimumBoundingBox()[0].asPolygon() if outline.area() > 0 else []
    return list(rings[0][:4]) if rings else []


def _east_and_north_m(start: QgsPointXY, end: QgsPointXY) -> tuple[float, float]:
    ruler = ruler_in(wgs84())
    distance_m = ruler.measureLine(start, end)
    bearing = ruler.bearing(start, end) if distance_m else 0.0
    return distance_m * math.sin(bearing), distance_m * math.cos(bearing)


def _numbers(feature: QgsFeature, names: tuple[str, ...]) -> list[float] | None:
    """None unless all of those fields hold one."""
    numbers = [number for name in names if (number := number_in(feature, name)) is not None]
    return numbers if len(numbers) == len(names) else None


def reference_of(feature: QgsFeature) -> QgsPointXY | None:
    """Where the known object lies that the candidate was matched to, in WGS 84."""
    if (facts := _numbers(feature, ("lon", "lat", "dev_e_m", "dev_n_m"))) is None:
        return None
    lon, lat, east_m, north_m = facts
    distance_m, bearing = math.hypot(east_m, north_m), math.atan2(-east_m, -north_m) % math.tau
    return ruler_in(wgs84()).computeSpheroidProject(QgsPointXY(lon, lat), distance_m, bearing)


def fields_on_earth(outline: QgsGeometry, crs: QgsCoordinateReferenceSystem, before: QgsFeature) -> dict[str, Any]:
    """`before` is the row as it was, whose known object stays where it is."""
    zone = utm_zone_at(middle(reprojected(outline, crs, wgs84())))
    flat = reprojected(outline, crs, zone)
    corners = tight_corners(flat)
    box = QgsGeometry.fromMultiPointXY(corners) if corners else flat
    centre = reprojected(QgsGeometry.fromPointXY(middle(box)), zone, wgs84()).asPoint()
    fields: dict[str, Any] = {"lon": centre.x(), "lat": centre.y()}
    if corners:
        ruler = ruler_in(zone)
        short, long = sorted((corners[0:2], corners[1:3]), key=lambda side: ruler.measureLine(*side))
        fields["length_m"], fields["width_m"] = ruler.measureLine(*long), ruler.measureLine(*short)
        fields["axis_deg"] = math.degrees(ruler.bearing(*long)) % 180
    if (reference := reference_of(before)) is not None:
        east_m, north_m = _east_and_north_m(reference, centre)
        fields.update(dev_e_m=east_m, dev_n_m=north_m, dev_m=math.hypot(east_m, north_m))
    return fields


def pixel_box(feature: QgsFeature) -> QgsRectangle | None:
    """Where QGIS draws the candidate's pixels, in a raster that has no georeference."""
    if (bounds := _numbers(feature, PIXEL_FIELDS)) is None:
        return None
    left, top, right, bottom = bounds
    return QgsRectangle(left, -bottom, right, -top)


def pixel_fields(outline: QgsGeometry) -> dict[str, Any]:
    box = outline.boundingBox()
    return dict(zip(PIXEL_FIELDS, (box.xMinimum(), -box.yMaximum(), box.xMaximum(), -box.yMinimum())))


def side_lengths(outline: QgsGeometry) -> list[float]:
    """The longer first, in the outline's own units. Empty for a point."""
    corners = tight_corners(outline)
    return sorted((corner.distance(corners[1]) for corner in corners[::2]), reverse=True)
