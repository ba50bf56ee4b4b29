"""What a user does on the desktop."""

import gc
import os
from pathlib import Path

import qgis.utils
from qgis.core import QgsApplication, QgsProject
from qgis.gui import QgsProcessingAlgorithmDialogBase
from qgis.PyQt.QtCore import QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit
from qgis.utils import iface

NAME = "bathyscope_qgis"


def plugin():
    return qgis.utils.plugins[NAME]


def is_idle():
    return QgsApplication.taskManager().count() == 0


def layers(start=""):
    return [layer for layer in QgsProject.instance().layerTreeRoot().layerOrder() if layer.name().startswith(start)]


def layers_of_table(name):
    """Whatever the language."""
    return [layer for layer in layers() if layer.source().endswith(f"layername={name}")]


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


def click(widget):
    """Later, as the button may open a dialog that runs an event loop of its own."""
    assert widget.isVisible() and widget.isEnabled()
    QTimer.singleShot(0, lambda: QTest.mouseClick(widget, Qt.MouseButton.LeftButton))


def pick_in_file_dialog(path):
    yield lambda: isinstance(QApplication.activeModalWidget(), QFileDialog)
    QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit").setText(str(path))
    QTest.keyClick(QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit"), Qt.Key.Key_Return)
    yield lambda: QApplication.activeModalWidget() is None


def page(name):
    return next(page for kind, page in plugin().dock.pages.items() if kind.__name__ == f"{name}Page")


def press(keys, widget=None):
    """On that widget or the review's grid, in the main window, where QGIS's own shortcuts compete for them."""
    iface.mainWindow().activateWindow()
    widget = widget or page("Review").grid
    widget.setFocus()
    yield widget.hasFocus
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key)
        yield


def screenshot(name):
    """Into the folder that BATHYSCOPE_SCREENSHOTS names, if it is set."""
    if folder := os.environ.get("BATHYSCOPE_SCREENSHOTS"):
        for _ in range(15):
            yield
        yield lambda: not iface.mapCanvas().isDrawing()
        QApplication.primaryScreen().grabWindow(0, 0, 0, 1366, 705).save(str(Path(folder, f"{name}.png")))


def drag(widget, start, end):
    start, end = (QPoint(round(point.x()), round(point.y())) for point in (start, end))
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)
