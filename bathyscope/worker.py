"""The engine as QGIS starts it: one job as a line of JSON on stdin, events as lines of JSON on stdout."""

import json
import logging
import os
import sys
import threading
import time
from typing import Any

import psutil

from bathyscope import __version__, process
from bathyscope.errors import IncompleteError, SettingsError
from bathyscope.faults import describe
from bathyscope.jobs import JOBS


class _Events(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        # Libraries print to stdout too, so the events get a descriptor of their own.
        self._stream = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(2, 1)
        self._percent = -1.0

    def send(self, **event: Any) -> None:
        self._stream.write(json.dumps(event, default=str) + "\n")

    def emit(self, record: logging.LogRecord) -> None:
        self.send(**{"warning" if record.levelno >= logging.WARNING else "info": record.getMessage()})

    def progress(self, fraction: float) -> None:
        if (percent := round(100 * fraction, 1)) != self._percent:
            self._percent = percent
            self.send(progress=percent)


def _end_with(host: psutil.Process) -> None:
    # Polled, since a thread that blocks on stdin stalls the loading of DLLs on Windows.
    try:
        while host.is_running() and host.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.3)
    finally:
        os._exit(1)


def main() -> int:
    events = _Events()
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with, args=(psutil.Process(request["host"]),), daemon=True).start()
    process.take_over(events)
    try:
        if request["version"] != __version__:
            raise SettingsError(
                f"The plugin is version {request['version']}, and the engine in {sys.executable} is {__version__}. "
                f"Update the older one."
            )
        events.send(result=JOBS[request["job"]].run(request["settings"], events.progress))
    except Exception as error:
        events.send(error=describe(error), result=error.result if isinstance(error, IncompleteError) else None)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
