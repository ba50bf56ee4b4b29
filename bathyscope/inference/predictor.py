"""A model on the fastest device that gives the same detections as float32."""

from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np

from bathyscope.core.boxes import Array, Boxes
from bathyscope.core.messages import get_logger, joined, message
from bathyscope.errors import BathyscopeError, SettingsError
from bathyscope.inference import checks
from bathyscope.inference.model import Model
from bathyscope.inference.preprocess import preprocess
from bathyscope.inference.runners import faster_ways
from bathyscope.inference.runners.base import PLAIN, Runner

log = get_logger(__name__)

PADDING = 114
BOXES_FROM = 0.9  # of the threshold: a margin for the rounding of reduced precision
SMALL_JOB = 6e13  # pixels times bytes of model, below which starting another runtime costs more than it saves
NO_GPU = message(t"Install the gpu extra and the card's driver, or pass --device cpu.")


class Predictor:
    def __init__(
        self,
        model: Model,
        threshold: float,
        device: str = "auto",
        precision: str = "auto",
        tile_px: int | None = None,
        without: tuple[str, ...] = (),
    ) -> None:
        # Tiles of another size than a fixed-size model's own are resized to fit it.
        self._tile = (tile_px, tile_px) if tile_px and model.size else model.size
        self.model, self.threshold, self.device, self.precision = model, threshold, device, precision
        self._plain = self.runner = Runner(model)
        self.way, self.chosen = PLAIN, False
        self.arguments, self.given_up = (threshold, device, precision, tile_px), without
        self._ways = {way: make for way, make in faster_ways(model, device, precision).items() if way not in without}

    def require_device(self) -> None:
        if self.device == "gpu" and not self._ways:
            raise SettingsError(t"--device gpu: ONNX Runtime offers no GPU here. {NO_GPU}")

    def choose(self, image: Array, job_pixels: float) -> None:
        """Settle on a runner, by trying the faster ways on a tile of the job."""
        self.chosen, self.runner, self.way = True, self._plain, PLAIN
        reasons = []
        if self.device != "cpu" and not any(way.startswith("GPU") for way in self._ways):
            reasons.append(t"no GPU was found")
        if self.device != "gpu" and job_pixels * self.model.path.stat().st_size < SMALL_JOB:
            reasons.append(t"the job is too small for another runtime to pay off")
        else:
            fitted = self.fitted(image)[0]
            for way in list(self._ways):
                if not (objection := self._try(way, fitted)):
                    reasons.append(t"a check gave the same detections as float32")
                    break
                reasons.append(t"not {way}: {objection}")
                del self._ways[way]
        why = joined(reasons or [t"nothing faster is installed"], "; ")
        if self.device == "gpu" and self.way == PLAIN:
            raise SettingsError(t"--device gpu: no GPU could be used ({why}). {NO_GPU}")
        log.info(t"Running on {self.way} ({why}).")

    def _try(self, way: str, image: Array) -> str | None:
        """Take this way, or say what speaks against it."""
        try:
            runner = self._ways[way]()
            if difference := checks.difference(runner, self._plain, image):
                return difference
            if self.device != "gpu" and not checks.is_faster(way, runner, self._plain, image):
                return message(t"it is no faster here")
        except BathyscopeError as error:
            return error.message
        except Exception as error:  # whatever stops a runtime or a driver, the plain way is left
            return (str(error).strip() or repr(error)).splitlines()[-1][:200]
        self.runner, self.way = runner, way
        return None

    def offers(self, way: str) -> bool:
        return way == PLAIN or way in self._ways

    def adopt(self, way: str) -> bool:
        """Take the runner that an earlier part of the same run took, if it is to be had."""
        if not self.offers(way):
            return False
        self.chosen, self.way, self.runner = True, way, self._plain if way == PLAIN else self._ways[way]()
        return True

    def difference(self, image: Array) -> str | None:
        """How the runner differs from float32 on this image, if it does."""
        if self.way == PLAIN or self.precision == "int8":  # what was asked for is reported, not given up
            return None
        return checks.difference(self.runner, self._plain, self.fitted(image)[0])

    def give_up(self, way: str, why: str) -> None:
        """Another must then be chosen."""
        log.info(t"Giving up {way}: on a tile with detections, {why}. Starting again.")
        self._ways.pop(way, None)
        self.given_up, self.chosen = (*self.given_up, way), False

    def fitted(self, image: Array) -> tuple[Array, tuple[float, float]]:
        """The image as the model takes it, and the size of the model's pixels in the image's."""
        image = preprocess(image, self.model.card.preprocess)
        height, width = image.shape[:2]
        stride = self.model.card.stride_px
        full = self._tile or (-(-width // stride) * stride, -(-height // stride) * stride)
        if full != (width, height):
            image = np.pad(image, ((0, full[1] - height), (0, full[0] - width), (0, 0)), constant_values=PADDING)
        wanted = self.model.size or full
        if wanted != full:
            how = cv2.INTER_AREA if wanted[0] < full[0] else cv2.INTER_LINEAR
            image = cv2.resize(image, wanted, interpolation=how).reshape(wanted[1], wanted[0], -1)
        return image, (full[0] / wanted[0], full[1] / wanted[1])

    def _batch(self, images: Sequence[Array]) -> Array:
        spare = (self.model.batch or len(images)) - len(images)
        return images[0][None] if len(images) + spare == 1 else np.stack([*images, *[images[0]] * spare])

    def __call__(self, images: Sequence[Array]) -> list[Boxes]:
        """The boxes in each image, for up to `runner.batch` of them. Safe to call from several threads."""
        found = []
        for shape, alike in groupby((self.fitted(image) for image in images), key=lambda pair: pair[0].shape):
            inputs, scales = zip(*alike, strict=True)
            outputs = self.runner(self._batch(inputs), BOXES_FROM * self.threshold)
            for index, scale in enumerate(scales):
                found.append(self.model.decode(outputs, index, (shape[1], shape[0]), self.threshold).moved(scale))
        return found
