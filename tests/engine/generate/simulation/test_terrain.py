from pathlib import Path

import numpy as np
import pytest
import shapely
from affine import Affine
from kit import NORTH, WEST, write_raster

from bathyscope import api
from bathyscope.datasets.reading import read_datasets
from bathyscope.generate.simulation import terrain
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.training.framing import choose_framing
from bathyscope.training.recipe import FramingChoices


@pytest.mark.parametrize("real", [False, True])
def test_grids_are_seeded_and_train_a_model_for_terrain(real):
    bed = np.random.default_rng(0).normal(-9, 0.02, (200, 200)).astype(np.float32)
    write_raster("bed.tif", bed, transform=Affine(2, 0, WEST, 0, -2, NORTH))
    for output, seed in (("a", 1), ("b", 1), ("c", 2)):
        api.simulate(sensor="terrain", count=2, size=192, seed=seed, output=output, background=["bed.tif"] * real)
    a, b, c = ([path.read_bytes() for path in sorted(Path(name).glob("*/0*"))] for name in "abc")
    assert a == b != c
    assert choose_framing(read_datasets(["a"]), FramingChoices()).imagery == "terrain"


def test_what_stands_on_a_bare_bed_is_labelled(monkeypatch):
    monkeypatch.setattr(terrain, "furnish", lambda ground, share: None)
    monkeypatch.setattr(terrain, "survey", lambda ground, has_lines: False)
    api.simulate(sensor="terrain", count=4, size=256, output="set")
    for sample in read_datasets(["set"]).samples:
        with open_source(sample.path, Reading(1, terrain=True)) as source:
            heights = source.heights((0, 0, 256, 256)).metres
        rise = (heights - np.median(heights)).clip(0)
        labels = shapely.union_all([*shapely.polygons(sample.corners), *shapely.box(*sample.ignored.T)])
        inside = shapely.intersects_xy(labels, *np.indices(rise.shape)[::-1] + 0.5)
        assert rise[inside].sum() >= 0.75 * rise.sum()
