"""Make position and size follow a candidate that is edited or drawn with QGIS's own tools."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsMapLayer, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QObject

from ..layers import file_of, holds_candidates, is_on_earth, value
from .views import Imagery


def _edited_rows(layer: QgsVectorLayer) -> list[tuple[QgsFeature, QgsGeometry]]:
    """Each row as it was, with its new outline."""
    edits = layer.editBuffer()
    outlines = edits.changedGeometries()
    changed = layer.dataProvider().getFeatures(QgsFeatureRequest().setFilterFids(list(outlines)))
    added = map(layer.getFeature, edits.addedFeatures())
    return [*((row, outlines[row.id()]) for row in changed), *((row, row.geometry()) for row in added)]


def _measure_edits(layer: QgsVectorLayer) -> None:
    rows = [(row, outline) for row, outline in _edited_rows(layer) if not outline.isEmpty()]
    if not rows or not (imagery := Imagery(layer)).record.inputs:
        return
    for row, outline in rows:
        fields: dict[str, Any] = imagery.view(row).fields_for_geometry(outline)
        if is_on_earth(layer) and value(row, "pos_err_m") is None:
            fields["pos_err_m"] = imagery.record.accuracy_m(value(row, "source"))
        columns = {layer.fields().lookupField(name): held for name, held in fields.items()}
        layer.changeAttributeValues(row.id(), {column: held for column, held in columns.items() if column >= 0})


class EditFollower(QObject):
    """Works on every result in the project as its edits are saved, so that the numbers are saved with them."""

    def __init__(self) -> None:
        super().__init__()
        self._follow(list(QgsProject.instance().mapLayers().values()))
        QgsProject.instance().layersAdded.connect(self._follow)

    def _follow(self, layers: list[QgsMapLayer]) -> None:
        for layer in filter(holds_candidates, layers):
            layer.beforeCommitChanges.connect(self._measure)
            layer.afterCommitChanges.connect(self._reload_twins)

    def _measure(self) -> None:
        _measure_edits(self.sender())

    def _reload_twins(self) -> None:
        """A result may be in the project twice, and QGIS tells neither layer of the other's edits."""
        saved = self.sender()
        for layer in filter(holds_candidates, QgsProject.instance().mapLayers().values()):
            if layer is not saved and file_of(saved) is not None and file_of(layer) == file_of(saved):
                layer.reload()
