"""Runs in QGIS's Python: from Run to a layer, and the review panel with 50,000 candidates."""

import importlib
import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import Mock

from qgis.core import QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.gui import QgsMapCanvas
from qgis.testing import start_app


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    application.processEvents()
    return time.perf_counter() - start


def detect(raster: str) -> QgsVectorLayer:
    parameters = {"INPUT": raster, "MODEL": "bottom-disc", "OUTPUT": "TEMPORARY_OUTPUT"}
    return QgsVectorLayer(processing.run("bathyscope:detect", parameters)["OUTPUT"])


application = start_app()
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "build"))
processing = importlib.import_module("processing")
importlib.import_module("processing.core.Processing").Processing.initialize()
plugin = importlib.import_module("bathyscope_qgis").classFactory(None)
plugin.initProcessing()
small, large = sys.argv[1:]
results = {}
for title, raster in (("Run to layer, one small image", small), ("Run to layer, 100 Mpx", large)):
    results[title] = min(seconds(partial(detect, raster)) for _ in range(2))
QgsProject.instance().addMapLayer(QgsRasterLayer(large))
layer, canvas = QgsProject.instance().addMapLayer(QgsVectorLayer("found-50000.gpkg")), QgsMapCanvas()
panel = importlib.import_module("bathyscope_qgis.plugin.review.panel").Panel(Mock(mapCanvas=lambda: canvas))
panel.resize(600, 900)
panel.show()
results["panel opens, 50,000 candidates"] = seconds(lambda: panel.layers.setLayer(layer))
bar = panel.grid.verticalScrollBar()
results["slowest of 200 steps of scrolling"] = max(seconds(lambda: bar.setValue(bar.value() + 400)) for _ in range(200))
results["a move of the slider"] = seconds(lambda: panel.filters.slider.setValue(10))
panel.grid.actions()[0].trigger()
results["a decision, saved"] = seconds(panel.grid.actions()[0].trigger)
print(json.dumps(results), flush=True)
os._exit(0)
