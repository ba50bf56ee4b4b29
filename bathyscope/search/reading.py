"""The tiles of the planned sweeps, in order, with their pixels."""

from collections.abc import Container, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from bathyscope.errors import BathyscopeError, ImageryError
from bathyscope.search.plan import TileSet
from bathyscope.search.tiles import Tile
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster, gdal_settings

PHOTO_PIXELS = 4e7

Key = tuple[int, int]  # sweep and tile
ReadReport = dict[str, Any] | BathyscopeError  # under tile -1: how the sweep's raster is read, or why it cannot be
Item = tuple[Key, Tile | ReadReport]


class Reader:
    """Finding a raster's stretch and collar may read all of it, so the sweeps that follow on it reuse them."""

    def __init__(self) -> None:
        self._last: Raster | None = None

    def tiles(self, number: int, tile_set: TileSet, done: Container[Key] = ()) -> Iterator[Item]:
        try:
            with Raster(tile_set.path, tile_set.reading) as raster:
                if (last := self._last) and (last.path, last.reading) == (raster.path, raster.reading):
                    raster.take_over(last)
                description, self._last = raster.description(), raster
                yield (number, -1), description
                grid = Grid(raster, tile_set.scale)
                traits = (raster.georef.mirrored, raster.black_is_nodata, min(tile_set.scale), tile_set.first)
                for index, (rect, core) in enumerate(
                    zip(tile_set.tiles.tolist(), tile_set.cores.tolist(), strict=True)
                ):
                    if (number, index) not in done:
                        yield (number, index), Tile(tuple(rect), tuple(core), grid.read(tuple(rect)), *traits)
        except ImageryError as error:
            yield (number, -1), error


def read_ahead(tile_sets: list[TileSet], done: Container[Key], readers: int) -> Generator[Item]:
    """One reader cannot feed many cores or a GPU. Photos are then read several at a time."""
    reader = Reader()

    def whole(number: int) -> list[Item]:
        with gdal_settings():
            return list(reader.tiles(number, tile_sets[number], done))

    photos = (number for number, tile_set in enumerate(tile_sets) if readers > 1 and tile_set.pixels <= PHOTO_PIXELS)
    with ThreadPoolExecutor(readers) as pool:
        started = {number: pool.submit(whole, number) for number in islice(photos, readers)}
        for number, tile_set in enumerate(tile_sets):
            if number in started:
                started |= {later: pool.submit(whole, later) for later in islice(photos, 1)}
            yield from started.pop(number).result() if number in started else reader.tiles(number, tile_set, done)
