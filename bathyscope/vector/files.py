"""Read and write vector files."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import pyogrio.raw
import shapely
from pyogrio.errors import DataLayerError, DataSourceError

from bathyscope.core.conventions import LAYER_MARK
from bathyscope.core.files import write_errors
from bathyscope.core.geodesy import WGS84, on_earth, parse_crs
from bathyscope.core.messages import get_logger
from bathyscope.errors import OutputError, TableError
from bathyscope.vector.layer import Layer
from bathyscope.vector.tables import read_csv_layer, write_csv

log = get_logger(__name__)
warnings.filterwarnings("ignore", "'crs' was not provided")

DRIVERS = {".gpkg": "GPKG", ".geojson": "GeoJSON", ".shp": "ESRI Shapefile", ".fgb": "FlatGeobuf"}
LAYER_OPTIONS = {".gpkg": {"OVERWRITE": "YES"}, ".fgb": {"SPATIAL_INDEX": "NO"}}  # an index reorders rows
OGR_ERRORS = (DataSourceError, DataLayerError)


def layer_names(path: Path) -> list[str]:
    return [name for name, kind in pyogrio.list_layers(path) if kind is not None]


def _only_layer(path: Path, prefer: str | None) -> str:
    names = layer_names(path)
    if prefer in names:
        return str(prefer)
    if len(names) > 1:
        names = [
            name for name in names if pyogrio.read_info(path, name, force_feature_count=True)["features"]
        ] or names[:1]
    if len(names) != 1:
        way_out = f"Name one, as in '{path}{LAYER_MARK}{names[0]}'." if names else "Save a sheet as CSV."
        raise TableError(t"{path} has {len(names)} layers with geometry ({', '.join(names)}). {way_out}")
    return names[0]


def read_layer(source: str | Path, crs: str | None = None, prefer: str | None = None) -> Layer:
    """`source` is a file, or file|layername=name. `crs` stands in where the file names none."""
    file, _, name = str(source).partition(LAYER_MARK)
    path = Path(file)
    if not path.exists():
        raise TableError(t"{path} does not exist.")
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        layer = read_csv_layer(path, parse_crs(crs) if crs else None)
    else:
        try:
            meta, _, wkb, values = pyogrio.raw.read(path, name or _only_layer(path, prefer), force_2d=True)
        except OGR_ERRORS as error:
            raise TableError(t"Cannot read {path}: it is cut off, damaged or not a vector layer ({error}).") from error
        stored = parse_crs(meta["crs"]) if meta["crs"] else None
        if stored is not None and stored.name.startswith("Undefined"):
            stored = None
        layer = Layer(
            shapely.from_wkb(wkb, on_invalid="fix"), dict(zip(meta["fields"], values, strict=True)), stored, str(path)
        )
    if (
        layer.crs is not None
        and layer.crs.is_geographic
        and (np.abs(shapely.bounds(layer.geometry)[:, 1::2]) > 90.001).any()
    ):
        layer = replace(layer, crs=None)  # a GeoJSON that names no CRS claims degrees, whatever it holds
    return replace(layer, crs=parse_crs(crs)) if crs and layer.crs is None else layer


def with_positions(layer: Layer) -> Layer:
    missing = shapely.is_missing(layer.geometry) | shapely.is_empty(layer.geometry)
    if missing.any():
        log.warning(t"{layer.origin}: {missing.sum()} of {len(layer)} rows have no position and are left out.")
    return layer.rows(~missing)


def write_layer(
    path: Path, layer: Layer, name: str, kind: str = "Polygon", whole: tuple[str, ...] = (), **options: Any
) -> None:
    """`kind` is the geometry type of an empty layer. `whole` names number columns to be written as integers."""
    ending = path.suffix.lower()
    if ending in (".csv", ".geojson") and on_earth(layer.crs):  # neither can be trusted to carry a CRS
        layer = layer.in_crs(WGS84)
    with write_errors(path, *OGR_ERRORS):
        if ending == ".csv":
            write_csv(path, layer.columns | {"WKT": shapely.to_wkt(layer.geometry, 9)}, whole)
            return
        kinds = {shapely.GeometryType(k).name for k in np.unique(shapely.get_type_id(layer.geometry)) if k >= 0}
        kind = next((k for k in ("MultiPolygon", "Polygon", "LineString", "Point") if k.upper() in kinds), kind)
        masks = [np.isnan(values) if k in whole else None for k, values in layer.columns.items()]
        columns = [np.nan_to_num(v).astype(np.int32) if k in whole else v for k, v in layer.columns.items()]
        pyogrio.raw.write(
            str(path), shapely.to_wkb(layer.geometry), columns, list(layer.columns), masks, layer=name,
            driver=DRIVERS[ending],
            geometry_type=kind, crs=layer.crs and layer.crs.to_wkt(), promote_to_multi=kind == "MultiPolygon",
            layer_options=LAYER_OPTIONS.get(ending),
            dataset_options={"VERSION": "1.3"} if ending == ".gpkg" else None, **options,
        )  # fmt: skip
        # Some drivers do not report a full disk, so count what arrived.
        info = pyogrio.read_info(path, name if ending == ".gpkg" else None, force_feature_count=True)
        if info["features"] != len(layer) and (len(layer) or ending != ".fgb"):
            raise OutputError(t"Cannot write {path}: only part of it arrived. The disk may be full.")
