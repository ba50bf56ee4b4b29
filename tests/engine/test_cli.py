"""The command in the conditions of Windows: legacy code pages, and files that other programs hold open."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from kit import command, faultless, painted, write_raster

from bathyscope.results.store import read_result

BOXES = [(30, 40, 50, 50), (200, 100, 230, 120)]


def search(output, boxes=BOXES):
    image = write_raster("jezioro żółć/湖 1.tif", painted((400, 300), boxes))
    return ["detect", image, "--model", faultless("model ż.onnx"), "--output", output, "--overwrite"]


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_output_piped_in_a_code_page_that_lacks_letters_of_a_path(code_page):
    def piped(*words):
        variables = {**os.environ, "PYTHONIOENCODING": code_page, "PYTHONUTF8": "0"}
        return subprocess.run([sys.executable, "-m", "bathyscope", *words], env=variables, capture_output=True)

    done = piped(*search("wynik ż/結果.gpkg"))
    assert done.returncode == 0 and b"2 candidates" in done.stdout, done.stderr
    assert len(read_result("wynik ż/結果.gpkg").candidates) == 2
    failed = piped("inspect", "湖 gone.tif")
    assert failed.returncode and b"\\u6e56 gone.tif" in failed.stderr and b"Traceback" not in failed.stderr


def test_every_help_text_can_be_printed_in_ascii():
    code = (
        "import contextlib; from bathyscope import cli, jobs\n"
        "for name in jobs.JOBS:\n"
        "    with contextlib.suppress(SystemExit): cli.main([name, '--help'])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"") and b"bathyscope doctor" in done.stdout


def test_a_geopackage_that_another_program_holds_open_is_updated():
    command(*search("held.gpkg", BOXES[:1]), check=True)
    with closing(sqlite3.connect("held.gpkg")) as other_program:
        count = "SELECT count(*) FROM candidates"
        assert other_program.execute(count).fetchall() == [(1,)]
        done = command(*search("held.gpkg"))
        assert done.returncode == 0, done.stderr
        assert other_program.execute(count).fetchall() == [(2,)]


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
def test_any_other_result_that_is_held_open_is_named_and_kept():
    command(*search("held.geojson", BOXES[:1]), check=True)
    earlier = Path("held.geojson").read_bytes()
    with Path("held.geojson").open("rb"):
        done = command(*search("held.geojson"))
    assert done.returncode == 1 and "held.geojson open" in done.stderr, done.stderr
    assert Path("held.geojson").read_bytes() == earlier and not list(Path().glob(".held*"))
