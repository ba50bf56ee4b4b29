"""Side-scan: the mosaic against PINGMapper, an hour of recording, and a day of 40 lines.

PINGMAPPER_PYTHON names the Python of an environment that has PINGMapper; docs/sonar.md says how to make one.
"""

import os
import resource
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measure import DATA, WORK, Run, bathyscope, heading, show, timed

from bathyscope.core.files import cache_folder
from bathyscope.sources.sonar.recording import read_recording
from bathyscope.sources.source import SonarReading

SAMPLE = DATA / "sonar-recordings" / "humminbird" / "test.DAT"
HEADER_BYTES, MS_AT, X_AT, Y_AT, HEADING_AT = 67, 10, 15, 20, 27  # in each record of the sample
PINGS_A_SECOND, SPEED_M_S, LEG_M, APART_M = 23, 2.0, 500.0, 40.0
PINGMAPPER = """
import sys
from pingmapper.doWork import doWork
settings = dict(rect_wcr=True, mosaic=1, detectDep=0, remShadow=0, pix_res_son=0.05, threadCnt=1)
doWork(in_file=sys.argv[1], out_dir=sys.argv[2], proj_name="peer", params=settings)
"""


def _back_and_forth(run_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """East and north after so many metres of legs that run north and south, with half circles between."""
    radius_m = APART_M / 2
    leg, along_m = np.divmod(run_m, LEG_M + np.pi * radius_m)
    angle = np.maximum(along_m - LEG_M, 0) / radius_m
    out_m = np.minimum(along_m, LEG_M) + radius_m * np.sin(angle)
    return leg * APART_M + radius_m * (1 - np.cos(angle)), np.where(leg % 2, LEG_M - out_m, out_m)


def write_recording(path: Path, seconds: float, start_s: float = 0) -> Path:
    """The real sample's pings, played forward and backward, with new times and places."""
    sample = read_recording(SAMPLE, SonarReading())
    count = int(seconds * PINGS_A_SECOND)
    time_s = start_s + np.arange(count) / PINGS_A_SECOND
    east, north = _back_and_forth(time_s * SPEED_M_S)
    course = np.degrees(np.arctan2(np.gradient(east), np.gradient(north))) % 360
    fields = [(MS_AT, 4, time_s * 1000), (X_AT, 4, east / 0.8 - 12_414_199), (Y_AT, 4, north / 0.8 + 4_396_652)]
    fields.append((HEADING_AT, 2, course * 10))
    path.with_suffix("").mkdir(parents=True, exist_ok=True)
    for beam, echoes in zip(sample.files, sample.sides, strict=True):
        data = beam.read_bytes()
        records = [data[at - HEADER_BYTES : at + size] for at, size in echoes[["offset", "count"]].tolist()]
        records += records[::-1]
        with (path.with_suffix("") / beam.name).open("wb") as file:
            for ping in range(count):
                record = bytearray(records[ping % len(records)])
                for at, size, values in fields:
                    record[at : at + size] = round(values[ping]).to_bytes(size, signed=True)
                file.write(record)
    path.write_bytes(SAMPLE.read_bytes())
    return path


def _afresh(command: Callable[[], Run]) -> tuple[Run, float]:
    """With no line drawn beforehand. Gives the CPU seconds too."""
    shutil.rmtree(cache_folder("sonar"))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = command()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return run, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _row(name: str, *words: object) -> tuple[Run, float]:
    run, cpu_s = _afresh(lambda: bathyscope(*words))
    show(name, run.seconds, cpu_s, run.megabytes)
    return run, cpu_s


def _pingmapper(python: str) -> Run:
    folder = WORK / "pingmapper"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "models.json").write_text("{}")  # with none, it downloads its models
    os.environ["PINGMAPPER_MODEL_DIR"] = str(folder)
    return timed(python, "-c", PINGMAPPER, SAMPLE, folder)


def sonar() -> None:
    os.environ["BATHYSCOPE_CACHE"] = str(WORK / "cache")
    heading("Side-scan", ("s", "CPU s", "MB"))
    _, ours_s = _row("mosaic of the Humminbird sample at 5 cm", "mosaic", SAMPLE, "--gsd", 0.05, "--output", "one.tif")
    if python := os.environ.get("PINGMAPPER_PYTHON"):
        run, theirs_s = _afresh(lambda: _pingmapper(python))
        show("PINGMapper, the same", run.seconds, theirs_s, run.megabytes)
        show("its CPU time over ours", theirs_s / ours_s)
    hour = write_recording(WORK / "sonar-hour" / "R00001.DAT", 3600)
    for model in ("sonar-wreck", "sonar-person"):
        _row(f"an hour searched with {model}", "detect", hour, "--model", model, "--output", "hour.gpkg")
        (WORK / "hour.gpkg").unlink()


def sonar_day() -> None:
    os.environ["BATHYSCOPE_CACHE"] = str(WORK / "cache")
    heading("A day of side-scan, in lines of 250 s", ("s", "CPU s", "MB"))
    period_s = (LEG_M + np.pi * APART_M / 2) / SPEED_M_S
    lines = [write_recording(WORK / "sonar-day" / f"R{n:05}.DAT", LEG_M / SPEED_M_S, n * period_s) for n in range(40)]
    cpu_s = [
        _row(f"{count} lines", "detect", *lines[:count], "--model", "sonar-wreck", "--output", f"day{count}.gpkg")[1]
        for count in (10, 40)
    ]
    show("CPU time of 40 lines over that of 10 (linear: 4)", cpu_s[1] / cpu_s[0])
