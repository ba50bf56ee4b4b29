"""Lowrance and Simrad: SL2 and SL3 logs, in which the frames of all channels follow one another."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import joined, message
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.readers.records import (
    ECHO,
    LOG_BYTES,
    PORT,
    STARBOARD,
    YEAR_2005,
    YEAR_2100,
    layout,
    tables,
    walk,
)

FILE_HEADER_BYTES, SHORTEST_FRAME = 8, 128
FRAME_BY_FORMAT = {
    2: layout(
        144, size=(28, "<u2"), channel=(32, "<u2"), count=(34, "<u2"), start_ft=(40, "<f4"), end_ft=(44, "<f4"),
        frequency=(53, "u1"), created=(60, "<u4"), depth_ft=(64, "<f4"), x=(108, "<i4"), y=(112, "<i4"),
        heading=(128, "<f4"), ms=(140, "<u4"),
    ),
    3: layout(
        168, size=(8, "<u2"), channel=(12, "<u2"), count=(44, "<u2"), start_ft=(20, "<f4"), end_ft=(24, "<f4"),
        frequency=(52, "u1"), created=(40, "<u4"), depth_ft=(48, "<f4"), x=(92, "<i4"), y=(96, "<i4"),
        heading=(112, "<f4"), ms=(124, "<u4"),
    ),
}  # fmt: skip
SIZE_AT = {2: 28, 3: 8}
PRIMARY, LEFT, RIGHT, BOTH = 0, 3, 4, 5
CHANNEL_NAMES = {0: message(t"primary sounder"), 1: message(t"secondary sounder"), 2: message(t"downscan")}
FOOT_M, POLAR_RADIUS_M = 0.3048, 6_356_752.3142


def _find(chunk: bytes, offset: int) -> int:
    """A frame begins with its own offset in the file."""
    words = np.ndarray(max(len(chunk) - 3, 0), "<u4", chunk, strides=(1,))
    found = np.flatnonzero(words == (offset + np.arange(len(words))) % 2**32)
    return int(found[0]) if len(found) else -1


def read(path: Path) -> Iterator[Array]:
    with path.open("rb") as file:
        version = int.from_bytes(file.read(2), "little")
        if version not in FRAME_BY_FORMAT:
            raise ImageryError(t"{path} is empty or is not an SL2 or SL3 log. Copy it from the sonar's card again.")
        header = FRAME_BY_FORMAT[version]
        opening = struct.Struct(f"<I{SIZE_AT[version] - 4}xH")

        def size_of(head: bytes, offset: int) -> int:
            own_offset, size = opening.unpack_from(head)
            return int(size) if own_offset == offset % 2**32 and size >= SHORTEST_FRAME else 0

        channels: set[int] = set()
        start_s = None
        for offsets, frames in tables(walk(file, FILE_HEADER_BYTES, header.itemsize, size_of, _find), header):
            channels.update(np.unique(frames["channel"]).tolist())
            if start_s is None:
                start_s = _start_s(frames)
            yield from _sides(_echoes(offsets, frames, start_s), frames)
    if channels and channels.isdisjoint((LEFT, RIGHT, BOTH)):
        names = joined((CHANNEL_NAMES.get(one) or t"channel {one}" for one in sorted(channels)), ", ")
        raise ImageryError(t"{path} holds no side-scan, only: {names}. Record with SideScan on, and log all channels.")


def _start_s(frames: Array) -> float:
    """The Unix time at which the millisecond count was 0. Only a channel's first frame may hold a date."""
    _, firsts = np.unique(frames["channel"], return_index=True)
    dated = [frame for frame in frames[np.sort(firsts)] if YEAR_2005 < frame["created"] < YEAR_2100]
    return float(dated[0]["created"] - dated[0]["ms"] / 1000) if dated else 0.0


def _echoes(offsets: Array, frames: Array, start_s: float) -> Array:
    """One row for each frame, of any channel."""
    echoes = np.zeros(len(frames), ECHO)
    latitude = np.arctan(np.sinh(frames["y"] / POLAR_RADIUS_M))
    echoes["sensor_xy"] = np.degrees(np.c_[frames["x"] / POLAR_RADIUS_M, latitude])
    echoes["in_degrees"] = True
    echoes["time_s"] = start_s + frames["ms"] / 1000
    echoes["heading_deg"] = np.degrees(frames["heading"])
    echoes["khz"] = np.select([frames["frequency"] == 3, frames["frequency"] == 4], [455, 800])
    # Side-scan frames often have no depth while those of the primary sounder do.
    has_depth = (frames["depth_ft"] > 0) & np.isin(frames["channel"], (PRIMARY, LEFT, RIGHT, BOTH))
    latest = np.maximum.accumulate(np.where(has_depth, np.arange(len(frames)), 0))
    echoes["altitude_m"] = frames["depth_ft"][latest] * FOOT_M
    echoes["offset"] = offsets + frames.dtype.itemsize
    echoes["count"] = np.where(frames["count"] <= frames["size"].astype(int) - frames.itemsize, frames["count"], 0)
    echoes["storage"] = LOG_BYTES
    echoes["sample_m"] = np.abs(frames["end_ft"] - frames["start_ft"]) * FOOT_M / np.maximum(frames["count"], 1)
    return echoes


def _sides(echoes: Array, frames: Array) -> Iterator[Array]:
    for channel, side in ((LEFT, PORT), (RIGHT, STARBOARD)):
        rows = frames["channel"] == channel
        alone = echoes[rows]
        alone["side"] = side
        alone["far_first"] = frames["start_ft"][rows] < 0
        alone["first_m"] = np.minimum(np.abs(frames["start_ft"]), np.abs(frames["end_ft"]))[rows] * FOOT_M
        yield alone
    rows = frames["channel"] == BOTH
    port, starboard = echoes[rows], echoes[rows]
    until_nadir = np.nan_to_num(-frames["start_ft"][rows] * FOOT_M / port["sample_m"])
    port["count"] = np.rint(until_nadir).clip(0, port["count"])
    port["far_first"] = True
    starboard["side"] = STARBOARD
    starboard["offset"] += port["count"]
    starboard["count"] -= port["count"]
    yield port
    yield starboard
