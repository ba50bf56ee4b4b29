"""Open a local file with GDAL, whatever its name holds."""

import os
import warnings
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote, unquote_to_bytes

import rasterio
from rasterio.errors import NodataShadowWarning, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)
warnings.filterwarnings("ignore", category=NodataShadowWarning)


def gdal_settings(threads: int = 1) -> rasterio.Env:
    return rasterio.Env(
        GDAL_NUM_THREADS=threads,  # the blocks of a GeoTIFF's window are decoded side by side
        GDAL_CACHEMAX=96 * 2**20,
        GDAL_ERROR_ON_LIBJPEG_WARNING=True,  # a cut-off JPEG would otherwise read as grey
        GDAL_PNG_WHOLE_IMAGE_OPTIM=False,  # that path does not notice a cut-off file
        GDAL_READDIR_LIMIT_ON_OPEN=200,  # listing a large folder for each photo in it is quadratic
    )


def _open_quoted(name: str, mode: str = "rb") -> IO[Any]:
    return Path(os.fsdecode(unquote_to_bytes(name))).open(mode)


def open_dataset(path: Path) -> DatasetReader:
    """GDAL takes only UTF-8 names, so Python opens the others for it. An absolute `Path` is never read as a URL."""
    path = path.absolute()
    try:
        str(path).encode()
    except UnicodeEncodeError:
        return rasterio.open(quote(os.fsencode(path)), opener=_open_quoted)
    return rasterio.open(path)


def files_behind(dataset: DatasetReader) -> list[Path]:
    """The dataset's own files, such as a world file, and those of a VRT's sources at any depth."""
    found = dict.fromkeys(map(Path, dataset.files))
    waiting = list(found)[1:] if dataset.driver == "VRT" else []
    while waiting:
        if (member := waiting.pop()).suffix.lower() != ".vrt":
            continue
        try:
            with open_dataset(member) as inner:
                new = [path for path in map(Path, inner.files) if path not in found]
        except RasterioError:
            continue  # reading its pixels will name the fault
        found |= dict.fromkeys(new)
        waiting += new
    return [path for path in found if path.exists()]
