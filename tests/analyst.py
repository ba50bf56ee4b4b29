"""Edits of a result, made as QGIS or any other program would make them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import shapely

from bathyscope.vector import geopackage


def sql(path, statement, *values):
    with closing(geopackage.connect(Path(path))) as database:
        return database.execute(statement, values).fetchall()


def blob(path, shape):
    ((srs_id,),) = sql(path, "SELECT srs_id FROM gpkg_contents WHERE table_name = 'candidates'")
    return geopackage.blob_of(shapely.to_wkb(shape), list(shape.bounds), srs_id)


def edit(path, fid, **values):
    for name, value in values.items():
        sql(
            path, f"UPDATE candidates SET {name} = ? WHERE fid = ?", blob(path, value) if name == "geom" else value, fid
        )


def draw(path, shape, **values):
    names, marks = ", ".join(["geom", *values]), ", ".join("?" * (len(values) + 1))
    statement = f"INSERT INTO candidates ({names}) VALUES ({marks}) RETURNING fid"
    return sql(path, statement, blob(path, shape), *values.values())[0][0]


def rows(path):
    """By feature id, each without its empty cells."""
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        stored = database.execute("SELECT * FROM candidates").fetchall()
    return {row["fid"]: {name: value for name, value in dict(row).items() if value is not None} for row in stored}


def mark_done(path, *sources):
    sql(path, "CREATE TABLE IF NOT EXISTS checked (fid INTEGER PRIMARY KEY, source TEXT)")
    for source in sources:
        sql(path, "INSERT INTO checked (source) VALUES (?)", source)
