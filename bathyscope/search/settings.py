"""The model, the way of reading and the areas that a job's settings name."""

from typing import Any

import numpy as np
import shapely

from bathyscope.core.geodesy import parse_crs
from bathyscope.errors import SettingsError
from bathyscope.inference.model import Model
from bathyscope.jobs.common import ReadingSettings
from bathyscope.sources.raster import Reading
from bathyscope.vector.files import read_layer
from bathyscope.vector.layer import Layer


def load_model(settings: Any) -> Model:
    return Model(settings.model, settings.layout, settings.classes, settings.normalize)


def reading_for(settings: ReadingSettings, channels: int) -> Reading:
    if settings.crs:
        parse_crs(settings.crs)
    return Reading(channels, settings.bands, settings.crs, settings.image_gsd)


def read_mask(settings: Any) -> Layer | None:
    return read_layer(settings.mask, settings.table_crs) if settings.mask else None


def read_extent(settings: Any) -> Layer | None:
    if not (extent := settings.extent):
        return None
    if not (extent[0] < extent[2] and extent[1] < extent[3]):
        raise SettingsError(t"--extent is xmin,ymin,xmax,ymax, and this one has no area.")
    return Layer(
        np.array([shapely.box(*extent)]), {}, settings.extent_crs and parse_crs(settings.extent_crs), "the extent"
    )
