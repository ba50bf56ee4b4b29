"""Run a program apart from QGIS's libraries, read its lines, and stop it on Cancel."""

from __future__ import annotations

import os
import queue
import subprocess  # the engine is a process of its own by design  # nosec B404
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path
from urllib.parse import quote

from qgis.core import QgsApplication, QgsFeedback, QgsNetworkAccessManager
from qgis.PyQt.QtNetwork import QNetworkProxy

DROPPED = ("PYTHON", "PROJ_", "GDAL_DATA", "GDAL_DRIVER_PATH", "GEOTIFF_CSV", "QT_", "VIRTUAL_ENV", "__PYVENV")
SEARCH_PATHS = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH")
NO_WINDOW = 0x08000000


class Cancelled(Exception):
    """The user pressed Cancel."""


def cleaned(environment: Mapping[str, str], homes: Sequence[str], windows: bool) -> dict[str, str]:
    """Without what points at QGIS's Python, GDAL, PROJ and Qt. Other library paths, such as CUDA's, stay."""
    kept = {name: value for name, value in environment.items() if not name.upper().startswith(DROPPED)}
    separator = ";" if windows else ":"

    def folded(path: str) -> str:
        return path.replace("\\", "/").lower().rstrip("/") + "/"

    own = tuple(folded(home) for home in homes if folded(home) not in ("/", "/usr/", "/usr/local/"))
    for name in set(kept) & {*SEARCH_PATHS, *(["PATH"] if windows else [])}:  # Windows finds libraries on PATH
        entries = [entry for entry in kept.pop(name).split(separator) if entry and not folded(entry).startswith(own)]
        if entries:
            kept[name] = separator.join(entries)
    return kept


def _proxy() -> dict[str, str]:
    """QGIS's own setting. It goes in the environment, where other users cannot read a password."""
    manager = QgsNetworkAccessManager.instance()
    proxy = manager.fallbackProxy()
    if manager.useSystemProxy() or not proxy.hostName():
        return {}
    login = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    scheme = "socks5" if proxy.type() == QNetworkProxy.ProxyType.Socks5Proxy else "http"
    return dict.fromkeys(
        ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"),
        f"{scheme}://{login}{proxy.hostName()}:{proxy.port()}",
    )


class Child:
    """Iterate over it for the lines of stdout. After that, `code` and `tail` say how it ended."""

    def __init__(
        self,
        command: Sequence[str | Path],
        feedback: QgsFeedback,
        stdin: str = "",
        more: Mapping[str, str] | None = None,
    ) -> None:
        homes = [sys.prefix, QgsApplication.prefixPath(), os.environ.get("OSGEO4W_ROOT", sys.prefix)]
        self._feedback, self._stdin = feedback, stdin
        self._process = subprocess.Popen(  # a list of arguments, and no shell  # nosec B603
            [str(word) for word in command],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", errors="replace",
            env={**cleaned(os.environ, homes, os.name == "nt"), **_proxy(), **(more or {})},
            creationflags=NO_WINDOW if os.name == "nt" else 0,
        )  # fmt: skip
        self.code: int | None = None
        self._errors: list[str] = []

    @property
    def tail(self) -> str:
        return "".join(self._errors[-12:]).strip()

    def __iter__(self) -> Iterator[str]:
        process = self._process
        lines: queue.Queue[str | None] = queue.Queue()

        def read() -> None:
            with process.stdout or StringIO() as stream:
                for line in stream:
                    lines.put(line.rstrip())
            lines.put(None)

        def read_errors() -> None:
            with process.stderr or StringIO() as stream:
                self._errors.extend(stream)

        readers = [threading.Thread(target=task, daemon=True) for task in (read, read_errors)]
        for reader in readers:
            reader.start()
        try:
            with suppress(OSError), process.stdin or StringIO() as stdin:  # it may have died already
                stdin.write(self._stdin)
            while not self._feedback.isCanceled():
                with suppress(queue.Empty):
                    if (line := lines.get(timeout=0.1)) is None:
                        self.code = process.wait()
                        readers[1].join(2)
                        return
                    yield line
            raise Cancelled
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
            process.kill()
            process.wait()
