"""One model of a study and its detections. Each is kept under a hash of what decides it, so a study resumes."""

import hashlib
import json
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bathyscope.core.boxes import Boxes
from bathyscope.core.files import staged
from bathyscope.core.messages import get_logger
from bathyscope.core.pictures import save_lossless
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import DatasetError, SettingsError
from bathyscope.evaluation.imagesets import detect_in
from bathyscope.generate.cutting import read_chips, tile_chips
from bathyscope.inference.model import Model
from bathyscope.jobs import JOBS
from bathyscope.search.survey import without_search_log
from bathyscope.sources.grid import Grid
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.training.job import train
from bathyscope.training.study.design import Study, Values, datasets_of

log = get_logger(__name__)

GENERATORS = ("simulate", "synthesize", "chips")


def _key(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:12]


def _as_chips(sample: Sample, values: dict[str, Any], folder: Path) -> list[Sample]:
    names = np.array([label.name for label in sample.labels], object)
    boxes = np.array([label.box for label in sample.labels]).reshape(-1, 4)
    with gdal_settings(), Raster(sample.path, Reading()) as raster:
        grid = Grid(raster)
        return [
            replace(
                sample,
                path=save_lossless(folder / _key(sample.path, chip.rect), chip.image),
                labels=tuple(chip.labels(boxes, names, values.get("visibility", 0.3))),
            )
            for chip in read_chips(grid, *tile_chips(grid, values.get("size", 640), values.get("overlap", 0.2)))
        ]


@dataclass
class Runs:
    study: Study
    data: Path
    folder: Path

    @cached_property
    def folds(self) -> list[Dataset]:
        """The real data, split in the same way for every variant and seed."""
        facts, count = self.study.data, self.study.folds
        real = with_pixel_sizes(read_datasets([self.data / facts["real"]], facts["unlabelled"]), None)
        real = real.only([replace(sample, loose=sample.loose or facts["loose"]) for sample in real.samples])
        folds = (
            [splits.fold(real, count, index, facts["validation"]) for index in range(count)]
            if count > 1
            else [splits.split(real, facts["validation"], facts["test"])]
        )
        if not all(any(sample.names for sample in splits.part(fold, "test").samples) for fold in folds):
            raise DatasetError(
                t"{facts['real']} has too few sites with labels to test on. Name the sites in a manifest.csv."
            )
        return folds

    def _other(self, name: str) -> Dataset:
        recipe = self.study.datasets[name]
        if isinstance(recipe, str):
            return read_datasets([self.data / recipe])
        settings, path = dict(recipe), self.folder / "datasets" / f"{_key(recipe)}"
        if (job := settings.pop("job", None)) not in GENERATORS:
            raise SettingsError(t"The dataset {name} needs a job, one of: {', '.join(GENERATORS)}.")
        for key in set(settings) & {"input", "background", "mask", "labels"}:
            settings[key] = self.data / settings[key]
        if not path.exists():
            JOBS[job](settings | {"output": path})
        return read_datasets([path])

    def _training_set(self, values: Values, fold: int) -> Dataset:
        real, names = self.folds[fold], datasets_of(values)
        kept = real.only([s for s in real.samples if s.split == "val" or (s.split == "train" and "real" in names)])
        unscaled = not any(sample.gsd_m for sample in real.samples)  # then nothing can be compared but pixels
        others = [self._other(name) for name in names if name != "real"]
        others = [
            o.only([replace(s, split="train", gsd_m=None if unscaled else s.gsd_m) for s in o.samples]) for o in others
        ]
        return Dataset.joined([kept, *others])

    def model(self, values: Values, seed: int, fold: int, progress: Progress) -> Path:
        dataset = self._training_set(values, fold)
        content = [(s.path.name, s.path.stat().st_size, s.labels, s.split, s.loose) for s in dataset.samples]
        path = self.folder / "models" / f"{_key(content, values['chips'], values['train'], seed)}.onnx"
        if not path.exists():
            with staged(path, overwrite=False) as draft, tempfile.TemporaryDirectory() as chips:
                if values["chips"]:
                    cut = [
                        [s] if s.split == "val" else _as_chips(s, values["chips"], Path(chips)) for s in dataset.samples
                    ]
                    dataset = dataset.only([sample for part in cut for sample in part])
                train(
                    dataset,
                    JOBS["train"].settings(values["train"] | {"dataset": self.data, "output": path, "seed": seed}),
                    draft,
                    progress,
                )
        return path

    def detections(self, model: Path, values: Values, fold: int) -> list[Boxes]:
        test = splits.part(self.folds[fold], "test")
        path = model.with_suffix(f".{_key(values['detect'], [sample.path.name for sample in test.samples])}.npz")
        if not path.exists():
            with staged(path, overwrite=False) as draft, without_search_log():
                found = detect_in(test, Model(str(model)), values["detect"])
                np.savez_compressed(draft, *(np.c_[one.boxes.xyxy, one.boxes.score, one.boxes.label] for one in found))
        with np.load(path) as stored:
            return [Boxes(rows[:, :4], rows[:, 4], rows[:, 5]) for rows in stored.values()]
