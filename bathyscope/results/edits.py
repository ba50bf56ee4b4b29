"""Tell which rows the analyst has touched, and let the fields follow an edited box.

A run seals each row that it writes: the field `as_found` holds a checksum of the geometry, a checksum of the other
fields, and the place and size at which the object was found. So any program may do the editing, in any format.
"""

import re
import zlib
from dataclasses import replace

import numpy as np
import shapely

from bathyscope.core.boxes import Array, centres, sizes
from bathyscope.core.geodesy import WGS84, lengths, near_meridian, offsets_m, on_earth, project
from bathyscope.results.fields import FIELDS, FIELDS_OF_FORMAT_1, PIXEL_FIELDS, lonlat, pixel_boxes, statuses
from bathyscope.results.measuring import measure
from bathyscope.results.record import RunRecord, all_inputs
from bathyscope.vector.layer import Layer, cells, objects, unknown

SEAL = re.compile(r"([0-9a-f]{8}) ([0-9a-f]{8})((?: (?:-?[\d.]+(?:e[+-]\d+)?|nan)){4})")
GIVEN_NAME = re.compile(r"C(\d{4,})")
UNSEALED_FIELDS = ("as_found", "also_seen")  # a Shapefile may cut the second short
EDIT_SHARE = 0.02  # a row with no seal was edited if its box and its fields differ by this share of its length


def _mixed(values: Array, salt: int) -> Array:
    """Well-spread hashes of 64-bit integers. Stored results depend on these constants."""
    mixed = values.astype(np.int64).view(np.uint64) + np.uint64(salt)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(factor)
    return mixed >> np.uint64(32)


def _shape_sums(geometry: Array) -> Array:
    """The order of the corners does not count, since a Shapefile turns it round."""
    xy, owner = shapely.get_coordinates(geometry, return_index=True)
    steps = np.rint(np.nan_to_num(xy) * 1e9)
    sums = np.zeros(len(geometry), np.uint64)
    np.add.at(sums, owner, _mixed(_mixed(steps[:, 0], 1).view(np.int64) + steps[:, 1].astype(np.int64), 2))
    return sums.astype(np.uint32)


def _field_sums(candidates: Layer) -> Array:
    """An unknown value adds nothing, so a field that a later release adds leaves the sums as they are."""
    sums = np.zeros(len(candidates), np.uint64)
    for name in FIELDS.keys() - UNSEALED_FIELDS:
        values = candidates[name]
        if FIELDS[name] is str:
            listed = values.tolist()
            codes = {text: zlib.crc32(str(text or "").strip().encode(errors="replace")) for text in set(listed)}
            numbers = np.fromiter(map(codes.__getitem__, listed), np.int64, len(listed))
            known = numbers != 0
        else:
            known = np.abs(values) < 1e11
            numbers = np.rint(np.where(known, values, 0) * 1e7)
        sums += _mixed(numbers, zlib.crc32(name.encode())) * known
    return sums.astype(np.uint32)


def extents(candidates: Layer) -> Array:
    """Rows of x, y, length and width: in degrees and metres where `lon` is known, and else in the source's pixels."""
    boxes = pixel_boxes(candidates)
    on_map = np.c_[lonlat(candidates), candidates["length_m"], candidates["width_m"]]
    in_pixels = np.c_[centres(boxes), np.sort(sizes(boxes))[:, ::-1]]
    return np.asarray(np.where(np.isfinite(on_map[:, :1]), on_map, in_pixels))


def sealed(candidates: Layer) -> Layer:
    """The last step before rows are written."""
    parts = _shape_sums(candidates.geometry).tolist(), _field_sums(candidates).tolist(), extents(candidates).tolist()
    seals = [
        f"{shape:08x} {fields:08x} {x:.8f} {y:.8f} {length:.4g} {width:.4g}"
        for shape, fields, (x, y, length, width) in zip(*parts, strict=True)
    ]
    return candidates.with_columns(as_found=objects(seals))


def _seals(candidates: Layer) -> list[re.Match[str] | None]:
    return [SEAL.fullmatch(str(text)) for text in candidates["as_found"].tolist()]


def _sealed_sums(candidates: Layer) -> tuple[Array, Array]:
    """Of the geometry and of the fields; -1 for a row with no seal."""
    sums = [(int(seal[1], 16), int(seal[2], 16)) if seal else (-1, -1) for seal in _seals(candidates)]
    shape_sums, field_sums = np.array(sums, np.int64).reshape(-1, 2).T
    return shape_sums, field_sums


def extents_as_found(candidates: Layer) -> Array:
    """The `extents` before any edit. Without a seal, the stored fields are the best witness."""
    listed = [seal[3].split() if seal else ["nan"] * 4 for seal in _seals(candidates)]
    found = np.array(listed, float).reshape(-1, 4)
    return np.where(np.isnan(found), extents(candidates), found)


def _measured_on_map(rows: Layer, upright: Array) -> dict[str, Array]:
    crs = rows.crs or WGS84
    step = 1e-5 if crs.is_geographic else 1.0
    ends = rows.centres()[:, None, None, :] + step / 2 * np.array([[[-1, 0], [1, 0]], [[0, -1], [0, 1]]])
    ends = project(ends, crs, WGS84)
    size = measure(rows.geometry, offsets_m(ends[:, :, 0], ends[:, :, 1]) / step, upright)
    lon, lat = near_meridian(project(size.centre, crs, WGS84)).T
    shift_m = offsets_m(lonlat(rows), np.c_[lon, lat])
    deviation = np.c_[rows["dev_e_m"], rows["dev_n_m"]] + shift_m
    return {
        "lon": lon,
        "lat": lat,
        "length_m": size.length_m,
        "width_m": size.width_m,
        "axis_deg": size.axis_deg,
        "dev_m": lengths(deviation),
        "dev_e_m": deviation[:, 0],
        "dev_n_m": deviation[:, 1],
        **{name: unknown(len(rows)) for name in PIXEL_FIELDS},
    }


def _measured_off_map(rows: Layer, upright: Array, record: RunRecord) -> dict[str, Array]:
    """A plain image lies at (column, minus row). Of one with a world file, only the source knows the pixels."""
    inputs = all_inputs(record)
    entries = [inputs.get(source) for source in rows["source"].tolist()]
    is_plain = np.array([entry is None or entry["georeference"] == "none" for entry in entries]) & (rows.crs is None)
    pixel_m = np.array([((entry and entry["pixel_m"]) or [np.nan])[0] for entry in entries])
    unit_m = np.where(is_plain, pixel_m, rows.crs.axis_info[0].unit_conversion_factor if rows.crs else np.nan)
    size = measure(rows.geometry, unit_m[:, None, None] * np.eye(2), upright)
    boxes = shapely.bounds(rows.geometry)[:, [0, 3, 2, 1]] * (1, -1, 1, -1)
    is_point = shapely.get_dimensions(rows.geometry) == 0
    half = np.nan_to_num(sizes(pixel_boxes(rows))) / 2 * is_point[:, None]
    boxes = np.where(is_plain[:, None], boxes + np.c_[-half, half], np.nan)
    return {"length_m": size.length_m, "width_m": size.width_m, **dict(zip(PIXEL_FIELDS, boxes.T, strict=True))}


def _measured(rows: Layer, record: RunRecord) -> Layer:
    """With the fields that their geometry gives. A point tells no size."""
    upright = shapely.area(rows.geometry) >= 0.999 * shapely.area(shapely.envelope(rows.geometry))
    columns = _measured_on_map(rows, upright) if on_earth(rows.crs) else _measured_off_map(rows, upright, record)
    is_point = shapely.get_dimensions(rows.geometry) == 0
    for name in columns.keys() & {"length_m", "width_m", "axis_deg"}:
        columns[name] = np.where(is_point, rows[name], columns[name])
    return rows.with_columns(**columns)


def _disagree(stored: Layer, measured: Layer) -> Array:
    before, after = extents(stored), extents(measured)
    on_map = np.isfinite(after[:, 0]) & np.isfinite(measured["lon"])
    apart = lengths(np.where(on_map[:, None], offsets_m(before[:, :2], after[:, :2]), after[:, :2] - before[:, :2]))
    allowed = EDIT_SHARE * np.nan_to_num(before[:, 2]) + 0.001
    differs = ~(apart <= allowed) | (np.abs(after[:, 2:] - before[:, 2:]).max(axis=1) > allowed)
    return np.asarray(differs & np.isfinite(after[:, 0]))


def _edited_boxes(candidates: Layer, record: RunRecord) -> tuple[Array, Layer]:
    """The numbers of the rows whose geometry was drawn or changed by hand, and those rows as measured from it."""
    shape_sums, _ = _sealed_sums(candidates)
    has_shape = ~(shapely.is_missing(candidates.geometry) | shapely.is_empty(candidates.geometry))
    rows = np.flatnonzero(has_shape & (shape_sums != _shape_sums(candidates.geometry)))
    suspects = candidates.rows(rows)
    if not len(rows):
        return rows, suspects
    measured = _measured(suspects, record)
    edited = (shape_sums[rows] >= 0) | _disagree(suspects, measured)
    return rows[edited], measured.rows(edited)


def following_edits(candidates: Layer, record: RunRecord) -> Layer:
    """With the position, size and deviation of each edited box taken from its geometry.

    Its pixel box is unknown unless its source is a plain image: `imagery.Sources.locate` finds it.
    """
    rows, measured = _edited_boxes(candidates, record)
    columns = {name: values.copy() for name, values in candidates.columns.items()}
    for name, values in columns.items():
        values[rows] = measured[name]
    return replace(candidates, columns=columns)


def _filled(candidates: Layer, names: set[str]) -> Array:
    """Which rows have a value in any of these fields."""
    filled = np.zeros(len(candidates), bool)
    for name in names:
        filled |= np.array([value is not None for value in cells(candidates[name])], bool)
    return filled


def _touched_in_format_1(candidates: Layer, record: RunRecord) -> Array:
    """It has no seals. A row is untouched if everything in it is as a run could have written it."""
    classes = record.get("model", {}).get("classes", ())
    as_written = [
        bool(GIVEN_NAME.fullmatch(name or "")) and not note and (label in classes or not classes)
        for name, note, label in zip(candidates["name"], candidates["note"], candidates["label"], strict=True)
    ]
    changed = ~np.array(as_written, bool) | (statuses(candidates) != "new") | np.isnan(candidates["confidence"])
    changed[_edited_boxes(candidates, record)[0]] = True
    return np.asarray(changed | _filled(candidates, FIELDS.keys() - FIELDS_OF_FORMAT_1))


def touched(candidates: Layer, record: RunRecord) -> Array:
    """Which rows are the analyst's. Give them as they are stored, before `following_edits`."""
    has_own_value = _filled(candidates, {name for name in candidates.columns if name not in FIELDS} - {"fid"})
    if record.get("format") == 1:
        return np.asarray(has_own_value | _touched_in_format_1(candidates, record))
    shape_sums, field_sums = _sealed_sums(candidates)
    changed = (shape_sums != _shape_sums(candidates.geometry)) | (field_sums != _field_sums(candidates))
    return np.asarray(has_own_value | changed)
