"""A study file: the data, and every combination of the values to try."""

import itertools
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from bathyscope.core.text import read_text
from bathyscope.errors import SettingsError
from bathyscope.jobs.common import SearchSettings
from bathyscope.jobs.datasets import CHIPS
from bathyscope.jobs.spec import Parameter, parameters_of
from bathyscope.jobs.training import TRAIN
from bathyscope.training.augment import policy_named
from bathyscope.training.recipe import Recipe

type Toml = dict[str, Any]  # a table as tomllib gives it
type Variant = dict[str, Toml]  # one value of each setting, by section and then by name

TRAINING_CHOICES = {field.name for field in fields(Recipe)} - {"seed"}
SECTIONS: dict[str, dict[str, Parameter | None]] = {
    "use": {"datasets": None},
    "chips": {one.name: one for one in CHIPS.parameters if one.name in ("size", "overlap", "visibility")},
    "train": {one.name: one for one in TRAIN.parameters if one.name in TRAINING_CHOICES},
    "detect": {one.name: one for one in parameters_of(SearchSettings)},
}
MOST_VARIANTS = 10_000


@dataclass(frozen=True)
class RealData:
    """The section [data]."""

    real: str = ""  # the folder, or the name of one of [datasets]
    test: float = 0.25
    validation: float = 0.15
    loose: bool = False
    unlabelled: str = "skip"
    iou: float = 0.5


@dataclass(frozen=True)
class Study:
    title: str
    seeds: list[int]
    folds: int
    data: RealData
    datasets: dict[str, str | Toml]  # by name: a path, or the job and settings that generate it
    variants: dict[str, Variant]  # the first is the baseline


def datasets_of(variant: Variant) -> list[str]:
    return [name.strip() for name in variant["use"].get("datasets", "real").split("+")]


def _refuse_unknown(given: Collection[str], allowed: Collection[str], where: str) -> None:
    if unknown := set(given) - set(allowed):
        raise SettingsError(t"{where} has no setting called {min(unknown)}. It takes: {', '.join(allowed)}.")


def _check(variant: Variant, datasets: Collection[str]) -> None:
    for section, settings in variant.items():
        _refuse_unknown(settings, SECTIONS[section], f"[{section}]")
        for name, value in settings.items():
            if parameter := SECTIONS[section][name]:
                parameter.checked(value)
    policy_named(variant["train"].get("augment", "none"))
    _refuse_unknown(datasets_of(variant), ["real", *datasets], "use.datasets")


def _combinations(common: Toml, own: Toml) -> Iterator[tuple[str, Variant]]:
    """Each way to take one value from every list, with a name that says which. `own` is one [[variant]]."""
    settings = {
        (section, name): value
        for section in SECTIONS
        for name, value in (common.get(section, {}) | own.get(section, {})).items()
    }
    choices = [value if isinstance(value, list) else [value] for value in settings.values()]
    for values in itertools.product(*choices):
        variant: Variant = {section: {} for section in SECTIONS}
        words = [own["name"]] if "name" in own else []
        for (section, name), value in zip(settings, values, strict=True):
            variant[section][name] = value
            if isinstance(settings[section, name], list):
                words.append(f"{name} {value}")
        yield ", ".join(words) or "as given", variant


def _variants(stored: Toml) -> dict[str, Variant]:
    variants: dict[str, Variant] = {}
    for own in stored.get("variant", [{}]):
        _refuse_unknown(own, ["name", *SECTIONS], "[[variant]]")
        for name, variant in _combinations(stored, own):
            if name in variants:
                raise SettingsError(t"The variant {name!r} comes twice. Give each [[variant]] a name of its own.")
            if len(variants) == MOST_VARIANTS:
                raise SettingsError(t"It has more than {MOST_VARIANTS:,} variants. Try fewer values.")
            _check(variant, stored.get("datasets", {}))
            variants[name] = variant
    return variants


def read_study(path: Path) -> Study:
    try:
        stored = tomllib.loads(read_text(path))
        _refuse_unknown(stored, ["title", "seeds", "folds", "data", "datasets", "variant", *SECTIONS], path.name)
        _refuse_unknown(stored.get("data", {}), [field.name for field in fields(RealData)], "[data]")
        study = Study(
            title=stored.get("title", path.stem),
            seeds=[int(seed) for seed in stored.get("seeds", [0])],
            folds=int(stored.get("folds", 1)),
            data=RealData(**stored.get("data", {})),
            datasets=stored.get("datasets", {}),
            variants=_variants(stored),
        )
    except (SettingsError, ValueError, TypeError, AttributeError) as error:
        raise SettingsError(t"Cannot use {path}. {error}") from error
    if not study.data.real or not study.seeds or not study.variants:
        raise SettingsError(
            t'{path} needs at least one seed, one value of each setting, and real = "FOLDER" under [data].'
        )
    return study
