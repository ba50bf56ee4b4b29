"""Put targets and clutter on a bed, and tow a sonar over them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bathyscope.core.boxes import Array, centres
from bathyscope.generate.simulation import acoustics, figures
from bathyscope.generate.simulation.acoustics import Geometry
from bathyscope.generate.simulation.beds import BEDS, bed
from bathyscope.generate.simulation.relief import Relief, log_uniform, noise
from bathyscope.generate.simulation.sonar import Sonar
from bathyscope.generate.simulation.wrecks import wreck


@dataclass(frozen=True)
class Brief:
    """What the frames of one set have in common."""

    target: str  # person or wreck
    length_px: float  # of a typical one
    bed: str = "any"

    def draw(self, rng: Generator) -> Relief:
        if self.target == "person":
            return figures.person(self.length_px * log_uniform(0.8, 1.25, rng), rng)
        return wreck(self.length_px * log_uniform(0.6, 1.6, rng), rng)


@dataclass(frozen=True)
class Side:
    """What one transducer hears, where a flat bed of sand gives 1."""

    bed: Array
    objects: Array
    echoes: list[Array]  # of each target, the points at which it appears

    @property
    def boxes(self) -> Array:
        return _boxes(self.echoes)


def _boxes(echoes: list[Array]) -> Array:
    return np.array([np.percentile(points, (0.3, 99.7), axis=0) + [[-0.5], [0.5]] for points in echoes]).reshape(-1, 4)


def clutter(brief: Brief, area_px: int, rng: Generator) -> list[Relief]:
    size, plenty = (brief.length_px, 2.5) if brief.target == "person" else (0.45 * brief.length_px, 1)
    kinds = ((figures.rock, 0.2, 1.1), (figures.rock, 0.1, 0.4), (figures.timber, 0.7, 2.5), (figures.tyre, 0.3, 0.55))
    chosen = rng.choice(
        len(kinds), rng.poisson(plenty * log_uniform(0.5, 8, rng) * area_px / 2**17), p=(0.45, 0.3, 0.17, 0.08)
    )
    return [kinds[k][0](size * log_uniform(*kinds[k][1:], rng), rng) for k in chosen]


def _free_place(thing: Relief, taken: Array, columns: tuple[int, int], rng: Generator) -> tuple[slice, slice] | None:
    depth, width = thing.height.shape
    if depth > len(taken) or width > columns[1] - columns[0]:
        return None
    for _ in range(10):
        y, x = rng.integers((0, columns[0]), (len(taken) - depth + 1, columns[1] - width + 1))
        if not taken[y : y + depth, x : x + width].any():
            taken[y : y + depth, max(0, x - width // 2) : x + 2 * width] = True  # nothing hides in another's shadow
            return np.s_[y : y + depth, x : x + width]
    return None


def listen(
    ground: Relief,
    targets: list[Relief],
    others: list[Relief],
    geometry: Geometry,
    columns: tuple[int, int],
    rng: Generator,
) -> Side:
    """The things are put at random between two columns of the ground. One that finds no room is left out."""
    height, shape, altitude = ground.height.copy(), ground.height.shape, float(geometry.altitude.min())
    shine, taken = np.zeros(shape, np.float32), np.zeros(shape, bool)
    floating, passing, echoes = np.zeros(shape, np.float32), np.ones(shape, np.float32), list[Array]()
    for index, thing in enumerate([*targets, *others]):
        if (place := _free_place(thing, taken, columns, rng)) is None or not thing.reflectivity.any():
            continue
        y, x = np.nonzero(thing.reflectivity)
        rows, cells, brightness = y + place[0].start, x + place[1].start, thing.reflectivity[y, x]
        tilt = (x - x.mean()) * rng.normal() + (y - y.mean()) * rng.normal()
        under = thing.lift * (0.65 + 0.35 * tilt / max(np.abs(tilt).max(), 1e-6))
        across = geometry.ground(shape[1])[cells]
        ceiling = altitude * min(0.6, thing.shadow_px / (thing.shadow_px + across.mean()) or 1)  # the tow clears it
        squeeze = min(1, ceiling / max(float((under + thing.height[y, x]).max()), 1e-6))
        under, top = squeeze * under, squeeze * (under + thing.height[y, x])
        shadow = geometry.column(across * altitude / (altitude - top), 0.0, rows)
        if thing.lift:
            passing *= acoustics.shadow_of_floating(rows, across, under, top, geometry, shape)
        else:
            top = np.maximum(top + np.median(height[rows, cells]), height[rows, cells])
            height[rows, cells], shine[rows, cells] = top, brightness
        at = geometry.column(across, top, rows)
        # Sound that bounces inside a structure, or passes through it, lights a little of every part.
        floating += acoustics.spread(
            brightness * (0.7 if thing.lift else log_uniform(0.02, 0.5, rng)), rows, at - 0.5, at + 0.5, shape
        )
        if thing.shadow_px:
            at, rows = np.r_[at, shadow], np.r_[rows, rows]
        if index < len(targets) and (in_view := (at > 0.5) & (at < shape[1] - 0.5)).any():
            echoes.append(np.c_[at, rows + 0.5][in_view])
    echo, near, far = acoustics.insonify(height, geometry)
    from_bed = acoustics.spread(
        echo * ground.reflectivity * (shine == 0), np.arange(shape[0])[:, None], near, far, shape
    )
    on = np.nonzero(shine)
    from_objects = acoustics.spread(echo[on] ** 0.7 * shine[on], on[0], near[on], far[on], shape)
    return Side(from_bed * passing, from_objects + floating, echoes)


def _ground(brief: Brief, shape: tuple[int, int], rng: Generator) -> Relief:
    return bed(rng.choice(BEDS, p=(0.42, 0.18, 0.22, 0.18)) if brief.bed == "any" else brief.bed, shape, rng)


def _gain(geometry: Geometry, shape: tuple[int, int], rng: Generator) -> Array:
    """The beam pattern and the range loss that the sonar's own gain leaves, and the stripes of a rolling tow."""
    outward = np.linspace(0, 1, shape[1], dtype=np.float32)
    lobes = np.sin(outward * rng.uniform(8, 60)) * np.exp(-5 * outward) * rng.uniform(0, 0.4) * (geometry.near == 0)
    roll = noise((shape[0], 1), log_uniform(1, 25, rng), rng) * log_uniform(0.01, 0.25, rng)
    return np.exp(lobes + (0.4 - outward) * rng.uniform(-0.3, 1.6) + roll * (0.3 + outward)).astype(np.float32)


def _both(sides: list[Array], boxes: list[Array]) -> tuple[Array, Array]:
    width = sides[0].shape[1]
    port = boxes[0][:, [2, 1, 0, 3]] * (-1, 1, -1, 1)
    return np.hstack([sides[0][:, ::-1], sides[1]]), np.r_[port, boxes[1]] + (width, 0, width, 0)


def _targets(brief: Brief, area_px: int, rng: Generator) -> list[Relief]:
    return [brief.draw(rng) for _ in range(rng.poisson(min(1.5, area_px / (5 * brief.length_px) ** 2 + 0.5)))]


def swath(brief: Brief, size_px: int, sonar: Sonar, slant: bool, rng: Generator) -> tuple[Array, Array]:
    """Port and starboard, with the water column between them if `slant`. Returns the picture and the boxes."""
    shape = (size_px, size_px // 2)
    altitude = (
        shape[1]
        * rng.uniform(0.12, 0.4)
        * (1 + rng.uniform(0, 0.07) * noise((size_px, 1), log_uniform(30, 250, rng), rng))
    )
    geometry, sides, boxes = Geometry(altitude, slant=slant), [], []
    for _ in range(2):
        columns = (int(0.45 * altitude.mean()), int((shape[1] ** 2 - slant * altitude.max() ** 2) ** 0.5))
        area_px = shape[0] * shape[1]
        side = listen(
            _ground(brief, shape, rng),
            _targets(brief, area_px, rng),
            clutter(brief, area_px, rng),
            geometry,
            columns,
            rng,
        )
        echoes = (side.bed + side.objects) * _gain(geometry, shape, rng)
        if slant:
            echoes[:, : rng.integers(1, 4)] = 4  # the transmitted pulse
        sides.append(echoes)
        boxes.append(side.boxes)
    echoes, found = _both(sides, boxes)
    return sonar.shown(echoes, rng), found


def close_up(brief: Brief, sonar: Sonar, rng: Generator) -> tuple[Array, Array]:
    """One contact as an operator clips it, or a rock where one might have been."""
    real = rng.random() < 0.8
    thing = brief.draw(rng) if real else figures.rock(brief.length_px * rng.uniform(0.3, 1), rng)
    depth, width = thing.height.shape
    length = max(depth, width)
    shape = (depth + length // 2 + 8, width + 2 * length)
    near = length * log_uniform(0.4, 4, rng)
    geometry = Geometry(np.full((shape[0], 1), (near + length) * rng.uniform(0.15, 0.7), np.float32), near)
    others = clutter(brief, 3 * shape[0] * shape[1], rng)
    side = listen(_ground(brief, shape, rng), [thing], others, geometry, (length // 2, length // 2 + width + 4), rng)
    image = sonar.shown((side.bed + side.objects) * _gain(geometry, shape, rng), rng)
    boxes = side.boxes
    if not len(boxes):
        return image, boxes
    if rng.random() < 0.3:  # as in a mosaic, where the track runs at any heading
        turn = cv2.getRotationMatrix2D(centres(boxes[0]).tolist(), rng.uniform(-45, 45), 1)
        turn[:, 2] += length - centres(boxes[0])
        image = cv2.warpAffine(image, turn, (3 * length, 2 * length), borderValue=float(np.median(image)))
        boxes = _boxes([(side.echoes[0] - 0.5) @ turn[:, :2].T + turn[:, 2] + 0.5])
    margins = length * rng.uniform(0.01, (0.45, 0.2, 1.0, 0.2)) * (-1, -1, 1, 1)
    x0, y0, x1, y1 = (boxes[0] + margins).clip(0).astype(int)
    return image[y0:y1, x0:x1], (boxes - (x0, y0, x0, y0))[: int(real)]


def _water_column_px(side: Array) -> float:
    """Where the bed begins: the sharpest rise of brightness away from the track."""
    profile = cv2.GaussianBlur(side.mean(axis=0, dtype=np.float32)[None], (0, 0), 2)[0]
    first = max(2, len(profile) // 12)
    return float(first + np.diff(profile)[first : max(first + 1, len(profile) * 6 // 10)].argmax())


def into_real(image: Array, brief: Brief, sonar: Sonar, rng: Generator) -> tuple[Array, Array]:
    """Render things into a grey picture of real seabed, whose track is taken to run down its middle."""
    half, sides, boxes = image.shape[1] // 2, [], []
    for real in (image[:, half - 1 :: -1], image[:, half : 2 * half]):
        real, altitude = real.astype(np.float32), _water_column_px(real)
        geometry = Geometry(np.full((len(real), 1), altitude, np.float32), slant=True)
        columns = (int(0.6 * altitude), int((half**2 - altitude**2) ** 0.5))
        flat = Relief(np.zeros_like(real), np.ones_like(real))
        side = listen(
            flat, _targets(brief, real.size, rng), clutter(brief, real.size // 2, rng), geometry, columns, rng
        )
        bare = listen(flat, [], [], geometry, columns, rng).bed
        lit = cv2.GaussianBlur(
            np.where(bare > 0.3, side.bed / np.maximum(bare, 0.3), 1).clip(0, 1), (0, 0), sonar.blur_px[1]
        )
        level = cv2.blur(real, (31, 31))
        power = (real / np.maximum(level, 1)) ** (1 / sonar.gamma) * (lit + sonar.floor * (1 - lit))
        sides.append((level * (power + sonar.heard(side.objects, rng)) ** sonar.gamma).clip(0, 255).astype(np.uint8))
        # Where the recording is black, nothing was drawn that could be found.
        x, y = centres(side.boxes).astype(int).T
        boxes.append(side.boxes[level[y, x] > 0.3 * np.median(level)])
    return _both(sides, boxes)
