"""The same tiles, in blocks, on the workers of a Dask cluster. Every machine must see the files at the same paths."""

import threading
import uuid
from collections import deque
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from distributed import Client, Future, KilledWorker

from bathyscope import __version__
from bathyscope.core.messages import get_logger
from bathyscope.errors import BathyscopeError, SettingsError
from bathyscope.inference.model import Model
from bathyscope.inference.predictor import Predictor
from bathyscope.search.pipeline import Outcome, RunnerCheck, search_items
from bathyscope.search.plan import TileSet
from bathyscope.search.reading import REPORT, Item, Key, Reader
from bathyscope.search.tiles import Tile, model_view
from bathyscope.sources.gdal import gdal_settings

log = get_logger(__name__)

BLOCK_PIXELS = 3e7
WAIT_S = 30
# For each set of tiles in it: its number, the chosen tiles, and their numbers.
type Block = list[tuple[int, TileSet, list[int]]]
type BlockResult = tuple[str, int, list[tuple[Key, Outcome]]]  # its way, its rechecks, and its outcomes


@dataclass(frozen=True)
class WorkerOrder:
    """What a worker needs to build the same detector."""

    run: str  # a worker keeps nothing from another run, since the files may have changed
    version: str
    model: tuple[str, str | None, str | None, str | None]
    digest: str
    predictor: tuple[float, str, str, int | None]
    given_up: tuple[str, ...] = ()
    way: str | None = None


@lru_cache(maxsize=2)
def _predictor(order: WorkerOrder) -> Predictor:
    model = Model(*order.model)
    if (order.version, order.digest) != (__version__, model.digest):
        raise SettingsError(t"A worker has another version of Bathyscope or of {model.name}. Install the same on all.")
    predictor = Predictor(model, *order.predictor, order.given_up)
    if order.way and not predictor.adopt(order.way):
        raise SettingsError(t"A worker cannot run on {order.way}, as another does. Pass --device cpu --precision fp32.")
    return predictor


@lru_cache(maxsize=256)
def _reader(run: str, thread: int) -> Reader:
    """One for each of a worker's threads, which keeps what it has learnt of a source from block to block."""
    return Reader()


def _items(block: Block, reader: Reader) -> Iterator[Item]:
    for number, tile_set, indices in block:
        for (_, index), item in reader.tiles(number, tile_set):
            yield (number, indices[index] if index != REPORT else REPORT), item


def _search_block(order: WorkerOrder, block: Block, runner_check: RunnerCheck) -> BlockResult:
    predictor = _predictor(order) if order.way else _predictor.__wrapped__(order)
    outcomes, rechecks_before = list[tuple[Key, Outcome]](), runner_check.rechecks_left
    with gdal_settings():
        items = _items(block, _reader(order.run, threading.get_ident()))
        while batch := list(islice(items, predictor.runner.batch)):
            if not predictor.chosen and (
                tiles := [item for _, item in batch if isinstance(item, Tile) and item.has_data]
            ):
                predictor.choose(model_view(tiles[0]), runner_check.job_pixels)
            for (key, item), outcome in zip(batch, search_items(batch, predictor), strict=True):
                runner_check.recheck(predictor, item, outcome)
                outcomes.append((key, outcome))
    return predictor.way if predictor.chosen else "", rechecks_before - runner_check.rechecks_left, outcomes


def _blocks(tile_sets: list[TileSet], done: Container[Key]) -> Iterator[Block]:
    block: Block = []
    pixels = 0.0
    for number, tile_set in enumerate(tile_sets):
        left = [index for index in range(len(tile_set.tiles)) if (number, index) not in done]
        at_once = max(1, int(BLOCK_PIXELS * len(tile_set.tiles) / max(tile_set.pixels, 1)))
        for first in range(0, max(1, len(left)), at_once):
            rows = left[first : first + at_once]
            chosen = replace(tile_set.only(rows), path=tile_set.path.absolute())
            block.append((number, chosen, rows))
            pixels += chosen.pixels
            if pixels > BLOCK_PIXELS / 2:
                yield block
                block, pixels = [], 0.0
    if block:
        yield block


def _connected(address: str) -> Client:
    try:
        client = Client(address, timeout=WAIT_S / 3, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingsError(t"No Dask scheduler answers at {address} ({error}).") from error
    try:
        client.wait_for_workers(1, WAIT_S)
    except TimeoutError:
        client.close()
        raise SettingsError(
            t"The scheduler at {address} has no workers. Start some with: dask worker {address}"
        ) from None
    return client


def run_blocks(
    address: str, tile_sets: list[TileSet], done: Container[Key], predictor: Predictor, runner_check: RunnerCheck
) -> Iterator[tuple[Key, Outcome]]:
    """In the order of the tiles, as one process gives them. Dask runs a dead worker's blocks again."""
    model, blocks, running = predictor.model, _blocks(tile_sets, done), deque[Future[BlockResult]]()
    file = model.name if model.name == model.path.stem else str(model.path.absolute())
    order = WorkerOrder(
        uuid.uuid4().hex,
        __version__,
        (file, *model.arguments[1:]),
        model.digest,
        predictor.arguments,
        predictor.given_up,
        predictor.way if predictor.chosen else None,
    )
    with _connected(address) as client:
        while True:
            # One block at a time until a worker has chosen how all of them will run.
            room = 3 * max(1, sum(client.nthreads().values())) - len(running) if order.way else 1
            running += [
                client.submit(_search_block, order, block, replace(runner_check), pure=False)
                for block in islice(blocks, max(room, 0))
            ]
            if not running:
                return
            try:
                way, rechecks, outcomes = running.popleft().result()
            except KilledWorker as error:
                raise BathyscopeError(
                    t"One block killed several workers in turn. They may have too little memory."
                ) from error
            if way and not order.way:
                order, predictor.way, predictor.chosen = replace(order, way=way), way, True
                log.info(t"Running on the workers of {address}: {way}.")
            runner_check.rechecks_left = max(0, runner_check.rechecks_left - rechecks)
            yield from outcomes
