import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import QgsRasterLayer
from qgis.PyQt.QtCore import QPointF, Qt
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtTest import QTest

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def photos(demo):
    """The second has no disc, and the third a name that is awkward in SQL."""
    Path("photos").mkdir()
    lake = QImage(str(demo / "lake.tif"))
    lake.copy(1000, 0, 1000, 900).save("photos/a.png")
    lake.copy(0, 0, 40, 30).scaled(400, 300).save("photos/b.png")
    lake.copy(1000, 900, 1000, 900).save("photos/c'; --.png")
    return Path("photos").absolute()


@pytest.fixture
def start(tab, project, wait_for):
    project.setPresetHomePath(str(Path.cwd()))

    def started(path):
        page = tab("Teach")
        page.start_on_files([str(path)])
        wait_for(lambda: page.status.run is None)
        assert page.sheet.image is not None, page.status.text.text()
        wait_for(lambda: page.sheet.picture)
        page.label.setEditText("crab")
        return page

    return started


def stroke(page, start, end):
    """From and to places in the image's coordinates."""
    start, end = (page.sheet.to_screen().map(QPointF(*place)).toPoint() for place in (start, end))
    QTest.mousePress(page.sheet, LEFT, pos=start)
    QTest.mouseRelease(page.sheet, LEFT, pos=end)
    QTest.qWait(20)


def stored(page, query):
    with closing(sqlite3.connect(page.decisions.layer.source().partition("|")[0])) as database:
        return database.execute(query).fetchall()


def boxes(page):
    return stored(page, "SELECT source, label, px_xmin, px_ymin, px_xmax, px_ymax FROM candidates ORDER BY fid")


def near(*row):
    return pytest.approx(row, abs=3)


def test_examples_are_drawn_on_photos_and_taken_home(start, photos, tab, wait_for):
    page = start(photos)
    stroke(page, (500, -500), (500, -500))
    assert not boxes(page) and not page.find_button.isEnabled()  # a click knows no size yet
    stroke(page, (100, -200), (190, -240))
    stroke(page, (500, -500), (500, -500))
    assert boxes(page) == [near("a.png", "crab", 100, 200, 190, 240), near("a.png", "crab", 470, 470, 530, 530)]
    for key in ("D", "D", "D"):
        page.commands[key].trigger()
    page.done.click()
    page.done.click()
    page.label.setEditText("star")
    stroke(page, (900, -800), (1100, -860))
    assert boxes(page)[2] == near("c'; --.png", "star", 900, 800, 1000, 860)  # cut off at the edge
    assert len(page.sheet.boxes) == 1 and "crab 2, star 1" in page.tally.text()
    page.commands["Left"].trigger()
    page.done.click()
    assert sorted(stored(page, "SELECT source FROM checked")) == [("a.png",), ("c'; --.png",)]

    handover = tab("HandOver")
    handover.counts.pixel_mm.setValue(2)
    handover.counts.save_counts(str(Path("counts.csv").absolute()))
    wait_for(lambda: handover.status.run is None)
    with Path("counts.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["source"], row["label"]): row for row in csv.DictReader(file)}
    assert (rows["a.png", "crab"]["count"], float(rows["a.png", "crab"]["area_m2"])) == ("2", pytest.approx(3.6))
    handover.counts.export_labels(Path.cwd(), "coco")
    wait_for(lambda: handover.status.run is None)
    exported = Path("photos_coco", "train.json")
    assert near(100, 200, 90, 40) in [tuple(one["bbox"]) for one in json.loads(exported.read_text())["annotations"]]


def test_a_box_is_chosen_moved_deleted_and_brought_back(start, photos, tab):
    page = start(photos)
    stroke(page, (100, -200), (200, -300))
    stroke(page, (600, -200), (700, -300))
    stroke(page, (150, -250), (150, -250))
    stroke(page, (150, -250), (250, -450))
    page.label.setEditText("star")
    page.commands["L"].trigger()
    before = boxes(page)
    assert before == [near("a.png", "star", 200, 400, 300, 500), near("a.png", "crab", 600, 200, 700, 300)]
    page.commands["Del"].trigger()
    assert boxes(page) == before[1:]
    review = tab("Review")
    assert len(review.grid.cells.candidates) == 1
    review.commands["Z"].trigger()
    review.commands["Z"].trigger()
    assert boxes(page) == [("a.png", "crab", *before[0][2:]), before[1]]


def test_a_box_on_a_raster_has_its_place_and_size(start, demo):
    page = start(demo / "lake.tif")
    centre = QgsRasterLayer(str(demo / "lake.tif")).extent().center()
    stroke(page, (centre.x() - 5, centre.y() - 2), (centre.x() + 5, centre.y() + 2))
    (row,) = page.decisions.layer.getFeatures()
    assert row.geometry().centroid().asPoint().distance(centre) < 0.3 and row["pos_err_m"] > 0
    assert (row["length_m"], row["width_m"]) == pytest.approx((10, 4), abs=0.4)


def test_the_engine_finds_a_box_on_a_drones_photo_where_it_was_drawn(start, data):
    page = start(sorted((data / "drone-lakeshore").glob("*.[jJ][pP][gG]"))[0])
    width, height = page.sheet.image.extent.width(), page.sheet.image.extent.height()
    stroke(page, (0.1 * width, -0.2 * height), (0.2 * width, -0.4 * height))
    assert len(page.sheet.boxes) == 1 and stored(page, "SELECT lon FROM candidates") != [(None,)]
    processing.run("bathyscope:labels", {"CANDIDATES": page.decisions.layer, "FORMAT": "yolo", "OUTPUT": "labels"})
    (labels,) = Path("labels", "labels").rglob("*.txt")
    assert list(map(float, labels.read_text().split())) == pytest.approx([0, 0.15, 0.3, 0.1, 0.2], abs=0.01)


def test_a_teacher_that_cannot_be_had_costs_no_example(start, photos, wait_for):
    page = start(photos)
    stroke(page, (100, -200), (160, -260))
    before = boxes(page)
    page.find_more(TEACHER="nowhere")
    wait_for(lambda: page.status.run is None)
    assert "DINOv2 cannot be had" in page.status.text.text()
    assert boxes(page) == before and page.find_button.isEnabled()


def test_a_round_keeps_the_review_and_the_settings_and_names_a_lost_photo(review, tab, photos, wait_for):
    given = {"INPUT": str(photos), "MODEL": "bottom-disc", "IMAGE_GSD": 0.03, "OUTPUT": str(Path("a.gpkg").absolute())}
    reviewing = review(processing.run("bathyscope:detect", given)["OUTPUT"])
    for key in "CCCR":
        reviewing.commands[key].trigger()
    page = tab("Teach")
    decided = "SELECT fid, name, status FROM candidates WHERE status != 'new'"
    before = stored(page, decided)
    page.commands["Right"].trigger()
    assert page.sheet.image.source == "b.png"  # which has no candidate
    page.commands["Left"].trigger()
    (photos / "b.png").unlink()
    page.find_more(STEPS=2)
    wait_for(lambda: page.status.run is None)
    assert "NOT searched: b.png" in page.status.text.text()
    assert stored(page, decided) == before
    fresh = stored(page, "SELECT model, length_m FROM candidates WHERE status = 'new'")
    assert fresh and all("taught" in model and length_m > 0 for model, length_m in fresh)
    assert reviewing.isVisible() and reviewing.grid.current.status == "new"
    page.keep_model(Path("a.gpkg").absolute(), "discs")
    wait_for(lambda: page.status.run is None)
    assert "discs" in processing.run("bathyscope:models", {})["MESSAGE"]


def test_a_kind_of_false_alarm_is_rejected_in_one_stroke(review, searched, wait_for):
    """Every third box is moved off its disc, onto the bare bed."""
    page = review(f"{Path(shutil.copy(searched, 'found.gpkg')).absolute()}|layername=candidates")
    false_alarms = page.grid.cells.candidates[1::3]
    for candidate in false_alarms:
        view = page.decisions.imagery.view(page.decisions.layer.getFeature(candidate.id))
        outline = view.outline()
        outline.translate(2, 2)
        page.decisions.change([candidate], view.fields_for(outline), outline)
    page.grid.go_to(4)
    page.commands["C"].trigger()
    page.grid.go_to(7)
    page.commands["K"].trigger()
    wait_for(lambda: page.likeness.run is None)
    assert page.grid.cells.candidates[0] is false_alarms[2] and page.grid.cells.candidates[-1] is false_alarms[1]
    page.grid.setMinimumWidth(320)
    wait_for(lambda: page.grid.cells.columns > 2)
    last = page.grid.visualRect(page.grid.cells.index(*divmod(len(false_alarms) - 2, page.grid.cells.columns)))
    QTest.mouseClick(page.grid.viewport(), LEFT, Qt.KeyboardModifier.ShiftModifier, last.center())
    page.commands["R"].trigger()
    rejected = {one for one in page.decisions.candidates if one.status == "rejected"}
    assert rejected == set(false_alarms) - {false_alarms[1]}
