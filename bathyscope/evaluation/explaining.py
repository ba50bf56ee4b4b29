"""Make the heat map of a candidate by any method, and check that its hottest pixels matter."""

from collections.abc import Callable

import cv2
import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.errors import ImageryError, SettingsError
from bathyscope.evaluation.heatmaps import HeatPatch, view_to_map
from bathyscope.evaluation.views import View, best_view
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.jobs.evaluation import DeletionCheck
from bathyscope.results.imagery import Sources
from bathyscope.vector.layer import Layer

log = get_logger(__name__)

type Method = Callable[[View, Predictor, Progress], Array]
"""Gives a map of the view's size, with NaN where it says nothing."""

LOWEST_SCORE = 0.01
HIDDEN_SHARES = np.linspace(0.025, 0.5, 20)


def chosen_rows(candidates: Layer, names: str | None, count: int) -> list[int]:
    """Those that are named, with commas between, or else the most confident."""
    if names:
        row_of = {str(name).upper(): row for row, name in enumerate(candidates["name"])}
        wanted = names.upper().replace(",", " ").split()
        if unknown := [name for name in wanted if name not in row_of]:
            raise SettingsError(t"{candidates.origin} has no candidate called {unknown[0]}.")
        return [row_of[name] for name in dict.fromkeys(wanted)]
    order = np.argsort(-candidates["confidence"], kind="stable")
    if not len(order):
        raise SettingsError(t"{candidates.origin} holds no candidates to explain.")
    if candidates.crs is None:  # plain images all lie in one place, so one map can serve only one of them
        order = order[candidates["source"][order] == candidates["source"][order[0]]]
    return list(order[:count].tolist())


class Explainer:
    def __init__(
        self, candidates: Layer, sources: Sources, model: Model, gsd_m: float | None, rng: np.random.Generator
    ) -> None:
        self._candidates, self._sources, self._gsd_m, self._rng = candidates, sources, gsd_m, rng
        self._predictor = Predictor(model, LOWEST_SCORE)

    def _score(self, view: View, image: Array) -> float:
        return view.likeness(self._predictor([image])[0])

    def _score_while_hiding(self, view: View, heat: Array) -> float:
        """The mean score as the hottest pixels are hidden, up to half of them."""
        fill = np.median(view.image, axis=(0, 1)).astype(np.uint8)
        limits = np.nanquantile(heat, 1 - HIDDEN_SHARES)
        images = (np.where(heat[..., None] >= limit, fill, view.image) for limit in limits)
        return float(np.mean([self._score(view, image) for image in images]))

    def explain(self, row: int, method: Method, progress: Progress) -> tuple[HeatPatch, DeletionCheck]:
        candidates, name = self._candidates, self._candidates["name"][row]
        if (located := self._sources.locate(candidates, row)) is None:
            raise ImageryError(t"The imagery of {name} is not to be found. Give it with --imagery.")
        source, box = self._sources.raster(located[0]), located[1]
        view = best_view(source, box, candidates["label"][row], self._predictor, self._gsd_m)
        if not (score := self._score(view, view.image)):
            log.warning(t"{self._predictor.model.name} does not find {name}, so its map is empty.")
        heat = method(view, self._predictor, progress)
        chance = np.where(np.isnan(heat), np.nan, cv2.resize(self._rng.random((17, 17)), heat.shape[::-1]))
        check: DeletionCheck = {
            "name": name,
            "score": score,
            "salient_hidden": self._score_while_hiding(view, heat),
            "random_hidden": self._score_while_hiding(view, chance),
        }
        scaled = heat.clip(0) / max(float(np.nanmax(heat)), 1e-12)
        return HeatPatch(scaled, view_to_map(view, source.georef, candidates.crs), source.path), check
