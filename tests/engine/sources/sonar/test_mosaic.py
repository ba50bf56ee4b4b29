from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import rasterio
import shapely
from pyproj import Transformer
from sonar_kit import (
    LOCAL,
    WRITERS,
    Block,
    bright_spot,
    grey_at,
    sail,
    straight,
    to_local,
    write_humminbird,
    write_jsf,
    write_xtf,
)

from bathyscope import api
from bathyscope.errors import IncompleteError, LimitError, OutputError
from bathyscope.sources.sonar import swath
from bathyscope.vector.files import read_layer

# 12 m to starboard of a line that heads 60 degrees, 30 m along it.
AHEAD, STARBOARD = np.array([0.866, 0.5]), np.array([0.5, -0.866])
TARGET = 30 * AHEAD + 12 * STARBOARD
LINE = sail(straight(heading=60), Block(*TARGET))


def mosaic(inputs, **how):
    return api.mosaic(inputs, **{"output": "out.tif", "gsd": 0.1, "overwrite": True} | how)["output"]


def off_m(path, truth=TARGET, **how):
    return np.hypot(*bright_spot(mosaic(path, **how)) - truth)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_target_lands_at_its_place(kind):
    assert off_m(WRITERS[kind](LINE)) < 0.4


def test_fixes_that_are_held_and_a_compass_that_is_biased_do_not_move_it():
    held = replace(LINE, xy=LINE.xy[LINE.number // 16 * 16], heading=LINE.heading + 18)
    assert off_m(write_xtf(held)) < 0.4


def test_a_fix_that_jumps_away_does_not_move_it():
    xy = LINE.xy.copy()
    xy[[0, 240]] = np.nan, np.nan
    xy[236] += 300
    assert off_m(write_xtf(replace(LINE, xy=xy))) < 0.4


def test_port_that_is_stored_nearest_first_is_turned():
    both = sail(straight(heading=60), Block(*(30 * AHEAD - 12 * STARBOARD)))
    path = write_xtf(both, channels=[(1, 400, both.port), (2, 400, both.starboard)])
    assert off_m(path, 30 * AHEAD - 12 * STARBOARD) < 0.4


def as_ship(index, ping):
    ping.ShipXcoordinate, ping.ShipYcoordinate = ping.SensorXcoordinate, ping.SensorYcoordinate
    ping.SensorXcoordinate = ping.SensorYcoordinate = 0


def with_ship_ahead(index, ping):
    ping.ShipXcoordinate, ping.ShipYcoordinate = LOCAL(*LINE.xy[index] + 40 * AHEAD, inverse=True)


TOWED = replace(LINE, xy=LINE.xy + 40 * AHEAD)


@pytest.mark.parametrize(
    ("write", "how"),
    [
        (lambda: write_xtf(TOWED, Layback=40), {}),
        (lambda: write_xtf(TOWED, edit=as_ship, CableOut=50, SensorDepth=30), {}),
        (lambda: write_xtf(LINE, edit=with_ship_ahead, Layback=40), {}),
        (lambda: write_xtf(TOWED, Layback=7), {"layback": 40}),
        (lambda: write_jsf(TOWED, layback=40), {}),
        (lambda: write_jsf(LINE, layback=40, validity_flag=0b10_0000_0000_1001), {}),
        (
            lambda: write_xtf(replace(LINE, xy=LINE.xy + 3 * AHEAD - 2 * STARBOARD)),
            {"offset_forward": -3, "offset_starboard": 2},
        ),
        (lambda: write_humminbird(replace(LINE, port=LINE.starboard, starboard=LINE.port)), {"swap_sides": True}),
    ],
    ids=["layback", "cable", "placed already", "given", "JSF", "JSF placed already", "offset", "swapped"],
)
def test_the_mounting_is_applied_once(write, how):
    assert off_m(write(), **how) < 0.5


def test_samples_that_begin_late_keep_their_range():
    def delay(index, ping):
        for facts in ping.ping_chan_headers:
            facts.TimeDelay, facts.TimeDuration = 60 * LINE.sample_m / 750, facts.NumSamples * LINE.sample_m / 750

    assert off_m(write_xtf(replace(LINE, port=LINE.port[:, 60:], starboard=LINE.starboard[:, 60:]), edit=delay)) < 0.4


def test_samples_in_ground_range_are_not_corrected_again():
    slant = (np.hypot(np.arange(0.5, 500) * LINE.sample_m, 4) / LINE.sample_m).astype(int)
    path = write_xtf(
        replace(LINE, port=LINE.port[:, slant], starboard=LINE.starboard[:, slant]), SensorPrimaryAltitude=4
    )
    data = bytearray(path.read_bytes())
    data[256 + 2] = data[384 + 2] = 2
    path.write_bytes(data)
    assert off_m(path) < 0.3


def test_one_side_alone_is_a_half_swath(said):
    path = write_humminbird(LINE)
    (path.with_suffix("") / "B002.SON").unlink()
    assert off_m(path) < 0.4
    assert grey_at("out.tif", *(30 * AHEAD - 8 * STARBOARD)) == 0
    assert "half swath" in said.text


def test_a_sub_bottom_channel_before_the_side_scan_is_passed_over(data):
    mosaic(data.parent / "cases" / "xtf-subbottom-first" / "three.xtf")
    assert np.hypot(*bright_spot("out.tif") - to_local(18.000234, 54.000024)) < 0.5


def test_the_better_view_wins_in_either_order():
    """Each line has a mark under the other's track, and a wall hides some ground from the first."""
    blocks = Block(0, 10), Block(10, 20), Block(4, 30, height=2.5, size=(0.5, 6), echo=1)
    paths = [write_xtf(sail(straight(40, (east, 0)), *blocks), f"{east}.xtf") for east in (0, 10)]
    for order in (paths, paths[::-1]):
        mosaic(order)
        assert grey_at("out.tif", 0, 10) > 200
        assert grey_at("out.tif", 10, 20) > 200
        assert grey_at("out.tif", 7, 30) > 70


def test_blocks_join_without_a_seam(monkeypatch):
    monkeypatch.setattr(swath, "BLOCK_M", 20)
    path = write_xtf(sail(straight(60, heading=2)))
    with rasterio.open(mosaic(path)) as file:
        grey = file.read(1)[40:-40, 40:-40]
    assert grey.min() > 0
    assert np.median(grey, axis=1) == pytest.approx(95, abs=9)


def test_a_card_gives_one_cloud_optimised_mosaic_and_its_track():
    write_humminbird(LINE, "card/RECORD/R00001.DAT")
    write_xtf(sail(straight(30, (900, 700))), "card/far.xtf")
    Path("card/RECORD/other.dat").write_text("no recording")
    result = api.mosaic("card", output="out.tif", palette="amber", gsd=0.1)
    with rasterio.open("out.tif") as file:
        assert file.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        red, green, blue, _ = file.colormap(1)[95]
        assert red > green > blue
        small = file.read(1, out_shape=(file.height // 16, file.width // 16))
        assert np.percentile(small[small > 0], [1, 50]) == pytest.approx(95, abs=25)  # no dark rim
    track = read_layer(result["track"])
    assert track["source"].tolist() == ["RECORD/R00001.DAT", "far.xtf"]
    assert track["start"][0].startswith("2024-05-17T09:30:00")
    assert track["length_m"] == pytest.approx([60, 30], abs=1.5)
    start = Transformer.from_crs(LOCAL.crs, track.crs, always_xy=True).transform(900, 700)
    assert shapely.Point(start).distance(track.geometry[1]) < 0.2
    assert sorted(path.name for path in Path().iterdir()) == ["card", "out.tif", "out.track.gpkg"]
    with pytest.raises(OutputError, match="exists"):
        api.mosaic("card", output="out.tif")


def test_a_bad_recording_is_named_and_the_others_are_drawn():
    Path("bad.sl2").write_bytes(b"")
    with pytest.raises(IncompleteError, match="bad.sl2"):
        mosaic(["bad.sl2", write_xtf(LINE)])
    assert np.hypot(*bright_spot("out.tif") - TARGET) < 0.4


def test_lines_too_far_apart_are_refused():
    far = write_xtf(replace(LINE, xy=LINE.xy + 60_000), "far.xtf")
    with pytest.raises(LimitError, match="too far apart"):
        mosaic([write_xtf(LINE), far])
    with pytest.raises(LimitError, match="too far apart"):
        mosaic(["line.xtf", write_xtf(replace(LINE, xy=LINE.xy + 600_000), "far.xtf")], gsd=None)


def test_a_stopped_run_does_not_draw_its_lines_again_unless_they_changed(monkeypatch):
    path, calls, draw = write_xtf(LINE), [], swath.draw
    monkeypatch.setattr(swath, "draw", lambda *given: calls.append(1) or draw(*given))
    mosaic(path)
    mosaic(path)
    assert len(calls) == 1
    assert off_m(write_xtf(replace(LINE, xy=LINE.xy + 5)), TARGET + 5) < 0.4
