"""Split by site, balanced by the number of labels of each class, by images, and by strata."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bathyscope.core.messages import get_logger, plural
from bathyscope.datasets.sample import Dataset, Sample
from bathyscope.errors import DatasetError

log = get_logger(__name__)

TRIES = 20


def assign_sites(samples: Sequence[Sample], shares: Sequence[float], seed: int) -> dict[str, int]:
    """The part that each site goes to. No part with a share is left empty while there are sites enough."""
    sites = {site: row for row, site in enumerate(sorted({sample.site for sample in samples}))}
    tallies = [["images", f"stratum {s.stratum}", *(f"class {name}" for name in s.names)] for s in samples]
    features = {name: column for column, name in enumerate(sorted({name for tally in tallies for name in tally}))}
    weight = np.zeros((len(sites), len(features)))
    for sample, tally in zip(samples, tallies, strict=True):
        np.add.at(weight[sites[sample.site]], [features[name] for name in tally], 1)
    weight /= weight.sum(axis=0)
    wanted, rng = np.array(shares, float)[:, None], np.random.default_rng(seed)
    best, best_misfit = np.zeros(len(sites), int), (np.inf, np.inf)
    for _ in range(TRIES if len(sites) < 2000 else 1):
        missing, part = np.repeat(wanted, len(features), axis=1), np.zeros(len(sites), int)
        for site in np.argsort(-weight.max(axis=1) * rng.uniform(0.3, 1, len(sites))):
            need = (missing @ weight[site] - (weight[site] ** 2).sum() / 2) / np.maximum(wanted[:, 0], 1e-9)
            part[site] = np.where(wanted[:, 0] > 0, need, -np.inf).argmax()
            missing[part[site]] -= weight[site]
        for empty in np.setdiff1d(np.flatnonzero(wanted[:, 0]), part):
            if len(donors := np.flatnonzero(np.bincount(part)[part] > 1)):
                part[rng.choice(donors)] = empty
        got = np.array([weight[part == index].sum(axis=0) for index in range(len(wanted))])
        if (misfit := (int((got[0] == 0).sum()), float(((got - wanted) ** 2).sum()))) < best_misfit:
            best, best_misfit = part, misfit
    return dict(zip(sites, best.tolist(), strict=True))


def _testable(dataset: Dataset) -> list[Sample]:
    real = [sample for sample in dataset.samples if not sample.generated]
    return real if any(sample.names for sample in real) else dataset.samples


def split(dataset: Dataset, validation: float, test: float = 0.0, seed: int = 0) -> Dataset:
    """Every sample gets a split. What the dataset fixes as validation or test stays so.

    Beside real labels, generated ones are only trained on: a score on them would say nothing.
    """
    if validation + test >= 1:
        raise DatasetError(t"--validation and --test leave nothing to train on.")
    fixed = {sample.split for sample in dataset.samples}
    shares = [0.0 if name in fixed else share for name, share in (("val", validation), ("test", test))]
    free = [sample for sample in _testable(dataset) if sample.split in ("", "train")]
    parts = assign_sites(free, [1 - sum(shares), *shares], seed) if free else {}
    names = ("train", "val", "test")
    samples = [
        replace(s, split=names[parts.get(s.site, 0)]) if s.split in ("", "train") else s for s in dataset.samples
    ]
    trained = {sample.site for sample in samples if sample.split == "train"}
    if leaking := sorted({sample.site for sample in samples if sample.split != "train"} & trained):
        count, first = len(leaking), leaking[0]
        log.warning(
            plural(
                count,
                t"The dataset's own split seems to put the site {first} on both sides. Its scores may flatter.",
                t"The dataset's own split seems to put {count:,} sites on both sides, such as {first}. Its scores may "
                t"flatter.",
            )
        )
    return dataset.only(samples)


def fold(dataset: Dataset, folds: int, index: int, validation: float, seed: int = 0) -> Dataset:
    """One of k folds as the test set; the rest is split again into training and validation."""
    if len({sample.site for sample in _testable(dataset)}) < folds:
        raise DatasetError(t"{folds} folds need at least as many sites. Name the sites in a manifest.csv.")
    parts = assign_sites(_testable(dataset), [1 / folds] * folds, seed)
    samples = [replace(sample, split="test" if parts.get(sample.site) == index else "") for sample in dataset.samples]
    return split(dataset.only(samples), validation, seed=seed)


def part(dataset: Dataset, name: str) -> Dataset:
    return dataset.only([sample for sample in dataset.samples if sample.split == name])
