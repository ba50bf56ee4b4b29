"""One whole image of a result, with the candidates on it."""

from __future__ import annotations

import math
from copy import copy
from dataclasses import dataclass
from typing import Any

from qgis.core import (
    QgsExpression,
    QgsFeature,
    QgsFeatureRequest,
    QgsGeometry,
    QgsPointXY,
    QgsRasterLayer,
    QgsRectangle,
)

from ..layers import is_on_earth, is_plain_image
from ..review import ground, mapping
from ..review.decisions import Candidate, Decisions
from ..review.views import View

MOST_BOXES_SHOWN = 3000  # in a view that holds more, they are specks


@dataclass(frozen=True)
class Box:
    candidate: Candidate
    outline: QgsGeometry  # in the coordinates of the image's view


class Image:
    def __init__(self, decisions: Decisions, source: str, raster: QgsRasterLayer) -> None:
        self.source = source
        self._decisions = decisions
        self._is_on_map = is_on_earth(decisions.layer) and not is_plain_image(raster)
        self.view = decisions.imagery.view(self._as_feature(raster))
        self.view.can_edit = False
        self.extent: QgsRectangle = self.view.outline().boundingBox() if self._is_on_map else raster.extent()

    def _as_feature(self, raster: QgsRasterLayer) -> QgsFeature:
        """A row as large as the image. Its view has the coordinates and the scale that any box on the image has."""
        layer, facts = self._decisions.layer, self._decisions.imagery.record.inputs[self.source]
        feature, outline = QgsFeature(layer.fields()), QgsGeometry.fromRect(raster.extent())
        values = {"source": self.source, **ground.pixel_fields(outline)}
        if pixel_m := facts.get("pixel_m"):
            values["length_m"] = max(raster.width() * pixel_m[0], raster.height() * pixel_m[1])
        for name in values.keys() & set(layer.fields().names()):
            feature[name] = values[name]
        if is_on_earth(layer) and facts.get("control_points"):
            places = QgsGeometry.fromMultiPointXY([QgsPointXY(*point[2:]) for point in facts["control_points"]])
            feature.setGeometry(ground.reprojected(places, ground.wgs84(), layer.crs()))
        else:
            feature.setGeometry(ground.reprojected(outline, raster.crs(), layer.crs()))
        return feature

    def _view_of(self, feature: QgsFeature) -> View:
        view = copy(self.view)
        view.feature, view.can_edit = feature, True
        return view

    def view_of(self, candidate: Candidate) -> View:
        return self._view_of(self._decisions.layer.getFeature(candidate.id))

    def boxes_within(self, extent: QgsRectangle) -> list[Box]:
        """Rasters on the map may overlap, so there a box counts whichever of them it was found in."""
        request = QgsFeatureRequest().setLimit(MOST_BOXES_SHOWN)
        if self._is_on_map:
            request.setFilterRect(self.view.to_layer(QgsGeometry.fromRect(extent)).boundingBox())
        else:
            request.setFilterExpression(QgsExpression.createFieldEqualityExpression("source", self.source))
            if not is_on_earth(self._decisions.layer):
                request.setFilterRect(extent)
        known = self._decisions.by_id
        rows = (row for row in self._decisions.layer.getFeatures(request) if row.id() in known)
        return [Box(known[row.id()], self._view_of(row).outline()) for row in rows]

    def usual_side(self, label: str) -> float | None:
        """Of a square as large as the newest example of that class; None if it has none."""
        examples = [one for one in self._decisions.candidates if one.label == label and one.status == "confirmed"]
        if not examples:
            return None
        view = self._decisions.imagery.view(self._decisions.layer.getFeature(max(one.id for one in examples)))
        if type(view) is not type(self.view):  # pixels say nothing about metres
            return None
        return math.sqrt(view.outline().area()) or view.size()

    def row_for(self, box: QgsRectangle) -> tuple[QgsGeometry, dict[str, Any]]:
        outline = QgsGeometry.fromRect(box)
        geometry, fields = self.view.to_layer(outline), self.view.fields_for(outline)
        return mapping.with_source(self._decisions, geometry, fields, self.source)
