"""Read a labelled set in whatever format its tool wrote."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from yaml import YAMLError

from bathyscope.core.messages import get_logger
from bathyscope.datasets import formats
from bathyscope.datasets.exact import read_exact
from bathyscope.datasets.folder import Folder
from bathyscope.datasets.sample import Dataset, Label, Sample
from bathyscope.datasets.sites import guess_sites
from bathyscope.errors import DatasetError
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.vector.tables import read_table

log = get_logger(__name__)

FORMAT_VERSION = 1
FACTS_FILE, MANIFEST_FILE = "dataset.json", "manifest.csv"
FLAGS = ("loose", "generated", "unchecked")
EMPTY_FOLDERS = {"empty", "negative", "negatives", "background", "backgrounds"}
SPLITS = {"train": "train", "training": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}

Reader = Callable[[Path, Folder, list[str]], formats.Entries]


def _read_labels(
    folder: Folder, only: Path | None, point_px: float | None
) -> tuple[dict[Path, list[Label]], list[str]]:
    """Where two formats describe one image, the first stands."""
    readers: list[tuple[Reader, list[Path]]] = [
        (formats.read_coco, folder.ending_in(".json")),
        (partial(formats.read_yolo, exact=read_exact(folder.root)), folder.ending_in(".txt")),
        (formats.read_voc, folder.ending_in(".xml")),
        (partial(formats.read_csv, point_px=point_px), folder.ending_in(".csv")),
        (formats.read_mask, folder.masks),
    ]
    labelled: dict[Path, list[Label]] = {}
    missing = []
    file = folder.root
    try:
        classes = formats.yolo_classes(folder)
        for read, files in readers:
            found: dict[Path, list[Label]] = {}
            for file in files if only is None else [file for file in files if file == only]:
                for image, labels in read(file, folder, classes):
                    if isinstance(image, str):
                        missing.append(f"{image} (in {file})")
                    else:
                        found[image] = list(dict.fromkeys([*found.get(image, ()), *labels]))
            labelled = found | labelled
    except (ValueError, KeyError, TypeError, SyntaxError, YAMLError) as error:
        raise DatasetError(t"Cannot read the labels in {file}: the file is cut off or damaged ({error!r}).") from error
    if missing:
        log.warning(t"{len(missing)} labelled images are missing, such as {missing[0]}.")
    return labelled, classes


def _listed_facts(folder: Folder) -> dict[Path, dict[str, str]]:
    """Each image's site, split and stratum, from a manifest.csv, groups.csv or sites.csv."""
    facts: dict[Path, dict[str, str]] = {}
    columns = {"site": ("site", "group"), "split": ("split",), "stratum": ("stratum",), "source": ("source",)}
    for file in folder.ending_in(".csv"):
        if file.stem.lower() in ("manifest", "groups", "sites") and (
            table := read_table(file, lambda names: "image" in names)
        ):
            cells = {
                k: table.cells(i) for k, names in columns.items() if (i := formats.column(table, *names)) is not None
            }
            for row, name in enumerate(table.cells(formats.column(table, "image") or 0)):
                if image := folder.image_for(file, name):
                    facts[image] = {key: values[row] for key, values in cells.items() if values[row]}
    return facts


def _read_one(path: Path, unlabelled: str, point_px: float | None) -> Dataset:
    if not path.exists():
        raise DatasetError(t"{path} does not exist.")
    only = path if path.is_file() and path.suffix.lower() not in (".yaml", ".yml") else None
    root = path if path.is_dir() else path.parent
    folder = Folder(root.parent if root.name.lower() in ("annotations", "labels") else root)
    labelled, classes = _read_labels(folder, only and folder.root / only.relative_to(folder.root), point_px)
    for image in folder.images:
        if unlabelled == "empty" or EMPTY_FOLDERS & set(folder.folders(image)):
            labelled.setdefault(image, [])
    if not labelled:
        raise DatasetError(
            t"{path} holds {len(folder.images)} images and no labels for them. "
            t"YOLO, COCO, Pascal VOC, box CSV, masks and BIIGLE's CSV are read."
        )
    if left_out := [image for image in folder.images if image not in labelled]:
        log.warning(
            t"{len(left_out)} images, such as {left_out[0]}, have no labels and are left out. If they are known to be "
            t"empty, pass "
            t"--unlabelled empty.",
        )  # fmt: skip
    stored = json.loads((folder.root / FACTS_FILE).read_bytes()) if (folder.root / FACTS_FILE).is_file() else {}
    stored = stored if isinstance(stored, dict) and "bathyscope_format" in stored else {}
    if stored.get("bathyscope_format", 0) > FORMAT_VERSION:
        raise DatasetError(t"{path} was written by a newer Bathyscope. Update Bathyscope.")
    listed, guessed, samples = _listed_facts(folder), guess_sites(sorted(labelled)), []
    spelling = {name.casefold(): name for name in classes}  # Crab and crab are one class
    for image, labels in sorted(labelled.items()):
        facts = listed.get(image, {})
        split = next((SPLITS[name] for name in folder.folders(image) if name in SPLITS), "")
        split = (
            SPLITS.get(facts.get("split", "").lower(), "")
            if "site" in facts
            else SPLITS.get(facts.get("split", "").lower(), split)
        )
        with_area = tuple(
            replace(item, name=item.name and spelling.setdefault(item.name.casefold(), item.name))
            for item in labels
            if item.box[2] > item.box[0] and item.box[3] > item.box[1]
        )
        sample = Sample(image, with_area, facts.get("site", guessed[image]), split, gsd_m=stored.get("gsd_m"))
        samples.append(
            replace(
                sample,
                stratum=facts.get("stratum", ""),
                source=facts.get("source", ""),
                **{flag: stored.get(flag, False) for flag in FLAGS},
            )
        )
    names = dict.fromkeys([*classes, *sorted({name for sample in samples for name in sample.names})])
    return Dataset(samples, tuple(names), tuple(stored.get("credits", ())))


def read_datasets(paths: Sequence[str | Path], unlabelled: str = "skip", point_px: float | None = None) -> Dataset:
    return Dataset.joined([_read_one(Path(path), unlabelled, point_px) for path in paths])


def with_pixel_sizes(dataset: Dataset, image_gsd_m: float | None) -> Dataset:
    """A georeferenced image knows its own pixel size."""
    samples = []
    for sample in dataset.samples:
        pixel_m = None
        if sample.gsd_m is None and sample.path.suffix.lower() in (".tif", ".tiff", ".jp2"):
            with gdal_settings(), Raster(sample.path, Reading()) as raster:
                pixel_m = raster.georef.pixel_m
        samples.append(replace(sample, gsd_m=sample.gsd_m or (float(np.mean(pixel_m)) if pixel_m else image_gsd_m)))
    return dataset.only(samples)


def is_dataset(path: Path) -> bool:
    """As against a vector layer."""
    ending = path.suffix.lower()
    if ending == ".csv" and path.is_file():
        return read_table(path, formats.is_header) is not None
    if ending == ".json" and path.is_file():
        return b'"FeatureCollection"' not in path.read_bytes()
    return ending in (".yaml", ".yml", ".xml") or (path.is_dir() and ending != ".gdb")
