"""BAG files, which always hold depths. Any other raster is read so where `Reading.terrain` asks for it."""

from bathyscope.sources.source import Sensor
from bathyscope.sources.terrain.source import Terrain

BAG = Sensor((".bag",), Terrain, kind="terrain")
