"""Which parts of which imagery a model was trained on, so that a later comparison can leave them out."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from bathyscope.core.boxes import Array, centres
from bathyscope.core.files import key_of
from bathyscope.datasets.sample import Sample
from bathyscope.inference.model import Model
from bathyscope.sources.stamps import stamp
from bathyscope.training.export import write_card

METADATA_KEY = "bathyscope_trained_on"
PLACE_PX = 1024


def place_of(image_stamp: str, box: Array) -> str:
    """A short code for the square of an image that holds a box. It tells nothing of the image's name or position."""
    return key_of(image_stamp, (centres(box) // PLACE_PX).astype(int).tolist())[:10]


def places_known_to(model: Model) -> set[str]:
    return set(json.loads(model.session.get_modelmeta().custom_metadata_map.get(METADATA_KEY, "[]")))


def record_places(path: Path, samples: Iterable[Sample], start: str | None) -> None:
    """In the model's file: the places of the samples' labels, and those of the model that it started from."""
    places = places_known_to(Model(start)) if start else set()
    for sample in samples:
        if not sample.generated and (boxes := [*sample.boxes, *map(np.array, sample.rejected)]):
            image_stamp = stamp(sample.path)
            places |= {place_of(image_stamp, box) for box in boxes}
    write_card(path, Model(str(path)).card, {METADATA_KEY: json.dumps(sorted(places))})
