"""Read and write vector files. This is the only module that hands their paths to GDAL."""

import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyogrio
import pyogrio.raw
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from pyogrio.util import vsi_path

from bathyscope.core.boxes import Array
from bathyscope.core.conventions import LAYER_MARK
from bathyscope.core.files import split_at, under_plain_name, with_sidecars, write_errors
from bathyscope.core.geodesy import WGS84, on_earth, parse_crs
from bathyscope.core.messages import get_logger, plural
from bathyscope.errors import OutputError, TableError
from bathyscope.vector import geopackage
from bathyscope.vector.layer import Layer, named_crs
from bathyscope.vector.tables import read_csv_layer, write_csv

log = get_logger(__name__)
warnings.filterwarnings("ignore", "'crs' was not provided")

DRIVERS = {".gpkg": "GPKG", ".geojson": "GeoJSON", ".shp": "ESRI Shapefile", ".fgb": "FlatGeobuf"}
LAYER_OPTIONS = {
    ".gpkg": {"OVERWRITE": "YES"},
    ".fgb": {"SPATIAL_INDEX": "NO"},  # an index reorders the rows
    ".geojson": {"AUTODETECT_JSON_STRINGS": "NO"},
}
SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")
TABLE_ENDINGS = (".csv", ".tsv", ".txt")
OGR_ERRORS = (DataSourceError, DataLayerError)


def _is_taken_literally(path: Path) -> bool:
    """pyogrio reads `!` and `;` as parts of a URL, GDAL reads /vsi as a virtual file system, and both need UTF-8."""
    text = str(path)
    is_utf8 = text.encode(errors="replace").decode() == text
    return is_utf8 and not text.startswith("/vsi") and vsi_path(text) == text


@contextmanager
def readable(path: Path) -> Iterator[Path]:
    """A name by which GDAL opens exactly this file. GDAL's errors inside the block become a `TableError`."""
    geopackage.recover(path)
    try:
        if _is_taken_literally(path.absolute()):
            yield path.absolute()
        else:
            with under_plain_name(path) as plain:
                yield plain
    except (*OGR_ERRORS, UnicodeDecodeError, shapely.errors.GEOSException) as error:
        raise TableError(t"Cannot read {path}: it is cut off, damaged or not a vector layer ({error}).") from error


@contextmanager
def _writable(path: Path) -> Iterator[Path]:
    """A name at which GDAL can write what belongs at `path`."""
    if _is_taken_literally(path.absolute()):
        yield path.absolute()
        return
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "plain" + path.suffix)
        if path.exists():
            shutil.move(path, plain)
        yield plain
        for file in with_sidecars(plain):
            shutil.move(file, path.with_suffix(file.suffix))


def layer_names(path: Path) -> list[str]:
    """The layers that have geometry."""
    with readable(path) as plain:
        return [name for name, kind in pyogrio.list_layers(plain) if kind is not None]


def _only_layer(path: Path, plain: Path, prefer: str | None) -> str:
    names = layer_names(plain)
    if prefer in names:
        return str(prefer)
    if len(names) > 1:
        filled = [name for name in names if pyogrio.read_info(plain, name, force_feature_count=True)["features"]]
        names = filled or names[:1]
    if not names:
        raise TableError(t"{path} has no layer with geometry. Save a sheet as CSV.")
    if len(names) > 1:
        listed, example = ", ".join(names), f"{path}{LAYER_MARK}{names[0]}"
        raise TableError(t"{path} has several layers with geometry ({listed}). Name one, as in '{example}'.")
    return names[0]


def read_layer(source: str | Path, crs: str | None = None, prefer: str | None = None) -> Layer:
    """`source` is a file, or file|layername=name. `crs` stands in where the file names none.

    Of several layers, the one called `prefer` is taken. Dates and times come as ISO 8601 text.
    """
    file, name = split_at(source, LAYER_MARK)
    path = Path(file)
    if not path.exists():
        raise TableError(t"{path} does not exist.")
    if path.suffix.lower() in TABLE_ENDINGS:
        layer = read_csv_layer(path, parse_crs(crs) if crs else None)
    else:
        with readable(path) as plain:
            name = name or _only_layer(path, plain, prefer)
            meta, _, wkb, values = pyogrio.raw.read(plain, name, force_2d=True, datetime_as_string=True)
            geometry = shapely.from_wkb(wkb, on_invalid="fix")
        layer = Layer(geometry, dict(zip(meta["fields"], values, strict=True)), named_crs(meta["crs"]), str(path))
    past_the_poles = (np.abs(shapely.bounds(layer.geometry)[:, 1::2]) > 90.001).any()
    if past_the_poles and layer.crs is not None and layer.crs.is_geographic:
        layer = replace(layer, crs=None)  # a GeoJSON that names no CRS claims degrees, whatever it holds
    return replace(layer, crs=parse_crs(crs)) if crs and layer.crs is None else layer


def with_positions(layer: Layer) -> Layer:
    """Without the rows that have no geometry, of which it warns."""
    missing = shapely.is_missing(layer.geometry) | shapely.is_empty(layer.geometry)
    if count := int(missing.sum()):
        origin, total = layer.origin, len(layer)
        log.warning(
            plural(
                count,
                t"{origin}: {count} of {total} rows has no position and is left out.",
                t"{origin}: {count} of {total} rows have no position and are left out.",
            )
        )
    return layer.rows(~missing)


def files_of(path: Path) -> list[Path]:
    """The files that `write_layer` may make."""
    parts = SHAPEFILE_PARTS if path.suffix.lower() == ".shp" else ()
    return [path, *map(path.with_suffix, parts)]


def in_crs_of_format(layer: Layer, path: Path) -> Layer:
    """CSV and GeoJSON cannot be trusted to carry a CRS, so they are in WGS 84."""
    return layer.in_crs(WGS84) if path.suffix.lower() in (".csv", ".geojson") and on_earth(layer.crs) else layer


def _geometry_type(geometry: Array, if_empty: str) -> str:
    held = {shapely.GeometryType(kind).name for kind in np.unique(shapely.get_type_id(geometry)) if kind >= 0}
    widest_first = ("MultiPolygon", "Polygon", "MultiLineString", "LineString", "MultiPoint", "Point")
    return next((kind for kind in widest_first if kind.upper() in held), if_empty)


def write_layer(
    path: Path,
    layer: Layer,
    name: str,
    kind: str = "Polygon",
    whole: tuple[str, ...] = (),
    *,
    metadata: Mapping[str, str] | None = None,
    time_zones: Mapping[str, Array] | None = None,
) -> None:
    """`kind` is the geometry type of an empty layer. `whole` names number columns to be written as integers.

    A column may be a masked array, whose masked cells are NULL. `time_zones` holds GDAL's codes for datetime columns.
    """
    ending, layer = path.suffix.lower(), in_crs_of_format(layer, path)
    if ending == ".csv":
        with write_errors(path):
            write_csv(path, layer.columns | {"WKT": shapely.to_wkt(layer.geometry, 9)}, whole)
        return
    kind = _geometry_type(layer.geometry, kind)
    integers = {k: np.ma.array(np.nan_to_num(layer[k]), np.int32, mask=np.isnan(layer[k])) for k in whole}
    columns = layer.columns | integers
    with write_errors(path, *OGR_ERRORS), _writable(path) as plain:
        pyogrio.raw.write(
            plain,
            shapely.to_wkb(layer.geometry),
            [np.ma.getdata(values) for values in columns.values()],
            list(columns),
            [np.ma.getmaskarray(values) if np.ma.isMA(values) else None for values in columns.values()],
            layer=name,
            driver=DRIVERS[ending],
            geometry_type=kind,
            crs=layer.crs and layer.crs.to_wkt(),
            promote_to_multi=kind.startswith("Multi"),
            layer_options=LAYER_OPTIONS.get(ending),
            dataset_options={"VERSION": "1.3"} if ending == ".gpkg" else None,
            layer_metadata=metadata,
            gdal_tz_offsets=time_zones,
        )
        # Some drivers do not report a full disk, so count what arrived.
        info = pyogrio.read_info(plain, name if ending == ".gpkg" else None, force_feature_count=True)
        if info["features"] != len(layer) and (len(layer) or ending != ".fgb"):
            raise OutputError(t"Cannot write {path}: only part of it arrived. The disk may be full.")
