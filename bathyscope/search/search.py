"""Search planned inputs from start to end: tiles in, merged boxes and the searched area out."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, Boxes, centres
from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.errors import BathyscopeError, LimitError
from bathyscope.inference import runtimes
from bathyscope.inference.predictor import Predictor
from bathyscope.search.journal import Journal
from bathyscope.search.merge import OUTWARD, Merged, across_scales, merge
from bathyscope.search.pipeline import RECHECKED_TILES, Outcome, RunnerCheck, RunnerGivenUp, run_tiles
from bathyscope.search.plan import Plan, TileSet
from bathyscope.search.reading import Key, read_ahead
from bathyscope.search.tiles import TileResult
from bathyscope.search.zones import Zones, zones_of

log = get_logger(__name__)

MAX_BOXES = 5_000_000
NEAR_EDGE_PX = 1.5


@dataclass(frozen=True)
class SourceResult:
    """The result for one input, in its own pixels."""

    plan: Plan
    boxes: Boxes
    views: Array
    truncated: Array
    zones: Zones


def _at_the_edge(boxes: Boxes, searched: shapely.Geometry, margin_px: float) -> Array:
    if not len(boxes):
        return np.empty(0, bool)
    shapely.prepare(searched)
    grown, middle = boxes.xyxy + OUTWARD * margin_px, centres(boxes.xyxy)
    x, y = np.c_[grown[:, [0, 2]], middle[:, [0, 0]]], np.c_[middle[:, [1, 1]], grown[:, [1, 3]]]
    return np.asarray(~shapely.contains_xy(searched, x, y).all(axis=1))


def _finish(plan: Plan, seen: list[list[TileResult]], method: str, threshold: float, oriented: bool) -> SourceResult:
    parts = []
    for tile_set, tiles in zip(plan.tile_sets, seen, strict=True):
        tile = np.repeat(np.arange(len(tiles)), [len(one.boxes) for one in tiles])
        merged = merge(method, Boxes.joined([one.boxes for one in tiles]), tile, tile_set.tiles, threshold, oriented)
        parts.append(Merged(merged.boxes.moved(tile_set.step), merged.views))
    merged, zones = across_scales(parts), zones_of(plan.tile_sets[0], seen[0])
    boxes, views = merged.boxes, merged.views
    if boxes.shape is not None:
        boxes = replace(boxes, xyxy=shapely.bounds(boxes.shape)) if oriented else boxes
    truncated = _at_the_edge(boxes, zones.searched, NEAR_EDGE_PX * max(plan.tile_sets[0].step))
    if plan.region is None:
        return SourceResult(plan, boxes, views, truncated, zones)
    inside = shapely.intersects_xy(plan.region, *centres(boxes.xyxy).T)
    return SourceResult(
        plan, boxes[inside], views[inside], truncated[inside], replace(zones, searched=zones.searched & plan.region)
    )


@dataclass
class Search:
    plans: list[Plan]
    predictor: Predictor
    method: str
    threshold: float
    scheduler: str | None = None

    def run(self, journal: Journal, progress: Progress) -> tuple[list[SourceResult], list[BathyscopeError]]:
        """The results, and the error of each input that could not be read to its end."""
        if journal.way and self.scheduler:
            self.predictor.way, self.predictor.chosen = journal.way, True
        elif journal.way and not self.predictor.adopt(journal.way):
            journal.clear()
        if journal.done:
            log.info(t"Resuming an earlier run on {self.predictor.way}: {len(journal.done)} tiles are done.")
        while True:
            try:
                return self._attempt(journal, progress)
            except RunnerGivenUp as fault:
                self.predictor.give_up(*fault.args)
                journal.clear()

    def _outcomes(
        self, tile_sets: list[TileSet], done: set[Key], runner_check: RunnerCheck
    ) -> Iterator[tuple[Key, Outcome]]:
        if not self.scheduler:
            with closing(read_ahead(tile_sets, done, runtimes.readers())) as tiles:
                yield from run_tiles(tiles, self.predictor, runner_check)
            return
        from bathyscope.search.cluster import run_blocks

        yield from run_blocks(self.scheduler, tile_sets, done, self.predictor, runner_check)

    def _attempt(self, journal: Journal, progress: Progress) -> tuple[list[SourceResult], list[BathyscopeError]]:
        predictor = self.predictor
        owners = [plan for plan in self.plans for _ in plan.tile_sets]
        tile_sets = [tile_set for plan in self.plans for tile_set in plan.tile_sets]
        seen: list[dict[int, TileResult]] = [{} for _ in tile_sets]
        for (number, index), tile in journal.done.items():
            seen[number][index] = tile
        with_boxes = [len(tile.boxes) for tile in journal.done.values() if len(tile.boxes)]
        runner_check = RunnerCheck(
            sum(tile_set.pixels for tile_set in tile_sets), max(0, RECHECKED_TILES - len(with_boxes))
        )
        box_count, tiles_done, tile_count = (
            sum(with_boxes),
            len(journal.done),
            sum(len(tile_set.tiles) for tile_set in tile_sets),
        )
        found: list[SourceResult] = []
        failed: dict[str, BathyscopeError] = {}

        def finish(last: int) -> None:
            """Merge the input whose last sweep this is, while the streams work on the next."""
            plan = owners[last]
            if (last + 1 == len(owners) or owners[last + 1] is not plan) and plan.name not in failed:
                numbers = range(last + 1 - len(plan.tile_sets), last + 1)
                tiles = [[tile for _, tile in sorted(seen[number].items())] for number in numbers]
                found.append(_finish(plan, tiles, self.method, self.threshold, "obb" in predictor.model.card.layout))
                for number in numbers:
                    seen[number].clear()

        current = 0
        for (number, index), outcome in self._outcomes(tile_sets, set(journal.done), runner_check):
            if number != current:
                finish(current)
                current = number
            if isinstance(outcome, TileResult):
                seen[number][index] = outcome
                journal.add((number, index), outcome, predictor.way if predictor.chosen else None)
                box_count, tiles_done = box_count + len(outcome.boxes), tiles_done + 1
                if box_count > MAX_BOXES:
                    raise LimitError(
                        t"More than {MAX_BOXES:,} boxes were found, which is the limit. Raise --confidence."
                    )
                progress(tiles_done / tile_count)
            elif isinstance(outcome, BathyscopeError):
                failed[owners[number].name] = outcome
            else:
                owners[number].record = outcome
        if tile_sets:
            finish(current)
        return found, list(failed.values())
