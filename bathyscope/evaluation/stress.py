"""`stress`: a model on degraded imagery, and its false alarms on empty imagery."""

import itertools
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from bathyscope.core.files import staged_outputs, write_json
from bathyscope.core.pictures import save
from bathyscope.core.progress import Progress, part_of
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import LimitError, SettingsError
from bathyscope.evaluation import metrics
from bathyscope.evaluation.degradation import LEVELS, Level
from bathyscope.evaluation.imagesets import class_names, compare_in_images, detect_in, without_search_log
from bathyscope.evaluation.trial import chosen_rule
from bathyscope.inference import runtimes
from bathyscope.inference.model import Model
from bathyscope.jobs.evaluation import StressSettings
from bathyscope.jobs.spec import Result
from bathyscope.reports.page import table, tag, text_table, write_page
from bathyscope.search.results import SourceResult
from bathyscope.search.settings import load_model
from bathyscope.sources.inputs import list_images
from bathyscope.sources.raster import Raster, Reading, gdal_settings
from bathyscope.sources.visibility import GRADES

MAX_IMAGE_PIXELS = 2e8
MOST_AT_ONCE = 4
COLUMNS = ("map50", "map50_95", "precision", "recall", "f1")


def _degraded(dataset: Dataset, level: Level, reading: Reading, folder: Path, seed: int) -> Dataset:
    def one(index: int, sample: Sample) -> Sample:
        with gdal_settings(), Raster(sample.path, reading) as raster:
            if np.prod(raster.size, dtype=float) > MAX_IMAGE_PIXELS:
                raise LimitError(
                    t"{sample.path} is over the limit of {MAX_IMAGE_PIXELS:.0e} pixels to degrade. Cut it with chips."
                )
            image = level.apply(raster.read((0, 0, *raster.size)).values, np.random.default_rng((seed, index)))
        return replace(sample, path=save(folder / f"{index}.tif", image))  # noise is slow to compress, for little gain

    with ThreadPoolExecutor(min(runtimes.cores(), MOST_AT_ONCE)) as pool:
        return dataset.only(list(pool.map(one, itertools.count(), dataset.samples)))


def _visibility(found: list[SourceResult]) -> dict[str, float]:
    parts = [one.zones.parts() for one in found]
    area = np.array([sum(part[name].area for part in parts if name in part) for name in GRADES], float)
    return dict(zip(GRADES, (area / (area.sum() or 1)).tolist(), strict=True))


def _levels(dataset: Dataset, model: Model, settings: StressSettings, progress: Progress) -> dict[str, dict[str, Any]]:
    levels, reading = {}, Reading(model.channels, settings.bands)
    for index, (name, level) in enumerate(LEVELS.items()):
        with tempfile.TemporaryDirectory() as folder, without_search_log():
            images = _degraded(dataset, level, reading, Path(folder), settings.seed) if index else dataset
            given = vars(settings) | ({"bands": None, "crs": None} if index else {})
            found = detect_in(images, model, given, part_of(progress, index, len(LEVELS)))
        comparison = compare_in_images(
            dataset, [one.boxes for one in found], class_names(model, found), chosen_rule(settings)
        )
        scores = metrics.at_confidence(comparison, settings.confidence) | metrics.mean_precision(
            metrics.precision_table(comparison)
        )
        levels[name] = scores | {"visibility": _visibility(found)}
    return levels


def _false_alarms(empty: Dataset, model: Model, settings: StressSettings, progress: Progress) -> dict[str, Any]:
    found = detect_in(empty, model, vars(settings), progress, settings.confidence)
    counts = np.array([len(one.boxes) for one in found])
    area_m2 = np.array([one.plan.georef.area_m2(one.zones.searched) for one in found], float).sum()
    return {
        "images": len(found),
        "total": int(counts.sum()),
        "mean": float(counts.mean()),
        "median": float(np.median(counts)),
        "maximum": int(counts.max()),
        "share_affected": float((counts > 0).mean()),
        "per_km2": float(counts.sum() / area_m2 * 1e6) if area_m2 > 0 else None,
        "by_image": {one.plan.name: len(one.boxes) for one in found},
    }


def run(settings: StressSettings, progress: Progress) -> Result:
    if not settings.dataset and not settings.empty:
        raise SettingsError(t"Give labelled images, or --empty imagery, or both.")
    with staged_outputs(settings, ("report", "json")) as drafts:
        model, tables = load_model(settings), dict[str, Any]()
        if settings.confidence is None:
            settings = replace(settings, confidence=model.card.threshold)
        dataset = with_pixel_sizes(
            read_datasets(settings.dataset, settings.unlabelled, settings.point_size), settings.image_gsd
        )
        empty = [Sample(path, ()) for path in list_images(settings.empty)] or [
            s for s in dataset.samples if not s.labels
        ]
        figures: dict[str, Any] = {"confidence": settings.confidence, "levels": None, "false_alarms": None}
        if any(sample.labels for sample in dataset.samples):
            figures["levels"] = levels = _levels(dataset, model, settings, progress)
            rows = [
                (name, *(v[k] for k in COLUMNS), *(f"{s:.0%}" for s in v["visibility"].values()))
                for name, v in levels.items()
            ]
            tables[f"Degraded, at confidence {settings.confidence:g}, with the share of the area in each grade"] = (
                ("level", *COLUMNS, *GRADES),
                rows,
            )
        if empty:
            figures["false_alarms"] = alarms = _false_alarms(dataset.only(empty), model, settings, progress)
            names = tuple(alarms)[:-1]
            tables[f"False alarms on empty imagery, at confidence {settings.confidence:g}"] = (
                names,
                [tuple(alarms[k] for k in names)],
            )
        if settings.json:
            write_json(drafts["json"], figures)
        if settings.report:
            write_page(
                drafts["report"],
                f"Stress test of {model.name}",
                *(tag("div", tag("h2", k), table(*v)) for k, v in tables.items()),
            )
    message = "\n\n".join(f"{title}:\n{text_table(*content)}" for title, content in tables.items())
    return {"message": message, **{name: getattr(settings, name) for name in drafts}, **figures}
