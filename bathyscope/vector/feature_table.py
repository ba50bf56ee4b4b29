"""Read and change the rows of one layer of a GeoPackage, inside a transaction.

SQL cannot bind a name, so names pass through `quoted` into the statements that are marked nosec. Values are bound.
"""

import re
import sqlite3
from collections.abc import Mapping

import numpy as np
import shapely
from pyproj import CRS

from bathyscope.core.boxes import Array
from bathyscope.errors import TableError
from bathyscope.vector.geopackage import adopt_srs, blob_of, has_table, quoted, wkb_of
from bathyscope.vector.layer import Changes, Layer, cells, named_crs, objects, only_where

SQL_TYPES = {str: "TEXT", float: "REAL", int: "MEDIUMINT"}
HOLDS = {str: "TEXT|CHAR", float: "REAL|DOUBLE|FLOAT", int: "INT|REAL|DOUBLE|FLOAT"}  # patterns of declared types


class FeatureTable:
    """It never touches a row, a column or a trigger that it is not told to change."""

    def __init__(self, database: sqlite3.Connection, name: str, origin: str) -> None:
        self._database, self._origin = database, origin
        described = database.execute(
            "SELECT table_name, column_name, geometry_type_name, srs_id FROM main.gpkg_geometry_columns "
            "WHERE table_name = ? COLLATE NOCASE",
            (name,),
        ).fetchone()
        keys = database.execute("SELECT name FROM pragma_table_info(?, 'main') WHERE pk", (name,)).fetchall()
        if described is None or len(keys) != 1:
            raise TableError(t"{origin} has a table called {name} that is not a layer.")
        self._name, self._geometry, self.geometry_type, self._srs_id = described
        self._key = keys[0][0]
        self._table = f"main.{quoted(self._name)}"
        self.ids: list[int] = []  # of the rows that were last read

    def _fields(self) -> list[tuple[str, str, str | None]]:
        """The name, declared type and default of each."""
        query = "SELECT name, type, dflt_value FROM pragma_table_info(?, 'main') WHERE NOT pk AND name != ?"
        return self._database.execute(query, (self._name, self._geometry)).fetchall()

    def _crs(self) -> CRS | None:
        query = (
            "SELECT organization, organization_coordsys_id, definition FROM main.gpkg_spatial_ref_sys WHERE srs_id = ?"
        )
        organization, code, definition = self._database.execute(query, (self._srs_id,)).fetchone()
        return named_crs(f"EPSG:{code}" if organization.upper() == "EPSG" else definition)

    def read(self) -> Layer:
        """A cell that only holds its field's default counts as empty."""
        fields = self._fields()
        values = [f"nullif({quoted(name)}, {default or 'NULL'})" for name, _, default in fields]
        selected = ", ".join([quoted(self._key), quoted(self._geometry), *values])
        rows = self._database.execute(f"SELECT {selected} FROM {self._table} ORDER BY 1").fetchall()  # nosec B608
        ids, blobs, *columns = ([row[index] for row in rows] for index in range(len(fields) + 2))
        self.ids = ids
        try:
            geometry = shapely.from_wkb(objects([blob and wkb_of(blob) for blob in blobs]), on_invalid="fix")
        except (shapely.errors.GEOSException, NotImplementedError, IndexError, TypeError) as error:
            raise TableError(t"{self._origin} holds a geometry that cannot be read ({error}).") from error
        named = {name: objects(column) for (name, _, _), column in zip(fields, columns, strict=True)}
        return Layer(shapely.force_2d(geometry), named, self._crs(), self._origin)

    def highest_id(self) -> int:
        """Of all rows that the table is known to have held."""
        used = []
        if has_table(self._database, "sqlite_sequence"):
            used = self._database.execute(
                "SELECT seq FROM main.sqlite_sequence WHERE name = ?", (self._name,)
            ).fetchall()
        return max([0, *self.ids, *(number for (number,) in used)])

    def define_like_draft(self) -> None:
        """Take the CRS and the geometry type of the attached draft's layer. Every row must be rewritten after it."""
        query = "SELECT geometry_type_name FROM draft.gpkg_geometry_columns WHERE table_name = ? COLLATE NOCASE"
        (kind,) = self._database.execute(query, (self._name,)).fetchone()
        if kind != self.geometry_type:
            self._declare_geometry(kind)
        self.geometry_type, self._srs_id = kind, adopt_srs(self._database, self._name.lower())
        values = {"kind": kind, "srs": self._srs_id, "name": self._name}
        for table, more in (("gpkg_contents", ""), ("gpkg_geometry_columns", ", geometry_type_name = :kind")):
            self._database.execute(f"UPDATE main.{table} SET srs_id = :srs{more} WHERE table_name = :name", values)  # nosec B608

    def _declare_geometry(self, kind: str) -> None:
        """SQLite cannot change a column's type, so the table is made again, with its rows, indexes and triggers."""
        run, highest_id = self._database.execute, self.highest_id()
        query = "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND sql NOT NULL ORDER BY type != 'table'"
        create, *others = (sql for (sql,) in run(query, (self._name,)).fetchall())
        run(f"CREATE TEMP TABLE held AS SELECT * FROM {self._table}")  # nosec B608
        run(f"DROP TABLE {self._table}")
        run(re.sub(rf"(\b{re.escape(self._geometry)}\W?\s+)\w+", rf"\g<1>{kind}", create, count=1))
        run(f"INSERT INTO {self._table} SELECT * FROM temp.held")  # nosec B608
        if "AUTOINCREMENT" in create.upper():
            run("DELETE FROM main.sqlite_sequence WHERE name = ?", (self._name,))
            run("INSERT INTO main.sqlite_sequence VALUES (?, ?)", (self._name, highest_id))
        for sql in others:
            run(sql)

    def of_other_type(self, kinds: Mapping[str, type]) -> list[str]:
        """Those of these fields that the user has made with a type that cannot hold their values."""
        declared = {name.casefold(): kind.upper() for name, kind, _ in self._fields()}
        return [name for name, kind in kinds.items() if name in declared and not re.search(HOLDS[kind], declared[name])]

    def _writable_fields(self, kinds: Mapping[str, type]) -> list[str]:
        """Adds those that are missing, and leaves out those of another type."""
        present = {name.casefold() for name, _, _ in self._fields()}
        for name, kind in kinds.items():
            if name not in present:
                self._database.execute(f"ALTER TABLE {self._table} ADD COLUMN {quoted(name)} {SQL_TYPES[kind]}")
        unwritable = self.of_other_type(kinds)
        return [name for name in kinds if name not in unwritable]

    def _blobs(self, geometry: Array) -> list[bytes | None]:
        if self.geometry_type == "MULTIPOLYGON":
            single = shapely.get_type_id(geometry) == shapely.GeometryType.POLYGON
            geometry = np.where(single, shapely.multipolygons(only_where(single, geometry)[:, None]), geometry)
        pairs = zip(shapely.to_wkb(geometry).tolist(), shapely.bounds(geometry).tolist(), strict=True)
        return [wkb and blob_of(wkb, bounds, self._srs_id) for wkb, bounds in pairs]

    def change(self, changes: Changes, kinds: Mapping[str, type], first_new_id: int) -> list[int]:
        """Apply changes to the rows that were last read, and return the feature id of each written row."""
        fields = self._writable_fields(kinds)
        names = [quoted(name) for name in (self._geometry, *fields)]
        marks = ", ".join(f"?{number}" for number in range(1, len(names) + 1))
        key, id_mark = quoted(self._key), f"?{len(names) + 1}"
        is_added = changes.replaces < 0
        ids = np.where(is_added, first_new_id - 1 + np.cumsum(is_added), np.r_[self.ids, 0][changes.replaces])
        ids = ids.astype(np.int64).tolist()
        columns = [self._blobs(changes.rows.geometry), *(cells(changes.rows[name]) for name in fields), ids]
        rows = objects(list(zip(*columns, strict=True)))
        gone = set(np.compress(~changes.kept, self.ids).tolist()) - set(ids)
        listed = ", ".join(names)
        self._database.executemany(f"DELETE FROM {self._table} WHERE {key} = ?", [(fid,) for fid in sorted(gone)])  # nosec B608
        self._database.executemany(
            f"UPDATE {self._table} SET ({listed}) = ({marks}) WHERE {key} = {id_mark} AND ({listed}) IS NOT ({marks})",  # nosec B608
            rows[~is_added],
        )
        self._database.executemany(
            f"INSERT INTO {self._table} ({listed}, {key}) VALUES ({marks}, {id_mark})",  # nosec B608
            rows[is_added],
        )
        return list(ids)

    def note_extent(self, layer: Layer) -> None:
        """Record the bounds of the rows, and that the layer changed just now."""
        has_shapes = not shapely.is_missing(layer.geometry).all()
        self._database.execute(
            "UPDATE main.gpkg_contents SET min_x = ?, min_y = ?, max_x = ?, max_y = ?, "
            "last_change = strftime('%Y-%m-%dT%H:%M:%fZ', 'now') WHERE table_name = ?",
            (*(shapely.total_bounds(layer.geometry).tolist() if has_shapes else [None] * 4), self._name),
        )
