"""Read a labelled set in whatever format its tool wrote."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bathyscope.core.messages import get_logger, plural
from bathyscope.core.text import match_key
from bathyscope.datasets.exact import read_exact
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.formats.classes import class_lists
from bathyscope.datasets.formats.coco import read_coco
from bathyscope.datasets.formats.common import Entries
from bathyscope.datasets.formats.masks import BACKGROUNDS, class_colours, read_mask
from bathyscope.datasets.formats.tabular import holds_image_labels, read_csv
from bathyscope.datasets.formats.voc import read_voc
from bathyscope.datasets.formats.yolo import read_yolo
from bathyscope.datasets.sample import Dataset, Label, Sample
from bathyscope.datasets.sites import guess_sites
from bathyscope.errors import DatasetError
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.vector.delimited import column_named, read_table

log = get_logger(__name__)

FORMAT_VERSION = 1
FACTS_FILE, MANIFEST_FILE = "dataset.json", "manifest.csv"
FLAGS = ("loose", "generated", "unchecked")
EMPTY_FOLDERS = {"empty", "negative", "negatives", "background", "backgrounds"}
SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}
MANIFEST_COLUMNS = {"site": ("site", "group"), "split": ("split",), "stratum": ("stratum",), "source": ("source",)}

type Labelled = dict[Path, list[Label]]
type Reader = Callable[[Path, Folder], Entries]


def _entries(read: Reader, file: Path, folder: Folder) -> Entries:
    try:
        yield from read(file, folder)
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError) as error:
        raise DatasetError(t"Cannot read the labels in {file}: the file is cut off or damaged ({error!r}).") from error


def _read_labels(folder: Folder, only: Path | None, point_px: float | None) -> tuple[Labelled, list[str]]:
    """The labels, and the classes in the order that the files give. Of two formats for one image, the first stands."""
    lists = class_lists(folder)
    classes = list(dict.fromkeys(name for one in lists for name in one.names))
    readers: list[tuple[Reader, list[Path]]] = [
        (partial(read_coco, classes=classes), folder.ending_in(".json")),
        (partial(read_yolo, lists=lists, exact=read_exact(folder.root)), folder.ending_in(".txt")),
        (read_voc, folder.ending_in(".xml")),
        (partial(read_csv, point_px=point_px), folder.ending_in(".csv", ".tsv")),
        (partial(read_mask, lists=lists, colours=class_colours(folder)), folder.masks),
    ]
    labelled: Labelled = {}
    missing = []
    for read, files in readers:
        found: Labelled = {}
        for file in files if only is None else [file for file in files if file == only]:
            for image, labels in _entries(read, file, folder):
                if isinstance(image, str):
                    missing.append((image, file))
                else:
                    found[image] = list(dict.fromkeys([*found.get(image, ()), *labels]))
        labelled = found | labelled
    if count := len(missing):
        name, file = missing[0]
        log.warning(
            plural(
                count,
                t"{file} has labels for {name}, and that image is missing.",
                t"{count:,} labelled images are missing, such as {name} in {file}.",
            )
        )
    used = {item.name for labels in labelled.values() for item in labels}
    return labelled, [name for name in classes if name in used or not (folder.masks and match_key(name) in BACKGROUNDS)]


def _on_their_images(labelled: Labelled, folder: Folder) -> Labelled:
    """Without the labels that have no area on their image."""
    kept: Labelled = {}
    dropped_from = []
    for image, labels in labelled.items():
        boxes = np.reshape([item.box for item in labels], (-1, 2, 2)).clip(0, folder.frame(image).size if labels else 0)
        has_area = (boxes[:, 1] > boxes[:, 0]).all(axis=1)
        kept[image] = [item for item, keep in zip(labels, has_area, strict=True) if keep]
        dropped_from += [image] * (len(labels) - len(kept[image]))
    if count := len(dropped_from):
        first = dropped_from[0]
        if not any(kept.values()):
            raise DatasetError(t"No label has an area on its image, such as {first}. Check that they are in pixels.")
        log.warning(
            plural(
                count,
                t"A label of {first} has no area on that image, and is left out.",
                t"{count:,} labels have no area on their image, and are left out. The first is on {first}.",
            )
        )
    return kept


def _without_upright_corners(labelled: Labelled) -> Labelled:
    """Many tools store a plain box as four corners. Those say nothing of its direction, unless some are slanted."""
    corners = np.reshape([item.corners for labels in labelled.values() for item in labels if item.corners], (-1, 4, 2))
    if (np.abs(corners - np.roll(corners, 1, axis=1)).min(axis=2) > 0.01).any():
        return labelled
    return {image: [replace(item, corners=None) for item in labels] for image, labels in labelled.items()}


def _image_column(header: list[str]) -> list[int]:
    column = column_named(header, "image")
    return [] if column is None else [column]


def _listed_facts(folder: Folder) -> dict[Path, dict[str, str]]:
    """Each image's site, split and stratum, from a manifest.csv, groups.csv or sites.csv."""
    facts: dict[Path, dict[str, str]] = {}
    for file in folder.ending_in(".csv"):
        if file.stem.lower() not in ("manifest", "groups", "sites") or not (table := read_table(file, _image_column)):
            continue
        columns = {fact: column_named(table.header, *names) for fact, names in MANIFEST_COLUMNS.items()}
        (image_column,) = _image_column(table.header)
        for row in table.rows:
            if image := folder.image_for(file, row.cell(image_column)):
                facts[image] = {fact: row.cell(at) for fact, at in columns.items() if at is not None and row.cell(at)}
    return facts


def _split_of(folders: list[str], facts: dict[str, str]) -> str:
    """A manifest that names the sites overrules the folders, whose split may cut through a site."""
    by_folder = "" if "site" in facts else next((SPLITS[name] for name in folders if name in SPLITS), "")
    return SPLITS.get(facts.get("split", "").lower(), by_folder)


def _with_empty_images(labelled: Labelled, folder: Folder, unlabelled: str, path: Path) -> Labelled:
    known_empty = [
        image for image in folder.images if unlabelled == "empty" or EMPTY_FOLDERS & set(folder.folders(image))
    ]
    labelled = {image: [] for image in known_empty} | labelled
    if not labelled:
        raise DatasetError(
            t"{path} holds no labels for any image in it. YOLO, COCO, Pascal VOC, box CSV, masks and BIIGLE's CSV "
            t"are read."
        )
    if left_out := [image for image in folder.images if image not in labelled]:
        count, first = len(left_out), left_out[0]
        log.warning(
            plural(
                count,
                t"{first} has no labels and is left out. If it is known to be empty, pass --unlabelled empty.",
                t"{count:,} images, such as {first}, have no labels and are left out. If they are known to be empty, "
                t"pass --unlabelled empty.",
            )
        )
    return labelled


def _read_one(path: Path, unlabelled: str, point_px: float | None) -> Dataset:
    if not path.exists():
        raise DatasetError(t"{path} does not exist.")
    only = path if path.is_file() and path.suffix.lower() not in (".yaml", ".yml") else None
    root = path if path.is_dir() else path.parent
    folder = Folder(root.parent if root.name.lower() in ("annotations", "labels") else root)
    labelled, classes = _read_labels(folder, only, point_px)
    labelled = _with_empty_images(_on_their_images(labelled, folder), folder, unlabelled, path)
    stored = json.loads((folder.root / FACTS_FILE).read_bytes()) if (folder.root / FACTS_FILE).is_file() else {}
    if not isinstance(stored, dict) or "bathyscope_format" not in stored:
        stored, labelled = {}, _without_upright_corners(labelled)
    if stored.get("bathyscope_format", 0) > FORMAT_VERSION:
        raise DatasetError(t"{path} was written by a newer Bathyscope. Update Bathyscope.")
    listed, guessed, samples = _listed_facts(folder), guess_sites(sorted(labelled)), []
    for image, labels in sorted(labelled.items()):
        facts = listed.get(image, {})
        samples.append(
            Sample(
                image,
                tuple(labels),
                site=facts.get("site", guessed[image]),
                split=_split_of(folder.folders(image), facts),
                stratum=facts.get("stratum", ""),
                source=facts.get("source", ""),
                gsd_m=stored.get("gsd_m"),
                **{flag: stored.get(flag, False) for flag in FLAGS},
            )
        )
    names = dict.fromkeys([*classes, *sorted({name for sample in samples for name in sample.names})])
    unlabelled_images = [image for image in folder.images if image not in labelled]
    for_training = [image for image in unlabelled_images if _split_of(folder.folders(image), {}) in ("", "train")]
    return Dataset(samples, tuple(names), tuple(stored.get("credits", ())), tuple(for_training))


def _in_one_spelling(dataset: Dataset) -> Dataset:
    """Crab and crab are one class, and so are two Unicode forms of one name."""
    spelling: dict[str, str] = {}
    name_for = {name: spelling.setdefault(match_key(name), name) for name in dataset.classes}
    if len(spelling) == len(dataset.classes):
        return dataset
    samples = [
        replace(sample, labels=tuple(replace(item, name=item.name and name_for[item.name]) for item in sample.labels))
        for sample in dataset.samples
    ]
    return replace(dataset, samples=samples, classes=tuple(spelling.values()))


def read_datasets(paths: Sequence[str | Path], unlabelled: str = "skip", point_px: float | None = None) -> Dataset:
    return _in_one_spelling(Dataset.joined([_read_one(Path(path), unlabelled, point_px) for path in paths]))


def with_pixel_sizes(dataset: Dataset, image_gsd_m: float | None) -> Dataset:
    """A georeferenced image knows its own pixel size."""
    samples = []
    for sample in dataset.samples:
        gsd_m = sample.gsd_m
        if gsd_m is None and sample.path.suffix.lower() in (".tif", ".tiff", ".jp2"):
            with gdal_settings(), open_source(sample.path, Reading()) as source:
                if pixel_m := source.georef.pixel_m:
                    gsd_m = float(np.mean(pixel_m))
        samples.append(replace(sample, gsd_m=gsd_m or image_gsd_m))
    return dataset.only(samples)


def is_dataset(path: Path) -> bool:
    """As against a vector layer."""
    ending = path.suffix.lower()
    if ending in (".csv", ".tsv") and path.is_file():
        return holds_image_labels(path)
    if ending == ".json" and path.is_file():
        return b'"FeatureCollection"' not in path.read_bytes()
    return ending in (".yaml", ".yml", ".xml") or (path.is_dir() and ending != ".gdb")
