"""A seeded run of random actions. No action may crash QGIS, raise an error, or show what the file does not hold."""

import gc
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import hands
import qgis.utils
from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import QPointF, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QInputDialog, QMessageBox
from qgis.utils import iface

MOST_TASKS = 2


class Monkey:
    """Each public method is an action. It holds nothing of the plugin's, so that it keeps nothing alive."""

    def __init__(self, facts):
        self._facts = facts
        self._draws = random.Random(int(facts["seed"]))

    def _review(self):
        if hands.plugin().dock is None or not hands.page("Review").isVisible():
            hands.plugin().open_review()
        return hands.page("Review")

    def _point_in(self, widget):
        return QPointF(self._draws.uniform(0, widget.width()), self._draws.uniform(0, widget.height()))

    def _has_time(self):
        return QgsApplication.taskManager().count() < MOST_TASKS

    def load_a_result(self):
        copy = Path(f"result{self._draws.randrange(3)}.gpkg").absolute()
        if not copy.exists():
            shutil.copy(self._facts["result"], copy)
        iface.setActiveLayer(iface.addVectorLayer(f"{copy}|layername=candidates", copy.stem, "ogr"))
        hands.plugin().open_review()

    def choose_a_result(self):
        chooser = self._review().chooser
        chooser.setCurrentIndex(self._draws.randrange(chooser.count()))

    def decide(self):
        page = self._review()
        if self._draws.random() < 0.1:
            page.grid.selectAll()
        page.commands[self._draws.choice("CCRRUZZM")].trigger()

    def relabel(self):
        QTimer.singleShot(0, self._review().commands["L"].trigger)

    def write_a_note(self):
        QTest.keyClicks(self._review().note, self._draws.choice(["<b>x", "'; --", "100%"]))

    def go_elsewhere(self):
        self._review().grid.go_to(self._draws.randrange(30))

    def filter(self):
        filters = self._review().filters
        self._draws.choice(list(filters.statuses.boxes.values())).toggle()
        filters.order.setCurrentIndex(self._draws.randrange(filters.order.count()))

    def drag_the_box(self):
        preview = self._review().preview
        if preview.view is not None:
            grip = self._draws.choice([preview.frame.centre, preview.knob(preview.frame), *preview.frame.corners()])
            hands.drag(preview, preview.to_screen().map(grip), self._point_in(preview))

    def draw_a_box(self):
        self._review().commands["A"].trigger()
        viewport = iface.mapCanvas().viewport()
        ends = self._point_in(viewport), self._point_in(viewport)
        QTimer.singleShot(0, lambda: hands.drag(viewport, *ends))

    def edit_with_qgis(self):
        if (layer := self._review().chooser.layer()) is None:
            return
        if layer.isEditable():
            self._draws.choice([layer.commitChanges, layer.rollBack])()
        elif layer.startEditing() and (ids := layer.allFeatureIds()):
            self._draws.choice([layer.deleteFeature, lambda key: layer.translateFeature(key, 1, 1)])(min(ids))

    def use_the_waterfall(self):
        if self._has_time():
            self._review()
            hands.plugin().open_waterfall()
        if (waterfall := hands.plugin().waterfall) is not None:
            self._draws.choice(list(waterfall.tools.values())).click()
            viewport = waterfall.strip.viewport()
            hands.drag(viewport, self._point_in(viewport), self._point_in(viewport))
            waterfall.strip.zoom_by(self._draws.choice([0.5, 2]))

    def teach(self):
        self._review()
        page = hands.page("Teach")
        hands.plugin().dock.tabs.setCurrentWidget(page)
        page.label.setEditText(self._draws.choice(["disc", "crab's <claw>"]))
        hands.drag(page.sheet, self._point_in(page.sheet), self._point_in(page.sheet))
        self._draws.choice(list(page.commands.values())).trigger()

    def switch_tab(self):
        self._review()
        tabs = hands.plugin().dock.tabs
        tabs.setCurrentIndex(self._draws.randrange(tabs.count()) if self._has_time() else 1)

    def close_a_dock(self):
        for dock in filter(None, [self._draws.choice([hands.plugin().dock, hands.plugin().waterfall])]):
            dock.close()

    def search(self):
        self._review()
        page = hands.page("Search")
        if page.model.currentData() is None:
            page.model.setCurrentIndex(page.model.findData("bottom-disc"))
        if page.search_button.isEnabled():
            page.search_button.click()
        elif page.status.run is not None and self._draws.random() < 0.2:
            page.status.cancel_button.click()
        elif not page.is_waiting() and page.status.run is None:
            page.take_files([self._draws.choice(self._facts["imagery"])])

    def explain(self):
        if self._has_time():
            self._review().commands["E"].trigger()

    def run_from_the_toolbox_and_close(self):
        if self._has_time():
            hands.open_from_toolbox("bathyscope:detect")
            yield hands.dialog
            hands.dialog().setParameters({"INPUT": self._facts["raster"], "MODEL": "bottom-disc"})
            hands.press_run()
            yield from hands.close_and_forget()

    def remove_a_layer(self):
        if layers := hands.layers():
            QgsProject.instance().removeMapLayer(self._draws.choice(layers))

    def remove_a_group(self):
        root = QgsProject.instance().layerTreeRoot()
        if groups := root.findGroups():
            root.removeChildNode(self._draws.choice(groups))

    def save_and_open_the_project(self):
        path = str(Path("project.qgz").absolute())
        assert QgsProject.instance().write(path) and QgsProject.instance().read(path)

    def clear_the_project(self):
        QgsProject.instance().clear()

    def reload_the_plugin(self):
        qgis.utils.reloadPlugin(hands.NAME)

    def collect_garbage(self):
        gc.collect()

    def wait_for_the_engine(self):
        yield hands.is_idle


WEIGHTS = {
    "load_a_result": 8, "choose_a_result": 4, "decide": 40, "relabel": 3, "write_a_note": 4, "go_elsewhere": 8,
    "filter": 3, "drag_the_box": 10, "draw_a_box": 5, "edit_with_qgis": 4, "use_the_waterfall": 5, "switch_tab": 2,
    "close_a_dock": 3, "search": 8, "explain": 0.5, "run_from_the_toolbox_and_close": 0.5, "remove_a_layer": 4,
    "remove_a_group": 1, "save_and_open_the_project": 1, "clear_the_project": 0.5, "reload_the_plugin": 1,
    "collect_garbage": 5, "wait_for_the_engine": 1.5, "teach": 15,
}  # fmt: skip


def _answer_any_question():
    if isinstance(question := QApplication.activeModalWidget(), QInputDialog):
        question.setTextValue("buoy")
        QTest.keyClick(question, Qt.Key.Key_Return)
    elif isinstance(question, QMessageBox):
        question.buttons()[0].click()


def _agrees_with_its_file():
    dock = hands.plugin().dock
    decisions = dock and dock.workspace.decisions
    if not decisions or decisions.layer.isEditable() or "layername=candidates" not in decisions.layer.source():
        return True
    with closing(sqlite3.connect(decisions.layer.source().partition("|")[0])) as database:
        stored = set(database.execute("SELECT fid, status, label, coalesce(note, '') FROM candidates"))
    return stored == {(one.id, one.status, one.label, one.note) for one in decisions.candidates}


def play(facts):
    monkey, draws = Monkey(facts), random.Random(int(facts["seed"]))
    answering = QTimer(interval=500, timeout=_answer_any_question)  # an action may itself wait for an answer
    answering.start()
    for action in draws.choices(list(WEIGHTS), list(WEIGHTS.values()), k=int(facts["actions"])):
        print(action, file=sys.__stdout__, flush=True)
        yield from getattr(monkey, action)() or ()
        yield
        _answer_any_question()
        yield _agrees_with_its_file
    yield hands.is_idle
