"""The same tiles, in blocks, on the workers of a Dask cluster. Every machine must see the files at the same paths."""

import logging
import uuid
from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

from distributed import Client, KilledWorker

from bathyscope import __version__
from bathyscope.detection.pipeline import Outcome, Watch, search_items
from bathyscope.detection.plan import Sweep
from bathyscope.detection.reading import Item, Key, Reader
from bathyscope.detection.tiles import Tile, model_view
from bathyscope.detectors.detector import Detector
from bathyscope.detectors.model import Model
from bathyscope.errors import BathyscopeError, SettingsError
from bathyscope.imagery.raster import gdal_settings

log = logging.getLogger(__name__)

BLOCK_PIXELS = 3e7
WAIT_S = 30
Block = list[tuple[int, Sweep, list[int]]]  # for each sweep in it: its number, the chosen tiles, and their numbers


@dataclass(frozen=True)
class Order:
    """What a worker needs to build the same detector."""

    run: str  # a worker keeps nothing from another run, since the files may have changed
    version: str
    model: tuple[Any, ...]
    digest: str
    detector: tuple[float, str, str, int | None]
    given_up: tuple[str, ...] = ()
    way: str | None = None


@lru_cache(maxsize=2)
def _detector(order: Order) -> Detector:
    model = Model(*order.model)
    if (order.version, order.digest) != (__version__, model.digest):
        raise SettingsError(f"A worker has another version of Bathyscope or of {model.name}. Install the same on all.")
    detector = Detector(model, *order.detector, order.given_up)
    if order.way and not detector.adopt(order.way):
        raise SettingsError(f"A worker cannot run on {order.way}, as another does. Pass --device cpu --precision fp32.")
    return detector


@lru_cache(maxsize=2)
def _reader(run: str) -> Reader:
    return Reader()


def _items(block: Block, reader: Reader) -> Iterator[Item]:
    for number, sweep, indices in block:
        for (_, index), item in reader.tiles(number, sweep):
            yield (number, indices[index] if index >= 0 else index), item


def _search_block(order: Order, block: Block, watch: Watch) -> tuple[str, int, list[tuple[Key, Outcome]]]:
    """The way that it ran, the rechecks that it made, and the outcomes."""
    detector = _detector(order) if order.way else _detector.__wrapped__(order)
    outcomes, rechecks_before = list[tuple[Key, Outcome]](), watch.rechecks_left
    with gdal_settings():
        items = _items(block, _reader(order.run))
        while batch := list(islice(items, detector.runner.batch)):
            if not detector.chosen and (
                tiles := [item for _, item in batch if isinstance(item, Tile) and item.has_data]
            ):
                detector.choose(model_view(tiles[0]), watch.job_pixels)
            for (key, item), outcome in zip(batch, search_items(batch, detector), strict=True):
                watch.recheck(detector, item, outcome)
                outcomes.append((key, outcome))
    return detector.way if detector.chosen else "", rechecks_before - watch.rechecks_left, outcomes


def _blocks(sweeps: list[Sweep], done: Container[Key]) -> Iterator[Block]:
    block, pixels = Block(), 0.0
    for number, sweep in enumerate(sweeps):
        left = [index for index in range(len(sweep.tiles)) if (number, index) not in done]
        at_once = max(1, int(BLOCK_PIXELS * len(sweep.tiles) / max(sweep.pixels, 1)))
        for first in range(0, max(1, len(left)), at_once):
            rows = left[first : first + at_once]
            block.append(
                (
                    number,
                    replace(sweep, path=sweep.path.absolute(), tiles=sweep.tiles[rows], cores=sweep.cores[rows]),
                    rows,
                )
            )
            if (pixels := pixels + block[-1][1].pixels) > BLOCK_PIXELS / 2:
                yield block
                block, pixels = [], 0.0
    if block:
        yield block


def _connected(address: str) -> Client:
    try:
        client = Client(address, timeout=WAIT_S / 3, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingsError(f"No Dask scheduler answers at {address} ({error}).") from error
    try:
        client.wait_for_workers(1, WAIT_S)
    except TimeoutError:
        client.close()
        raise SettingsError(
            f"The scheduler at {address} has no workers. Start some with: dask worker {address}"
        ) from None
    return client


def run_blocks(
    address: str, sweeps: list[Sweep], done: Container[Key], detector: Detector, watch: Watch
) -> Iterator[tuple[Key, Outcome]]:
    """In the order of the tiles, as one process gives them. Dask runs a dead worker's blocks again."""
    model, blocks, running = detector.model, _blocks(sweeps, done), deque[Any]()
    file = model.name if model.name == model.path.stem else str(model.path.absolute())
    order = Order(
        uuid.uuid4().hex,
        __version__,
        (file, *model.arguments[1:]),
        model.digest,
        detector.arguments,
        detector.given_up,
        detector.way if detector.chosen else None,
    )
    with _connected(address) as client:
        while True:
            # One block at a time until a worker has chosen how all of them will run.
            room = 3 * max(1, sum(client.nthreads().values())) - len(running) if order.way else 1
            running += [
                client.submit(_search_block, order, block, replace(watch), pure=False)
                for block in islice(blocks, max(room, 0))
            ]
            if not running:
                return
            try:
                way, rechecks, outcomes = running.popleft().result()
            except KilledWorker as error:
                raise BathyscopeError(
                    "One block killed several workers in turn. They may have too little memory."
                ) from error
            if way and not order.way:
                order, detector.way, detector.chosen = replace(order, way=way), way, True
                log.info("Running on the workers of %s: %s.", address, way)
            watch.rechecks_left = max(0, watch.rechecks_left - rechecks)
            yield from outcomes
