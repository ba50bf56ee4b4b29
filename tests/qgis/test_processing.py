import os
import threading
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsExpression,
    QgsExpressionContextUtils,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsRasterLayer,
    QgsRectangle,
    QgsRenderContext,
    QgsVectorLayer,
)  # fmt: skip
from qgis.PyQt.QtGui import QImage

WEST, NORTH = 545_000, 5_958_000


def detect(raster, run="run", feedback=None, **more):
    parameters = {"INPUT": raster, "MODEL": "bottom-disc", "OUTPUT": "TEMPORARY_OUTPUT", **more}
    return getattr(processing, run)("bathyscope:detect", parameters, feedback=feedback)


def rows(result, name="OUTPUT"):
    return list(QgsVectorLayer(result[name]).getFeatures())


def test_the_layers_are_loaded_in_their_styles(demo, project):
    result = detect(
        str(demo / "lake.tif"), "runAndLoadResults", REFERENCE=str(demo / "surveyed.gpkg"), COVERAGE="TEMPORARY_OUTPUT"
    )
    layers = {layer.name().removesuffix(" (lake)"): layer for layer in project.mapLayers().values()}
    symbol = layers["Candidates"].renderer().symbols(QgsRenderContext())[0].symbolLayer(0).dataDefinedProperties()
    assert [QgsExpression(symbol.property(key).asExpression()).hasParserError() for key in symbol.propertyKeys()] == [
        False
    ] * 3
    assert (layers["Candidates"].featureCount(), result["COUNT"]) == (24, 24) and result["DEV_MEAN_M"] < 0.02
    assert [layers[name].renderer().classAttribute() for name in ("Candidates", "Area searched")] == [
        "label",
        "quality",
    ]


def test_a_memory_layer_a_selection_and_an_extent(demo, project):
    mask = project.addMapLayer(QgsVectorLayer("Polygon?crs=EPSG:32634", "water", "memory"))
    for west in (WEST, WEST + 50):
        feature = QgsFeature()
        feature.setGeometry(QgsGeometry.fromRect(QgsRectangle(west, NORTH - 103, west + 50, NORTH)))
        mask.dataProvider().addFeature(feature)
    mask.select(1)
    raster = QgsRasterLayer(str(demo / "lake.tif"))
    selection = QgsProcessingFeatureSourceDefinition(mask.id(), True)
    extent = f"{WEST},{WEST + 50},{NORTH - 103},{NORTH} [EPSG:32634]"
    selected = detect(raster, MASK=selection, OUTPUT="memory:")
    by_extent = detect(raster, EXTENT=extent, MERGE="nmm")
    assert 0 < selected["COUNT"] == by_extent["COUNT"] < detect(raster, MASK=mask)["COUNT"]
    assert rows(selected, "COVERAGE")[0].geometry().boundingBox().xMaximum() <= WEST + 50.01
    suppressed = detect(raster, EXTENT=extent, MERGE="nms")["COUNT"]
    assert suppressed == detect(raster, MASK=selection, MERGE="nms")["COUNT"] >= selected["COUNT"]


def test_a_crs_set_on_the_layer_is_honoured(demo):
    raster = QgsRasterLayer(str(demo / "lake.tif"))
    before = rows(detect(raster))[0]["lon"]
    raster.setCrs(QgsCoordinateReferenceSystem("EPSG:32633"))
    assert rows(detect(raster))[0]["lon"] == pytest.approx(before - 6, abs=1e-7)


def test_folders_and_lists_and_a_file_that_cannot_be_read(demo):
    Path("photos").mkdir()
    QImage(str(demo / "lake.tif")).copy(1000, 0, 1000, 1000).save("photos/a.png")
    assert (
        detect(None, INPUT_FOLDER="photos")["COUNT"]
        == detect("photos")["COUNT"]
        == detect(["photos/a.png"])["COUNT"]
        > 0
    )
    with pytest.raises(QgsProcessingException, match="given twice"):
        detect(str(demo / "lake.tif"), INPUT_FOLDER="photos")
    Path("photos/b.png").write_text("no picture")
    with pytest.raises(QgsProcessingException, match="NOT searched"):
        detect("photos", OUTPUT="some.gpkg")
    assert QgsVectorLayer("some.gpkg|layername=candidates").featureCount() > 0


def test_faults_come_as_messages(demo, monkeypatch):
    with pytest.raises(QgsProcessingException, match="There is no model"):
        detect(str(demo / "lake.tif"), MODEL="other")
    with pytest.raises(QgsProcessingException, match="^“Imagery” is required"):
        detect(None)
    Path("dies").write_text("#!/bin/sh\nenv > seen\nkill -SEGV $$\n")
    Path("dies").chmod(0o700)
    monkeypatch.setenv("BATHYSCOPE_PYTHON", os.path.abspath("dies"))
    monkeypatch.setenv("PROJ_LIB", "of QGIS")
    with pytest.raises(QgsProcessingException, match="engine crashed"):
        detect(str(demo / "lake.tif"))
    assert not [
        line for line in Path("seen").read_text().splitlines() if line.startswith(("PYTHON", "PROJ_", "GDAL_DATA"))
    ]
    monkeypatch.delenv("BATHYSCOPE_PYTHON")
    with pytest.raises(QgsProcessingException, match="not set up"):
        detect(str(demo / "lake.tif"))


def test_cancel_stops_the_engine():
    feedback = QgsProcessingFeedback()
    threading.Timer(1, feedback.cancel).start()
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run("bathyscope:simulate", {"COUNT": 10**6, "OUTPUT": "endless"}, feedback=feedback)
    assert not Path("endless").exists()


def test_every_dialog_opens_and_the_model_has_a_list():
    algorithms = QgsApplication.processingRegistry().providerById("bathyscope").algorithms()
    assert len(algorithms) >= 24
    for algorithm in algorithms:
        dialog = processing.createAlgorithmDialog(algorithm.id())
        if algorithm.name() == "detect":
            box = dialog.mainWidget().wrappers["MODEL"].wrappedWidget()
            assert {box.itemText(row) for row in range(box.count())} >= {"bottom-disc", "sonar-person", "sonar-wreck"}
            box.setCurrentText("sonar-wreck")
            assert dialog.mainWidget().wrappers["MODEL"].parameterValue() == "sonar-wreck"
        assert algorithm.shortHelpString()
        dialog.deleteLater()


def test_the_other_algorithms_take_layers(demo, project):
    found = project.addMapLayer(QgsVectorLayer(detect(str(demo / "lake.tif"))["OUTPUT"]))
    scores = processing.run(
        "bathyscope:evaluate", {"CANDIDATES": found, "TRUTH": str(demo / "surveyed.gpkg"), "OUTPUT": "memory:"}
    )
    assert (scores["F1"], len(rows(scores))) == (1, 24)
    found.selectByIds([1, 2])
    chosen = QgsProcessingFeatureSourceDefinition(found.id(), True)
    report = processing.run("bathyscope:report", {"CANDIDATES": chosen, "OUTPUT": "TEMPORARY_OUTPUT"})
    assert Path(report["OUTPUT"]).read_text().count("data:image") == 2
    processing.runAndLoadResults(
        "bathyscope:followup",
        {"CANDIDATES": found, "LAUNCH": f"{WEST},{NORTH} [EPSG:32634]", "OUTPUT": "TEMPORARY_OUTPUT"},
    )
    assert project.mapLayersByName("Waypoints (lake)")[0].featureCount() == 24 and project.mapLayersByName(
        "Survey lines (lake)"
    )
    heat = processing.run(
        "bathyscope:explain", {"CANDIDATES": found, "COUNT": 1, "MASKS": 50, "OUTPUT": "TEMPORARY_OUTPUT"}
    )
    assert QgsRasterLayer(heat["OUTPUT"]).renderer().type() == "singlebandpseudocolor"


def test_the_demo_project_opens(demo, project):
    assert project.read(str(demo / "demo.qgs"))
    assert [layer.isValid() for layer in project.mapLayers().values()] == [True] * 9
    assert (
        project.crs().authid() == "EPSG:32634"
        and project.mapLayersByName("Discs")[0].renderer().classAttribute() == "label"
    )


def test_of_a_folder_of_photos_one_is_shown_with_its_own_candidates(demo, project):
    Path("photos").mkdir()
    for name, left, side in (("bare.png", 0, 100), ("discs.png", 1000, 1000)):
        QImage(str(demo / "lake.tif")).copy(left, 0, side, side).save(f"photos/{name}")
    detect("photos", "runAndLoadResults")
    found, _, photo = (node.layer() for node in project.layerTreeRoot().findLayers())
    assert (photo.name(), found.crs().isValid()) == ("discs", False)
    assert QgsExpressionContextUtils.layerScope(found).variable("bathyscope_source") == "discs.png"


@pytest.mark.parametrize("plan, loaded", [("plan.gpx", set()), ("plan.gpkg", {"Survey lines", "Waypoints"})])
def test_the_shipped_chain_loads_only_layers(demo, project, plan, loaded):
    given = {"imagery": str(demo / "lake.tif"), "model": "bottom-disc", "candidates": "TEMPORARY_OUTPUT"}
    feedback, plan = QgsProcessingFeedback(), QgsProcessingOutputLayerDefinition(os.path.abspath(plan), project)
    processing.runAndLoadResults("bathyscope:Search and plan", {**given, "plan": plan}, feedback=feedback)
    assert {layer.name() for layer in project.mapLayers().values()} == {
        f"{name} (lake)" for name in ("Candidates", "Area searched", *loaded)
    }
    assert "not correctly generated" not in feedback.textLog()
    with pytest.raises(QgsProcessingException, match="There is no model"):
        processing.run("bathyscope:Search and plan", {**given, "plan": plan, "model": "other"})


def test_the_engine_is_checked():
    assert "self_test: passed" in processing.run("bathyscope:doctor", {})["MESSAGE"]
