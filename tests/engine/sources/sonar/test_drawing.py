from dataclasses import replace

import numpy as np
import pytest
from sonar_kit import STEP_M, Block, sail, straight

from bathyscope.sources.sonar.contacts import shadow_height_m
from bathyscope.sources.sonar.drawing import draw_straight
from bathyscope.sources.sonar.gain import BED_GREY
from bathyscope.sources.sonar.line import read_line
from bathyscope.sources.source import SonarReading

PLAIN = sail(straight(40))


def drawn(pings, pixel_m=0.1):
    return draw_straight(pings.port, pings.starboard, pings.sample_m, STEP_M, pixel_m)


def test_the_bed_is_tracked_past_fish():
    port, starboard = PLAIN.port.copy(), PLAIN.starboard.copy()
    port[100:140, 50:54] = starboard[100:140, 50:54] = 3
    assert drawn(replace(PLAIN, port=port, starboard=starboard))[1] == pytest.approx(4, abs=0.12)


def test_the_real_bed_is_tracked_where_the_sounder_follows_a_second_echo(data):
    line = read_line(data / "sonar-recordings" / "humminbird" / "test.DAT", None, SonarReading())
    logged_m, tracked_m = line.recording.pings["altitude_m"], line.altitude_m.min(axis=0)
    assert np.median(logged_m[2500:]) > 4
    assert np.median(tracked_m[2500:]) == pytest.approx(1.5, abs=0.3)
    assert np.median(tracked_m[:2400] / logged_m[:2400]) == pytest.approx(1, abs=0.12)


def test_a_plain_bed_has_one_grey_at_every_range_and_in_every_ping():
    gain = np.random.default_rng(0).choice([0.6, 1, 1, 1, 1.6], (len(PLAIN.port), 1))
    gain[200:] *= 2  # the operator turns it up
    grey = drawn(replace(PLAIN, port=PLAIN.port * gain, starboard=PLAIN.starboard * gain))[0][5:-5, 10:-10]
    assert np.median(grey, axis=0) == pytest.approx(BED_GREY, rel=0.1)
    assert np.percentile(np.median(grey, axis=1), [2, 98]) == pytest.approx(BED_GREY, rel=0.15)


def test_a_shadow_over_most_of_the_range_is_not_taken_for_a_stripe():
    grey = drawn(sail(straight(40), Block(5, 20, height=3.5, size=(0.5, 0.8), echo=2)))[0]
    nadir = grey.shape[1] // 2
    assert np.median(grey[198:202, nadir - 150 : nadir - 80]) < 25
    assert np.median(grey[198:202, nadir - 18 : nadir - 3]) < 1.3 * BED_GREY


def height_of(block, altitude_m, pixel_m):
    grey, altitude = drawn(sail(straight(16), block, altitude_m=altitude_m, range_m=25), pixel_m)
    rows = slice(*(int((block.north + sign * block.size[1] / 2) / pixel_m) for sign in (-1, 1)))
    near_px, far_px = ((block.east + sign * block.size[0] / 2) / pixel_m for sign in (-1, 1))
    outward = grey[rows, : grey.shape[1] // 2][:, ::-1]
    return shadow_height_m(outward, near_px, far_px, float(np.median(altitude)), pixel_m)


@pytest.mark.parametrize("seed", range(12))
def test_the_shadow_gives_the_height_within_a_fifth(seed):
    rng = np.random.default_rng(seed)
    altitude_m, pixel_m = rng.uniform(3, 6), (0.035, 0.1)[seed % 2]
    height_m = rng.uniform(0.25, 0.5) if pixel_m < 0.1 else rng.uniform(0.5, 1.2)
    size = (height_m * rng.uniform(1.5, 3), rng.uniform(1.5, 3))
    block = Block(rng.uniform(7, 13), 8, height_m, size, rng.uniform(1, 5), rounded=seed % 4 > 1)
    assert height_of(block, altitude_m, pixel_m) == pytest.approx(height_m, rel=0.2)


@pytest.mark.parametrize("block", [Block(10, 8, height=0), Block(20, 8, height=1.5)], ids=["flat", "out of range"])
def test_no_height_is_given_without_a_whole_shadow(block):
    assert np.isnan(height_of(block, 4, 0.1))
