"""What the command and the worker set up for a process of their own. The Python interface leaves its host alone."""

import atexit
import gc
import logging
import signal
import sys

FAILED, BAD_SETTINGS, INCOMPLETE, INTERRUPTED = 1, 2, 3, 130  # exit codes


def configure(handler: logging.Handler) -> None:
    """Send the engine's log to `handler` alone, and stop on a signal as on Ctrl+C."""
    log = logging.getLogger("bathyscope")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    # An interrupted job removes its drafts. SIGBREAK is Windows' Ctrl+Break.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.default_int_handler)
    # The garbage collector would spend 0.2 s on the libraries' long-lived objects, as they load and again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
