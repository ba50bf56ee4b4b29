from pathlib import Path

import numpy as np
from affine import Affine
from kit import NORTH, WEST, faultless, painted, write_raster

from bathyscope import api
from bathyscope.core.pictures import save
from bathyscope.generate.synthesis.lake import lake_with_discs

FINE = Affine(0.05, 0, WEST, 0, -0.05, NORTH)


def test_stress_and_the_grade_follow_the_degradation():
    write_raster("lake.tif", lake_with_discs((900, 600), 0 + 1, seed=9)[0][:, 200:], transform=FINE)
    write_raster("bare.tif", np.full((200, 200, 3), 90, np.uint8), transform=FINE)
    api.synthesize("lake.tif", picture="disc", count=24, chip=256, output="set")
    figures = api.stress("set", model="bottom-disc", empty="bare.tif", report="s.html")
    recall = [level["recall"] for level in figures["levels"].values()]
    assert recall[0] > 0.85 and recall[-1] < recall[0] - 0.3
    assert figures["levels"]["severe"]["visibility"]["clear"] == 0 < figures["levels"]["native"]["visibility"]["clear"]
    assert (figures["false_alarms"]["total"], figures["false_alarms"]["per_km2"]) == (0, 0)


def test_degraded_copies_keep_the_bands_of_the_card():
    image = np.dstack([painted((128, 128), [])] * 2 + [painted((128, 128), [(20, 20, 90, 80)])])
    save(Path("set/a.png"), image)
    Path("set/a.csv").write_text("image,xmin,ymin,xmax,ymax,label\na.png,20,20,90,80,shape")
    levels = api.stress("set", model=faultless(bands="3"))["levels"]
    assert levels["native"]["f1"] == 1 and levels["mild"]["tp"] > 0
