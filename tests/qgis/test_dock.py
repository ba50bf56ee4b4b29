import os
import shutil
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import QgsRasterLayer
from qgis.PyQt.QtGui import QImage


@pytest.fixture
def search(tab, project, wait_for):
    """Searches with what the tab holds, and returns the Review tab."""
    project.setPresetHomePath(str(Path.cwd()))

    def run():
        page = tab("Search")
        wait_for(lambda: not page.is_waiting())
        page.model.setCurrentIndex(page.model.findData("bottom-disc"))
        page.search_button.click()
        assert page.status.run is not None
        wait_for(lambda: page.status.run is None)
        return tab("Review")

    return run


def names(project):
    return [[node.name() for node in group.children()] for group in project.layerTreeRoot().findGroups()]


def test_a_search_again_updates_its_layers_and_a_later_one_is_compared(tab, search, project, demo):
    tab("Search").take_files([str(demo / "lake.tif")])
    review = search()
    assert names(project) == [["Candidates (lake)", "Area searched (lake)", "lake"]]
    review.commands["C"].trigger()
    first = review.decisions.layer
    search()
    assert len(names(project)) == 1 and [row["status"] for row in first.getFeatures()].count("confirmed") == 1
    first.dataProvider().deleteFeatures([review.grid.cells.candidates[5].id])
    tab("Search").earlier.choose(first)
    review = search()
    assert len(names(project)) == 2 and review.decisions.layer is not first
    review.filters.only_new.setChecked(True)
    assert len(review.grid.cells.candidates) == 1 and "New since the earlier search" in review.facts.text()


def test_a_folder_takes_the_place_of_the_layer_and_a_bad_file_is_named(tab, search, project, demo, wait_for):
    project.addMapLayer(QgsRasterLayer(str(demo / "lake.tif"), "lake"))
    page = tab("Search")
    page.imagery.choose(project.mapLayersByName("lake")[0])
    Path("photos").mkdir()
    QImage(str(demo / "lake.tif")).copy(1000, 0, 1000, 1000).save("photos/a.png")
    Path("photos/b.png").write_text("no picture")
    page.take_files([os.path.abspath("photos")])
    assert not page.search_button.isEnabled()  # until the engine has suggested a model
    review = search()
    assert {row["source"] for row in review.decisions.layer.getFeatures()} == {"a.png"}
    assert "NOT searched" in page.status.text.text() and "b.png" in page.status.text.text()


def test_a_model_is_added_trained_and_known_by_its_name(tab, demo, packaged, wait_for):
    page = tab("Library")
    shipped = len(wait_for(lambda: page.entries))
    page.change({"ADD": shutil.copy(packaged.with_suffix("") / "models" / "bottom-disc.onnx", "mine.onnx")})
    wait_for(lambda: len(page.entries) == shipped + 1)
    assert "(mine)" in page.list.currentItem().text() and "disc" in page.card.toPlainText()
    given = {"INPUT": str(demo / "lake.tif"), "OUTPUT": "TEMPORARY_OUTPUT"}
    chips = processing.run("bathyscope:chips", {**given, "LABELS": str(demo / "discs.gpkg")})["OUTPUT"]
    training = {"DATASET": chips, "START": "mine", "STEPS": 2, "LEARNING_RATE": 1e-6, "OUTPUT": "TEMPORARY_OUTPUT"}
    processing.run("bathyscope:train", {**training, "LIBRARY_NAME": "Mine"})
    assert processing.run("bathyscope:detect", {**given, "MODEL": "Mine-2"})["COUNT"] >= 24


def test_only_the_ticked_statuses_are_handed_over(review, tab, searched, wait_for):
    page = review(f"{Path(shutil.copy(searched, 'found.gpkg')).absolute()}|layername=candidates")
    for key in "CCRU":
        page.commands[key].trigger()
    page = tab("HandOver")
    page.statuses.boxes["new"].setChecked(False)
    page.plan(os.path.abspath("boat.gpx"))
    wait_for(lambda: page.status.run is None)
    assert Path("boat.gpx").read_text().count("<wpt") == 3
    page.vessel.setText("RV <Heron>")
    page.report(os.path.abspath("contacts.html"))
    wait_for(lambda: page.status.run is None)
    assert "RV &lt;Heron&gt;" in Path("contacts.html").read_text(encoding="utf-8")
