"""Read on this thread while one stream a core infers, and hand the results back in the order of the tiles."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice

from bathyscope.inference import runtimes
from bathyscope.inference.predictor import Predictor
from bathyscope.search.reading import Item, Key, ReadReport
from bathyscope.search.tiles import Tile, TileResult, model_view, search_batch

RECHECKED_TILES = 3
READ_AHEAD_BYTES = 120 * 2**20

type Outcome = TileResult | ReadReport


class RunnerGivenUp(Exception):
    """The fast path disagreed with float32 on real detections: all that it found must be searched again."""


@dataclass
class RunnerCheck:
    """The size of the job, by which a runner is chosen, and the checks on real detections that it must still pass."""

    job_pixels: float
    rechecks_left: int = RECHECKED_TILES

    def recheck(self, predictor: Predictor, item: Tile | ReadReport, outcome: Outcome) -> None:
        if self.rechecks_left and isinstance(item, Tile) and isinstance(outcome, TileResult) and len(outcome.boxes):
            if difference := predictor.difference(model_view(item)):
                raise RunnerGivenUp(predictor.way, difference)
            self.rechecks_left -= 1


def search_items(items: list[Item], predictor: Predictor) -> list[Outcome]:
    results = iter(search_batch([item for _, item in items if isinstance(item, Tile)], predictor))
    return [next(results) if isinstance(item, Tile) else item for _, item in items]


def _read_until(ready: Future[None], items: Iterator[Item]) -> Iterator[Item]:
    """Read ahead while a runtime starts. The iterator lets go of each item as it is taken."""
    ahead, held_bytes = deque[Item](), 0
    while not ready.done() and held_bytes < READ_AHEAD_BYTES and (item := next(items, None)):
        ahead.append(item)
        held_bytes += item[1].pixels.values.nbytes if isinstance(item[1], Tile) else 0
    ready.result()
    return (ahead.popleft() for _ in range(len(ahead)))


def run_tiles(items: Iterator[Item], predictor: Predictor, runner_check: RunnerCheck) -> Iterator[tuple[Key, Outcome]]:
    while not predictor.chosen and (first := next(items, None)):
        key, item = first
        if isinstance(item, Tile) and item.has_data:
            with ThreadPoolExecutor(1) as helper:  # a runtime starts on one core, which leaves the others to read
                chosen = helper.submit(predictor.choose, model_view(item), runner_check.job_pixels)
                items = chain([(key, item)], _read_until(chosen, items), items)
            break
        yield key, search_items([(key, item)], predictor)[0]
    runner = predictor.runner
    pool = ThreadPoolExecutor(runner.streams)
    running: deque[tuple[list[Item], Future[list[Outcome]]]] = deque()
    # A long queue keeps the streams busy while the next row of a striped raster is decoded.
    longest_queue = 2 * runner.streams + 12 // runner.batch
    with runtimes.opencv_on_one_thread():  # every core has its stream already
        try:
            while (batch := list(islice(items, runner.batch))) or running:
                if batch:
                    running.append((batch, pool.submit(search_items, batch, predictor)))
                while running and (not batch or running[0][1].done() or len(running) > longest_queue):
                    finished, future = running.popleft()
                    for (key, item), outcome in zip(finished, future.result(), strict=True):
                        runner_check.recheck(predictor, item, outcome)
                        yield key, outcome
        finally:
            pool.shutdown(cancel_futures=True)
