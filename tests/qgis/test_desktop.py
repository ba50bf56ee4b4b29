"""On QGIS's real desktop, with a screen of its own, where a crash ends the program and not only a test."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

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
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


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
    assert (ended.returncode, "played to the end" in ended.stdout) == (0, True), ended.stdout[:6000]


def test_a_run_outlives_its_dialog_its_plugin_and_its_input(packaged, demo):
    scenarios = (
        "dialog_of_the_toolbox_closed",
        "batch_closed",
        "model_closed_and_plugin_reloaded",
        "plugin_unloaded",
        "dialog_outlives_the_plugin_and_its_input",
    )
    play(packaged, [f"runs.{name}" for name in scenarios], raster=demo / "lake.tif")
