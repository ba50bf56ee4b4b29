"""From an empty project to candidates under review, and on to the boat."""

from pathlib import Path

import hands
from qgis.PyQt.QtCore import QPointF, Qt, QTimer
from qgis.utils import iface


def search(path, name, model, is_suggested=True):
    """Five clicks: the toolbar, the button, the file or folder, Open, and Search."""
    QTimer.singleShot(0, hands.plugin().actions[0].trigger)
    yield lambda: hands.plugin().dock is not None and hands.page("Search").isVisible()
    page = hands.page("Search")
    hands.click(page.folder_button if Path(path).is_dir() else page.files_button)
    yield from hands.pick_in_file_dialog(path)
    yield lambda: not page.is_waiting()
    yield from hands.screenshot(f"{name}-search")
    if is_suggested:
        assert page.model.currentData() == model
    else:
        assert not page.search_button.isEnabled()
        page.model.setCurrentIndex(page.model.findData(model))
    hands.click(page.search_button)
    yield lambda: page.status.run is not None
    yield lambda: page.status.run is None
    assert hands.page("Review").isVisible(), page.status.text.text()
    yield lambda: hands.page("Review").preview.picture is not None
    assert hands.page("Review").grid.current is not None
    assert iface.mainWindow().width() <= 1366 and iface.mainWindow().height() <= 705


def orthophoto(facts):
    yield from search(facts["raster"], "orthophoto", "aerial-wreck")
    assert len(hands.layers("ortho")) == 1
    yield from hands.press("cru")
    decided = [one.status for one in hands.page("Review").decisions.candidates if one.status != "new"]
    assert sorted(decided) == ["confirmed", "rejected", "unsure"]
    yield from hands.screenshot("orthophoto-review")
    handover = hands.page("HandOver")
    hands.plugin().dock.tabs.setCurrentWidget(handover)
    handover.statuses.boxes["new"].setChecked(False)
    hands.click(handover.lines_button)
    yield lambda: handover.status.run is not None
    yield lambda: handover.status.run is None
    assert hands.layers_of_table("waypoints")[0].featureCount() == 2
    yield from hands.screenshot("handover")
    hands.plugin().dock.tabs.setCurrentWidget(hands.page("Library"))
    yield lambda: hands.page("Library").entries
    yield from hands.screenshot("library")


def sonar_card(facts):
    yield from search(facts["card"], "card", "sonar-wreck")
    review = hands.page("Review")
    assert hands.layers_of_table("track")
    yield from hands.screenshot("card-review")
    yield from hands.press("w")
    waterfall = hands.plugin().waterfall
    yield lambda: waterfall.strip.marks
    centre = waterfall.strip.on_screen(waterfall.strip.marks[review.grid.current.id].pixel)
    waterfall.tools["length"].click()
    hands.drag(waterfall.strip.viewport(), centre - QPointF(30, 20), centre + QPointF(30, 20))
    assert waterfall.store_button.isVisible()
    yield from hands.screenshot("card-waterfall")
    assert iface.mainWindow().width() <= 1366 and iface.mainWindow().height() <= 705
    waterfall.close()


def depth_grid(facts):
    yield from search(facts["grid"], "grid", "bathy-wreck")
    assert hands.layers("Relief") and "least depth" in hands.page("Review").facts.text()
    yield from hands.screenshot("grid-review")


def photos(facts):
    yield from search(facts["photos"], "photos", "bottom-disc", is_suggested=False)
    yield from hands.press("mcm")
    yield from hands.screenshot("photos-review")


def examples(facts):
    """The keys of the Teach tab get past those of QGIS."""
    hands.plugin().open_search()
    hands.page("Search").take_files([facts["photos"]])
    yield hands.page("Search").teach_button.isVisible
    yield from hands.screenshot("no-model")
    hands.click(hands.page("Search").teach_button)
    page = hands.page("Teach")
    yield lambda: page.sheet.picture is not None
    page.label.setEditText("disc")
    for shift in (0, 60, 120):
        hands.drag(page.sheet, QPointF(150 + shift, 100), QPointF(180 + shift, 130))
        yield
    yield from hands.press([Qt.Key.Key_Delete, "d", Qt.Key.Key_Left, "f"], page.sheet)
    assert len(page.decisions.candidates) == 2 and page.done.isChecked() and page.images.currentIndex() == 0
    yield from hands.screenshot("teach")
    assert iface.mainWindow().width() <= 1366 and iface.mainWindow().height() <= 705
