"""The class of each feature in a user's layer."""

import numpy as np

from bathyscope.core.boxes import Array
from bathyscope.errors import TableError
from bathyscope.vector.layer import Layer, texts

UNNAMED = "object"


def class_column(layer: Layer, field: str | None) -> Array:
    """Names that differ only in letter case or in spaces at their ends are one class."""
    column = layer.find(field or "label")
    if column is None and field:
        raise TableError(t"{layer.origin} has no field {field}. It has: {', '.join(layer.columns) or 'none'}.")
    if column is None:
        return np.full(len(layer), UNNAMED, object)
    spelling: dict[str, str] = {}
    names = [(name or "").strip() or UNNAMED for name in texts(column)]
    return np.array([spelling.setdefault(name.casefold(), name) for name in names], object)
