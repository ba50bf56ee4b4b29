"""Side-scan recordings. Those in a format that is not read are listed too, so that the user is told what to do."""

from pathlib import Path

from bathyscope.core.progress import Progress
from bathyscope.sources.source import Reading, Sensor, Source


def _open(path: Path, reading: Reading) -> Source:
    from bathyscope.sources.sonar.source import SideScan

    return SideScan(path, reading)


def _prepare(path: Path, reading: Reading, progress: Progress) -> None:
    from bathyscope.sources.sonar.source import request_for

    request_for(path, reading).prepare(progress)


def _is_recording(path: Path) -> bool:
    from bathyscope.sources.sonar.recording import is_recording

    return is_recording(path)


SIDE_SCAN = Sensor(
    (".dat", ".sl2", ".sl3", ".jsf", ".xtf", ".sdf", ".rsd", ".slg", ".son"), _open, _is_recording, _prepare, "sonar"
)
