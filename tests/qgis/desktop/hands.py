"""What a user does on the desktop."""

import gc

import qgis.utils
from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsProcessingAlgorithmDialogBase
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAction, QApplication, QDialogButtonBox
from qgis.utils import iface

NAME = "bathyscope_qgis"


def plugin():
    return qgis.utils.plugins[NAME]


def is_idle():
    return QgsApplication.taskManager().count() == 0


def layers(start=""):
    return [layer for layer in QgsProject.instance().layerTreeRoot().layerOrder() if layer.name().startswith(start)]


def choose(title):
    """From the plugin's menu. A dialog may run an event loop of its own, so the scenario must not be inside it."""
    action = next(action for action in iface.mainWindow().findChildren(QAction) if action.text() == title)
    QTimer.singleShot(0, action.trigger)


def open_from_toolbox(algorithm, as_batch=False):
    toolbox = qgis.utils.plugins["processing"]
    QTimer.singleShot(0, lambda: toolbox.executeAlgorithm(algorithm, iface.mainWindow(), False, as_batch))


def dialog():
    shown = (widget for widget in QApplication.topLevelWidgets() if widget.isVisible())
    return next((widget for widget in shown if isinstance(widget, QgsProcessingAlgorithmDialogBase)), None)


def press_run():
    dialog().findChild(QDialogButtonBox, "mButtonBox").button(QDialogButtonBox.StandardButton.Ok).click()


def close_and_forget():
    """Nothing of the scenario's may keep the dialog alive, or the scenario would hide the fault."""
    dialog().close()
    for _ in range(3):
        yield
        gc.collect()


def drag(widget, start, end):
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)
