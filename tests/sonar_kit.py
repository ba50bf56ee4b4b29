"""Side-scan recordings of a made-up bed, in each format.

XTF and JSF are laid out by other people's libraries, so that a wrong offset in a reader is not repeated here.
"""

import ctypes
import struct
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import cv2
import numpy as np
import pyxtf
import rasterio
from pyjsf import JSFMessages
from pyproj import Proj, Transformer

# Metres east and north of a place well off its UTM zone's middle, where grid north is 2 degrees from true north.
LOCAL = Proj(proj="aeqd", lon_0=17.5, lat_0=54, ellps="WGS84")
START_S = datetime(2024, 5, 17, 9, 30, tzinfo=UTC).timestamp()
SPEED_M_S, STEP_M = 2.0, 0.125
TEXTURE = np.exp(1.2 * cv2.GaussianBlur(np.random.default_rng(1).normal(size=(1024, 1024)), (0, 0), 1.5))


@dataclass(frozen=True)
class Block:
    """An object on the bed, with its sides to the east and north."""

    east: float
    north: float
    height: float = 0.0
    size: tuple[float, float] = (1.4, 1.4)
    echo: float = 12.0
    rounded: bool = False


@dataclass(frozen=True)
class Pings:
    number: np.ndarray
    xy: np.ndarray
    heading: np.ndarray  # degrees from true north
    port: np.ndarray  # amplitudes, nearest first
    starboard: np.ndarray
    sample_m: float
    altitude_m: float

    def __getitem__(self, rows):
        return replace(self, **{k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)})

    @property
    def time_s(self):
        return self.number * STEP_M / SPEED_M_S

    @property
    def lonlat(self):
        return np.where(np.isnan(self.xy), 0, np.column_stack(LOCAL(*np.nan_to_num(self.xy).T, inverse=True)))


def straight(length_m=60, start=(0, 0), heading=0):
    way = np.array([np.sin(np.radians(heading)), np.cos(np.radians(heading))])
    return np.asarray(start) + np.outer(np.arange(0, length_m, STEP_M), way)


def there_and_back(length_m=50, apart_m=16):
    """North along east = 0, a turn to starboard, and south again."""
    angle = np.arange(0, np.pi, STEP_M / (apart_m / 2))
    turn = np.c_[1 - np.cos(angle), np.sin(angle)] * apart_m / 2 + (0, length_m)
    return np.r_[straight(length_m), turn, straight(length_m, (apart_m, length_m), 180)]


def sail(xy, *blocks, altitude_m=4.0, range_m=20.0, sample_m=0.038, noise=0.01, seed=0):
    """Rays from the sonar light the bed, with shadows, layover, speckle and a level that falls with range."""
    rng = np.random.default_rng(seed)
    ahead = np.gradient(xy, axis=0)
    ahead /= np.hypot(*ahead.T)[:, None]
    count = int(range_m / sample_m)
    ground = np.arange(0.5, 2 * count) * sample_m / 2
    slant_m = np.arange(0.5, count) * sample_m
    sides = []
    for sign in (-1, 1):
        east, north = xy.T[:, :, None] + sign * (ahead[:, ::-1] * (1, -1)).T[:, :, None] * ground
        echo = TEXTURE[(north * 10).astype(int) % 1024, (east * 10).astype(int) % 1024]
        height = np.zeros_like(echo)
        for block in blocks:
            u, v = (east - block.east) * 2 / block.size[0], (north - block.north) * 2 / block.size[1]
            dome = np.sqrt((1 - u**2 - v**2).clip(0))
            inside = dome > 0 if block.rounded else (abs(u) < 1) & (abs(v) < 1)
            height[inside] = block.height * (dome[inside] if block.rounded else 1)
            echo[inside] *= block.echo
        rise = (height - altitude_m) / ground
        echo *= rise >= np.maximum.accumulate(rise, axis=1)
        sample = (np.hypot(ground, altitude_m - height) / sample_m).astype(int).clip(max=count)
        index = (sample + (count + 1) * np.arange(len(xy))[:, None]).ravel()
        heard = np.bincount(index, echo.ravel(), len(xy) * (count + 1)).reshape(len(xy), -1)[:, :count]
        level = np.bincount((np.hypot(ground, altitude_m) / sample_m).astype(int), minlength=count)[:count]
        heard = heard / np.maximum(level, 2) * (altitude_m / slant_m.clip(altitude_m)) ** 1.2
        sides.append(heard * rng.gamma(12, 1 / 12, heard.shape) + noise * rng.rayleigh(size=heard.shape))
    return Pings(np.arange(len(xy)), xy, np.degrees(np.arctan2(*ahead.T)) % 360, *sides, sample_m, altitude_m)


def _words(amplitudes, scale=1000):
    return (amplitudes * scale).clip(0, 32_767).astype("<u2")


def _log_bytes(amplitudes):
    return (190 + 40 * np.log(amplitudes)).clip(0, 255).astype(np.uint8)


def write_xtf(pings, path="line.xtf", channels=None, edit=None, **ping_fields):
    """`channels` holds the kind (1 port, 2 starboard), kHz and samples of each. `edit` changes each packet."""
    channels = channels or [(1, 400, pings.port[:, ::-1]), (2, 400, pings.starboard)]
    header = pyxtf.XTFFileHeader()
    header.NavUnits, header.NumberOfSonarChannels = 3, len(channels)
    for info, (kind, khz, _) in zip(header.ChanInfo, channels, strict=False):
        info.TypeOfChannel, info.BytesPerSample, info.Frequency = kind, 2, khz
    packets = [header.to_bytes()]
    for index, (lon, lat) in enumerate(pings.lonlat):
        ping = pyxtf.XTFPingHeader()
        when = datetime.fromtimestamp(START_S + pings.time_s[index], UTC)
        ping.Year, ping.Month, ping.Day, ping.Hour, ping.Minute, ping.Second = when.timetuple()[:6]
        ping.HSeconds, ping.PingNumber = when.microsecond // 10_000, pings.number[index]
        ping.SensorXcoordinate, ping.SensorYcoordinate, ping.SensorHeading = lon, lat, pings.heading[index]
        ping.NumChansToFollow = len(channels)
        ping.data = [_words(samples[index]) for _, _, samples in channels]
        ping.ping_chan_headers = [pyxtf.XTFPingChanHeader() for _ in channels]
        for number, (facts, samples) in enumerate(zip(ping.ping_chan_headers, ping.data, strict=True)):
            facts.ChannelNumber, facts.NumSamples = number, len(samples)
            facts.SlantRange = len(samples) * pings.sample_m
        for name, value in ping_fields.items():
            setattr(ping, name, value)
        if edit:
            edit(index, ping)
        ping.NumBytesThisRecord = ctypes.sizeof(ping) + sum(64 + samples.nbytes for samples in ping.data)
        packets.append(ping.to_bytes())
    Path(path).write_bytes(b"".join(packets))
    return Path(path)


def write_jsf(pings, path="line.jsf", **trace_fields):
    messages = []
    for index, (lon, lat) in enumerate(pings.lonlat):
        for channel, side in enumerate((pings.port, pings.starboard)):
            trace, opening = JSFMessages.TraceHeader(), JSFMessages.MessageHeader()
            now_s = START_S + pings.time_s[index]
            trace.ping_time, trace.milliseconds = int(now_s), int(now_s % 86_400 * 1000)
            trace.ping_number, trace.validity_flag, trace.coordinate_units = pings.number[index], 0b1001, 2
            trace.longitude, trace.latitude = round(lon * 600_000), round(lat * 600_000)
            trace.compass_heading = int(pings.heading[index] * 100)
            trace.number_samples, trace.sampling_interval = side.shape[1], round(pings.sample_m / 750 * 1e9)
            trace.pulse_start_freq, trace.pulse_end_freq = 38_000, 42_000
            trace.weighting_factor = index % 3 - 2
            for name, value in trace_fields.items():
                setattr(trace, name, value)
            body = bytes(trace) + _words(side[index], 1000 * 2.0**trace.weighting_factor).tobytes()
            opening.header_start, opening.message_type, opening.subsystem_number = 0x1601, 80, 20
            opening.channel_number, opening.message_size = channel, len(body)
            messages += [bytes(opening), body]
    Path(path).write_bytes(b"".join(messages))
    return Path(path)


def write_lowrance(pings, path):
    path = Path(path)
    is_sl3 = path.suffix == ".sl3"
    # The offsets of size, channel, count, range, creation time, position and time.
    header_bytes, places = (168, (8, 12, 44, 20, 40, 92, 124)) if is_sl3 else (144, (28, 32, 34, 40, 60, 108, 140))
    data = bytearray(struct.pack("<HHHH", 3 if is_sl3 else 2, 1, 3200, 0))
    for index, (lon, lat) in enumerate(np.radians(pings.lonlat)):
        samples = _log_bytes(np.r_[pings.port[index, ::-1], pings.starboard[index]]).tobytes()
        feet, ms = len(samples) / 2 * pings.sample_m / 0.3048, round(pings.time_s[index] * 1000)
        xy = round(lon * 6_356_752.3142), round(np.arcsinh(np.tan(lat)) * 6_356_752.3142)
        created = int(START_S) if index == 0 else ms
        values = [(header_bytes + len(samples),), (5,), (len(samples),), (-feet, feet), (created,), xy, (ms,)]
        frame = bytearray(len(data).to_bytes(4, "little").ljust(header_bytes, b"\0"))
        for kind, place, value in zip(("H", "H", "H", "ff", "I", "ii", "I"), places, values, strict=True):
            struct.pack_into(f"<{kind}", frame, place, *value)
        data += frame + samples
    path.write_bytes(data)
    return path


def write_humminbird(pings, path="R00001.DAT", extra_tags=(), sample_m=0.019, followed_echo=3):
    """The samples are stretched to the unit's own size. Its sounder logs the depth of the echo that it follows."""
    path = Path(path)
    path.with_suffix("").mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack(">B19xI8x32s", 0xC1, int(START_S), path.stem.encode() + b".SON"))
    for name, side in (("B002.SON", pings.port), ("B003.SON", pings.starboard)):
        side = cv2.resize(side, (round(side.shape[1] * pings.sample_m / sample_m), len(side)))
        records = []
        for index, (lon, lat) in enumerate(np.radians(pings.lonlat)):
            tags = {
                129: pings.time_s[index] * 1000,
                130: lon * 6_378_388,
                131: np.arcsinh(np.tan(lat) / 1.0067642927) * 6_378_388,
                132: 65_536 + pings.heading[index] * 10,
                **dict.fromkeys(extra_tags, 0x21212121),
                135: pings.altitude_m * 10 * followed_echo,
                146: 455_000,
                160: side.shape[1],
            }
            fields = b"".join(struct.pack(">Bi", tag, round(value)) for tag, value in tags.items())
            records.append(b"\xc0\xde\xab\x21\x50\x02" + fields + b"\x21" + _log_bytes(side[index]).tobytes())
        (path.with_suffix("") / name).write_bytes(b"".join(records))
    return path


WRITERS = {
    "xtf": write_xtf,
    "jsf": write_jsf,
    "sl2": lambda pings: write_lowrance(pings, "line.sl2"),
    "sl3": lambda pings: write_lowrance(pings, "line.sl3"),
    "dat": write_humminbird,
}


def to_local(x, y, crs=4326):
    return np.array(Transformer.from_crs(crs, LOCAL.crs, always_xy=True).transform(x, y))


def bright_spot(mosaic):
    """Where the largest bright patch of a mosaic is, in local metres."""
    with rasterio.open(mosaic) as file:
        bright = cv2.blur(file.read(1), (5, 5)) > 195
        _, _, stats, centres = cv2.connectedComponentsWithStats(bright.astype(np.uint8))
        x, y = file.transform @ tuple(centres[1 + stats[1:, cv2.CC_STAT_AREA].argmax()] + 0.5)
        return to_local(x, y, file.crs)


def grey_at(mosaic, east, north):
    """The median within half a metre."""
    offsets = np.mgrid[-0.5:0.51:0.1, -0.5:0.51:0.1].reshape(2, -1)
    with rasterio.open(mosaic) as file:
        to_map = Transformer.from_crs(LOCAL.crs, file.crs, always_xy=True)
        return np.median(list(file.sample(np.column_stack(to_map.transform(east + offsets[0], north + offsets[1])))))
