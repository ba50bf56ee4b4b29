"""Runs inside the desktop. A scenario is a generator: it yields to let QGIS work, or yields a condition to wait for.

QGIS ends with exit code 0 only if every scenario ran to its end and no Python error was shown to the user.
"""

import importlib
import json
import os
import sys
import time
import traceback

import qgis.utils
from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import QApplication

PATIENCE_S = 180


def leave(code, text):
    print(text, file=sys.__stdout__, flush=True)
    os._exit(code)


def fail(kind, error, trace, *_, **__):
    leave(1, "".join(traceback.format_exception(kind, error, trace)))


def steps(scenarios, facts):
    qgis.utils.iface.mainWindow().setGeometry(0, 0, 1366, 705)  # the rest is for a title bar and a task bar
    qgis.utils.iface.mainWindow().activateWindow()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    if theme := facts.get("theme"):
        QgsApplication.setUITheme(theme)
    for name in scenarios:
        print("playing", name, file=sys.__stdout__, flush=True)
        module, function = name.split(".")
        qgis.utils.iface.newProject(False)
        scenario = getattr(importlib.import_module(module), function)(facts)
        for condition in scenario:
            deadline = time.monotonic() + PATIENCE_S
            yield
            while condition and not condition():
                if time.monotonic() > deadline:
                    scenario.throw(TimeoutError())
                yield
    leave(0, "played to the end")


def advance(playing):
    next(playing)
    QTimer.singleShot(30, lambda: advance(playing))


sys.excepthook = qgis.utils.showException = fail
QTimer.singleShot(500, lambda: advance(steps(**json.loads(os.environ["BATHYSCOPE_PLAY"]))))
