import math
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import QgsCoordinateReferenceSystem, QgsGeometry, QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtCore import QPointF, Qt, QTimer
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication


def detect(imagery, output, run="run", **more):
    given = {"INPUT": str(imagery), "MODEL": "bottom-disc", "OUTPUT": output, **more}
    return getattr(processing, run)("bathyscope:detect", given)["OUTPUT"]


@pytest.fixture
def page(review, searched):
    return review(f"{Path(shutil.copy(searched, 'found.gpkg')).absolute()}|layername=candidates")


def press(keys):
    for key in keys:
        QTest.keyClicks(QApplication.focusWidget(), key)


def on_disk(column, file="found.gpkg"):
    """As another process sees it, so as it would be after a crash."""
    rows = f"sqlite3.connect({str(file)!r}).execute('SELECT {column} FROM candidates ORDER BY name')"
    code = f"import sqlite3; print(*(row[0] for row in {rows}), sep='|')"
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip().split("|")


def current_row(page):
    return page.decisions.layer.getFeature(page.grid.current.id)


def drag(preview, start, end):
    """From and to places in the view's coordinates."""
    start, end = (preview.to_screen().map(point).toPoint() for point in (start, end))
    QTest.mousePress(preview, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseRelease(preview, Qt.MouseButton.LeftButton, pos=end)


def test_one_key_a_decision_saved_at_once_and_undone_in_bulk(page):
    press("cruc")
    assert on_disk("status")[:5] == ["confirmed", "rejected", "unsure", "confirmed", "new"]
    press("zn")
    press("a 'big' one")
    QTest.keyClick(page.note, Qt.Key.Key_Return)
    assert (on_disk("status")[3], on_disk("note")[3]) == ("new", "a 'big' one")
    before = on_disk("status")
    QTest.keyClick(page.grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    press("r")
    assert set(on_disk("status")) == {"rejected"} and page.filters.statuses.boxes["rejected"].text() == "rejected 24"
    press("z")
    assert on_disk("status") == before
    press("z")
    assert on_disk("note")[3] == "None"


def test_relabel_and_filter(page):
    def answer():
        dialog = QApplication.activeModalWidget()
        dialog.setTextValue("buoy")
        dialog.accept()

    press("r")
    QTimer.singleShot(0, answer)
    press("l")
    assert on_disk("label")[:3] == ["disc", "buoy", "disc"]
    page.filters.statuses.boxes["rejected"].setChecked(False)
    assert len(page.grid.cells.candidates) == 23
    page.filters.label.setCurrentText("buoy")
    assert [candidate.name for candidate in page.grid.cells.candidates] == ["C0002"]
    page.filters.slider.setValue(100)
    assert (page.grid.current, page.preview.empty_text) == (None, "The filters hide every candidate.")


def test_chips_the_map_and_the_explanation(page, plugin, project, wait_for):
    chip = wait_for(lambda: page.grid.chips.get(page.grid.current.id)).toImage()
    colours = [chip.pixelColor(x, y) for x in (35, 42, 49) for y in (35, 42, 49)]
    assert max(colour.red() - colour.green() for colour in colours) > 40
    assert "from the known object" in page.facts.text() and "±" in page.facts.text()
    press("e")
    extent = plugin.iface.mapCanvas().extent()
    assert extent.contains(current_row(page).geometry().boundingBox()) and extent.height() < 30
    assert wait_for(lambda: project.mapLayersByName("Explanation of C0001")) and project.mapLayersByName("lake")


@pytest.mark.parametrize("crs", ["EPSG:32634", "EPSG:4326"])
def test_a_box_is_moved_resized_and_turned_in_place(review, searched, demo, crs):
    if crs == "EPSG:4326":
        uri = detect(demo / "lake.tif", str(Path("found.geojson").absolute()), REFERENCE=str(demo / "surveyed.gpkg"))
    else:
        uri = f"{Path(shutil.copy(searched, 'found.gpkg')).absolute()}|layername=candidates"
    page = review(uri)
    preview, before = page.preview, current_row(page)
    assert page.decisions.layer.crs().authid() == crs
    drag(preview, preview.frame.centre, preview.frame.centre + QPointF(0.5, 0))
    moved = current_row(page)
    east_m = (moved["lon"] - before["lon"]) * 111_500 * math.cos(math.radians(before["lat"]))
    assert east_m == pytest.approx(0.5, abs=0.03) == moved["dev_e_m"] - before["dev_e_m"]
    assert moved["length_m"] == pytest.approx(before["length_m"], abs=0.01)
    fixed = preview.frame.corners()[0]
    drag(preview, preview.frame.corners()[2], fixed + QPointF(0.4, 1.4))
    resized = current_row(page)
    assert (resized["length_m"], resized["width_m"]) == pytest.approx((1.4, 0.4), abs=0.03)
    drag(preview, preview.knob(preview.frame), preview.frame.centre + QPointF(0.8, 0.8))
    turned = current_row(page)
    assert float(turned["axis_deg"]) == pytest.approx(45.5, abs=1.5)
    assert turned["length_m"] == pytest.approx(resized["length_m"], abs=0.001)
    press("zzz")
    assert current_row(page).attributes() == before.attributes()
    assert current_row(page).geometry().hausdorffDistance(before.geometry()) < 1e-9


def test_a_box_is_moved_on_a_drones_photo(review, data):
    photo = sorted((data / "drone-lakeshore").glob("*.[jJ][pP][gG]"))[0]
    page = review(detect(photo, str(Path("found.gpkg").absolute()), CONFIDENCE=0.01, GSD=0.1))
    before, frame = current_row(page), page.preview.frame
    assert frame.centre.x() == pytest.approx((before["px_xmin"] + before["px_xmax"]) / 2, abs=1)
    assert -frame.centre.y() == pytest.approx((before["px_ymin"] + before["px_ymax"]) / 2, abs=1)
    drag(page.preview, frame.centre, frame.centre + QPointF(frame.width, 0))
    after = current_row(page)
    assert after["px_xmin"] == pytest.approx(before["px_xmax"], abs=0.1 * frame.width)
    moved_m = after.geometry().centroid().distance(before.geometry().centroid())
    assert 0.8 * before["width_m"] < moved_m < 1.2 * before["length_m"]


def test_position_and_size_follow_an_edit_with_the_tools_of_qgis(page):
    layer, row = page.decisions.layer, current_row(page)
    layer.startEditing()
    layer.changeGeometry(row.id(), QgsGeometry.fromRect(QgsRectangle(545_020, 5_957_950, 545_027, 5_957_951)))
    press("c")
    assert on_disk("status")[0] == "new"  # refused, since saving the edit could undo it
    layer.commitChanges()
    assert float(on_disk("length_m")[0]) == pytest.approx(7, abs=0.01)
    assert layer.getFeature(row.id())["axis_deg"] == pytest.approx(90.55, abs=0.05)


def test_a_drawn_box_and_the_decisions_outlive_a_new_run(page, plugin, demo, wait_for):
    press("cra")
    assert plugin.iface.mapCanvas().mapTool() is page.drawing
    plugin.iface.mapCanvas().setDestinationCrs(QgsCoordinateReferenceSystem("EPSG:32634"))
    page.drawing.extentChanged.emit(QgsRectangle(545_020, 5_957_950, 545_023, 5_957_951))
    detect(demo / "lake.tif", "found.gpkg", CONFIDENCE=1)
    assert on_disk("name") == ["A0001", "C0001", "C0002"]
    assert on_disk("status") == ["confirmed", "confirmed", "rejected"]
    assert float(on_disk("length_m")[0]) == pytest.approx(3, abs=0.01) and float(on_disk("pos_err_m")[0]) >= 1
    wait_for(lambda: len(page.grid.cells.candidates) == 3)
    press("zz")
    assert on_disk("status") == ["confirmed", "new"]


def test_no_decision_lands_on_a_row_that_another_program_has_replaced(page, plugin, wait_for):
    with closing(sqlite3.connect("found.gpkg")) as database, database:
        database.execute("DELETE FROM candidates WHERE name = 'C0001'")
    press("c")
    assert "NOT saved" in plugin.iface.messageBar().currentItem().text() and set(on_disk("status")) == {"new"}
    wait_for(lambda: len(page.grid.cells.candidates) == 23)


def test_removing_the_layer_empties_the_tab(page, project, demo):
    project.addMapLayer(QgsVectorLayer(f"{demo / 'discs.gpkg'}|layername=candidates", "another"))
    project.removeMapLayer(page.decisions.layer)
    press("cm")
    assert (page.decisions, page.grid.cells.candidates, page.preview.view) == (None, [], None)


def test_a_box_is_stored_on_the_photo_on_the_screen(tab, demo, project, wait_for):
    Path("photos").mkdir()
    for name, top in (("a.png", 0), ("b.png", 1000)):
        QImage(str(demo / "lake.tif")).copy(1000, top, 1000, 1000).save(f"photos/{name}")
    page = tab("Review")
    detect("photos", str(Path("found.gpkg").absolute()), "runAndLoadResults")
    page.grid.setFocus()
    wait_for(page.grid.hasFocus)
    sources = [page.decisions.layer.getFeature(one.id)["source"] for one in page.grid.cells.candidates]
    last_before_another = next(place for place in range(1, 24) if sources[0] != sources[place] != sources[place + 1])
    page.grid.go_to(last_before_another)
    press("mca")
    page.drawing.extentChanged.emit(QgsRectangle(10, -50, 40, -30))
    added = current_row(page)
    assert (added["source"], added["px_xmin"], added["px_ymax"]) == (sources[last_before_another], 10, 50)
    assert [layer.name() for layer in project.mapLayers().values() if layer.providerType() == "gdal"] == [
        Path(added["source"]).stem
    ]


def test_a_temporary_layer_is_kept_before_it_is_reviewed(review, project, demo):
    project.setPresetHomePath(str(Path.cwd()))
    review(detect(demo / "lake.tif", "TEMPORARY_OUTPUT"))
    press("c")
    assert on_disk("status", "lake_results/lake.gpkg")[0] == "confirmed"
