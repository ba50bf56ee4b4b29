"""Triton's XTF: a header that describes the channels, then packets, of which a sonar packet holds several channels."""

import struct
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.errors import ImageryError
from bathyscope.sources.sonar.readers.records import (
    ECHO,
    FLOAT32,
    PORT,
    UINT8,
    UINT16,
    UINT32,
    Record,
    layout,
    tables,
    walk,
)

FILE_MARK, PACKET_MARK, SONAR_PACKET = b"\x7b", b"\xce\xfa", 0
FILE_HEADER = struct.Struct("<164xHHH86x")  # units of position, sonar channels, bathymetry channels
OPENING = struct.Struct("<2sBxH4xI")  # mark, kind, channels that follow, size
CHANNEL_OPENING = struct.Struct("<H40xI18x")  # channel, samples
DEGREES, PORT_KIND, STARBOARD_KIND, GROUND_RANGE, IBM_FLOAT, IEEE_FLOAT = 3, 1, 2, 2, 1, 5
MAX_CHANNELS, PING_BYTES = 64, 256
CHANNEL = layout(
    128, kind=(0, "u1"), correction=(2, "<u2"), sample_bytes=(6, "<u2"), count=(8, "<u4"), frequency=(32, "<f4"),
    storage=(74, "u1"),
)  # fmt: skip
# The header of a ping, followed by that of one of its channels.
PING = layout(
    PING_BYTES + CHANNEL_OPENING.size, year=(14, "<u2"), month=(16, "u1"), day=(17, "u1"), clock=(18, "4u1"),
    number=(28, "<u4"), sound_m_s=(32, "<f4"), ship_yx=(128, "(2,)<f8"), sensor_yx=(160, "(2,)<f8"),
    cable_m=(182, "<u2"), layback_m=(184, "<f4"), depth_m=(192, "<f4"), altitude_m=(196, "<f4"),
    heading=(212, "<f4"), channel=(256, "<u2"), slant_m=(260, "<f4"), ground_m=(264, "<f4"), delay_s=(268, "<f4"),
    duration_s=(272, "<f4"), khz=(282, "<u2"), count=(298, "<u4"), weight=(314, "<i2"),
)  # fmt: skip


def _size(head: bytes, offset: int) -> int:
    mark, _, _, size = OPENING.unpack_from(head)
    return int(size) if mark == PACKET_MARK and size >= OPENING.size else 0


def read(path: Path) -> Iterator[Array]:
    with path.open("rb") as file:
        header = file.read(FILE_HEADER.size + MAX_CHANNELS * CHANNEL.itemsize)
        if len(header) < 1024 or not header.startswith(FILE_MARK):
            raise ImageryError(t"{path} is empty or is not an XTF recording. Copy it again.")
        units, sonar_channels, other_channels = FILE_HEADER.unpack_from(header)
        header_bytes = FILE_HEADER.size + (sonar_channels + other_channels) * CHANNEL.itemsize
        if header_bytes > len(header):
            raise ImageryError(t"The header of {path} is cut off or damaged. Copy the file again.")
        channels = np.frombuffer(header, CHANNEL, sonar_channels + other_channels, FILE_HEADER.size)
        side_scan = np.isin(channels["kind"], (PORT_KIND, STARBOARD_KIND))
        if (channels["storage"] == IBM_FLOAT)[side_scan].any():
            raise ImageryError(t"{path} holds its samples as IBM floats. Export it again with whole numbers.")
        side_scan &= np.isin(channels["sample_bytes"], (1, 2, 4))
        first_packet = -(-header_bytes // 1024) * 1024
        packets = walk(file, first_packet, PING_BYTES, _size, lambda chunk, _: chunk.find(PACKET_MARK))
        for offsets, pings in tables(_channel_records(file, packets, channels), PING):
            wanted = side_scan[pings["channel"]]
            echoes = _echoes(offsets[wanted], pings[wanted], channels)
            echoes["in_degrees"] = units == DEGREES
            yield echoes


def _channel_records(file: BufferedReader, packets: Iterator[Record], channels: Array) -> Iterator[Record]:
    """For each channel of each sonar packet: where its samples begin, and the two headers that describe them."""
    sample_bytes, usual_count = channels["sample_bytes"].tolist(), channels["count"].tolist()
    for start, head in packets:
        _, kind, following, size = OPENING.unpack_from(head)
        offset, end = start + PING_BYTES, start + size
        for _ in range(following if kind == SONAR_PACKET else 0):
            file.seek(offset)
            channel_head = file.read(CHANNEL_OPENING.size)
            offset += CHANNEL_OPENING.size
            if offset > end:
                break
            channel, count = CHANNEL_OPENING.unpack(channel_head)
            if channel >= len(channels):
                break
            length = (count or usual_count[channel]) * sample_bytes[channel]
            if offset + length > end:
                break
            yield offset, head + channel_head
            offset += length


def _time_s(pings: Array) -> Array:
    months = ((pings["year"].astype(int) - 1970) * 12 + pings["month"] - 1).astype("datetime64[M]")
    days = np.where(pings["year"] > 1970, months.astype("datetime64[D]").astype(int) + pings["day"] - 1, 0)
    return np.asarray(days * 86_400 + pings["clock"] @ np.array([3600, 60, 1, 0.01]))


def _echoes(offsets: Array, pings: Array, channels: Array) -> Array:
    echoes = np.zeros(len(pings), ECHO)
    channel = channels[pings["channel"]]
    echoes["side"] = channel["kind"] - PORT_KIND
    # The second port channel and the second starboard channel are the second frequency.
    earlier_alike = np.tril(channels["kind"][:, None] == channels["kind"], -1).sum(axis=1)
    echoes["band"] = earlier_alike[pings["channel"]]
    frequency = np.where(channel["frequency"] > 0, channel["frequency"], pings["khz"])
    echoes["khz"] = np.where(frequency > 10_000, frequency / 1000, frequency)  # some programs write hertz
    echoes["number"] = pings["number"]
    echoes["time_s"] = _time_s(pings)
    echoes["sensor_xy"] = pings["sensor_yx"][:, ::-1]
    echoes["ship_xy"] = pings["ship_yx"][:, ::-1]
    echoes["heading_deg"] = pings["heading"]
    echoes["layback_m"] = pings["layback_m"]
    echoes["cable_m"] = pings["cable_m"]
    echoes["altitude_m"] = pings["altitude_m"]
    echoes["sensor_depth_m"] = pings["depth_m"]

    echoes["offset"] = offsets
    echoes["count"] = np.where(pings["count"] > 0, pings["count"], channel["count"])
    size = channel["sample_bytes"]
    echoes["storage"] = np.select(
        [size == 1, size == 2, channel["storage"] == IEEE_FLOAT], [UINT8, UINT16, FLOAT32], UINT32
    )
    echoes["far_first"] = echoes["side"] == PORT
    echoes["exponent"] = -pings["weight"]
    echoes["ground_range"] = channel["correction"] == GROUND_RANGE

    # Range grows at half the speed of sound. Some programs store that half, some the whole, and some nothing.
    sound = pings["sound_m_s"]
    range_m_s = np.select([np.abs(sound - 750) < 100, np.abs(sound - 1500) < 200], [sound, sound / 2], 750)
    delayed = (pings["delay_s"] > 0) & ~echoes["ground_range"]
    span_m = np.select(
        [echoes["ground_range"] & (pings["ground_m"] > 0), delayed & (pings["duration_s"] > 0)],
        [pings["ground_m"], pings["duration_s"] * range_m_s],
        pings["slant_m"],
    )
    echoes["first_m"] = np.where(delayed, pings["delay_s"] * range_m_s, 0)
    echoes["sample_m"] = span_m / echoes["count"]
    return echoes
