"""Put targets and clutter on a bed, and tow a sonar over them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation import artefacts, clutter
from bathyscope.generate.simulation.acoustics import Geometry
from bathyscope.generate.simulation.aircraft import aircraft
from bathyscope.generate.simulation.beds import Bed, bed
from bathyscope.generate.simulation.echoes import Thing, listen
from bathyscope.generate.simulation.figures import person
from bathyscope.generate.simulation.frames import Frame
from bathyscope.generate.simulation.instrument import Instrument
from bathyscope.generate.simulation.noise import log_uniform
from bathyscope.generate.simulation.wrecks import wreck
from bathyscope.sources.sonar.drawing import draw_straight

MOSAIC_INSTRUMENT = Instrument(0.25, (1.3, 1.1), (0.6, 0.5), floor=0.04, level=0.35, gamma=0.7)
# Each kind of clutter, with how common it is and its least and greatest length, in lengths of a person.
CLUTTER = (
    (clutter.rock, 0.42, 0.2, 1.3),
    (clutter.rock, 0.3, 0.1, 0.4),
    (clutter.timber, 0.16, 0.7, 2.5),
    (clutter.tyre, 0.06, 0.3, 0.55),
    (clutter.crate, 0.06, 0.15, 0.5),
)
DRAWN_PIXEL_M = 0.1  # any would do: the drawing of a recording only needs one


def _drowned(length_px: float, rng: Generator) -> Thing:
    figure = Thing.natural(person(length_px, rng), rng, "person")
    if rng.random() < 0.8:
        return figure
    floating = replace(figure.shape, lift=length_px * log_uniform(0.1, 0.8, rng))
    faint = figure.reflectivity * (log_uniform(0.05, 0.5, rng) / float(figure.reflectivity.mean()))
    return Thing(floating, faint, figure.label, only_a_shadow=True)


@dataclass(frozen=True)
class Subject:
    """What the frames of one set have in common."""

    target: str  # wreck, aircraft or person
    length_px: float  # of a typical one
    bed: str = "any"

    def _one_target(self, rng: Generator) -> Thing:
        if self.target == "person":
            return _drowned(self.length_px * log_uniform(0.75, 1.3, rng), rng)
        length_px = self.length_px * log_uniform(0.6, 1.6, rng)
        if self.target == "aircraft":
            return Thing.built(aircraft(length_px, rng), rng, self.target, plates=(0.6, 6))
        # Surveyors run their lines along a wreck where they can.
        heading_deg = None if rng.random() < 0.6 else rng.choice((90, 270)) + rng.normal(0, 10)
        return Thing.built(wreck(length_px, rng, heading_deg), rng, self.target)

    def things(self, area_px: int, rng: Generator) -> list[Thing]:
        """The targets for an area, and then its clutter."""
        room = area_px / self.length_px**2
        things = [self._one_target(rng) for _ in range(rng.poisson(min(2, 1 + room / 12)))]
        unit_px = self.length_px * (1 if self.target == "person" else 0.55)
        count = rng.poisson(min(room, 60) * log_uniform(0.02, 0.4, rng))
        for kind in rng.choice(len(CLUTTER), count, p=[share for _, share, _, _ in CLUTTER]):
            draw, _, least, greatest = CLUTTER[kind]
            things.append(Thing.natural(draw(unit_px * log_uniform(least, greatest, rng), rng), rng))
        return things


def _altitude(pings: int, mean_px: float, rng: Generator) -> Array:
    drift = rng.uniform(0, 0.07) * artefacts.by_ping(pings, log_uniform(30, 250, rng), rng)
    heave = log_uniform(0.001, 0.015, rng) * artefacts.by_ping(pings, log_uniform(3, 15, rng), rng)
    return np.asarray(mean_px * (1 + drift + heave), np.float32)


def _usable_columns(geometry: Geometry, width: int, rng: Generator) -> tuple[int, int]:
    """Of the ground: from near the nadir, where an echo stands in the water column, to the end of the range."""
    altitude = float(geometry.altitude.max())
    nearest = altitude * (rng.uniform(0.05, 0.6) if geometry.slant else 0.6)
    farthest = np.sqrt((width + geometry.near) ** 2 - geometry.slant * altitude**2)
    return int(max(0, nearest - geometry.near)), int(farthest - geometry.near)


def _side(subject: Subject, geometry: Geometry, width: int, rng: Generator) -> Frame:
    """The amplitudes on one side of the track, before the instrument blurs them."""
    size = len(geometry.altitude), width
    things = subject.things(size[0] * width, rng)
    heard = listen(bed(subject.bed, size, rng), things, geometry, _usable_columns(geometry, width, rng), rng)
    return Frame((heard.bed + heard.objects) * artefacts.uneven_gain(geometry, size, rng), heard.targets)


def _recorded_side(subject: Subject, geometry: Geometry, width: int, sonar: Instrument, rng: Generator) -> Frame:
    """The same with all that a real line adds."""
    side = _side(subject, geometry, width, rng)
    amplitudes = side.image + artefacts.false_echoes(geometry, side.image.shape, rng) + sonar.floor
    if geometry.slant and geometry.near == 0:
        amplitudes[:, : rng.integers(1, 4)] = 4  # the transmitted pulse
    side = artefacts.unsteady(replace(side, image=amplitudes), rng)
    return replace(side, image=sonar.recorded(side.image, rng))


def _both_sides(subject: Subject, size_px: int, sonar: Instrument, rng: Generator) -> tuple[list[Frame], Array]:
    """In slant range, and the altitude in each ping."""
    geometry = Geometry(_altitude(size_px, size_px / 2 * rng.uniform(0.1, 0.4), rng), slant=True)
    return [_recorded_side(subject, geometry, size_px // 2, sonar, rng) for _ in range(2)], geometry.altitude


def _displayed(frame: Frame, sonar: Instrument) -> Frame:
    return replace(frame, image=sonar.displayed(frame.image))


def waterfall(subject: Subject, size_px: int, rng: Generator) -> Frame:
    """Port and starboard, with the water column between them."""
    sonar = Instrument.random(rng)
    return _displayed(Frame.of_sides(*_both_sides(subject, size_px, sonar, rng)[0]), sonar)


def _in_ground_range(side: Frame, altitude: Array, image: Array) -> Frame:
    """`image` is the side after correction with these altitudes."""

    def moved(points: Array) -> Array:
        below = np.interp(points[:, 1], np.arange(0.5, len(altitude)), altitude.ravel())
        return np.asarray(np.c_[np.sqrt((points[:, 0] ** 2 - below**2).clip(0)), points[:, 1]])

    return side.redrawn(image, moved)


def _crudely_corrected(side: Frame, altitude: Array) -> Frame:
    pings, width = side.image.shape
    slant = np.hypot(np.arange(0.5, width, dtype=np.float32), altitude) - 0.5
    rows = np.repeat(np.arange(pings, dtype=np.float32)[:, None], width, axis=1)
    return _in_ground_range(side, altitude, cv2.remap(side.image, slant, rows, cv2.INTER_LINEAR))


def line(subject: Subject, size_px: int, rng: Generator) -> Frame:
    """In ground range: as Bathyscope draws a recording, or as a program with a poor bottom tracker does."""
    sonar = Instrument.random(rng)
    sides, altitude = _both_sides(subject, size_px, sonar, rng)
    if rng.random() < 0.35:
        tracked = artefacts.badly_tracked(altitude, rng)
        return _displayed(Frame.of_sides(*(_crudely_corrected(side, tracked) for side in sides)), sonar)
    starboard, port = sides
    image, (port_m, starboard_m) = draw_straight(port.image, starboard.image, *(DRAWN_PIXEL_M,) * 3)
    left, right = np.hsplit(image[:size_px], 2)
    return Frame.of_sides(
        _in_ground_range(starboard, starboard_m / DRAWN_PIXEL_M, left[:, ::-1]),
        _in_ground_range(port, port_m / DRAWN_PIXEL_M, right),
    )


def mosaic_tile(subject: Subject, size_px: int, rng: Generator) -> Frame:
    """A clean line in ground range, from one instrument."""
    geometry, sonar = Geometry(_altitude(size_px, size_px / 2 * rng.uniform(0.12, 0.3), rng)), MOSAIC_INSTRUMENT
    frame = Frame.of_sides(*(_side(subject, geometry, size_px // 2, rng) for _ in range(2)))
    return replace(frame, image=sonar.displayed(sonar.recorded(frame.image + sonar.floor, rng)))


def close_up(subject: Subject, size_px: int, rng: Generator) -> Frame:
    """Mostly a part of one side, at any range."""
    if rng.random() < 0.12:
        return waterfall(subject, min(size_px, int(max(200, 4 * subject.length_px))), rng)
    sonar, side_px = Instrument.random(rng), min(size_px, int(max(160, 2.8 * subject.length_px)))
    if rng.random() < 0.25:
        geometry = Geometry(_altitude(side_px, side_px * rng.uniform(0.15, 0.5), rng), slant=True)
    else:
        near = subject.length_px * log_uniform(0.3, 5, rng)
        geometry = Geometry(_altitude(side_px, (near + side_px / 2) * log_uniform(0.15, 0.8, rng), rng), near)
    return _displayed(_recorded_side(subject, geometry, side_px, sonar, rng), sonar)


def _water_column_px(side: Array) -> float:
    """Where the bed begins: the sharpest rise of brightness away from the track."""
    profile = cv2.GaussianBlur(side.mean(axis=0, dtype=np.float32)[None], (0, 0), 2)[0]
    first = max(2, len(profile) // 12)
    return float(first + np.diff(profile)[first : max(first + 1, len(profile) * 6 // 10)].argmax())


def _into_real_side(real: Array, subject: Subject, sonar: Instrument, rng: Generator) -> Frame:
    geometry = Geometry(np.full((len(real), 1), _water_column_px(real), np.float32), slant=True)
    flat, columns = Bed.flat(real.shape), _usable_columns(geometry, real.shape[1], rng)
    heard = listen(flat, subject.things(real.size, rng), geometry, columns, rng)
    bare = listen(Bed.flat((1, real.shape[1])), [], geometry[:1], columns, rng).bed
    lit = np.where(bare > 0.3, heard.bed / np.maximum(bare, 0.3), 1).clip(0, 1)
    lit = cv2.GaussianBlur(lit, (0, 0), sonar.blur_px[1])
    # Near the water column or in a dark patch, an object is as bright as it would be on the rest of the bed.
    level = np.maximum(cv2.blur(real, (31, 31)), max(1.0, 0.7 * float(np.median(real[::4, ::4]))))
    power = (real / level) ** (1 / sonar.gamma) * (lit + sonar.floor * (1 - lit))
    grey = level * (power + sonar.recorded(heard.objects, rng)) ** sonar.gamma
    return Frame(grey.clip(0, 255).astype(np.uint8), heard.targets)


def into_real(image: Array, subject: Subject, rng: Generator) -> Frame:
    """Render things into a grey picture of real seabed, whose track is taken to run down its middle."""
    half, sonar = image.shape[1] // 2, Instrument.random(rng)
    sides = image[:, half - 1 :: -1], image[:, half : 2 * half]
    return Frame.of_sides(*(_into_real_side(side.astype(np.float32), subject, sonar, rng) for side in sides))
