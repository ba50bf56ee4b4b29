"""From a split dataset to a model's file: frame the images, fit a network, export it and measure it."""

import shutil
import time
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from bathyscope import __version__
from bathyscope.core.boxes import sizes
from bathyscope.core.files import cache_folder, fingerprint, key_of
from bathyscope.core.messages import get_logger, plural
from bathyscope.core.progress import Progress
from bathyscope.datasets import splits
from bathyscope.datasets.reading import with_pixel_sizes
from bathyscope.datasets.sample import Dataset
from bathyscope.errors import DatasetError, ModelError, SettingsError
from bathyscope.evaluation import calibration
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.evaluation.matching import Rule
from bathyscope.inference import runtimes
from bathyscope.inference.card import Card
from bathyscope.inference.model import Model
from bathyscope.training import export, networks
from bathyscope.training.augment import Policy, policy_named
from bathyscope.training.crops import Crop, Crops, Framing
from bathyscope.training.curves import write_curves
from bathyscope.training.framing import choose_framing
from bathyscope.training.integers import allow_int8_if_harmless
from bathyscope.training.loop import Schedule, Trainer
from bathyscope.training.measuring import (
    FEWEST_TO_SCORE,
    Score,
    accuracy_of,
    boxes_in,
    count_objects,
    position_error,
)
from bathyscope.training.networks.base import Blueprint, Network, as_tensor
from bathyscope.training.outcome import Trained
from bathyscope.training.pasting import PastedCrops
from bathyscope.training.preview import write_sheet
from bathyscope.training.recipe import Recipe
from bathyscope.training.saving import CROPS, CURVES, MANIFEST, REJECTED
from bathyscope.vector.tables import write_csv

log = get_logger(__name__)

FREE_TILE_PX = 1024
HIGHEST_UNCHECKED_THRESHOLD = 0.5
LONGEST_TITLE = 80
EXPORT_S = 12.0  # kept back from the budget, for loading the libraries and for the export
LEAST_SHARE_TO_FIT = 0.25  # of the budget
PASTES_A_CROP = 0.45
MOST_IMAGES_TO_CALIBRATE = 40  # of the training images, where those must serve


def prepare_device(wanted: str) -> str:
    """PyTorch's name for the device to train on."""
    torch.set_num_threads(runtimes.cores())
    runtimes.keep_freed_memory()
    if wanted != "cpu" and torch.cuda.is_available():
        return "cuda"
    if wanted != "cpu" and torch.backends.mps.is_available():
        return "mps"
    if wanted == "gpu":
        raise SettingsError(t"--device gpu: PyTorch finds no GPU here. Pass --device cpu.")
    return "cpu"


def _network(recipe: Recipe, dataset: Dataset, framing: Framing, start: Model | None) -> Network:
    name = recipe.network or (start.card.training.get("network") if start else None) or "compact"
    torch.manual_seed(recipe.seed)
    blueprint = Blueprint(
        name,
        dataset.classes,
        framing.channels,
        framing.crop_px,
        pretrained="none" if start else recipe.pretrained,
        enhance=framing.preprocess == "learned",
        oriented=dataset.oriented or (start is not None and start.oriented),
        continued=start is not None,
    )
    network = networks.build(blueprint)
    if start and export.load_weights(network, start) < export.SAME_NETWORK:
        raise ModelError(t"{start.name} is not a {name} network that Bathyscope trained, so --start cannot use it.")
    return network


def _search_seconds(network: Network, images: Crops, checks: list[Crop]) -> float:
    """Roughly how long it takes to search all of the images, from a few of them and the network's speed in torch."""
    count, began = len(images.dataset.samples), time.monotonic()
    batch = as_tensor([crop.image for crop in checks[: 8 if network.free_size else 1]])
    with torch.no_grad():
        network.eval()(batch)
    seconds_a_pixel = (time.monotonic() - began) / batch[:, 0].numel()
    pixels = [images.whole(index).image[..., 0].size for index in range(0, count, 1 + count // 8)]
    return float(count * np.mean(pixels) * seconds_a_pixel)


def _schedule(recipe: Recipe, network: Network, otherwise_spent_s: float) -> Schedule:
    budget_s = recipe.minutes * 60
    return Schedule(
        seconds=max(LEAST_SHARE_TO_FIT * budget_s, budget_s - otherwise_spent_s),
        steps=recipe.steps,
        batch=recipe.batch or network.batch,
        learning_rate=recipe.learning_rate or network.learning_rate,
        patience=recipe.patience,
        seed=recipe.seed,
    )


def _checkpoint(dataset: Dataset, recipe: Recipe, start: Model | None) -> Path:
    samples = [(fingerprint(sample.path), sample.labels, sample.split) for sample in dataset.samples]
    return cache_folder("training") / f"{key_of(__version__, samples, start and start.digest, recipe)}.pt"


def _first_card(network: Network, training: Dataset, framing: Framing, start: Model | None) -> Card:
    """All that is known of a model before it is measured."""
    tile_px = max(FREE_TILE_PX, 2 * framing.crop_px) if network.free_size else framing.crop_px
    longest = np.concatenate([sizes(one.boxes).max(axis=1) * framing.scale_of(one) for one in training.samples])
    # Nearly every object is then whole in some tile, and the merge joins the rest.
    overlap = np.clip(max(48, 1.25 * np.percentile(longest, 95)) / tile_px, 0, 0.35)
    card = replace(
        network.card,
        bands=framing.bands,
        classes=training.classes,
        preprocess=framing.preprocess,
        gsd_m=framing.gsd_m,
        scale=framing.scale,
        tile_px=tile_px,
        overlap=round(float(overlap), 4),
        credits=training.credits,
        title=", ".join(training.classes)[:LONGEST_TITLE],
        imagery=framing.imagery,
    )
    if start is None:
        return card
    return replace(
        card,
        second_look=start.card.second_look,
        frequency_khz=start.card.frequency_khz,
        licence=card.licence or start.card.licence,
        credits=tuple(dict.fromkeys((*start.card.credits, *card.credits))),
    )


def _measured(path: Path, images: Dataset, framing: Framing, held_out: bool) -> Trained:
    """The model with its threshold, and with its score and position error if it was not trained on these images."""
    model = Model(str(path))
    boxes = boxes_in(images, model, framing.bands)
    comparison = compare_in_images(images, boxes, list(model.card.classes))
    threshold = calibration.choose_threshold(comparison)
    if any(sample.unchecked for sample in images.samples):  # real objects in them pass for false alarms
        threshold = min(threshold, HIGHEST_UNCHECKED_THRESHOLD)
    score = Score.of(comparison, threshold, len(images.samples))
    if not held_out:
        card = replace(model.card, threshold=threshold, accuracy=accuracy_of(None))
        return Trained(card, None, finds_nothing=score.f1 == 0)
    error_px, share = position_error(images, boxes, threshold, framing)
    card = replace(model.card, threshold=threshold, accuracy=accuracy_of(score), error_px=error_px, error_share=share)
    return Trained(card, score, finds_nothing=score.f1 == 0)


def restore_start(trained: Trained, start: Model, path: Path) -> Trained:
    """Put the new weights aside, and the model that they started from in their place."""
    path.replace(path.with_suffix(REJECTED))
    shutil.copyfile(start.path, path)
    return replace(trained, card=start.card, kept_start=True)


def _better_of(trained: Trained, start: Model, path: Path, images: Dataset, framing: Framing) -> Trained:
    """The new model, unless the one that it started from does better. Without a score, only a failure counts."""
    if trained.score is None and not trained.finds_nothing:
        return trained
    comparison = compare_in_images(images, boxes_in(images, start, framing.bands), list(start.card.classes))
    old = Score.of(comparison, start.card.threshold, len(images.samples))
    if trained.score is None:
        worse = old.f1 > 0
    else:
        worse = trained.score.fitness < old.fitness
        trained = replace(trained, start_score=old)
    return restore_start(trained, start, path) if worse else trained


def _write_manifest(path: Path, dataset: Dataset) -> None:
    samples = dataset.samples
    columns = {name: [getattr(sample, name) for sample in samples] for name in ("source", "site", "split")}
    write_csv(path, {"image": [str(sample.path) for sample in samples], **columns})


def _fullest(crops: list[Crop], count: int) -> list[Crop]:
    return sorted(crops, key=lambda crop: len(crop.objects.wanted), reverse=True)[:count]


def _images_to_check(dataset: Dataset) -> tuple[Dataset, bool]:
    """The validation images and True, or some training images and False where those hold too few objects."""
    validation = splits.part(dataset, "val")
    if count_objects(validation) >= FEWEST_TO_SCORE:
        return validation, True
    labelled = [sample for sample in splits.part(dataset, "train").samples if sample.names]
    return dataset.only(labelled[:: -(-len(labelled) // MOST_IMAGES_TO_CALIBRATE)]), False


def train(
    dataset: Dataset,
    recipe: Recipe,
    path: Path,
    progress: Progress,
    began: float | None = None,
    to_paste: Dataset | None = None,
) -> Trained:
    """Train on a dataset that is already split, and write the model with its curves, crops and manifest.

    `began` is the monotonic time from which the recipe's minutes count, if that is not now. The objects of `to_paste`
    are also set into the crops.
    """
    began, policy, device = began or time.monotonic(), policy_named(recipe.augment), prepare_device(recipe.device)
    dataset = with_pixel_sizes(dataset, recipe.image_gsd)
    training = splits.part(dataset, "train")
    if not count_objects(training):
        raise DatasetError(t"The training part holds no labelled objects. Label more images, or lower --validation.")
    checked, held_out = _images_to_check(dataset)
    start = Model(recipe.start) if recipe.start else None
    framing = choose_framing(training, recipe, start)
    network = _network(recipe, training, framing, start)
    images = plural(len(training.samples), t"{len(training.samples):,} image", t"{len(training.samples):,} images")
    log.info(
        t"Training {network.blueprint.name} on {device}: {images} at {framing.scale:g} times their size, in crops of "
        t"{framing.crop_px} px."
    )

    crops = (
        PastedCrops(training, framing, policy, with_pixel_sizes(to_paste, recipe.image_gsd), PASTES_A_CROP)
        if to_paste
        else Crops(training, framing, policy)
    )
    write_sheet(path.with_suffix(CROPS), crops, recipe.seed)
    plain_crops = Crops(checked, framing, Policy())
    checks = plain_crops.batch(160 if network.free_size else 24, (0,))
    searches = 1 + (start is not None and recipe.keep_better and held_out) + held_out  # new, old, and in int8
    closing_s = EXPORT_S + searches * _search_seconds(network, plain_crops, checks)
    schedule = _schedule(recipe, network, time.monotonic() - began + closing_s)
    trainer = Trainer(network, schedule, _checkpoint(dataset, recipe, start), device)
    rule = Rule("inside" if any(sample.loose for sample in checked.samples) else "iou")
    network = trainer.fit(crops, checks if held_out else [], rule, progress)

    facts: dict[str, object] = {
        "network": network.blueprint.name,
        "augment": recipe.augment,
        "crop_px": framing.crop_px,
    }
    facts |= asdict(schedule) | {"images": len(training.samples)}
    facts |= {"steps": trainer.state.step, "seconds": round(trainer.state.seconds)}
    card = replace(_first_card(network, training, framing, start), training=facts)
    card = replace(card, second_look=card.second_look or recipe.second_look)
    export.export(network, path, card, [crop.image for crop in _fullest(checks, 3)])
    trained = _measured(path, checked, framing, held_out)
    export.write_card(path, card := trained.card)
    if start and recipe.keep_better:
        trained = _better_of(trained, start, path, checked, framing)
    if trained.score and not trained.kept_start:
        allow_int8_if_harmless(path, dataset, trained.score)
    write_curves(path.with_suffix(CURVES), trainer.state.history, card, trained.warnings)
    _write_manifest(path.with_suffix(MANIFEST), dataset)
    trainer.checkpoint.unlink()
    return trained
