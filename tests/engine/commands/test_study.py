from pathlib import Path

import pytest
from kit import easy_set

from bathyscope import api
from bathyscope.errors import SettingsError

pytestmark = pytest.mark.usefixtures("one_thread")


def test_a_study_runs_its_grid_once():
    easy_set(count=20)
    Path("s.toml").write_text(
        'seeds = [0]\n[data]\nreal = "easy"\n[chips]\nsize = 96\n[train]\nsteps = [1, 60]\npretrained = '
        '"none"\ncrop = 96\nbatch = 8\n'
        '[detect]\ntile = 64\nmerge = ["nmm", "none"]\n'
    )
    results = api.study("s.toml", output="runs")["results"]
    made = {path: path.stat().st_mtime_ns for path in Path("runs/models").glob("*.onnx")}
    assert len(results) == 4 and len(made) == 2
    assert results["steps 60, merge nmm"]["difference_interval"][0] > 0
    assert api.study("s.toml", output="runs")["results"] == results
    assert made == {path: path.stat().st_mtime_ns for path in made}
    Path("s.toml").write_text('[data]\nreal = "easy"\n[train]\nstep = 1')
    with pytest.raises(SettingsError, match="no setting called step"):
        api.study("s.toml", output="runs")
