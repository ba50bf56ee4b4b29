"""A candidate laid on its imagery, in flat coordinates in which right angles are true."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QPointF
from qgis.PyQt.QtGui import QPolygonF, QTransform

from ..layers import file_of, is_on_earth, is_plain_image, number_in, open_raster, value, visible_rasters
from ..record import Record
from ..relief import shaded_relief
from . import ground
from .ground import reprojected, wgs84

KEPT_OPEN = 64
POINT_SIZE_M = 10.0  # of a candidate that has neither an outline nor a length


def passes_of(feature: QgsFeature) -> list[dict[str, Any]]:
    """The fields of each further input that showed the candidate."""
    try:
        passes = json.loads(value(feature, "also_seen") or "[]")
    except ValueError:  # the user can type anything into a field
        return []
    return [one for one in passes if isinstance(one, dict)] if isinstance(passes, list) else []


class View:
    """Off the map: the layer's own coordinates, which for a plain image are (column, -row)."""

    can_edit = True
    is_lost = False  # the result names a file for it, which is not there

    def __init__(self, layer: QgsVectorLayer, feature: QgsFeature, raster: QgsRasterLayer | None) -> None:
        self.feature = feature
        self.raster = raster
        self.crs = QgsCoordinateReferenceSystem()
        self._layer_crs = layer.crs()
        self._is_in_pixels = raster is not None and is_plain_image(raster)

    def rasters(self) -> list[QgsRasterLayer]:
        """Plain images all lie in one place, so none can stand in for another."""
        if self.raster is not None:
            return [self.raster]
        return [raster for raster in visible_rasters() if not (self.is_lost and is_plain_image(raster))]

    def from_layer(self, geometry: QgsGeometry) -> QgsGeometry:
        return QgsGeometry(geometry)

    def to_layer(self, outline: QgsGeometry) -> QgsGeometry:
        return QgsGeometry(outline)

    def outline(self) -> QgsGeometry:
        if self.feature.hasGeometry():
            return self.from_layer(self.feature.geometry())
        box = ground.pixel_box(self.feature)
        return QgsGeometry() if box is None else QgsGeometry.fromRect(box)

    def metres_per_unit(self) -> float | None:
        sides, length_m = ground.side_lengths(self.outline()), number_in(self.feature, "length_m")
        return length_m / sides[0] if sides and length_m else None

    def size(self) -> float:
        """Of the object, in the view's units."""
        box = self.outline().boundingBox()
        if max(box.width(), box.height()) > 0:
            return float(max(box.width(), box.height()))
        if self._is_in_pixels and (pixels := ground.pixel_box(self.feature)) is not None:
            return float(max(pixels.width(), pixels.height(), 1))
        return float(number_in(self.feature, "length_m") or POINT_SIZE_M) / (self.metres_per_unit() or 1)

    def place_of(self, lonlat: QgsPointXY) -> QgsPointXY | None:
        return None

    def fields_for(self, outline: QgsGeometry) -> dict[str, Any]:
        """What changes in the row if the candidate gets this outline."""
        sides = ground.side_lengths(outline)
        fields = ground.pixel_fields(outline) if self._is_in_pixels and sides else dict.fromkeys(ground.PIXEL_FIELDS)
        if sides and (scale := self.metres_per_unit()):
            fields.update(length_m=sides[0] * scale, width_m=sides[1] * scale)
        return fields

    def fields_for_geometry(self, geometry: QgsGeometry) -> dict[str, Any]:
        """The same for an outline in the layer's coordinates."""
        return self.fields_for(self.from_layer(geometry))


class _PixelBoxView(View):
    """A photo with no place on the layer's map, or whose placing is not recorded: only its pixel box can be shown."""

    def __init__(self, layer: QgsVectorLayer, feature: QgsFeature, raster: QgsRasterLayer) -> None:
        super().__init__(layer, feature, raster)
        self.can_edit = not feature.hasGeometry()

    def outline(self) -> QgsGeometry:
        box = ground.pixel_box(self.feature)
        return QgsGeometry() if box is None else QgsGeometry.fromRect(box)

    def to_layer(self, outline: QgsGeometry) -> QgsGeometry:
        return QgsGeometry()

    def fields_for_geometry(self, geometry: QgsGeometry) -> dict[str, Any]:
        return {**dict.fromkeys(ground.PIXEL_FIELDS), **ground.fields_on_earth(geometry, self._layer_crs, self.feature)}


class _MapView(View):
    def __init__(self, layer: QgsVectorLayer, feature: QgsFeature, raster: QgsRasterLayer | None) -> None:
        super().__init__(layer, feature, raster)
        self.crs = layer.crs()
        if self.crs.isGeographic():
            self.crs = ground.utm_zone_at(ground.middle(reprojected(feature.geometry(), self.crs, wgs84())))

    def from_layer(self, geometry: QgsGeometry) -> QgsGeometry:
        return reprojected(geometry, self._layer_crs, self.crs)

    def to_layer(self, outline: QgsGeometry) -> QgsGeometry:
        return reprojected(outline, self.crs, self._layer_crs)

    def metres_per_unit(self) -> float | None:
        centre = ground.middle(self.outline())
        ends = (QgsGeometry.fromPointXY(QgsPointXY(centre.x() + step, centre.y())) for step in (0, 1))
        return float(ground.ruler_in(self._layer_crs).measureLine(*(self.to_layer(end).asPoint() for end in ends)))

    def place_of(self, lonlat: QgsPointXY) -> QgsPointXY | None:
        return self.from_layer(reprojected(QgsGeometry.fromPointXY(lonlat), wgs84(), self._layer_crs)).asPoint()

    def fields_for(self, outline: QgsGeometry) -> dict[str, Any]:
        """On the map the pixel box is left empty, and the engine finds it from the outline when it needs it."""
        pixels = ground.pixel_fields(outline) if self._is_in_pixels else dict.fromkeys(ground.PIXEL_FIELDS)
        return {**pixels, **ground.fields_on_earth(self.to_layer(outline), self._layer_crs, self.feature)}


class _PlacedPhotoView(_MapView):
    """A drone's photo, which QGIS cannot put on the map. Four control points give its perspective."""

    def __init__(
        self, layer: QgsVectorLayer, feature: QgsFeature, raster: QgsRasterLayer, control_points: list[list[float]]
    ) -> None:
        super().__init__(layer, feature, raster)
        self.crs = QgsCoordinateReferenceSystem()
        places = QgsGeometry.fromMultiPointXY([QgsPointXY(lon, lat) for _, _, lon, lat in control_points])
        self._zone = ground.utm_zone_at(ground.middle(places))
        places = reprojected(places, wgs84(), self._zone)
        self._origin = ground.middle(places)  # small numbers keep the perspective exact
        places.translate(-self._origin.x(), -self._origin.y())
        self._on_ground = QPolygonF([point.toQPointF() for point in places.asMultiPoint()])
        self._on_photo = QPolygonF([QPointF(column, -row) for column, row, _, _ in control_points])

    @staticmethod
    def _warped(geometry: QgsGeometry, source: QPolygonF, target: QPolygonF) -> QgsGeometry:
        perspective = QTransform()
        QTransform.quadToQuad(source, target, perspective)
        copy = QgsGeometry(geometry)
        copy.transform(perspective)
        return copy

    def from_layer(self, geometry: QgsGeometry) -> QgsGeometry:
        flat = reprojected(geometry, self._layer_crs, self._zone)
        flat.translate(-self._origin.x(), -self._origin.y())
        return self._warped(flat, self._on_ground, self._on_photo)

    def to_layer(self, outline: QgsGeometry) -> QgsGeometry:
        flat = self._warped(outline, self._on_photo, self._on_ground)
        flat.translate(self._origin.x(), self._origin.y())
        return reprojected(flat, self._zone, self._layer_crs)


class Imagery:
    """The rasters behind one result."""

    def __init__(self, layer: QgsVectorLayer) -> None:
        self._layer = layer
        self.record = Record(file_of(layer))
        self._open: dict[Path, QgsRasterLayer] = {}

    def raster(self, source: str | None) -> QgsRasterLayer | None:
        """A copy of the project's own layer if it has one, so that a chip has the colours that the user chose."""
        if (path := self.record.imagery(source)) is None:
            return None
        if path not in self._open:
            if len(self._open) > KEPT_OPEN:
                del self._open[next(iter(self._open))]
            self._open[path] = self._opened(path, source)
        return self._open[path] if self._open[path].isValid() else None

    def _opened(self, path: Path, source: str | None) -> QgsRasterLayer:
        if (relief := shaded_relief(path, self.record, source)) is not None:
            return relief
        for layer in QgsProject.instance().mapLayers().values():
            if isinstance(layer, QgsRasterLayer) and file_of(layer) == path:
                return layer.clone()
        raster = open_raster(path, path.stem)
        if (crs := self.record.settings.get("crs")) and not self.record.is_recording(source):
            raster.setCrs(QgsCoordinateReferenceSystem(crs))
        return raster

    def view(self, feature: QgsFeature, other_pass: dict[str, Any] | None = None) -> View:
        """With `other_pass`, as that input showed it. That view cannot be edited."""
        if other_pass is not None:
            feature = QgsFeature(feature)
            for name in ("source", *ground.PIXEL_FIELDS):
                feature[name] = other_pass.get(name)
        view = self._view(feature)
        view.can_edit = view.can_edit and other_pass is None
        view.is_lost = view.raster is None and value(feature, "source") in self.record.inputs
        return view

    def _view(self, feature: QgsFeature) -> View:
        layer, source = self._layer, value(feature, "source")
        raster = self.raster(source)
        if not is_on_earth(layer):
            return View(layer, feature, raster)
        if raster is None or not is_plain_image(raster):
            return (_MapView if feature.hasGeometry() else View)(layer, feature, raster)
        control_points = self.record.inputs[source].get("control_points")
        if control_points and feature.hasGeometry():
            return _PlacedPhotoView(layer, feature, raster, control_points)
        return _PixelBoxView(layer, feature, raster)
