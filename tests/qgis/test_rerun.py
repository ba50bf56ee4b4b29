"""A result that QGIS holds open while the engine writes it again."""

import shutil
from pathlib import Path

STORED = Path(__file__).parents[1] / "stored"


def test_an_unsaved_note_lands_on_its_own_candidate(project, tmp_path):
    import processing
    from qgis.core import QgsVectorLayer

    folder = shutil.copytree(STORED / "format-2", tmp_path / "survey")
    result = folder / "reviewed.gpkg"
    layer = QgsVectorLayer(f"{result}|layername=candidates", "candidates", "ogr")
    coverage = QgsVectorLayer(f"{result}|layername=coverage", "coverage", "ogr")
    project.addMapLayers([layer, coverage])
    place = layer.getFeature(7).geometry().centroid()
    layer.startEditing()
    layer.changeAttributeValue(7, layer.fields().lookupField("note"), "unsaved")
    without_the_sixth = "500006.5,500012.8,5999990,6000000 [EPSG:32633]"
    settings = {"INPUT": [str(folder / "a.tif")], "MODEL": str(STORED / "format-1" / "model.onnx")}
    processing.run("bathyscope:detect", {**settings, "EXTENT": without_the_sixth, "OUTPUT": str(result)})
    assert layer.commitChanges()
    layer.reload()
    assert [feature.id() for feature in layer.getFeatures()] == [1, 2, 3, 4, 5, 7]
    assert layer.getFeature(7)["note"] == "unsaved"
    assert layer.getFeature(7).geometry().centroid().distance(place) < 0.01
    assert {feature["source"] for feature in coverage.getFeatures()} == {"a.tif"}
