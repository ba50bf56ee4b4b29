"""The engine as QGIS starts it: one job as a line of JSON on stdin, events as lines of JSON on stdout."""

import gettext
import json
import logging
import os
import sys
import threading
import time
from collections.abc import Mapping
from typing import Any

import psutil

from bathyscope import __version__, process
from bathyscope.core.messages import ENGLISH, Language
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
        self.language = ENGLISH

    def send(self, **event: Any) -> None:
        self._stream.write(json.dumps(event, default=str) + "\n")

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage() if record.args else self.language.show(record.msg)
        self.send(**{"warning" if record.levelno >= logging.WARNING else "info": text})

    def finish(self, result: Mapping[str, object] | None, error: str = "") -> None:
        if result is not None:
            result = {**result, "message": self.language.show(result["message"])}
        self.send(result=result, error=self.language.show(error))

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


def _language(job_name: str, folder: str | None, languages: list[str]) -> Language:
    """The user's, in which each setting is named as the job's dialog names it."""
    catalogue = gettext.translation("bathyscope", folder, languages, fallback=True)
    parameters = JOBS[job_name].parameters
    return Language(catalogue, {one.flag: f"“{catalogue.gettext(one.label)}”" for one in parameters})


def main() -> int:
    events = _Events()
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with, args=(psutil.Process(request["host"]),), daemon=True).start()
    process.take_over(events)
    try:
        if request["version"] != __version__:
            raise SettingsError(
                t"The plugin is version {request['version']}, and the engine in {sys.executable} is {__version__}. "
                t"Update the older one."
            )
        events.language = _language(request["job"], request.get("translations"), request.get("languages", []))
        events.finish(JOBS[request["job"]](request["settings"], events.progress))
    except Exception as error:
        events.finish(error.result if isinstance(error, IncompleteError) else None, describe(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
