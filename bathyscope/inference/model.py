"""An ONNX file with its card: what it takes, and what its outputs mean."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bathyscope.core.boxes import Array, Boxes
from bathyscope.core.text import normalised
from bathyscope.errors import ModelError
from bathyscope.inference import runtimes
from bathyscope.inference.card import METADATA_KEY, NORMALIZATIONS, Card
from bathyscope.inference.decoders import DECODERS
from bathyscope.inference.decoders.request import Request
from bathyscope.inference.foreign import foreign_card
from bathyscope.inference.library import find_model
from bathyscope.inference.limits import graph_limits
from bathyscope.jobs.common import ModelFacts

type Ranges = Mapping[str, Sequence[float]]  # the lowest and highest value of each tensor, by its name

RANGES_KEY = "bathyscope_int8"  # in the metadata of a model that lost no accuracy in 8-bit integers
DEFAULT_TILE_PX = 640
TOO_NEW = re.compile(r"IR version: \d+, max supported IR version: \d+|Opset \d+ is under development")
UNBATCHED_LAYOUTS = ("torchvision", "yolov7-end2end")
DTYPES = {
    "float": np.float32, "float16": np.float16, "double": np.float64,
    "uint8": np.uint8, "int32": np.int32, "int64": np.int64, "bool": np.bool_,
}  # fmt: skip


def _fixed(dimension: Any) -> int | None:
    return dimension if isinstance(dimension, int) and dimension > 0 else None


def open_session(path: Path, providers: list[Any]) -> Any:
    """A session with one thread: one stream a core is faster than one session on all cores."""
    library = runtimes.onnxruntime()
    options = library.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = "DmlExecutionProvider" not in str(providers)
    return library.InferenceSession(str(path), options, providers=providers, enable_fallback=0)


def _load_error(path: Path, error: Exception) -> ModelError:
    if path.suffix.lower() in (".pt", ".pth"):
        return ModelError(t"{path} is a PyTorch file. Export it to ONNX first.")
    if too_new := TOO_NEW.search(str(error)):
        version = runtimes.onnxruntime().__version__
        return ModelError(
            t"{path} is newer than ONNX Runtime {version} can read ({too_new[0]}). "
            t"Export it with an older opset, such as 17, or update Bathyscope."
        )
    return ModelError(t"{path} is not an ONNX model that can be loaded. It may be cut off or damaged. ({error})")


class Model:
    batch: int | None  # None where it takes any number of images at once

    def __init__(
        self, name_or_file: str, layout: str | None = None, classes: str | None = None, normalize: str | None = None
    ) -> None:
        self.arguments = (name_or_file, layout, classes, normalize)
        self.path = find_model(name_or_file)
        self.name = self.path.stem if name_or_file == self.path.stem else self.path.name
        try:
            self.session = open_session(self.path, ["CPUExecutionProvider"])
        except Exception as error:  # the library's errors share no base
            raise _load_error(self.path, error) from error
        given: dict[str, Any] = dict(NORMALIZATIONS[normalize]) if normalize else {}
        if layout:
            given["layout"] = layout
        if classes:
            given["classes"] = tuple(normalised(name.strip()) for name in classes.split(","))
        try:
            self._read_inputs()
            self.card = self._read_card(given)
            self.int8_ranges: Ranges = json.loads(
                self.session.get_modelmeta().custom_metadata_map.get(RANGES_KEY, "{}")
            )
            self.limits = graph_limits(self.path, self.session, self.card.layout)
        except ModelError as error:
            raise ModelError(t"Cannot use {self.path}. {error}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(t"Cannot use {self.path}. Its metadata is damaged ({error!r}).") from error
        if self.limits.suppresses:  # exporters unroll that step for one image, whatever the input says
            self.batch = self.batch or 1

    def _read_inputs(self) -> None:
        inputs = self.session.get_inputs()
        self.dtypes = {item.name: DTYPES.get(item.type[len("tensor(") : -1], np.float32) for item in inputs}
        others = ("orig_target_sizes", "pixel_mask")
        images = [item for item in inputs if item.name not in others]
        if len(images) != 1 or len(images[0].shape) != 4:
            listed = ", ".join(f"{item.name} {item.shape}" for item in inputs)
            raise ModelError(t"A detector takes one batch of images, and this model takes: {listed}.")
        self.input_name = images[0].name
        self.batch, *shape = map(_fixed, images[0].shape)
        self.channels_last = shape[2] in (1, 2, 3, 4) and shape[0] not in (1, 2, 3, 4)
        channels, height, width = (shape[2], *shape[:2]) if self.channels_last else shape
        self.channels: int = channels or 3
        self.size: tuple[int, int] | None = (width, height) if width and height else None
        self._mask_shape = next(([_fixed(side) for side in i.shape[1:]] for i in inputs if i.name == "pixel_mask"), [])

    def _read_card(self, given: dict[str, Any]) -> Card:
        metadata = self.session.get_modelmeta().custom_metadata_map
        if METADATA_KEY in metadata:
            card = replace(Card.from_json(metadata[METADATA_KEY]), **given)
        else:
            card = foreign_card(self.path, metadata, list(self.dtypes), self._output_shapes(), given)
        if card.layout not in DECODERS:
            raise ModelError(t"Its layout, {card.layout}, is unknown here. Update Bathyscope.")
        if len(set(card.mean)) == len(set(card.std)) == 1:
            card = replace(card, mean=card.mean[:1], std=card.std[:1])
        if not {len(card.mean), len(card.std)} <= {1, self.channels}:
            raise ModelError(
                t"It takes {self.channels} channels, but its scaling is for {len(card.mean)}. Pass --normalize."
            )
        return card

    @property
    def oriented(self) -> bool:
        return "obb" in self.card.layout

    @cached_property
    def output_names(self) -> list[str]:
        return [output.name for output in self.session.get_outputs()]

    def _output_shapes(self) -> dict[str, tuple[int, ...]]:
        shapes = [(1, *output.shape[1:]) for output in self.session.get_outputs()]
        if not all(len(shape) > 1 and all(map(_fixed, shape)) for shape in shapes):
            width, height = self.size or (DEFAULT_TILE_PX, DEFAULT_TILE_PX)
            blank = np.zeros((self.batch or 1, height, width, self.channels), np.uint8)
            shapes = [output.shape for output in self.run(self.session, self._feed(blank, Card("")))]
        return dict(zip(self.output_names, shapes, strict=True))

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def side_inputs(self, images: Array) -> dict[str, Array]:
        count, height, width = images.shape[:3]
        feed: dict[str, Array] = {}
        if "orig_target_sizes" in self.dtypes:
            feed["orig_target_sizes"] = np.array([[width, height]] * count, self.dtypes["orig_target_sizes"])
        if self._mask_shape:
            shape = (count, self._mask_shape[0] or height, self._mask_shape[1] or width)
            feed["pixel_mask"] = np.ones(shape, self.dtypes["pixel_mask"])
        return feed

    def _feed(self, images: Array, card: Card) -> dict[str, Array]:
        dtype = self.dtypes[self.input_name]
        planes: Array = np.ascontiguousarray(images.transpose(0, 3, 1, 2))
        if dtype is not np.uint8:
            planes = planes / (255 * np.array(card.std, np.float32))[:, None, None]
            if any(card.mean):
                planes -= np.divide(card.mean, card.std, dtype=np.float32)[:, None, None]
        planes = np.ascontiguousarray(planes.transpose(0, 2, 3, 1) if self.channels_last else planes, dtype)
        return {self.input_name: planes, **self.side_inputs(images)}

    def feed(self, images: Array) -> dict[str, Array]:
        """The model's inputs for uint8 images of shape (image, row, column, channel)."""
        return self._feed(images, self.card)

    def run(self, session: Any, feed: dict[str, Array]) -> list[Array]:
        try:
            return list(session.run(None, feed))
        except Exception as error:  # the library's errors share no base
            raise ModelError(
                t"{self.name} failed on an input of shape {feed[self.input_name].shape}: {error}"
            ) from error

    def decode(
        self, outputs: list[Array], index: int, size: tuple[int, int], threshold: float, raw: bool = False
    ) -> Boxes:
        """The boxes in one image of a batch."""
        unbatched = self.card.layout in UNBATCHED_LAYOUTS
        named = {
            name: (output if unbatched else output[index]).astype(np.float32, copy=False)
            for name, output in zip(self.output_names, outputs, strict=True)
        }
        if not raw and any(np.isnan(output.max(initial=0)) for output in named.values()):
            raise ModelError(t"{self.name} gave NaN for a tile, which therefore cannot count as searched.")
        try:
            boxes = DECODERS[self.card.layout](Request(named, size, max(threshold, 1e-9), self.card, raw, index))
        except (KeyError, IndexError, ValueError) as error:
            listed = ", ".join(f"{name} {list(output.shape)}" for name, output in named.items())
            raise ModelError(
                t"The outputs of {self.name} ({listed}) do not fit the layout {self.card.layout}."
            ) from error
        if len(boxes) and boxes.score.max() > 1.001:
            raise ModelError(t"{self.name} gives scores above 1 when read as {self.card.layout}. Check --layout.")
        no_class = [slot for slot, name in enumerate(self.card.classes) if not name]
        return boxes[np.isfinite(boxes.xyxy).all(axis=1) & ~np.isin(boxes.label, no_class)]


def load_model(name_or_file: str, facts: ModelFacts) -> Model:
    return Model(name_or_file, facts.layout, facts.classes, facts.normalize)
