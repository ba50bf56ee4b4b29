"""The shapes of wrecks, from dinghies to ships: whole, capsized, skeletal, collapsed, broken and part buried."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.noise import fractal, log_uniform, noise
from bathyscope.generate.simulation.shapes import Shape, add_bar

LENGTH_PX, MARGIN_PX = 200, 26  # drawn at this size with the bow along +x, then scaled


@dataclass(frozen=True)
class _Hull:
    """A hull while it is drawn. `height` and `members` are changed in place."""

    beam: float
    depth: float
    along: Array  # 0 at the stern and 1 at the bow
    across: Array  # in beams from the keel
    outward: Array  # 0 at the keel and 1 at the side
    inside: Array
    rim: Array
    height: Array
    members: Array

    def point(self, along: float, across: float) -> Array:
        return np.array([MARGIN_PX + along * LENGTH_PX, len(self.height) / 2 + across * self.beam])

    def add_block(self, along: float, length: float, across: float, width: float, rise: float, edged: bool) -> None:
        """A house, or a hatch where `rise` is negative. The rise is in depths of the hull."""
        x0, y0 = self.point(along, across - width / 2).clip(0).astype(int).tolist()
        x1, y1 = self.point(along + length, across + width / 2).clip(0).astype(int).tolist()
        self.height[y0 : y1 + 1, x0 : x1 + 1] += rise * self.depth
        if edged:
            cv2.rectangle(self.members, (x0, y0), (x1, y1), 1.0)

    def add_spar(self, start: Array, end: Array, rise: float, thickness_px: int = 1) -> None:
        """It rests on whatever is under its start."""
        ends = start.astype(int).tolist(), end.astype(int).tolist()
        x, y = np.clip(ends[0], 0, np.array(self.height.shape[::-1]) - 1)
        cv2.line(self.height, *ends, max(float(self.height[y, x]), 0) + rise * self.depth, thickness_px)
        cv2.line(self.members, *ends, 1.0, thickness_px)


def _bare_hull(rng: Generator) -> _Hull:
    barge = rng.random() < 0.1
    beam = LENGTH_PX / (log_uniform(2.2, 5, rng) if barge else log_uniform(2.5, 10, rng))
    y, x = np.indices((int(beam) + 2 * MARGIN_PX, LENGTH_PX + 2 * MARGIN_PX), np.float32)
    along, across = (x - MARGIN_PX) / LENGTH_PX, (y - len(y) / 2) / beam
    bow, stern = rng.uniform(0.15, 0.55), rng.uniform(0.06, 0.35)
    stem, transom = (rng.uniform(0.75, 1), 0.95) if barge else (0.03, float(rng.choice((0.1, 0.5, 0.8))))
    breadth = 1 - (1 - stem) * ((along[:1] - 1 + bow) / bow).clip(0, 1) ** rng.uniform(1.6, 3.2)
    breadth *= 1 - (1 - transom) * ((stern - along[:1]) / stern).clip(0, 1) ** 2.5
    outward = np.where((along >= 0) & (along <= 1), 2 * np.abs(across) / breadth, 9).astype(np.float32)
    inside = outward <= 1
    rim = inside & (cv2.erode(inside.astype(np.uint8), None, iterations=int(rng.integers(1, 4))) == 0)
    depth = beam * log_uniform(0.1, 0.9, rng)
    return _Hull(beam, depth, along, across, outward, inside, rim, np.zeros_like(x), np.zeros_like(x))


def _framing(hull: _Hull, rng: Generator) -> Array:
    """Where there are ribs or deck beams, and stringers."""
    curve = rng.normal(0, 0.015) * hull.outward.clip(0, 1) ** 2
    count = log_uniform(6, 45, rng)
    ribs = ((hull.along + curve) * count + rng.random()) % 1 < min(0.45, rng.uniform(1, 3.5) * count / LENGTH_PX)
    ribs &= noise(ribs.shape, (30, 14), rng) > rng.uniform(-1.8, 0.4)
    if rng.random() < 0.2:  # planks that follow the side
        ribs |= (hull.outward * rng.uniform(2, 6)) % 1 < 0.3
    for at in rng.choice((0, 0.15, 0.28), rng.integers(0, 3)):
        ribs |= np.abs(np.abs(hull.across) - at) * hull.beam < 0.9
    return np.asarray(ribs & hull.inside)


def _fit_out(hull: _Hull, rng: Generator) -> None:
    """Hatches, deckhouses, machinery and masts."""
    pitch, width = rng.uniform(0.08, 0.3), rng.uniform(0.25, 0.75)
    for at in np.arange(rng.uniform(0.06, 0.25), 0.8, pitch):
        if rng.random() < 0.65:
            length = pitch * rng.uniform(0.3, 0.85)
            hull.add_block(at - 0.008, length + 0.016, 0, width + 0.08, 0.15, edged=True)
            hull.add_block(at, length, 0, width, -rng.uniform(0.4, 1), edged=False)
    for _ in range(rng.integers(0, 3)):
        at, length, width = rng.uniform((0.05, 0.08, 0.4), (0.6, 0.3, 0.85))
        for tier in range(rng.integers(1, 4)):
            hull.add_block(at + 0.02 * tier, length * 0.6**tier, 0, width * 0.75**tier, rng.uniform(0.2, 0.55), True)
    for _ in range(rng.integers(0, 40)):
        at, length, across, width, rise = rng.uniform((0.02, 0.005, -0.4, 0.03, -0.2), (0.92, 0.04, 0.4, 0.25, 0.35))
        hull.add_block(at, length, across, width, rise, edged=rng.random() < 0.3)
    for _ in range(rng.integers(0, 4)):
        mast = rng.uniform(0.3, 1.8) * hull.beam / hull.depth
        hull.add_block(rng.uniform(0.15, 0.85), rng.uniform(0.005, 0.025), 0, 0.07, mast, edged=False)


def _decked(hull: _Hull, rng: Generator) -> None:
    frames, showing = _framing(hull, rng), rng.random() ** 2
    hull.height[:] = hull.depth * (1 + 0.15 * hull.rim + 0.15 * showing * frames + 1.2 * (hull.along - 0.45) ** 2)
    _fit_out(hull, rng)
    rotten = (fractal(frames.shape, 22, rng) > rng.uniform(0, 2.5)) & ~hull.rim
    hull.height[rotten & ~frames] *= 0.3
    hull.members[:] += hull.rim + frames * np.where(rotten, 1, showing)


def _open(hull: _Hull, rng: Generator) -> None:
    frames = _framing(hull, rng) * rng.uniform(0, 1)
    floor = 0.1 + 0.4 * hull.outward.clip(0, 1) ** 3
    hull.height[:] = hull.depth * np.maximum(np.maximum(hull.rim, frames), floor)
    hull.height[(hull.along > rng.uniform(0.65, 1.1)) | (hull.along < rng.uniform(-0.2, 0.2))] = hull.depth
    for at in rng.uniform(0.1, 0.8, rng.integers(0, 5)):  # thwarts and bulkheads
        hull.add_block(at, rng.uniform(0.005, 0.03), 0, 1, 0.6, edged=True)
    if rng.random() < 0.35:
        _fit_out(hull, rng)
    hull.members[:] += hull.rim + frames


def _skeleton(hull: _Hull, rng: Generator) -> None:
    frames = _framing(hull, rng)
    rim = hull.rim & (noise(frames.shape, 30, rng) > rng.uniform(-2, -0.2))
    planking = noise(frames.shape, 20, rng) > rng.uniform(-0.3, 1.5)
    hull.height[:] = hull.depth * rng.uniform(0.12, 0.5) * np.maximum(np.maximum(rim, 0.7 * frames), 0.25 * planking)
    hull.members[:] = rim | frames


def _capsized(hull: _Hull, rng: Generator) -> None:
    keel, frames = np.abs(hull.across) < 0.025, _framing(hull, rng)
    bilge = (1 - hull.outward**2).clip(0) ** rng.uniform(0.25, 0.6)
    hull.height[:] = hull.depth * (1.3 * bilge + 0.15 * keel + 0.04 * frames)
    hull.members[:] = keel + rng.uniform(0, 0.4) * frames


def _collapsed(hull: _Hull, rng: Generator) -> None:
    """A low field of plates and beams. The boilers and the ends stand longest."""
    _skeleton(hull, rng)
    hull.height[:] += hull.depth * rng.uniform(0.05, 0.3) * (0.5 + fractal(hull.rim.shape, 14, rng)).clip(0)
    for _ in range(rng.integers(10, 50)):
        at, length, across, width, rise = rng.uniform((0, 0.01, -0.45, 0.05, 0), (0.92, 0.09, 0.45, 0.4, 0.25))
        hull.add_block(at, length, across, width, rise, edged=rng.random() < 0.4)
    for _ in range(rng.integers(20, 70)):
        start = hull.point(rng.random(), rng.uniform(-0.5, 0.5))
        hull.add_spar(start, start + rng.normal(0, (16, 4) if rng.random() < 0.6 else (3, 9)), 0.08)
    for _ in range(rng.integers(0, 3)):
        boiler = hull.point(rng.uniform(0.2, 0.6), rng.normal(0, 0.15))
        add_bar(hull.height, boiler, boiler + rng.normal((9, 0), 3), hull.beam * rng.uniform(0.08, 0.16))
    ends = (hull.along > rng.uniform(0.78, 1.1)) | (hull.along < rng.uniform(-0.1, 0.15))
    hull.height[ends] += hull.depth * rng.uniform(0.3, 0.9)


STATES: dict[str, tuple[float, Callable[[_Hull, Generator], None]]] = {  # how common each is, and how it is drawn
    "decked": (0.46, _decked),
    "open": (0.22, _open),
    "skeleton": (0.13, _skeleton),
    "capsized": (0.07, _capsized),
    "collapsed": (0.12, _collapsed),
}


def _settle(hull: _Hull, rng: Generator) -> None:
    """It lists, corrodes, and may sink into the bed at one end, at one side or amidships."""
    height, size = hull.height, hull.height.shape
    standing = hull.inside & (height != 0)
    height += min(0.3 * hull.beam, hull.depth) * rng.normal() * hull.across
    height += log_uniform(0.01, 0.15, rng) * hull.depth * fractal(size, 8, rng, 2)
    np.maximum(height, 0.04 * hull.depth, out=height)
    if rng.random() < 0.25:
        amidships = (1.5 - 4 * np.abs(hull.along - 0.5)).clip(0)
        slope = (hull.along, 1 - hull.along, 0.5 + hull.across, amidships)[rng.integers(4)]
        height -= np.median(height[standing]) * (rng.uniform(0.3, 1.1) * slope + 0.15 * noise(size, 40, rng))
    height[:] = height.clip(0) * standing


def _scatter_debris(hull: _Hull, rng: Generator) -> None:
    for _ in range(int(log_uniform(1, 70, rng)) - 1):
        start = hull.point(rng.uniform(-0.05, 1.05), rng.normal(0, 0.5))
        end = start + rng.normal(0, log_uniform(1, 12, rng), 2)
        hull.add_spar(start, end, rng.uniform(0.03, 0.2), int(rng.integers(1, 3)))
    for _ in range(rng.poisson(0.4)):  # fallen masts
        foot = hull.point(rng.uniform(0.15, 0.9), 0)
        hull.add_spar(foot, foot + rng.normal(0, (25, 35)), 0.05)


def _broken(planes: Array, rng: Generator) -> Array:
    """The fore part torn off and swung aside, or gone."""
    planes = np.pad(planes, ((16, 16), (0, 0), (0, 0)))
    at = MARGIN_PX + LENGTH_PX * rng.uniform(0.25, 0.7)
    fore = (np.arange(planes.shape[1]) > at + 4 * noise(planes.shape[:2], 6, rng))[..., None]
    if at < MARGIN_PX + 0.33 * LENGTH_PX:
        return np.asarray(planes * fore)
    matrix = cv2.getRotationMatrix2D((at, len(planes) / 2), rng.normal(0, 10), 1)
    matrix[:, 2] += rng.uniform((2, -6), (14, 6))
    return np.asarray(np.maximum(planes * ~fore, cv2.warpAffine(planes * fore, matrix, planes.shape[1::-1])))


def wreck(length_px: float, rng: Generator, heading_deg: float | None = None, state: str | None = None) -> Shape:
    """`heading_deg` is anticlockwise from +x, and `state` a key of STATES. Either is drawn at random if left out."""
    hull = _bare_hull(rng)
    state = state or str(rng.choice(list(STATES), p=[share for share, _ in STATES.values()]))
    STATES[state][1](hull, rng)
    _settle(hull, rng)
    pieces, _ = cv2.findContours((hull.height > 0).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not pieces:  # wholly buried
        return wreck(length_px, rng, heading_deg, state)
    body = np.zeros_like(hull.height)
    cv2.fillConvexPoly(body, cv2.convexHull(np.concatenate(pieces)), 1.0)
    _scatter_debris(hull, rng)
    planes = np.dstack([hull.height, body, hull.members.clip(0, 1) * (hull.height > 0)])
    if rng.random() < 0.18:
        planes = _broken(planes, rng)
    shape = Shape(planes[..., 0], planes[..., 1] > 0.5, planes[..., 2])
    return shape.turned(rng.uniform(0, 360) if heading_deg is None else heading_deg, length_px / LENGTH_PX)
