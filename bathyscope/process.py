"""What the command and the worker set up for a process of their own. The Python interface leaves its host alone."""

import atexit
import gc
import logging
import signal


def take_over(handler: logging.Handler) -> None:
    log = logging.getLogger("bathyscope")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the drafts are cleared away
    # The libraries' many objects are no garbage. Looking them over as they load, and again at exit, takes 0.2 s.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
