"""An analyst's review of a result, as labels on its imagery."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.datasets.oriented import any_slanted, quadrilaterals
from bathyscope.datasets.sample import Dataset, Label, Sample, label
from bathyscope.errors import DatasetError, ImageryError
from bathyscope.results.fields import statuses
from bathyscope.results.imagery import Sources
from bathyscope.vector.labels import class_column
from bathyscope.vector.layer import Layer

DECIDED = ("confirmed", "rejected")


@dataclass(frozen=True)
class Mark:
    """A candidate as the analyst left it, in the pixels of its source."""

    source: str
    status: str
    label: Label

    @property
    def confirmed(self) -> bool:
        return self.status == "confirmed"

    @property
    def box(self) -> Array:
        return np.array(self.label.box)


@dataclass(frozen=True)
class Review:
    marks: list[Mark]
    paths: dict[str, Path]  # of the sources, by name
    done: Collection[str]  # the sources in which the analyst has marked every object

    @property
    def decisions(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.status in DECIDED]

    def without(self, decisions: Collection[Mark]) -> Review:
        """As it was before those were decided."""
        hidden = set(decisions)
        return replace(self, marks=[replace(mark, status="new") if mark in hidden else mark for mark in self.marks])

    def as_dataset(self, classes: tuple[str, ...] = ()) -> Dataset:
        """A sample for each source that has a decision or is done. What is undecided in it is a region to ignore."""
        by_source = defaultdict[str, list[Mark]](list)
        for mark in self.marks:
            by_source[mark.source].append(mark)
        samples = []
        for name in sorted({mark.source for mark in self.decisions} | (self.paths.keys() & self.done)):
            kept = [mark for mark in by_source[name] if mark.status != "rejected"]
            labels = tuple(mark.label if mark.confirmed else Label(None, mark.label.box) for mark in kept)
            rejected = tuple(mark.label.box for mark in by_source[name] if mark.status == "rejected")
            samples.append(
                Sample(self.paths[name], labels, name, source=name, unchecked=name not in self.done, rejected=rejected)
            )
        named = sorted({name for sample in samples for name in sample.names})
        return Dataset(samples, tuple(dict.fromkeys([*classes, *named])))


def _corners(candidates: Layer, row: int, sources: Sources) -> Array | None:
    """Those of a slanted box. One that is upright, on the map or in its picture, tells no direction."""
    geometry = candidates.geometry[row : row + 1]
    if geometry[0] is None or not any_slanted(geometry) or not (found := sources.outline(candidates, row)):
        return None
    in_pixels = np.array([found[1]])
    return np.asarray(quadrilaterals(in_pixels)[0]) if any_slanted(in_pixels) else None


def read_review(candidates: Layer, sources: Sources, done: Collection[str]) -> Review:
    """Each box as it now stands. Candidates in a source that nobody has looked at are left out."""
    status, names = statuses(candidates), class_column(candidates, None)
    decided = np.isin(status, DECIDED)
    looked_at = {*candidates["source"][decided].tolist(), *done}
    marks = []
    for row in np.argsort(candidates["source"].astype(str), kind="stable").tolist():
        if None not in looked_at and candidates["source"][row] not in looked_at:
            continue
        found = sources.locate(candidates, row)
        if found is None and decided[row]:
            raise ImageryError(t"The imagery of {candidates['name'][row]} is not to be found. Give it with --imagery.")
        if found is None:
            continue
        source, box = found
        has_area = (box[2:] > box[:2]).all()
        if status[row] == "confirmed" and not has_area:
            raise DatasetError(t"{candidates['name'][row]} is a point with no size. Draw a box, or fill in length_m.")
        corners = _corners(candidates, row, sources) if status[row] == "confirmed" else None
        marks.append(Mark(source, status[row], label(names[row], box, corners)))
    return Review(marks, sources.paths, done)
