"""A result on disk: its candidates, coverage and other layers, their styles, and the record of the run."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array
from bathyscope.core.conventions import LAYER_MARK, RECORD_KEY, SELECTION_MARK
from bathyscope.core.files import destination, ends_in_gpkg, finish_moving, split_at, write_errors
from bathyscope.core.geodesy import WGS84, on_earth, project
from bathyscope.errors import TableError
from bathyscope.results.edits import following_edits, sealed
from bathyscope.results.fields import FIELDS, FIELDS_OF_FORMAT_1, WHOLE_FIELDS, blank, lonlat, named
from bathyscope.results.record import RunRecord, as_text, parse_record
from bathyscope.results.style import candidate_style, coverage_style, gone_style, track_style
from bathyscope.vector import geopackage
from bathyscope.vector.coordinates import parse_degrees, parse_number
from bathyscope.vector.files import files_of, in_crs_of_format, layer_names, read_layer, write_layer
from bathyscope.vector.layer import Layer, objects, only_where, texts

GRADE_COLOURS = {
    "clear": "0,200,120",
    "fair": "190,220,60",
    "poor": "255,150,0",
    "severe": "230,30,30",
    "unknown": "170,170,190",
}
OPTIONAL_LAYERS = ("track", "gone")


@dataclass(frozen=True)
class Stored:
    """A result of detect, or any layer of candidates."""

    candidates: Layer
    coverage: Layer | None = None
    record: RunRecord = field(default_factory=RunRecord)
    track: Layer | None = None  # the way of the sonar
    gone: Layer | None = None  # what an earlier search found, and this one did not


def layer_file(result: Path, name: str) -> Path:
    """The file that holds another layer of a result than its candidates."""
    return result if ends_in_gpkg(result) else result.with_name(f"{result.stem}_{name}{result.suffix}")


def layer_source(result: Path, name: str) -> str:
    return f"{result}{LAYER_MARK}{name}" if ends_in_gpkg(result) else str(layer_file(result, name))


def _record_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.run.json")


def styled_files(path: Path) -> list[Path]:
    """The files that `write_styled` makes."""
    has_qml = path.suffix.lower() not in (".gpkg", ".csv")
    return [*files_of(path), *([path.with_suffix(".qml")] if has_qml else [])]


def side_files(result: Path) -> list[Path]:
    """The files that every result of this format has beside it."""
    if ends_in_gpkg(result):
        return []
    return [*styled_files(result)[1:], *styled_files(layer_file(result, "coverage")), _record_file(result)]


def write_style(path: Path, name: str, qml: str) -> None:
    if ends_in_gpkg(path):
        with geopackage.transaction(path) as database:
            geopackage.store_style(database, name, qml)
    elif path.suffix.lower() != ".csv":
        with write_errors(path):
            path.with_suffix(".qml").write_text(qml, encoding="utf-8")


def write_styled(
    path: Path, layer: Layer, name: str, qml: str, kind: str = "Polygon", whole: tuple[str, ...] = ()
) -> None:
    write_layer(path, layer, name, kind, whole)
    write_style(path, name, qml)


def write_coverage(path: Path, coverage: Layer) -> None:
    write_styled(path, coverage, "coverage", coverage_style(GRADE_COLOURS, on_earth(coverage.crs)), "MultiPolygon")


def _as_points(candidates: Layer) -> Layer:
    centres = shapely.centroid(shapely.oriented_envelope(candidates.geometry))
    if candidates.crs is not None and on_earth(candidates.crs):
        xy = project(lonlat(candidates), WGS84, candidates.crs)
        centres = only_where(np.isfinite(xy[:, 0]), np.asarray(shapely.points(xy)))
    return replace(candidates, geometry=centres)


def ready_to_write(candidates: Layer, path: Path, as_points: bool) -> Layer:
    """Sealed, and just as this format will give them back."""
    candidates = in_crs_of_format(_as_points(candidates) if as_points else candidates, path)
    if path.suffix.lower() in (".csv", ".geojson"):  # they hold numbers as text
        rounded = partial(np.round, decimals=9 if on_earth(candidates.crs) else 4)
        candidates = replace(candidates, geometry=np.asarray(shapely.transform(candidates.geometry, rounded)))
    return sealed(candidates)


def record_text(path: Path, stored: Stored) -> str:
    """`path` may be a draft."""
    layers = [name for name in OPTIONAL_LAYERS if getattr(stored, name) is not None]
    return as_text(stored.record | {"layers": layers}, destination(path).parent)


def write_candidates(path: Path, rows: Layer, record: str, as_points: bool) -> None:
    metadata = {RECORD_KEY: record} if ends_in_gpkg(path) else None
    write_layer(path, rows, "candidates", "Point" if as_points else "Polygon", WHOLE_FIELDS, metadata=metadata)


def write_the_rest(path: Path, stored: Stored, record: str, as_points: bool) -> None:
    """All of a result but the rows of its candidates, which must be written first."""
    labels = sorted(set(stored.candidates["label"].tolist()) - {None})
    write_style(path, "candidates", candidate_style(labels, as_points, stored.gone is not None))
    if stored.coverage is not None:
        write_coverage(layer_file(path, "coverage"), stored.coverage)
    if stored.track is not None:
        write_styled(layer_file(path, "track"), stored.track, "track", track_style(), "LineString")
    if stored.gone is not None:
        write_styled(layer_file(path, "gone"), _as_points(stored.gone), "gone", gone_style(), "Point", WHOLE_FIELDS)
    if not ends_in_gpkg(path):
        with write_errors(path):
            _record_file(path).write_text(record, encoding="utf-8")


def write_result(path: Path, stored: Stored, as_points: bool = False) -> None:
    """A new result. To write over one that may have been reviewed, see `saving.save_result`."""
    record = record_text(path, stored)
    write_candidates(path, ready_to_write(named(stored.candidates), path, as_points), record, as_points)
    write_the_rest(path, stored, record, as_points)


def _in_utc(text: str | None) -> str | None:
    """Spelt as `layer.texts` spells a time. GDAL has spellings of its own."""
    with suppress(ValueError):
        if text and (moment := datetime.fromisoformat(text)).tzinfo:
            return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return text


def _as_field(values: Array, name: str) -> Array:
    """Raises ValueError where a number is due and there is none."""
    if FIELDS[name] is str:
        if values.dtype != object or not set(map(type, values)) <= {str, type(None)}:
            values = texts(values)
        return objects([_in_utc(text) if text else None for text in values]) if name == "time" else values
    if values.dtype != object:
        return values.astype(float)
    hemispheres = {"lon": "EW", "lat": "NS"}.get(name)
    parse = partial(parse_degrees, hemispheres=hemispheres) if hemispheres else parse_number
    return np.array([parse(value) if isinstance(value, str) else value for value in values], float)


def as_candidates(layer: Layer, record: RunRecord) -> Layer:
    """With all of our fields, each in its type, and in the CRS that the record or the format implies."""
    columns = blank(len(layer))
    for name, values in layer.columns.items():
        if (known := name.casefold().strip()) not in FIELDS:
            columns[name] = values
            continue
        try:
            columns[known] = _as_field(values, known)
        except ValueError, TypeError:
            if known in FIELDS_OF_FORMAT_1:
                raise TableError(t"{layer.origin}: the field {name} must hold numbers. Correct its cells.") from None
            columns[f"own_{name}"] = values  # the user had a field of this name before we did
    crs = layer.crs
    if crs is None and layer.origin.lower().endswith(".csv"):
        crs = WGS84 if record.get("on_map") or np.isfinite(columns["lon"]).any() else None
    elif record.get("on_map") is False and layer.origin.lower().endswith(".geojson"):
        crs = None  # GeoJSON claims degrees, whatever it holds
    return replace(layer, columns=columns, crs=crs)


def read_record(path: Path) -> RunRecord:
    if not ends_in_gpkg(path):
        side_file = _record_file(path)
        return parse_record(side_file.read_text("utf-8", "replace") if side_file.is_file() else None, path)
    if not geopackage.is_geopackage(path):
        return {}
    with geopackage.reading(path) as database:
        return parse_record(geopackage.read_metadata(database, "candidates", RECORD_KEY), path)


def _other_layer(result: Path, name: str, candidates: Layer) -> Layer | None:
    file = layer_file(result, name)
    if not file.is_file() or (ends_in_gpkg(file) and name not in layer_names(file)):
        return None
    layer = read_layer(file, prefer=name)
    return replace(layer, crs=candidates.crs) if layer.crs is None or candidates.crs is None else layer


def read_result(source: str | Path, crs: str | None = None) -> Stored:
    """Any layer of candidates, ours or not. Fields that it lacks are unknown, and those of an edited box follow it.

    With `|from=RESULT` at its end, it is a selection from that result, whose other layers and record it shares.
    """
    source, whole = split_at(source, SELECTION_MARK)
    file, name = split_at(whole or source, LAYER_MARK)
    path = Path(file)
    finish_moving(path)
    layer = read_layer(source, crs, prefer="candidates")
    if set(layer.columns) - {"fid"} == {"source", "area_m2", "quality"}:  # its centre is no place to send a boat
        raise TableError(t"{layer.origin} is the area that was searched. Choose the layer of candidates.")
    record = read_record(path) if name in ("", "candidates") or not ends_in_gpkg(path) else RunRecord()
    candidates = as_candidates(layer, record)
    if record or layer.find("as_found") is not None:
        candidates = following_edits(candidates, record)
    others = {name: _other_layer(path, name, candidates) for name in record.get("layers", ())}
    coverage = _other_layer(path, "coverage", candidates)
    return Stored(candidates, coverage, record, others.get("track"), others.get("gone"))
