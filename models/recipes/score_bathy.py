"""Score a model for depth grids on real scans of wrecks, laid on real beds that it was not trained on.

python models/recipes/score_bathy.py DATA_FOLDER MODEL [--part test]

Nothing here comes from the simulator, so that a fault of the simulator cannot help the score.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import rasterio
import shapely
import swan
from affine import Affine

from bathyscope import api
from bathyscope.core.boxes import Array
from bathyscope.inference.model import Model
from bathyscope.results.store import read_result
from bathyscope.search.survey import without_search_log
from bathyscope.vector.layer import Layer

SCANS = {"tune": ("sesa", "alextbrown"), "test": ("applecrossbarge", "mayfield", "pointwalter")}
BED_M, FINEST_M = 2.0, 0.5
FEATHER_M, NOISE_M, SPACING_M = 0.75, 0.02, 150
HIT_M, CHARTED_M, LOWEST_SCORE = 5, 20, 0.1


@dataclass(frozen=True)
class Scan:
    name: str
    rise_m: Array  # above the bed at its edge, and fading to nothing there
    pixel_m: float

    def turned(self, angle_deg: float) -> Array:
        """At FINEST_M, with the middle of the wreck in the middle."""
        small = cv2.resize(self.rise_m, None, None, *(2 * self.pixel_m / FINEST_M,) * 2, cv2.INTER_AREA)
        middle = np.argwhere(small > 0.3 * np.percentile(small[small > 0], 95)).mean(axis=0)[::-1]
        side = int(max(small.shape) * 0.3) * 4
        matrix = cv2.getRotationMatrix2D(middle.tolist(), angle_deg, 1)
        matrix[:, 2] += side / 2 - middle
        return np.asarray(
            cv2.resize(cv2.warpAffine(small, matrix, (side, side)), (side // 2,) * 2, interpolation=cv2.INTER_AREA)
        )


def read_scan(data: Path, name: str) -> Scan:
    with rasterio.open(data / "wreck-scans" / f"{name}_height.tif") as file:
        heights, pixel_m = file.read(1, masked=True), file.res[0]
    inward_m = cv2.distanceTransform(np.pad(~heights.mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1] * pixel_m
    design = np.dstack([np.ones(heights.shape), *np.indices(heights.shape)])
    edge = (inward_m > 0) & (inward_m < FEATHER_M)
    for _ in range(2):  # the second time without what stands on the edge
        rise_m = heights.filled(0) - design @ np.linalg.lstsq(design[edge], heights.data[edge])[0]
        edge &= rise_m <= np.median(rise_m[edge])
    return Scan(name, (rise_m * (inward_m / FEATHER_M).clip(0, 1)).astype(np.float32), pixel_m)


def _finer(square: Array, rng: np.random.Generator) -> Array:
    """The bed at FINEST_M, with the noise of a survey."""
    finer = cv2.resize(square, None, fx=BED_M / FINEST_M, fy=BED_M / FINEST_M, interpolation=cv2.INTER_LINEAR)
    return np.asarray(finer + NOISE_M * rng.standard_normal(finer.shape, np.float32))


def _lay_wrecks(bed: Array, scans: list[Scan], rng: np.random.Generator) -> list[tuple[str, int, int]]:
    """On a lattice, wherever the bed has no hole. Gives the name, column and row of each."""
    laid, step = [], int(SPACING_M / FINEST_M)
    for row in range(step // 2, len(bed), step):
        for column in range(step // 2, bed.shape[1], step):
            scan = scans[rng.integers(len(scans))]
            rise_m = scan.turned(rng.uniform(0, 360))
            under = bed[row - len(rise_m) // 2 :, column - len(rise_m) // 2 :][: len(rise_m), : len(rise_m)]
            if under.shape == rise_m.shape and np.isfinite(under).all():
                under += rise_m
                laid.append((scan.name, column, row))
    return laid


def _searched(inputs: list[Path], model: Model, folder: Path) -> tuple[Layer, float]:
    output = folder / "found.gpkg"
    result = api.detect(inputs, model=str(model.path), output=output, confidence=LOWEST_SCORE, overwrite=True)
    return read_result(output).candidates, result["area_km2"] or 0.0


def _middles(candidates: Layer) -> Array:
    return np.asarray(shapely.get_coordinates(shapely.centroid(candidates.geometry)))


def _best_scores(candidates: Layer, places: Array, reach_m: Array | float) -> Array:
    near = np.linalg.norm(places[:, None] - _middles(candidates), axis=2) <= np.reshape(reach_m, (-1, 1))
    return np.asarray((near * candidates["confidence"]).max(axis=1, initial=0))


def score_scans(data: Path, part: str, model: Model, pixel_m: float, folder: Path) -> None:
    scans, rng = [read_scan(data, name) for name in SCANS[part]], np.random.default_rng(0)
    bare, with_wrecks, names, places = list[Path](), list[Path](), [], []
    for number, (square, transform) in enumerate(swan.squares(data, part)):
        bed = _finer(square, rng)
        wrecked = bed.copy()
        for name, column, row in _lay_wrecks(wrecked, scans, rng):
            names.append(name)
            places.append(transform * (column * FINEST_M / BED_M, row * FINEST_M / BED_M))
        for paths, heights, kind in ((bare, bed, "bare"), (with_wrecks, wrecked, "wrecks")):
            heights = cv2.resize(heights, None, None, *(FINEST_M / pixel_m,) * 2, cv2.INTER_AREA)
            paths.append(
                swan.write_grid(folder / f"{kind}-{number}.tif", heights, transform * Affine.scale(pixel_m / BED_M))
            )
    reach_m = np.where(np.equal(names, "sesa"), 4 * HIT_M, HIT_M)  # it is four times as long as the others
    scores = _best_scores(_searched(with_wrecks, model, folder)[0], np.array(places), reach_m)
    alarms, area_km2 = _searched(bare, model, folder)
    for threshold in sorted({model.card.threshold, *((0.3, 0.4, 0.5, 0.6, 0.7) if part == "tune" else ())}):
        found = scores >= threshold
        each = ", ".join(f"{name} {found[np.equal(names, name)].mean():.0%}" for name in SCANS[part])
        count = (alarms["confidence"] >= threshold).sum()
        print(
            f"{pixel_m} m, threshold {threshold}: {found.sum()} of {len(found)} found ({each}); {count} false alarms "
            f"in {area_km2:.2f} km2, or {count / area_km2:.1f} per km2",
            flush=True,
        )


def score_chart(data: Path, model: Model, folder: Path) -> None:
    """The whole river as it is, beside its charted wrecks."""
    candidates, area_km2 = _searched([data / swan.GRID], model, folder)
    names, places = swan.charted(data)
    with rasterio.open(data / swan.GRID) as file:
        surveyed = np.array([value[0] != file.nodata for value in file.sample(places)])
    print(f"Swan River: {(candidates['confidence'] >= model.card.threshold).sum()} candidates in {area_km2:.1f} km2")
    for name, score in zip(names[surveyed], _best_scores(candidates, places[surveyed], CHARTED_M), strict=True):
        print(f"  {name}: {score:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public datasets")
    parser.add_argument("model", help="a name or a file")
    parser.add_argument("--part", choices=tuple(SCANS), default="tune", help="score `test` only once, at the end")
    parser.add_argument("--pixel", type=float, nargs="+", default=[FINEST_M], choices=(0.5, 1, 2), help="in metres")
    arguments = parser.parse_args()
    model = Model(arguments.model)
    with tempfile.TemporaryDirectory() as scratch, without_search_log():
        for pixel_m in arguments.pixel:
            score_scans(arguments.data, arguments.part, model, pixel_m, Path(scratch))
        if arguments.part == "test":
            score_chart(arguments.data, model, Path(scratch))


if __name__ == "__main__":
    main()
