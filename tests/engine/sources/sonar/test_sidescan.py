import ctypes
from pathlib import Path

import numpy as np
import pytest
import pyxtf
import rasterio
from kit import detect
from pyproj import Geod, Transformer

from bathyscope import api
from bathyscope.errors import ImageryError

GEOD, START, HEADING = Geod(ellps="WGS84"), (14.0, 54.0), 60.0


def recording(layback_m=0.0, altitude_recorded=True, port_reversed=True):
    """300 pings, 0.2 m apart, 5 m above the bed. A bright spot lies 30 m along and 12 m to starboard."""
    header, slant = pyxtf.XTFFileHeader(), (np.arange(512) + 0.5) * 25 / 512
    header.NavUnits, header.NumberOfSonarChannels = 3, 2
    for channel in (0, 1):
        header.ChanInfo[channel].TypeOfChannel, header.ChanInfo[channel].BytesPerSample = channel + 1, 2
    packets, rng = [header.to_bytes()], np.random.default_rng(0)
    for index in range(300):
        ping = pyxtf.XTFPingHeader()
        ping.NumChansToFollow, ping.SensorHeading, ping.Layback = 2, HEADING, layback_m
        ping.SensorPrimaryAltitude = 5 * altitude_recorded
        ping.SensorXcoordinate, ping.SensorYcoordinate = (
            GEOD.fwd(*START, HEADING, index // 5 + layback_m)[:2] if index else (0, 0)
        )
        port, starboard = np.where(slant > 5, 4000 / slant, 5) * rng.uniform(0.8, 1.2, (2, 512))
        starboard[np.hypot(np.sqrt((slant**2 - 25).clip(0)) - 12, 0.2 * index - 30) < 0.7] *= 20
        ping.data = [port[:: -1 if port_reversed else 1].astype(np.uint16), starboard.astype(np.uint16)]
        ping.ping_chan_headers = [pyxtf.XTFPingChanHeader() for _ in range(2)]
        for channel, facts in enumerate(ping.ping_chan_headers):
            facts.ChannelNumber, facts.SlantRange, facts.NumSamples = channel, 25, 512
        ping.NumBytesThisRecord = ctypes.sizeof(ping) + 2 * (ctypes.sizeof(pyxtf.XTFPingChanHeader) + 1024)
        packets.append(ping.to_bytes())
    Path("line.xtf").write_bytes(b"".join(packets))
    return "line.xtf"


@pytest.mark.parametrize("how", [{}, {"layback_m": 15}, {"altitude_recorded": False}, {"port_reversed": False}])
def test_a_target_lands_at_its_place_on_its_side(how):
    api.mosaic(recording(**how), output="line.tif")
    with rasterio.open("line.tif") as file:
        image = file.read(1)
        rows, columns = np.nonzero(image > 200)
        found = Transformer.from_crs(file.crs, 4326, always_xy=True).transform(*file.xy(rows.mean(), columns.mean()))
    truth = GEOD.fwd(*GEOD.fwd(*START, HEADING, 30)[:2], HEADING + 90, 12)[:2]
    assert GEOD.inv(*found, *truth)[2] < 0.3
    assert np.percentile(image[image > 0], (10, 90)) == pytest.approx((95, 95), abs=12)


def test_a_cut_off_recording_is_refused():
    Path("cut.xtf").write_bytes(Path(recording()).read_bytes()[:-700])
    with pytest.raises(ImageryError, match="cut off"):
        api.mosaic("cut.xtf", output="cut.tif")


def test_the_scotsman_is_found_from_its_recording(data):
    stored = detect(data / "sonar-xtf-scotsman", "sonar-wreck")
    best = stored.candidates.rows(slice(1))
    assert GEOD.inv(best["lon"][0], best["lat"][0], -68.82806, 48.44574)[2] < 8
    assert best["length_m"][0] > 14
    assert Path(next(iter(stored.record["inputs"].values()))["path"]).is_file()
