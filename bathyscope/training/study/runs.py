"""One model of a study and its detections. Each is kept under a hash of what decides it, so a study resumes."""

import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Boxes
from bathyscope.core.files import key_of, staged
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
from bathyscope.jobs.training import TRAIN
from bathyscope.search.survey import without_search_log
from bathyscope.sources.gdal import gdal_settings
from bathyscope.sources.grid import Grid
from bathyscope.sources.sensors import open_source
from bathyscope.sources.source import Reading
from bathyscope.training.pipeline import train
from bathyscope.training.recipe import Recipe
from bathyscope.training.study.design import Study, Toml, Variant, datasets_of

GENERATORS = ("simulate", "synthesize", "chips")


def _key(*facts: object) -> str:
    """Short, because Windows limits the length of a path."""
    return key_of(*facts)[:12]


def _as_chips(sample: Sample, values: Toml, folder: Path) -> list[Sample]:
    names = np.array([label.name for label in sample.labels], object)
    boxes = np.array([label.box for label in sample.labels]).reshape(-1, 4)
    with gdal_settings(), open_source(sample.path, Reading()) as source:
        grid = Grid(source)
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
    """The models of a study, each trained when it is first asked for."""

    study: Study
    data: Path
    folder: Path

    @cached_property
    def folds(self) -> list[Dataset]:
        """The real data, split in the same way for every variant and seed."""
        data, count = self.study.data, self.study.folds
        if data.real in self.study.datasets:
            real = self._other(data.real)
        else:
            real = with_pixel_sizes(read_datasets([self.data / data.real], data.unlabelled), None)
        real = real.only([replace(sample, loose=sample.loose or data.loose) for sample in real.samples])
        if count > 1:
            folds = [splits.fold(real, count, index, data.validation) for index in range(count)]
        else:
            folds = [splits.split(real, data.validation, data.test)]
        if not all(any(sample.names for sample in splits.part(fold, "test").samples) for fold in folds):
            raise DatasetError(
                t"{data.real} has too few sites with labels to test on. Name the sites in a manifest.csv."
            )
        return folds

    @cached_property
    def tested(self) -> Dataset:
        """The test images of every fold, in turn."""
        return Dataset.joined([splits.part(fold, "test") for fold in self.folds])

    def _other(self, name: str) -> Dataset:
        recipe = self.study.datasets[name]
        if isinstance(recipe, str):
            return read_datasets([self.data / recipe])
        settings, path = dict(recipe), self.folder / "datasets" / _key(recipe)
        if (job := settings.pop("job", None)) not in GENERATORS:
            raise SettingsError(t"The dataset {name} needs a job, one of: {', '.join(GENERATORS)}.")
        for key in set(settings) & {"input", "background", "mask", "labels"}:
            settings[key] = self.data / settings[key]
        if not path.exists():
            JOBS[job](settings | {"output": path})
        return read_datasets([path])

    def _training_set(self, variant: Variant, fold: int) -> Dataset:
        real, names = self.folds[fold], datasets_of(variant)
        used_splits = ("train", "val") if "real" in names else ("val",)
        parts = [real.only([sample for sample in real.samples if sample.split in used_splits])]
        scaled = any(sample.gsd_m for sample in real.samples)  # otherwise nothing can be compared but pixels
        for other in (self._other(name) for name in names if name != "real"):
            samples = [replace(one, split="train", gsd_m=one.gsd_m if scaled else None) for one in other.samples]
            parts.append(other.only(samples))
        return Dataset.joined(parts)

    def model(self, variant: Variant, seed: int, fold: int, progress: Progress) -> Path:
        dataset = self._training_set(variant, fold)
        content = [
            (one.path.name, one.path.stat().st_size, one.labels, one.split, one.loose) for one in dataset.samples
        ]
        path = self.folder / "models" / f"{_key(content, variant['chips'], variant['train'], seed)}.onnx"
        if path.exists():
            return path
        settings = TRAIN.settings(variant["train"] | {"dataset": self.data, "output": path, "seed": seed})
        recipe = replace(Recipe.taken_from(settings), keep_better=False)
        with staged(path, overwrite=True) as draft, tempfile.TemporaryDirectory() as folder:
            if variant["chips"]:
                training = splits.part(dataset, "train").samples
                chips = [chip for sample in training for chip in _as_chips(sample, variant["chips"], Path(folder))]
                dataset = dataset.only([*chips, *splits.part(dataset, "val").samples])
            train(dataset, recipe, draft, progress)
        return path

    def detections(self, model: Path, variant: Variant, fold: int) -> list[Boxes]:
        test = splits.part(self.folds[fold], "test")
        path = model.with_suffix(f".{_key(variant['detect'], [sample.path.name for sample in test.samples])}.npz")
        if not path.exists():
            with staged(path, overwrite=False) as draft, without_search_log():
                found = detect_in(test, Model(str(model)), variant["detect"])
                np.savez_compressed(draft, *(np.c_[one.boxes.xyxy, one.boxes.score, one.boxes.label] for one in found))
        with np.load(path) as stored:
            return [Boxes(rows[:, :4], rows[:, 4], rows[:, 5]) for rows in stored.values()]
