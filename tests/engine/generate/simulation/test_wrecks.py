import numpy as np
import pytest

from bathyscope.generate.simulation.wrecks import STATES, wreck


@pytest.mark.parametrize("state", STATES)
def test_the_outline_has_the_length_and_heading_that_were_asked_for(state):
    lengths, turns = [], []
    for seed in range(15):
        heading_deg = 23.0 * seed
        sides = np.diff(wreck(120, np.random.default_rng(seed), heading_deg, state).corners[:3], axis=0)
        x, y = max(sides, key=np.linalg.norm)
        lengths.append(np.hypot(x, y))
        turns.append((np.degrees(np.arctan2(-y, x)) - heading_deg + 90) % 180 - 90)
    assert np.median(lengths) == pytest.approx(120, rel=0.05)
    assert np.percentile(np.abs(turns), 80) < 5
