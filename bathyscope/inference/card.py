"""What must be known about a model to run it and to trust it. It travels in the ONNX metadata."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from bathyscope.errors import ModelError

METADATA_KEY = "bathyscope"
FORMAT_VERSION = 2
IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
NORMALIZATIONS: dict[str, dict[str, Any]] = {
    "unit": {"mean": (0.0,), "std": (1.0,)},
    "raw": {"mean": (0.0,), "std": (1 / 255,)},
    "imagenet": IMAGENET,
}


@dataclass(frozen=True)
class Card:
    layout: str
    classes: tuple[str, ...] = ()  # an empty name marks a slot that is no class, such as background
    mean: tuple[float, ...] = (0.0,)  # the model gets (pixel / 255 - mean) / std
    std: tuple[float, ...] = (1.0,)
    preprocess: str = "none"
    bands: str | None = None  # the bands that it was trained on, as --bands names them; read by default
    frequency_khz: float | None = None  # of the sonar that it suits, for recordings that hold several
    gsd_m: float | None = None
    scale: float = 1.0  # the enlargement to search at where the pixel sizes cannot be compared
    levels: tuple[float, ...] = (1.0,)  # the search is repeated at these reductions, for objects of any size
    unscaled_levels: tuple[float, ...] = ()  # take their place where the pixel size is unknown; empty: `levels`
    tile_px: int | None = None
    stride_px: int = 32  # a free input size is a multiple of this
    overlap: float = 0.2
    threshold: float = 0.25
    nms_iou: float = 0.7
    second_look: bool = False  # each candidate is looked at again, mirrored and turned, and the views are averaged
    confirm_across_scales: bool = False  # with a second look: what shows at one level only scores lower
    # The 95% radius of a centre is hypot(error_px, error_share * the box's longer side), in the model's pixels.
    error_px: float | None = None
    error_share: float = 0.0
    accuracy: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    title: str = ""  # what it finds, in a few words
    imagery: str = ""  # the kind that it is for, from `sources.kinds`; empty where that is unknown
    notes: str = ""
    licence: str = ""
    credits: tuple[str, ...] = ()

    def class_name(self, index: int) -> str:
        return self.classes[index] if 0 <= index < len(self.classes) else f"class_{index}"

    @property
    def compact(self) -> bool:
        """Whether it is one of our own networks, which take a picture of any size."""
        return self.layout in ("compact", "compact-obb")

    @property
    def oldest_format(self) -> int:
        """The oldest format whose readers run this model as it is meant to be run."""
        new_fields = self.bands or self.second_look or self.unscaled_levels
        return 2 if new_fields or self.preprocess == "even" or self.layout == "compact-obb" else 1

    def to_json(self) -> str:
        return json.dumps({"format": self.oldest_format, **asdict(self)})

    @staticmethod
    def from_json(text: str) -> Card:
        stored = json.loads(text)
        if stored["format"] > FORMAT_VERSION:
            raise ModelError(t"Its card comes from a newer Bathyscope. Update Bathyscope.")
        values = {f.name: stored[f.name] for f in fields(Card) if f.name in stored}
        tuples: dict[str, Any] = {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
        return Card(**values | tuples)
