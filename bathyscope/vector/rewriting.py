"""Write a changed copy of a file that cannot be changed in place. The rows that stay keep their values and types."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyogrio
import pyogrio.raw
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.files import write_errors
from bathyscope.errors import TableError
from bathyscope.vector.files import readable, write_layer
from bathyscope.vector.geopackage import quoted
from bathyscope.vector.layer import Changes, Layer, cells, objects

DTYPES = {str: "object", float: "float64", int: "int32"}
HOLDS = {str: ("object",), float: ("float",), int: ("int", "float")}  # how the name of a fitting dtype starts
NEGATIVE_NUMBER = re.compile(r"-(0|[1-9]\d*)(\.\d+)?")


def _columns_to_write(changes: Changes, kinds: Mapping[str, type], stored_names: list[str]) -> dict[str, list[object]]:
    """The cells of the new rows, under the names as the file spells them."""
    spelling = {name.casefold().strip(): name for name in stored_names}
    columns = {}
    for name, kind in kinds.items():
        values = cells(changes.rows[name])
        columns[spelling.get(name, name)] = [int(v) if kind is int and isinstance(v, float) else v for v in values]
    return columns


def _changed(stored: Layer, changes: Changes, written: Mapping[str, list[object]]) -> Layer:
    """With each column as Python's own values."""
    columns = {}
    for name in dict.fromkeys([*stored.columns, *written]):
        before = cells(stored[name]) if name in stored.columns else [None] * len(stored)
        columns[name] = objects(before + written.get(name, [None] * len(changes.rows)))
    geometry = np.concatenate([stored.geometry, changes.rows.geometry])
    return Layer(geometry, columns, changes.rows.crs).rows(changes.order())


def _rewrite_csv(draft: Path, stored: Layer, changes: Changes, kinds: Mapping[str, type]) -> None:
    changed = _changed(stored, changes, _columns_to_write(changes, kinds, list(stored.columns)))
    # As text, a negative number would be guarded against spreadsheets with an apostrophe.
    columns = {
        name: objects([Decimal(v) if isinstance(v, str) and NEGATIVE_NUMBER.fullmatch(v) else v for v in values])
        for name, values in changed.columns.items()
    }
    write_layer(draft, replace(changed, columns=columns), "")


def _typed(values: Array, dtype: str) -> Array:
    empty = np.array([value is None for value in values], bool)
    if dtype == "object":
        return values
    if dtype.startswith("datetime"):
        naive = [text and datetime.fromisoformat(text).replace(tzinfo=None) for text in values]
        return np.array(naive, dtype)
    return np.ma.array(np.where(empty, 0, values).astype(dtype), mask=empty)


def _time_zone_code(text: str | None) -> int:
    """GDAL's: 0 where unknown, 100 for UTC, and one more for each quarter of an hour east of it."""
    offset = datetime.fromisoformat(text).utcoffset() if text else None
    return 0 if offset is None else 100 + offset // timedelta(minutes=15)


def _rewrite_typed(path: Path, draft: Path, stored: Layer, changes: Changes, kinds: Mapping[str, type]) -> None:
    exact = {}
    with readable(path) as plain:
        info = pyogrio.read_info(plain)
        dtypes = dict(zip(info["fields"].tolist(), map(str, info["dtypes"]), strict=True))
        for name in (name for name, dtype in dtypes.items() if dtype == "int64" and stored[name].dtype.kind == "f"):
            # Beside a NULL, integers are read as floats, which cannot hold the large ones.
            filled = f"{quoted(name)} IS NOT NULL"
            exact[name] = objects(cells(stored[name]))
            exact[name][~np.isnan(stored[name])] = pyogrio.raw.read(plain, columns=[name], where=filled)[3][0].tolist()
    for name, kind in zip(dtypes, info["ogr_types"], strict=True):
        if kind == "OFTBinary" or kind == "OFTTime" or kind.endswith("List"):
            raise TableError(t"{path} has the field {name}, of a type that only a GeoPackage can carry over.")
    written = _columns_to_write(changes, kinds, list(dtypes))
    for name, kind in zip(list(written), kinds.values(), strict=True):
        if not dtypes.setdefault(name, DTYPES[kind]).startswith(HOLDS[kind]):
            del written[name]  # the user's own field of that name
    changed = _changed(stored.with_columns(**exact), changes, written)
    columns = {name: _typed(values, dtypes[name]) for name, values in changed.columns.items()}
    zones = {
        name: np.array([_time_zone_code(text) for text in changed[name]])
        for name, dtype in dtypes.items()
        if dtype.startswith("datetime") and dtype != "datetime64[D]"
    }
    write_layer(draft, replace(changed, columns=columns), info["layer_name"], info["geometry_type"], time_zones=zones)


def _rewrite_geojson(path: Path, draft: Path, changes: Changes, kinds: Mapping[str, type], highest_id: int) -> int:
    """As JSON, since GDAL guesses the types of a GeoJSON's fields and would write its guesses back."""
    try:
        collection = json.loads(path.read_bytes())
        features = collection["features"]
        names = list(dict.fromkeys(name for feature in features for name in feature.get("properties") or ()))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise TableError(t"{path} is not a GeoJSON feature collection ({error}).") from error
    if len(features) != len(changes.kept):
        raise TableError(t"{path} holds features that cannot be read.")
    has_ids = any("id" in feature for feature in features)
    if not has_ids:  # GDAL and QGIS have numbered them by their position
        features = [feature | {"id": number} for number, feature in enumerate(features)]
    highest_id = max([highest_id, *(one["id"] for one in features if isinstance(one.get("id"), int))])
    columns = _columns_to_write(changes, kinds, names)
    for row, (replaced, shape) in enumerate(zip(changes.replaces.tolist(), changes.rows.geometry, strict=True)):
        number = features[replaced].get("id") if replaced >= 0 else None
        if number is None:
            number = highest_id = highest_id + 1
        properties = dict.fromkeys(names) | {name: values[row] for name, values in columns.items()}
        geometry = None if shape is None else json.loads(shapely.to_geojson(shape))
        features.append({"type": "Feature", "id": number, "properties": properties, "geometry": geometry})
    collection["features"] = [features[row] for row in changes.order().tolist()]
    collection.pop("bbox", None)
    if not changes.kept.any():
        collection.pop("crs", None)
    with write_errors(path):
        draft.write_text(json.dumps(collection, ensure_ascii=False), encoding="utf-8")
    return highest_id


def rewrite(
    path: Path, draft: Path, stored: Layer, changes: Changes, kinds: Mapping[str, type], highest_id: int
) -> int:
    """Write `path`, as read into `stored`, to `draft` with the changes. `kinds` has the type of each new column.

    Only GeoJSON has feature ids of its own. New ones follow `highest_id`, and the highest after that is returned.
    """
    match path.suffix.lower():
        case ".geojson":
            return _rewrite_geojson(path, draft, changes, kinds, highest_id)
        case ".csv":
            _rewrite_csv(draft, stored, changes, kinds)
        case _:
            _rewrite_typed(path, draft, stored, changes, kinds)
    return highest_id
