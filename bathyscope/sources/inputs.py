"""From the paths that a user gives to the list of images."""

import os
from collections.abc import Iterable
from pathlib import Path

from bathyscope.core.messages import get_logger
from bathyscope.errors import ImageryError

log = get_logger(__name__)

IMAGE_ENDINGS = {".tif", ".tiff", ".jpg", ".jpeg", ".png", ".bmp", ".webp", ".jp2", ".j2k", ".img", ".gif"}
SEARCH_ENDINGS = IMAGE_ENDINGS | {".vrt", ".mbtiles", ".xtf"}
UNREAD_ENDINGS = {".heic", ".heif", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".ecw", ".sid", ".jsf", ".sl2", ".sl3"}


def files_in(folder: Path) -> list[Path]:
    """Every file below a folder, in order, except the hidden ones."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)


def _holds_tiles(geopackage: Path) -> bool:
    import rasterio

    try:
        with rasterio.open(geopackage):
            return True
    except rasterio.RasterioIOError:
        return False


def list_images(inputs: Iterable[str]) -> list[Path]:
    images: list[Path] = []
    for path in map(Path, inputs):
        if not path.exists():
            raise ImageryError(t"{path} does not exist.")
        if not path.is_dir():
            images.append(path)
            continue
        files = files_in(path)
        found = [
            file
            for file in files
            if file.suffix.lower() in SEARCH_ENDINGS or (file.suffix.lower() == ".gpkg" and _holds_tiles(file))
        ]
        if unread := [file for file in files if file.suffix.lower() in UNREAD_ENDINGS]:
            log.warning(
                t"{len(unread)} files such as {unread[0]} are in a format that is not read. They are not searched."
            )
        if not found:
            raise ImageryError(t"{path} holds no images. Looked for {', '.join(sorted(SEARCH_ENDINGS))}.")
        images += found
    return list({image.resolve(): image for image in images}.values())


def short_names(images: list[Path]) -> list[str]:
    """Each path below the folder that they all share."""
    paths = [Path(os.path.abspath(image)) for image in images]
    if len({path.anchor for path in paths}) > 1:
        return [path.as_posix() for path in paths]
    root = os.path.commonpath([path.parent for path in paths])
    return [path.relative_to(root).as_posix() for path in paths]
