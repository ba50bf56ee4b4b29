"""The mosaic and the track on which the contacts of side-scan recordings are shown."""

from pathlib import Path

from pyproj import CRS

from bathyscope.core.messages import get_logger
from bathyscope.core.progress import Progress
from bathyscope.search.plan import Plan
from bathyscope.sources.sensors.sidescan import SIDE_SCAN
from bathyscope.vector.layer import Layer

log = get_logger(__name__)


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in SIDE_SCAN.endings


def mosaic_file(result: Path) -> Path:
    return result.with_suffix(".mosaic.tif")


def draw_overview(plans: list[Plan], mosaic_path: Path, crs: CRS | None, progress: Progress) -> Layer:
    """Write the mosaic of these recordings as they were searched, unless they lie too far apart. Gives their track."""
    from bathyscope.sources.sonar.mosaic import COARSEST_M, Mosaic, track_layer
    from bathyscope.sources.sonar.source import request_for

    swaths = [request_for(plan.path, plan.tile_sets[0].reading).open() for plan in plans]
    mosaic = Mosaic(swaths)
    if mosaic.finest_pixel_m > COARSEST_M:
        log.warning(t"The recordings lie too far apart for one mosaic. Make one of each place with the mosaic tool.")
    else:
        mosaic.write(mosaic_path, mosaic.natural_pixel_m, progress=progress)
    return track_layer(swaths, [plan.name for plan in plans], crs)
