import subprocess
import sys
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return True
        QTest.qWait(50)
    return False


def detect(demo, output):
    return processing.run(
        "bathyscope:detect", {"INPUT": str(demo / "lake.tif"), "MODEL": "bottom-disc", "OUTPUT": output}
    )["OUTPUT"]


def opened(plugin, project, uri):
    plugin.iface.activeLayer.return_value = project.addMapLayer(QgsVectorLayer(uri, "found"))
    plugin.open_panel()
    plugin.iface.mainWindow().resize(520, 800)
    plugin.iface.mainWindow().show()
    plugin.iface.mainWindow().activateWindow()
    plugin.iface.activeLayer.return_value = None
    plugin.panel.grid.setFocus()
    assert wait_for(plugin.panel.grid.hasFocus)
    return plugin.panel


@pytest.fixture
def panel(plugin, project, demo):
    return opened(plugin, project, detect(demo, str(Path("found.gpkg").absolute())))


def press(keys):
    for key in keys:
        QTest.keyClicks(QApplication.focusWidget(), key)


def on_disk(column, file="found.gpkg"):
    """As another process sees it, so as it would be after a crash."""
    query = (
        f"import sqlite3; print(*(r[0] for r in sqlite3.connect({str(file)!r}).execute('SELECT {column} "
        f"FROM candidates ORDER BY name')), sep='|')"
    )
    return (
        subprocess.run([sys.executable, "-c", query], capture_output=True, text=True, check=True)
        .stdout.strip()
        .split("|")
    )


def test_one_key_a_decision_saved_at_once(panel):
    press("cruc")
    assert on_disk("status")[:5] == ["confirmed", "rejected", "unsure", "confirmed", "new"]
    press("zn")
    press("a 'big' one")
    QTest.keyClick(panel.note, Qt.Key.Key_Return)
    assert (on_disk("status")[3], on_disk("note")[3]) == ("new", "a 'big' one")
    QTest.keyClick(panel.grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    press("r")
    assert set(on_disk("status")) == {"rejected"} and "rejected 24" in panel.filters.counts.text()
    press("z")
    assert on_disk("status")[0] == "confirmed"
    press("z")
    assert on_disk("note")[3] == "None"


def test_relabel_and_filter(panel):
    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.setTextValue("buoy")
        dialog.accept()

    QTimer.singleShot(0, answer)
    press("l")
    assert on_disk("label")[:2] == ["buoy", "disc"]
    panel.filters.label.setCurrentText("buoy")
    assert [candidate.name for candidate in panel.grid.cells.candidates] == ["C0001"]
    panel.filters.slider.setValue(100)
    assert panel.filters.counts.text().startswith("0 of 24")
    panel.filters.slider.setValue(0)
    panel.filters.label.setCurrentIndex(0)


def test_chips_the_map_and_the_explanation(panel, plugin, project):
    assert wait_for(lambda: panel.grid.chips.get(panel.grid.current.id))
    chip = panel.grid.chips.get(panel.grid.current.id).toImage()
    assert (
        max(chip.pixelColor(x, y).red() - chip.pixelColor(x, y).green() for x in (54, 64, 74) for y in (54, 64, 74))
        > 40
    )
    press("e")
    box = panel.decisions.layer.getFeature(panel.grid.current.id).geometry().boundingBox()
    assert plugin.iface.mapCanvas().extent().contains(box) and plugin.iface.mapCanvas().extent().height() < 30
    assert wait_for(lambda: project.mapLayersByName("Explanation of C0001")) and project.mapLayersByName("lake.tif")


def test_a_drawn_box_and_the_decisions_outlive_a_new_run(panel, plugin, demo):
    press("cra")
    assert plugin.iface.mapCanvas().mapTool() is panel.drawing
    panel.drawing.extentChanged.emit(QgsRectangle(545_020, 5_957_950, 545_023, 5_957_951))
    detect(demo, "found.gpkg")
    assert (on_disk("name")[:3], on_disk("status")[:3]) == (
        ["A0001", "C0001", "C0002"],
        ["confirmed", "confirmed", "rejected"],
    )
    assert float(on_disk("length_m")[0]) == pytest.approx(3, abs=0.01)
    assert wait_for(lambda: len(panel.decisions.candidates) == 25)
    panel.grid.go_to(5)
    name = panel.grid.current.name
    press("u")
    assert dict(zip(on_disk("name"), on_disk("status")))[name] == "unsure"


def test_a_temporary_layer_is_kept_before_it_is_reviewed(plugin, project, demo):
    project.setPresetHomePath(str(Path.cwd()))
    opened(plugin, project, detect(demo, "TEMPORARY_OUTPUT"))
    press("c")
    assert on_disk("status", "review_1.gpkg")[0] == "confirmed"
