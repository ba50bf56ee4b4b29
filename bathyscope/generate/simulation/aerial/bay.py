"""One clear bay with a few wrecks, for the demo."""

from dataclasses import replace

import numpy as np

from bathyscope.generate.simulation.aerial import afloat
from bathyscope.generate.simulation.aerial.canvas import Water
from bathyscope.generate.simulation.aerial.ground import generated_ground
from bathyscope.generate.simulation.aerial.optics import photographed, through_water
from bathyscope.generate.simulation.aerial.scenes import lay_wreck
from bathyscope.generate.simulation.frames import Frame
from bathyscope.generate.simulation.wrecks import wreck

SIDE_PX, GSD_M = 640, 0.4
GROUND_SEED = 27  # has the shore in the north-west
LAGOON = Water(*np.array([(0.08, 0.37, 0.46), (3.2, 1, 0.95)], np.float32).reshape(2, 3, 1, 1))
# x, y, length and state of each wreck; x, y, heading and length of each boat. In pixels and degrees.
WRECKS = ((150, 400, 85, "decked"), (520, 250, 65, "open"), (290, 530, 75, "open"), (480, 450, 90, "decked"))
BOATS = ((290, 300, 30, 34), (400, 230, 40, 28), (350, 350, 25, 40))


def bay() -> Frame:
    rng = np.random.default_rng(GROUND_SEED)
    ground = replace(generated_ground((SIDE_PX, SIDE_PX), "rock", True, rng, None), water=LAGOON)
    ground.depth[:] *= 0.7
    afloat.village(ground, GSD_M, rng)
    wrecks = []
    for number, (x, y, length_px, state) in enumerate(WRECKS):
        own = np.random.default_rng(number)
        wrecks += lay_wreck(ground, wreck(length_px, own, state=state), np.array([x, y]), own, faintest=2)
    picture = through_water(ground, rng)
    for x, y, heading_deg, length_px in BOATS:
        afloat.stamp(picture, ground, afloat.boat(rng, False), np.array([x, y]), heading_deg, length_px)
    return Frame(photographed(picture, rng), wrecks)
