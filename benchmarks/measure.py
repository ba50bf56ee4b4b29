"""Time a whole command, with the peak memory of all its processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
WORK = HERE.parent / "build" / "bench"
DATA = Path(os.environ.get("BATHYSCOPE_DATA") or HERE.parents[1] / "shared" / "data")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def timed(*command: object, repeats: int = 1) -> Run:
    """The fastest of the repeats."""
    runs = []
    for _ in range(repeats):
        with (WORK / "last.log").open("w+") as log:
            start, peak = time.perf_counter(), 0
            process = psutil.Popen([str(word) for word in command], stdout=log, stderr=log, cwd=WORK)
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
                with suppress(psutil.TimeoutExpired):
                    process.wait(0.2)
            seconds = time.perf_counter() - start
            log.seek(0)
            runs.append(Run(seconds, peak / 1e6, log.read()))
        if process.returncode:
            raise subprocess.SubprocessError(f"{command} failed:\n{runs[-1].output[-2000:]}")
    return min(runs, key=lambda run: run.seconds)


def bathyscope(*words: object, repeats: int = 1) -> Run:
    return timed(sys.executable, "-m", "bathyscope", *words, "--overwrite", repeats=repeats)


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
