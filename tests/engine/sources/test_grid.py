import cv2
import numpy as np
import pytest
import shapely
from kit import write_raster

from bathyscope.search.tiling import Tiling, cross
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster
from bathyscope.sources.source import Reading


@pytest.mark.parametrize("scale", [0.13, 0.5, 1, 1.7])
@pytest.mark.parametrize("tiled", [False, True])
def test_resampling_moves_nothing(scale, tiled):
    y, x = np.indices((1100, 1300)) + 0.5
    blob = (250 * np.exp(-((x - 513.3) ** 2 + (y - 700.8) ** 2) / 2000) + 1).astype(np.uint8)
    with gdal_settings(), Raster(write_raster("blob.tif", blob, tiled=tiled), Reading(1)) as raster:
        grid = Grid(raster, (scale, scale))
        moments = cv2.moments(grid.whole().values[..., 0] - np.float32(1))
    assert (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) * grid.step == pytest.approx(
        (513.3, 700.8), abs=0.15
    )


def test_a_very_wide_striped_raster_is_read_once_for_each_swath(monkeypatch):
    monkeypatch.setattr("bathyscope.sources.grid.ROW_OF_STRIPS_BYTES", 5000)
    image, read, areas = np.random.default_rng(0).integers(1, 255, (300, 15_000), np.uint8), Raster.read, []
    monkeypatch.setattr(Raster, "read", lambda self, rect: areas.append(shapely.box(*rect).area) or read(self, rect))
    with gdal_settings(), Raster(write_raster("wide.tif", image), Reading(1)) as raster:
        grid, tiling = Grid(raster), Tiling((128, 128), 0.2)
        for x0, y0, x1, y1 in cross(tiling.spans(15_000, 0), tiling.spans(300, 1), grid.swath_px)[0].tolist():
            assert (grid.read((x0, y0, x1, y1)).values[..., 0] == image[y0:y1, x0:x1]).all()
        assert sum(areas) == 300 * (15_000 + 2 * 4096)
        assert (grid.whole().values[..., 0] == image).all()
