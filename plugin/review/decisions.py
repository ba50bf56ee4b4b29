"""The candidates of a layer, and changes to them. Each is written to the file at once, and can be undone."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from statistics import mode
from typing import Any

from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry, QgsVectorLayer, QgsVectorLayerUtils

from ..layers import number_in, value
from ..resources import tr
from .views import Imagery

TEXT_FIELDS = ("name", "label", "status", "note", "change")
# As a memory layer's source, because Qt 5 and Qt 6 name the type of a field differently.
WRITTEN = "None?field=label:string(254)&field=status:string(254)&field=note:string(254)"


class NotSaved(Exception):
    """The layer refused a change."""


@dataclass(eq=False)
class Candidate:
    id: int
    name: str
    label: str
    confidence: float | None
    status: str
    note: str
    change: str  # since an earlier search: new, still_there, or empty

    @classmethod
    def of(cls, feature: QgsFeature) -> Candidate:
        name, label, status, note, change = (value(feature, name) for name in TEXT_FIELDS)
        return cls(
            id=feature.id(),
            name=str(name or feature.id()),
            label=str(label or ""),
            confidence=number_in(feature, "confidence"),
            status=str(status or "").strip().lower() or "new",
            note=str(note or ""),
            change=str(change or ""),
        )


@dataclass
class _Step:
    """How to take back one action."""

    names: dict[int, str]  # of its candidates, by feature id
    values: dict[int, dict[str, Any]] = field(default_factory=dict)
    geometries: dict[int, QgsGeometry] = field(default_factory=dict)
    was_added: bool = False
    removed: QgsFeature | None = None


class Decisions:
    def __init__(self, layer: QgsVectorLayer) -> None:
        self.layer = layer
        self.is_writing = False
        self._steps: list[_Step] = []
        self.read()

    def read(self) -> None:
        """Again after anything else has changed the layer. What can be undone stays, as feature ids do."""
        request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry)
        request.setSubsetOfAttributes([*TEXT_FIELDS, "confidence"], self.layer.fields())
        self.by_id = {feature.id(): Candidate.of(feature) for feature in self.layer.getFeatures(request)}
        self.imagery = Imagery(self.layer)

    @property
    def candidates(self) -> list[Candidate]:
        return list(self.by_id.values())

    def labels(self) -> list[str]:
        return sorted({candidate.label for candidate in self.by_id.values()} | {*self.imagery.record.classes()})

    def usual_label(self) -> str:
        """The commonest, or else the model's first."""
        labels = [candidate.label for candidate in self.by_id.values()]
        return mode(labels or self.imagery.record.classes() or [""])

    def _rows(self, ids: list[int]) -> dict[int, QgsFeature]:
        features = self.layer.dataProvider().getFeatures(QgsFeatureRequest().setFilterFids(ids))
        return {feature.id(): feature for feature in features}

    def _unchanged_rows(self, names: dict[int, str]) -> dict[int, QgsFeature]:
        """Those that the file still holds under the same feature id, which another program may have given away."""
        rows = self._rows(list(names))
        return {key: row for key, row in rows.items() if Candidate.of(row).name == names[key]}

    def _rows_to_change(self, names: dict[int, str]) -> dict[int, QgsFeature]:
        rows = self._unchanged_rows(names)
        if len(rows) < len(names):
            self.layer.reload()
            raise NotSaved(tr("The decision was NOT saved: another program has changed the result. Look again."))
        return rows

    @contextmanager
    def _writing(self) -> Iterator[Any]:
        """Straight to the file, past any edit session, so that a crash loses nothing."""
        if self.layer.isModified():
            raise NotSaved(tr("The layer has unsaved edits. Save or discard them first."))
        provider = self.layer.dataProvider()
        self.is_writing = True
        try:
            needed = QgsVectorLayer(WRITTEN, "", "memory").fields()
            if missing := [one for one in needed if provider.fields().lookupField(one.name()) < 0]:
                self._check(provider.addAttributes(missing))
                self.layer.updateFields()
            yield provider
        finally:
            self.is_writing = False
            self.layer.triggerRepaint()

    def _check(self, succeeded: bool) -> None:
        if not succeeded:
            text = tr("The decision was NOT saved: the file is read-only, locked or full.")
            raise NotSaved(" ".join([text, *self.layer.dataProvider().errors()[-1:]]))

    def _store(self, values: dict[int, dict[str, Any]], geometries: dict[int, QgsGeometry]) -> None:
        with self._writing() as provider:
            column = provider.fields().lookupField
            by_column = {
                key: {column(name): held for name, held in row.items() if column(name) >= 0}
                for key, row in values.items()
            }
            if geometries:
                self._check(provider.changeFeatures(by_column, geometries))
            else:
                self._check(provider.changeAttributeValues(by_column))
        for key, row in self._rows(list(values)).items():
            if key in self.by_id:
                vars(self.by_id[key]).update(vars(Candidate.of(row)))

    def change(self, candidates: list[Candidate], values: dict[str, Any], geometry: QgsGeometry | None = None) -> None:
        """Give them all these values, and this outline if there is one, as one step to undo."""
        names = {candidate.id: candidate.name for candidate in candidates}
        rows = self._rows_to_change(names)
        reshaped = list(rows) if geometry is not None and not geometry.isNull() else []
        before = {key: {name: value(row, name) for name in values} for key, row in rows.items()}
        step = _Step(names, before, {key: rows[key].geometry() for key in reshaped})
        self._store(dict.fromkeys(rows, values), dict.fromkeys(reshaped, geometry))
        if not self._continues_a_note(step):
            self._steps.append(step)

    def _continues_a_note(self, step: _Step) -> bool:
        """A note is saved at each key, and undone as a whole."""
        last_two = [*self._steps[-1:], step]
        fields = {name for one in last_two for row in one.values.values() for name in row}
        return bool(self._steps) and fields == {"note"} and bool(last_two[0].values) and last_two[0].names == step.names

    def add(self, geometry: QgsGeometry, values: dict[str, Any]) -> Candidate:
        taken = {candidate.name for candidate in self.by_id.values()}
        name = next(name for number in count(1) if (name := f"A{number:04d}") not in taken)
        with self._writing() as provider:
            feature = QgsFeature(self.layer.fields())
            feature.setGeometry(geometry)
            for field_name, held in {**values, "name": name, "status": "confirmed"}.items():
                if (column := self.layer.fields().lookupField(field_name)) >= 0:
                    feature.setAttribute(column, held)
            candidate = self._insert(provider, feature)
        self._steps.append(_Step({candidate.id: candidate.name}, was_added=True))
        return candidate

    def _insert(self, provider: Any, feature: QgsFeature) -> Candidate:
        succeeded, added = provider.addFeatures(QgsVectorLayerUtils.makeFeatureCompatible(feature, self.layer))
        self._check(succeeded and bool(added))
        candidate = Candidate.of(added[0])
        self.by_id[candidate.id] = candidate
        return candidate

    def remove(self, candidate: Candidate) -> None:
        row = self._rows_to_change({candidate.id: candidate.name})[candidate.id]
        with self._writing() as provider:
            self._check(provider.deleteFeatures([candidate.id]))
        del self.by_id[candidate.id]
        self._steps.append(_Step({}, removed=row))

    def can_undo(self) -> bool:
        return bool(self._steps)

    def undo(self) -> list[Candidate]:
        """Returns the candidates that it changed back."""
        step = self._steps[-1]
        ids = list(self._unchanged_rows(step.names))
        if step.removed is not None:
            with self._writing() as provider:
                ids = [self._insert(provider, step.removed).id]
        elif ids and step.was_added:
            with self._writing() as provider:
                self._check(provider.deleteFeatures(ids))
            self.by_id.pop(ids[0], None)
        elif ids:
            geometries = {key: step.geometries[key] for key in ids if key in step.geometries}
            self._store({key: step.values[key] for key in ids}, geometries)
        self._steps.pop()
        return [self.by_id[key] for key in ids if key in self.by_id]
