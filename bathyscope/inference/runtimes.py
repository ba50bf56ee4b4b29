"""The inference libraries, imported with their usage statistics off."""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@cache
def onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime as library

    library.disable_telemetry_events()
    library.set_default_logger_severity(4)  # its errors reach the user as ours
    return library


@cache
def openvino() -> Any:
    # Importing OpenVINO imports its converter, which reports the import. Without it, nothing is sent.
    converter = "openvino.tools.ovc"
    modules: dict[str, Any] = sys.modules
    modules.setdefault(converter, None)
    try:
        import openvino as library
    finally:
        if modules[converter] is None:
            del modules[converter]
    return library


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("BATHYSCOPE_THREADS") or usable)


def readers() -> int:
    """Decoding costs nearly as much as a light model does."""
    return max(1, cores() // 2)


@contextmanager
def opencv_on_one_thread() -> Iterator[None]:
    import cv2  # slow to import, and most users of this module do without it

    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)


def keep_freed_memory() -> None:
    """glibc hands each large array back to the system, and then pays to have the next one zeroed."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        for setting in (trim_threshold, mmap_threshold):
            ctypes.CDLL(None).mallopt(setting, 2**30)
