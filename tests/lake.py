"""A small lake bed with discs, which the shipped model must find however the imagery is stored."""

import numpy as np
import pytest
from affine import Affine
from kit import NORTH, UTM, WEST, detect
from pyproj import Transformer

from bathyscope.core.geodesy import lengths, offsets_m
from bathyscope.generate.synthesis.lake import lake_with_discs
from bathyscope.results.fields import lonlat

LAKE, _, DISCS = lake_with_discs((600, 500), 6, seed=1)
FINE = Affine(0.05, 0, WEST, 0, -0.05, NORTH)


def finds_the_discs(raster, crs=UTM, transform=FINE, model="bottom-disc", **options):
    truth = np.column_stack(Transformer.from_crs(crs, 4326, always_xy=True).transform(*(transform @ DISCS.T)))
    stored = detect(raster, model, **options)
    found = stored.candidates
    assert len(found) == len(truth)
    assert lengths(offsets_m(truth[:, None], lonlat(found))).min(axis=1).max() < 0.05
    assert found["length_m"] == pytest.approx(1.2, abs=0.15)
    return stored
