"""On QGIS's real desktop, with a screen of its own, where a crash ends the program and not only a test."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from qgis import processing
from qgis.PyQt.QtGui import QImage

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
HERE = Path(__file__).with_name("desktop")
SETTINGS = """[PythonPlugins]
bathyscope_qgis=true
processing=true
MetaSearch=false
db_manager=false
grassprovider=false
[qgis]
askToSaveProjectChanges=false
[fonts]
downloadMissingFonts=false
[core]
httpsfeedqgisorg\\disabled=true
NewsFeed\\httpsfeedqgisorg\\disabled=true
[app]
news-feed\\items\\httpsfeedqgisorg\\disabled=true
"""


@contextmanager
def _screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-dpi", "96", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def _outcome(log):
    """The last actions, and the start of the traceback or of the debugger's report."""
    before, mark, after = log.partition("Fatal Python error" if "Fatal Python error" in log else "Traceback")
    return before[-1000:] + mark + after[:5000]


def play(archive, scenarios, options=(), **facts):
    """Runs in the current folder. `scenarios` are named as MODULE.FUNCTION, and each is called with `facts`."""
    profile = Path("settings", "profiles", "default").absolute()
    shutil.unpack_archive(archive, profile / "python" / "plugins")
    (profile / "QGIS").mkdir(exist_ok=True)
    for version in (3, 4):
        (profile / "QGIS" / f"QGIS{version}.ini").write_text(SETTINGS, encoding="utf-8")
    with _screen() as display:
        environment = {
            **os.environ,
            "DISPLAY": display,
            "QT_QPA_PLATFORM": "xcb",
            "PYTHONFAULTHANDLER": "1",
            "PYTHONPATH": os.pathsep.join([str(HERE), os.environ.get("PYTHONPATH", "")]),
            "BATHYSCOPE_PLAY": json.dumps({"scenarios": scenarios, "facts": facts}, default=str),
        }
        command = ["qgis", "--nologo", "--noversioncheck", "--profiles-path", profile.parents[1], *options]
        ended = subprocess.run(
            [*command, "--code", HERE / "player.py"],
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=1800,
        )
    Path("desktop.log").write_text(ended.stdout, encoding="utf-8")
    assert (ended.returncode, "played to the end" in ended.stdout) == (0, True), _outcome(ended.stdout)


def test_a_run_outlives_its_dialog_its_plugin_and_its_input(packaged, demo):
    scenarios = (
        "dialog_of_the_toolbox_closed",
        "batch_closed",
        "model_closed_and_plugin_reloaded",
        "plugin_unloaded",
        "dialog_outlives_the_plugin_and_its_input",
    )
    play(packaged, [f"runs.{name}" for name in scenarios], raster=demo / "lake.tif")


@pytest.fixture
def photos(demo):
    Path("photos").mkdir()
    for top in (0, 900):
        QImage(str(demo / "lake.tif")).copy(1000, top, 1000, 900).save(f"photos/{top}.png")
    return Path("photos").absolute()


def test_five_clicks_lead_to_the_review(packaged, demo, photos):
    made = processing.run("bathyscope:simulate", {"SENSOR": "terrain", "COUNT": 1, "OUTPUT": "TEMPORARY_OUTPUT"})
    grid = shutil.copy(next(Path(made["OUTPUT"]).glob("images/*.tif")), Path("depths.tif").absolute())
    scenarios = [f"paths.{name}" for name in ("orthophoto", "depth_grid", "photos", "examples")]
    play(packaged, scenarios, raster=demo / "ortho.tif", grid=grid, photos=photos)


def test_five_clicks_lead_from_a_sonar_card_to_the_review(packaged, data):
    play(packaged, ["paths.sonar_card"], card=data / "sonar-xtf-scotsman")


def test_random_actions(packaged, demo, searched, photos):
    """BATHYSCOPE_SEED and BATHYSCOPE_ACTIONS ask for another run, or a longer one."""
    seed, actions = os.environ.get("BATHYSCOPE_SEED", 0), os.environ.get("BATHYSCOPE_ACTIONS", 300)
    raster = demo / "lake.tif"
    imagery = [raster, photos]
    play(packaged, ["monkey.play"], seed=seed, actions=actions, result=searched, raster=raster, imagery=imagery)
