"""The picture of one candidate as its model sees it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array, Boxes, Rect, centres, iou, sizes
from bathyscope.errors import ModelError
from bathyscope.inference.library import shipped_models
from bathyscope.inference.model import DEFAULT_TILE_PX, Model, load_model
from bathyscope.inference.predictor import Predictor
from bathyscope.jobs.common import ModelFacts
from bathyscope.results.record import RunRecord
from bathyscope.search.plan import scales_for
from bathyscope.search.tiles import view_of
from bathyscope.sources.grid import Grid
from bathyscope.sources.source import Source

CONTEXT_PX, LARGEST_PX = 48, 1280


@dataclass(frozen=True)
class View:
    image: Array
    box: Array  # in the image
    label: int | None
    scale: tuple[float, float]  # from the image to the source: scaled, then shifted
    shift: tuple[float, float]

    def likeness(self, found: Boxes) -> float:
        """How well the model's output reproduces the candidate: the best product of overlap and score."""
        same_class = self.label is None or found.label == self.label
        return float((iou(found.xyxy, self.box) * found.score * same_class).max(initial=0))

    def from_source(self, xyxy: Array) -> Array:
        return np.sort((xyxy.reshape(-1, 2, 2) - self.shift) / self.scale, axis=1).reshape(xyxy.shape)


def model_of(record: RunRecord, given: str | None, facts: ModelFacts | None = None) -> Model:
    """The model that is given, or else the one that made the result, read as it was then."""
    facts = facts or ModelFacts()
    if given:
        return load_model(given, facts)
    made_by, used = record.get("model", {}), record.get("settings", {})
    name = made_by.get("name", "")
    if name not in shipped_models() and not Path(name := made_by.get("path", "")).is_file():
        raise ModelError(t"The model that found these candidates is not to be found. Give it with --model.")
    layout, classes = facts.layout or used.get("layout"), facts.classes or used.get("classes")
    return Model(name, layout, classes, facts.normalize or used.get("normalize"))


def _view(
    source: Source, scale: tuple[float, float], box: Array, label: int | None, model: Model, least_px: int
) -> View:
    grid = Grid(source, scale)
    at = box / np.tile(grid.step, 2)
    wanted = model.card.tile_px or DEFAULT_TILE_PX
    if model.card.compact:
        wanted = max(least_px, sizes(at).max() + 2 * CONTEXT_PX)
    size = np.array(model.size or [-(-min(int(wanted), LARGEST_PX) // 32) * 32] * 2)
    low = (centres(at) - size / 2).astype(int).clip(0, np.maximum(np.subtract(grid.size, size), 0))
    high = np.minimum(low + size, grid.size)
    rect: Rect = (int(low[0]), int(low[1]), int(high[0]), int(high[1]))
    (tile, image), (x, y) = view_of(grid, rect), grid.step
    view = View(image, box, label, (x, -y if tile.mirrored else y), (rect[0] * x, rect[3 if tile.mirrored else 1] * y))
    return View(image, view.from_source(box), label, view.scale, view.shift)


def best_view(
    source: Source, box: Array, label: str | None, predictor: Predictor, gsd_m: float | None, least_px: int = 0
) -> View:
    """Of a model that searches several scales, at the one where it sees the candidate best."""
    model = predictor.model
    number = model.card.classes.index(label) if label in model.card.classes else None
    views = [_view(source, scale, box, number, model, least_px) for scale in scales_for(source, model.card, gsd_m, [])]
    return views[0] if len(views) == 1 else max(views, key=lambda view: view.likeness(predictor([view.image])[0]))
