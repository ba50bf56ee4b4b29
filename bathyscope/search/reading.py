"""The planned tiles, in order, with their pixels."""

from collections.abc import Container, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import groupby, islice

from bathyscope.errors import BathyscopeError, ImageryError
from bathyscope.search.plan import TileSet
from bathyscope.search.tiles import Tile
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Source, SourceRecord

PHOTO_PIXELS = 4e7
REPORT = -1  # in place of a tile's number

type Key = tuple[int, int]  # the number of a set of tiles, and of a tile in it
type ReadReport = SourceRecord | BathyscopeError  # how a source is read, or why it cannot be
type Item = tuple[Key, Tile | ReadReport]


class Reader:
    """Keeps the last source open: finding its stretch and collar may read all of it, and the next scale needs them."""

    def __init__(self) -> None:
        self._source: Source | None = None

    def _open(self, tile_set: TileSet) -> Source:
        if self._source is None or (self._source.path, self._source.reading) != (tile_set.path, tile_set.reading):
            self.close()
            self._source = open_source(tile_set.path, tile_set.reading)
        return self._source

    def close(self) -> None:
        if self._source is not None:
            self._source.close()
        self._source = None

    def tiles(self, number: int, tile_set: TileSet, done: Container[Key] = ()) -> Iterator[Item]:
        try:
            source = self._open(tile_set)
            yield (number, REPORT), source.description()
            grid = Grid(source, tile_set.scale)
            for index, (rect, core) in enumerate(zip(tile_set.tiles.tolist(), tile_set.cores.tolist(), strict=True)):
                if (number, index) in done:
                    continue
                tile = Tile(
                    tuple(rect),
                    tuple(core),
                    grid.read(tuple(rect)),
                    mirrored=source.georef.mirrored,
                    keep_black_holes=source.black_is_nodata,
                    enlarged=min(tile_set.scale),
                    outlined=tile_set.outlined,
                    graded=tile_set.graded,
                )
                yield (number, index), tile
        except ImageryError as error:
            yield (number, REPORT), error


def read_ahead(tile_sets: list[TileSet], done: Container[Key], readers: int) -> Generator[Item]:
    """One reader cannot feed many cores or a GPU. Photos are then read several at a time."""
    by_source = [list(group) for _, group in groupby(enumerate(tile_sets), key=lambda pair: pair[1].path)]

    def tiles_of(source: int) -> Iterator[Item]:
        with closing(Reader()) as reader:
            for number, tile_set in by_source[source]:
                yield from reader.tiles(number, tile_set, done)

    def whole(source: int) -> list[Item]:
        with gdal_settings():
            return list(tiles_of(source))

    def is_photo(source: int) -> bool:
        return readers > 1 and sum(tile_set.pixels for _, tile_set in by_source[source]) <= PHOTO_PIXELS

    photos = filter(is_photo, range(len(by_source)))
    with ThreadPoolExecutor(readers) as pool:
        started = {source: pool.submit(whole, source) for source in islice(photos, readers)}
        for source in range(len(by_source)):
            if source in started:
                started |= {later: pool.submit(whole, later) for later in islice(photos, 1)}
                yield from started.pop(source).result()
            else:
                yield from tiles_of(source)
