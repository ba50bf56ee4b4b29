"""EdgeTech JSF: a run of messages, of which type 80 holds one side of one ping."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.readers.records import COMPLEX_INT16, ECHO, UINT16, layout, tables, walk

MARK, OPENING = b"\x01\x16", struct.Struct("<2s10xI")
SONAR_DATA, OLD_SIDE_SCAN = 80, 82
SIDE_SCAN_SUBSYSTEMS = (20, 21, 22)
BODY = OPENING.size
MESSAGE = layout(
    BODY + 240, kind=(4, "<u2"), subsystem=(7, "u1"), channel=(8, "u1"), length=(12, "<u4"),
    seconds=(BODY, "<i4"), skipped=(BODY + 4, "<u4"), number=(BODY + 8, "<u4"), high_bits=(BODY + 16, "<u2"),
    valid=(BODY + 30, "<u2"), storage=(BODY + 34, "<i2"), xy=(BODY + 80, "(2,)<i4"), units=(BODY + 88, "<i2"),
    count=(BODY + 114, "<u2"), interval_ns=(BODY + 116, "<u4"), start_10hz=(BODY + 126, "<u2"),
    end_10hz=(BODY + 128, "<u2"), depth_mm=(BODY + 136, "<i4"), altitude_mm=(BODY + 144, "<i4"),
    sound_m_s=(BODY + 148, "<f4"), year=(BODY + 156, "<i2"), day=(BODY + 158, "<i2"), weight=(BODY + 168, "<i2"),
    heading=(BODY + 172, "<u2"), ms_today=(BODY + 200, "<u4"), layback_m=(BODY + 228, "<f4"),
    cable_dm=(BODY + 236, "<u2"),
)  # fmt: skip
ENVELOPE, ANALYTIC = 0, (1, 9)
ARC_MINUTES = 2
POSITION_SCALES = {1: 1e-3, ARC_MINUTES: 1 / 600_000, 3: 0.1, 4: 0.01}
AT_THE_FISH = 1 << 13  # of the valid bits: the position has the layback in it already


def _size(head: bytes, offset: int) -> int:
    mark, length = OPENING.unpack_from(head)
    return BODY + int(length) if mark == MARK else 0


def read(path: Path) -> Iterator[Array]:
    readable = unreadable = False
    with path.open("rb") as file:
        if file.read(2) != MARK:
            raise ImageryError(t"{path} is empty or is not a JSF recording. Copy it again.")
        records = walk(file, 0, MESSAGE.itemsize, _size, lambda chunk, _: chunk.find(MARK))
        for offsets, messages in tables(records, MESSAGE):
            side_scan = np.isin(messages["kind"], (SONAR_DATA, OLD_SIDE_SCAN)) & (messages["channel"] < 2)
            side_scan &= np.isin(messages["subsystem"], SIDE_SCAN_SUBSYSTEMS)
            known = side_scan & (messages["kind"] == SONAR_DATA) & np.isin(messages["storage"], (ENVELOPE, *ANALYTIC))
            readable |= bool(known.any())
            unreadable |= bool((side_scan & ~known).any())
            yield _echoes(offsets[known], messages[known])
    if unreadable and not readable:
        raise ImageryError(
            t"The side-scan in {path} is raw, compressed or in an old kind of message. "
            t"Export it as XTF with EdgeTech's Discover."
        )


def _time_s(messages: Array) -> Array:
    years = (messages["year"].astype(int) - 1970).astype("datetime64[Y]")
    days = np.where(messages["year"] > 1970, years.astype("datetime64[D]").astype(int) + messages["day"] - 1, 0)
    by_calendar = days * 86_400 + messages["ms_today"] / 1000
    return np.asarray(
        np.where(messages["seconds"] > 0, messages["seconds"] + messages["ms_today"] % 1000 / 1000, by_calendar)
    )


def _twenty_bits(messages: Array, name: str, nibble: int) -> Array:
    return np.asarray(messages[name] + ((messages["high_bits"].astype(int) >> 4 * nibble & 15) << 16))


def _echoes(offsets: Array, messages: Array) -> Array:
    echoes = np.zeros(len(messages), ECHO)
    echoes["side"] = messages["channel"]
    echoes["band"] = messages["subsystem"]
    echoes["khz"] = (_twenty_bits(messages, "start_10hz", 0) + _twenty_bits(messages, "end_10hz", 1)) / 200
    echoes["number"] = messages["number"]
    echoes["time_s"] = _time_s(messages)

    scale = np.select([messages["units"] == units for units in POSITION_SCALES], list(POSITION_SCALES.values()))
    valid = messages["valid"]
    has_position = (valid & 1 > 0) | (valid == 0)  # old files set no bits at all
    xy = messages["xy"] * (scale * has_position)[:, None]
    at_the_fish = valid & AT_THE_FISH > 0
    echoes["sensor_xy"][at_the_fish] = xy[at_the_fish]
    echoes["ship_xy"][~at_the_fish] = xy[~at_the_fish]
    echoes["in_degrees"] = messages["units"] == ARC_MINUTES
    echoes["layback_m"] = np.where(at_the_fish, 0, messages["layback_m"])
    echoes["cable_m"] = np.where(at_the_fish, 0, messages["cable_dm"] / 10)
    echoes["heading_deg"] = messages["heading"] / 100
    echoes["altitude_m"] = messages["altitude_mm"] / 1000
    echoes["sensor_depth_m"] = messages["depth_mm"] / 1000

    is_envelope = messages["storage"] == ENVELOPE
    count = _twenty_bits(messages, "count", 2)
    fits = MESSAGE.itemsize + count * np.where(is_envelope, 2, 4) <= BODY + messages["length"].astype(int)
    echoes["offset"] = offsets + MESSAGE.itemsize
    echoes["count"] = count * fits
    echoes["storage"] = np.where(is_envelope, UINT16, COMPLEX_INT16)
    echoes["exponent"] = -messages["weight"]
    sound_m_s = np.where(np.abs(messages["sound_m_s"] - 1500) < 200, messages["sound_m_s"], 1500)
    echoes["sample_m"] = messages["interval_ns"] * 1e-9 * sound_m_s / 2
    echoes["first_m"] = messages["skipped"] * echoes["sample_m"]
    return echoes
