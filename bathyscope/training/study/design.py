"""A study file: the data, and every combination of the values to try."""

import itertools
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bathyscope.errors import SettingsError
from bathyscope.jobs import JOBS
from bathyscope.jobs.common import SearchSettings
from bathyscope.jobs.spec import parameters_of
from bathyscope.training.augment import policy_named

Values = dict[str, dict[str, Any]]  # by section, then by setting

FIXED = {"dataset", "output", "overwrite", "seed", "validation", "unlabelled", "point_size"}
SECTIONS: dict[str, dict[str, Any]] = {
    "use": {"datasets": None},
    "chips": {p.name: p for p in JOBS["chips"].parameters if p.name in ("size", "overlap", "visibility")},
    "train": {p.name: p for p in JOBS["train"].parameters if p.name not in FIXED},
    "detect": {p.name: p for p in parameters_of(SearchSettings)},
}
DATA_DEFAULTS = {"real": None, "test": 0.25, "validation": 0.15, "loose": False, "unlabelled": "skip", "iou": 0.5}
MAX_RUNS = 10_000


@dataclass(frozen=True)
class Study:
    title: str
    seeds: list[int]
    folds: int
    data: dict[str, Any]
    datasets: dict[str, Any]  # by name: a path, or the job and settings that generate it
    variants: dict[str, Values]  # the first is the baseline


def _known(given: dict[str, Any], allowed: Any, where: str) -> None:
    if unknown := set(given) - set(allowed):
        raise SettingsError(t"{where} has no setting called {min(unknown)}. It takes: {', '.join(allowed)}.")


def _checked(values: Values, datasets: dict[str, Any]) -> Values:
    for section, settings in values.items():
        _known(settings, SECTIONS[section], f"[{section}]")
        for name, value in settings.items():
            if parameter := SECTIONS[section][name]:
                parameter.checked(value)
    policy_named(values["train"].get("augment", "none"))
    _known(dict.fromkeys(datasets_of(values)), ["real", *datasets], "use.datasets")
    return values


def datasets_of(values: Values) -> list[str]:
    return [name.strip() for name in values["use"].get("datasets", "real").split("+")]


def _variants(stored: dict[str, Any]) -> dict[str, Values]:
    variants: dict[str, Values] = {}
    for extra in stored.get("variant", [{}]):
        _known(extra, ["name", *SECTIONS], "[[variant]]")
        settings = {
            (section, k): v
            for section in SECTIONS
            for k, v in (stored.get(section, {}) | extra.get(section, {})).items()
        }
        for choice in itertools.product(
            *(value if isinstance(value, list) else [value] for value in settings.values())
        ):
            chosen = dict(zip(settings, choice, strict=True))
            varied = [f"{key[1]} {value}" for key, value in chosen.items() if isinstance(settings[key], list)]
            name = ", ".join(filter(None, [extra.get("name"), *varied])) or "as given"
            if name in variants or len(variants) > MAX_RUNS:
                raise SettingsError(
                    t"The variant {name!r} comes twice, or there are more than {MAX_RUNS:,}. Give each [[variant]] "
                    t"a name."
                )
            values = {section: {k: v for (where, k), v in chosen.items() if where == section} for section in SECTIONS}
            variants[name] = _checked(values, stored.get("datasets", {}))
    return variants


def read_study(path: Path) -> Study:
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _known(stored, ["title", "seeds", "folds", "data", "datasets", "variant", *SECTIONS], "A study")
        _known(stored.get("data", {}), DATA_DEFAULTS, "[data]")
        data = DATA_DEFAULTS | stored.get("data", {})
        seeds = [int(seed) for seed in stored.get("seeds", [0])]
        study = Study(
            stored.get("title", path.stem),
            seeds,
            int(stored.get("folds", 1)),
            data,
            stored.get("datasets", {}),
            _variants(stored),
        )
    except (SettingsError, ValueError, TypeError, AttributeError) as error:
        raise SettingsError(t"Cannot use {path}. {error}") from error
    if not data["real"] or not seeds or not study.variants:
        raise SettingsError(
            t'{path} needs at least one seed, one value of each setting, and real = "FOLDER" under [data].'
        )
    return study
