"""Read on this thread while one stream a core infers, and hand the results back in the order of the tiles."""

from collections import deque
from collections.abc import Container, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from bathyscope.boxes import Boxes
from bathyscope.detection.plan import Sweep
from bathyscope.detection.tiles import Seen, Tile, model_view, search_batch
from bathyscope.detectors.detector import Detector
from bathyscope.errors import BathyscopeError, ImageryError
from bathyscope.imagery.grid import Grid
from bathyscope.imagery.raster import Raster, gdal_settings

RECHECKED_TILES = 3
PHOTO_PIXELS = 4e7

Key = tuple[int, int]  # sweep and tile
Outcome = Seen | dict[str, Any] | BathyscopeError  # before a sweep's tiles: how its raster is read; or why it cannot be


class RunnerGivenUp(Exception):
    """The fast path disagreed with float32 on real detections: all that it found must be searched again."""


@dataclass
class Watch:
    """What the choice of runner rests on."""

    job_pixels: float
    rechecks_left: int = RECHECKED_TILES


def read_tiles(sweeps: Iterable[tuple[int, Sweep]], done: Container[Key]) -> Iterator[tuple[Key, Tile | Outcome]]:
    for number, sweep in sweeps:
        try:
            with Raster(sweep.path, sweep.reading) as raster:
                yield (number, -1), raster.description()
                grid = Grid(raster, sweep.scale)
                traits = (raster.georef.mirrored, raster.black_is_nodata, min(sweep.scale), sweep.first)
                for index, (rect, core) in enumerate(zip(sweep.tiles.tolist(), sweep.cores.tolist(), strict=True)):
                    if (number, index) not in done:
                        pixels = grid.read(tuple(rect))
                        yield (number, index), Tile(tuple(rect), tuple(core), pixels, *traits)
        except ImageryError as error:
            yield (number, -1), error


def read_ahead(
    sweeps: list[Sweep], done: Container[Key], readers: int
) -> Generator[tuple[Key, Tile | Outcome], None, None]:
    """One reader cannot feed many cores or a GPU. Photos are then read several at a time."""
    if readers < 2:
        yield from read_tiles(enumerate(sweeps), done)
        return

    def whole(number: int) -> list[tuple[Key, Tile | Outcome]]:
        with gdal_settings():
            return list(read_tiles([(number, sweeps[number])], done))

    photos = (number for number, sweep in enumerate(sweeps) if sweep.pixels <= PHOTO_PIXELS)
    with ThreadPoolExecutor(readers) as pool:
        started = {number: pool.submit(whole, number) for number in islice(photos, readers)}
        for number, sweep in enumerate(sweeps):
            if number in started:
                started |= {later: pool.submit(whole, later) for later in islice(photos, 1)}
            yield from started.pop(number).result() if number in started else read_tiles([(number, sweep)], done)


def search_items(items: list[tuple[Key, Tile | Outcome]], detector: Detector) -> list[Outcome]:
    seen = iter(search_batch([item for _, item in items if isinstance(item, Tile)], detector))
    return [next(seen) if isinstance(item, Tile) else item for _, item in items]


def run_tiles(
    items: Iterator[tuple[Key, Tile | Outcome]], detector: Detector, watch: Watch
) -> Iterator[tuple[Key, Outcome]]:
    for key, item in items if not detector.chosen else ():
        if isinstance(item, Tile) and item.has_data:
            detector.choose(model_view(item), watch.job_pixels)
            items = chain([(key, item)], items)
            break
        yield key, search_items([(key, item)], detector)[0]
    runner = detector.runner
    pool = ThreadPoolExecutor(runner.streams)
    running: deque[tuple[list[tuple[Key, Tile | Outcome]], Future[list[Outcome]]]] = deque()
    try:
        while (batch := list(islice(items, runner.batch))) or running:
            if batch:
                running.append((batch, pool.submit(search_items, batch, detector)))
            # A long queue keeps the streams busy while the next row of a striped raster is decoded.
            while running and (
                not batch or running[0][1].done() or len(running) > 2 * runner.streams + 12 // runner.batch
            ):
                finished, future = running.popleft()
                for (key, item), outcome in zip(finished, future.result(), strict=True):
                    if watch.rechecks_left and isinstance(item, Tile) and boxes_in(outcome):
                        if difference := detector.difference(model_view(item)):
                            detector.give_up(detector.way, difference)
                            raise RunnerGivenUp
                        watch.rechecks_left -= 1
                    yield key, outcome
    finally:
        pool.shutdown(cancel_futures=True)


def boxes_in(outcome: Outcome) -> Boxes:
    return outcome.boxes if isinstance(outcome, Seen) else Boxes.empty()
