"""QGIS as the host of the engine: the profile's folder, the proxy, and the installer's words in the user's language."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtCore import QLockFile
from qgis.PyQt.QtNetwork import QNetworkProxy

from .child import without_qgis
from .installer.engine import Engine
from .installer.host import Downloads, Host, SetupError
from .installer.python import this_python
from .resources import tr

OVERRIDE = "BATHYSCOPE_PYTHON"
SHOWN_OF_PIP = ("Collecting", "Processing", "Installing", "Successfully")


def home() -> Path:
    return Path(QgsApplication.qgisSettingsDirPath(), "bathyscope")


def is_set_up() -> bool:
    return bool(os.environ.get(OVERRIDE)) or Engine(home()).was_set_up()


def _proxy() -> dict[str, str]:
    """QGIS's own setting. It goes in the environment, where other users cannot read a password."""
    manager = QgsNetworkAccessManager.instance()
    proxy = manager.fallbackProxy()
    if manager.useSystemProxy() or not proxy.hostName():
        return {}
    login = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    scheme = "socks5h" if proxy.type() == QNetworkProxy.ProxyType.Socks5Proxy else "http"
    names = ["HTTP_PROXY", "HTTPS_PROXY"]
    if os.name != "nt":  # where the case of a name matters
        names += ["http_proxy", "https_proxy"]
    return dict.fromkeys(names, f"{scheme}://{login}{proxy.hostName()}:{proxy.port()}")


def variables() -> dict[str, str]:
    """The environment for the engine's Python."""
    qgis_folders = [sys.prefix, QgsApplication.prefixPath(), os.environ.get("OSGEO4W_ROOT", sys.prefix)]
    return {**without_qgis(os.environ, qgis_folders, os.name == "nt"), **_proxy()}


@contextmanager
def installing(feedback: QgsProcessingFeedback, downloads: Downloads) -> Iterator[Host]:
    """The host for one set-up at a time. A failure in the block is raised as Processing expects it."""

    def say(text: str, **values: object) -> None:
        feedback.pushInfo(tr(text).format(**values))

    def show_line(line: str) -> None:
        if line.startswith(SHOWN_OF_PIP):
            feedback.pushConsoleInfo(line[:300])
            # pip does not say how far it is, so each line moves the bar a part of the way that is left.
            feedback.setProgress(feedback.progress() + (90 - feedback.progress()) / 25)

    python, own_variables = this_python({**os.environ, **_proxy()})
    home().mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(home() / "setup.lock"))
    lock.setStaleLockTime(0)
    if not lock.tryLock(0):
        raise QgsProcessingException(tr("The engine is being set up already. Wait for that to end."))
    try:
        yield Host(python, own_variables, variables(), say, show_line, feedback.isCanceled, downloads)
    except SetupError as error:
        raise QgsProcessingException(f"{tr(error.text).format(**error.values)}\n{error.details}".strip()) from error
    except OSError as error:
        raise QgsProcessingException(tr("A file cannot be read or written: {cause}").format(cause=error)) from error
    finally:
        lock.unlock()
