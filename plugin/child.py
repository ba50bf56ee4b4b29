"""Run a program apart from QGIS's libraries, read its lines, and stop it on Cancel. This needs no QGIS."""

from __future__ import annotations

import os
import queue
import subprocess  # the engine is a process of its own by design  # nosec B404
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

DROPPED = ("PYTHON", "PROJ_", "GDAL_DATA", "GDAL_DRIVER_PATH", "GEOTIFF_CSV", "QT_", "VIRTUAL_ENV", "__PYVENV")
LIBRARY_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH")
SYSTEM_FOLDERS = ("/", "/usr/", "/usr/local/")
NO_WINDOW = 0x08000000
TIME_TO_STOP_S = 3.0


class Cancelled(Exception):
    """The user pressed Cancel."""


def _comparable(folder: str) -> str:
    return folder.replace("\\", "/").lower().rstrip("/") + "/"


def without_qgis(variables: Mapping[str, str], qgis_folders: Sequence[str], windows: bool) -> dict[str, str]:
    """The variables, less those that point at QGIS's Python, GDAL, PROJ and Qt. Other library paths (CUDA's) stay."""
    kept = {name: value for name, value in variables.items() if not name.upper().startswith(DROPPED)}
    unwanted = tuple(folder for folder in map(_comparable, qgis_folders) if folder not in SYSTEM_FOLDERS)
    names, separator = (("PATH",), ";") if windows else (LIBRARY_PATHS, ":")  # Windows finds libraries on PATH
    for name in names:
        entries = kept.pop(name, "").split(separator)
        entries = [entry for entry in entries if entry and not _comparable(entry).startswith(unwanted)]
        if entries:
            kept[name] = separator.join(entries)
    return kept


class Child:
    """Iterate over it for the lines of stdout. After that, `code` and `tail` say how it ended.

    A program that is given a `request` reads it as its first line of input, and takes a second line as the word to
    stop. That lets it clear up on Windows too, which has no signal for it. Any other program is killed.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str],
        cancelled: Callable[[], bool],
        request: str = "",
    ) -> None:
        self._process = subprocess.Popen(  # a list of arguments, and no shell  # nosec B603
            [str(word) for word in command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=variables,
            creationflags=NO_WINDOW if os.name == "nt" else 0,
        )
        self._cancelled = cancelled
        self._request = request
        self._lines: queue.Queue[str | None] = queue.Queue()
        self._errors: deque[str] = deque(maxlen=12)
        self.code: int | None = None

    @property
    def tail(self) -> str:
        """The last lines of stderr."""
        return "".join(self._errors.copy()).strip()

    def __iter__(self) -> Iterator[str]:
        error_reader = threading.Thread(target=self._read_errors, daemon=True)
        error_reader.start()
        threading.Thread(target=self._read_lines, daemon=True).start()
        try:
            self._send(self._request)
            while not self._cancelled():
                try:
                    line = self._lines.get(timeout=0.1)
                except queue.Empty:
                    continue
                if line is None:
                    self.code = self._process.wait()
                    error_reader.join(2)
                    return
                yield line
            raise Cancelled
        finally:
            self._stop()

    def _read_lines(self) -> None:
        with cast(IO[str], self._process.stdout) as stream:
            for line in stream:
                self._lines.put(line.rstrip())
        self._lines.put(None)

    def _read_errors(self) -> None:
        with cast(IO[str], self._process.stderr) as stream:
            for line in stream:
                self._errors.append(line)

    def _send(self, line: str) -> None:
        with suppress(OSError):  # it may have ended already
            print(line, file=self._process.stdin, flush=True)

    def _stop(self) -> None:
        if self._request and self.code is None:
            self._send("stop")
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(TIME_TO_STOP_S)
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            cast(IO[str], self._process.stdin).close()
