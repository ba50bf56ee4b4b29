"""Write a labelled set as YOLO or COCO, with a manifest of every image's source, site and split."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from bathyscope.core.files import write_json
from bathyscope.datasets.exact import ExactLabels, write_exact
from bathyscope.datasets.frames import frame_of
from bathyscope.datasets.reading import FACTS_FILE, FLAGS, FORMAT_VERSION, MANIFEST_FILE
from bathyscope.datasets.sample import Dataset, Label, Sample
from bathyscope.vector.tables import write_csv


def _gathered(dataset: Dataset, root: Path) -> list[Sample]:
    """The samples with their images under images/SPLIT. Images already below `root` move, and others are copied."""
    samples, taken = [], set()
    for index, sample in enumerate(dataset.samples):
        stem = f"{sample.path.stem}_{index}" if sample.path.stem.casefold() in taken else sample.path.stem
        taken.add(stem.casefold())
        target = root / "images" / sample.split / f"{stem}{sample.path.suffix}"
        target.parent.mkdir(parents=True, exist_ok=True)
        if sample.path.is_relative_to(root):
            sample.path.replace(target)
        else:
            shutil.copyfile(sample.path, target)
        samples.append(replace(sample, path=target, source=sample.source or sample.path.name))
    return samples


def _yolo_coordinates(item: Label, size: tuple[int, int], oriented: bool) -> str:
    """Shares of the image: a centre and a size, or four corners. Ultralytics refuses a corner outside the image."""
    x0, y0, x1, y1 = item.box
    if oriented:
        corners = np.reshape(item.corners or (x0, y0, x1, y0, x1, y1, x0, y1), (4, 2))
        shares = (corners / size).clip(0, 1)
    else:
        shares = np.divide([((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0, y1 - y0)], size)
    return " ".join(f"{share:.7f}" for share in shares.ravel().tolist())


def _write_yolo(samples: list[Sample], classes: tuple[str, ...], root: Path) -> None:
    oriented = Dataset(samples, classes).oriented
    exact: ExactLabels = {}
    for sample in samples:
        frame = frame_of(sample.path)
        lines: dict[str, list[str]] = {"labels": []}
        for item in frame.to_upright(sample.labels):
            kind, index = ("ignore", 0) if item.name is None else ("labels", classes.index(item.name))
            coordinates = _yolo_coordinates(item, frame.upright_size, oriented)
            lines.setdefault(kind, []).append(f"{index} {coordinates}\n")
            if oriented:
                exact.setdefault(sample.path.stem, {})[coordinates] = item
        for kind, text in lines.items():
            (root / kind / sample.split).mkdir(parents=True, exist_ok=True)
            (root / kind / sample.split / f"{sample.path.stem}.txt").write_text("".join(text), encoding="utf-8")
    if oriented:
        write_exact(root, exact)
    splits = {split: f"images/{split}" for split in sorted({sample.split for sample in samples}) if split}
    facts = {"train": "images", "val": splits.get("train", "images")} | splits | {"names": dict(enumerate(classes))}
    (root / "data.yaml").write_text(yaml.safe_dump(facts, allow_unicode=True, sort_keys=False), encoding="utf-8")


def _write_coco(samples: list[Sample], classes: tuple[str, ...], root: Path) -> None:
    categories = [{"id": index, "name": name} for index, name in enumerate(classes, 1)]
    for split in {sample.split for sample in samples}:
        images: list[dict[str, object]] = []
        annotations: list[dict[str, object]] = []
        for image_id, sample in enumerate((sample for sample in samples if sample.split == split), 1):
            frame = frame_of(sample.path)
            width, height = frame.upright_size
            images.append(
                {
                    "id": image_id,
                    "file_name": sample.path.relative_to(root).as_posix(),
                    "width": width,
                    "height": height,
                }
            )
            for item in frame.to_upright(sample.labels):
                name, (x0, y0, x1, y1) = item.name, item.box
                box: dict[str, object] = {
                    "bbox": [x0, y0, x1 - x0, y1 - y0],
                    "area": (x1 - x0) * (y1 - y0),
                    "iscrowd": int(name is None),
                }
                if item.corners:
                    box["segmentation"] = [item.corners]
                category = 1 if name is None else classes.index(name) + 1
                annotations.append({"id": len(annotations) + 1, "image_id": image_id, "category_id": category, **box})
        stored = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
        (root / f"{split or 'annotations'}.json").write_text(json.dumps(stored))


def write_dataset(dataset: Dataset, root: Path, style: str = "yolo") -> list[Sample]:
    root.mkdir(parents=True, exist_ok=True)
    samples = _gathered(dataset, root)
    (_write_coco if style == "coco" else _write_yolo)(samples, dataset.classes, root)
    columns = {name: [getattr(sample, name) for sample in samples] for name in ("source", "site", "split", "stratum")}
    write_csv(
        root / MANIFEST_FILE, {"image": [sample.path.relative_to(root).as_posix() for sample in samples], **columns}
    )
    sizes = {sample.gsd_m for sample in samples}
    flags = {flag: (all if flag == "generated" else any)(getattr(s, flag) for s in samples) for flag in FLAGS}
    write_facts(root, sizes.pop() if len(sizes) == 1 else None, **flags, credits=dataset.credits)
    return samples


def write_facts(root: Path, gsd_m: float | None, **others: object) -> None:
    write_json(root / FACTS_FILE, {"bathyscope_format": FORMAT_VERSION, "gsd_m": gsd_m, **others})
