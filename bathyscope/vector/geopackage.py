"""Change a GeoPackage in one SQLite transaction in the file itself, so that QGIS may hold it open meanwhile.

While a connection is open, nothing else in this process may open the file: on POSIX, closing any handle of a file drops
all of the process's locks on it.

The statements that are marked nosec hold only constants and `quoted` names, which SQL cannot bind.
"""

import html
import os
import re
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import shapely

from bathyscope.core.files import ends_in_gpkg, write_errors
from bathyscope.errors import OutputError, TableError

BUSY_S = 30
STYLE_NAME = "Bathyscope"
STYLES = """CREATE TABLE IF NOT EXISTS layer_styles (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT, f_table_schema TEXT, f_table_name TEXT,
    f_geometry_column TEXT, styleName TEXT, styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN, description TEXT,
    owner TEXT, ui TEXT, update_time DATETIME)"""
# The tables that describe a layer, in rows that name it.
CATALOGUES = ("gpkg_contents", "gpkg_geometry_columns", "gpkg_ogr_contents", "gpkg_extensions")
ENVELOPE_BYTES = (0, 32, 48, 48, 64)


def quoted(name: str) -> str:
    """A name as an SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def wkb_of(blob: bytes) -> bytes:
    """A stored geometry without its GeoPackage header."""
    return blob[8 + ENVELOPE_BYTES[blob[3] >> 1 & 7] :]


def blob_of(wkb: bytes, bounds: list[float], srs_id: int) -> bytes:
    xmin, ymin, xmax, ymax = bounds
    return struct.pack("<2sBBi4d", b"GP", 0, 0b11, srs_id, xmin, xmax, ymin, ymax) + wkb


def _with_srs_id(blob: bytes | None, srs_id: int) -> bytes | None:
    return blob and blob[:4] + struct.pack("<i" if blob[3] & 1 else ">i", srs_id) + blob[8:]


@lru_cache(maxsize=1)
def _bounds(blob: bytes) -> list[float]:
    return list(shapely.bounds(shapely.from_wkb(wkb_of(blob), on_invalid="fix")))


def is_geopackage(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and header[68:70] == b"GP"


def connect(path: Path) -> sqlite3.Connection:
    """With the functions that the triggers of a spatial index call."""
    database = sqlite3.connect(path.absolute(), timeout=BUSY_S, isolation_level=None)
    database.create_function("ST_IsEmpty", 1, lambda blob: blob and blob[3] >> 4 & 1, deterministic=True)
    for index, name in enumerate(("ST_MinX", "ST_MinY", "ST_MaxX", "ST_MaxY")):
        database.create_function(name, 1, lambda blob, index=index: blob and _bounds(blob)[index], deterministic=True)
    database.create_function("with_srs_id", 2, _with_srs_id, deterministic=True)
    return database


def recover(path: Path) -> None:
    """Undo a write that was cut off. GDAL opens files read-only, so it cannot, and would call the file damaged."""
    if ends_in_gpkg(path) and Path(f"{path.resolve()}-journal").exists() and path.is_file():
        with suppress(sqlite3.Error), closing(connect(path)) as database:
            database.execute("SELECT count(*) FROM sqlite_master")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect(path)) as database:
            yield database
    except sqlite3.Error as error:
        raise TableError(t"Cannot read {path}: {error}.") from error


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Keep other writers out for the block. All of its changes are made, or none."""
    with write_errors(path), closing(connect(path)) as database:
        try:
            database.execute("PRAGMA cache_spill = OFF")  # the file stays untouched and readable until the commit
            database.execute("BEGIN IMMEDIATE")
            yield database
            database.execute("COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise OutputError(t"Another program keeps {path} locked. Close it there, and run again.") from error
            raise


def has_table(database: sqlite3.Connection, name: str, schema: str = "main") -> bool:
    query = f"SELECT 1 FROM {schema}.sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE"  # nosec B608
    return database.execute(query, (name,)).fetchone() is not None


def attach_draft(database: sqlite3.Connection, draft: Path) -> None:
    """Make another GeoPackage's tables readable as `draft.TABLE`."""
    database.execute("ATTACH CAST(? AS TEXT) AS draft", (os.fsencode(draft.absolute()),))


def _create_like_draft(database: sqlite3.Connection, table: str) -> None:
    if not has_table(database, table):
        (sql,) = database.execute("SELECT sql FROM draft.sqlite_master WHERE name = ?", (table,)).fetchone()
        database.execute(sql)


def adopt_srs(database: sqlite3.Connection, layer: str) -> int:
    """The id in this file of the CRS of one of the draft's layers. The CRS is added if the file lacks it."""
    query = "SELECT * FROM draft.gpkg_spatial_ref_sys WHERE srs_id = (SELECT srs_id FROM draft.gpkg_contents WHERE "
    cursor = database.execute(query + "table_name = ?)", (layer,))
    srs = dict(zip([column[0] for column in cursor.description], cursor.fetchone(), strict=True))
    same = database.execute(
        "SELECT srs_id FROM main.gpkg_spatial_ref_sys WHERE upper(organization) = upper(:organization) AND "
        "iif(:organization = 'NONE', definition = :definition AND srs_name = :srs_name, "
        "organization_coordsys_id = :organization_coordsys_id)",
        srs,
    ).fetchone()
    if same:
        return int(same[0])
    taken = {srs_id for (srs_id,) in database.execute("SELECT srs_id FROM main.gpkg_spatial_ref_sys")}
    if srs["srs_id"] in taken:
        srs["srs_id"] = max(100_000, *taken) + 1
    names = [row[1] for row in database.execute("PRAGMA main.table_info(gpkg_spatial_ref_sys)")]
    values = [({"definition_12_063": "undefined"} | srs).get(name) for name in names]
    database.execute(f"INSERT INTO main.gpkg_spatial_ref_sys VALUES ({', '.join('?' * len(names))})", values)  # nosec B608
    return int(srs["srs_id"])


def drop_layer(database: sqlite3.Connection, layer: str) -> None:
    query = "SELECT 'rtree_' || table_name || '_' || column_name FROM main.gpkg_geometry_columns WHERE table_name = ? "
    indexes = [name for (name,) in database.execute(query + "COLLATE NOCASE", (layer,))]
    for table in (layer, *indexes):
        database.execute(f"DROP TABLE IF EXISTS main.{quoted(table)}")
    for table in (*CATALOGUES, "gpkg_data_columns", "gpkg_metadata_reference"):
        if has_table(database, table):
            database.execute(f"DELETE FROM main.{table} WHERE table_name = ? COLLATE NOCASE", (layer,))  # nosec B608


def _copy_layer(database: sqlite3.Connection, layer: str) -> None:
    """Replace a layer by the draft's, with its spatial index."""
    drop_layer(database, layer)
    srs_id = adopt_srs(database, layer)
    for table in (layer, f"rtree_{layer}_geom"):
        _create_like_draft(database, table)
        database.execute(f"INSERT INTO main.{quoted(table)} SELECT * FROM draft.{quoted(table)}")  # nosec B608
    database.execute(f"UPDATE main.{quoted(layer)} SET geom = with_srs_id(geom, ?)", (srs_id,))  # nosec B608
    triggers = "SELECT sql FROM draft.sqlite_master WHERE type = 'trigger' AND tbl_name = ?"
    for (sql,) in database.execute(triggers, (layer,)).fetchall():
        database.execute(sql)
    for table in CATALOGUES:
        _create_like_draft(database, table)
        names = [row[1] for row in database.execute(f"PRAGMA draft.table_info({table})")]
        values = ", ".join(str(srs_id) if name == "srs_id" else name for name in names)
        database.execute(
            f"INSERT INTO main.{table} ({', '.join(names)}) SELECT {values} FROM draft.{table} WHERE table_name = ?",  # nosec B608
            (layer,),
        )


def take_from_draft(database: sqlite3.Connection, but_not: str | None = None) -> None:
    """Copy the attached draft's styles, and its layers except one, over those of the same names."""
    for (layer,) in database.execute("SELECT table_name FROM draft.gpkg_geometry_columns").fetchall():
        if layer != but_not:
            _copy_layer(database, layer)
    if has_table(database, "layer_styles", "draft"):
        for layer, qml in database.execute("SELECT f_table_name, styleQML FROM draft.layer_styles").fetchall():
            store_style(database, layer, qml)


@contextmanager
def updating(output: Path, draft: Path) -> Iterator[None]:
    """If `output` is a GeoPackage already, the layers that the block writes to `draft` go into it, and its others stay.

    Renaming the draft into place would corrupt a file that QGIS has open, and fails on Windows.
    """
    yield
    if is_geopackage(output):
        with transaction(output) as database:
            attach_draft(database, draft)
            take_from_draft(database)
        draft.unlink()


def store_style(database: sqlite3.Connection, layer: str, qml: str) -> None:
    """As the layer's default style, unless the user has saved a default of their own."""
    database.execute(STYLES)
    database.execute(
        "INSERT OR IGNORE INTO main.gpkg_contents (table_name, data_type, identifier) "
        "VALUES ('layer_styles', 'attributes', 'layer_styles')"
    )
    values = {"layer": layer, "name": STYLE_NAME, "qml": qml}
    # QGIS begins the styles that it saves with a DOCTYPE, so one that the user saved under our name stays too.
    ours = "f_table_name = :layer AND styleName = :name"
    database.execute(f"DELETE FROM main.layer_styles WHERE {ours} AND styleQML NOT LIKE '<!DOCTYPE%'", values)  # nosec B608
    database.execute(
        "INSERT INTO main.layer_styles "  # nosec B608
        "(f_table_catalog, f_table_schema, f_table_name, f_geometry_column, styleName, styleQML, useAsDefault) "
        "SELECT '', '', table_name, column_name, :name, :qml, "
        "NOT EXISTS (SELECT 1 FROM main.layer_styles WHERE f_table_name = :layer AND useAsDefault) "
        "FROM main.gpkg_geometry_columns WHERE table_name = :layer "
        f"AND NOT EXISTS (SELECT 1 FROM main.layer_styles WHERE {ours})",
        values,
    )


def _metadata_of(database: sqlite3.Connection, layer: str) -> list[tuple[int, str]]:
    """The XML documents in which GDAL keeps a layer's metadata, with their ids."""
    if not has_table(database, "gpkg_metadata"):
        return []
    return database.execute(
        "SELECT id, metadata FROM main.gpkg_metadata JOIN main.gpkg_metadata_reference ON id = md_file_id "
        "WHERE table_name = ? COLLATE NOCASE AND md_standard_uri = 'http://gdal.org' ORDER BY id",
        (layer,),
    ).fetchall()


def _item(key: str) -> re.Pattern[str]:
    return re.compile(rf'(?<=<MDI key="{key}">).*?(?=</MDI>)', re.DOTALL)


def read_metadata(database: sqlite3.Connection, layer: str, key: str) -> str | None:
    found = [text for _, document in _metadata_of(database, layer) for text in _item(key).findall(document)]
    return html.unescape(found[-1]) if found else None


def write_metadata(database: sqlite3.Connection, layer: str, key: str, text: str) -> None:
    """Set one item, and leave the layer's others. The attached draft must hold metadata, as the tables' pattern."""
    escaped = html.escape(text, quote=False)
    holders = [(number, document) for number, document in _metadata_of(database, layer) if _item(key).search(document)]
    for number, document in holders:
        changed = _item(key).sub(lambda _: escaped, document)
        database.execute("UPDATE main.gpkg_metadata SET metadata = ? WHERE id = ?", (changed, number))
    if holders:
        return
    if not has_table(database, "gpkg_metadata"):
        for table in ("gpkg_metadata", "gpkg_metadata_reference", "gpkg_extensions"):
            _create_like_draft(database, table)
        database.execute(
            "INSERT INTO main.gpkg_extensions SELECT * FROM draft.gpkg_extensions "
            "WHERE extension_name = 'gpkg_metadata'"
        )
    item = f'<MDI key="{key}">{escaped}</MDI>'
    added = database.execute(
        "INSERT INTO main.gpkg_metadata (md_standard_uri, metadata) VALUES ('http://gdal.org', ?)",
        (f"<GDALMultiDomainMetadata><Metadata>{item}</Metadata></GDALMultiDomainMetadata>",),
    ).lastrowid
    database.execute(
        "INSERT INTO main.gpkg_metadata_reference (reference_scope, table_name, md_file_id) VALUES ('table', ?, ?)",
        (layer, added),
    )
