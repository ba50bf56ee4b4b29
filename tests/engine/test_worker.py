"""The engine as the plugin starts and stops it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from kit import faultless, painted, write_raster

from bathyscope import __version__
from bathyscope.process import INTERRUPTED
from bathyscope.results.store import read_result
from plugin.child import Cancelled, Child

WORKER = [sys.executable, "-I", "-X", "utf8", "-m", "bathyscope.worker"]
ENDLESS = {"job": "simulate", "settings": {"count": 10**6, "output": "endless"}}


def request(**facts):
    return json.dumps({"version": __version__, "host": os.getpid(), **facts})


def events(**facts):
    return [json.loads(line) for line in Child(WORKER, os.environ, lambda: False, request(**facts))]


def test_a_job_reports_its_progress_and_its_result_on_paths_in_any_script():
    image = write_raster("jezioro żółć/湖 1.tif", painted((400, 300), [(30, 40, 50, 50)]))
    settings = {"input": [image], "model": faultless(), "output": "wynik ż/結果.gpkg"}
    *earlier, last = events(job="detect", settings=settings)
    assert any("progress" in event for event in earlier)
    assert (last["result"]["count"], last["error"]) == (1, "")
    assert len(read_result("wynik ż/結果.gpkg").candidates) == 1


def test_an_engine_of_another_version_refuses_the_job():
    (last,) = events(version="0.0.1", **ENDLESS)
    assert last["result"] is None and "Update the older one" in last["error"]


def test_cancel_stops_the_job_and_leaves_no_draft():
    def has_a_draft():
        return Path(".endless.part").exists()

    with pytest.raises(Cancelled):
        list(Child(WORKER, os.environ, has_a_draft, request(**ENDLESS)))
    assert list(Path().iterdir()) == []


def test_the_worker_ends_when_its_host_is_killed():
    host = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with host, subprocess.Popen(WORKER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
        try:
            print(request(**ENDLESS, host=host.pid), file=worker.stdin, flush=True)
            while "progress" not in json.loads(worker.stdout.readline()):
                pass
            host.kill()
            assert worker.wait(30) == INTERRUPTED
        finally:
            worker.kill()
    assert list(Path().iterdir()) == []
