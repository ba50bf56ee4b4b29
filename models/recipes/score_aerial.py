"""Score an aerial model on real imagery, through the same search as `detect`.

python models/recipes/score_aerial.py DATA_FOLDER MODEL [--part test]

`tune` may be looked at, and sets the threshold. `test` is scored when a model is finished. Real wrecks come from
scans, which are blended into real beds here, with none of the simulator's code.
"""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path

import cv2
import numpy as np
import rasterio
from aerial_wreck import BEACH_TRAINED_ON, beaches
from numpy.random import Generator
from score import LOWEST_SCORE, Rows
from split import Part

from bathyscope.core.boxes import Array, Boxes, centres, iou, share_inside
from bathyscope.core.pictures import contact_sheet, save, with_boxes
from bathyscope.datasets.reading import read_datasets
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.evaluation.imagesets import detect_in
from bathyscope.inference.model import Model
from bathyscope.search.survey import without_search_log

# The outline of each wreck in its scan, as x and y in shares of the picture. Model-labelled.
SCANS: dict[Part, dict[str, tuple[tuple[float, float], ...]]] = {
    "tune": {
        "sesa": ((0.3, 0.06), (0.55, 0.05), (0.64, 0.6), (0.62, 0.87), (0.45, 0.88), (0.24, 0.6)),
        "alextbrown": ((0.74, 0.19), (0.8, 0.2), (0.68, 0.94), (0.57, 0.93), (0.53, 0.65)),
    },
    "test": {
        "applecrossbarge": ((0.48, 0.02), (0.88, 0.27), (0.94, 0.75), (0.62, 0.98), (0.2, 0.78), (0.08, 0.4)),
        "mayfield": ((0.55, 0.1), (0.78, 0.3), (0.72, 0.7), (0.45, 0.92), (0.25, 0.7), (0.28, 0.3)),
        "pointwalter": ((0.55, 0.02), (0.92, 0.3), (0.88, 0.75), (0.52, 0.98), (0.1, 0.72), (0.15, 0.3)),
    },
}
REEF_M, MARINA_M, AFLOAT_M, BLEND_M = 0.167, 0.27, 0.5, 0.2  # the marina's and the boats' are guessed from the boats
PLACINGS, HIT_IOU = 10, 0.3
LOOKS = ("bare", "overgrown", "blank")


@dataclass(frozen=True)
class Searcher:
    model: Model
    scratch: Path

    def __call__(self, images: list[Array], gsd_m: float) -> list[Boxes]:
        paths = [save(self.scratch / f"{number}.png", image) for number, image in enumerate(images)]
        dataset = Dataset([Sample(path, ()) for path in paths], self.model.card.classes)
        results = detect_in(dataset, self.model, {"image_gsd": gsd_m}, confidence=LOWEST_SCORE)
        return [result.boxes for result in results]

    def count(self, scores: Array) -> int:
        return int((scores >= self.model.card.threshold).sum())


def _reef(data: Path, part: Part) -> Array:
    """The northern half is for tuning."""
    with rasterio.open(data / "aerial-reef" / "reef.tif") as file:
        return np.asarray(np.array_split(file.read().transpose(1, 2, 0), 2)[part == "test"])


def _beaches(data: Path, part: Part) -> list[Array]:
    """Tuning has the stretch that was trained on, and the test has the rest."""
    return [np.split(image, [int(BEACH_TRAINED_ON * len(image))])[part == "test"] for image in beaches(data)]


def _scan(data: Path, name: str, outline: Array) -> Array:
    """Planes at BLEND_M: brightness beside the scan's own sediment, height above it in metres, and the wreck's mask."""
    with rasterio.open(data / "wreck-scans" / f"{name}_ortho.tif") as file:
        grey, valid, pixel_m = file.read((1, 2, 3)).mean(axis=0), file.read(4) > 0, file.res[0]
    with rasterio.open(data / "wreck-scans" / f"{name}_height.tif") as file:
        height = file.read(1, masked=True)
    valid &= ~height.mask
    mask = cv2.fillPoly(np.zeros(grey.shape, np.uint8), [(outline * grey.shape[::-1]).astype(np.int32)], 1) > 0
    around = valid & ~mask
    rows, columns = np.indices(grey.shape)
    terms = np.dstack([rows, columns, np.ones_like(rows)])
    bed = terms @ np.linalg.lstsq(terms[around], height.data[around])[0]
    bed += np.percentile((height.data - bed)[valid], 20)  # some scans end on the hull, above the sediment
    planes = [np.where(valid, grey / np.median(grey[around]), 1), np.where(valid, height.data - bed, 0), mask]
    reduced = pixel_m / BLEND_M
    return np.asarray(
        cv2.resize(np.dstack(planes).astype(np.float32), None, fx=reduced, fy=reduced, interpolation=cv2.INTER_AREA)
    )


def _water_chip(bed: Array, gsd_m: float, side_m: float, rng: Generator) -> Array:
    """A square at BLEND_M whose middle is under water, which takes the red out."""
    side = min(int(side_m / gsd_m), len(bed))
    for _ in range(1000):
        y, x = rng.integers(np.subtract(bed.shape[:2], side - 1))
        chip = bed[y : y + side, x : x + side]
        middle = chip[side // 3 : -side // 3, side // 3 : -side // 3].astype(float)
        if (middle[..., 1] > 1.12 * middle[..., 0]).mean() > 0.95 and chip.any(axis=2).mean() > 0.9:
            enlarged = gsd_m / BLEND_M
            return np.asarray(cv2.resize(chip, None, fx=enlarged, fy=enlarged, interpolation=cv2.INTER_CUBIC))
    raise ValueError("The bed has no open water.")


def _blended(chip: Array, scan: Array, look: str, rng: Generator) -> tuple[Array, Array]:
    """The scan's sediment takes the bed's colour and fades into it, so that the edge of the data does not show.

    A bare wreck has only the scan's own tones, and the sun on its relief. An overgrown one is darker where it stands
    up. A blank has the patch of sediment and no wreck, to show how much the patch alone gives away.
    """
    side = len(chip)
    matrix = cv2.getRotationMatrix2D((scan.shape[1] / 2, len(scan) / 2), rng.uniform(0, 360), 1)
    matrix[:, 2] += (side - np.array(scan.shape[1::-1])) / 2
    tone, height, mask = cv2.split(cv2.warpAffine(scan, matrix, (side, side), borderValue=(1, 0, 0)))
    sun, clarity, weed = rng.uniform((0, 0.6, 0.3), (2 * np.pi, 1, 0.6))
    south, east = np.gradient(height, BLEND_M)
    facing = (0.8 + 0.6 * (east * np.cos(sun) + south * np.sin(sun))) / np.sqrt(1 + east**2 + south**2)
    tone = tone * (0.5 + 0.5 * facing.clip(0) / 0.8)
    if look == "overgrown":
        tone *= 1 - weed * ((height - 0.1) / 0.3).clip(0, 1)
    tone = 1 + (look != "blank") * clarity * (cv2.GaussianBlur(tone, (0, 0), 1) - 1)
    opacity = (2 * cv2.GaussianBlur(mask, (0, 0), 1 / BLEND_M)).clip(0, 1)[..., None]
    wreck = cv2.GaussianBlur(chip, (0, 0), 3 / BLEND_M) * tone[..., None] + rng.normal(0, 2, (side, side, 1))
    image = (chip * (1 - opacity) + wreck * opacity).clip(0, 255).astype(np.uint8)
    x, y, width, rows = cv2.boundingRect((mask > 0.5).astype(np.uint8))
    packed = cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, 85))[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB), np.array([x, y, x + width, y + rows], float)


def _best_on(truth: Array, found: Boxes) -> float:
    return float(found.score[iou(truth, found.xyxy) >= HIT_IOU].max(initial=0))


def scan_rows(data: Path, part: Part, search: Searcher) -> Rows:
    beds = {"reef": (_reef(data, part), REEF_M), "sand": (_beaches(data, part)[0], 1.0)}
    scans = {name: _scan(data, name, np.array(outline)) for name, outline in SCANS[part].items()}
    if part == "tune":  # Sesa is a ship of 85 m, which no bed here could hold
        scans["sesa"] = cv2.resize(scans["sesa"], None, fx=0.35, fy=0.35, interpolation=cv2.INTER_AREA)
    shown = []
    for look, (kind, (bed, gsd_m)) in product(LOOKS, beds.items()):
        figures, rng = [], np.random.default_rng(0)
        for name, scan in scans.items():
            placed = [_blended(_water_chip(bed, gsd_m, 60, rng), scan, look, rng) for _ in range(PLACINGS)]
            found = search([image for image, _ in placed], BLEND_M)
            scores = np.array([_best_on(box, boxes) for (_, box), boxes in zip(placed, found, strict=True)])
            figures.append(f"{name} {search.count(scores)} of {PLACINGS} (median score {np.median(scores):.2f})")
            shown += [image for image, _ in placed[:2]]
        yield f"{look} scans on {kind}", ", ".join(figures)
    save(search.scratch / "blends.png", contact_sheet(shown, 4 * len(scans), 150))


def timber_rows(data: Path, search: Searcher) -> Rows:
    """The one real wreck that lies in daylight, as it was photographed."""
    with rasterio.open(data / "wreck-scans" / "alextbrown_ortho.tif") as file:
        image, valid, pixel_m = file.read((1, 2, 3)).transpose(1, 2, 0).copy(), file.read(4) > 0, file.res[0]
    image[~valid] = np.median(image[valid], axis=0)
    (found,) = search([image], pixel_m)
    yield "scores on the beach timbers", str(found.score.round(2))


def _turns(image: Array) -> Iterator[Array]:
    for turns in range(4):
        yield np.ascontiguousarray(np.rot90(image, turns))


def empty_rows(data: Path, part: Part, search: Searcher) -> Rows:
    """With no mask, so land counts too."""
    places = {"reef": (list(_turns(_reef(data, part))), REEF_M), "shore": (_beaches(data, part), 1.0)}
    for name, (images, gsd_m) in places.items():
        found = search(images, gsd_m)
        save(search.scratch / f"{name}.png", with_boxes(images[0], found[0].xyxy[found[0].score > 0.2]))
        scores = np.sort(np.concatenate([boxes.score for boxes in found]))[::-1]
        area_km2 = np.mean([image.any(axis=2).sum() for image in images]) * gsd_m**2 / 1e6
        counts = [search.count(boxes.score) for boxes in found]
        rate = f"{np.mean(counts) / area_km2:.0f} per km2"
        yield f"false alarms on the {name}", f"{counts} in views of {area_km2:.3f} km2, {rate}: {scores[:8].round(2)}"


def boat_rows(data: Path, part: Part, search: Searcher) -> Rows:
    """Every other tile, and the western half of the marina, are for tuning."""
    for name, gsd_m in (("marina", MARINA_M), ("afloat", AFLOAT_M)):
        samples = sorted(read_datasets([data / "aerial-boats" / name]).samples, key=lambda sample: sample.path)
        samples = samples if name == "marina" else samples[part == "test" :: 2]
        images = [cv2.imread(str(sample.path), cv2.IMREAD_COLOR_RGB) for sample in samples]
        scores, others = [], 0
        for sample, image, found in zip(samples, images, search(images, gsd_m), strict=True):
            boats = sample.boxes
            if name == "marina":
                middle = image.shape[1] / 2
                boats = boats[(centres(boats)[:, 0] > middle) == (part == "test")]
                found = found[(centres(found.xyxy)[:, 0] > middle) == (part == "test")]
            on_boat = (iou(boats[:, None], found.xyxy[None]) > 0.2) | (share_inside(found.xyxy, boats[:, None]) > 0.5)
            scores += (on_boat * found.score).max(axis=1, initial=0).tolist()
            others += search.count(found.score[~on_boat.any(axis=0)])
        called = f"{search.count(np.array(scores))} of {len(scores)}, and {others} other candidates"
        yield f"boats called wrecks, {name}", f"{called}: {np.sort(scores)[::-1][:8].round(2)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public datasets")
    parser.add_argument("model", help="a name or a file")
    parser.add_argument("--part", choices=("tune", "test"), default="tune", help="score `test` only once, at the end")
    parser.add_argument("--pictures", type=Path, help="a folder in which to keep pictures of what was searched")
    arguments = parser.parse_args()
    data, part = arguments.data, arguments.part
    with tempfile.TemporaryDirectory() as scratch, without_search_log():
        search = Searcher(Model(arguments.model), arguments.pictures or Path(scratch))
        tables = [rows(data, part, search) for rows in (empty_rows, boat_rows, scan_rows)]
        for name, figures in chain(timber_rows(data, search), *tables):
            print(f"{name}: {figures}", flush=True)


if __name__ == "__main__":
    main()
