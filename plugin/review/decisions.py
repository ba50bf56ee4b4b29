"""The candidates of a layer, and decisions on them, each written to the file at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsVectorLayer, QgsVectorLayerUtils

from ..resources import tr

SHOWN = ("name", "label", "confidence", "status", "note")
# As a memory layer's source, because Qt 5 and Qt 6 name the type of a field differently.
WRITTEN = "None?field=label:string(254)&field=status:string(254)&field=note:string(254)"


class NotSaved(Exception):
    """The layer refused a change."""


@dataclass
class Candidate:
    id: int
    name: str
    label: str
    confidence: float | None
    status: str
    note: str


def _candidate(feature: QgsFeature, columns: list[int]) -> Candidate:
    values = [*feature.attributes(), None]  # a missing field has the index -1
    name, label, confidence, status, note = (values[column] for column in columns)
    known = isinstance(confidence, (int, float))
    return Candidate(
        feature.id(),
        str(name or feature.id()),
        str(label or ""),
        confidence if known else None,
        str(status or "new").strip().lower(),
        str(note or ""),
    )


class Decisions:
    def __init__(self, layer: QgsVectorLayer) -> None:
        self.layer, self.writing = layer, False
        self._undo: list[tuple[str, list[tuple[Candidate, Any]]]] = []
        request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry)
        columns = self._columns()
        self.candidates = [
            _candidate(f, columns)
            for f in layer.getFeatures(request.setSubsetOfAttributes([c for c in columns if c >= 0]))
        ]

    def _columns(self) -> list[int]:
        return [self.layer.fields().lookupField(name) for name in SHOWN]

    def _written(self, write: Any) -> None:
        """Straight to the file, past any edit session, so that a crash loses nothing."""
        provider, self.writing = self.layer.dataProvider(), True
        try:
            if self.layer.isModified():
                raise NotSaved(tr("The layer has unsaved edits. Save or discard them first."))
            missing = [
                field
                for field in QgsVectorLayer(WRITTEN, "", "memory").fields()
                if provider.fields().lookupField(field.name()) < 0
            ]
            if missing and provider.addAttributes(missing):
                self.layer.updateFields()
            if provider.fields().lookupField("status") < 0 or not write(provider):
                raise NotSaved(
                    tr("The decision was NOT saved: the file is read-only, locked or full.")
                    + " "
                    + " ".join(provider.errors()[-1:])
                )
        finally:
            self.writing = False
        self.layer.triggerRepaint()

    def _change(self, field: str, values: list[tuple[Candidate, Any]]) -> None:
        self._written(
            lambda provider: provider.changeAttributeValues(
                {one.id: {provider.fields().lookupField(field): value or None} for one, value in values}
            )
        )
        for candidate, value in values:
            setattr(candidate, field, value)

    def decide(self, candidates: list[Candidate], field: str, value: str) -> None:
        before = [(candidate, getattr(candidate, field)) for candidate in candidates]
        self._change(field, [(candidate, value) for candidate in candidates])
        # A note is saved at each key, and undone as a whole.
        if (
            field != "note"
            or not self._undo
            or self._undo[-1][0] != field
            or self._undo[-1][1][0][0] is not candidates[0]
        ):
            self._undo.append((field, before))

    def add(self, geometry: QgsGeometry, values: dict[str, Any]) -> Candidate:
        taken = {candidate.name for candidate in self.candidates}
        name = next(name for number in range(1, len(taken) + 2) if (name := f"A{number:04d}") not in taken)
        added = []

        def write(provider: Any) -> bool:
            feature = QgsFeature(self.layer.fields())
            feature.setGeometry(geometry)
            for field, value in {**values, "name": name, "status": "confirmed"}.items():
                if (column := self.layer.fields().lookupField(field)) >= 0:
                    feature.setAttribute(column, value)
            done, features = provider.addFeatures(QgsVectorLayerUtils.makeFeatureCompatible(feature, self.layer))
            added.extend(features)
            return bool(done and features)

        self._written(write)
        self.candidates.append(_candidate(added[0], self._columns()))
        self._undo.append(("", [(self.candidates[-1], None)]))
        return self.candidates[-1]

    def undo(self) -> Candidate | None:
        """Returns the first candidate that it changed."""
        if not self._undo:
            return None
        field, before = self._undo[-1]
        if field:
            self._change(field, before)
        else:
            self._written(lambda provider: provider.deleteFeatures([before[0][0].id]))
            self.candidates.remove(before[0][0])
        return self._undo.pop()[1][0][0]
