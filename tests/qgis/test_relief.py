from pathlib import Path

import pytest
from osgeo import gdal
from qgis import processing
from qgis.core import QgsMapRendererSequentialJob, QgsMapSettings, QgsRasterLayer
from qgis.PyQt.QtCore import QSize


def brightness(layer):
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setExtent(layer.extent())
    settings.setOutputSize(QSize(400, 400))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage()
    return [image.pixelColor(x, y).red() for x in range(5, 400, 10) for y in range(5, 400, 10)]


def test_a_grid_is_shaded_alike_whatever_its_sign_and_unit(project, tmp_path):
    made = processing.run(
        "bathyscope:simulate", {"SENSOR": 2, "COUNT": 1, "SIZE": 256, "OUTPUT": str(tmp_path / "set")}
    )
    heights, depths = next(Path(made["OUTPUT"]).glob("images/*.tif")), tmp_path / "depths.tif"
    gdal.Translate(str(depths), str(heights), options="-ot Float32 -scale 0 1 0 -1 -a_scale 1")
    pictures = []
    for grid, more in ((heights, {}), (depths, {"VERTICAL": 1})):
        given = {"INPUT": str(grid), "MODEL": "bathy-wreck", "OUTPUT": str(tmp_path / f"{grid.stem}.gpkg"), **more}
        for _ in range(2):
            processing.runAndLoadResults("bathyscope:detect", dict(given))
        (relief,) = (layer for layer in project.mapLayers().values() if isinstance(layer, QgsRasterLayer))
        assert relief.renderer().type() == "hillshade"
        pictures.append(brightness(relief))
        project.clear()
    assert max(pictures[0]) - min(pictures[0]) > 80
    assert pictures[1] == pytest.approx(pictures[0], abs=12)  # whole centimetres are resampled as whole numbers
