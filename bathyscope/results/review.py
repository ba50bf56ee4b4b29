"""How a new run changes a result. A row that the analyst touched is the analyst's, and stays exactly as it is.

A new candidate is dropped if it is the object of such a row. If it is the object of an untouched row, it takes that
row's place, name and feature id. It never inherits a decision.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from bathyscope.core.boxes import Array, one_to_one, touching
from bathyscope.core.geodesy import lengths, offsets_m, on_earth, pairs_within
from bathyscope.errors import OutputError
from bathyscope.results.edits import GIVEN_NAME, extents, extents_as_found, following_edits, touched
from bathyscope.results.fields import FIELDS, named
from bathyscope.results.identity import DRAWN_BY_FORMAT_1, same_sources, unused_name
from bathyscope.results.passes import other_passes, with_other_passes
from bathyscope.results.record import RunRecord, all_inputs
from bathyscope.results.store import Stored, ready_to_write
from bathyscope.vector.layer import Changes, Layer, objects, unknown

MOST_LENGTH_RATIO, MOST_WIDTH_RATIO = 1.5, 2.0


@dataclass(frozen=True)
class Update:
    changes: Changes
    result: Stored  # as it will read after the changes
    as_points: bool
    not_found_again: int  # of the analyst's rows


@dataclass(frozen=True)
class _Views:
    """Every place and size at which some candidates are known, in any source."""

    row: Array
    source: Array
    extent: Array  # as `edits.extents` gives it
    on_map: Array
    is_present: Array  # it is the row's box as it stands, and not another pass or the box before an edit


def _views_of(candidates: Layer, as_found: Array | None = None) -> _Views:
    owner, passes = other_passes(candidates)
    rows = np.arange(len(candidates))
    parts = [(rows, candidates, extents(candidates)), (owner, passes, extents(passes))]
    if as_found is not None:
        parts.append((rows, candidates, as_found))
    row = np.concatenate([numbers for numbers, _, _ in parts])
    return _Views(
        row,
        np.concatenate([layer["source"] for _, layer, _ in parts]),
        np.concatenate([extent for _, _, extent in parts]),
        np.concatenate([np.isfinite(layer["lon"]) for _, layer, _ in parts]),
        np.arange(len(row)) < len(candidates),
    )


def _near_in_images(old: _Views, new: _Views) -> tuple[Array, Array]:
    """Pairs off the map. Each image gets a stretch of the x axis to itself, or all would meet all."""
    images = {name: number for number, name in enumerate({*old.source.tolist(), *new.source.tolist()})}
    rows, boxes = [], []
    for views in (old, new):
        rows.append(np.flatnonzero(~views.on_map & np.isfinite(views.extent).all(axis=1)))
        x, y, length, _ = views.extent[rows[-1]].T
        x = x + 1e7 * np.array([images[name] for name in views.source[rows[-1]]])
        boxes.append(np.c_[x - length / 2, y - length / 2, x + length / 2, y + length / 2])
    i, j = touching(*boxes)
    return rows[0][i], rows[1][j]


def _same_objects(old: _Views, new: _Views) -> tuple[Array, Array]:
    """The rows of old and new candidates that are alike in place and size in one source, one to one.

    A box drawn by hand may name no source. On the map it then fits any, and a point with no size fits any size.
    """
    here, there = (np.where(views.on_map[:, None], views.extent[:, :2], np.nan) for views in (new, old))
    mapped_new, mapped_old = pairs_within(here, there, np.nan_to_num(new.extent[:, 2]) / 2)
    plain_old, plain_new = _near_in_images(old, new)
    i, j = np.r_[mapped_old, plain_old], np.r_[mapped_new, plain_new]
    before, after = old.extent[i], new.extent[j]
    on_map = old.on_map[i, None]
    apart = lengths(np.where(on_map, offsets_m(before[:, :2], after[:, :2]), after[:, :2] - before[:, :2]))
    smaller, larger = np.fmin(before[:, 2:], after[:, 2:]), np.fmax(before[:, 2:], after[:, 2:])
    reach = np.maximum(np.maximum(0.1 * smaller[:, 0], 0.5 * smaller[:, 1]), 1e-9)
    alike = (apart <= reach) & (larger <= smaller * (MOST_LENGTH_RATIO, MOST_WIDTH_RATIO)).all(axis=1)
    alike &= (old.source[i] == new.source[j]) | (old.source[i] == None)  # noqa: E711
    cost = apart / reach + (1 - smaller[:, 0] / np.maximum(larger[:, 0], 1e-9)) + 0.01 * ~old.is_present[i]
    i, j = old.row[i[alike]], new.row[j[alike]]
    taken = one_to_one(i, j, cost[alike])
    return i[taken], j[taken]


def _renamed(names: Array, new_names: Mapping[str | None, str]) -> Array:
    return objects([new_names.get(name, name) for name in names.tolist()])


def _with_sources_renamed(found: Stored, new_names: Mapping[str | None, str]) -> Stored:
    def renamed(layer: Layer) -> Layer:
        return layer.with_columns(source=_renamed(layer["source"], new_names))

    owner, passes = other_passes(found.candidates)
    inputs = {new_names.get(name, name): entry for name, entry in found.record["inputs"].items()}
    return replace(
        found,
        candidates=with_other_passes(renamed(found.candidates), owner, renamed(passes)),
        coverage=None if found.coverage is None else renamed(found.coverage),
        track=None if found.track is None else renamed(found.track),
        record=found.record | {"inputs": inputs},
    )


def _with_earlier_sources(found: Stored, kept: Layer, earlier: RunRecord, same: Mapping[str, str]) -> Stored:
    """The names that the analyst's rows give their sources go on meaning those files. `same` is by earlier name."""
    in_use = {*kept["source"].tolist(), *other_passes(kept)[1]["source"].tolist()}
    needed = {name: entry for name, entry in all_inputs(earlier).items() if name in in_use}
    new_names: dict[str | None, str] = {
        same[name]: name for name in needed if name in same and not DRAWN_BY_FORMAT_1.fullmatch(name)
    }
    inputs = found.record["inputs"]
    for name in sorted((inputs.keys() & needed.keys()) - new_names.keys()):
        new_names[name] = unused_name(inputs[name]["path"], [*inputs, *needed, *new_names.values()])
    found = _with_sources_renamed(found, new_names)
    others = {name: entry for name, entry in needed.items() if name not in found.record["inputs"]}
    return replace(found, record=found.record | {"earlier_inputs": others})


def _highest_number(names: Array) -> int:
    return max((int(given[1]) for name in names.tolist() if (given := GIVEN_NAME.fullmatch(name or ""))), default=0)


def _holds_points(kept: Layer, otherwise: bool) -> bool:
    """A layer has one type of geometry, so the analyst's rows set it."""
    dimensions = shapely.get_dimensions(kept.geometry[~shapely.is_missing(kept.geometry)])
    return bool((dimensions == 0).all()) if len(dimensions) else otherwise


def _refuse_other_frame(kept: Layer, new: Layer, output: Path) -> None:
    if on_earth(kept.crs) and not on_earth(new.crs):
        raise OutputError(
            t"{output} holds reviewed candidates on the map, and this imagery has no CRS. Choose another output."
        )
    if on_earth(new.crs) and not on_earth(kept.crs):
        raise OutputError(
            t"{output} holds reviewed candidates that are not on the map, and this imagery is. Choose another output."
        )


def plan_update(
    earlier: Stored, found: Stored, output: Path, as_points: bool, users_fields: Collection[str] = ()
) -> Update:
    """`earlier` has its rows as they are stored. `users_fields` have one of our names, but the user's own type."""
    record, old = earlier.record, following_edits(earlier.candidates, earlier.record)
    is_kept = touched(earlier.candidates, record)
    same = same_sources(all_inputs(record), found.record["inputs"], output.parent)
    # An earlier source that was not searched again must not pass for a new one of the same name.
    names: dict[str | None, str] = {name: same.get(name, f"\0{name}") for name in all_inputs(record)}
    if len(names) == len(same) == 1:
        names[None] = next(iter(same.values()))
    before = _views_of(old, extents_as_found(earlier.candidates))
    i, j = _same_objects(replace(before, source=_renamed(before.source, names)), _views_of(found.candidates))
    if record.get("format") == 1:  # only this shows that one of the model's classes was changed for another
        known = np.isin(found.candidates["label"][j], record.get("model", {}).get("classes", ()))
        is_kept[i] |= known & (old["label"][i] != found.candidates["label"][j])
    kept = old.rows(is_kept)
    if len(kept):
        _refuse_other_frame(kept, found.candidates, output)
        found = _with_earlier_sources(found, kept, record, same)
        as_points = _holds_points(kept, as_points)

    replaces = np.full(len(found.candidates), -1)
    replaces[j] = i
    is_written = ~np.isin(replaces, np.flatnonzero(is_kept))
    replaces, rows = replaces[is_written], found.candidates.rows(is_written)
    # A name is not given again while any row of its series is left: it may be on a plotter by now.
    highest = max(record.get("highest_name", 0), _highest_number(old["name"])) if len(kept) or len(i) else 0
    rows = named(rows.with_columns(name=objects([*old["name"], None])[replaces]), after=highest)
    rows = rows.with_columns(**{name: unknown(len(rows), rows[name].dtype) for name in users_fields})
    rows = ready_to_write(rows.in_crs(kept.crs if len(kept) else None), output, as_points)

    changes = Changes(is_kept, rows, replaces)
    ours = replace(old, columns={name: old[name] for name in FIELDS}, crs=rows.crs)
    candidates = Layer.joined([ours, rows]).rows(changes.order())
    record = found.record | {"highest_name": max(highest, _highest_number(rows["name"]))}
    not_found_again = len(kept) - int(is_kept[i].sum())
    return Update(changes, replace(found, candidates=candidates, record=record), as_points, not_found_again)
