"""These tests run in QGIS's own Python, on the plugin as it is packaged. tools/in_qgis.py starts them."""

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
    loaded.unload()
    QgsProject.instance().clear()


@pytest.fixture(autouse=True)
def project(plugin):
    from qgis.core import QgsProject

    yield QgsProject.instance()
    QgsProject.instance().clear()


@pytest.fixture(scope="session")
def demo(plugin, tmp_path_factory):
    import processing

    return Path(processing.run("bathyscope:demo", {"OUTPUT": str(tmp_path_factory.mktemp("made") / "demo")})["OUTPUT"])
