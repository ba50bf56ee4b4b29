"""A result on disk: candidates, coverage, style, and the record of the run."""

import json
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio

from bathyscope.core.boxes import Array
from bathyscope.core.conventions import LAYER_MARK, RECORD_KEY, SELECTION_MARK
from bathyscope.core.files import write_errors
from bathyscope.core.geodesy import WGS84
from bathyscope.errors import TableError
from bathyscope.results.fields import FIELDS, WHOLE_FIELDS, blank
from bathyscope.results.style import candidate_style, coloured_by
from bathyscope.vector import geopackage
from bathyscope.vector.coordinates import parse_degrees, parse_number
from bathyscope.vector.files import layer_names, read_layer, write_layer
from bathyscope.vector.layer import Layer, texts

FORMAT_VERSION = 1
GRADE_COLOURS = {
    "clear": "0,200,120",
    "fair": "190,220,60",
    "poor": "255,150,0",
    "severe": "230,30,30",
    "unknown": "170,170,190",
}


@dataclass(frozen=True)
class Stored:
    candidates: Layer
    coverage: Layer | None = None
    record: dict[str, Any] = field(default_factory=dict)


def _ends_in_gpkg(path: Path) -> bool:
    return path.suffix.lower() == ".gpkg"


def coverage_file(path: Path) -> Path:
    return path if _ends_in_gpkg(path) else path.with_name(f"{path.stem}_coverage{path.suffix}")


def coverage_source(path: Path) -> str:
    return f"{path}{LAYER_MARK}coverage" if _ends_in_gpkg(path) else str(coverage_file(path))


def _record_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.run.json")


def write_styled(path: Path, layer: Layer, name: str, qml: str, **options: Any) -> None:
    write_layer(path, layer, name, **options)
    if _ends_in_gpkg(path):
        geopackage.store_style(path, name, qml)
    elif path.suffix.lower() != ".csv":
        with write_errors(path):
            path.with_suffix(".qml").write_text(qml, encoding="utf-8")


def write_coverage(path: Path, coverage: Layer) -> None:
    write_styled(path, coverage, "coverage", coloured_by("quality", GRADE_COLOURS, 25, coverage), kind="MultiPolygon")


def write_result(path: Path, stored: Stored, as_points: bool) -> None:
    record = json.dumps({"format": FORMAT_VERSION, **stored.record})
    qml = candidate_style(sorted(set(stored.candidates["label"].tolist()) - {None}), as_points)
    options = {"layer_metadata": {RECORD_KEY: record}} if _ends_in_gpkg(path) else {}
    write_styled(
        path,
        stored.candidates,
        "candidates",
        qml,
        kind="Point" if as_points else "Polygon",
        whole=WHOLE_FIELDS,
        **options,
    )
    if stored.coverage is not None:
        write_coverage(coverage_file(path), stored.coverage)
    if not _ends_in_gpkg(path):
        with write_errors(path):
            _record_file(path).write_text(record, encoding="utf-8")


def _as_field(values: Array, kind: type, name: str, layer: Layer) -> Array:
    if kind is str:
        return values if values.dtype == object else texts(values)
    sides = {"lon": "EW", "lat": "NS"}.get(name.casefold().strip())
    parse = partial(parse_degrees, hemispheres=sides) if sides else parse_number
    try:
        return (
            np.array([parse(v) if isinstance(v, str) else v for v in values], float)
            if values.dtype == object
            else values.astype(float)
        )
    except ValueError:
        raise TableError(t"{layer.origin}: the field {name} must hold numbers.") from None


def _with_all_fields(layer: Layer) -> Layer:
    columns = blank(len(layer))
    for name, values in layer.columns.items():
        known = name.casefold().strip()
        columns[known if known in FIELDS else name] = (
            _as_field(values, FIELDS[known], name, layer) if known in FIELDS else values
        )
    crs = (
        WGS84
        if layer.crs is None and layer.origin.lower().endswith(".csv") and np.isfinite(columns["lon"]).any()
        else layer.crs
    )
    return replace(layer, columns=columns, crs=crs)


def read_result(source: str | Path, crs: str | None = None) -> Stored:
    """Any layer of candidates, ours or not. Fields that it lacks are unknown.

    With `|from=RESULT` at its end, it is a selection from that result, whose coverage and record it shares.
    """
    source, _, whole = str(source).partition(SELECTION_MARK)
    layer = read_layer(source, crs, prefer="candidates")
    if set(layer.columns) - {"fid"} == {"source", "area_m2", "quality"}:  # its centre is no place to send a boat
        raise TableError(t"{layer.origin} is the area that was searched. Choose the layer of candidates.")
    candidates = _with_all_fields(layer)
    file, _, name = (whole or source).partition(LAYER_MARK)
    path, text = Path(file), None
    if _ends_in_gpkg(path):
        if (name or "candidates") == "candidates" and "candidates" in layer_names(path):
            text = (pyogrio.read_info(path, "candidates")["layer_metadata"] or {}).get(RECORD_KEY)
        has_coverage = "coverage" in layer_names(path)
    else:
        text = _record_file(path).read_text(encoding="utf-8") if _record_file(path).is_file() else None
        has_coverage = coverage_file(path).is_file()
    record = json.loads(text) if text else {}
    if record.get("format", 0) > FORMAT_VERSION:
        raise TableError(t"{path} was written by a newer Bathyscope. Update Bathyscope.")
    if record and not record["on_map"]:  # GeoJSON claims degrees, whatever it holds
        candidates = replace(candidates, crs=None)
    coverage = read_layer(coverage_file(path), prefer="coverage") if has_coverage else None
    if coverage is not None and (coverage.crs is None or candidates.crs is None):
        coverage = replace(coverage, crs=candidates.crs)
    return Stored(candidates, coverage, record)
