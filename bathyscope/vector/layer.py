"""A vector layer as parallel arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.core.geodesy import near_meridian, project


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
        return np.c_[shapely.get_x(points), shapely.get_y(points)]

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
