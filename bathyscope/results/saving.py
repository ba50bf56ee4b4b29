"""Write a run's result over an earlier one. What cannot be read is never overwritten."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bathyscope.core.conventions import RECORD_KEY
from bathyscope.core.files import ends_in_gpkg, fingerprint
from bathyscope.core.messages import get_logger, plural
from bathyscope.errors import OutputError, TableError
from bathyscope.results.fields import FIELDS, named
from bathyscope.results.record import RunRecord, parse_record
from bathyscope.results.review import Update, plan_update
from bathyscope.results.store import (
    OPTIONAL_LAYERS,
    Stored,
    as_candidates,
    read_record,
    record_text,
    write_candidates,
    write_result,
    write_the_rest,
)
from bathyscope.vector import geopackage
from bathyscope.vector.feature_table import FeatureTable
from bathyscope.vector.files import layer_names, read_layer
from bathyscope.vector.rewriting import rewrite

log = get_logger(__name__)


@contextmanager
def _sparing(output: Path) -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise OutputError(
            t"{output} may hold a review, so it is left as it is. {error} Or choose another output."
        ) from error


def holds_result(output: Path) -> bool:
    """Whether there are candidates to carry over. Raises OutputError for a file that cannot be read."""
    if not output.is_file() or not output.stat().st_size:
        return False
    with _sparing(output):
        if ends_in_gpkg(output) and "candidates" not in layer_names(output):
            return False
        layer, record = read_layer(output, prefer="candidates"), read_record(output)
        as_candidates(layer, record)
    return bool(record) or layer.find("status", "note", "as_found") is not None


def _highest_id(record: RunRecord, in_layer: int) -> int:
    return max(record.get("highest_id", 0), in_layer)


def _with_highest_id(update: Update, highest_id: int) -> Stored:
    return replace(update.result, record=update.result.record | {"highest_id": highest_id})


def _update_geopackage(output: Path, draft: Path, found: Stored, as_points: bool) -> Update:
    """The review is read and the changes are made under one lock, so no decision can fall between the two."""
    with geopackage.transaction(output) as database:
        table = FeatureTable(database, "candidates", str(output))
        earlier = parse_record(geopackage.read_metadata(database, "candidates", RECORD_KEY), output)
        stored = Stored(as_candidates(table.read(), earlier), record=earlier)
        update = plan_update(stored, found, output, as_points, table.of_other_type(FIELDS))
        changes, highest_id = update.changes, _highest_id(earlier, table.highest_id())
        result = _with_highest_id(update, highest_id + int((changes.replaces < 0).sum()))
        for name in OPTIONAL_LAYERS:
            if name in earlier.get("layers", ()):
                geopackage.drop_layer(database, name)
            elif getattr(result, name) is not None and geopackage.has_table(database, name):
                raise OutputError(t"{output} has a layer of your own called {name}. Rename it, and run again.")
        record = record_text(draft, result)
        write_candidates(draft, changes.rows.rows(slice(0)), record, update.as_points)
        write_the_rest(draft, result, record, update.as_points)
        geopackage.attach_draft(database, draft)
        geopackage.take_from_draft(database, but_not="candidates")
        if not changes.kept.any():
            table.define_like_draft()
        table.change(changes, FIELDS, highest_id + 1)
        table.note_extent(result.candidates)
        geopackage.write_metadata(database, "candidates", RECORD_KEY, record)
    draft.unlink()
    return update


def _versions(output: Path) -> list[list[object]]:
    return [fingerprint(file) for file in (output, output.with_suffix(".dbf")) if file.exists()]


def _update_copy(output: Path, draft: Path, found: Stored, as_points: bool) -> Update:
    """Other formats have no lock, so the work is done again if the file was saved meanwhile."""
    while True:
        version = _versions(output)
        layer, earlier = read_layer(output), read_record(output)
        update = plan_update(Stored(as_candidates(layer, earlier), record=earlier), found, output, as_points)
        highest_id = rewrite(output, draft, layer, update.changes, FIELDS, _highest_id(earlier, 0))
        result = _with_highest_id(update, highest_id)
        write_the_rest(draft, result, record_text(draft, result), update.as_points)
        if _versions(output) == version:
            return update


def _tell_of(update: Update, as_points: bool) -> None:
    if kept := int(update.changes.kept.sum()):
        log.info(plural(kept, t"Kept {kept:,} reviewed candidate as it is.", t"Kept {kept:,} reviewed candidates."))
    if missed := update.not_found_again:
        log.info(
            plural(
                missed,
                t"This run did not find {missed:,} reviewed candidate.",
                t"This run did not find {missed:,} reviewed candidates.",
            )
        )
    if update.as_points != as_points:
        log.warning(t"--geometry is set aside: the new candidates are written in the form of the reviewed ones.")


def _first_result(output: Path, draft: Path, found: Stored, as_points: bool) -> Stored:
    candidates = named(found.candidates)
    count = len(candidates)
    result = replace(found, candidates=candidates, record=found.record | {"highest_id": count, "highest_name": count})
    with geopackage.updating(output, draft):
        write_result(draft, result, as_points)
    return result


def save_result(output: Path, draft: Path, found: Stored, as_points: bool) -> Stored:
    """Returns the result as it now stands, with the analyst's rows.

    An existing GeoPackage is changed in place. Anything else is left as `draft`, for `core.files.staged` to move.
    """
    if not holds_result(output):
        return _first_result(output, draft, found, as_points)
    with _sparing(output):
        update = (_update_geopackage if ends_in_gpkg(output) else _update_copy)(output, draft, found, as_points)
    _tell_of(update, as_points)
    return update.result
