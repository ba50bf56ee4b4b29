"""Simulate depth grids: wrecks on generated or real beds, as a multibeam or lidar survey measures them."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import rasterio
from affine import Affine
from numpy.random import Generator

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import WGS84, project, utm_at
from bathyscope.core.progress import Progress
from bathyscope.datasets.making import PREVIEWED, Maker
from bathyscope.errors import ImageryError
from bathyscope.generate.simulation.frames import Frame, Target
from bathyscope.generate.simulation.noise import log_uniform, noise
from bathyscope.generate.simulation.shapes import Shape
from bathyscope.generate.simulation.terrain_beds import Ground, furnish
from bathyscope.generate.simulation.terrain_survey import survey
from bathyscope.generate.simulation.wrecks import LENGTH_PX, wreck
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.source import Reading
from bathyscope.sources.terrain.relief import Heights, shaded
from bathyscope.sources.terrain.source import Terrain

TYPICAL_LENGTH_M, TYPICAL_LENGTH_PX = 22.0, 44.0
SHORTEST_PX = 6  # a shorter wreck cannot be told from a boulder
SITES = 50
NODATA, STORED_UNIT_M = -32768, 0.01


def _hull(length_px: float, rng: Generator) -> Shape:
    """Rivers and harbours hold many barges and pontoons, so more are square-ended than at sea."""
    if rng.random() < 0.7:
        return wreck(length_px, rng)
    whole = wreck(LENGTH_PX, rng, heading_deg=0)
    columns = np.flatnonzero(whole.body.any(axis=0))
    kept = columns[int(len(columns) * rng.uniform(0.03, 0.2)) : int(len(columns) * rng.uniform(0.7, 0.9))]
    height, body, members = (plane[:, kept] for plane in (whole.height, whole.body, whole.members))
    for end in (np.s_[:, :3], np.s_[:, -3:]):
        height[end] = np.maximum(height[end], body[end] * np.percentile(height[body], 90) * rng.uniform(0, 1.3))
    return Shape(height, body, members).turned(rng.uniform(0, 360), length_px / len(kept))


def _height_m(shape: Shape, length_m: float, pixel_m: float, least_m: float, rng: Generator) -> Array:
    """Most old wrecks have sunk into the bed or fallen flat. `least_m` keeps one visible on rough ground."""
    height = shape.height * pixel_m
    usual_m = max(float(np.percentile(height[shape.body], 85)), 1e-3)
    wanted_m = min(usual_m, log_uniform(0.2, 1.3, rng) * length_m / 20) if rng.random() < 0.6 else usual_m
    wanted_m = max(wanted_m, least_m, 0.01 * length_m)
    return np.minimum(height * wanted_m / usual_m, wanted_m * rng.uniform(1.5, 5))


def _with_sediment(height: Array, body: Array, length_px: float, rng: Generator) -> Array:
    """Sand fills the hull and banks up beside it, and the current digs around it."""
    level_m = float(np.percentile(height[body], 75))
    footprint = body.astype(np.float32)
    uneven = (1 + rng.uniform(0.1, 0.7) * noise(body.shape, max(2, length_px / 3), rng)).clip(0)
    bank = cv2.GaussianBlur(footprint, (0, 0), max(0.5, length_px * rng.uniform(0.01, 0.08)))
    height = np.maximum(height, bank * uneven * level_m * rng.uniform(-0.4, 0.8))
    if rng.random() < 0.45:
        downstream = np.c_[np.eye(2), rng.normal(0, 0.05 * length_px, 2)]
        pit = cv2.warpAffine(footprint, downstream, body.shape[::-1])
        pit = cv2.GaussianBlur(pit, (0, 0), length_px * rng.uniform(0.05, 0.14))
        height -= pit * uneven[::-1] * min(level_m, 2) * rng.uniform(0.2, 1.2) * (1 - rng.random() * footprint)
    return np.asarray(height)


def _add_wreck(ground: Ground, length_m: float, free: Array) -> Target | None:
    """Somewhere that is `free`, which it then is no longer. None if the place that it drew is taken."""
    rng = ground.rng
    length_px = max(length_m / ground.pixel_m, SHORTEST_PX)
    shape, margin = _hull(length_px, rng), int(0.35 * length_px) + 2
    if shape.body.sum() < SHORTEST_PX:
        return None
    body = np.pad(shape.body, margin)
    corner = (
        rng.uniform(0.3 * length_px, ground.side_px - 0.3 * length_px, 2) - np.divide(body.shape[::-1], 2)
    ).astype(int)
    here, part = ground.windows(body.shape, corner)
    if not body[part].any() or not free[here][body[part]].all():
        return None
    bed = ground.height[here]
    smooth = cv2.GaussianBlur(bed, (0, 0), max(1, length_px / 8))
    roughness_m = float((bed - smooth).std())
    height = np.pad(_height_m(shape, length_px * ground.pixel_m, ground.pixel_m, 3.5 * roughness_m, rng), margin)
    bed += (smooth - bed) * body[part] * rng.random() + _with_sediment(height, body, length_px, rng)[part]
    free[here] &= cv2.dilate(body.astype(np.uint8), None, iterations=margin // 2)[part] == 0
    return Target("wreck", np.argwhere(body)[:, ::-1] + corner + 0.5)


class RealBed:
    """Random squares of a grid, turned. Some are shrunk, which gives real detail finer than the grid's own."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        values, valid = terrain.overview
        has_data = np.ones(values.shape[1:], bool) if valid is None else valid
        self._places = (np.argwhere(has_data)[:, ::-1] + 0.5) * np.divide(terrain.size, has_data.shape[::-1])
        if not len(self._places):
            raise ImageryError(t"{terrain.path} holds no depths, so it cannot serve as a bed.")

    def _roughness(self, place: Array) -> float:
        x, y = place.astype(int).tolist()
        patch = self.terrain.heights((x - 12, y - 12, x + 12, y + 12))
        metres = patch.metres if patch.valid is None else np.where(patch.valid, patch.metres, np.nan)
        return float(np.nansum(np.abs(np.diff(metres, 2))))

    def square(self, side_px: int, pixel_m: float, rng: Generator) -> tuple[Array, Array]:
        """The heights, and which are data. Rough places come up more often, as they cause the false alarms."""
        place = max(rng.choice(self._places, rng.choice((1, 4, 12))), key=self._roughness)
        own_m = np.array(self.terrain.pixel_m)
        shrink = 1.0 if rng.random() < 0.55 else log_uniform(min(1, pixel_m / own_m.max()), 1, rng)
        step = pixel_m / (own_m * shrink)  # the grid's pixels in one of ours
        reduce = max(1, int(step.min()))
        half = int(0.75 * side_px * step.max() / reduce) + 3
        x, y = place.astype(int).tolist()
        real = self.terrain.heights((x - half * reduce, y - half * reduce, x + half * reduce, y + half * reduce))
        real = real.reduced(reduce)
        valid = np.ones(real.metres.shape, bool) if real.valid is None else real.valid
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)[:, :2] * step[:, None] / reduce
        matrix = np.c_[turn, half - turn.sum(axis=1) * side_px / 2]
        metres, share = (
            cv2.warpAffine(plane, matrix, (side_px, side_px), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
            for plane in (real.metres, valid.astype(np.float32))
        )
        return metres * shrink ** rng.random(), share > 0.9999


def grid_frame(side_px: int, pixel_m: float, length_m: float, real: RealBed | None, rng: Generator) -> Frame:
    """Its image holds heights in metres, and NaN in holes. Wrecks are from 0.4 to 2.5 times `length_m` long."""
    shape = (side_px, side_px)
    height, valid = real.square(side_px, pixel_m, rng) if real else (np.zeros(shape, np.float32), np.ones(shape, bool))
    height -= (np.median(height[valid]) if valid.any() else 0) + log_uniform(12, 60, rng)
    ground = Ground(height, pixel_m, rng)
    furnish(ground, share=0.2 if real else 1)
    free = cv2.erode(valid.astype(np.uint8), None, iterations=2) > 0
    room = (side_px * pixel_m / length_m) ** 2
    lengths_m = [length_m * 2.5 ** rng.triangular(-1, 0, 1) for _ in range(rng.poisson(min(4, 1 + room / 16)))]
    targets = [_add_wreck(ground, min(one, 0.8 * side_px * pixel_m), free) for one in lengths_m]
    holes = ~valid | survey(ground, has_lines=rng.random() < (0.15 if real else 0.6))
    seen = [target for target in targets if target and _share_on(holes, target) < 0.5]
    return Frame(np.where(holes, np.nan, height), seen)


def _share_on(mask: Array, target: Target) -> float:
    x, y = target.points.astype(int).clip(0, len(mask) - 1).T
    return float(mask[y, x].mean())


def _write(path: Path, heights_m: Array, crs: str, transform: Affine) -> None:
    stored = np.nan_to_num(np.rint(heights_m / STORED_UNIT_M).clip(NODATA + 2, -NODATA - 2), nan=NODATA)
    with rasterio.open(path, "w", "GTiff", *stored.shape, 1, crs, transform, "int16", NODATA) as file:
        file.write(stored.astype(np.int16), 1)
        file.scales, file.units, file.descriptions = (STORED_UNIT_M,), ("m",), ("elevation",)


def add_grids(
    maker: Maker,
    count: int,
    side_px: int,
    pixel_m: float,
    length_m: float,
    beds: Sequence[Path],
    origin: tuple[float, float],
    seed: int,
    progress: Progress,
) -> None:
    """GeoTIFFs that lie side by side, south-east of `origin`. Each depends on the seed and its number alone."""
    crs = utm_at(*origin)
    west, north = project(np.array([origin]), WGS84, crs)[0].round()
    corner, crs_name = Affine(pixel_m, 0, west, 0, -pixel_m, north), crs.to_string()
    (maker.root / "images").mkdir()
    for first, path in enumerate(beds or [None]):
        with gdal_settings(), ExitStack() as opened:
            real = RealBed(opened.enter_context(Terrain(path, Reading(1)))) if path else None
            for index in range(first, count, len(beds) or 1):
                frame = grid_frame(side_px, pixel_m, length_m, real, np.random.default_rng((seed, index)))
                file = maker.root / "images" / f"{index:06d}.tif"
                row, column = divmod(index, int(np.ceil(count**0.5)))
                _write(file, frame.image, crs_name, corner @ Affine.translation(column * side_px, row * side_px))
                site = path.stem if path else f"simulated {seed}-{index % SITES}"
                maker.register(file, frame.labels(), site, "simulated")
                if len(maker.previews) < PREVIEWED:
                    picture = shaded(Heights(np.nan_to_num(frame.image), np.isfinite(frame.image)), (pixel_m, pixel_m))
                    maker.show(picture[..., None], maker.samples[-1].boxes, maker.samples[-1].corners)
                progress(len(maker.samples) / count)
