"""`mosaic`: side-scan recordings as one picture on the map, with their track."""

from pathlib import Path

from bathyscope.core.conventions import LAYER_MARK
from bathyscope.core.files import staged
from bathyscope.core.messages import joined, plural
from bathyscope.core.progress import Progress, part_of
from bathyscope.errors import BathyscopeError, ImageryError, IncompleteError, LimitError
from bathyscope.jobs.sonar import MosaicResult, MosaicSettings
from bathyscope.sources.inputs import list_recordings, short_names
from bathyscope.sources.sonar.mosaic import Mosaic, track_layer
from bathyscope.sources.sonar.swath import DrawingRequest, Swath
from bathyscope.sources.source import SonarReading
from bathyscope.vector.files import write_layer


def _draw_each(requests: list[DrawingRequest], progress: Progress) -> tuple[list[Swath], list[BathyscopeError]]:
    """A recording that cannot be drawn does not hold up the others."""
    swaths, failures = [], list[BathyscopeError]()
    for index, request in enumerate(requests):
        try:
            swaths.append(request.prepare(part_of(progress, index, len(requests))))
        except (ImageryError, LimitError) as error:
            failures.append(error)
    if not swaths:
        raise failures[0]
    return swaths, failures


def run(settings: MosaicSettings, progress: Progress) -> MosaicResult:
    output = Path(settings.output)
    track_file = output.with_suffix(".track.gpkg")
    recordings = list_recordings(settings.input)
    with staged(output, settings.overwrite, inputs=recordings, side_files=[track_file]) as draft:
        requests = [DrawingRequest(path, settings.crs, SonarReading.of(settings), settings.gsd) for path in recordings]
        swaths, failures = _draw_each(requests, part_of(progress, 0, 2))
        mosaic = Mosaic(swaths)
        pixel_m = settings.gsd or mosaic.natural_pixel_m
        mosaic.write(draft, pixel_m, settings.palette, part_of(progress, 1, 2))
        track = track_layer(swaths, short_names([swath.path for swath in swaths]), mosaic.crs)
        write_layer(draft.with_name(track_file.name), track, "track", "LineString")
    count, km = len(swaths), track["length_m"].sum() / 1000
    result: MosaicResult = {
        "message": plural(
            count,
            t"{count:,} recording with {km:.3g} km of track, at {pixel_m:.3g} m a pixel. Written to {output}",
            t"{count:,} recordings with {km:.3g} km of track, at {pixel_m:.3g} m a pixel. Written to {output}",
        ),
        "output": settings.output,
        "track": f"{track_file}{LAYER_MARK}track",
        "gsd_m": pixel_m,
        "failed": [str(error) for error in failures],
    }
    if failures:
        listed = joined((t"{error}" for error in failures), "\n")
        raise IncompleteError(t"Not drawn: {len(failures)} of {len(recordings)} recordings.\n{listed}", result)
    return result
