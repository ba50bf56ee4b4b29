import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from kit import command, detect, faultless, painted, write_raster

from bathyscope import api
from bathyscope.core.files import staged
from bathyscope.errors import LimitError, OutputError
from bathyscope.results.fields import pixel_boxes
from bathyscope.results.store import read_result

BOXES = [(30, 40, 50, 50), (200, 100, 230, 120)]


@pytest.fixture
def earlier():
    detect(write_raster("scene.tif", painted((400, 300), BOXES)))
    noise = np.random.default_rng(0).integers(30, 90, (300, 400), np.uint8)
    for name, driver in (("cut.tif", "GTiff"), ("cut.jpg", "JPEG"), ("cut.png", "PNG")):
        whole = Path(write_raster(name, noise, driver=driver)).read_bytes()
        Path(name).write_bytes(whole[: len(whole) // 2])
    Path("empty.tif").touch()
    Path("text.onnx").write_text("no model")
    return Path("out.gpkg").read_bytes()


@pytest.mark.parametrize(
    "words, cause",
    [
        ("cut.tif", "cut off"), ("cut.jpg", "cut off"), ("cut.png", "cut off"), ("empty.tif", "is empty"),
        ("gone.tif", "does not exist"), ("scene.tif --model text.onnx", "not an ONNX model"),
        ("scene.tif --model sonar", "sonar-wreck"), ("scene.tif --overlap 1", "at most 0.9"),
        ("scene.tif --confidence nan", "takes a number"), ("scene.tif --device gpu", "no GPU"),
        ("scene.tif --gsd 0.0001", "limit"), ("scene.tif --bands 2", "bands 1 to 1"),
        ("scene.tif --crs x", "not a CRS"),
        ("scene.tif --mask text.onnx", "not a vector layer"),
    ],
)  # fmt: skip
def test_a_fault_is_named_and_harms_nothing(earlier, words, cause, capsys):
    from bathyscope.cli import main

    assert main(["detect", "--model", "bounds.onnx", "--output", "out.gpkg", "--overwrite", *words.split()]) in (1, 2)
    assert cause in capsys.readouterr().err
    assert Path("out.gpkg").read_bytes() == earlier
    assert not list(Path().glob(".*"))


def test_an_output_is_replaced_only_when_asked_and_by_one_run(earlier):
    with pytest.raises(OutputError, match="--overwrite"):
        api.detect("scene.tif", model="bounds.onnx", output="out.gpkg")
    with staged("out.gpkg", overwrite=True):
        other = command("detect", "scene.tif", "--model", "bounds.onnx", "--output", "out.gpkg", "--overwrite")
    assert (other.returncode, "Another run is writing" in other.stderr) == (1, True)


@pytest.mark.parametrize("output", ["out.gpkg", "new.gpkg", "new.geojson"])
def test_a_full_disk_leaves_the_earlier_result(earlier, output):
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of a file")

    def nearly_full():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    done = command(
        "detect", "scene.tif", "--model", "bounds.onnx", "--output", output, "--overwrite", preexec_fn=nearly_full
    )
    assert (done.returncode, "Cannot write" in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    assert Path("out.gpkg").read_bytes() == earlier
    assert not list(Path().glob("new*"))


def test_one_bad_file_in_a_folder_is_named_and_loses_no_other(earlier):
    done = command("detect", "scene.tif", "cut.tif", "empty.tif", "--model", "bounds.onnx", "--output", "some.gpkg")
    assert done.returncode == 3 and "cut.tif" in done.stderr and "empty.tif" in done.stderr
    stored = read_result("some.gpkg")
    assert (len(stored.candidates), set(stored.coverage["source"])) == (2, {"scene.tif"})


def test_a_search_past_the_limit_is_refused():
    Path("huge.vrt").write_text(
        '<VRTDataset rasterXSize="2000000" rasterYSize="2000000"><VRTRasterBand dataType="Byte" '
        'band="1"><NoDataValue>0</NoDataValue></VRTRasterBand></VRTDataset>'
    )
    with pytest.raises(LimitError, match="limit of one run"):
        detect("huge.vrt")


@pytest.mark.parametrize("changed", [False, True])
def test_a_killed_run_resumes_unless_its_input_changed(changed, tmp_path, monkeypatch):
    monkeypatch.setenv("BATHYSCOPE_CACHE", str(tmp_path / "cache"))
    boxes = [(100 * i, 90 * i, 100 * i + 150, 90 * i + 20) for i in range(20)]
    words = [
        "detect",
        write_raster("big.tif", painted((2200, 2000), boxes)),
        "--model",
        faultless(),
        "--output",
        "o.gpkg",
    ]
    die_midway = (
        "import os, time; from bathyscope import api; "
        "api.detect('big.tif', model='bounds.onnx', output='o.gpkg', "
        "progress=lambda f: os.kill(os.getpid(), 9) if f > 0.6 else time.sleep(0.008))"
    )
    assert subprocess.run([sys.executable, "-c", die_midway]).returncode == (9 if os.name == "nt" else -9)
    assert not Path("o.gpkg").exists()
    if changed:
        write_raster("big.tif", painted((2200, 2000), boxes := boxes[5:]))
    assert ("Resuming" in command(*words).stderr) != changed
    assert pixel_boxes(read_result("o.gpkg").candidates) == pytest.approx(np.array(boxes))
