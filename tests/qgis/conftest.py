"""These tests run in QGIS's own Python, on the plugin as it is packaged. tools/in_qgis.py starts them."""

import gc
import sys
from pathlib import Path
from unittest.mock import Mock

import package
import pytest


@pytest.fixture(scope="session")
def packaged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    return package.build(folder, folder)


@pytest.fixture(scope="session")
def plugin(packaged, tmp_path_factory):
    """In a window that stands in for QGIS's own, with a real map canvas."""
    from qgis.core import QgsLayerTreeModel, QgsProject
    from qgis.gui import (
        QgisInterface,
        QgsBrowserGuiModel,
        QgsLayerTreeMapCanvasBridge,
        QgsLayerTreeView,
        QgsMapCanvas,
        QgsMessageBar,
    )
    from qgis.PyQt.QtCore import QCoreApplication, QEvent, QThreadPool
    from qgis.PyQt.QtWidgets import QMainWindow
    from qgis.testing import start_app

    start_app()
    iface, window = Mock(spec=QgisInterface), QMainWindow()
    iface.mapCanvas.return_value, iface.browserModel.return_value = QgsMapCanvas(), QgsBrowserGuiModel()
    iface.layerTreeView.return_value = QgsLayerTreeView()
    iface.layerTreeView().setModel(QgsLayerTreeModel(QgsProject.instance().layerTreeRoot(), window))
    iface.mainWindow.return_value, iface.messageBar.return_value = window, QgsMessageBar()
    iface.addTabifiedDockWidget.side_effect, iface.activeLayer.return_value = window.addDockWidget, None
    iface.bridge = QgsLayerTreeMapCanvasBridge(QgsProject.instance().layerTreeRoot(), iface.mapCanvas())
    import qgis.utils

    qgis.utils.iface = iface
    from processing.core.Processing import Processing

    Processing.initialize()
    sys.path.insert(0, str(packaged.parent))
    import bathyscope_qgis

    loaded = bathyscope_qgis.classFactory(iface)
    loaded.initGui()
    yield loaded
    # A raster that is still open when Python ends is closed after GDAL, and crashes.
    iface.mapCanvas().waitWhileRendering()
    loaded.unload()
    QgsProject.instance().clear()
    QThreadPool.globalInstance().waitForDone()
    QCoreApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


@pytest.fixture(autouse=True)
def project(plugin):
    from qgis.core import QgsProject

    yield QgsProject.instance()
    QgsProject.instance().clear()


@pytest.fixture(autouse=True)
def no_errors_in_slots(plugin, monkeypatch):
    """Qt cannot pass an error on to whoever sent the signal."""
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))
    yield
    if errors:
        raise errors[0]


@pytest.fixture(scope="session")
def demo(plugin, tmp_path_factory):
    import processing

    return Path(processing.run("bathyscope:demo", {"OUTPUT": str(tmp_path_factory.mktemp("made") / "demo")})["OUTPUT"])


@pytest.fixture(scope="session")
def searched(demo, tmp_path_factory):
    """A result: the 24 discs of the demo matched to their survey. Tests change only copies."""
    import processing

    output = tmp_path_factory.mktemp("searched") / "found.gpkg"
    given = {"INPUT": str(demo / "lake.tif"), "REFERENCE": str(demo / "surveyed.gpkg"), "OUTPUT": str(output)}
    processing.run("bathyscope:detect", {**given, "MODEL": "bottom-disc"})
    return output


@pytest.fixture
def wait_for():
    from qgis.PyQt.QtTest import QTest

    def wait(condition):
        for _ in range(3000):
            if outcome := condition():
                return outcome
            QTest.qWait(50)
        raise TimeoutError

    return wait


@pytest.fixture
def tab(plugin):
    """Brings a tab of the dock to the front, by the start of its class's name."""

    def opened(name):
        plugin.open_review()
        window = plugin.iface.mainWindow()
        window.resize(900, 800)
        window.show()
        window.activateWindow()
        return plugin.dock.open_page(next(kind for kind in plugin.dock.pages if kind.__name__ == f"{name}Page"))

    yield opened
    for dock in filter(None, (plugin.dock, plugin.waterfall)):
        dock.hide()


@pytest.fixture
def review(plugin, project, tab, wait_for):
    """Opens a result in the Review tab, and returns that tab."""
    from qgis.core import QgsVectorLayer

    def opened(uri):
        layer = project.addMapLayer(QgsVectorLayer(str(uri), "found"))
        page = tab("Review")
        plugin.dock.review(layer)
        wait_for(page.grid.hasFocus)
        return page

    return opened
