"""The engine as QGIS starts it: one job as a line of JSON on stdin, events as lines of JSON on stdout.

Anything more on stdin asks the job to stop, because Windows has no signal for that.
"""

import _thread
import gettext
import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

import psutil

from bathyscope import __version__, process
from bathyscope.core.messages import ENGLISH, Language
from bathyscope.errors import IncompleteError, SettingsError
from bathyscope.faults import describe
from bathyscope.jobs import JOBS

STDIN = 0
POLL_EVERY_S = 0.1
TIME_TO_CLEAR_UP_S = 2.0  # less than the plugin waits before it kills this process


class _Events(logging.Handler):
    """Sends the log, the progress and the result to the plugin."""

    def __init__(self) -> None:
        super().__init__()
        # Libraries print to stdout too, so the events get a descriptor of their own.
        self._stream = os.fdopen(os.dup(1), "w", buffering=1)
        os.dup2(2, 1)
        self._percent = -1.0
        self.language = ENGLISH

    def send(self, **event: object) -> None:
        self._stream.write(json.dumps(event, default=str) + "\n")

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage() if record.args else self.language.show(record.msg)
        self.send(**{"warning" if record.levelno >= logging.WARNING else "info": text})

    def finish(self, result: Mapping[str, object] | None, error: str = "") -> None:
        self.send(result=self.language.show_all(result), error=self.language.show(error))

    def progress(self, fraction: float) -> None:
        if (percent := round(100 * fraction, 1)) != self._percent:
            self._percent = percent
            self.send(progress=percent)


def _is_alive(host: psutil.Process) -> bool:
    try:
        return bool(host.is_running() and host.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def _is_asked_to_stop() -> bool:
    try:
        return bool(os.read(STDIN, 1))
    except BlockingIOError:
        return False


def _stop_with(host: psutil.Process) -> None:
    """Stop the job when the host asks or dies. It is first interrupted as by Ctrl+C, so that it removes its drafts."""
    os.set_blocking(STDIN, False)  # a thread that waits on stdin stalls the loading of DLLs on Windows
    while _is_alive(host) and not _is_asked_to_stop():
        time.sleep(POLL_EVERY_S)
    _thread.interrupt_main(signal.SIGTERM)
    time.sleep(TIME_TO_CLEAR_UP_S)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(process.INTERRUPTED)


def _language(job_name: str, folder: str | None, languages: list[str]) -> Language:
    """The user's, in which each setting is named as the job's dialog names it."""
    catalogue = gettext.translation("bathyscope", folder, languages, fallback=True)
    parameters = JOBS[job_name].parameters
    return Language(catalogue, {one.flag: f"“{catalogue.gettext(one.label)}”" for one in parameters})


def main() -> int:
    events = _Events()
    with open(STDIN, "rb", buffering=0, closefd=False) as unbuffered:  # a buffer could swallow the word to stop
        request = json.loads(unbuffered.readline())
    process.configure(events)
    try:
        threading.Thread(target=_stop_with, args=(psutil.Process(request["host"]),), daemon=True).start()
        if request["version"] != __version__:
            raise SettingsError(
                t"The plugin is version {request['version']}, and the engine in {sys.executable} is {__version__}. "
                t"Update the older one."
            )
        events.language = _language(request["job"], request.get("translations"), request.get("languages", []))
        events.finish(JOBS[request["job"]](request["settings"], events.progress))
    except KeyboardInterrupt:
        return process.INTERRUPTED
    except Exception as error:
        events.finish(error.result if isinstance(error, IncompleteError) else None, describe(error))
        return process.FAILED
    return 0


if __name__ == "__main__":
    sys.exit(main())
