"""The model, the way of reading and the areas that a job's settings name."""

import numpy as np
import shapely

from bathyscope.candidates.layer import Layer
from bathyscope.candidates.vectors import read_layer
from bathyscope.detectors.model import Model
from bathyscope.errors import SettingsError
from bathyscope.geodesy import parse_crs
from bathyscope.imagery.raster import Reading
from bathyscope.jobs.spec import Settings


def load_model(settings: Settings) -> Model:
    return Model(settings.model, settings.layout, settings.classes, settings.normalize)


def reading_for(settings: Settings, channels: int) -> Reading:
    if settings.crs:
        parse_crs(settings.crs)
    return Reading(channels, settings.bands, settings.crs, settings.image_gsd)


def read_mask(settings: Settings) -> Layer | None:
    return read_layer(settings.mask, settings.table_crs) if settings.mask else None


def read_extent(settings: Settings) -> Layer | None:
    if not (extent := settings.extent):
        return None
    if not (extent[0] < extent[2] and extent[1] < extent[3]):
        raise SettingsError("--extent is xmin,ymin,xmax,ymax, and this one has no area.")
    return Layer(
        np.array([shapely.box(*extent)]), {}, settings.extent_crs and parse_crs(settings.extent_crs), "the extent"
    )
