"""Maps and photos that GDAL reads."""

from pathlib import Path

from rasterio.errors import RasterioIOError

from bathyscope.sources.gdal import open_dataset
from bathyscope.sources.raster import IMAGE_ENDINGS, Raster
from bathyscope.sources.source import Sensor


def _holds_tiles(geopackage: Path) -> bool:
    try:
        with open_dataset(geopackage):
            return True
    except RasterioIOError:
        return False


RASTERS = Sensor((*IMAGE_ENDINGS, ".vrt", ".mbtiles"), Raster)
GEOPACKAGES = Sensor((".gpkg",), Raster, _holds_tiles)
