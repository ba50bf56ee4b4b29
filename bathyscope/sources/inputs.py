"""From the paths that a user gives to the list of inputs."""

import os
from collections.abc import Iterable
from pathlib import Path

from bathyscope.core.messages import get_logger
from bathyscope.errors import ImageryError
from bathyscope.sources.sensors import UNREAD_ENDINGS, sensors_by_ending
from bathyscope.sources.sensors.sidescan import SIDE_SCAN

log = get_logger(__name__)

HIDDEN_FOLDERS = (".", "__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found")


def _walk(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files below a folder, except the hidden ones, and the folders that cannot be read."""
    files: list[Path] = []
    errors: list[OSError] = []
    visited = {folder.resolve()}  # a link may lead back up
    for parent, folders, names in folder.walk(on_error=errors.append, follow_symlinks=True):
        files += [parent / name for name in names if not name.startswith(".")]
        shown = [name for name in sorted(folders) if not name.startswith(HIDDEN_FOLDERS)]
        targets = {(parent / name).resolve(): name for name in reversed(shown)}
        folders[:] = [name for target, name in targets.items() if target not in visited]
        visited.update(targets)
    files.sort(key=lambda file: file.parts)  # Windows would sort the paths themselves without regard to case
    return files, sorted(Path(error.filename) for error in errors)


def files_in(folder: Path) -> list[Path]:
    """Every file below a folder, in order, except the hidden ones."""
    files, unreadable = _walk(folder)
    if unreadable:
        raise ImageryError(t"The folder {unreadable[0]} cannot be read. Check its rights.")
    return files


def _is_imagery(file: Path) -> bool:
    sensor = sensors_by_ending().get(file.suffix.lower())
    return sensor is not None and sensor.recognises(file)


def _without_own_pictures(images: list[Path]) -> list[Path]:
    """Earlier searches leave these beside their results: what they fetched of a web layer, and 0.2.0's sonar lines."""
    fetched = {
        image.parent for image in images if image.name == "web.vrt" and image.parent.parent.name.endswith("_imagery")
    }
    drawn = tuple(f".{image.stem}.xtf.tif" for image in images if image.suffix.lower() == ".xtf")
    return [image for image in images if image.parent not in fetched and not image.name.endswith(drawn)]


def _without_screenshots(files: list[Path], folder: Path) -> list[Path]:
    """A Humminbird saves pictures of its screen in SNAPSHOT, beside RECORD. It is searched only if it is given."""
    parents = {file.parent for file in files} - {folder}
    screens = {one for one in parents if one.name == "SNAPSHOT" and one.with_name("RECORD").is_dir()}
    for one in sorted(screens):
        log.info(t"{one} is left out: it holds pictures of the sonar's screen.")
    return [file for file in files if file.parent not in screens]


def _images_in(folder: Path) -> list[Path]:
    """What cannot be read is listed too, so that it is named as not searched."""
    files, unreadable = _walk(folder)
    files = _without_screenshots(files, folder)
    images = _without_own_pictures([file for file in files if _is_imagery(file)])
    readable = {image.with_suffix("") for image in images}  # cameras save a raw file beside each JPEG
    unread = [file for file in files if file.suffix.lower() in UNREAD_ENDINGS and file.with_suffix("") not in readable]
    if not (images or unread or unreadable):
        endings = ", ".join(sorted(sensors_by_ending()))
        raise ImageryError(t"{folder} holds no images. Looked for {endings}.")
    return images + unread + unreadable


def list_images(inputs: Iterable[str | Path]) -> list[Path]:
    images: list[Path] = []
    for path in map(Path, inputs):
        if not path.exists():
            raise ImageryError(t"{path} does not exist.")
        images += _images_in(path) if path.is_dir() else [path]
    return list({image.resolve(): image for image in images}.values())


def list_recordings(inputs: Iterable[str | Path]) -> list[Path]:
    """The files that are given, and the side-scan recordings in the folders that are."""
    recordings: list[Path] = []
    for path in map(Path, inputs):
        if not path.is_dir():
            recordings.append(path)
            continue
        files = [
            file for file in _without_screenshots(files_in(path), path) if file.suffix.lower() in SIDE_SCAN.endings
        ]
        found = [*filter(_is_imagery, files)]
        if not found:
            raise ImageryError(t"{path} holds no side-scan recordings. Looked for DAT, SL2, SL3, JSF and XTF files.")
        recordings += found
    return list({path.resolve(): path for path in recordings}.values())


def short_names(images: list[Path]) -> list[str]:
    """Each path below the folder that they all share. A byte that is not UTF-8 is written as \\xe9."""
    paths = [Path(os.path.abspath(image)) for image in images]
    if len({path.anchor for path in paths}) == 1:
        root = os.path.commonpath([path.parent for path in paths])
        paths = [path.relative_to(root) for path in paths]
    return [os.fsencode(path.as_posix()).decode(errors="backslashreplace") for path in paths]
