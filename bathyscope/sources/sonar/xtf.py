"""Read the side-scan pings of an XTF recording, and where the towfish was at each."""

import ctypes
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyxtf

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger
from bathyscope.errors import ImageryError, LimitError

log = get_logger(__name__)

MAX_BYTES = 4 * 2**30
FILE_MARK, PACKET_MARK, SONAR_PACKET = 0x7B, 0xFACE, 0
PORT, STARBOARD = 1, 2
DEGREES = 3  # of NavUnits
FACTS = (
    "SensorXcoordinate", "SensorYcoordinate", "ShipXcoordinate", "ShipYcoordinate", "SensorHeading",
    "SensorPrimaryAltitude", "SensorDepth", "Layback", "CableOut",
)  # fmt: skip


@dataclass(frozen=True)
class Recording:
    path: Path
    in_degrees: bool
    facts: dict[str, Array]  # each of FACTS, for each ping
    range_m: Array  # slant, of shape (ping, side)
    samples: list[list[Array]]  # by side, port first, and then by ping; as stored


def _sides(header: Any) -> dict[int, int]:
    """The first port and starboard channel: a sonar of two frequencies has two of each."""
    kinds = [channel.TypeOfChannel for channel in header.ChanInfo[: header.NumberOfSonarChannels]]
    return {kinds.index(kind): side for side, kind in enumerate((PORT, STARBOARD)) if kind in kinds}


def _pings(file: io.BufferedReader, header: Any, path: Path) -> list[Any]:
    # pyxtf's own reader unpickles an index file that lies beside the recording, so the packets are walked here.
    pings, size, start = [], path.stat().st_size, file.tell()
    while start < size:
        file.seek(start)
        opening = file.read(ctypes.sizeof(pyxtf.XTFPacketStart))
        packet = pyxtf.XTFPacketStart.from_buffer_copy(opening.ljust(ctypes.sizeof(pyxtf.XTFPacketStart), b"\0"))
        length = packet.NumBytesThisRecord
        if packet.MagicNumber != PACKET_MARK or not len(opening) <= length <= size - start:
            raise ImageryError(t"{path} is cut off or damaged at byte {start:,} of {size:,}. Copy it again.")
        if packet.HeaderType == SONAR_PACKET:
            file.seek(start)
            pings.append(pyxtf.XTFPingHeader.create_from_buffer(buffer=file, file_header=header))
        start += length
    return pings


def read_recording(path: Path) -> Recording:
    if not path.is_file():
        raise ImageryError(t"{path} does not exist.")
    if path.stat().st_size > MAX_BYTES:
        raise LimitError(t"{path} is over the limit of {MAX_BYTES // 2**30} GB for one line. Split it.")
    with path.open("rb") as file:
        if file.peek(1)[:1] != bytes([FILE_MARK]):
            raise ImageryError(t"{path} is empty or is not an XTF recording.")
        try:
            header = pyxtf.XTFFileHeader.create_from_buffer(buffer=file)
            pings = _pings(file, header, path)
        except (RuntimeError, ValueError, IndexError, KeyError) as error:
            raise ImageryError(t"Cannot read {path}: it is cut off or damaged ({error}).") from error
    sides, kept = _sides(header), []
    for ping in pings:
        heard = {
            sides[c.ChannelNumber]: (c.SlantRange, data)
            for c, data in zip(ping.ping_chan_headers, ping.data, strict=False)
            if c.ChannelNumber in sides
        }
        if len(heard) == 2 and all(range_m > 0 and len(data) > 16 for range_m, data in heard.values()):
            kept.append((ping, heard))
    if len(kept) < 10:
        raise ImageryError(t"{path} holds no side-scan line with a port and a starboard channel.")
    if header.NumberOfSonarChannels > 2:
        log.info(t"{path.name} has {header.NumberOfSonarChannels} channels. The first port and starboard pair is used.")
    return Recording(
        path,
        header.NavUnits == DEGREES,
        {name: np.nan_to_num(np.array([getattr(ping, name) for ping, _ in kept], float)) for name in FACTS},
        np.array([[heard[side][0] for side in (0, 1)] for _, heard in kept]),
        [[heard[side][1] for _, heard in kept] for side in (0, 1)],
    )
