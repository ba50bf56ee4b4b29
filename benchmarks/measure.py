"""Time a whole command, with the peak memory of all its processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "build" / "bench"
DATA = Path(os.environ.get("BATHYSCOPE_DATA") or HERE.parents[1] / "shared" / "data")

Command = tuple[object, ...]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def _peak_bytes(process: psutil.Process) -> int:
    peak = 0
    while process.is_running():
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
        time.sleep(0.2)
    return peak


def timed(*command: object) -> Run:
    with (WORK / "last.log").open("w+") as log, ThreadPoolExecutor(1) as watcher:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log, cwd=WORK)
        peak = watcher.submit(_peak_bytes, psutil.Process(process.pid))
        process.wait()
        seconds = time.perf_counter() - start
        log.seek(0)
        run = Run(seconds, peak.result() / 1e6, log.read())
    if process.returncode:
        raise subprocess.SubprocessError(f"{command} failed:\n{run.output[-2000:]}")
    return run


def in_turn(commands: dict[str, Command], rounds: int) -> dict[str, list[Run]]:
    """Round by round, so that a slow minute of the machine falls on all alike."""
    runs = [{name: timed(*command) for name, command in commands.items()} for _ in range(rounds)]
    return {name: [one[name] for one in runs] for name in commands}


def median(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def bathyscope(*words: object) -> Run:
    return timed(sys.executable, "-m", "bathyscope", *words, "--overwrite")


def show(*cells: object) -> None:
    print(
        "  ".join(
            f"{cell:10.2f}" if isinstance(cell, float) else str(cell).ljust(58 if not index else 10)
            for index, cell in enumerate(cells)
        ),
        flush=True,
    )


def heading(title: str, columns: Sequence[str]) -> None:
    print()
    show(title, *(name.rjust(10) for name in columns))
