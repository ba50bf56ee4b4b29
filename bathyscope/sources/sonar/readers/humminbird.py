"""Humminbird: NAME.DAT beside a folder NAME, which holds one SON file for each beam."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.readers.records import ECHO, LOG_BYTES, PORT, STARBOARD, layout, tables, walk

SAMPLE_M = 0.019  # the files do not say; measured against logged depths and range settings
SIDE_OF_FILE = {"B002.SON": PORT, "B003.SON": STARBOARD}
MARK, HEAD_BYTES = b"\xc0\xde\xab\x21", 192
TAGS = {"ms": 129, "x": 130, "y": 131, "heading": 132, "depth_dm": 135, "hz": 146, "count": 160}
# A tag from 128 up has four bytes of value, and a lower one has one. The sample count comes last.
HEADER = re.compile(re.escape(MARK) + rb"(?:[\x80-\x9f\xa1-\xff].{4}|[\x00-\x20\x22-\x7f].)*+\xa0(.{4})\x21", re.DOTALL)
RADIUS_M, FLATTENING_FACTOR = 6_378_388.0, 1.0067642927
BYTE_ORDER_BY_SIZE = {64: ">", 96: "<", 100: "<"}  # of the DAT file


def _folder(path: Path) -> Path:
    return path.with_suffix("")


def is_humminbird(path: Path) -> bool:
    """Many programs write files that end in .dat."""
    if _folder(path).is_dir():
        return any(file.suffix.upper() in (".SON", ".IDX") for file in _folder(path).iterdir())
    return path.stat().st_size in BYTE_ORDER_BY_SIZE and b".SON" in path.read_bytes()


def has_dat(folder: Path) -> bool:
    return any(folder.with_name(folder.name + ending).is_file() for ending in (".DAT", ".dat"))


def files(path: Path) -> list[Path]:
    """The files that hold the side-scan samples."""
    folder = _folder(path)
    if not folder.is_dir():
        raise ImageryError(t"{path} has no folder {folder.name} beside it. Copy both from the sonar's card.")
    found = sorted(file for file in folder.iterdir() if file.name.upper() in SIDE_OF_FILE)
    if not found:
        raise ImageryError(
            t"{path} holds no side-scan: its folder has no B002.SON or B003.SON. Record with Side Imaging on."
        )
    return found


def _start_s(path: Path) -> int:
    """Unix time, or 0 for the units whose DAT file is text and has none."""
    order = BYTE_ORDER_BY_SIZE.get(path.stat().st_size)
    return int(np.frombuffer(path.read_bytes(), f"{order}u4", 1, 20)[0]) if order else 0


def _size(head: bytes, offset: int) -> int:
    header = HEADER.match(head)
    return header.end() + int.from_bytes(header[1]) if header else 0


def _layout(header: bytes) -> np.dtype[np.void]:
    """Where the values lie in this header. Units differ in which tags they write."""
    places = {}
    at = len(MARK)
    while at < len(header) - 1:
        places[header[at]] = at + 1
        at += 5 if header[at] >= 128 else 2
    fields = {name: (places[tag], ">i4") for name, tag in TAGS.items() if tag in places}
    return layout(HEAD_BYTES, **fields)


def _values(heads: Array) -> Iterator[tuple[Array, int, dict[str, Array]]]:
    """For each length of header in a batch: its rows, that length, and the value of each tag."""
    headers = [header[0] for head in heads if (header := HEADER.match(head.tobytes()))]
    lengths = np.array([len(header) for header in headers])
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(lengths == length)
        fields = _layout(headers[rows[0]])
        parsed = heads[rows].view(fields)
        absent = np.zeros(len(rows), int)
        yield rows, length, {name: parsed[name] if name in (fields.names or ()) else absent for name in TAGS}


def read(path: Path) -> Iterator[Array]:
    start_s = _start_s(path)
    for index, beam in enumerate(files(path)):
        with beam.open("rb") as file:
            records = walk(file, 0, HEAD_BYTES, _size, lambda chunk, _: chunk.find(MARK))
            for offsets, heads in tables(records, np.dtype((np.void, HEAD_BYTES))):
                for rows, length, values in _values(heads):
                    echoes = _echoes(values, start_s)
                    echoes["side"] = SIDE_OF_FILE[beam.name.upper()]
                    echoes["file"] = index
                    echoes["offset"] = offsets[rows] + length
                    yield echoes


def _echoes(values: dict[str, Array], start_s: int) -> Array:
    echoes = np.zeros(len(values["ms"]), ECHO)
    latitude = np.arctan(FLATTENING_FACTOR * np.sinh(values["y"] / RADIUS_M))
    echoes["sensor_xy"] = np.degrees(np.c_[values["x"] / RADIUS_M, latitude])
    echoes["in_degrees"] = True
    echoes["time_s"] = start_s + values["ms"] / 1000
    echoes["heading_deg"] = (values["heading"] & 0xFFFF) / 10
    echoes["altitude_m"] = values["depth_dm"] / 10
    echoes["khz"] = values["hz"] / 1000
    echoes["count"] = values["count"]
    echoes["storage"] = LOG_BYTES
    echoes["sample_m"] = SAMPLE_M
    return echoes
