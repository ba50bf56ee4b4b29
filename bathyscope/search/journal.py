"""Finished tiles on disk, so that a killed run goes on where it stopped."""

import json
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import filelock
import numpy as np
import shapely

from bathyscope.core.boxes import Boxes
from bathyscope.core.files import cache_folder, forget_old, key_of
from bathyscope.core.messages import get_logger
from bathyscope.search.reading import Key
from bathyscope.search.tiles import TileResult

log = get_logger(__name__)

SAVE_EVERY_S = 1.0
SCHEMA = """CREATE TABLE IF NOT EXISTS tiles
    (tile_set, tile, way, boxes, shapes, spread, area, grades, is_full, PRIMARY KEY (tile_set, tile))"""


def _packed(result: TileResult) -> tuple[bytes, bytes | None, bytes | None, bytes | None, str, bool]:
    boxes = result.boxes
    return (
        np.c_[boxes.xyxy, boxes.score, boxes.label].tobytes(),
        None if boxes.shape is None else shapely.GeometryCollection(list(boxes.shape)).wkb,
        None if boxes.spread is None else boxes.spread.astype(float).tobytes(),
        None if result.area is None else result.area.wkb,
        json.dumps(result.grades.tolist()),
        result.full,
    )


def _unpacked(
    boxes: bytes, shapes: bytes | None, spread: bytes | None, area: bytes | None, grades: str, full: int
) -> TileResult:
    rows = np.frombuffer(boxes).reshape(-1, 6)
    outlines = None if shapes is None else shapely.get_parts(shapely.from_wkb(shapes))
    return TileResult(
        Boxes(rows[:, :4], rows[:, 4], rows[:, 5], outlines, None if spread is None else np.frombuffer(spread)),
        shapely.from_wkb(area),
        np.array(json.loads(grades), np.uint8),
        bool(full),
    )


class Journal:
    """Kept in the user's cache under a hash of all that decides the result, so a changed input starts afresh.

    A journal that cannot be kept, on a full disk or beside a twin run, costs only the ability to resume.
    """

    def __init__(self, identity: object) -> None:
        self.way: str | None = None
        self.done: dict[Key, TileResult] = {}
        self._unsaved: list[tuple[object, ...]] = []
        self._saved_at = time.monotonic()
        self._path: Path | None = None
        with suppress(OSError):
            folder = cache_folder("runs")
            name = key_of(identity)
            self._lock = filelock.FileLock(folder / f"{name}.lock", blocking=False)
            self._lock.acquire()
            self._path = folder / name
            forget_old(folder)
        self._load()

    def _load(self) -> None:
        if self._path is None or not self._path.exists():
            return
        try:
            with closing(sqlite3.connect(self._path)) as database:
                for tile_set, tile, way, *packed in database.execute("SELECT * FROM tiles"):
                    self.done[tile_set, tile], self.way = _unpacked(*packed), way or self.way
        except sqlite3.Error:
            self.clear()

    def add(self, key: Key, result: TileResult, way: str | None) -> None:
        if self._path is None:
            return
        self._unsaved.append((*key, way, *_packed(result)))
        if time.monotonic() - self._saved_at > SAVE_EVERY_S:
            self._save()

    def _save(self) -> None:
        if self._path is not None and self._unsaved:
            try:
                with closing(sqlite3.connect(self._path)) as database, database:
                    database.execute(SCHEMA)
                    database.executemany(
                        "INSERT OR REPLACE INTO tiles VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self._unsaved
                    )
            except sqlite3.Error as error:
                log.warning(
                    t"Progress cannot be saved in {self._path.parent} ({error}), so this run cannot be resumed."
                )
                self.clear()
                self._release()
        self._unsaved, self._saved_at = [], time.monotonic()

    def clear(self) -> None:
        self.way, self.done, self._unsaved = None, {}, []
        if self._path is not None:
            self._path.unlink(missing_ok=True)

    def _release(self) -> None:
        if self._path is not None:
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()
            self._lock.release()
            self._path = None

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, error_type: object, *details: object) -> None:
        if error_type is None:
            self.clear()
        else:
            self._save()
        self._release()
