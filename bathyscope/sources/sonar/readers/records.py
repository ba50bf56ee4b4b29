"""What the readers share: the row that describes an echo, and the walk from one record of a file to the next."""

from collections.abc import Callable, Iterator
from io import BufferedReader
from itertools import batched

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger

log = get_logger(__name__)

PORT, STARBOARD = 0, 1
LOG_BYTES, UINT8, UINT16, UINT32, FLOAT32, COMPLEX_INT16 = range(6)  # how samples are stored
BATCH = 4096
YEAR_1990, YEAR_2005, YEAR_2100 = 631_152_000, 1_104_537_600, 4_102_444_800  # in Unix time
SCAN_BYTES, MAX_DAMAGED_PLACES = 2**16, 1000

# What one side heard of one ping. A number that the file does not give is 0.
ECHO = np.dtype(
    [
        ("side", "u1"),
        ("band", "u1"),  # tells apart the frequencies of one sonar
        ("khz", "f4"),
        ("number", "i8"),  # the sonar's own count of pings
        ("time_s", "f8"),  # Unix time, or from any start where the file holds no date
        ("sensor_xy", "f8", 2),
        ("ship_xy", "f8", 2),
        ("in_degrees", "?"),  # otherwise the positions are in a CRS that the file does not name
        ("heading_deg", "f4"),
        ("layback_m", "f4"),
        ("cable_m", "f4"),
        ("altitude_m", "f4"),
        ("sensor_depth_m", "f4"),
        ("file", "u1"),  # of the recording's files
        ("offset", "i8"),  # of the first stored sample
        ("count", "i4"),
        ("storage", "u1"),
        ("far_first", "?"),
        ("exponent", "i2"),  # amplitude = stored value * 2 ** exponent
        ("first_m", "f4"),  # the range at which the nearest sample begins
        ("sample_m", "f4"),
        ("ground_range", "?"),  # the samples are corrected for slant already
    ]
)

type Record = tuple[int, bytes]  # its offset in the file, and its first bytes


def layout(size: int, /, **fields: tuple[int, str]) -> np.dtype[np.void]:
    """A header of `size` bytes, from the offset and type of each field that is needed."""
    offsets, formats = zip(*fields.values(), strict=True)
    return np.dtype({"names": list(fields), "offsets": offsets, "formats": formats, "itemsize": size})


def tables(records: Iterator[Record], header: np.dtype[np.void]) -> Iterator[tuple[Array, Array]]:
    """Batches of records, as their offsets and their parsed headers."""
    for batch in batched(records, BATCH, strict=False):
        offsets, heads = zip(*batch, strict=True)
        yield np.array(offsets), np.frombuffer(b"".join(head.ljust(header.itemsize, b"\0") for head in heads), header)


def walk(
    file: BufferedReader,
    start: int,
    head_bytes: int,
    size_of: Callable[[bytes, int], int],
    find: Callable[[bytes, int], int],
) -> Iterator[Record]:
    """Every whole record from `start` on. Damaged stretches and a cut-off end are passed over with a warning.

    `size_of(head, offset)` gives the size of a record, or 0 if these bytes begin none.
    `find(chunk, offset)` gives the first place in a chunk where one may begin, or -1.
    """
    name = str(file.name)  # in full, since every Humminbird recording has a B002.SON
    end = file.seek(0, 2)
    offset = whole_until = start
    lost_bytes = damaged_places = 0
    while offset < end and damaged_places < MAX_DAMAGED_PLACES:
        file.seek(offset)
        head = file.read(head_bytes)
        size = size_of(head.ljust(head_bytes, b"\0"), offset)
        if 0 < size <= end - offset:
            yield offset, head
            lost_bytes += offset - whole_until
            offset = whole_until = offset + size
        else:
            offset = _next_start(file, offset + 1, end, find)
            damaged_places += 1
    if lost_bytes:
        log.warning(t"{name} is damaged: {lost_bytes:,} bytes within it cannot be read. Its whole pings are used.")
    if whole_until < end:
        log.warning(t"{name} is cut off or damaged from byte {whole_until:,} of {end:,}. Its whole pings are used.")


def _next_start(file: BufferedReader, offset: int, end: int, find: Callable[[bytes, int], int]) -> int:
    for start in range(offset, end, SCAN_BYTES):
        file.seek(start)
        found = find(file.read(SCAN_BYTES + 3), start)  # a mark may lie across two chunks
        if found >= 0:
            return start + found
    return end
