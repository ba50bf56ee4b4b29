"""What stands above the water and is no wreck: boats with their wakes, marinas, piers, groynes, roads and houses."""

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.generate.simulation.aerial.canvas import (
    Ground,
    blurred,
    colour_among,
    coordinates,
    direction,
    overlap,
    paint,
    shifted,
)
from bathyscope.generate.simulation.aerial.ground import ROCK
from bathyscope.generate.simulation.noise import log_uniform, noise

WHITE = ((240, 240, 235), (215, 215, 210), (225, 215, 195), (190, 195, 200))
PAINT = (
    (140, 60, 45), (60, 100, 80), (50, 80, 140), (110, 115, 120), (45, 48, 52), (170, 140, 100), (190, 80, 40),
    (95, 70, 60), (90, 150, 170), (150, 150, 145), (30, 55, 45),
)  # fmt: skip
DARK = ((30, 35, 45), (55, 55, 55), (35, 50, 80))
DECKING = ((170, 160, 145), (130, 110, 90), (200, 198, 190), (95, 90, 85), (160, 110, 80))
DRAWN_PX = 120  # the length of a drawing, which is 8-bit RGBA with the bow along +x


def _ink(palette: tuple[tuple[int, int, int], ...], rng: Generator) -> list[float]:
    return [*(255 * colour_among(palette, rng, 0.1).ravel()).tolist(), 255]


def _block(drawing: Array, start: float, end: float, width: float, ink: list[float]) -> None:
    """A rectangle on the centre line. Its place and size are shares of the drawing's."""
    rows, columns = drawing.shape[:2]
    top = round(rows * (1 - width) / 2)
    drawing[top : rows - top, round(start * columns) : round(end * columns), :3] = ink[:3]


def _outline(beam_px: int, blunt: bool, rng: Generator) -> Array:
    along = np.linspace(0, 1, 30)
    bow = rng.uniform(0.05, 0.2) if blunt else rng.uniform(0.25, 0.6)
    breadth = 1 - (rng.uniform(0, 0.9) if blunt else 1) * ((along - 1 + bow) / bow).clip(0) ** rng.uniform(1.8, 3)
    breadth *= 1 - rng.uniform(0, 0.2 if blunt else 0.6) * (1 - along / 0.25).clip(0) ** 2
    side = np.c_[along * (DRAWN_PX - 1), breadth * (beam_px - 1) / 2]
    return np.asarray(np.rint(np.r_[side, side[::-1] * (1, -1)] + (0, (beam_px - 1) / 2)), np.int32)


def boat(rng: Generator, working: bool) -> Array:
    """A yacht or launch, or else a barge, trawler or freighter: clean paint in straight-edged panels."""
    beam_px = int(DRAWN_PX / (rng.uniform(3.2, 7) if working else rng.uniform(2.5, 4)))
    outline = _outline(beam_px, working and rng.random() < 0.6, rng)
    drawing = np.empty((beam_px, DRAWN_PX, 4), np.uint8)
    drawing[:] = _ink(PAINT if rng.random() < (0.85 if working else 0.2) else WHITE, rng)
    if working:
        pitch, width, cargo = rng.choice((0.07, 0.11, 0.17, 0.33, 0.66)), rng.uniform(0.55, 0.85), _ink(PAINT, rng)
        mixed = rng.random() < 0.3
        for at in np.arange(0.22, 0.89 - pitch, pitch):
            _block(drawing, at, at + pitch - 0.02, width, _ink(PAINT + WHITE, rng) if mixed else cargo)
        house = rng.uniform(0.04, 0.1) if rng.random() < 0.7 else rng.uniform(0.3, 0.65)
    else:
        _block(drawing, 0.03, rng.uniform(0.2, 0.7), rng.uniform(0.5, 0.8), _ink(DECKING + PAINT + WHITE, rng))
        house = rng.uniform(0.25, 0.45)
    if rng.random() < 0.85:
        end, width = house + rng.uniform(0.08, 0.16 if working else 0.3), rng.uniform(0.5, 0.85)
        _block(drawing, house - 0.015, end + rng.uniform(0.01, 0.06), width + 0.08, _ink(DARK, rng))
        _block(drawing, house, end, width, _ink(WHITE if rng.random() < 0.8 else PAINT, rng))
    for at in rng.uniform(0.05, 0.9, rng.integers(1, 8)):
        _block(drawing, at, at + rng.uniform(0.015, 0.06), rng.uniform(0.1, 0.4), _ink(WHITE + DARK + PAINT, rng))
    if not working and rng.random() < 0.4:  # a boom with its sail cover
        _block(drawing, 0.2, 0.6, 0.12, _ink(DARK + WHITE, rng))
    cv2.polylines(drawing, [outline], True, _ink(WHITE + DARK if working else WHITE, rng), int(rng.integers(1, 4)))
    return np.asarray(drawing * cv2.fillPoly(np.zeros(drawing.shape[:2], np.uint8), [outline], 1)[..., None])


def _roof(rng: Generator) -> Array:
    drawing = np.empty((int(DRAWN_PX / log_uniform(1, 4, rng)), DRAWN_PX, 4), np.uint8)
    drawing[:] = _ink(PAINT + WHITE + DECKING, rng)
    drawing[: len(drawing) // 2, :, :3] = drawing[0, 0, :3] * rng.uniform(0.6, 1)
    for at in rng.uniform(0, 0.9, rng.integers(0, 5)):
        _block(drawing, at, at + rng.uniform(0.02, 0.2), rng.uniform(0.1, 1), _ink(PAINT + WHITE, rng))
    return drawing


def stamp(picture: Array, ground: Ground, drawing: Array, centre: Array, heading_deg: float, length_px: float) -> None:
    """Put a drawing on the picture, with its shadow."""
    size = np.maximum(2, np.rint(np.array(drawing.shape[1::-1]) * length_px / DRAWN_PX)).astype(int)
    side = int(np.hypot(*size) + 0.2 * length_px) + 4
    in_scene, in_patch = overlap(ground.size, (side, side), centre)
    window = picture[:, *in_scene]
    if not window.size:
        return
    matrix = cv2.getRotationMatrix2D((size / 2).tolist(), heading_deg, 1)
    matrix[:, 2] += (side - size) / 2
    turned = cv2.warpAffine(cv2.resize(drawing, size.tolist(), interpolation=cv2.INTER_AREA), matrix, (side, side))
    planes = turned[in_patch].transpose(2, 0, 1).astype(np.float32) / 255
    window *= (1 - 0.55 * shifted(planes[3], ground.shadow * 0.25 * size[1])) * (1 - planes[3])
    window += planes[:3] * planes[3]
    ground.usable[in_scene] &= planes[3] == 0


def wake(picture: Array, bow: Array, heading_deg: float, length_px: float, rng: Generator) -> None:
    size = picture.shape[1], picture.shape[2]
    along, across = coordinates(size, heading_deg)
    (dx, dy), (x, y) = direction(heading_deg).tolist(), (bow - np.array(size[::-1]) / 2).tolist()
    behind, aside = (x * dx + y * dy - along).clip(0), np.abs(across - (y * dx - x * dy))
    fading = np.exp(-behind / (length_px * rng.uniform(1, 4))) * (behind > 0.1 * length_px)
    wash = (1 - aside / (0.12 * length_px + 0.04 * behind)).clip(0) * 2
    arms = (1 - np.abs(aside - rng.uniform(0.15, 0.35) * behind) / (1 + 0.03 * behind)).clip(0) * rng.random()
    paint(picture, 0.92, ((wash + arms) * fading * (0.6 + 0.3 * noise(size, 2.5, rng))).clip(0, 1))


def strip(picture: Array, ground: Ground, ends: Array, width_px: float, colour: Array, rng: Generator) -> None:
    """A pier, pontoon, groyne or road."""
    line = cv2.line(np.zeros(ground.size, np.uint8), *ends.astype(int).tolist(), 255, max(1, round(width_px)))
    roughness = log_uniform(0.02, 0.3, rng) * noise(ground.size, 2.5, rng)
    cover = ((blurred(line, 0.8) / 255 * (1 + 2 * roughness) - 0.25) * 2).clip(0, 1)
    picture *= 1 - 0.5 * shifted(cover, ground.shadow * rng.uniform(0, 4))
    paint(picture, colour * (1 + roughness), cover)
    ground.usable[line > 0] = False


def pier(picture: Array, ground: Ground, boat_px: float, rng: Generator) -> None:
    """A groyne, a jetty with a few boats, or a full pontoon of a marina."""
    land = np.argwhere(np.abs(ground.depth[::8, ::8]) < 0.05)[:, ::-1] * 8
    start = rng.choice(land) if len(land) else rng.random(2) * ground.size[::-1]
    heading, length_px = rng.uniform(0, 360), boat_px * rng.uniform(2, 9)
    along, aside = direction(heading), direction(heading + 90)
    groyne, width_px = rng.random() < 0.3, boat_px * rng.uniform(0.08, 0.3)
    colour = colour_among(ROCK if groyne else DECKING, rng)
    strip(picture, ground, np.array([start, start + along * length_px]), width_px, colour, rng)
    if groyne:
        return
    fleet, taken = [boat(rng, rng.random() < 0.1) for _ in range(5)], rng.uniform(0.1, 1.3)
    for at in np.arange(0.3 * boat_px, length_px, boat_px * rng.uniform(0.36, 0.5)):
        for side in (-1, 1):
            size_px = boat_px * rng.uniform(0.7, 1.1)
            if rng.random() < taken:
                centre = start + along * at + aside * side * (size_px + width_px) / 2
                stamp(picture, ground, fleet[rng.integers(5)], centre, heading + rng.choice((-90, 90)), size_px)


def village(ground: Ground, gsd_m: float, rng: Generator) -> None:
    """Houses and sheds, and boats that are laid up among them."""
    plots = np.argwhere(~ground.usable[::6, ::6] & (ground.depth[::6, ::6] < 0))[:, ::-1] * 6.0
    if len(plots) < 2:
        return
    ends, heading, picture = rng.choice(plots, 2), rng.uniform(0, 90), ground.colour
    strip(picture, ground, ends, rng.uniform(3, 8) / gsd_m, colour_among(DECKING + DARK, rng), rng)
    for centre in rng.choice(plots, int(rng.integers(1, 3 + len(plots) // 25))):
        drawing = _roof(rng) if rng.random() < 0.8 else boat(rng, False)
        stamp(picture, ground, drawing, centre, heading + 90 * rng.integers(2), log_uniform(4, 28, rng) / gsd_m)
    ground.depth[~ground.usable] = -1  # what was built out into the water is dry
