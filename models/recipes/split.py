"""The one split of the real sonar data into three parts: `train`, `tune` and `test`.

`tune` may be looked at, and sets the thresholds. `test` is scored only when a model is finished, and gives every
published figure. Pictures of real wrecks, aircraft and drowned people are never trained on.
"""

import csv
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from bathyscope.core.boxes import Array, components, from_centres

type Part = Literal["train", "tune", "test"]

SAME_PICTURE = 10  # key points that match under one transform
LAST_SWATH_OF_FIRST_MODEL = 211  # release 0.2.0, whose weights training starts from, knew the swaths up to this one
AALTONEN_TEST = {"person": (*range(46, 58), *range(194, 206)), "empty": tuple(range(60, 84))}  # whole runs of frames
RIVER = "sonar-recordings/humminbird/test.DAT"
PLAIN_SEABED = "sonar-recordings/plain-seabed.xtf"
SCOTSMAN = "sonar-xtf-scotsman/scotsman-iver2.xtf"
CRS_OF_RECORDING = {PLAIN_SEABED: "EPSG:32630"}  # it names none, and any UTM zone will do
# The stretches of a recording, as shares of its pings. The Scotsman's line is not cut, as it holds the one real wreck.
STRETCHES: dict[str, dict[Part, tuple[float, float]]] = {
    RIVER: {"train": (0.0, 0.5), "tune": (0.5, 0.7), "test": (0.7, 1.0)},
    PLAIN_SEABED: {"tune": (0.0, 0.5), "test": (0.5, 1.0)},
    SCOTSMAN: {"test": (0.0, 1.0)},
}


@dataclass(frozen=True)
class Picture:
    path: Path
    label: str
    boxes: Array  # upright, in pixels


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _boxed_in(table: Path) -> list[Picture]:
    boxes: dict[tuple[str, str], list[list[float]]] = {}
    for row in _rows(table):
        corners = [float(row[name]) for name in ("xmin", "ymin", "xmax", "ymax")]
        boxes.setdefault((row["image"], row["label"]), []).append(corners)
    return [Picture(table.parent / name, label, np.array(rows)) for (name, label), rows in sorted(boxes.items())]


def grey(path: Path) -> Array:
    return np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE))


def _boxed_ships(folder: Path) -> list[Picture]:
    pictures = []
    for labels in sorted(folder.glob("*.txt")):
        path = labels.with_suffix(".jpg")
        shares = from_centres(np.loadtxt(labels, ndmin=2)[:, 1:])
        pictures.append(Picture(path, "wreck", shares * np.tile(grey(path).shape[::-1], 2)))
    return pictures


def _features(image: Array) -> tuple[Array, Array]:
    """The positions of a picture's key points, and their descriptors as unit vectors."""
    scale = 300 / max(image.shape)
    small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    points, descriptors = cv2.SIFT.create(200, contrastThreshold=0.01).detectAndCompute(small, None)
    return np.array([point.pt for point in points]), descriptors / np.linalg.norm(descriptors, axis=1, keepdims=True)


def _same_scene(first: tuple[Array, Array], second: tuple[Array, Array]) -> bool:
    likeness = first[1] @ second[1].T
    best = likeness.argmax(axis=1)
    mutual = (likeness.argmax(axis=0)[best] == np.arange(len(best))) & (likeness.max(axis=1) > 0.93)
    if mutual.sum() < SAME_PICTURE:
        return False
    return bool(cv2.estimateAffine2D(first[0][mutual], second[0][best[mutual]])[1].sum() >= SAME_PICTURE)


def _recurring(pictures: list[Picture]) -> Array:
    """A group number for each picture, shared by those that show one scene, however cropped, turned or mirrored."""
    images = [grey(picture.path) for picture in pictures]
    plain, mirrored = [_features(image) for image in images], [_features(image[:, ::-1]) for image in images]
    pairs = [
        (a, b)
        for a, b in combinations(range(len(pictures)), 2)
        if _same_scene(plain[a], plain[b]) or _same_scene(plain[a], mirrored[b])
    ]
    first, second = np.array(pairs, int).reshape(-1, 2).T
    groups = components(len(pictures), first, second, kinds=np.arange(len(pictures)))
    return np.unique(groups, return_inverse=True)[1]


def targets(data: Path, label: str, part: Part) -> list[Picture]:
    """Real wrecks, aircraft or drowned people. Groups of recurring pictures go to `test` and `tune` in turn."""
    every = _boxed_in(data / "sonar-targets" / "boxes.csv") + _boxed_ships(data / "sonar-wreck-klsg" / "ship")
    pictures = [picture for picture in every if picture.label == label]
    parts = [("test", "tune")[group % 2] for group in _recurring(pictures)]
    return [picture for picture, its_part in zip(pictures, parts, strict=True) if its_part == part]


def swaths(data: Path, part: Part) -> list[Path]:
    """Santos's seabed, in runs of ten. No earlier model was trained or tuned on a swath of `test`."""

    def part_of(index: int, path: Path) -> Part:
        if int(path.stem.split("-")[-1]) > LAST_SWATH_OF_FIRST_MODEL:
            return "train" if index // 10 % 3 == 1 else "test"
        return "tune" if index // 10 % 3 == 2 else "train"

    paths = sorted((data / "sonar-seabed-santos").glob("*.jpg"))
    return [path for index, path in enumerate(paths) if part_of(index, path) == part]


def seabed_crops(data: Path, part: Part) -> list[Path]:
    """KLSG's empty seabed: the lower numbers tune, and the higher ones test."""
    paths = sorted((data / "sonar-wreck-klsg" / "seafloor").glob("*.jpg"), key=lambda p: int(p.stem.split("-")[-1]))
    return {"train": [], "tune": paths[: len(paths) // 2], "test": paths[len(paths) // 2 :]}[part]


def lake_frames(data: Path, part: Part) -> list[Picture]:
    """Aaltonen's frames, with his loose windows as boxes. None tunes: the earlier model knew all but a few."""
    root = data / "sonar-person-aaltonen"
    empty = [Picture(path, "person", np.zeros((0, 4))) for path in sorted((root / "empty").glob("*.jpg"))]
    frames = _boxed_in(root / "windows.csv") + empty
    held_out = [int(frame.path.stem) in AALTONEN_TEST[frame.path.parent.name] for frame in frames]
    return [frame for frame, held in zip(frames, held_out, strict=True) if part == ("test" if held else "train")]
