"""A vector layer as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import near_meridian, parse_crs, project


@dataclass(frozen=True)
class Layer:
    """An unknown number is NaN, and unknown text or geometry is None."""

    geometry: Array
    columns: dict[str, Array]
    crs: CRS | None = None
    origin: str = ""  # how messages name it

    def __len__(self) -> int:
        return len(self.geometry)

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def rows(self, rows: Array | slice) -> Layer:
        return replace(self, geometry=self.geometry[rows], columns={k: v[rows] for k, v in self.columns.items()})

    def with_columns(self, **columns: Array) -> Layer:
        return replace(self, columns=self.columns | columns)

    def find(self, *names: str) -> Array | None:
        """The first of these columns that exists, in any letter case."""
        folded = {name.casefold().strip(): values for name, values in self.columns.items()}
        return next((folded[name.casefold()] for name in names if name.casefold() in folded), None)

    def in_crs(self, crs: CRS | None) -> Layer:
        source = self.crs
        if crs is None or source is None or crs == source:
            return self
        xy, owner = shapely.get_coordinates(self.geometry, return_index=True)
        xy = project(xy, source, crs)
        if crs.is_geographic:  # a shape across the antimeridian stays in one piece
            xy = near_meridian(xy, xy[np.searchsorted(owner, owner), 0])
        geometry = self.geometry.copy()
        placeless = np.unique(owner[np.isnan(xy).any(axis=1)])
        shapely.set_coordinates(geometry, np.nan_to_num(xy))
        geometry[placeless] = None
        return replace(self, geometry=geometry, crs=crs)

    def centres(self) -> Array:
        points = shapely.centroid(self.geometry)
        points[shapely.is_empty(points)] = None
        return np.asarray(np.c_[shapely.get_x(points), shapely.get_y(points)])

    @staticmethod
    def joined(parts: Sequence[Layer]) -> Layer:
        """In the CRS of the first. A column that a part lacks is unknown there."""
        kinds = {name: values.dtype for part in parts for name, values in part.columns.items()}
        columns = {
            name: np.concatenate(
                [part.columns[name] if name in part.columns else unknown(len(part), kind) for part in parts]
            )
            for name, kind in kinds.items()
        }
        return replace(
            parts[0], geometry=np.concatenate([p.in_crs(parts[0].crs).geometry for p in parts]), columns=columns
        )


@dataclass(frozen=True)
class Changes:
    """How a stored layer is to change. A stored row that is neither kept nor replaced is deleted."""

    kept: Array  # for each stored row: whether it stays exactly as it is
    rows: Layer  # the rows to write
    replaces: Array  # for each of those: the stored row whose place and feature id it takes, or -1

    def order(self) -> Array:
        """The rows of the changed layer, as indices into the stored rows followed by `rows`."""
        count, is_added = len(self.kept), self.replaces < 0
        places = np.where(self.kept, np.arange(count), -1)
        places[self.replaces[~is_added]] = count + np.flatnonzero(~is_added)
        return np.asarray(np.r_[places[places >= 0], count + np.flatnonzero(is_added)])


def named_crs(text: str | None) -> CRS | None:
    """The CRS that a file names, unless that is one of GeoPackage's placeholders for none."""
    crs = parse_crs(text) if text and text != "undefined" else None
    return None if crs is None or crs.name.startswith("Undefined") else crs


def cells(values: Array) -> list[object]:
    """A column as Python's own values, with None for each unknown."""
    return [None if isinstance(value, float) and value != value else value for value in values.tolist()]


def objects(values: Sequence[object]) -> Array:
    """A column that holds each value as it is, even a list."""
    return np.fromiter(values, object, len(values))


def unknown(count: int, like: np.dtype | type = float) -> Array:
    kind = np.dtype(like).kind
    return np.full(count, np.nan) if kind in "fiub" else np.full(count, None, like if kind == "M" else object)


def only_where(known: Array, values: Array) -> Array:
    """Texts or geometries, with None in the other rows."""
    return np.where(known, values, np.array(None))


def _text(value: object) -> str | None:
    if value is None or value != value:
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def texts(values: Sequence[object] | Array) -> Array:
    """Any column as text. Whole numbers have no decimals, and times are ISO 8601 in UTC."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        return only_where(~np.isnat(values), np.datetime_as_string(values, "ms", "UTC").astype(object))
    return np.array([_text(value) for value in np.asarray(values, object)], object)
