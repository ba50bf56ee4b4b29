import ctypes
import io
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyjsf
import pytest
import pyxtf
import sllib
from sonar_kit import START_S, WRITERS, sail, straight, write_humminbird, write_jsf, write_xtf

from bathyscope import api
from bathyscope.errors import BathyscopeError, ImageryError, SettingsError
from bathyscope.sources.sonar.readers import humminbird
from bathyscope.sources.sonar.recording import read_recording, sample_files
from bathyscope.sources.sonar.swath import DrawingRequest
from bathyscope.sources.source import SonarReading

SHORT = sail(straight(8), range_m=8, altitude_m=2)


def read(path, **how):
    return read_recording(Path(path), SonarReading(**how))


def samples(recording, side):
    return recording.echoes(side, slice(None), 0).values


@pytest.mark.parametrize("name", ["sonar-xtf-scotsman/scotsman-iver2.xtf", "sonar-recordings/plain-seabed.xtf"])
def test_real_xtf_files_read_as_pyxtf_reads_them(data, name):
    stream = io.BytesIO((data / name).read_bytes())  # its own file reader would unpickle a file beside this one
    header, theirs = pyxtf.XTFFileHeader.create_from_buffer(stream), []
    while opening := stream.read(ctypes.sizeof(pyxtf.XTFPacketStart)):
        start = pyxtf.XTFPacketStart.from_buffer_copy(opening)
        packet = io.BytesIO(opening + stream.read(start.NumBytesThisRecord - len(opening)))
        if start.HeaderType == 0:
            theirs.append(pyxtf.XTFPingHeader.create_from_buffer(packet, header))
    ours = read(data / name)
    assert ours.pings["number"].tolist() == [ping.PingNumber for ping in theirs]
    assert ours.pings["sensor_xy"].tolist() == [[ping.SensorXcoordinate, ping.SensorYcoordinate] for ping in theirs]
    assert ours.unix_s * 1000 == pytest.approx([ping.get_time().astype("M8[ms]").astype(int) for ping in theirs], abs=1)
    for side, order in ((0, -1), (1, 1)):
        weighted = [ping.data[side][::order] * 2.0 ** -ping.ping_chan_headers[side].Weight for ping in theirs]
        assert np.allclose(samples(ours, side), weighted)


def test_a_real_sl3_reads_as_sllib_reads_it(data):
    path = data / "sonar-recordings" / "stationary.sl3"
    with path.open("rb") as file:
        theirs = [frame for frame in sllib.Reader(file) if frame.channel == 5]
    ours = read(path)
    assert len(ours) == len(theirs) == 113
    assert np.allclose(ours.pings["sensor_xy"], [(frame.longitude, frame.latitude) for frame in theirs], 0, 1e-8)
    assert np.diff(ours.unix_s) * 1000 == pytest.approx(np.diff([frame.time1 for frame in theirs]), abs=0.01)
    stored = np.rint(40 * np.log(np.hstack([samples(ours, 0)[:, ::-1], samples(ours, 1)])))
    assert (stored == [np.frombuffer(frame.packet, np.uint8)[-2800:] for frame in theirs]).all()


def test_jsf_reads_as_pyjsf_reads_it():
    path = write_jsf(SHORT)
    theirs, ours = pyjsf.jsf_read(path), read(path)
    for side in (0, 1):
        assert np.allclose(samples(ours, side), [message[-1].data for message in theirs[side::2]])
    assert ours.pings["khz"][0] == 400


def test_a_real_humminbird_recording_agrees_with_its_own_index(data):
    path = data / "sonar-recordings" / "humminbird" / "test.DAT"
    ours = read(path)
    for side, name in enumerate(("B002.IDX", "B003.IDX")):
        ms, offsets = np.fromfile(path.with_suffix("") / name, ">u4").reshape(-1, 2).T
        assert (ours.sides[side]["offset"] == offsets + 67).all()
        assert np.diff(ours.sides[side]["time_s"]) * 1000 == pytest.approx(np.diff(ms), abs=0.01)
    assert ours.pings["sensor_xy"][0] == pytest.approx((-111.5142586, 36.8788083), abs=1e-7)  # as PINGVerter has it


@pytest.mark.parametrize("kind", WRITERS)
def test_a_cut_off_file_gives_its_whole_pings_with_a_warning(kind, said):
    path = WRITERS[kind](SHORT)
    whole = read(path)
    assert len(whole) == len(SHORT.number)
    assert whole.unix_s == pytest.approx(START_S + SHORT.time_s, abs=0.011)
    for file in sample_files(path):
        file.write_bytes(file.read_bytes()[: int(file.stat().st_size * 0.76)])
    assert len(read(path)) in (48, 49)
    assert "cut off" in said.text


@pytest.mark.parametrize("kind", WRITERS)
def test_reading_goes_on_after_a_damaged_stretch(kind, said):
    path = WRITERS[kind](SHORT)
    file = sample_files(path)[0]
    data = file.read_bytes()
    file.write_bytes(data[:9000] + bytes(3000) + data[12_000:])
    assert read(path).sides["count"].all(axis=0).sum() in range(55, 64)
    assert "damaged" in said.text


def test_the_longer_headers_of_newer_humminbirds_are_read():
    plain, longer = read(write_humminbird(SHORT)), read(write_humminbird(SHORT, "new.DAT", [134, *range(136, 144)]))
    assert (samples(plain, 0) == samples(longer, 0)).all()
    assert (plain.pings["sensor_xy"] == longer.pings["sensor_xy"]).all()


def test_other_dat_files_are_not_taken_for_recordings():
    Path("notes.dat").write_bytes(bytes(64))
    assert not humminbird.is_humminbird(Path("notes.dat"))


@pytest.mark.parametrize(
    ("how", "khz"),
    [({}, 300), ({"frequency": "High"}, 900), ({"frequency": "850"}, 900), ({"suited_khz": 800}, 900)],
)
def test_the_frequency_is_chosen(how, khz):
    sides = [(1, SHORT.port[:, ::-1]), (2, SHORT.starboard)]
    path = write_xtf(SHORT, channels=[(kind, one, values) for one in (900, 300) for kind, values in sides])
    assert set(read(path, **how).sides["khz"].ravel()) == {khz}
    with pytest.raises(SettingsError, match="low, high"):
        read(path, frequency="loud")


def test_channels_in_separate_packets_are_one_ping():
    def keep_one(index, ping):
        ping.NumChansToFollow = 1
        del ping.data[1 - index % 2], ping.ping_chan_headers[1 - index % 2]

    apart, together = (
        read(write_xtf(SHORT[np.repeat(SHORT.number, 2)], "apart.xtf", edit=keep_one)),
        read(write_xtf(SHORT)),
    )
    assert all((samples(apart, side) == samples(together, side)).all() for side in (0, 1))


def test_an_xtf_header_of_more_than_six_channels_is_read():
    data = bytearray(write_xtf(SHORT).read_bytes())
    data[168] = 6  # bathymetry channels, which take the header past its first 1,024 bytes
    Path("wide.xtf").write_bytes(data[:1024] + b"\xce\xfa" * 512 + data[1024:])
    assert (samples(read("wide.xtf"), 1) == samples(read("line.xtf"), 1)).all()


def test_a_position_on_the_equator_is_a_position():
    path = write_xtf(replace(SHORT, xy=straight(8, heading=90), heading=SHORT.heading + 90), SensorYcoordinate=0.0)
    assert len(DrawingRequest(path, None, SonarReading(), 0.1).prepare().pings) == len(SHORT.number)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("a.sdf", "SonarPro"), ("a.RSD", "Garmin"), ("a.xtf", "not an XTF"), ("a.jsf", "not a JSF"), ("a.DAT", "folder")],
)
def test_a_file_that_is_not_read_says_what_to_do(name, advice):
    Path(name).write_bytes(b"something else" * 100)
    with pytest.raises(ImageryError, match=advice):
        api.mosaic(name, output="out.tif")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no-side-scan.sl2", "no side-scan, only: primary sounder"),
        ("three-pings.sl2", "too few"),
        ("stationary.sl3", "shows no bed"),
        ("plain-seabed.xtf", "--crs"),
    ],
)
def test_a_real_file_that_cannot_be_drawn_says_why(data, name, cause):
    with pytest.raises(ImageryError, match=cause):
        api.mosaic(data / "sonar-recordings" / name, output="out.tif")


def damaged(data, rng):
    """Mostly at one place in every record, since a fault in a single ping is easily outvoted."""
    data = np.frombuffer(data, np.uint8).copy()
    record = len(data) // len(SHORT.number) if data[0] != 0x7B else (len(data) - 1024) // len(SHORT.number)
    for _ in range(rng.integers(1, 5)):
        place = rng.integers(min(len(data), 1400))
        step = rng.choice([record, record, 7 * record, len(data)])
        for byte in range(rng.choice([1, 2, 4])):
            chosen = data[place + byte :: step]
            chosen[:] = rng.choice([0, 0x7F, 0xFF]) if rng.random() < 0.5 else rng.integers(256, size=len(chosen))
    return data[: rng.integers(len(data)) if rng.random() < 0.15 else None].tobytes()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", WRITERS)
def test_damaged_files_are_drawn_or_refused_in_little_memory(kind, rounds=30):
    path = WRITERS[kind](SHORT)
    file = sample_files(path)[0]
    whole, drawn = file.read_bytes(), 0
    tracemalloc.start()
    try:
        for seed in range(rounds):
            file.write_bytes(damaged(whole, np.random.default_rng(seed)))
            with suppress(BathyscopeError):
                drawn += DrawingRequest(path, None, SonarReading(), 0.1 + seed / 1e6).prepare().size[0] > 0
            assert tracemalloc.get_traced_memory()[1] < 200e6, seed
    finally:
        tracemalloc.stop()
    assert drawn > rounds / 4
