"""The images that the analyst has marked as done, which means that every object in them is a candidate."""

from bathyscope.core.files import ends_in_gpkg, file_named_by
from bathyscope.vector import geopackage


def done_sources(result: str) -> set[str]:
    """From the table `checked` of a GeoPackage, which has a row with the `source` of each. No run changes it."""
    path = file_named_by(result)
    if not ends_in_gpkg(path):
        return set()
    with geopackage.reading(path) as database:
        if not geopackage.has_table(database, "checked"):
            return set()
        if not database.execute("SELECT 1 FROM pragma_table_info('checked') WHERE name = 'source'").fetchone():
            return set()  # a table of the user's own
        return {source for (source,) in database.execute("SELECT source FROM checked")}
