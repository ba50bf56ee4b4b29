"""The class of each feature in a user's layer."""

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.core.text import match_key, normalised
from bathyscope.errors import TableError
from bathyscope.vector.layer import Layer, texts

UNNAMED = "object"
CLASS_FIELDS = (
    "label",
    "label_name",
    "class",
    "class_name",
    "category",
    "category_name",
    "species",
    "taxon",
    "scientific_name",
)


def class_column(layer: Layer, field: str | None) -> Array:
    """Names that differ only in letter case, Unicode form or spaces at their ends are one class."""
    column = layer.find(field) if field else layer.find(*CLASS_FIELDS)
    if column is None and field:
        fields = ", ".join(layer.columns) or "-"
        raise TableError(t"{layer.origin} has no field {field}. Its fields are: {fields}.")
    if column is None:
        return np.full(len(layer), UNNAMED, object)
    spelling: dict[str, str] = {}
    names = [normalised(name or "") or UNNAMED for name in texts(column)]
    return np.array([spelling.setdefault(match_key(name), name) for name in names], object)
