"""Score a sonar model on real data, through the same search as `detect`.

python models/recipes/score.py DATA_FOLDER MODEL [--part test] [--record]
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import rasterio
import shapely
import split
from affine import Affine

from bathyscope import api
from bathyscope.core.boxes import Array, Boxes, centres, iou
from bathyscope.core.geodesy import lengths, offsets_m
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample, label
from bathyscope.evaluation import metrics
from bathyscope.evaluation.imagesets import compare_in_images, detect_in
from bathyscope.evaluation.matching import Comparison, Rule
from bathyscope.inference.model import Model
from bathyscope.search.results import SourceResult
from bathyscope.search.survey import without_search_log
from bathyscope.vector.files import read_layer

type Rows = Iterator[tuple[str, str | Precision]]

LOWEST_SCORE = 0.03
SCOTSMAN_AT, SCOTSMAN_REACH_M = np.array([-68.82806, 48.44574]), 15
# A shift in pixels, a turn in degrees, and a factor on the brightness.
CHANGES = [(0, 0, 1), (3, 0, 1), (13, 0, 1), (0, 20, 1), (0, 45, 1), (0, 90, 1), (0, 160, 1), (0, 0, 0.6), (0, 0, 1.6)]


def results_of(paths: list[Path], model: Model, crs: str | None = None) -> list[SourceResult]:
    dataset = Dataset([Sample(path, ()) for path in paths], model.card.classes)
    return detect_in(dataset, model, {"crs": crs}, confidence=LOWEST_SCORE)


def searched(paths: list[Path], model: Model) -> list[Boxes]:
    return [result.boxes for result in results_of(paths, model)]


def _on_the_scotsman(lonlat: Array) -> Array:
    return lengths(offsets_m(np.broadcast_to(SCOTSMAN_AT, lonlat.shape), lonlat)) < SCOTSMAN_REACH_M


def compared(pictures: list[split.Picture], model: Model, rule: Rule) -> Comparison:
    """Pictures of one class. A candidate with another label is neither a hit nor a false alarm."""
    name, classes = pictures[0].label, model.card.classes
    samples = [Sample(one.path, tuple(label(name, box) for box in one.boxes), one.path.stem) for one in pictures]
    found = searched([one.path for one in pictures], model)
    boxes = [one[np.take(classes, one.label) == name] for one in found]
    return compare_in_images(Dataset(samples, (name,)), boxes, list(classes), rule)


@dataclass(frozen=True)
class Precision:
    average: float
    recall: float
    at_threshold: float
    objects: int
    pictures: int
    rule: Rule

    def __str__(self) -> str:
        return (
            f"AP {self.average:.3f}; recall {self.recall:.2f} and precision {self.at_threshold:.2f} at the threshold; "
            f"{self.objects} objects in {self.pictures} pictures; {self.rule.description}"
        )


def precision_on(pictures: list[split.Picture], model: Model, rule: Rule) -> Precision:
    comparison = compared(pictures, model, rule)
    average, point = metrics.precision_table(comparison)[0, 0], metrics.at_confidence(comparison, model.card.threshold)
    return Precision(average, point["recall"] or 0, point["precision"] or 0, len(comparison.truth), len(pictures), rule)


def false_alarms_on(paths: list[Path], model: Model) -> str:
    scores = np.sort(np.concatenate([found.score for found in searched(paths, model)]))[::-1]
    count = int((scores >= model.card.threshold).sum())
    return f"{count} in {len(paths)} pictures, {count / len(paths):.2f} each; the highest scores: {scores[:8].round(2)}"


def wreck_rows(data: Path, part: split.Part, model: Model) -> Rows:
    yield "real wrecks", precision_on(split.targets(data, "wreck", part), model, Rule("iou", 0.5))
    yield "real aircraft", precision_on(split.targets(data, "aircraft", part), model, Rule("iou", 0.5))
    yield "false alarms on Santos's swaths", false_alarms_on(split.swaths(data, part), model)
    yield "false alarms on KLSG's seabed", false_alarms_on(split.seabed_crops(data, part), model)


def person_rows(data: Path, part: split.Part, model: Model) -> Rows:
    if frames := split.lake_frames(data, part):
        yield "Aaltonen's dummy", precision_on(frames, model, Rule("inside"))
    yield "real drowned people", precision_on(split.targets(data, "person", part), model, Rule("iou", 0.3))
    yield "false alarms on KLSG's seabed", false_alarms_on(split.seabed_crops(data, part), model)


def line_rows(data: Path, part: split.Part, model: Model) -> Rows:
    """Every candidate on a stretch of a real line is a false alarm, but for one on the Scotsman."""
    total, total_km2 = 0, 0.0
    for name, stretches in split.STRETCHES.items():
        if part not in stretches:
            continue
        (result,) = results_of([data / name], model, crs=split.CRS_OF_RECORDING.get(name))
        width, height = result.record["size_px"]
        top, bottom = np.multiply(stretches[part], height)
        stretch = result.zones.searched & shapely.box(0, top, width, bottom)
        area_km2 = stretch.area * np.prod(result.record["pixel_m"] or 0) / 1e6
        middles = centres(result.boxes.xyxy)
        wrong = shapely.intersects_xy(stretch, *middles.T)
        if name == split.SCOTSMAN:
            on_wreck = wrong & _on_the_scotsman(result.plan.georef.to_lonlat(middles))
            wrong &= ~on_wreck
            yield "scores on the Scotsman", str(np.sort(result.boxes.score[on_wreck])[::-1][:5].round(2))
        scores = np.sort(result.boxes.score[wrong])[::-1]
        count = int((scores >= model.card.threshold).sum())
        total, total_km2 = total + count, total_km2 + area_km2
        yield f"false alarms on {name}", f"{count} in {area_km2:.4f} km2; the highest scores: {scores[:5].round(2)}"
    yield "false alarms on all lines", f"{total} in {total_km2:.4f} km2, or {total / total_km2:.0f} per km2"


def _changed(mosaic: Path, path: Path, shift_px: int, turn_deg: float, gain: float) -> None:
    """Other pixels for the same ground."""
    with rasterio.open(mosaic) as file:
        image, profile = file.read(1), file.profile
    side = int(np.hypot(*image.shape))
    move = Affine.translation(side / 2 + shift_px, side / 2 + shift_px) * Affine.rotation(turn_deg)
    move *= Affine.translation(-(image.shape[1] // 2), -(image.shape[0] // 2))
    matrix = np.reshape((Affine.translation(-0.5, -0.5) * move * Affine.translation(0.5, 0.5))[:6], (2, 3))
    changed = cv2.warpAffine(cv2.convertScaleAbs(image, alpha=gain), matrix, (side, side))
    layout = {"width": side, "height": side, "count": 1, "transform": profile["transform"] * ~move}
    with rasterio.open(path, "w", "GTiff", dtype="uint8", nodata=0, crs=profile["crs"], **layout) as file:
        file.write(changed, 1)


def _candidates(image: Path, model: Model) -> dict[str, Array]:
    api.detect(image, model=str(model.path), output=image.with_suffix(".gpkg"), overwrite=True)
    return read_layer(f"{image.with_suffix('.gpkg')}|layername=candidates").columns


def steadiness_rows(data: Path, model: Model, scratch: Path) -> Rows:
    """How far the Scotsman's candidate moves from where the unchanged mosaic has it."""
    api.mosaic(data / split.SCOTSMAN, gsd=0.1, output=scratch / "scotsman.tif")
    places = []
    for number, change in enumerate(CHANGES):
        _changed(scratch / "scotsman.tif", scratch / f"{number}.tif", *change)
        found = _candidates(scratch / f"{number}.tif", model)
        lonlat = np.c_[found["lon"], found["lat"]].astype(float)
        outcome = "lost"
        for row in np.flatnonzero(_on_the_scotsman(lonlat))[:1]:
            places.append(lonlat[[row]])
            outcome = f"moved {lengths(offsets_m(places[0], places[-1]))[0]:.1f} m; "
            outcome += ", ".join(f"{name} {found[name][row]:.2f}" for name in ("fit_err_m", "length_m", "confidence"))
        yield "the Scotsman, shifted {} px, turned {} degrees, {} times as bright".format(*change), outcome


def _sides_and_axis(corners: Array) -> Array:
    """Rows of length, width, and the angle of the length in degrees."""
    sides = np.diff(corners[:, :3], axis=1)
    x, y = sides[np.arange(len(sides)), lengths(sides).argmax(axis=1)].T
    return np.asarray(np.c_[lengths(sides).max(axis=1), lengths(sides).min(axis=1), np.degrees(np.arctan2(y, x))])


def size_rows(part: split.Part, model: Model, scratch: Path) -> Rows:
    """On simulated wrecks, since the real ones have no oriented boxes."""
    for length_m, gsd_m in ((6, 0.1), (12, 0.1), (40, 0.3)):
        folder, seed = scratch / f"wrecks-{length_m}", {"tune": 9001, "test": 9002}[part]
        api.simulate(view="mosaic", count=25, length=length_m, gsd=gsd_m, seed=seed, output=folder)
        truth = read_datasets([folder]).samples[0]
        (found,) = searched([truth.path], model)
        found = found[found.score >= model.card.threshold]
        overlaps = iou(truth.boxes[:, None], found.xyxy[None])
        hit = overlaps.max(axis=1) > 0.3
        outlines = shapely.oriented_envelope(found.outlines()[overlaps.argmax(axis=1)[hit]])
        true = _sides_and_axis(truth.corners[hit])
        given = _sides_and_axis(shapely.get_coordinates(outlines).reshape(-1, 5, 2))
        off = np.abs(np.c_[100 * (given[:, :2] / true[:, :2] - 1), (given[:, 2] - true[:, 2] + 90) % 180 - 90])
        yield (
            f"{len(hit)} simulated wrecks of {0.6 * length_m:g} to {1.6 * length_m:g} m",
            f"{hit.mean():.0%} found, with {len(found) - hit.sum()} other candidates. Length, width and axis: median "
            f"errors {np.median(off, axis=0).round(1)} (%, %, degrees); shares inside 15%, 15% and 10 degrees "
            f"{(off <= (15, 15, 10)).mean(axis=0).round(2)}",
        )


def _record(rows: dict[str, str | Precision], model: Model) -> None:
    """The first row with a precision becomes the card's headline."""
    from bathyscope.training.export import write_card

    name, first = next((name, row) for name, row in rows.items() if isinstance(row, Precision))
    accuracy = {
        "measured_on": f"{first.pictures} pictures of {name}, neither trained nor tuned on",
        "hit": first.rule.description,
        "map50": round(float(first.average), 3),
        "false_alarms_on_real_lines": rows["false alarms on all lines"],
    }
    write_card(model.path, replace(model.card, accuracy=accuracy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public datasets")
    parser.add_argument("model", help="a name or a file")
    parser.add_argument("--part", choices=("tune", "test"), default="tune", help="score `test` only once, at the end")
    parser.add_argument("--record", action="store_true", help="write the figures into the model's card")
    arguments = parser.parse_args()
    data, part, model = arguments.data, arguments.part, Model(arguments.model)
    with tempfile.TemporaryDirectory() as scratch, without_search_log():
        tables = [line_rows(data, part, model)]
        if "person" in model.card.classes:
            tables += [person_rows(data, part, model)]
        else:
            tables += [wreck_rows(data, part, model), size_rows(part, model, Path(scratch))]
            tables += [steadiness_rows(data, model, Path(scratch))] if part == "test" else []
        rows = {}
        for name, figures in chain(*tables):
            rows[name] = figures
            print(f"{name}: {figures}", flush=True)
    if arguments.record:
        _record(rows, model)


if __name__ == "__main__":
    main()
