"""Photos decoded whole by libjpeg-turbo, in a third of the time that GDAL's wheels take."""

from pathlib import Path

import numpy as np
import simplejpeg
from rasterio.io import DatasetReader

from bathyscope.core.boxes import Array

MOST_PIXELS = 7e7
COLOURS = {"YCbCr": "RGB", "Gray": "GRAY"}


def decoded(path: Path, dataset: DatasetReader) -> Array | None:
    """As (band, row, column). None leaves the file to GDAL, which reads the unusual and names what is damaged."""
    if dataset.driver != "JPEG" or dataset.width * dataset.height > MOST_PIXELS or dataset.dtypes[0] != "uint8":
        return None
    try:
        data = path.read_bytes()
        colours = COLOURS[simplejpeg.decode_jpeg_header(data)[2]]
        return np.asarray(simplejpeg.decode_jpeg(data, colours, strict=True)).transpose(2, 0, 1)
    except OSError, ValueError, KeyError:
        return None
