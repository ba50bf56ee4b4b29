import os
import shutil
from pathlib import Path

import pytest
from osgeo import gdal
from qgis import processing
from qgis.core import QgsApplication, QgsCoordinateReferenceSystem, QgsRasterLayer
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
    assert not project.layerTreeRoot().findLayer(first).isVisible()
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
    processing.run("bathyscope:train", {**training, "NAME": "Mine"})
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


@pytest.fixture
def card(demo):
    """Writes one photo under the same name, as a camera does on a card that was formatted."""

    def write(top, time_s):
        Path("survey/card").mkdir(parents=True, exist_ok=True)
        QImage(str(demo / "lake.tif")).copy(1000, top, 1000, 900).save("survey/card/a.bmp")
        os.utime("survey/card/a.bmp", (time_s, time_s))
        return [os.path.abspath("survey/card")]

    return write


def test_another_card_in_the_same_place_replaces_no_result(tab, search, project, card):
    tab("Search").take_files(card(0, time_s=1e9))
    first = search().decisions.layer
    boxes = [row.geometry().asWkt() for row in first.getFeatures()]
    tab("Search").take_files(card(900, time_s=2e9))
    assert search().decisions.layer is not first
    assert boxes and [row.geometry().asWkt() for row in first.getFeatures()] == boxes


def test_a_search_before_the_project_was_saved_moves_with_it(tab, search, project, card, monkeypatch, wait_for):
    monkeypatch.setattr("bathyscope_qgis.plugin.environment.home", lambda: Path("profile").absolute())
    project.setPresetHomePath("")
    tab("Search").take_files(card(0, time_s=1e9))
    search().commands["C"].trigger()
    assert Path("profile/results/card_results/card.gpkg").is_file()
    wait_for(lambda: not QgsApplication.taskManager().count())
    assert project.write(os.path.abspath("survey/lake.qgz"))
    project.clear()
    Path("profile").rename("gone")
    assert project.read(str(Path("survey").rename("moved").absolute() / "lake.qgz"))
    assert all(layer.isValid() for layer in project.mapLayers().values())
    tab("Search").take_files([os.path.abspath("moved/card")])
    review = search()
    assert len(names(project)) == 1 and review.decisions.imagery.raster("a.bmp") is not None
    assert [one.status for one in review.decisions.candidates].count("confirmed") == 1


def test_imagery_that_moved_alone_is_found_again(tab, search, card):
    tab("Search").take_files(card(0, time_s=1e9))
    review = search()
    Path("survey").rename("archive's")
    Path("other").mkdir()
    Path("other/a.bmp").write_text("a namesake")
    review.find_imagery(Path("other").absolute())
    assert review.preview.view.rasters() == []  # and not whichever photo the map shows
    review.find_imagery(Path.cwd())
    assert review.preview.view.raster is not None
    review.commands["C"].trigger()
    assert processing.run("bathyscope:labels", {"CANDIDATES": review.decisions.layer, "OUTPUT": "set"})["LABELS"] == 1


def test_a_review_goes_on_at_the_first_undecided_candidate(review, searched):
    uri = f"{Path(shutil.copy(searched, 'found.gpkg')).absolute()}|layername=candidates"
    page = review(uri)
    for key in "CR":
        page.commands[key].trigger()
    page = review(uri)
    assert page.grid.current is page.grid.cells.candidates[2] and page.workspace.current_id == page.grid.current.id


def test_a_missing_crs_is_asked_for_on_the_tab_and_not_kept_for_other_imagery(tab, search, data, demo, wait_for):
    page = tab("Search")
    page.take_files([str(data / "sonar-recordings" / "plain-seabed.xtf")])
    wait_for(lambda: not page.is_waiting())
    assert not page.questions.crs.isVisible()
    page.search_button.click()
    wait_for(lambda: page.status.run is None)
    assert page.questions.crs.isVisible() and not list(Path().glob("*_results"))
    page.questions.crs.setCrs(QgsCoordinateReferenceSystem("EPSG:32630"))
    assert search().decisions.layer.crs().authid() == "EPSG:32630"
    page.take_files([str(demo / "lake.tif")])
    assert search().decisions.layer.crs().authid() == "EPSG:32634"


def test_a_grid_that_does_not_say_what_it_holds_is_asked_about(tab, project, wait_for):
    project.setPresetHomePath(str(Path.cwd()))
    made = processing.run("bathyscope:simulate", {"SENSOR": "terrain", "COUNT": 1, "SIZE": 256, "OUTPUT": "set"})
    heights = gdal.Open(str(next(Path(made["OUTPUT"]).glob("images/*.tif"))))
    depths = gdal.GetDriverByName("GTiff").Create("depths.tif", 256, 256, 1, gdal.GDT_Float32)
    depths.SetGeoTransform(heights.GetGeoTransform())
    depths.SetProjection(heights.GetProjection())
    depths.GetRasterBand(1).WriteArray(abs(heights.ReadAsArray() / 100).clip(1, 100))
    del depths, heights
    page = tab("Search")
    page.take_files([os.path.abspath("depths.tif")])
    wait_for(lambda: not page.is_waiting())
    assert page.model.currentData() == "bathy-wreck" and page.questions.vertical.isVisible()
    page.questions.vertical.setCurrentIndex(page.questions.vertical.findData("depth-m"))
    page.search_button.click()
    wait_for(lambda: page.status.run is None)
    assert names(project) == [["Candidates (depths)", "Area searched (depths)", "Relief (depths)"]]


def test_the_review_follows_an_edit_in_another_layer_of_its_file(review, searched, wait_for):
    uri = f"{Path(shutil.copy(searched, 'found.gpkg')).absolute()}|layername=candidates"
    twin = review(uri).decisions.layer
    page = review(uri)
    assert twin.startEditing() and twin.deleteFeature(1) and twin.commitChanges()
    wait_for(lambda: 1 not in page.decisions.by_id)
    assert len(page.grid.cells.candidates) == 23
