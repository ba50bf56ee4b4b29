"""`train`: from labelled images to a model that `detect` runs with no further settings."""

import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from bathyscope import __version__
from bathyscope.core.boxes import sizes
from bathyscope.core.files import cache_folder, fingerprint, key_of, staged
from bathyscope.core.messages import get_logger, message
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.reading import read_datasets, with_pixel_sizes
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import DatasetError, ModelError, SettingsError
from bathyscope.evaluation import calibration, metrics
from bathyscope.evaluation.imagesets import compare_in_images, detect_in
from bathyscope.evaluation.matching import Rule
from bathyscope.inference import runtimes
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.jobs.spec import Result
from bathyscope.jobs.training import TrainResult, TrainSettings
from bathyscope.search.results import SourceResult
from bathyscope.search.survey import without_search_log
from bathyscope.training import export, networks
from bathyscope.training.augment import Policy, policy_named
from bathyscope.training.crops import Crops, Framing
from bathyscope.training.curves import write_curves
from bathyscope.training.framing import choose_framing
from bathyscope.training.loop import Schedule, Trainer
from bathyscope.training.networks.base import Blueprint, Network
from bathyscope.training.preview import write_sheet
from bathyscope.training.recipe import Recipe
from bathyscope.vector.tables import write_csv

log = get_logger(__name__)

FREE_TILE_PX = 1024
UNCHECKED_THRESHOLD = 0.5
SAME_OBJECT = Rule("iou", 0.3)  # a stricter rule would leave the worst positions out of the measured error
KEPT_BACK_S = 12.0  # of the budget, for the export and its measurement


def _device(wanted: str) -> str:
    gpu = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else None
    if wanted == "gpu" and gpu is None:
        raise SettingsError(t"--device gpu: PyTorch finds no GPU here. Pass --device cpu.")
    return gpu if gpu and wanted != "cpu" else "cpu"


def _network(settings: Recipe, dataset: Dataset, framing: Framing, earlier: Model | None) -> Network:
    name = settings.network or (earlier and earlier.card.training.get("network")) or "compact"
    pretrained = "none" if earlier else settings.pretrained
    oriented = dataset.oriented or (earlier is not None and earlier.card.layout == "compact-obb")
    torch.manual_seed(settings.seed)
    network = networks.build(
        Blueprint(
            name,
            dataset.classes,
            framing.channels,
            framing.crop_px,
            pretrained,
            framing.preprocess == "learned",
            oriented,
            earlier is not None,
        )
    )
    if earlier and export.load_weights(network, earlier) < 0.9:
        raise ModelError(t"{earlier.name} is not a {name} network that Bathyscope trained, so --start cannot use it.")
    return network


def _first_card(network: Network, dataset: Dataset, framing: Framing) -> Card:
    card = replace(
        network.card,
        bands=framing.bands,
        classes=dataset.classes,
        preprocess=framing.preprocess,
        gsd_m=framing.gsd_m,
        scale=framing.scale,
    )
    tile_px = max(FREE_TILE_PX, 2 * framing.crop_px) if network.free_size else framing.crop_px
    longest = np.concatenate([sizes(sample.boxes).max(axis=1) * framing.scale_of(sample) for sample in dataset.samples])
    # Nearly every object is then whole in some tile, and the merge joins the rest.
    overlap = np.clip(max(48, 1.25 * np.percentile(longest, 95)) / tile_px, 0, 0.35)
    return replace(card, tile_px=tile_px, overlap=round(float(overlap), 4))


def _position_error(
    held_out: Dataset, found: list[SourceResult], threshold: float, framing: Framing
) -> tuple[float | None, float]:
    """Loose boxes say nothing about the centre."""
    tight = held_out.only([replace(s, labels=() if s.loose else s.labels, loose=False) for s in held_out.samples])
    scales = np.array([min(1.0, framing.scale_of(sample)) for sample in held_out.samples])
    comparison = compare_in_images(tight, [one.boxes for one in found], list(held_out.classes), SAME_OBJECT)
    return calibration.fit_error(comparison, threshold, scales)


def _measured(path: Path, card: Card, held_out: Dataset, framing: Framing, independent: bool) -> Card:
    """The threshold and the errors, from the file as `detect` will run it, on whole validation images."""
    with without_search_log():
        found = detect_in(held_out, Model(str(path)), {"bands": framing.bands})
    boxes = [one.boxes for one in found]
    comparison = compare_in_images(held_out, boxes, list(card.classes))
    threshold = calibration.choose_threshold(comparison)
    if any(sample.unchecked for sample in held_out.samples):  # real objects in it pass for false alarms
        threshold = min(threshold, UNCHECKED_THRESHOLD)
    error_px, share = _position_error(held_out, found, threshold, framing)
    point: dict[str, Any] = metrics.at_confidence(comparison, threshold) | metrics.mean_precision(
        metrics.precision_table(comparison)
    )
    accuracy = {
        "measured_on": f"{len(held_out.samples)} {'validation' if independent else 'TRAINING'} images, "
        f"{len(comparison.truth)} objects",
        "hit": str(comparison.rule),
        **{
            key: None if point[key] is None else round(point[key], 4)
            for key in ("map50", "map50_95", "precision", "recall", "f1")
        },
    }
    return replace(
        card, threshold=threshold, error_px=error_px if independent else None, error_share=share, accuracy=accuracy
    )


def _checkpoint(dataset: Dataset, settings: Recipe, earlier: Model | None) -> Path:
    samples = [(fingerprint(sample.path), sample.labels, sample.split) for sample in dataset.samples]
    identity = (__version__, samples, earlier and earlier.digest, vars(settings))
    return cache_folder("training") / f"{key_of(identity)}.pt"


def train(dataset: Dataset, settings: Recipe, path: Path, progress: Progress) -> Card:
    """Train on a dataset that is already split, and write the model with its curves and manifest."""
    began, policy, device = time.monotonic(), policy_named(settings.augment), _device(settings.device)
    torch.set_num_threads(runtimes.cores())
    runtimes.keep_freed_memory()
    dataset = with_pixel_sizes(dataset, settings.image_gsd)
    training, held_out = splits.part(dataset, "train"), splits.part(dataset, "val")
    if not any(sample.names for sample in training.samples):
        raise DatasetError(t"The training part holds no labelled objects. Label more images, or lower --validation.")
    if not (independent := any(sample.names for sample in held_out.samples)):
        log.warning(
            t"No second site has labels, so the model is measured on its own training images. Its scores will flatter."
        )
        held_out = training
    earlier = Model(settings.start) if settings.start else None
    framing = choose_framing(training, settings, earlier)
    network = _network(settings, dataset, framing, earlier)
    log.info(
        t"Training {network.blueprint.name} on {device}: {len(training.samples)} images, "
        t"{len(held_out.samples) * independent} more to validate, at {framing.scale:g} times their size, in crops of "
        t"{framing.crop_px} px.",
    )  # fmt: skip
    crops = Crops(training, framing, policy)
    write_sheet(path.with_suffix(".crops.jpg"), crops, settings.seed)
    checks = Crops(held_out, framing, Policy()).batch(160 if network.free_size else 24, (0,))
    seconds = settings.minutes * 60
    seconds = max(seconds / 2, seconds - KEPT_BACK_S - (time.monotonic() - began))
    schedule = Schedule(
        seconds,
        settings.steps,
        settings.batch or network.batch,
        settings.learning_rate or network.learning_rate,
        settings.patience,
        settings.seed,
    )
    trainer = Trainer(network, schedule, _checkpoint(dataset, settings, earlier), device)
    network = trainer.fit(crops, checks, Rule("inside" if any(s.loose for s in held_out.samples) else "iou"), progress)

    card = _first_card(network, training, framing)
    export.export(
        network, path, card, [crop.image for crop in sorted(checks, key=lambda crop: -len(crop.objects.wanted))[:3]]
    )
    facts: dict[str, Any] = {"network": network.blueprint.name, "augment": settings.augment, **asdict(schedule)}
    facts |= {
        "steps": trainer.state.step,
        "seconds": round(trainer.state.seconds),
        "images": len(training.samples),
        "crop_px": framing.crop_px,
    }
    credits = tuple(dict.fromkeys((*(earlier.card.credits if earlier else ()), *dataset.credits)))
    card = replace(_measured(path, card, held_out, framing, independent), training=facts, credits=credits)
    card = replace(card, licence=card.licence or (earlier.card.licence if earlier else ""))
    if earlier:
        card = replace(card, second_look=earlier.card.second_look, frequency_khz=earlier.card.frequency_khz)
    export.write_card(path, card)
    write_curves(path.with_suffix(".curves.html"), trainer.state.history, card)
    columns = {
        name: [str(getattr(sample, name)) for sample in dataset.samples] for name in ("path", "source", "site", "split")
    }
    write_csv(path.with_suffix(".manifest.csv"), {"image": columns.pop("path"), **columns})
    trainer.checkpoint.unlink()
    return card


def run(settings: TrainSettings, progress: Progress) -> TrainResult:
    with staged(settings.output, settings.overwrite) as draft:
        dataset = read_datasets(settings.dataset, settings.unlabelled, settings.point_size)
        card = train(
            splits.split(dataset, settings.validation, seed=settings.seed), Recipe.taken_from(settings), draft, progress
        )
    return outcome(card, settings.output)


def outcome(card: Card, output: str) -> Result:
    accuracy = card.accuracy
    return {
        "message": message(
            t"AP50 {accuracy['map50']:.3f} and F1 {accuracy['f1']:.3f} at confidence {card.threshold:g}, on "
            t"{accuracy['measured_on']}. Written to {output}"
        ),
        "output": output,
        "report": str(Path(output).with_suffix(".curves.html")),
        "threshold": card.threshold,
        **accuracy,
    }
