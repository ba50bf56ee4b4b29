"""Search planned inputs from start to end: tiles in, merged boxes and the searched area out."""

import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import shapely

from bathyscope.boxes import Array, Boxes, centres
from bathyscope.detection.journal import Journal
from bathyscope.detection.merge import OUTWARD, Merged, across_scales, merge
from bathyscope.detection.pipeline import RECHECKED_TILES, Outcome, RunnerGivenUp, Watch, run_tiles
from bathyscope.detection.plan import Plan, Sweep
from bathyscope.detection.reading import Key, read_ahead
from bathyscope.detection.tiles import Seen
from bathyscope.detection.zones import Zones, zones_of
from bathyscope.detectors import runtimes
from bathyscope.detectors.detector import Detector
from bathyscope.errors import BathyscopeError, LimitError
from bathyscope.jobs.spec import Progress

log = logging.getLogger(__name__)

MAX_BOXES = 5_000_000
NEAR_EDGE_PX = 1.5


@dataclass(frozen=True)
class Found:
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


def _finish(plan: Plan, seen: list[list[Seen]], method: str, threshold: float, oriented: bool) -> Found:
    parts = []
    for sweep, tiles in zip(plan.sweeps, seen, strict=True):
        tile = np.repeat(np.arange(len(tiles)), [len(one.boxes) for one in tiles])
        merged = merge(method, Boxes.joined([one.boxes for one in tiles]), tile, sweep.tiles, threshold, oriented)
        parts.append(Merged(merged.boxes.moved(sweep.step), merged.views))
    merged, zones = across_scales(parts), zones_of(plan.sweeps[0], seen[0])
    boxes, views = merged.boxes, merged.views
    if boxes.shape is not None:
        boxes = replace(boxes, xyxy=shapely.bounds(boxes.shape)) if oriented else boxes
    truncated = _at_the_edge(boxes, zones.searched, NEAR_EDGE_PX * max(plan.sweeps[0].step))
    if plan.region is None:
        return Found(plan, boxes, views, truncated, zones)
    inside = shapely.intersects_xy(plan.region, *centres(boxes.xyxy).T)
    return Found(
        plan, boxes[inside], views[inside], truncated[inside], replace(zones, searched=zones.searched & plan.region)
    )


@dataclass
class Search:
    plans: list[Plan]
    detector: Detector
    method: str
    threshold: float
    scheduler: str | None = None

    def run(self, journal: Journal, progress: Progress) -> tuple[list[Found], list[BathyscopeError]]:
        """The results, and the error of each input that could not be read to its end."""
        if journal.way and self.scheduler:
            self.detector.way, self.detector.chosen = journal.way, True
        elif journal.way and not self.detector.adopt(journal.way):
            journal.clear()
        if journal.done:
            log.info("Resuming an earlier run on %s: %d tiles are done.", self.detector.way, len(journal.done))
        while True:
            try:
                return self._attempt(journal, progress)
            except RunnerGivenUp as fault:
                self.detector.give_up(*fault.args)
                journal.clear()

    def _outcomes(self, sweeps: list[Sweep], done: set[Key], watch: Watch) -> Iterator[tuple[Key, Outcome]]:
        if not self.scheduler:
            with closing(read_ahead(sweeps, done, runtimes.readers())) as tiles:
                yield from run_tiles(tiles, self.detector, watch)
            return
        from bathyscope.detection.cluster import run_blocks

        yield from run_blocks(self.scheduler, sweeps, done, self.detector, watch)

    def _attempt(self, journal: Journal, progress: Progress) -> tuple[list[Found], list[BathyscopeError]]:
        detector = self.detector
        owners = [plan for plan in self.plans for _ in plan.sweeps]
        sweeps = [sweep for plan in self.plans for sweep in plan.sweeps]
        seen: list[dict[int, Seen]] = [{} for _ in sweeps]
        for (number, index), tile in journal.done.items():
            seen[number][index] = tile
        with_boxes = [len(tile.boxes) for tile in journal.done.values() if len(tile.boxes)]
        watch = Watch(sum(sweep.pixels for sweep in sweeps), max(0, RECHECKED_TILES - len(with_boxes)))
        box_count, tiles_done, tile_count = (
            sum(with_boxes),
            len(journal.done),
            sum(len(sweep.tiles) for sweep in sweeps),
        )
        found: list[Found] = []
        failed: dict[str, BathyscopeError] = {}

        def finish(last: int) -> None:
            """Merge the input whose last sweep this is, while the streams work on the next."""
            plan = owners[last]
            if (last + 1 == len(owners) or owners[last + 1] is not plan) and plan.name not in failed:
                numbers = range(last + 1 - len(plan.sweeps), last + 1)
                tiles = [[tile for _, tile in sorted(seen[number].items())] for number in numbers]
                found.append(_finish(plan, tiles, self.method, self.threshold, "obb" in detector.model.card.layout))
                for number in numbers:
                    seen[number].clear()

        current = 0
        for (number, index), outcome in self._outcomes(sweeps, set(journal.done), watch):
            if number != current:
                finish(current)
                current = number
            if isinstance(outcome, Seen):
                seen[number][index] = outcome
                journal.add((number, index), outcome, detector.way if detector.chosen else None)
                box_count, tiles_done = box_count + len(outcome.boxes), tiles_done + 1
                if box_count > MAX_BOXES:
                    raise LimitError(
                        f"More than {MAX_BOXES:,} boxes were found, which is the limit. Raise --confidence."
                    )
                progress(tiles_done / tile_count)
            elif isinstance(outcome, BathyscopeError):
                failed[owners[number].name] = outcome
            else:
                owners[number].record = outcome
        if sweeps:
            finish(current)
        return found, list(failed.values())
