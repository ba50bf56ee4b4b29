"""Let searches run a model in 8-bit integers, where that costs it no accuracy."""

from pathlib import Path

from bathyscope.core.boxes import Array
from bathyscope.core.messages import get_logger
from bathyscope.datasets import splits
from bathyscope.datasets.sample import Dataset
from bathyscope.evaluation.imagesets import compare_in_images
from bathyscope.inference.model import Model
from bathyscope.inference.quantising import calibrate, store_ranges
from bathyscope.inference.runners import faster_ways
from bathyscope.inference.runners.openvino_cpu import INT8
from bathyscope.training.augment import Policy
from bathyscope.training.crops import Crops, Framing
from bathyscope.training.measuring import FEWEST_FOR_A_FIRM_SCORE, Score, boxes_in, count_objects

log = get_logger(__name__)

PICTURES, PICTURE_PX = 16, 512
LARGEST_LOSS = 0.005  # of AP


def _pictures(model: Model, training: Dataset) -> list[Array]:
    """Each around an object, as the model is shown it."""
    card = model.card
    framing = Framing(
        model.channels, PICTURE_PX, card.scale, card.gsd_m, card.preprocess, bands=card.bands, imagery=card.imagery
    )
    return [crop.image for crop in Crops(training, framing, Policy(), on_objects=1).batch(PICTURES, (0,))]


def _score(model: Model, images: Dataset, precision: str) -> Score:
    comparison = compare_in_images(images, boxes_in(images, model, model.card.bands, precision), [*model.card.classes])
    return Score.of(comparison, model.card.threshold, len(images.samples))


def allow_int8_if_harmless(path: Path, dataset: Dataset, exact: Score | None = None) -> bool:
    """Calibrate a compact model on the training part, and keep the ranges in its file if the validation part then
    scores as well as before. Otherwise the file is left with none. `exact` is that score, if it is known already.
    """
    model, validation = Model(str(path)), splits.part(dataset, "val")
    harmless = False
    if (
        model.card.layout.startswith("compact")
        and count_objects(validation) >= FEWEST_FOR_A_FIRM_SCORE
        and INT8 in faster_ways(model, "cpu", "int8")
    ):
        exact = exact or _score(model, validation, "fp32")
        model.int8_ranges = calibrate(model, _pictures(model, splits.part(dataset, "train")))
        before, after = exact.fitness, _score(model, validation, "int8").fitness
        if harmless := before > 0 and before - after < LARGEST_LOSS:
            log.info(t"Large searches will use int8: validation AP is {after:.3f} with it, and {before:.3f} without.")
        else:
            log.info(t"Searches will not use int8: validation AP is {after:.3f} with it, and {before:.3f} without.")
    store_ranges(path, model.int8_ranges if harmless else {})
    return harmless
